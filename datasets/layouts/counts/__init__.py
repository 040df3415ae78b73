"""Tables of text to counts of confusions."""
