"""A notebook that has been run, as one HTML file that needs no network and no Python."""

import base64
import gzip
import json
import re
from html import escape
from pathlib import Path
from typing import Any

from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter
from traitlets.config import Config

from designkit.core.assets import asset
from designkit.share.execution import PARTS
from designkit.ui.panel import module_text, plotly_source, stylesheet

# The browser itself then refuses any request, whatever a cell has put in the page.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob:; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:; media-src data:"
)
_ORDER = ["text/html", "text/markdown", "image/svg+xml", "image/png", "image/jpeg", "text/latex", "text/plain"]
_LOCAL_LINK = re.compile(r'<a href="(?![a-z]+:|#)[^"]*">(.*?)</a>', re.DOTALL)


def _markup(kind: str, data: Any) -> str:
    if kind == "html":
        return data
    packed = base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
    classes = ' class="dk dk-chart"' * (kind == "figure")
    return (
        f'<div{classes} data-part="{kind}" data-packed="{packed}">This {kind} needs a browser that runs scripts.</div>'
    )


def _script(source: str, kind: str = "text/javascript") -> str:
    guarded = re.sub(r"<(?=/script|!--)", r"\\x3c", source, flags=re.IGNORECASE)
    return f'<script type="{kind}">{guarded}</script>'


def page_of(notebook: Any, source: Path, show_code: bool) -> str:
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if PARTS in output.get("data", {}):
                output.data = {"text/html": "\n".join(_markup(kind, data) for kind, data in output.data[PARTS])}
    exporter = HTMLExporter(
        raw_template=asset("widgets", "page.html.j2").read_text(encoding="utf-8"),
        template_name="base",
        embed_images=True,
        config=Config({"NbConvertBase": {"display_data_priority": _ORDER}}),
    )
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    body, _ = exporter.from_notebook_node(notebook, {"show_code": show_code, "metadata": {"path": str(source.parent)}})
    headings = (re.match(r"\s*# +(.+)", cell.source) for cell in notebook.cells if cell.cell_type == "markdown")
    title = next((found[1] for found in headings if found), source.stem)
    styles = stylesheet("table.css", "result.css", "page.css") + HtmlFormatter().get_style_defs(".highlight")
    scripts = (
        _script(plotly_source().decode()) + _script(module_text("page.js"), "module") if "data-part" in body else ""
    )
    main = _LOCAL_LINK.sub(r"\1", body)  # The files beside the notebook do not travel with it.
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{styles}</style></head>\n<body><main>{main}</main>{scripts}</body></html>\n"
    )
