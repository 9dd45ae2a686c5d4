"""The options that say how to read a table, declared once for flags, keywords and configs."""
