"""Classifiers on a kernel: UOKL, MSOKL, KDLOR, KernelOGMLVQ, and what they share."""
