"""Names beside dots, each put where it covers no other name and no dot."""

from collections.abc import Sequence
from typing import Any

from designkit.charts.style import numbers, safe
from designkit.draw.palette import INK
from designkit.draw.plots import Plot

_WIDTH, _LETTER, _LINE, _LONGEST = 520, 6.4, 14, 22
"""The narrowest plot that is usual, in pixels. In a wider one, names only move further apart."""
Box = tuple[float, float, float, float]


def _overlap(box: Box, others: Sequence[Box]) -> float:
    return sum(
        max(0, min(box[2], other[2]) - max(box[0], other[0])) * max(0, min(box[3], other[3]) - max(box[1], other[1]))
        for other in others
    )


def labels(plot: Plot, height: float) -> list[dict[str, Any]]:
    """As plotly's annotations."""
    dots = [(x, y) for series in plot.series for x, y in zip(series.x, series.y, strict=True)]
    ends = [
        end
        for series in plot.series
        for part in (series.y, series.low, series.high)
        for end in numbers(part or ())
        if end is not None
    ]
    left, low = min(x for x, _ in dots), min(ends)
    across, up = 0.9 * _WIDTH / (max(x for x, _ in dots) - left or 1), 0.9 * height / (max(ends) - low or 1)
    taken: list[Box] = [
        ((x - left) * across - 6, (y - low) * up - 6, (x - left) * across + 6, (y - low) * up + 6) for x, y in dots
    ]
    found = []
    for series in plot.series:
        for x, y, name in zip(series.x, series.y, series.labels or (), strict=False):
            name = name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…"
            at, level, width = (x - left) * across, (y - low) * up, _LETTER * len(name)
            places = {}
            for rise in (0, 1, -1, 2, -2, 3, -3, 4, -4):
                for side in (1, -1):
                    start = at + side * (9 + 4 * abs(rise)) - width * (side < 0)
                    box = (start, level + (rise - 0.5) * _LINE, start + width, level + (rise + 0.5) * _LINE)
                    outside = (
                        max(0, -box[0] - 20)
                        + max(0, box[2] - 0.95 * _WIDTH)
                        + max(0, box[3] - 0.95 * height, -box[1] - 8)
                    )
                    places[side, rise] = (_overlap(box, taken) + _LINE * outside + 6 * abs(rise), box)
            side, rise = min(places, key=lambda place: places[place][0])
            taken.append(places[side, rise][1])
            found.append(
                {"x": float(x), "y": float(y), "text": safe(name), "font": {"size": 11, "color": INK}}
                | {"ax": side * (7 + 4 * abs(rise)), "ay": -rise * _LINE, "xanchor": "left" if side > 0 else "right"}
                | {
                    "arrowhead": 0,
                    "arrowwidth": 0.8,
                    "standoff": 5,
                    "arrowcolor": "#a9aeb9" if rise else "rgba(0,0,0,0)",
                }
            )
    return found
