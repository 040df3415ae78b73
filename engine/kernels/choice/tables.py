"""Random confusion matrices with the same sufficient statistics for Equation 1 as a given one.

Think of each confusion as an arrow from its stimulus to its response. Reversing a loop of arrows
keeps every row's, column's and pair's total, and under Equation 1 all the arrangements that such
reversals reach are equally likely, whatever the similarities and biases. A loop is found by
leaving a stimulus along a random arrow, reversing it, and going on until the walk is back.
"""

import numpy as np
from numpy.typing import NDArray

from ..jit import kernel

# Knuth's 64-bit linear congruential generator. Only its high bits are used.
MULTIPLIER, INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
HALF = np.uint64(32)
# Where confusions run one way, a walk may all but never return. It is undone at this many times
# the usual length, which favours no table, since a loop and its reverse are equally long.
PATIENCE = 6


@kernel
def reverse_loops(
    counts: NDArray[np.int64],
    responses: NDArray[np.int64],
    offsets: NDArray[np.int64],
    starts: NDArray[np.int64],
    state: np.uint64,
    terms: NDArray[np.float64],
    sums: NDArray[np.float64],
) -> None:
    """For each row of `starts`, reverse a loop from each of its stimuli, and sum ``terms[counts]``.

    `counts` has no diagonal, and ``responses[offsets[i] : offsets[i + 1]]`` lists the confusions
    of its row i. Both are changed in place.
    """
    steps = np.empty((PATIENCE * len(responses), 3), np.int64)
    for table in range(len(starts)):
        for home in starts[table]:
            longest = len(steps) // (offsets[home + 1] - offsets[home])
            here, previous, length = home, home, 0
            while length < longest and (length == 0 or here != home):
                state = state * MULTIPLIER + INCREMENT
                # Away from home, the arrow just reversed is one more way out.
                ways = np.uint64(offsets[here + 1] - offsets[here] + (length > 0))
                arrow = offsets[here] + np.int64(((state >> HALF) * ways) >> HALF)
                target = previous
                if arrow < offsets[here + 1]:
                    target, responses[arrow] = responses[arrow], previous
                steps[length, 0], steps[length, 1], steps[length, 2] = here, arrow, target
                counts[here, target] -= 1
                counts[target, here] += 1
                here, previous, length = target, here, length + 1
            if here == home:
                responses[steps[0, 1]] = previous
                continue
            for step in range(length - 1, -1, -1):
                here, arrow, target = steps[step, 0], steps[step, 1], steps[step, 2]
                counts[here, target] += 1
                counts[target, here] -= 1
                if arrow < offsets[here + 1]:
                    responses[arrow] = target
        total = 0.0
        for i in range(len(counts)):
            for j in range(len(counts)):
                total += terms[counts[i, j]]
        sums[table] = total
