"""A notebook that has been run, with pictures for its boards and charts.

They are PNG, since JupyterLab will not show SVG in a notebook from someone else until it has been run.
"""

import asyncio
import base64
import io
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from html import escape, unescape
from typing import Any

import nbformat
from PIL import Image

from designkit.export.typesetting import picture_png
from designkit.web.document import PARTS, PLOTLY

_CHART_WIDTH, _SHARPNESS = 820, 1.5


async def _charts(figures: list[dict[str, Any]]) -> list[bytes]:
    import kaleido

    async with kaleido.Kaleido(mathjax=False) as camera:
        pictures = []
        for figure in figures:
            layout = figure.get("layout", {})
            size = {"width": layout.get("width", _CHART_WIDTH), "height": layout.get("height", 450)}
            pictures.append(await camera.calc_fig(figure, opts={"format": "png", "scale": _SHARPNESS} | size))
        return pictures


def _chart_pictures(figures: list[dict[str, Any]]) -> list[bytes | None]:
    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already has an event loop.
            return list(thread.submit(asyncio.run, _charts(figures)).result()) if figures else []
    except Exception as error:
        warnings.warn(
            f"The charts could not be made into pictures, which takes Chrome, Chromium or Edge ({type(error).__name__}). "
            "They will show in JupyterLab, but on GitHub only as their titles.",
            stacklevel=2,
        )
        return [None] * len(figures)


def _picture(png: bytes, name: str) -> Any:
    image, small = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(small, "png", optimize=True)
    data = {"image/png": base64.b64encode(small.getvalue()).decode(), "text/plain": name}
    return nbformat.v4.new_output(
        "display_data", data, metadata={"image/png": {"width": round(image.width / _SHARPNESS)}}
    )


def _title(figure: dict[str, Any]) -> str:
    layout = figure.get("layout", {})
    ours = layout.get("meta", {}).get("title") if isinstance(layout.get("meta"), dict) else None
    return unescape(ours or re.sub("<[^>]*>", " ", layout.get("title", {}).get("text", "A chart")))


def _parts(output: Any) -> list[Any]:
    data = output.get("data", {})
    only_svg = "image/svg+xml" in data and not {"image/png", "text/html"} & data.keys()
    return [("svg", data["image/svg+xml"])] if only_svg else data.get(PARTS, [])


def with_pictures(notebook: Any) -> str:
    cells = [cell for cell in notebook.cells if "outputs" in cell]
    figures = [data for cell in cells for output in cell.outputs for kind, data in _parts(output) if kind == "figure"]
    charts = iter(_chart_pictures(figures))

    def still(kind: str, data: Any) -> Any:
        if kind == "svg":
            return _picture(picture_png(data, _SHARPNESS), "A board")
        if kind == "figure" and (png := next(charts)):
            return _picture(png, _title(data))
        shown = (
            {PLOTLY: data, "text/html": f"<p>{escape(_title(data))}</p>"} if kind == "figure" else {"text/html": data}
        )
        return nbformat.v4.new_output("display_data", shown)

    for cell in cells:
        cell.outputs = [new for output in cell.outputs for new in [still(*part) for part in _parts(output)] or [output]]
    return nbformat.writes(notebook) + "\n"
