"""The edit distance between texts, in words."""

import numpy as np

from ..jit import kernel


@kernel
def count_edits(
    words: np.ndarray,
    offsets: np.ndarray,
    stimuli: np.ndarray,
    responses: np.ndarray,
    row: np.ndarray,
    out: np.ndarray,
) -> None:
    """Each pair's fewest words to substitute, delete and insert. `row` is room for a stimulus."""
    for k in range(len(stimuli)):
        start, stop = offsets[stimuli[k]], offsets[stimuli[k] + 1]
        first, last = offsets[responses[k]], offsets[responses[k] + 1]
        # The words that both start or end with take no edit.
        while start < stop and first < last and words[start] == words[first]:
            start, first = start + 1, first + 1
        while start < stop and first < last and words[stop - 1] == words[last - 1]:
            stop, last = stop - 1, last - 1
        said, left = words[start:stop], stop - start
        for i in range(len(said)):
            row[i] = i + 1
        for j in range(last - first):
            heard, corner, left = words[first + j], j, j + 1
            for i in range(len(said)):
                left = min(left + 1, min(row[i] + 1, corner + (said[i] != heard)))
                corner, row[i] = row[i], left
        out[k] = left
