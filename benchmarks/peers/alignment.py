"""The comparator against StringZilla, pyopal and Biopython."""

import os
import string
from functools import partial

import numpy as np
import pandas as pd
import pyopal
import stringzilla
import stringzillas
from Bio.Align import PairwiseAligner, substitution_matrices
from scoring_matrices import ScoringMatrix

from misheard import engine

from ..studies import SENTENCE_SETS, sentence_trials
from .contest import Contest

PERMUTATIONS = 10_000
# The all-pairs contests take as many stimuli as the paper had, and pyopal's alignments a sample.
STIMULI, SAMPLE = 100, 10

# StringZilla takes 32 symbols and pyopal takes capital letters, so both sides are folded to these.
LETTERS = string.ascii_uppercase


class Study:
    """One data set, in the form that each tool takes."""

    def __init__(self, name):
        self.name, self.trials = name, sentence_trials(name)
        self.costs = costs = engine.load_costs("visual")
        self.table = costs.substitution[:26, :26]
        self.folded_costs = engine.Costs(LETTERS, self.table, costs.indel, costs.gap_open)
        self.opening = costs.gap_open + costs.indel

        # The peers refuse an empty string.
        self.trials = self.trials.isel(trial=self.trials.response_phonemes.values != "")
        self.plain, self.folded = (
            [
                pd.Series(self.trials[f"{side}_phonemes"].values).str.translate(table).to_numpy()
                for side in ("stimulus", "response")
            ]
            for table in (
                {ord("#"): None},
                {ord(s): LETTERS[k % 26] for k, s in enumerate(costs.symbols)} | {ord("#"): None},
            )
        )

    def crossed(self, sides):
        """Stimuli from all over the set, and every distinct response."""
        _, stimuli = np.unique(self.plain[0], return_index=True)
        _, responses = np.unique(self.plain[1], return_index=True)
        stimuli = np.random.default_rng(0).permutation(stimuli)[:STIMULI]
        return sides[0][stimuli].tolist(), sides[1][np.sort(responses)].tolist()

    def opal(self, stimuli, responses, mode):
        """A call that aligns each stimulus with all the responses at once, pyopal's best case.

        Its database of responses is built beforehand.
        """
        matrix = ScoringMatrix((-1.0 * self.table).tolist(), alphabet=LETTERS)
        aligner = pyopal.Aligner(matrix, self.opening, self.costs.indel)
        database = pyopal.Database(responses, alphabet=aligner.alphabet)
        return lambda: [aligner.align(s, database, mode=mode, algorithm="nw") for s in stimuli]


def spread_sample(stimuli):
    """The places of one stimulus in SAMPLE, spread over the lengths."""
    return np.argsort([len(s) for s in stimuli])[SAMPLE // 2 :: SAMPLE]


def phonemes(strings):
    return sum(map(len, strings))


def opal_costs(results):
    return [[-result.score for result in row] for row in results]


def against_stringzilla(study):
    device = stringzillas.DeviceScope(cpu_cores=1)
    classes, table = np.zeros(256, np.uint8), np.zeros((32, 32), np.int8)
    classes[list(LETTERS.encode())], table[:26, :26] = range(26), -study.table
    # Where our kernels are held to AVX2, so are StringZilla's.
    allowed = ("serial", "haswell") if "NUMBA_CPU_NAME" in os.environ else device
    scorer = stringzillas.NeedlemanWunschScores(
        classes, table, -study.opening, -study.costs.indel, allowed
    )
    folded = study.crossed(study.folded)
    ours = partial(engine.distances, *folded, costs=study.folded_costs)

    def theirs():
        return scorer(*map(stringzilla.Strs, folded), device=device)

    def agree(_, scores):
        np.testing.assert_array_equal(ours(), -scores)

    yield Contest("All-pairs cost", study.name, "StringZilla", 12, ours, theirs, agree)
    on_45 = partial(engine.distances, *study.crossed(study.plain), costs=study.costs)
    yield Contest("All-pairs cost, ours on 45", study.name, "StringZilla", 12, on_45, theirs, agree)


def against_opal(study, mode):
    stimuli, responses = study.crossed(study.folded)
    full = mode == "full"
    ours = engine.align_all if full else engine.distances
    sample = spread_sample(stimuli)

    def agree(found, results):
        costs = found["cost"] if full else found
        np.testing.assert_array_equal(costs.values[sample], opal_costs(results))

    return Contest(
        "All-pairs full alignments" if full else "All-pairs cost",
        study.name,
        "pyopal",
        12,
        partial(ours, stimuli, responses, costs=study.folded_costs),
        study.opal([stimuli[k] for k in sample], responses, mode),
        agree,
        share=phonemes(stimuli[k] for k in sample) / phonemes(stimuli),
    )


def permutations_against_opal(study):
    """pyopal only aligns. Its best rate, in cells a second, is extended to all shuffles' pairs."""
    stimuli, responses = study.crossed(study.folded)
    sample = [stimuli[k] for k in spread_sample(stimuli)]
    sizes = pd.DataFrame(np.vectorize(len)(study.folded).T).groupby(study.trials.subject.values)
    shuffled_cells = PERMUTATIONS * (sizes.sum()[0] * sizes.mean()[1]).sum()

    def agree(_, results):
        ours = engine.distances(sample, responses, costs=study.folded_costs)
        np.testing.assert_array_equal(ours, opal_costs(results))

    return Contest(
        f"{PERMUTATIONS:,} permutations",
        study.name,
        "pyopal",
        120,
        partial(engine.permutation_test, study.trials, n_resamples=PERMUTATIONS, rng=0),
        study.opal(sample, responses, "full"),
        agree,
        share=phonemes(sample) * phonemes(responses) / shuffled_cells,
    )


def against_biopython(study):
    costs = study.costs
    matrix = substitution_matrices.Array("".join(costs.symbols), 2, -1.0 * costs.substitution)
    aligner = PairwiseAligner(
        substitution_matrix=matrix, open_gap_score=-study.opening, extend_gap_score=-costs.indel
    )

    def align(stimulus, response):
        alignments = aligner.align(stimulus, response)
        try:
            count = min(len(alignments), 10**15)
        except OverflowError:
            count = 10**15
        return next(alignments), -alignments.score, count

    def agree(aligned, results):
        assert aligned.cost.values.tolist() == [cost for _, cost, _ in results]
        assert aligned.n_alignments.values.tolist() == [count for *_, count in results]

    return Contest(
        "True pairs, with tie counts",
        study.name,
        "Biopython",
        10,
        partial(engine.align, study.trials, costs=costs),
        lambda: list(map(align, *study.plain)),
        agree,
    )


def contests():
    for name in SENTENCE_SETS:
        try:
            study = Study(name)
        except NotImplementedError:
            continue
        yield from against_stringzilla(study)
        yield against_opal(study, "score")
        yield against_opal(study, "full")
        yield permutations_against_opal(study)
        yield against_biopython(study)
