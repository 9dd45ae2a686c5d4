"""Finding what would make a score on a table mislead, before any method is trained."""
