"""Simulated listeners whose perception is known: for tests, examples and planning a study."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ...datasets import check_tensor
from ...lexicon import MisheardError
from ..choice.model import choice_rule, integrated, unbiased_hit_rates
from ..core.arrays import Floats
from ..core.counts import MAX_STIMULI
from ..core.parallel import Seed, block_rng, seed_of
from ..integration.braida import nearest_centre, scaled_to

CONDITIONS = ["A", "V", "AV"]

# Invented positions with a plausible structure. Sound carries voicing, manner and a little place;
# the face shows the lips, the teeth and tongue, and a little manner.
CONSONANTS = {
    "p": ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0)),
    "b": ((1.6, 0.2, 0.0), (0.0, 0.0, 0.1)),
    "m": ((2.8, 0.0, 0.2), (0.0, 0.1, 0.2)),
    "f": ((0.1, 0.8, 0.0), (1.6, 0.0, 0.0)),
    "v": ((1.6, 0.9, 0.0), (1.6, 0.0, 0.1)),
    "θ": ((0.1, 0.9, 0.3), (1.4, 1.4, 0.0)),
    "ð": ((1.6, 0.9, 0.4), (1.4, 1.4, 0.1)),
    "t": ((0.0, 0.1, 0.9), (0.6, 1.2, 1.0)),
    "d": ((1.6, 0.1, 0.8), (0.5, 1.3, 1.0)),
    "n": ((2.8, 0.0, 0.7), (0.3, 1.5, 1.0)),
    "s": ((0.0, 1.7, 0.8), (1.0, 1.0, 1.3)),
    "z": ((1.5, 1.7, 0.8), (1.0, 1.0, 1.2)),
    "ʃ": ((0.0, 1.8, 1.7), (0.8, 0.0, 2.0)),
    "ʒ": ((1.5, 1.8, 1.7), (0.8, 0.0, 1.9)),
    "tʃ": ((0.0, 1.0, 1.8), (0.6, 0.1, 2.0)),
    "dʒ": ((1.5, 1.0, 1.8), (0.6, 0.1, 1.9)),
    "k": ((0.0, 0.0, 0.5), (0.0, 1.9, 1.0)),
    "g": ((1.6, 0.0, 1.1), (0.0, 1.9, 1.1)),
}
INDIVIDUALITY = 0.15


def simulate_listeners(
    n_subjects: int = 29,
    *,
    stimuli: int | Sequence[str] | None = None,
    trials: int = 40,
    audio: ArrayLike = 50.0,
    visual: ArrayLike = 35.0,
    efficiency: ArrayLike = 1.0,
    lapse_rate: ArrayLike = 0.0,
    bias_spread: float = 0.5,
    rng: Seed = None,
) -> xr.Dataset:
    """Simulate listeners who follow Equations 1 and 2 of Iverson (2002).

    Each has a space of stimuli for each sense, and similarity falls exponentially with distance.

    Parameters
    ----------
    n_subjects
        How many listeners.
    stimuli
        Their number or their labels, to be placed at random. By default, 18 consonants placed
        so that sound carries mostly voicing and manner, and the face mostly place.
    trials
        Presentations of each stimulus in each condition.
    audio, visual
        Percent correct in that condition, before biases and lapses. Like `efficiency` and
        `lapse_rate`, one value or one for each subject.
    efficiency
        The audiovisual similarity is ``(audio * visual) ** efficiency``. 1 is Equation 2.
    lapse_rate
        The share of trials, from 0 to 1, that are answered with any response at random.
    bias_spread
        The standard deviation of the log biases, which are drawn anew for each condition.
    rng
        A seed or a NumPy generator.

    Returns
    -------
    xarray.Dataset
        ``counts`` (subject, condition, stimulus, response) for conditions A, V and AV, and the
        truth: ``probability``, ``similarity``, ``bias``, ``efficiency`` and ``lapse_rate``.

    Examples
    --------
    >>> listeners = simulate_listeners(3, efficiency=[1, 1, 0.6], rng=0)
    >>> listeners.counts.shape
    (3, 3, 18, 18)
    """
    study = _Study(n_subjects, stimuli, trials, audio, visual, efficiency, lapse_rate, rng)
    places = study.places(dimensions=3)
    distance = np.linalg.norm(places[..., :, None, :] - places[..., None, :, :], axis=-1)
    alone = _similarity_for(study.targets, distance)
    together = integrated(alone[:, :1], alone[:, 1:], study.efficiency[:, None, None, None])
    similarity = np.concatenate([alone, together], axis=1)
    bias = np.exp(bias_spread * study.generator.standard_normal(similarity.shape[:-1]))
    bias /= bias.max(axis=-1, keepdims=True)
    return study.run(choice_rule(similarity, bias)).assign(
        similarity=(("subject", "condition", "stimulus", "response"), similarity),
        bias=(("subject", "condition", "response"), bias),
    )


def simulate_gaussian_observers(
    n_subjects: int = 29,
    *,
    stimuli: int | Sequence[str] | None = None,
    trials: int = 40,
    audio: ArrayLike = 50.0,
    visual: ArrayLike = 35.0,
    efficiency: ArrayLike = 1.0,
    lapse_rate: ArrayLike = 0.0,
    dimensions: int = 3,
    rng: Seed = None,
) -> xr.Dataset:
    """Simulate the ideal observers of Braida's (1991) pre-labeling model.

    A stimulus is a point in `dimensions` dimensions for each sense, seen through unit Gaussian
    noise, and the response is the nearest stimulus. With both senses the observer has both sets
    of dimensions, with every distance multiplied by `efficiency`. The other parameters are those
    of `simulate_listeners`.

    Returns
    -------
    xarray.Dataset
        ``counts``, and the truth: ``probability``, ``efficiency`` and ``lapse_rate``.

    Examples
    --------
    >>> simulate_gaussian_observers(2, stimuli=["ba", "da", "ga"], visual=60, rng=0).counts.shape
    (2, 3, 3, 3)
    """
    study = _Study(n_subjects, stimuli, trials, audio, visual, efficiency, lapse_rate, rng)
    probability = []
    for places, targets, share in zip(
        study.places(dimensions), study.targets, study.efficiency, strict=True
    ):
        heard, seen = map(scaled_to, places, targets / 100)
        spaces = heard, seen, share * np.hstack([heard, seen])
        probability.append([nearest_centre(centres) for centres in spaces])
    return study.run(np.array(probability))


class _Study:
    """The design that both kinds of simulated subject take part in."""

    def __init__(
        self,
        n_subjects: int,
        stimuli: int | Sequence[str] | None,
        trials: int,
        audio: ArrayLike,
        visual: ArrayLike,
        efficiency: ArrayLike,
        lapse_rate: ArrayLike,
        rng: Seed,
    ) -> None:
        self.consonants = stimuli is None
        if isinstance(stimuli, int):
            stimuli = [f"s{number + 1}" for number in range(min(stimuli, MAX_STIMULI + 1))]
        self.labels = list(CONSONANTS if stimuli is None else stimuli)
        if not 2 <= len(set(self.labels)) == len(self.labels) <= MAX_STIMULI:
            raise MisheardError(f"stimuli must be from 2 to {MAX_STIMULI} different labels.")
        for name, value in ("n_subjects", n_subjects), ("trials", trials):
            if not isinstance(value, int | np.integer) or value < 1:
                raise MisheardError(f"{name} must be a whole number of 1 or more, not {value!r}.")
        check_tensor((n_subjects, len(CONDITIONS), len(self.labels), len(self.labels)))

        def each(name: str, given: ArrayLike, low: float, high: float) -> Floats:
            values = np.asarray(given, dtype=float)
            if values.shape not in ((), (n_subjects,)) or not np.all(
                (values >= low) & (values <= high)
            ):
                raise MisheardError(
                    f"{name} must be one number, or one for each of the {n_subjects} subjects, "
                    f"from {low:.3g} to {high:.3g}, not {given!r}."
                )
            return np.full(n_subjects, values)

        chance = 100 / len(self.labels)
        self.targets = np.column_stack(
            [each("audio", audio, chance, 100), each("visual", visual, chance, 100)]
        )
        self.efficiency = each("efficiency", efficiency, 0, 10)
        self.lapse_rate = each("lapse_rate", lapse_rate, 0, 1)
        self.trials = trials
        self.generator = block_rng(seed_of(rng))

    def places(self, dimensions: int) -> Floats:
        """Where the stimuli lie, up to a scale: (subject, sense, stimulus, dimension)."""
        places = self.generator.standard_normal((*self.targets.shape, len(self.labels), dimensions))
        if self.consonants:
            typical = np.swapaxes(list(CONSONANTS.values()), 0, 1)[..., :dimensions]
            places *= INDIVIDUALITY
            places[..., : typical.shape[-1]] += typical
        return places

    def run(self, attentive: Floats) -> xr.Dataset:
        """Add lapses to the response probabilities, and draw the trials."""
        lapses = self.lapse_rate[:, None, None, None]
        probability = (1 - lapses) * attentive + lapses / len(self.labels)
        dims = ("subject", "condition", "stimulus", "response")
        attrs = {"source": "trials", "notes": "These data are simulated.", "simulated": 1}
        width = len(str(len(lapses)))
        return xr.Dataset(
            {
                "counts": (dims, self.generator.multinomial(self.trials, probability), attrs),
                "probability": (dims, probability),
                "efficiency": ("subject", self.efficiency),
                "lapse_rate": ("subject", self.lapse_rate),
            },
            coords={
                "subject": [f"S{number + 1:0{width}}" for number in range(len(lapses))],
                "condition": CONDITIONS,
                "stimulus": self.labels,
                "response": self.labels,
            },
        )


def _similarity_for(percent_correct: Floats, distance: Floats) -> Floats:
    """``exp(-scale * distance)`` at the scale that gives `percent_correct`, found by bisection."""
    scale, similarity = np.ones_like(percent_correct), distance
    for halving in range(20):
        similarity = np.exp(-scale[..., None, None] * distance)
        too_hard = 100 * unbiased_hit_rates(similarity).mean(axis=-1) < percent_correct
        scale *= np.exp(np.where(too_hard, 4, -4) / 2**halving)
    return similarity
