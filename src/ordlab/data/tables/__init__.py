"""Users' files, read one way in four stages.

1. `formats`: bytes become a grid of cells.
2. `columns`: the grid becomes named columns.
3. `values`: a column's `record` turns its cells into numbers or categories.
4. `inference`: each column of a training table gets its record, by trying out readings of it.

Each stage imports only from those before it. `load` uses all four. `new_rows` reads a later table
with the records that the model stored, and `output` writes predictions.
"""
