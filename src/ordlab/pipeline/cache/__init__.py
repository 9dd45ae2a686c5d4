"""The cached artefacts under results/: their names, their format and their keys."""
