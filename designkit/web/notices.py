"""The licences of the software that a page holds."""

import sysconfig
from html import escape
from pathlib import Path

from designkit.base.assets import asset
from designkit.web.runtime import VERSION

_OURS = "designkit: copyright the designkit authors; MIT licence, below. The game belongs to its designer."
_PLOTLY = "plotly.js: copyright 2012-2026 Plotly, Inc.; MIT licence, below. Source: https://github.com/plotly/plotly.js"
_RUNTIME = (
    f"Pyodide {VERSION}, unchanged: Mozilla Public License 2.0, at https://mozilla.org/MPL/2.0/. "
    "Its source, with the libraries built into it and their licences: https://github.com/pyodide/pyodide",
    "Emscripten: copyright the Emscripten authors; MIT licence, below. Source: https://github.com/emscripten-core/emscripten",
    "Python: copyright 2001 Python Software Foundation; all rights reserved. Licence: https://docs.python.org/3/license.html",
)


def notices(has_charts: bool, has_python: bool) -> str:
    items = "".join(f"<li>{escape(each)}</li>" for each in [_OURS, *[_PLOTLY] * has_charts, *_RUNTIME * has_python])
    texts = ["MIT licence\n\n" + asset("LICENSE").read_text(encoding="utf-8").split("\n\n", 2)[2]]
    if has_python and (file := Path(sysconfig.get_path("stdlib"), "LICENSE.txt")).is_file():
        texts.append(file.read_text(encoding="utf-8", errors="replace"))
    terms = "".join(f"<pre>{escape(text)}</pre>" for text in texts)
    return f'<details class="notices"><summary>Software in this page</summary><ul>{items}</ul>{terms}</details>'
