"""Kernels that work on whole words."""
