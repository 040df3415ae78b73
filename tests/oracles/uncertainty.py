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


def matched_excess(true, other):
    """How much more uncertain `other` is than `true`, where both have two substitutions."""
    shared = [key for key in true if len(true[key]) > 1 and len(other.get(key, ())) > 1]
    return fmean(
        [entropy_of_two(other[key]) - entropy_of_two(true[key]) for key in shared],
        [min(len(true[key]), len(other[key])) - 1 for key in shared],
    )
