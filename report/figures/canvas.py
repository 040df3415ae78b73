"""What every figure shares: its style, its axes, and its way to SVG."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...lexicon import MisheardError

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00".split()  # noqa: SIM905
INK, GREY, PALE = "#22262b", "#7d858d", "#d9dde1"

WIDE, NARROW = 5.9, 2.6  # inches of axes, for two columns of a journal and for one
FONT_SIZE, SMALL = 9, 7.5
LETTER_WIDTH = 0.62 / 72  # inches for each point of font size, on the generous side
LONGEST_LABEL = 30

STYLE: dict[Any, Any] = {
    # matplotlib's own font has the IPA, and measures text alike on every machine.
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": FONT_SIZE,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in {
            "color": GREY,
            "labelcolor": INK,
            "labelsize": 8,
            "major.size": 2.5,
            "major.width": 0.6,
        }.items()
    },
}

Options = ParamSpec("Options")
Result = TypeVar("Result")


class NothingToDraw(MisheardError):
    """The study lacks what a figure shows. The message says why."""


class _Sheet(Figure):
    """A figure that is all axes, and takes whatever size a plot asks for."""


def styled(plot: Callable[Options, Result]) -> Callable[Options, Result]:
    """Draw in our style, and leave the user's settings as they were."""

    @wraps(plot)
    def wrapper(*arguments: Options.args, **options: Options.kwargs) -> Result:
        with matplotlib.rc_context(STYLE):
            return plot(*arguments, **options)

    return wrapper


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The user's axes, or else new ones of about this size in inches."""
    if ax is None:
        from matplotlib import pyplot

        return pyplot.figure(figsize=(width + 1.6, height + 1.3), layout="constrained").gca()
    if isinstance(ax.figure, _Sheet):
        ax.figure.set_size_inches(width, height)
    return ax


@styled
def to_svg(plot: Callable[..., Axes], name: str) -> str:
    """One figure as SVG, cropped to what it holds. The same figure gives the same bytes."""
    # Text stays text: it can be edited, and a viewer draws the letters that our font lacks.
    settings: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": name}
    matplotlib.rcdefaults()
    with matplotlib.rc_context(STYLE | settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does")
        sheet, stream = _Sheet(dpi=72), io.StringIO()
        plot(ax=sheet.add_axes((0, 0, 1, 1)))
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        # bbox_inches="tight" would draw the whole figure twice.
        extent = sheet.get_tightbbox(RendererSVG(1, 1, io.StringIO())).padded(0.04)
        FigureCanvasSVG(sheet).print_figure(
            stream, format="svg", metadata=metadata, bbox_inches=extent
        )
    svg = stream.getvalue()
    # Unused ids would repeat between the figures of a page.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def plain(label: object, longest: int = LONGEST_LABEL) -> str:
    r"""A user's label on one line, shortened in the middle, and never read as mathematics.

    >>> plain("$5\nor $6"), plain("condition 12", 9)
    ('\\$5 or \\$6', 'cond…n 12')
    """
    text = "".join(letter if letter.isprintable() else " " for letter in str(label))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"
    return text.replace("$", r"\$")


def label_columns(ax: Axes, labels: Iterable[object], size: float = 8) -> None:
    """Name the places 0, 1, ... along x, turning the names if they would touch."""
    texts = [plain(label) for label in labels]
    pitch = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi / len(texts)
    turn: dict[str, Any] = {}
    if max(map(_letters, texts)) * size * LETTER_WIDTH > pitch and max(map(len, texts)) > 2:
        turn = {"rotation": 35 if pitch > 0.25 else 90, "ha": "right", "rotation_mode": "anchor"}
        turn["va"] = "top" if pitch > 0.25 else "center"
    ax.set_xticks(range(len(texts)), texts, fontsize=size, **turn)
    ax.tick_params(axis="x", bottom=False, pad=1)
    ax.set_xlim(-0.5, len(texts) - 0.5)


def label_rows(ax: Axes, labels: Iterable[object], size: float = 8, longest: int = 30) -> None:
    """Name the places 0, 1, ... down y."""
    texts = [plain(label, longest) for label in labels]
    ax.set_yticks(range(len(texts)), texts, fontsize=size)
    ax.tick_params(axis="y", left=False, pad=1)
    ax.set_ylim(len(texts) - 0.5, -0.5)


def _letters(text: str) -> int:
    """The width of a text in letters. Those of East Asian scripts are twice as wide."""
    return len(text) + sum(letter >= "\u2e80" for letter in text)


def dots(ax: Axes, x: Any, y: Any, colour: Any, marker: str = "o", **style: Any) -> Line2D:
    """Markers without a line, as one artist."""
    return ax.plot(x, y, linestyle="", marker=marker, color=colour, **style)[0]


def strokes(ax: Axes, x: Sequence[Any], y: Sequence[Any], colour: Any, **style: Any) -> Line2D:
    """Separate lines, each from ``x[0], y[0]`` to ``x[1], y[1]``, as one artist."""
    x0, x1, y0, y1, gap = np.broadcast_arrays(*x, *y, np.nan)
    across, up = np.stack([x0, x1, gap], -1).ravel(), np.stack([y0, y1, gap], -1).ravel()
    return ax.plot(across, up, color=colour, solid_capstyle="butt", **style)[0]


def legend(ax: Axes, entries: dict[str, Any], columns: int = 4, magnify: float = 1) -> None:
    """A key above the axes, where it can hide no data."""
    ax.legend(
        entries.values(),
        entries.keys(),
        markerscale=magnify,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        borderaxespad=0.5,
        borderpad=0,
        handlelength=1.2,
        handletextpad=0.5,
        columnspacing=1.4,
    )


def left_out(shown: int, total: int, what: str) -> str:
    """A line for an axis label, if the figure shows only part of the data."""
    return f"\n({what}: {shown:,} of {total:,} shown)" if shown < total else ""
