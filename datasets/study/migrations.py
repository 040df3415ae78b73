"""From the groups of an older ``study.nc`` to today's. Nothing that was stored is changed."""

import json
import re

import numpy as np
import xarray as xr

from ...lexicon import ALPHABETS, recognize_labels
from .counts import Source, with_phonemes

Groups = dict[str, xr.Dataset]


def upgraded(groups: Groups) -> Groups:
    """The groups of a file, whose root is ``"/"``, in the current format."""
    if groups["/"].attrs["format_version"] == 1:
        groups = _from_version_1(groups)
    return groups


def _from_version_1(groups: Groups) -> Groups:
    """Version 1 left its verdicts to the report, and held some facts only as prose."""
    root = groups["/"]
    record = json.loads(root.attrs["provenance"])
    simulated = re.search("Simulated data|data are simulated", " ".join(record["notes"]))
    record |= {"reading": {}, "simulated": bool(simulated)}
    if record["analysis"] == "sentences":
        record["options"] |= {"primary": "phonemes", "counts": "aligned", "costs_chosen": False}
    source = Source.of(root["counts"])
    counts = with_phonemes(source.mark(root["counts"]), _phonemes(groups))
    root = root.assign(counts=counts).assign_attrs(format_version=2, provenance=json.dumps(record))

    added: dict[str, dict] = {}
    if "contrasts" in groups:
        added["contrasts"] = _contrast_facts(groups["contrasts"], source)
    if "tests" in groups:
        added["tests"] = {"finding": groups["tests"]["p_holm"] < 0.05}
    if "fits" in groups and "p_holm" in groups["fits"]:
        added["fits"] = {"misfit": groups["fits"]["p_holm"] < 0.05}
    if "integration" in groups:
        each = groups["integration"]
        least_p_holm = int(each["p_value"].count()) / (1 + record["options"]["n_resamples"])
        added["integration"] = {
            "tested": each["p_value"].notnull() & (least_p_holm < 0.05),
            "powerless": each["status"].str.startswith("no power").astype(bool),
        }
    return groups | {"/": root} | {name: groups[name].assign(added[name]) for name in added}


def _phonemes(groups: Groups) -> dict[str, str]:
    stimuli, responses = groups["/"]["stimulus"].values, groups["/"]["response"].values
    if "trials" in groups and groups["trials"].attrs.get("phonemic", "dectalk") in ALPHABETS:
        return dict(zip(stimuli[:-1], stimuli[:-1], strict=True))
    phonemes = recognize_labels(stimuli, responses)
    if "space" in groups:  # which followed the user's alphabet or label map
        space = groups["space"]
        phonemes |= zip(space["phoneme"].values, space["symbol"].values, strict=True)
    return phonemes


def _contrast_facts(rows: xr.Dataset, source: Source) -> dict[str, tuple[str, np.ndarray]]:
    def parts(name: str, pattern: str, wanted: np.ndarray) -> np.ndarray:
        found = [re.fullmatch(pattern, text) for text in np.where(wanted, rows[name].values, "")]
        return np.array([x.groups() if x else ("", "") for x in found], object).reshape(-1, 2).T

    kind = rows["kind"].values
    robust = np.asarray(rows.get("holds_under_all_costs", "")) == "yes"
    robust = robust | (kind == "score") | (not source.from_sentences)
    facts = {"finding": (rows["p_holm"].values < 0.05) & robust}
    facts["primary"] = np.isin(
        rows["measure"].values, ["percent_phonemes_correct", "percent_correct"]
    )
    facts["family"] = np.full(len(kind), "all", object)
    facts["generalises_to"] = np.full(len(kind), "subjects", object)
    gains = parts("within", "gain of (.+) over (.+)", np.array(True))
    facts["gain_first"], facts["gain_second"] = gains
    features = parts("measure", "(.+) - (.+)", kind == "feature gain")
    facts["feature_first"], facts["feature_second"] = features
    return {name: ("row", values) for name, values in facts.items()}
