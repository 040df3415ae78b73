"""Whole analyses, which put the other folders together."""
