"""Stage 3: deciding what each column of a training table holds."""
