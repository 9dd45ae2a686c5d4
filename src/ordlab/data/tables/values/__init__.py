"""Stage 3: from a column's cells to its values, in training and for new rows alike."""
