"""What a figure shows, apart from how it is drawn.

The report writes a chart as SVG (svg.py), which spares every run the import of matplotlib. The
``plot_`` functions draw the same chart on matplotlib's axes (axes.py). Lengths are in points.
"""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ...lexicon import MisheardError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00".split()  # noqa: SIM905
INK, GREY, PALE, WHITE = "#22262b", "#7d858d", "#d9dde1", "#ffffff"
COLOURS, MARKERS = (BLUE, ORANGE, GREEN, PINK, SKY, RED), "os^Dv"
BLUES, DARK_TO_LIGHT = (WHITE, "#9ccbe8", BLUE, "#06305c"), ("#3b0f70", BLUE, GREEN, "#d9b500")

WIDE, NARROW = 420, 185  # of the axes, for two columns of a journal and for one
FONT_SIZE, SMALL, LEADING = 9, 8, 10.5
LONGEST_LABEL = 320


class NothingToDraw(MisheardError):
    """The study lacks what a figure shows. The message says why."""


@dataclass
class Dots:
    """Markers: one of `MARKERS`, or the dash ``|`` or ``_``."""

    x: Any
    y: Any
    colour: str
    marker: str = "o"
    size: float = 5
    opacity: float = 1
    hollow: bool = False


@dataclass
class Line:
    """A line, which breaks at each missing value."""

    x: Any
    y: Any
    colour: str
    width: float = 1.2
    opacity: float = 1
    dashed: bool = False


@dataclass
class Boxes:
    """Rectangles, from ``x[0], y[0]`` to ``x[1], y[1]``, with one colour or one each."""

    x: Any
    y: Any
    colour: Any


@dataclass
class Texts:
    """Short texts, centred on their places, with one colour or one each."""

    x: Any
    y: Any
    texts: Sequence[str]
    colour: Any = INK
    size: float = SMALL


Mark = Dots | Line | Boxes | Texts


@dataclass
class Axis:
    """A scale of numbers, or the `names` of the places 0, 1, ..., which run rightwards or down."""

    label: str = ""
    limits: tuple[float, float] | None = None
    ticks: Sequence[float] | None = None
    names: Sequence[str] = ()


@dataclass
class Chart:
    """One panel. It is `rigid` if it cannot be made narrower for a phone."""

    width: float
    height: float
    x: Axis
    y: Axis
    title: str = ""
    rigid: bool = False
    framed: bool = False
    marks: list[Mark] = field(default_factory=list)
    key: dict[str, Mark] = field(default_factory=dict)

    def add(self, mark: Mark, name: str = "") -> None:
        """Draw a mark over the earlier ones, and put any `name` in the key."""
        self.marks.append(mark)
        if name:
            self.key[plain(name)] = mark

    def limits(self, side: str) -> tuple[float, float]:
        """The values at the left and right ends of ``"x"``, or the bottom and top of ``"y"``."""
        axis: Axis = getattr(self, side)
        if axis.limits:
            return axis.limits
        if axis.names:
            return (-0.5, len(axis.names) - 0.5) if side == "x" else (len(axis.names) - 0.5, -0.5)
        return spanning(*(getattr(mark, side) for mark in self.marks))

    def ticks(self, side: str, most: int = 6) -> dict[float, str]:
        """The places to label on one side, and their labels."""
        axis: Axis = getattr(self, side)
        if axis.names:
            return dict(enumerate(map(plain, axis.names)))
        places = _round_numbers(*self.limits(side), most) if axis.ticks is None else axis.ticks
        return {place: f"{place:z,.7g}".replace("-", "−") for place in places}

    def turns_names(self, width: float) -> bool:
        """Whether the names along x would touch on axes of this width, unless they are turned."""
        names = list(map(plain, self.x.names))
        return any(len(name) > 2 for name in names) and widest(names) > width / len(names)

    def plot(self, ax: "Axes | None") -> "Axes":
        """Draw on matplotlib's axes, or on new ones."""
        from .axes import draw

        return draw(self, ax)


def strokes(x: Sequence[Any], y: Sequence[Any], colour: str, **style: Any) -> Line:
    """Separate lines, each from ``x[0], y[0]`` to ``x[1], y[1]``."""
    x0, x1, y0, y1, gap = np.broadcast_arrays(*x, *y, np.nan)
    across, up = np.stack([x0, x1, gap], -1).ravel(), np.stack([y0, y1, gap], -1).ravel()
    return Line(across, up, colour, **style)


def flat(values: Any) -> np.ndarray:
    """Any numbers, or a tuple of such, as one array."""
    if isinstance(values, tuple):
        return np.concatenate([flat(part) for part in values])
    return np.asarray(values, float).ravel()


def spanning(*values: Any) -> tuple[float, float]:
    """Limits that hold all the finite values, with a margin.

    >>> spanning([0, np.nan], 100)
    (-5.0, 105.0)
    """
    known = flat(values)[np.isfinite(flat(values))]
    low, high = (float(known.min()), float(known.max())) if known.size else (0, 1)
    margin = (high - low) / 20 if high - low > 1e-9 else 1
    return low - margin, high + margin


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    power = 10 ** math.floor(math.log10((high - low) / most))
    step = next(k * power for k in (1, 2, 5, 10) if (high - low) / (k * power) <= most)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def ramp(shares: Any, stops: Sequence[str]) -> list[str]:
    """The colour of each share from 0 to 1, on a scale through the `stops`.

    >>> ramp([0, 0.5], ["#000000", "#fefefe"])
    ['#000000', '#7f7f7f']
    """
    at, channels = np.linspace(0, 1, len(stops)), [list(bytes.fromhex(x[1:])) for x in stops]
    mixed = [np.interp(flat(shares), at, own).round().astype(int) for own in np.transpose(channels)]
    return [f"#{code:06x}" for code in (mixed[0] << 16 | mixed[1] << 8 | mixed[2]).tolist()]


def looks(count: int) -> list[tuple[str, str]]:
    """A colour and a marker for each of some series."""
    colours = COLOURS if count <= len(COLOURS) else ramp(np.linspace(0, 1, count), DARK_TO_LIGHT)
    return [(colours[k], MARKERS[k % len(MARKERS)]) for k in range(count)]


def plain(label: object, longest: int = LONGEST_LABEL) -> str:
    r"""A user's label on one line, and shortened in the middle if it is very long.

    >>> plain("$5\nor $6"), plain("condition 12", 9)
    ('$5 or $6', 'cond…n 12')
    """
    text = "".join(letter if letter.isprintable() else " " for letter in str(label))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"
    return text


def width_of(text: str, size: float = FONT_SIZE) -> float:
    """About how wide a text is in a sans-serif font, on the generous side."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "iljtfrI.,:;'|()[]-/ ":
        return 0.34
    if letter in "mwMW%@…" or letter >= "\u2e80":  # East Asian scripts are square
        return 1
    return 0.76 if letter.isupper() else 0.6


def folded(text: str, room: float) -> list[str]:
    """A text as lines that are no wider than the `room`."""
    lines = []
    for part in text.splitlines():
        letters = len(part)
        while max(map(width_of, own := textwrap.wrap(part, max(letters, 1))), default=0) > room:
            letters = min(letters - 1, int(1.2 * len(part) * room / width_of(part)))
        lines += own
    return lines


def widest(texts: Iterable[str]) -> float:
    """The width of the widest text."""
    return max(map(width_of, texts), default=0)


def left_out(shown: int, total: int, what: str) -> str:
    """A line for an axis label, if the figure shows only part of the data."""
    return f"\n({what}: {shown:,} of {total:,} shown)" if shown < total else ""
