"""Numba kernels. They see arrays only: no labels, strings or files."""
