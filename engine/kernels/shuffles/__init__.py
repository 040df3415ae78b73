"""Shuffles of responses among stimuli, and their uncertainty."""
