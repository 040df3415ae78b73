"""Scores for whole words."""
