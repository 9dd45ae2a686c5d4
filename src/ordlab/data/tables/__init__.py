"""Users' files: from bytes to a data set."""
