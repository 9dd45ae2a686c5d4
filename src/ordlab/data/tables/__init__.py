"""Users' files, read one way in four stages.

1. `formats`: bytes become a grid of cells.
2. `columns`: the grid becomes named columns.
3. `inference`: each column gets its kind, which a `record` keeps.
4. `values`: each record turns its column into numbers.

`load` takes a training table through all four. `new_rows` takes a later table through all but the
third, for which it has the records that the model stored. `output` writes predictions.
"""
