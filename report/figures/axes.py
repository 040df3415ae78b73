"""A chart on matplotlib's axes, for users who restyle a figure or combine several."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from .chart import (
    FONT_SIZE,
    GREY,
    INK,
    LEADING,
    SMALL,
    WHITE,
    Boxes,
    Chart,
    Dots,
    Line,
    Mark,
    Texts,
    flat,
    folded,
    widest,
)

LABEL_ROOM = 200

STYLE: dict[Any, Any] = {
    # matplotlib's own font has the IPA.
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "axes.titlesize": FONT_SIZE,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
}


@matplotlib.rc_context(STYLE)
def draw(chart: Chart, ax: Axes | None) -> Axes:
    """Draw in our style, and leave the user's settings as they were."""
    rows = {y: folded(text, LABEL_ROOM) for y, text in chart.ticks("y").items()}
    key = {"\n".join(folded(name, chart.width)): mark for name, mark in chart.key.items()}
    n_columns = max(1, int(chart.width // (widest(chart.key) + 25)))
    key_height = 1.3 * LEADING * sum(1 + name.count("\n") for name in list(key)[::n_columns])
    if ax is None:
        from matplotlib import pyplot

        lines = [line for own in rows.values() for line in own]
        height = max(chart.height, LEADING * len(rows) * max(map(len, rows.values()), default=0))
        size = (chart.width + widest(lines) + 50) / 72, (height + key_height + 80) / 72
        ax = pyplot.figure(figsize=size, layout="constrained").gca()
    for mark in chart.marks:
        _add(ax, mark)

    columns = chart.ticks("x")
    is_turned = chart.turns_names(chart.width)
    ax.set_xticks(list(columns), map(_literal, columns.values()), rotation=90 if is_turned else 0)
    ax.set_yticks(list(rows), [_literal("\n".join(lines)) for lines in rows.values()])
    ax.set(xlim=chart.limits("x"), ylim=chart.limits("y"))
    ax.set_xlabel(_literal(chart.x.label), fontsize=FONT_SIZE)
    ax.set_ylabel(_literal(chart.y.label), fontsize=FONT_SIZE)
    ax.set_title(_literal(chart.title), loc="left", pad=6 + key_height)
    ax.tick_params(color=GREY, labelsize=SMALL, bottom=not chart.x.names, left=not chart.y.names)
    ax.spines[:].set(color=GREY, linewidth=0.6, visible=chart.framed)
    ax.spines["bottom"].set_visible(True)
    ax.spines["left"].set_visible(chart.framed or bool(rows and not chart.y.names))
    if chart.rigid:
        ax.set_box_aspect(chart.height / chart.width)
    if key:
        handles = [
            Patch(color=mark.colour) if isinstance(mark, Boxes) else _add(ax, mark, empty=True)
            for mark in key.values()
        ]
        place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderpad": 0}
        ax.legend(handles, map(_literal, key), ncols=n_columns, handlelength=1.2, **place)
    return ax


def _add(ax: Axes, mark: Mark, *, empty: bool = False) -> Any:
    if isinstance(mark, Boxes):
        x0, x1, y0, y1 = np.broadcast_arrays(*map(flat, (*mark.x, *mark.y)))
        corners: Any = np.transpose([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], (2, 0, 1))
        return ax.add_collection(PolyCollection(corners, facecolors=mark.colour, linewidths=0))
    x, y = ([], []) if empty else np.broadcast_arrays(flat(mark.x), flat(mark.y))
    style: dict[str, Any] = {}
    match mark:
        case Texts():
            style = {"ha": "center", "va": "center_baseline", "fontsize": mark.size}
            colours = np.broadcast_to(mark.colour, len(x))
            return [
                ax.text(across, up, _literal(text), color=colour, **style)
                for across, up, text, colour in zip(x, y, mark.texts, colours, strict=True)
            ]
        case Line():
            style = {"linewidth": mark.width, "linestyle": "--" if mark.dashed else "-"}
        case Dots():
            style = {"linestyle": "", "marker": mark.marker, "markersize": mark.size}
            style["markerfacecolor"] = WHITE if mark.hollow else mark.colour
            style["markeredgewidth"] = 1.5 if mark.marker in "|_" else 1 if mark.hollow else 0
            style["clip_on"] = empty
    return ax.plot(x, y, color=mark.colour, alpha=mark.opacity, **style)[0]


def _literal(text: str) -> str:
    """A text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")
