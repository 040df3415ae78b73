"""From tables of text to trials and counts."""
