"""A method that is a command: its process, and the files that it reads and writes."""
