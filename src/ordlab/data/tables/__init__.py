"""Users' files, read one way in four stages.

1. Bytes become a grid of cells: `formats`, `grid`.
2. The grid becomes named columns: `header`, `reader`, `table`.
3. Each column gets its kind, in a `record`: `kinds` for inputs, `grades` for the target.
4. Each record turns its column into numbers: `convert`.

`load` takes a training table through all four. `new_rows` takes a later table through all but the
third, for which it has the records that the model stored.
"""
