"""The sequence comparator of Bernstein et al. (1994), and its cost tables."""
