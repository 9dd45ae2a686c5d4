"""Ordinal regression with the estimates, intervals and tests that a paper reports."""

import lazy_loader

# Lazy, so that importing one module of this package does not import them all.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
