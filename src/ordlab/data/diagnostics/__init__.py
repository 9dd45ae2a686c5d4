"""Finding what would make a score on a table misleading, before any method is trained."""
