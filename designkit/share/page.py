"""A notebook that has been run, as one HTML file that needs no network and no Python."""

import base64
import gzip
import json
import mimetypes
import os
import re
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from html import escape, unescape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter
from traitlets.config import Config

from designkit.core.assets import asset
from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.files import PathLike, read_bytes
from designkit.share.execution import PARTS
from designkit.share.playable import toolkit
from designkit.share.runtime import VERSION, runtime
from designkit.ui.panel import module_text, plotly_source, stylesheet

# The browser itself then refuses any request, whatever a cell has put in the page.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; worker-src blob: data:; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:; media-src data:"
)
_ORDER = ["text/html", "text/markdown", "image/svg+xml", "image/png", "image/jpeg", "text/latex", "text/plain"]
_LOCAL_LINK = re.compile(r'<a href="(?![a-z]+:|#)[^"]*">(.*?)</a>', re.DOTALL)
_PICTURE = re.compile(r"""(<img\b[^>]*?\ssrc=)(["'])(?!data:)(.+?)\2""", re.IGNORECASE)
_MOST_MEGABYTES_A_PICTURE = 30
QUESTIONS = ("How much did you enjoy it, from 1 to 5?", "What was unclear?", "What would you change?")
_NOTICES = (
    ("plotly.js", "MIT", "https://github.com/plotly/plotly.js"),
    (f"Pyodide {VERSION}, unchanged", "Mozilla Public License 2.0", "https://github.com/pyodide/pyodide"),
    ("Python", "Python Software Foundation License", "https://docs.python.org/3/license.html"),
    ("Emscripten", "MIT", "https://github.com/emscripten-core/emscripten"),
)


class Playing(NamedTuple):
    """How a page's games are to be played."""

    pyodide: PathLike | None = None
    questions: Sequence[str] = QUESTIONS


def _zipped(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def runtime_for(parts: Sequence[Any], playing: Playing) -> str:
    """The markup that holds it, if any table can be played. The sender is told of each that cannot."""
    replays = [data for kind, data in parts if kind == "replay"]
    for refusal in dict.fromkeys(filter(None, [data.pop("refusal", None) for data in replays])):
        caution(refusal)
    if not (playable := [data for data in replays if "playable" in data]):
        return ""
    try:
        files = runtime(playing.pyodide) | {"designkit.zip": toolkit()}
    except FileError as error:
        if playing.pyodide:
            raise
        caution(f"This page has only replays. {error}")
        files = {}
    for data in playable:
        packed = data.pop("playable") | {"questions": list(playing.questions)}
        data |= {"playable": packed, "key": sha256(json.dumps(packed).encode()).hexdigest()[:16]} if files else {}
    files |= {"worker.js": asset("widgets", "worker.js").read_bytes()} if files else {}
    return "".join(
        f'<script type="text/plain" data-file="{name}">{_zipped(content)}</script>' for name, content in files.items()
    )


def markup(kind: str, data: Any) -> str:
    if kind == "html":
        return data
    packed = _zipped(json.dumps(data, separators=(",", ":")).encode())
    classes = ' class="dk dk-chart"' * (kind == "figure")
    return (
        f'<div{classes} data-part="{kind}" data-packed="{packed}">This {kind} needs a browser that runs scripts.</div>'
    )


def _script(source: str, kind: str = "text/javascript") -> str:
    guarded = re.sub(r"<(?=/script|!--)", r"\\x3c", source, flags=re.IGNORECASE)
    return f'<script type="{kind}">{guarded}</script>'


def _embedded(folder: Path, found: re.Match[str]) -> str:
    written = unescape(found[3])
    file = next((file for name in (unquote(written), written) if os.path.isfile(file := folder / name)), None)
    kind = mimetypes.guess_type(unquote(written))[0] or ""
    if file is None or not kind.startswith("image/"):
        why = (
            "pictures from the web are not fetched"
            if "//" in written
            else "there is no such picture beside the notebook"
        )
        caution(f"The page lacks {unquote(written)}: {why}.")
        return f'{found[1]}"data:,"'
    return f'{found[1]}"data:{kind};base64,{base64.b64encode(read_bytes(file, _MOST_MEGABYTES_A_PICTURE)).decode()}"'


def page_of(notebook: Any, source: Path, show_code: bool, playing: Playing | None = None) -> str:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    python = runtime_for(
        [part for output in outputs for part in output.get("data", {}).get(PARTS, ())], playing or Playing()
    )
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if PARTS in output.get("data", {}):
                output.data = {"text/html": "\n".join(markup(kind, data) for kind, data in output.data[PARTS])}
    exporter = HTMLExporter(
        raw_template=asset("widgets", "page.html.j2").read_text(encoding="utf-8"),
        template_name="base",
        config=Config({"NbConvertBase": {"display_data_priority": _ORDER}}),
    )
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    body, _ = exporter.from_notebook_node(notebook, {"show_code": show_code, "metadata": {"path": str(source.parent)}})
    body = _PICTURE.sub(partial(_embedded, source.parent), body)
    headings = (re.match(r"\s*# +(.+)", cell.source) for cell in notebook.cells if cell.cell_type == "markdown")
    title = next((re.sub(r"[*`]|\b_|_\b", "", found[1]) for found in headings if found), source.stem)
    return whole_page(
        title, _LOCAL_LINK.sub(r"\1", body), python
    )  # The files beside the notebook do not travel with it.


def whole_page(title: str, main: str, python: str) -> str:
    styles = stylesheet("table.css", "poke.css", "result.css", "page.css") + HtmlFormatter().get_style_defs(
        ".highlight"
    )
    has_charts = bool(re.search('data-part="(figure|explorer)"', main))
    scripts = (
        _script(plotly_source().decode()) * has_charts
        + _script(module_text("page.js"), "module") * ("data-part" in main)
        + python
    )
    notices = [
        f"<li>{name}: {licence}. Its source and licence are at {home}</li>"
        for name, licence, home in _NOTICES[not has_charts : None if python else 1]
    ]
    main += (
        f'<details class="notices"><summary>Software in this page</summary><ul>{"".join(notices)}</ul></details>'
        * bool(notices)
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{styles}</style></head>\n<body><main>{main}</main>{scripts}</body></html>\n"
    )
