"""The statistics of a set of pairs, written the slow and obvious way."""

from collections import Counter, defaultdict
from itertools import combinations
from math import log2
from statistics import fmean

from .alignment import compare


def entropy(items):
    return -sum(n / len(items) * log2(n / len(items)) for n in Counter(items).values())


def entropy_of_two(items):
    """The mean entropy of every subsample of two."""
    return fmean(entropy(two) for two in combinations(items, 2))


def tally(stimuli, responses, costs, max_alignments=None):
    """Each pair's phonemes correct, and the substitutions at each (stimulus, position)."""
    correct, substitutions = [], defaultdict(list)
    for stimulus, response in zip(stimuli, responses, strict=True):
        _, count, columns = compare(stimulus, response, costs)
        spoken = [column for column in columns if column[0] != "-"]
        correct.append(sum(said == heard for said, heard in spoken))
        for position, (said, heard) in enumerate(spoken):
            if heard not in (said, "-") and count <= (max_alignments or count):
                substitutions[stimulus, position].append(heard)
    return correct, substitutions


def raw_uncertainty(substitutions):
    return fmean(map(entropy, substitutions.values()))


def deviations(substitutions, expected):
    """The weight and the weighted excess of each position that has two substitutions."""
    return [
        (len(heard) - 1, (len(heard) - 1) * (entropy_of_two(heard) - expected[key]))
        for key, heard in substitutions.items()
        if len(heard) > 1 and expected[key] >= 0
    ]
