"""Ordinal classification with scikit-learn estimators."""

import lazy_loader

from ordlab import moved

__version__ = "0.3.0"

# The names in __init__.pyi load on first use: importing scikit-learn takes over a second, and
# `ordlab --help` has no need of it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

moved.keep_old_paths()
