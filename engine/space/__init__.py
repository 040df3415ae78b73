"""From confusions to a perceptual space, visemes and costs (Bernstein et al. 1994, I.B and II.B)."""
