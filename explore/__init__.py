"""A model to insight: evaluation, statistics, the report and the web pages."""
