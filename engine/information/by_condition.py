"""Each condition's information: the columns of ``information_group.csv``."""

import numpy as np
import xarray as xr

from ..core.crossed import Trials
from ..core.differences import Samples
from ..core.means import mean
from . import transmission
from .feature_classes import Classes
from .pooled import Pooled

_MEANS = ["relative", "bits", "error_rate", "deletion_rate", "relative_without_deletions", "chance"]


def by_condition(
    each: xr.Dataset, classes: Classes, trials: Trials, true: Pooled, random: Pooled | None = None
) -> xr.Dataset:
    """The means of `each` subject's plain measures, and the corrected ones of the pooled trials."""
    columns = {name: mean(each[name].values) for name in _MEANS if name in each}
    plain = transmission.plain_values(true.found[0])
    columns |= {f"pooled_{name}": plain[name] for name in ("bits", "relative")}
    columns |= {"accuracy_corrected": plain["accuracy_corrected"]}
    columns["subjects"] = each["relative"].count("subject").values

    estimate = mean(true.information.values)
    if not true.is_corrected:
        estimate = np.full_like(estimate, np.nan)
    low, high = np.stack([_interval(true, trials, k) for k in range(len(estimate))], axis=1)
    low = transmission.allow_for_bias(low, plain["relative"] - estimate, classes)
    # A lone subject's own interval keeps within 0 and 1 without being cut short.
    alone = np.isfinite(each["relative_corrected"].values).sum(axis=0) == 1
    for name, end in {"relative_low": low, "relative_high": high.clip(0, 1) + 0 * estimate}.items():
        columns[name] = np.where(alone, mean(each[name].values), end)
    columns |= {"relative_corrected": estimate, "bits_corrected": estimate * plain["entropy"]}
    if "chance" in each:
        columns["chance_corrected"] = (
            mean(random.information.values) if random else estimate * np.nan
        )
    variables = {name: (("condition", "feature"), x) for name, x in columns.items()}
    return xr.Dataset(variables, {"feature": each["feature"].values})


def _interval(pooled: Pooled, trials: Trials, condition: int) -> np.ndarray:
    values, residuals = pooled.information
    own, weights = values[:, condition], np.zeros(trials.shape)
    weights[:, condition] = np.isfinite(own).any(axis=1)
    samples = Samples(own, 0 * own, True, weights)
    return np.array(samples.crossed(trials, residuals, np.zeros(len(own), int)).interval())
