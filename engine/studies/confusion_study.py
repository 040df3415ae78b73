"""The whole analysis of confusion matrices, as one study."""

from collections.abc import Mapping
from typing import Any

import xarray as xr

from ... import datasets
from ...datasets.files.input_table import listed
from ...datasets.study.counts import resolve_labels
from ...lexicon.errors import named
from ..choice.choice import fit_choice
from ..choice.choice_fitting import Objective
from ..contrasts.numeric_factors import counts_in_ranges
from ..core.counts import with_design
from ..core.parallel import Seed, check_resamples, seed_of
from ..information.feature_classes import FeaturesLike
from ..integration.integration import assess_integration
from ..integration.modalities import find_pairs, find_triples, unmatched
from ..integration.prediction import predicted_confusions
from ..space.phoneme_space import phoneme_space
from . import choice_study
from .information_study import confusion_groups

RESAMPLES, MOST_RESAMPLES = 999, 9999
# For each subject's test, so that the least p-value is well able to survive Holm's adjustment.
RESAMPLES_A_TEST = 30


def analyze_confusions(
    counts: xr.DataArray | xr.DataTree,
    *,
    objective: Objective | None = None,
    penalty: float = 1.0,
    n_resamples: int | None = None,
    rng: Seed = None,
    as_published: bool = False,
    audio: str | None = None,
    visual: str | None = None,
    audiovisual: str | None = None,
    features: FeaturesLike = None,
    alphabet: str | None = None,
    label_map: Mapping[str, str] | None = None,
    client: Any = None,
) -> xr.DataTree:
    """Fit every matrix and, where there are A, V and AV, predict and test integration.

    Parameters
    ----------
    counts
        From `datasets.read_confusions`, or a whole study from `analyze_sentences`.
    objective
        ``"likelihood"`` by default, or ``"correlation"``. See `fit_choice`.
    penalty
        See `fit_choice`. Predictions and their tests always have the default penalty.
    n_resamples
        By default 999, or more where so many subjects are tested that Holm's adjustment needs it.
    as_published
        Make the correlation the default objective, as in Iverson (2002).
    rng, audio, visual, audiovisual, client
        See `integration_test`.
    features, alphabet, label_map
        See `transmitted_information`.

    Returns
    -------
    xarray.DataTree
        The groups ``fits``, ``similarities`` and ``information``; with A and V,
        ``predicted_confusions``; with AV too, ``integration``, ``integration_group``,
        ``agreement`` and, for groups of subjects, ``efficiency_by_group``; and where the data
        allow, ``contrasts``, ``sinfa`` and ``space``.

    Examples
    --------
    >>> from misheard import datasets, engine
    >>> study = analyze_confusions(engine.simulate_listeners(3, rng=0).counts, n_resamples=99)
    >>> datasets.table(study, "integration")["subject"].tolist()
    ['S1', 'S2', 'S3']
    """
    data, counts = counts, with_design(counts)
    objective = objective or ("correlation" if as_published else "likelihood")
    fine = counts = resolve_labels(counts, alphabet, label_map)
    counts, ranges = counts_in_ranges(counts)
    data = counts if ranges else data
    triples, seed = find_triples(counts, audio, visual, audiovisual), seed_of(rng)
    if n_resamples is None:
        needed = RESAMPLES_A_TEST * counts.sizes["subject"] * len(triples)
        n_resamples = min(max(RESAMPLES, needed), MOST_RESAMPLES)
    check_resamples(n_resamples)

    fits = fit_choice(counts, objective=objective, penalty=penalty, client=client)
    groups = choice_study.fit_groups(counts, fits, penalty, n_resamples > 0, seed, client)
    notes = counts.attrs.get("notes", "").splitlines() + choice_study.fit_notes(counts, fits)

    scores = fits[["percent_correct", "bias_corrected"]]
    sources = [*triples, *find_pairs(counts, audio, visual, audiovisual)]
    if sources:
        matrices = predicted_confusions(counts, sources, objective, client)
        if matrices["present"].any():
            groups["predicted_confusions"] = matrices
    if triples:
        tests = assess_integration(data, triples, objective, n_resamples, seed, client)
        notes += choice_study.integration_notes(counts, triples, tests)
        if tests["predicted"].notnull().any():
            groups |= choice_study.integration_groups(counts, triples, tests, seed, client)
            scores["efficiency"] = groups["integration"]["efficiency"]
        if alone := unmatched(counts, triples, audiovisual):
            notes.append(
                f"No prediction for {listed([repr(label) for label in alone])}, for lack of an A "
                "and a V condition at the same level."
            )
    elif not sources and counts.sizes["condition"] > 2:
        notes.append(
            "No audiovisual prediction: no conditions were recognised as matching A, V and AV. "
            f"If there are some, name them with {named('audio')}, {named('visual')} and "
            f"{named('audiovisual')}."
        )

    information, information_notes = confusion_groups(counts, scores, features=features, fine=fine)
    groups |= information
    notes += ranges + information_notes
    if (space := phoneme_space(counts)) is not None:
        groups["space"] = space

    options = {
        "objective": objective,
        "penalty": penalty,
        "n_resamples": n_resamples,
        "seed": seed,
        "as_published": as_published,
        "audio": audio,
        "visual": visual,
        "audiovisual": audiovisual,
        "features": features,
        "alphabet": alphabet,
        "label_map": label_map,
    }
    return datasets.build_study(counts, groups, analysis="confusions", options=options, notes=notes)
