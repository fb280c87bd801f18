-- How much likelier each of the :cues makes each of the :outcomes than a bigram model would, as a
-- logarithm, with the cue's kind. Both parameters are JSON arrays.
SELECT outcome.value, cue.value % 10, ln((count + 5.0) / (expected + 5))
FROM json_each(:cues) AS cue
CROSS JOIN json_each(:outcomes) AS outcome
CROSS JOIN association ON association.id = cue.value * 10000 + outcome.value
