"""True against random stimulus-response pairs (Bernstein et al. 1994, III)."""
