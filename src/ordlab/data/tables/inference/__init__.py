"""Stage 4: deciding what each column of a training table holds."""
