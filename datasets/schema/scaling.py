"""The scaled phoneme space."""

from .declaration import Group

GROUPS = {
    "space": Group(
        "Non-metric scaling of the confusions, pooled over subjects and conditions.",
        arrays={
            "coordinates": (
                ("phoneme", "axis"),
                "The label's place on its kind's principal axes; missing beyond their number.",
            ),
            "phoneme_kind": (
                ("phoneme",),
                "What the label was scaled among: consonants, vowels, or all labels.",
            ),
            "symbol": (("phoneme",), "The label's DECtalk symbol; empty where it is not known."),
            "dimensions": (("kind",), "The number of axes."),
            "s_stress": (("kind",), "S-stress, the misfit of the squared distances; 0 is perfect."),
            "stress": (("kind",), "Kruskal's stress, the misfit of the distances; 0 is perfect."),
            "r_squared": (("kind",), "The squared correlation of distances with disparities."),
        },
    )
}
