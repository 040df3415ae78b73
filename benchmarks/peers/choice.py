"""Both fits of the choice model, against SciPy's L-BFGS-B on the paper's correlation."""

from contextlib import suppress
from functools import partial

import numpy as np

from misheard import engine

from ..choice import real, simulated
from .contest import Contest
from .scipy_choice import correlation_by_scipy

TARGETS = {"correlation": 20, "likelihood": 100}


def contests():
    yield from both_objectives("300 simulated, 18 × 18", simulated(100), every=10)
    with suppress(NotImplementedError):
        yield from both_objectives("Miller & Nicely", real("miller_nicely1955"), every=1)
        yield from both_objectives("UIUC listeners", real("uiuc_listeners.csv"), every=10)


def both_objectives(data, counts, every):
    """SciPy is timed on one matrix in `every`."""
    fitted = fitted_matrices(counts)
    sample = dict(list(fitted.items())[::every])

    def agree(objective, ours, theirs):
        r = np.sqrt([ours.r_squared.values[at] for at in sample])
        if objective == "correlation":
            assert (r >= np.array(theirs) - 1e-4).all()
        else:  # another objective, so the fits are close but not the same
            assert np.median(np.abs(r - theirs)) < 0.02

    for objective, target in TARGETS.items():
        yield Contest(
            work=f"Choice fit by {objective}",
            data=data,
            peer="SciPy L-BFGS-B, correlation",
            target=target,
            ours=partial(engine.fit_choice, counts, objective=objective),
            theirs=lambda: [correlation_by_scipy(matrix) for matrix in sample.values()],
            agree=partial(agree, objective),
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
