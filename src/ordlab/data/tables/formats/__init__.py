"""Stage 1: from the bytes of each file format to a grid of cells."""
