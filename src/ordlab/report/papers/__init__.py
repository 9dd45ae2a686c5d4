"""The two papers' figures, tables and claims, with our results beside the published ones."""
