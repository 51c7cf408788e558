"""Print and play: a rules sheet and every piece of a variant, as a PDF."""

import inspect
import json
import os
import re
from pathlib import Path
from typing import Any

from designkit.base.assets import asset
from designkit.base.cautions import caution, told_of
from designkit.base.errors import FileError, SettingError, suggest
from designkit.base.files import PathLike, require_writable, user_path, write_atomically
from designkit.base.folders import as_file_name
from designkit.base.words import capital, counted, listed, plain, spoken, title_of
from designkit.draw.decks import Deck, decks_of
from designkit.draw.palette import FAINT, INK
from designkit.draw.photos import IN_PRINT, with_pictures
from designkit.draw.pieces import pawn
from designkit.draw.position import picture_of
from designkit.draw.sheets import Piece, Sheet
from designkit.draw.svg import Svg
from designkit.export.card_list import outdated, wanted_from
from designkit.export.card_pages import card_pages
from designkit.export.imposition import Imposer
from designkit.export.typesetting import FONTS, doubt_the_letters, typeset
from designkit.files.variant_file import load_variant
from designkit.lab.variants.variations import shown
from designkit.play.outgoing import changes_told
from designkit.play.playthrough import Playthrough
from designkit.rules.game import Game, View, overrides
from designkit.rules.referee import require_game
from designkit.sheets.components import Components

PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}


def sheets_of(game: Game) -> list[Sheet]:
    """A game that offers no pieces has its board printed, as it is at the start, with its pawns apart and no buttons."""
    if overrides(game, "printables") or not overrides(game, "board"):
        return list(game.printables())
    board = picture_of(game, Playthrough(game, 1).state, View(is_still=True))
    box = re.search(r'viewBox="[\d.-]+ [\d.-]+ ([\d.]+) ([\d.]+)"', board)
    width, height = map(float, box.groups()) if box else (640, 480)
    bare = re.sub(r'<g [^>]*data-piece="\w+"[^>]*>.*?</g>', "", board, flags=re.DOTALL)
    pawns = [Piece(pawn(18, 19, seat), 36, 36) for seat in range(game.players) if 'data-piece="pawn"' in board]
    return [
        Sheet("The board", [Piece(Svg(bare), width, height)], 190 / max(width, height * 0.8)),
        Sheet("Pawns", pawns, 0.42),
    ]


def _printed_decks(game: Game) -> list[Deck]:
    """A game that offers its own pieces has only the tables that declare a face."""
    return [deck for deck in decks_of(game) if game.rules[deck.rule].face or not overrides(game, "printables")]


def page_pictures(game: Game, paper: str) -> list[Svg]:
    imposer = Imposer(PAPERS[paper])
    for sheet in sheets_of(game):
        imposer.add(sheet)
    return [with_pictures(page, IN_PRINT) for page in imposer.pictures(_title(game))]


def _value(game: Game, name: str, change: str | None) -> str:
    value = game.table(name)
    if game.rules[name].read and change:
        return change.removeprefix(f"{name}=")
    if deck := next((deck for deck in _printed_decks(game) if deck.rule == name), None):
        return f"{counted(len(wanted_from(deck)), 'kind')} of card, printed here"
    if isinstance(value, Components):
        return counted(len(value), "row")
    return plain(value) if value is None or isinstance(value, bool) else shown(as_file_name(value))


def _title(game: Game) -> str:
    return title_of(type(game).__name__)


def _rules_sheet(game: Game, note: str) -> dict[str, Any]:
    changed = changes_told(game)
    variant = _title(game) + f", with {', '.join(changed.values())}" * bool(changed)
    about = next(
        (base.__doc__ for base in type(game).__mro__ if base.__doc__ and base is not Game and issubclass(base, Game)),
        "",
    )
    return {
        "title": _title(game),
        "about": inspect.cleandoc(about),
        "variant": f"{variant}. Shaded rules differ from the base game." if changed else "The base game.",
        "note": note,
        "steps": [str(step) for step in game.how_to_play()],
        "rules": [
            (
                rule.sentence or capital(spoken(name)),
                _value(game, name, changed.get(name)),
                name,
                rule.mark,
                name in changed,
            )
            for name, rule in game.rules.items()
        ],
    }


def print_and_play(
    game: Game,
    path: PathLike,
    paper: str = "A4",
    *,
    note: str | None = None,
    overwrite: bool = False,
    backs: bool = False,
    bleed: float = 0,
    since: Game | PathLike | None = None,
) -> Path:
    """Writes a PDF: the rules at their current values, then the pieces and cards at true size.

    Args:
        game: The variant to print.
        path: A name that ends in .pdf.
        paper: "A4" or "Letter".
        note: Words for the head of the rules; by default the variant's own note.
        overwrite: Whether to replace a file of that name.
        backs: Whether each page of cards is followed by their backs, for printing on both sides, turned on the long edge.
        bleed: Millimetres of colour beyond each card's cut marks.
        since: An earlier variant, or its file. Only the rules, and the cards that have changed from it, are then printed.
    """
    size = next((name for name in PAPERS if name.casefold() == str(paper).casefold()), None)
    if size is None:
        raise SettingError(f'There is no paper "{paper}". {suggest(paper, PAPERS)}')
    if user_path(path).suffix.lower() != ".pdf":
        raise FileError(f"Print and play is a PDF, so its name ends in .pdf, and {path} does not.")
    require_writable(path, overwrite)
    earlier = load_variant(since, type(require_game(game))) if isinstance(since, str | os.PathLike) else since
    pieces = page_pictures(require_game(game), size) if since is None else []
    decks = _printed_decks(game) if since is None else decks_of(game)
    cards = [
        page for deck in decks for page in card_pages(deck, wanted_from(deck, earlier), PAPERS[size], bleed, backs)
    ]
    if since is not None and not cards:
        caution(f"No card has changed since {earlier}, so only the rules are printed.")
    pages = {f"{number}.svg": picture for number, picture in enumerate([*cards, *pieces])}
    data = _rules_sheet(game, game.author_note if note is None else note) | {
        "width": PAPERS[size][0],
        "height": PAPERS[size][1],
        "fonts": FONTS,
        "ink": INK,
        "faint": FAINT,
        "pages": list(pages),
        "duplex": bool(backs and cards),
        "cards": len(cards),
        "outdated": [f"{card.copies} × {card.title}" for card in outdated(game, earlier)] if earlier else [],
    }
    doubt_the_letters("".join([str(data), *pages.values()]))
    template = asset("widgets", "print.typ").read_text(encoding="utf-8")
    written = write_atomically(
        path, typeset(template, {**pages, "data.json": json.dumps(data)}, format="pdf", pdf_tags=False), overwrite
    )
    held = [f"Its {deck.rule} show {listed(deck.shown_columns)}." for deck in decks]
    return told_of(
        written, [*held, f"Print it at 100%{', on both sides, turned on the long edge' * bool(backs and cards)}."]
    )
