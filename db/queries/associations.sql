-- For each of the :outcomes, how much likelier the :cues make it than a bigram model would:
-- one sum of logarithms for each kind of cue. Both parameters are JSON arrays.
SELECT outcome,
       total(lift) FILTER (WHERE kind = 0),
       total(lift) FILTER (WHERE kind = 1),
       total(lift) FILTER (WHERE kind = 2),
       total(lift) FILTER (WHERE kind = 3)
FROM (
    SELECT outcome, cue % 10 AS kind, ln((count + 5.0) / (expected + 5)) AS lift
    FROM association
    WHERE outcome IN (SELECT value FROM json_each(:outcomes))
      AND cue IN (SELECT value FROM json_each(:cues))
)
GROUP BY outcome
