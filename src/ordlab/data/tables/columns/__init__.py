"""Stage 2: from a grid of cells to named columns, and the role of each."""
