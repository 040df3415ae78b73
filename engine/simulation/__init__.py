"""Simulated subjects, whose perception is known."""
