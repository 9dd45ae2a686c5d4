"""The unpenalised proportional odds model, with the errors and tests that a paper reports."""
