"""The Datasette plugin, and the server that `nextword serve` runs."""
