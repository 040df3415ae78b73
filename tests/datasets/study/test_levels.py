import numpy as np
import pytest

from misheard.datasets.study.levels import in_level_order


@pytest.mark.parametrize(
    "levels",
    [
        "pre;post;follow-up",
        "preCI;postCI",
        "pretherapy;posttherapy",
        "test;retest",
        "old;new",
        "young;middle;old",
        "A;V;AV",
        "unaided;aided",
        "week-1;week-2;week-10",
        "snr-12;snr-6;snr0;snr6",
        "pre-op;activation;2 weeks;1 month;3 months;1 year",
        "500 Hz;1 kHz;2 kHz",
        "absent;present",
    ],
)
def test_levels_are_listed_as_a_person_would(levels):
    wanted = levels.split(";")
    assert in_level_order(np.array(wanted[::-1], object))[1].tolist() == wanted
