"""What the report of any study shows: scores, ranks, tests, failures and provenance."""
