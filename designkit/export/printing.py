"""Print and play: a rules sheet and every piece of a variant, as a PDF."""

import inspect
import json
import re
from pathlib import Path
from typing import Any

from designkit.core.assets import asset
from designkit.core.errors import FileError, SettingError, suggest
from designkit.core.files import PathLike, require_writable, user_path, write_atomically
from designkit.core.game import Game, overrides
from designkit.core.naming import changes_in
from designkit.core.referee import require_game
from designkit.core.words import capital, plain, spoken
from designkit.draw.palette import FAINT, INK
from designkit.draw.sheets import Piece, Sheet
from designkit.draw.svg import FONT, Svg
from designkit.export.imposition import Imposer
from designkit.export.typesetting import typeset
from designkit.lab.variations import shown
from designkit.play.playthrough import Playthrough

PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}


def sheets_of(game: Game) -> list[Sheet]:
    """A game that offers no pieces has its board printed, as it is at the start."""
    if overrides(game, "printables") or not overrides(game, "board"):
        return list(game.printables())
    board = Playthrough(game, 1).picture()
    box = re.search(r'viewBox="[\d.-]+ [\d.-]+ ([\d.]+) ([\d.]+)"', board)
    width, height = map(float, box.groups()) if box else (640, 480)
    return [Sheet("The board", [Piece(Svg(board), width, height)], 190 / max(width, height * 0.8))]


def page_pictures(game: Game, paper: str) -> list[Svg]:
    imposer = Imposer(PAPERS[paper])
    for sheet in sheets_of(game):
        imposer.add(sheet)
    return imposer.pictures(_title(game))


def _value(game: Game, name: str) -> str:
    value = game.table(name)
    if game.rules[name].read and (change := changes_in(game).get(name)):
        return change.removeprefix(f"{name}=")
    return plain(value) if value is None or isinstance(value, bool) else shown(value)


def _title(game: Game) -> str:
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", type(game).__name__)
    return re.sub(" (And|The|Of|With)(?= )", lambda small: small[0].lower(), words)


def _rules_sheet(game: Game, note: str) -> dict[str, Any]:
    changed = game.changed_rules()
    about = next(
        (base.__doc__ for base in type(game).__mro__ if base.__doc__ and base is not Game and issubclass(base, Game)),
        "",
    )
    return {
        "title": _title(game),
        "about": inspect.cleandoc(about),
        "variant": f"{game}. Shaded rules differ from the base game." if changed else "The base game.",
        "note": note,
        "steps": [str(step) for step in game.how_to_play()],
        "rules": [
            (rule.sentence or capital(spoken(name)), _value(game, name), name, rule.mark, name in changed)
            for name, rule in game.rules.items()
        ],
    }


def print_and_play(
    game: Game, path: PathLike, paper: str = "A4", *, note: str | None = None, overwrite: bool = False
) -> Path:
    """Writes a PDF for "A4" or "Letter" paper: the rules at their current values, then the pieces at true size."""
    size = next((name for name in PAPERS if name.casefold() == str(paper).casefold()), None)
    if size is None:
        raise SettingError(f'There is no paper "{paper}". {suggest(paper, PAPERS)}')
    if user_path(path).suffix.lower() != ".pdf":
        raise FileError(f"Print and play is a PDF, so its name ends in .pdf, and {path} does not.")
    require_writable(path, overwrite)
    pages = {f"{number}.svg": picture for number, picture in enumerate(page_pictures(require_game(game), size))}
    data = _rules_sheet(game, game.author_note if note is None else note) | {
        "width": PAPERS[size][0],
        "height": PAPERS[size][1],
        "fonts": [name.strip(" '") for name in FONT.split(",")],
        "ink": INK,
        "faint": FAINT,
        "pages": list(pages),
    }
    template = asset("widgets", "print.typ").read_text(encoding="utf-8")
    return write_atomically(
        path, typeset(template, {**pages, "data.json": json.dumps(data)}, format="pdf", pdf_tags=False), overwrite
    )
