"""Braida's (1991) pre-labeling model of audiovisual recognition.

In each sense, a stimulus gives a point drawn from a unit Gaussian around its *stimulus centre*,
and the response is the one whose *response centre* is nearest. With both senses the subject has
both spaces at once, so squared distances add.
"""

from functools import cache

import numpy as np

from ..choice.choice_fitting import fit_squares
from ..choice.model import unbiased_hit_rates
from ..core.arrays import Floats, proportions

FITTING_POINTS = 192
SCORING_POINTS = 4096
# A mean over many stimuli is as precise with fewer points for each.
POINTS_IN_ALL = 64 * SCORING_POINTS
STEPS = 50
# How sharply a point near a boundary is given to one side while fitting.
SHARPNESS = 6.0
# Standard deviations of weak normal priors, in units of the sensory noise: on each coordinate of
# a stimulus centre, and on each response centre's offset from its stimulus centre.
CENTRE_PRIOR = 3.0
OFFSET_PRIOR = 0.5
FARTHEST = 10.0
# A floor under the probabilities, so that one stray response cannot drag two centres together.
STRAY_RESPONSES = 1e-3


def predict_prelabeling(unimodal: Floats, dimensions: int) -> Floats:
    """Each stimulus's probability of a correct AV response, from counts (A V, N, N).

    The observer is ideal: the AV response centres are the stimulus centres. Fitted to 40 trials
    a stimulus, a space comes out about a tenth too large, and the prediction several points too
    high. So each space keeps its shape, and takes its size from the sense's score: the obtained
    or the bias-corrected, whichever is higher, since an ideal observer would match either.
    """
    centres, _ = fit_centres(unimodal, dimensions)
    obtained = np.einsum("cii->ci", proportions(unimodal))
    corrected = unbiased_hit_rates(fit_squares(unimodal).similarity)
    scores = np.maximum(obtained.mean(axis=1), corrected.mean(axis=1))
    joined = np.hstack([scaled_to(*sense) for sense in zip(centres, scores, strict=True)])
    return (_scales_needed(joined) < 1).mean(axis=1)


def fit_centres(counts: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """The stimulus and response centres (..., N, dimension) of greatest penalised likelihood.

    The optimiser is Rprop, which uses only the gradient's signs and so needs no line search:
    every matrix of the stack takes its steps together.
    """
    start = _classical_scaling(counts, dimensions)
    centres = np.stack([start, start])
    stride, last_sign = np.full(centres.shape, 0.1), np.zeros(centres.shape)
    for _ in range(STEPS):
        sign = np.sign(_gradient(counts, *centres))
        agreement = sign * last_sign
        stride = np.minimum(stride * np.where(agreement < 0, 0.5, 1 + 0.2 * agreement), 0.3)
        last_sign = np.where(agreement < 0, 0, sign)
        centres += last_sign * stride
        centres *= FARTHEST / np.maximum(np.linalg.norm(centres, axis=-1, keepdims=True), FARTHEST)
    return centres[0], centres[1]


def nearest_centre(centres: Floats) -> Floats:
    """The confusion matrix of an observer whose response centres are the stimulus centres."""
    noise = _gaussian_points(SCORING_POINTS, centres.shape[-1]) @ centres.T
    winners = [(noise + row).argmax(axis=-1) for row in _closeness(centres, centres)]
    return np.array([np.bincount(row, minlength=len(centres)) for row in winners]) / len(noise)


def scaled_to(centres: Floats, share_correct: float) -> Floats:
    """The centres, enlarged or shrunk until that observer gets `share_correct` right."""
    return centres * max(np.quantile(_scales_needed(centres), share_correct), 1e-3)


def _scales_needed(centres: Floats) -> Floats:
    """For each stimulus × noise point, the scale of the space above which it is identified.

    The noise must carry the point less than half of the way towards every other centre.
    """
    n, dimensions = centres.shape
    half = min(SCORING_POINTS, POINTS_IN_ALL // n) // 2
    # The second half of the points mirrors the first.
    points = _gaussian_points(2 * half, dimensions)[:half].T.astype(np.float32)
    needed = np.empty((n, 2, half))
    for stimulus, centre in enumerate(centres):
        towards = np.delete(centres, stimulus, axis=0) - centre
        squared = np.maximum((towards**2).sum(axis=1, keepdims=True), 1e-60)
        carried = (2 * towards / squared).astype(np.float32) @ points
        needed[stimulus] = carried.max(axis=0), -carried.min(axis=0)
    return needed.reshape(n, -1)


def _closeness(stimuli: Floats, responses: Floats) -> Floats:
    """-|stimulus - response|² / 2, less the part that is the same for every response."""
    return stimuli @ responses.mT - (responses**2).sum(axis=-1)[..., None, :] / 2


def _gradient(counts: Floats, stimuli: Floats, responses: Floats) -> Floats:
    """The penalised log likelihood's gradient for the stimulus and the response centres.

    A softmax stands in for "nearest". Its terms are a factor for the stimulus times a factor for
    the noise, so the integral over every response region is two matrix products.
    """
    points = _gaussian_points(FITTING_POINTS, stimuli.shape[-1])
    closeness = SHARPNESS * _closeness(stimuli, responses)
    signal = np.exp(closeness - closeness.max(axis=-1, keepdims=True))  # stimulus, response
    noise = np.exp(SHARPNESS * responses @ points.T)  # response, point
    share = 1 / (signal @ noise)  # stimulus, point
    probability = signal * (share @ noise.mT) / len(points)

    # The chain rule, backwards through the lines above.
    by_probability = counts / (probability + STRAY_RESPONSES / counts.shape[-1])
    direct = by_probability * signal / len(points)
    by_total = (direct @ noise) * share * share
    by_closeness = SHARPNESS * (by_probability * probability - signal * (by_total @ noise.mT))
    by_noise = SHARPNESS * ((direct.mT @ share - signal.mT @ by_total) * noise) @ points
    by_responses = by_closeness.mT @ stimuli - by_closeness.sum(axis=-2)[..., None] * responses
    offset = (responses - stimuli) / OFFSET_PRIOR**2
    return np.stack(
        [
            by_closeness @ responses + offset - stimuli / CENTRE_PRIOR**2,
            by_responses + by_noise - offset,
        ]
    )


def _classical_scaling(counts: Floats, dimensions: int) -> Floats:
    """A starting configuration, from each pair's d' as if it were the only pair."""
    from scipy.special import ndtri

    n = counts.shape[-1]
    padded = counts + 0.1
    correct = np.diagonal(padded, axis1=-2, axis2=-1)[..., None] + 1
    z = ndtri(correct / (correct + padded))
    distance = np.maximum(z + z.mT, 0.2) * (1 - np.eye(n))
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(centring @ distance**2 @ centring / -2)
    # A little scatter keeps stimuli with identical confusions from sharing one centre for good.
    start = np.tile(0.01 * _gaussian_points(SCORING_POINTS, dimensions)[:n], (len(counts), 1, 1))
    kept = min(dimensions, n)
    start[..., :kept] += (vectors * np.sqrt(np.maximum(values, 0))[..., None, :])[..., -kept:]
    return start


@cache
def _gaussian_points(count: int, dimensions: int) -> Floats:
    """Evenly spread points (a Kronecker sequence) with a unit Gaussian's mean and covariance."""
    from scipy.special import ndtri

    ratio = 2.0
    for _ in range(40):  # the generalised golden ratio solves x ** (dimensions + 1) = x + 1
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    steps = ratio ** -np.arange(1.0, dimensions + 1)
    half = ndtri((0.5 + np.arange(1, count // 2 + 1)[:, None] * steps) % 1)
    points = np.vstack([half, -half])
    whitening = np.linalg.inv(np.linalg.cholesky(points.T @ points / count))
    return np.asarray(points @ whitening.T, dtype=float)
