-- Counts to add to `use`, or to take from it where they are negative.
CREATE TEMP TABLE change (source, earlier, previous, word, spelling, count, key)
