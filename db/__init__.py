"""A model file: opening it and asking it. Imports `text`."""
