"""Many shuffles of responses among stimuli, in blocks, each reduced to its statistics at once."""

from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..alignment.sentence_pairs import Pairs
from ..core.parallel import finish_step, map_blocks, spans, worker_count
from ..kernels.lanes import LANES
from ..kernels.shuffles.dealing import Deal, shuffle
from ..kernels.shuffles.permutation import score_shuffles
from .uncertainty import log_table, sort_into

# A block holds its shuffles in memory, and aligns afresh the pairs that they need. So blocks are
# as large as these bytes allow, which one machine's threads share; no block takes over half.
SHUFFLE_BYTES = 1 << 28
# Small groups are quicker to shuffle again than to align again. So a block of those may deal to
# a part of the stimuli at a time, in up to this many parts.
MOST_PARTS = 16
KEPT_SHUFFLES = 1000
# A block goes through the stimuli in about this many steps, to show progress and heed Ctrl-C.
_STEPS = 100


class Baseline(NamedTuple):
    """What each shuffle is measured against."""

    correct: np.ndarray  # each cell's phonemes correct in the true pairs
    expected: np.ndarray  # each position's count-matched uncertainty by chance; empty for raw bits
    max_alignments: int  # pairs with more add no substitutions; 0 for no limit


class Shuffles(NamedTuple):
    """The statistics of some shuffles."""

    correct: np.ndarray  # each shuffle's phonemes correct
    sums: np.ndarray  # (shuffle, sum) as `kernels.shuffles.permutation` lists them
    as_good: np.ndarray  # for each cell, how many shuffles reached its true phonemes correct
    by_cell: np.ndarray  # (cell, shuffle) phonemes correct in the first KEPT_SHUFFLES shuffles


def run_shuffles(
    pairs: Pairs,
    group: np.ndarray,
    cell: np.ndarray,
    baseline: Baseline,
    *,
    n_resamples: int,
    seed: int,
    client: Any,
    label: str = "Shuffling",
) -> Shuffles:
    """Shuffle the responses within each `group`, and score the trials of each `cell`."""
    cards, groups = sort_into(group, 0)
    seated, seats = sort_into(pairs.stimulus, 0)
    deal = Deal(
        deck=pairs.response[cards].astype(np.int32),
        groups=groups,
        seat=np.argsort(seated)[cards],
        seats=seats,
        base=groups[group[seated]],
        size=np.diff(groups)[group[seated]],
        cell=cell[seated],
    )
    card_bytes = (int(deal.size.max() - 1).bit_length() + 7) // 8
    workers = worker_count(client)
    block_bytes = SHUFFLE_BYTES // max(worker_count() if client is None else 1, 2)
    excess = len(cards) * n_resamples // (block_bytes * workers)
    parts = _parts(deal, min(1 + 2 * excess, MOST_PARTS) if card_bytes == 1 else 1)
    most_seats = max(seats[part[-1].stop - 1] - seats[part[0].start] for part in parts)
    shuffle_bytes = int(most_seats) * card_bytes + 4 * len(baseline.correct)
    rounds = 1 + n_resamples * shuffle_bytes // (block_bytes * workers)
    streams = np.random.SeedSequence(seed).generate_state(n_resamples, np.uint64)
    size = LANES * (1 + n_resamples // (rounds * workers * LANES))
    blocks = [(span.start, streams[span]) for span in spans(n_resamples, size)]

    score = partial(_score_block, pairs, deal, parts, card_bytes, baseline)
    cells = len(baseline.correct)
    none = Shuffles(
        np.zeros(0), np.zeros((0, 2)), np.zeros(cells, int), np.zeros((cells, 0), np.uint32)
    )
    scored = map_blocks(score, blocks, label=label, client=client, steps=sum(map(len, parts)))
    correct, sums, as_good, by_cell = zip(none, *scored, strict=True)
    return Shuffles(
        np.concatenate(correct), np.concatenate(sums), np.sum(as_good, axis=0), np.hstack(by_cell)
    )


def _parts(deal: Deal, count: int) -> list[list[slice]]:
    """The steps of each part: runs of stimuli, each with one more for where its last ends."""
    n_stimuli = len(deal.seats) - 1
    runs = spans(n_stimuli, 1 + n_stimuli // _STEPS)
    parts = groupby(runs, lambda run: deal.seats[run.start] * count // deal.seats[-1])
    return [[slice(run.start, run.stop + 1) for run in part] for _, part in parts]


def _score_block(
    pairs: Pairs,
    deal: Deal,
    parts: list[list[slice]],
    card_bytes: int,
    baseline: Baseline,
    block: tuple[int, np.ndarray],
) -> Shuffles:
    first, streams = block
    padded = np.pad(streams, (0, -len(streams) % LANES))
    correct = np.zeros((len(baseline.correct), len(streams)), np.uint32)
    sums = np.zeros((len(streams), 2))
    logs = log_table(np.diff(deal.seats).max())

    def score(steps: list[slice]) -> None:
        start = steps[0].start
        part = deal.part(slice(start, steps[-1].stop))
        dealt = np.empty((len(padded) // LANES, card_bytes, len(part.cell), LANES), np.uint8)
        shuffle(part, padded, dealt)
        for edges in steps:
            score_shuffles(
                pairs.stimuli._replace(offsets=pairs.stimuli.offsets[edges]),
                pairs.responses,
                pairs.costs.prices,
                baseline.max_alignments,
                part._replace(seats=part.seats[edges.start - start : edges.stop - start]),
                dealt,
                baseline.expected,
                logs,
                correct,
                sums,
            )
            finish_step()

    for steps in parts:
        score(steps)
    kept = correct[:, : max(0, KEPT_SHUFFLES - first)].copy()
    return Shuffles(correct.sum(0), sums, (correct >= baseline.correct[:, None]).sum(1), kept)
