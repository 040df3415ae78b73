"""The choice model's fit against SciPy's L-BFGS-B, both on the paper's correlation."""

from contextlib import suppress
from functools import partial

import numpy as np

from misheard import engine

from ..choice import real, simulated
from .contest import Contest
from .scipy_choice import correlation_by_scipy


def contests():
    yield against_scipy("300 simulated, 18 × 18", simulated(100), every=10)
    with suppress(NotImplementedError):
        yield against_scipy("Miller & Nicely", real("miller_nicely1955"), every=1)
        yield against_scipy("UIUC listeners", real("uiuc_listeners.csv"), every=10)


def against_scipy(data, counts, every):
    """SciPy is timed on one matrix in `every`."""
    fitted = fitted_matrices(counts)
    sample = dict(list(fitted.items())[::every])

    def agree(ours, theirs):
        r = np.sqrt([ours.r_squared.values[at] for at in sample])
        assert (r >= np.array(theirs) - 1e-4).all()

    return Contest(
        work="Choice fit by correlation",
        data=data,
        peer="SciPy L-BFGS-B",
        target=50,
        ours=partial(engine.fit_choice, counts, objective="correlation"),
        theirs=lambda: [correlation_by_scipy(matrix) for matrix in sample.values()],
        agree=agree,
        share=len(sample) / len(fitted),
    )


def fitted_matrices(counts):
    """Each subject × condition's counts, on the stimuli that can be fitted."""
    used = engine.fit_choice(counts).bias.notnull().values
    square = counts.sel(response=counts.stimulus.values).values.astype(float)
    return {
        at: square[at][np.ix_(used[at], used[at])]
        for at in np.ndindex(used.shape[:-1])
        if used[at].any()
    }
