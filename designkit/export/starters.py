"""A notebook with a small working game in it, for a designer to turn into their own."""

import json
import math
import os
import re
from pathlib import Path
from statistics import median

from designkit.base.assets import asset
from designkit.base.cautions import gathered_cautions
from designkit.base.errors import SettingError, suggest
from designkit.base.words import listed
from designkit.draw.decks import HEADINGS, Deck, decks_of
from designkit.rules.game import Game
from designkit.rules.rule import rule
from designkit.sheets.components import Schema
from designkit.sheets.formats import file_and_sheet
from designkit.sheets.headings import heading_key, heads

KINDS = ("race", "cards", "bids")
_WORTH = ("points", "vp", "victory points", "score", "value", "worth", "power", "strength", "attack", "damage")
_SPREADSHEETS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def is_a_spreadsheet(name: str) -> bool:
    return name.partition("#")[0].lower().endswith(_SPREADSHEETS)


def only_cards(file: str) -> Game:
    """A game that is nothing but that table, and is called after its file."""
    return type(file_and_sheet(file)[0].stem.title(), (Game,), {"cards": rule(file, read=Schema.of(file))})()


def _columns_taken(deck: Deck) -> dict[str, str | None]:
    """By the starter's name for each. A score is never an id, or a cost of another kind."""
    cost, count = (
        name if (name := deck.columns[part]) and deck.is_of_numbers(name) else None for part in ("cost", "count")
    )
    figures = [
        name
        for name in deck.shown_columns
        if deck.is_of_numbers(name) and name not in deck.columns.values() and not heads("id", name)
        if not set(HEADINGS["cost"]) & set(re.findall(r"\w+", heading_key(name)))
    ]
    points = next((name for word in _WORTH for name in figures if heading_key(name) == word), next(iter(figures), None))
    return {"TITLE": deck.columns["name"] or None, "COST": cost, "POINTS": points, "COPIES": count}


def columns_taken(file: str) -> str:
    """A sentence that says which column the starter takes for what."""
    with gathered_cautions():  # Making the notebook has given them.
        taken = _columns_taken(deck := decks_of(only_cards(file))[0])
    spare = [f'"{name}"' for name in deck.shown_columns if deck.is_of_numbers(name) and name not in taken.values()]
    uses = [
        f'"{name}" for the {use.lower()}' if name else f"no column for the {use.lower()}" for use, name in taken.items()
    ]
    return f"It takes {listed(uses)}. A line in its first cell of code changes each." + (
        f" The rules do not use {listed(spare)} yet." if spare else ""
    )


def _with_their_cards(code: str, file: str, folder: Path) -> str:
    """The starter's own cards give way to the sheet's, and its coins and hands are sized to suit them."""
    deck, (path, sheet) = decks_of(only_cards(file))[0], file_and_sheet(file)
    try:
        path = Path(os.path.relpath(path.absolute(), folder.absolute()))
    except ValueError:  # On Windows, no relative path leads to another drive.
        path = path.absolute()
    taken, place = _columns_taken(deck), path.as_posix() + f"#{sheet}" * bool(sheet)
    lines = {r"CARDS = \[\n(.*\n)*?\]": f"CARDS = {place!r}", "COLUMNS = .*": "COLUMNS = dk.Schema.of(CARDS)"}
    lines |= {
        f'{use} = "\\w+"': f"{use} = {json.dumps(name, ensure_ascii=False) if name else None}"
        for use, name in taken.items()
    }
    costs = [row[taken["COST"]] for row in deck.table if taken["COST"] and row[taken["COST"]] > 0]
    income, cards = max(2, math.ceil(median(costs or [0]) / 2)), sum(map(deck.copies, deck.table))
    for name, value in {"income": income, "savings": income // 2}.items():
        lines[rf"    {name}: int = dk.rule\(\d+"] = f"    {name}: int = dk.rule({value}"
    lines[r"    hand_size: int = dk.rule\(4"] = f"    hand_size: int = dk.rule({max(1, min(4, cards // 3))}"
    code = code.replace("between=(0, 20)", f"between=(0, {10 * income})")
    for pattern, line in lines.items():
        code = re.sub(f"(?m)^{pattern}", line.replace("\\", r"\\"), code, count=1)
    return code


def _as_markdown(words: str) -> str:
    """A dollar sign is kept apart, or two of them would be set as mathematics."""
    return re.sub(r"[\\`*_\[\]<>#&|~]", r"\\\g<0>", " ".join(words.split())).replace("$", "<span>&#36;</span>")


def notebook(class_name: str, title: str, path: Path, kind: str | None, cards: str | None) -> str:
    kind = (kind or ("cards" if cards else "race")).lower()
    if kind not in KINDS:
        raise SettingError(f'There is no starter "{kind}". {suggest(kind, KINDS)}')
    if cards and kind != "cards":
        raise SettingError(f"--cards makes a card game, so it does not go with --kind {kind}.")
    fillings = {"MyGame": class_name, "My game": _as_markdown(title), "my-game": path.stem}
    document = json.loads(asset("notebooks", "starter", "my-game.ipynb").read_text(encoding="utf-8"))
    rules = next(cell for cell in document["cells"] if cell["cell_type"] == "code")
    if kind != "race":
        rules["source"] = asset("notebooks", "starter", f"{kind}.py").read_text(encoding="utf-8").rstrip()
    for cell in document["cells"]:
        text = re.sub("|".join(fillings), lambda found: fillings[found[0]], "".join(cell["source"]))
        cell["source"] = (_with_their_cards(text, cards, path.parent) if cards and cell is rules else text).splitlines(
            keepends=True
        )
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"
