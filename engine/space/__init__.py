"""From confusions to a perceptual space, visemes and costs (Bernstein et al. 1994, II.B)."""
