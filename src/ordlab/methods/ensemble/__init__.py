"""AutoOrdinal and its members."""
