"""Slow, obvious twins of the audiovisual models."""

import numpy as np


def gaussian_confusions(stimuli, responses, rng, draws=20_000):
    """Braida's observer by plain Monte Carlo: add noise, and name the nearest response centre."""
    rows = []
    for centre in stimuli:
        percepts = centre + rng.standard_normal((draws, len(centre)))
        nearest = np.linalg.norm(percepts[:, None] - responses, axis=-1).argmin(axis=1)
        rows.append(np.bincount(nearest, minlength=len(responses)) / draws)
    return np.array(rows)
