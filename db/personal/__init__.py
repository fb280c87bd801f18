"""The user's own words, in a file of their own that applies on top of any model.

`file` opens and upgrades it; `migrations/` has its tables. `counting` turns text into rows, and
`words` changes and lists them. For a query, `reader` looks them up and `mix` weighs them.
"""
