"""A next-word predictor: n-grams in SQLite, predictions in SQL."""

from nextword.errors import NextwordError

__all__ = ["NextwordError"]
