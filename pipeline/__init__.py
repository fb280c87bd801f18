"""Corpus to model, one file a stage. Imports `text` and `db`."""
