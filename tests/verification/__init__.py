"""Slow statistical checks. Each module is a command that prints a table of the docs."""
