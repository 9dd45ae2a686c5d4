"""The config: its entries, their checks, and the estimators that they describe."""
