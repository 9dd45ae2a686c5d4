"""What every other package builds on: labels, probabilities, folds, checks and files."""
