"""The scripts, styles and frame of widgets and pages."""

import re
from functools import cache
from html import escape

from designkit.base.assets import asset

_LOCAL_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_DEFAULT_EXPORT = re.compile(r"^export default .*\n", re.MULTILINE)


def module_text(name: str, included: set[str] | None = None) -> str:
    """A module with its local imports written in: anywidget loads from a blob, which has no neighbours."""
    seen = set() if included is None else included
    if name in seen:
        return ""
    seen.add(name)
    source = asset("widgets", name).read_text(encoding="utf-8")
    if included is not None:
        source = _DEFAULT_EXPORT.sub("", source)
    return _LOCAL_IMPORT.sub(lambda found: module_text(found[1], seen), source)


def stylesheet(*names: str) -> str:
    return "\n".join(asset("widgets", name).read_text(encoding="utf-8") for name in ("base.css", *names))


def html_page(title: str, policy: str, styles: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{styles}</style></head>\n"
        f"<body>{body}</body></html>\n"
    )


@cache
def plotly_source() -> bytes:
    from plotly.offline import get_plotlyjs

    return get_plotlyjs().encode()
