"""Whether conditions and groups differ."""
