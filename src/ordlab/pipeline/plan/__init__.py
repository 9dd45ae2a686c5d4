"""From a config to the artefacts that the workflow must build."""
