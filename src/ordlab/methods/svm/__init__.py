"""Support vector ordinal regression."""
