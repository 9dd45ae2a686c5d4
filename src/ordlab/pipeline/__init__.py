"""The workflow's Python side: the plan of artefacts, their cache, and the steps."""
