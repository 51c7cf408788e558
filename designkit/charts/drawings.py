"""A drawing as our widgets take it, and as a plotly figure for everywhere else."""

import re
from base64 import b64encode
from typing import Any

from designkit.charts.scales import Drawn
from designkit.charts.style import safe
from designkit.draw.plots import Drawing

_WIDTH = 800


def live(chart: Drawing) -> dict[str, Any]:
    return {
        "svg": str(chart.svg),
        "frames": [[name, str(markup)] for name, markup in chart.frames],
        "controls": [each._asdict() | {"options": list(map(list, each.options))} for each in chart.controls],
        "diagram": chart.is_a_diagram,
    }


def _layer(svg: str) -> dict[str, Any]:
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return {"source": source, "xref": "paper", "yref": "paper", "x": 0, "y": 1, "sizex": 1, "sizey": 1}


def still(chart: Drawing) -> Drawn:
    """With frames, a slider shows one at a time."""
    box = re.search(r'viewBox="\S+ \S+ (\S+) (\S+)"', chart.svg)
    width, height = map(float, box.groups()) if box else (_WIDTH, 20)
    root, hidden = chart.svg.partition(">")[0], {"visible": False, "fixedrange": True}
    over = [_layer(f"{root}>{markup}</svg>") | {"visible": not at} for at, (_, markup) in enumerate(chart.frames)]
    steps = [
        {
            "label": safe(name),
            "method": "relayout",
            "args": [{f"images[{other + 1}].visible": other == at for other in range(len(over))}],
        }
        for at, (name, _) in enumerate(chart.frames)
    ]
    own = {
        "images": [_layer(chart.svg), *over] if box else [],
        "xaxis": hidden,
        "yaxis": hidden,
        "height": round(height * min(1, _WIDTH / width)) + 70 * bool(steps),
    }
    return [], own | ({"sliders": [{"steps": steps, "currentvalue": {"visible": False}}]} if steps else {})
