"""A chart as SVG: shapes and editable text, and the same bytes every time."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from .chart import (
    FONT_SIZE,
    GREY,
    INK,
    LEADING,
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
    width_of,
)

PAGE, PHONE = 540, 255  # the room for a whole figure
SWATCH = 16
Scale = Callable[[Any], np.ndarray]

# Each marker's corners, about its centre and in radii.
_CORNERS = {
    "s": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "D": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "^": [(0, -1.2), (1.15, 0.9), (-1.15, 0.9)],
    "v": [(0, 1.2), (-1.15, -0.9), (1.15, -0.9)],
    "|": [(-0.15, -1), (0.15, -1), (0.15, 1), (-0.15, 1)],
    "_": [(-1, -0.2), (1, -0.2), (1, 0.2), (-1, 0.2)],
}


def to_svg(chart: Chart, room: float = PAGE) -> str:
    """The chart, narrowed to fit the `room` as far as its labels allow. Text keeps its size."""
    rows = {y: folded(text, 0.38 * room) for y, text in chart.ticks("y").items()}
    left = 7 + widest(line for lines in rows.values() for line in lines)
    height = chart.height
    if chart.y.names and not chart.rigid:
        height = max(height, len(rows) * (LEADING * max(map(len, rows.values())) + 3))
    y_label = folded(chart.y.label, height + 30)
    left += (LEADING * len(y_label) + 5) if y_label else 0
    least = chart.width if chart.rigid else min(chart.width, 9 * len(chart.x.names))
    width = max(least, min(chart.width, room - left - 12))

    columns = chart.ticks("x", 4 if width < 160 else 7)
    is_turned = chart.turns_names(width)
    whole = max(left + width + 12, min(room, left + width_of(chart.title) + 4))
    head, top = _head(chart, left if widest(chart.key) + SWATCH < width else 2, whole)
    across, up = (
        _scale(chart.limits("x"), left, width),
        _scale(chart.limits("y"), top + height, -height),
    )
    parts = [*head, *(part for mark in chart.marks for part in _drawn(mark, across, up))]

    bottom, rules = top + height, f"M{left:.1f} {top + height:.1f}h{width:.1f}"
    if chart.framed:
        rules += f"v{-height:.1f}h{-width:.1f}z"
    elif not chart.y.names and rows:
        rules += f"M{left:.1f} {top:.1f}v{height:.1f}"
    for y, lines in zip(up(list(rows)), rows.values(), strict=True):
        rules += "" if chart.y.names else f"M{left:.1f} {y:.1f}h-3"
        parts += _lines(lines, left - 5, y + 3 - LEADING * (len(lines) - 1) / 2, "end")
    for x, text in zip(across(list(columns)), columns.values(), strict=True):
        rules += "" if chart.x.names else f"M{x:.1f} {bottom:.1f}v3"
        if is_turned:
            parts.append(_text(text, x + 3, bottom + 4, "end", turned=True))
        else:
            parts.append(_text(text, x, bottom + 13))
    parts.append(f'<path d="{rules}" fill="none" stroke="{GREY}" stroke-width="0.6"/>')
    for k, line in enumerate(y_label):
        parts.append(_text(line, 9 + k * LEADING, top + height / 2, turned=True))

    bottom += widest(columns.values()) + 4 if is_turned else 15 if columns else 2
    x_label = folded(chart.x.label, whole - 4)
    centre = min(left + width / 2, whole - 2 - widest(x_label) / 2)
    parts += _lines(x_label, centre, bottom + 12, "middle")
    size = math.ceil(whole), math.ceil(bottom + 6 + LEADING * len(x_label))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}pt" height="{size[1]}pt" '
        f'viewBox="0 0 {size[0]} {size[1]}" font-family="Arial, Helvetica, sans-serif" '
        f'font-size="{FONT_SIZE}" fill="{INK}">\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _scale(limits: tuple[float, float], start: float, length: float) -> Scale:
    low, high = limits
    return lambda values: start + length * ((flat(values) - low) / (high - low)).clip(0, 1)


def _head(chart: Chart, left: float, right: float) -> tuple[list[str], float]:
    """The title and the key, which lie above the axes and so hide no data; and their height."""
    title = folded(chart.title, right - left)
    parts = _lines(title, left, 10, "start")
    x, y, depth = left, 10 + (LEADING + 2) * len(title), 0
    for name, mark in chart.key.items():
        lines = folded(name, right - left - SWATCH)
        if x > left and x + SWATCH + widest(lines) > right:
            x, y, depth = left, y + depth, 0
        across, up = _scale((0, 1), x, SWATCH - 4), _scale((0, 1), y + 1, -8)
        parts += [*_drawn(_swatch(mark), across, up), *_lines(lines, x + SWATCH, y, "start")]
        x, depth = x + SWATCH + widest(lines) + 8, max(depth, LEADING * len(lines) + 2)
    return parts, max(y + depth - 3, 7)


def _swatch(mark: Mark) -> Mark:
    if isinstance(mark, Dots):
        return replace(mark, x=0.5, y=0.5, size=min(max(mark.size, 5), 10))
    return replace(mark, x=(0, 1), y=(0, 1) if isinstance(mark, Boxes) else (0.5, 0.5))


def _drawn(mark: Mark, across: Scale, up: Scale) -> Iterator[str]:
    if isinstance(mark, Boxes):
        edges = np.broadcast_arrays(*map(across, mark.x), *map(up, mark.y))
        paths: dict[str, str] = {}
        colours = np.broadcast_to(mark.colour, edges[0].shape).tolist()
        for (x0, x1, y0, y1), colour in zip(np.transpose(edges).tolist(), colours, strict=True):
            if math.isfinite(x0 + x1 + y0 + y1) and colour != WHITE:
                box = f"M{x0:.1f} {y0:.1f}H{x1:.1f}V{y1:.1f}H{x0:.1f}z"
                paths[colour] = paths.get(colour, "") + box
        yield from (f'<path d="{path}" fill="{colour}"/>' for colour, path in paths.items())
        return
    points = np.transpose(np.broadcast_arrays(across(mark.x), up(mark.y))).tolist()
    if isinstance(mark, Texts):
        colours = np.broadcast_to(mark.colour, len(points)).tolist()
        yield f'<g font-size="{mark.size}" text-anchor="middle">'
        for (x, y), text, colour in zip(points, mark.texts, colours, strict=True):
            place = f'x="{x:.1f}" y="{y + 0.33 * mark.size:.1f}"'
            yield f'<text {place} fill="{colour}">{escape(text)}</text>'
        yield "</g>"
        return
    if isinstance(mark, Line):
        path, paint = (
            _path(points),
            f'fill="none" stroke="{mark.colour}" stroke-width="{mark.width}"',
        )
        paint += ' stroke-dasharray="3 2.5"' if mark.dashed else ""
    else:
        shape = _shape(mark.marker, mark.size / 2)
        path = "".join(f"M{x:.1f} {y:.1f}{shape}" for x, y in points if math.isfinite(x + y))
        paint = f'fill="{WHITE}" stroke="{mark.colour}"' if mark.hollow else f'fill="{mark.colour}"'
    if path:
        paint += f' opacity="{mark.opacity}"' if mark.opacity < 1 else ""
        yield f'<path d="{path}" {paint}/>'


def _path(points: list[list[float]]) -> str:
    steps, is_drawing = [], False
    for x, y in points:
        if is_known := math.isfinite(x + y):
            steps.append(f"{'L' if is_drawing else 'M'}{x:.1f} {y:.1f}")
        is_drawing = is_known
    return "".join(steps)


def _shape(marker: str, radius: float) -> str:
    if marker == "o":
        arc = f"a{radius:.3g} {radius:.3g} 0 1 0 "
        return f"m{-radius:.3g} 0{arc}{2 * radius:.3g} 0{arc}{-2 * radius:.3g} 0"
    steps = np.diff(radius * np.array([(0, 0), *_CORNERS[marker]]), axis=0)
    return "m" + " ".join(f"{step:z.3g}" for step in steps.ravel()) + "z"


def _lines(lines: list[str], x: float, y: float, anchor: str) -> list[str]:
    return [_text(line, x, y + k * LEADING, anchor) for k, line in enumerate(lines)]


def _text(text: str, x: float, y: float, anchor: str = "middle", *, turned: bool = False) -> str:
    turn = f' transform="rotate(-90 {x:.1f} {y:.1f})"' if turned else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{turn}>{escape(text)}</text>'
