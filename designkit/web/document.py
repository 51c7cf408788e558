"""Parts, as one HTML file."""

import base64
import gzip
import json
import re
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from pygments.formatters import HtmlFormatter

from designkit.base.assets import asset
from designkit.base.cautions import caution, told_of
from designkit.base.errors import FileError
from designkit.base.files import PathLike, user_path, write_atomically
from designkit.base.words import counted, listed, title_of
from designkit.play.outgoing import changes_told
from designkit.rules.game import Game
from designkit.web.notices import notices
from designkit.web.playable import toolkit
from designkit.web.runtime import runtime
from designkit.web.sources import html_page, module_text, plotly_source, stylesheet

Part = tuple[str, Any]
"""One of "html", "svg", "figure", "replay" and "explorer", and its data."""
WIDGET, PARTS = "application/vnd.designkit.widget+json", "application/vnd.designkit.parts+json"
PLOTLY, TOLD = "application/vnd.plotly.v1+json", "application/vnd.designkit.told+json"
"""The kinds of output by which a kernel hands over its parts."""
QUESTIONS = ("How much did you enjoy it, from 1 to 5?", "What was unclear?", "What would you change?")
# The browser itself then refuses any request, whatever a cell has put in the page.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; worker-src blob: data:; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:; media-src data:"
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
    for words in dict.fromkeys(filter(None, [data.pop("caution", None) for data in replays])):
        caution(words)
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
        if not files:  # The rules go only with a game that can be played.
            del data["how_to_play"]
        packed = data.pop("playable") | {"questions": list(playing.questions)}
        data |= {"playable": packed, "key": sha256(json.dumps(packed).encode()).hexdigest()[:16]} if files else {}
    files |= {"worker.js": asset("widgets", "worker.js").read_bytes()} if files else {}
    return "".join(
        f'<script type="text/plain" data-file="{name}">{_zipped(content)}</script>' for name, content in files.items()
    )


def take_account(parts: Sequence[Any]) -> list[str]:
    """What the tables hold, for the sender alone. It follows `runtime_for`, which decides whether they can be played."""
    lines = []
    for data in (data for kind, data in parts if kind == "replay"):
        account, notes = data.pop("account", []), sum(bool(each.get("note")) for each in data["positions"])
        lines += [f"It holds a replay of {counted(len(data['positions']), 'position')}, with {counted(notes, 'note')}."]
        lines += account * ("playable" in data)
    return list(dict.fromkeys(lines))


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


def whole_page(title: str, main: str, python: str) -> str:
    styles = stylesheet("table.css", "poke.css", "result.css", "page.css") + HtmlFormatter().get_style_defs(
        ".highlight"
    )
    has_charts = bool(python or re.search('data-part="(figure|explorer)"', main))
    scripts = _script(module_text("page.js"), "module") + python
    scripts += f'<script type="text/plain" id="plotly">{_zipped(plotly_source())}</script>' if has_charts else ""
    body = f"<main>{main}{notices(has_charts, bool(python))}</main>{scripts}"
    return html_page(title, _POLICY, styles, body)


def write_game_page(path: Path, game: Game, note: str, parts: list[Part], playing: Playing, overwrite: bool) -> Path:
    python, title = runtime_for(parts, playing), title_of(type(game).__name__)
    about, account = (
        f"With {listed(changes.values())}. " if (changes := changes_told(game)) else "",
        take_account(parts),
    )
    main = f"<h1>{escape(title)}</h1><p>{escape(about + note)}</p>" + "".join(markup(*part) for part in parts)
    return told_of(write_atomically(path, whole_page(title, main, python).encode(errors="replace"), overwrite), account)


def page_path(path: PathLike) -> Path:
    if (target := user_path(path)).suffix.lower() not in (".html", ".htm"):
        raise FileError(f"A shared game's name ends in .html, and {target} does not.")
    return target
