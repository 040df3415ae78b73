"""Sums of weighted columns, and of their squares over clusters of pairs."""

import numpy as np

from .jit import kernel

# What is summed for each table x stimulus x response. A row's total is that of its stimulus.
COUNT, SQUARED_WEIGHT, SQUARED_COUNT, COUNT_BY_TOTAL, SQUARED_TOTAL = range(5)


@kernel
def add_up(
    said: np.ndarray,
    heard: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    tables: np.ndarray,
    closes: np.ndarray,
    out: np.ndarray,
    room: np.ndarray,
    touched: np.ndarray,
) -> None:
    """Add pair k's entries, from ``starts[k]`` to ``stops[k]``, to ``out[:, tables[k]]``.

    If `out` has more than the COUNT, `closes` marks each cluster's last pair, and SQUARED_TOTAL is
    put in the first column. `room` is a table of zeros with a further column for the totals, and
    `touched` has a row for each of its cells.
    """
    size, n_touched = out.shape[-1], 0
    for k in range(len(tables)):
        table = np.uintp(tables[k])
        for at in range(np.uintp(starts[k]), np.uintp(stops[k])):
            s, r, weight = said[at], heard[at], weights[at]
            out[COUNT, table, s, r] += weight
            if len(out) > 1:
                out[SQUARED_WEIGHT, table, s, r] += weight * weight
                touched[n_touched, 0], touched[n_touched, 1] = s, r
                n_touched += room[s, r] == 0
                room[s, r] += weight
                room[s, size] += weight
        if len(out) > 1 and closes[k]:
            for cell in range(n_touched):
                s, r = touched[cell, 0], touched[cell, 1]
                out[SQUARED_COUNT, table, s, r] += room[s, r] * room[s, r]
                out[COUNT_BY_TOTAL, table, s, r] += room[s, r] * room[s, size]
                room[s, r] = 0
            for cell in range(n_touched):
                s = touched[cell, 0]
                out[SQUARED_TOTAL, table, s, 0] += room[s, size] * room[s, size]
                room[s, size] = 0
            n_touched = 0


@kernel
def merge_entries(
    said: np.ndarray,
    heard: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    room: np.ndarray,
    out: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
) -> None:
    """List each pair's cells once, with their summed weights. `room` is a table of zeros.

    `out` has the two codes, the weights, and where each pair's entries start and the last's end.
    """
    new_said, new_heard, sums, offsets = out
    end = offsets[0] = 0
    for k in range(len(starts)):
        for at in range(np.uintp(starts[k]), np.uintp(stops[k])):
            s, r = said[at], heard[at]
            new_said[np.uintp(end)], new_heard[np.uintp(end)] = s, r
            end += room[s, r] == 0
            room[s, r] += weights[at]
        offsets[k + 1] = end
        for at in range(np.uintp(offsets[k]), np.uintp(end)):
            sums[at], room[new_said[at], new_heard[at]] = room[new_said[at], new_heard[at]], 0
