"""Writing rows, with their predictions, to a file."""
