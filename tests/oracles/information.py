"""Information and permutation tests, straight from their definitions."""

import itertools
from collections import Counter
from math import log2

import numpy as np
from scipy import stats


def entropy(cases):
    return -sum(n / len(cases) * log2(n / len(cases)) for n in Counter(cases).values())


def transmitted(pairs):
    """Miller & Nicely's T(x; y) of a list of (x, y)."""
    xs, ys, n = Counter(x for x, _ in pairs), Counter(y for _, y in pairs), len(pairs)
    return sum(k / n * log2(k * n / (xs[x] * ys[y])) for (x, y), k in Counter(pairs).items())


def classify(pairs, feature):
    """The pairs whose stimulus has the feature, as its values. A deletion keeps its own class."""
    return [
        (feature[x], "-" if y == "-" else feature.get(y, "other")) for x, y in pairs if x in feature
    ]


def jackknife(units):
    """Corrected relative information of lists of (x, y), leaving out each list in turn.

    Bits and entropy are corrected apart, each list weighted by what remains without it (Busing,
    Meijer & van der Leeden 1999).
    """
    units = [unit for unit in units if unit]
    everything = [pair for unit in units for pair in unit]

    def corrected(measure):
        total = len(units) * measure(everything)
        for k in range(len(units)):
            rest = [pair for unit in units[:k] + units[k + 1 :] for pair in unit]
            total -= len(rest) / len(everything) * measure(rest)
        return total

    return corrected(transmitted) / corrected(lambda pairs: entropy([x for x, _ in pairs]))


def conditional(pairs, feature, held, conditioning):
    """T(x; y | z) = H(x, z) + H(y, z) - H(x, y, z) - H(z), and H(x | z)."""
    sides = slice(0, 2 if conditioning == "both" else 1)
    z = [tuple(f[label] for f in held for label in pair[sides]) for pair in pairs]
    x, y = ([feature[pair[side]] for pair in pairs] for side in (0, 1))

    def joint(*columns):
        return entropy(list(zip(*columns, strict=True)))

    return joint(x, z) + joint(y, z) - joint(x, y, z) - joint(z), joint(x, z) - joint(z)


def exact_p_value(first, second, paired):
    """The share of all arrangements whose statistic is at least as large as the data's."""
    if paired:
        signs = itertools.product([1, -1], repeat=len(first))
        sizes = [abs(np.dot(sign, first - second)) for sign in signs]
    else:
        values = np.concatenate([first, second])
        deals = map(list, itertools.combinations(range(len(values)), len(first)))
        tests = (stats.ttest_ind(values[k], np.delete(values, k), equal_var=False) for k in deals)
        sizes = [abs(test.statistic) for test in tests]
    return np.mean(np.array(sizes) >= sizes[0] - 1e-9)
