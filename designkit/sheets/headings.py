"""What a heading says that its column is for."""

import re

from designkit.sheets.cells import folded

_NAME = r"(name|title|nom|nombre|nome|naam|titre|titel|t[ií]tulo|nazwa|название|имя|名前|名称|カード名)"
_PURPOSES = {
    "name": rf"((card|tile|item) ?)?{_NAME}( \(?[a-z]{{2}}\)?)?|card|tile|karte|carte|carta",
    "id": r"(card )?(id|#|no\.?|nr\.?|№|code|index|serial|sku|uuid)|card number",
    "count": r"count|amount|card count|.*\b(copies|quantity|qty|in deck|anzahl)\b.*",
    "text": r"(card |rules )?text|rules|effects?|ability|description",
    "notes": r".*\b(notes?|comments?|remarks?|feedback|private|internal|to ?do|notiz(en)?|notas?|kommentare?)\b.*",
    "private": r"notes|comments?|remarks?|.*\b(private|internal|to ?do)\b.*",
}


def heading_key(heading: str) -> str:
    return folded(heading.replace("_", " "))


def heads(purpose: str, heading: str) -> bool:
    """Whether it is the heading of a "name", an "id", a "count", a card's "text", "notes", or what is surely "private"."""
    return bool(re.fullmatch(_PURPOSES[purpose], heading_key(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading)).rstrip(":")))
