-- Counts to add to `use`, or to take from it where they are negative.
CREATE TEMP TABLE change (
    source INTEGER, earlier TEXT, previous TEXT, word TEXT, spelling TEXT, count INTEGER, key TEXT
)
