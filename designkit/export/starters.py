"""A notebook with a small working game in it, for a designer to turn into their own."""

import json
import os
import re
from pathlib import Path

from designkit.core.assets import asset
from designkit.core.cautions import caution
from designkit.core.components import Schema, folded
from designkit.core.errors import SettingError, suggest
from designkit.core.game import Game
from designkit.core.rule import rule
from designkit.core.sheets import file_and_sheet
from designkit.draw.decks import decks_of

KINDS = ("race", "cards", "bids")
_WORTH = ("points", "vp", "victory points", "score", "value", "worth", "power", "strength", "attack")
_SPREADSHEETS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def is_a_spreadsheet(name: str) -> bool:
    return name.partition("#")[0].lower().endswith(_SPREADSHEETS)


def only_cards(file: str) -> Game:
    """A game that is nothing but that table, and is called after its file."""
    return type(file_and_sheet(file)[0].stem.title(), (Game,), {"cards": rule(file, read=Schema.of(file))})()


def _with_their_cards(code: str, file: str, folder: Path) -> str:
    """The starter's own cards, and what it reads from them, give way to the sheet's."""
    deck, (path, sheet) = decks_of(only_cards(file))[0], file_and_sheet(file)
    cost, count = (
        name if (name := deck.columns[part]) and deck.is_of_numbers(name) else "" for part in ("cost", "count")
    )
    figures = [
        name
        for name in deck.table.header
        if deck.is_of_numbers(name) and name not in (cost, count) and folded(name) not in ("id", "#")
    ]
    worth = next((name for word in _WORTH for name in figures if folded(name) == word), next(iter(figures), cost))
    place = Path(os.path.relpath(path.absolute(), folder.absolute())).as_posix() + f"#{sheet}" * bool(sheet)
    spare = 1 if len(deck.table) >= 30 else -(-30 // len(deck.table))
    lacking = {
        "cost": (cost, "every card is free"),
        "points": (worth, "each scores 1"),
        "copies": (count, f"the deck has {spare} of each"),
    }
    for what, (column, instead) in lacking.items():
        if not column:
            caution(
                f"{path.name} has no column of numbers that is plainly the {what}, so {instead}. Change that in the notebook's first cell."
            )
    code = re.sub(
        r"CARDS = \[.*?\n\]\nCOLUMNS = .*?\n\n",
        lambda _: f"CARDS = {place!r}\nCOLUMNS = dk.Schema.of(CARDS)\n\n",
        code,
        flags=re.DOTALL,
    )
    readings = {
        "cost": (cost, "0"),
        "points": (worth, "1"),
        "copies": (count, str(spare)),
    }
    return re.sub(
        r'(card|self\.card\[\w+\])\["(cost|points|copies)"\]',
        lambda found: (
            f"{found[1]}[{json.dumps(name, ensure_ascii=False)}]"
            if (name := readings[found[2]][0])
            else readings[found[2]][1]
        ),
        code,
    )


def notebook(class_name: str, title: str, path: Path, kind: str | None, cards: str | None) -> str:
    kind = (kind or ("cards" if cards else "race")).lower()
    if kind not in KINDS:
        raise SettingError(f'There is no starter "{kind}". {suggest(kind, KINDS)}')
    if cards and kind != "cards":
        raise SettingError(f"--cards makes a card game, so it does not go with --kind {kind}.")
    fillings = {"MyGame": class_name, "My game": title, "my-game": path.stem}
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
