"""Audiovisual predictions, and how well each subject meets them (Iverson 2002)."""
