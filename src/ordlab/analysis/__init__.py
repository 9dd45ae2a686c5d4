"""What is worked out from fitted models and data sets, for reports to show."""
