"""The parts of `OrdinalSearchCV`: its candidates, their fits, and their scores."""
