"""What every page is made of: its items, their file formats, and the style of figures."""
