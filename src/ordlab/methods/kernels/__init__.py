"""Kernels, and their learning from label decompositions (Perez-Ortiz et al., 2014)."""
