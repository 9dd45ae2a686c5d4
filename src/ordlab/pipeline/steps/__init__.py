"""Entry points of the workflow rules: read inputs, call the library, write outputs."""
