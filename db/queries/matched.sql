-- The contexts that the model knows among the text's last tokens, :c1 to :c5, and the empty one.
-- A context's id is higher than its parent's, so the longest has the highest.
WITH matched AS MATERIALIZED (
    SELECT context.*, text, length(text) - length(replace(text, ' ', '')) + (text != '') AS length
    FROM context_text CROSS JOIN context ON context.id = context_text.context
    WHERE text IN ('', :c5, :c4, :c3, :c2, :c1)
)
