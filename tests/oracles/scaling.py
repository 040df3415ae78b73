"""Stress and visemes, slowly and as defined."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.isotonic import IsotonicRegression


def measures(points, dissimilarity):
    """Kruskal's stress, S-stress, and ALSCAL's R-squared."""
    order, distances = squareform(dissimilarity).round(12), pdist(points)
    disparities = IsotonicRegression().fit_transform(order, distances)
    squared_disparities = IsotonicRegression().fit_transform(order, distances**2)
    return {
        "stress": np.sqrt(np.sum((distances - disparities) ** 2) / np.sum(distances**2)),
        "s_stress": np.sqrt(
            np.sum((distances**2 - squared_disparities) ** 2) / np.sum(distances**4)
        ),
        "r_squared": np.corrcoef(distances, np.sqrt(squared_disparities))[0, 1] ** 2,
    }


def visemes(counts, criterion):
    """The groups, as sets of row numbers."""
    shares = counts / counts.sum(axis=1, keepdims=True)

    def is_short(group):
        return np.mean([sum(shares[i, j] for j in group) for i in group]) < criterion - 1e-12

    def confusion(pair):
        return np.mean([shares[i, j] + shares[j, i] for i in pair[0] for j in pair[1]])

    groups = {frozenset([i]) for i in range(len(counts))}
    while pairs := [pair for pair in combinations(groups, 2) if any(map(is_short, pair))]:
        first, second = max(pairs, key=confusion)
        groups = groups - {first, second} | {first | second}
    return groups
