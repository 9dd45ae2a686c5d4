"""The estimators. They know nothing of files, config or Snakemake."""
