"""The pages about a user's table, from `compare`, `evaluate` and `odds`."""
