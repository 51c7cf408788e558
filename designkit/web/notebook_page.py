"""A notebook that has been run, as one HTML file that needs no network and no Python."""

import base64
import mimetypes
import os
import re
from functools import partial
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from traitlets.config import Config

from designkit.base.assets import asset
from designkit.base.cautions import caution
from designkit.base.files import read_bytes
from designkit.base.folders import without_folders
from designkit.web.document import PARTS, Playing, markup, runtime_for, take_account, whole_page
from designkit.web.formulas import Prose, formula
from designkit.web.notebook_run import parts_in

_ORDER = ["text/html", "text/markdown", "image/svg+xml", "image/png", "image/jpeg", "text/latex", "text/plain"]
_LOCAL_LINK = re.compile(r'<a href="(?![a-z]+:|#)[^"]*">(.*?)</a>', re.DOTALL)
_PICTURE = re.compile(r"""(<img\b[^>]*?\ssrc=)(["'])(?!data:)(.+?)\2""", re.IGNORECASE)
_MOST_MEGABYTES_A_PICTURE = 30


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


def _prose(source: str, cell: Any) -> str:
    return MarkdownWithMath(renderer=Prose(escape=False, attachments=cell.get("attachments", {}))).render(source)


def page_of(notebook: Any, source: Path, show_code: bool, playing: Playing | None = None) -> tuple[str, list[str]]:
    """The page, and what its tables hold. `notebook` has only what may go."""
    python = runtime_for(parts_in(notebook), playing or Playing())
    account = take_account(parts_in(notebook))
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if PARTS in output.get("data", {}):
                output.data = {"text/html": "\n".join(markup(kind, data) for kind, data in output.data[PARTS])}
    exporter = HTMLExporter(
        filters={"prose": _prose, "formula": formula},
        raw_template=asset("widgets", "page.html.j2").read_text(encoding="utf-8"),
        template_name="base",
        config=Config({"NbConvertBase": {"display_data_priority": _ORDER}}),
    )
    body, _ = exporter.from_notebook_node(notebook, {"show_code": show_code, "metadata": {"path": str(source.parent)}})
    body = _PICTURE.sub(partial(_embedded, source.parent), body)
    headings = (re.match(r"\s*# +(.+)", cell.source) for cell in notebook.cells if cell.cell_type == "markdown")
    title = next((re.sub(r"[*`]|\b_|_\b", "", found[1]) for found in headings if found), source.stem)
    body = _LOCAL_LINK.sub(r"\1", body)  # The files beside the notebook do not travel with it.
    return whole_page(title, without_folders(body, [source.parent]), python), account
