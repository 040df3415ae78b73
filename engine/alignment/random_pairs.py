"""Which stimuli a response may be paired with at random (Bernstein et al. 1994, III.A)."""

import numpy as np

from ...datasets import Design
from ..core.parallel import block_rng
from .sentence_pairs import Pairs

# Chance levels average over draws until they rest on about this many random pairs.
ENOUGH_PAIRS = 100_000
MAX_DRAWS = 20


def shuffling_groups(stimulus: np.ndarray, design: Design) -> tuple[np.ndarray, int]:
    """Each trial's group, and how many trials needed one wider than their subject x condition.

    Trials whose cell has one stimulus only are pooled with others like them: within the subject,
    failing that within the condition, and failing that across the study. Any still left join the
    smallest group.
    """
    group = design.subject * design.shape[1] + design.condition
    stuck = _has_one_stimulus(group, stimulus)
    widened = int(stuck.sum())
    for wider in (design.subject, design.condition, np.zeros_like(group)):
        if stuck.any():
            group = np.where(stuck, group.max() + 1 + wider, group)
            stuck = _has_one_stimulus(group, stimulus)
    if stuck.any() and not stuck.all():
        others, sizes = np.unique(group[~stuck], return_counts=True)
        group[stuck] = others[sizes.argmin()]
    return np.unique(group, return_inverse=True)[1], widened


def _has_one_stimulus(group: np.ndarray, stimulus: np.ndarray) -> np.ndarray:
    _, first, group = np.unique(group, return_index=True, return_inverse=True)
    return (np.bincount(group, stimulus != stimulus[first][group]) == 0)[group]


def draw_random_pairs(
    pairs: Pairs, design: Design, seed: int, *, as_published: bool = False
) -> list[np.ndarray]:
    """Draws of never-true pairs: for each response, another trial whose stimulus it is given.

    That trial is in the same shuffling group or, `as_published`, anywhere in the study; the paper
    made one draw. A study with one stimulus has none.
    """
    stimulus, size = pairs.stimulus, len(pairs.stimulus)
    if not size or (stimulus == stimulus[0]).all():
        return []
    group = np.zeros(size, int) if as_published else shuffling_groups(stimulus, design)[0]
    key = group * size + stimulus
    order = np.argsort(key, kind="stable")
    group_start, group_size = _runs(group)
    own_start, own_size = _runs(key)

    draws = []
    for draw in range(1 if as_published else min(-(-ENOUGH_PAIRS // size), MAX_DRAWS)):
        pick = group_start + block_rng(seed, draw).integers(group_size - own_size)
        draws.append(order[pick + own_size * (pick >= own_start)])
    return draws


def shuffle_within(group: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each trial, another of its group or itself, such that each is taken once."""
    others = np.empty(len(group), int)
    others[np.argsort(group, kind="stable")] = np.lexsort((rng.random(len(group)), group))
    return others


def _runs(key: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each item's run of equal keys starts once they are sorted, and how long it is."""
    _, run, sizes = np.unique(key, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - sizes)[run], sizes[run]
