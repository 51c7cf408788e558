"""A game's component tables, read as cards."""

import re
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from designkit.base.errors import FileError, SettingError, suggest
from designkit.base.words import capital, plain, spoken, title_of
from designkit.draw.palette import SEATS
from designkit.rules.cell_rules import tables_of
from designkit.rules.game import Game
from designkit.rules.piece_names import own_fields
from designkit.sheets.components import Components, Row, folded
from designkit.sheets.face import SIZES, Face, paint_of
from designkit.sheets.headings import heading_key, heads

HEADINGS = {
    "cost": (
        "cost",
        "price",
        "mana",
        "mana cost",
        "energy",
        "kosten",
        "coût",
        "coste",
        "costo",
        "prix",
        "preis",
        "precio",
    ),
    "type": ("type", "card type", "kind", "category", "class", "suit", "faction", "typ", "tipo"),
    "picture": ("picture", "image", "art", "artwork", "illustration", "img", "bild"),
    "count": (),
    "colour_by": ("colour", "color"),
}
_ONLY_ALONE = ("mana", "energy", "class", "kind")
_FLAVOUR = ("flavour", "flavor", "flavour text", "flavor text", "quote")
_PAINTS = (*SEATS[:5], "#0f8b8d", "#c8433b", *SEATS[5:])


class Card(NamedTuple):
    """All that its face shows."""

    name: str
    cost: str
    type: str
    text: str
    flavour: str
    numbers: tuple[tuple[str, str], ...]
    picture: str
    paint: str
    changed: tuple[str, ...] = ()
    """The numbers that are no longer as printed."""


def _words(row: Row, column: str) -> str:
    return plain(row[column]) if isinstance(row[column], bool) else row.text(column).replace("\\n", "\n")


class Deck:
    """`rule` is the table's name. Columns that have no other place go in the body, under their headings."""

    def __init__(self, game: Game, rule: str, table: Components, face: Face | None = None) -> None:
        self.game, self.rule, self.table, self.face = game, rule, table, face or Face()
        self.size = SIZES[self.face.size.lower()]
        self.folder = next((each.file.parent for each in (table, table.edited_from) if each and each.file), None)
        self.back = title_of(type(game).__name__) if self.face.back is None else self.face.back
        self._cells = dict(zip(table.header, zip(*table.cells, strict=True), strict=True))
        private = {*table.hidden_columns, *table.notes_columns}
        self._public = [name for name in table.header if name not in private]
        self.columns = {"name": self._title_column() if self.face.name is None else self._named(self.face.name)}
        for part, headings in HEADINGS.items():
            given = getattr(self.face, part)
            self.columns[part] = (
                self._guessed(part, headings) if given is None else "" if callable(given) else self._named(given)
            )
        # A row with no copies stays out of a shared page, so it has no say in how the other cards look.
        counts = self._cells.get(self.columns["count"], ())
        if boxed := [row for row, count in zip(table.cells, counts, strict=False) if count != 0]:
            self._cells = dict(zip(table.header, zip(*boxed, strict=True), strict=True))
        rest = [name for name in self._public if name not in self.columns.values()]
        rest = [name for name in rest if not heads("id", name) and heading_key(name) != "status"]
        self._text, self._numbers = self._listed(self.face.text), self._listed(self.face.numbers)
        rest = [name for name in rest if name not in (*self._text, *self._numbers)]
        self._numbers += [name for name in rest if self.is_of_numbers(name) and self.face.numbers is None]
        self._text += [name for name in rest if not self.is_of_numbers(name) and self.face.text is None]

    @property
    def shown_columns(self) -> tuple[str, ...]:
        """Every column that its cards are made from, on a board or in print: the count and the colour too."""
        used = {*self.columns.values(), *self._text, *self._numbers}
        return tuple(name for name in self.table.header if name in used)

    def _title_column(self) -> str:
        """The one headed as a name, or else the one that names the rows. An id is the last resort."""
        key = [name for name in self._public if name == self.table.name_column]
        words = [name for name in self._public if isinstance(self._cells[name][0], str) and all(self._cells[name])]
        named = [name for name in (*key, *self._public) if heads("name", name)]
        others = [name for name in (*key, *words) if not heads("id", name) and (name in key or not heads("text", name))]
        return next(iter([*named, *others, *key]), "")

    def is_of_numbers(self, column: str) -> bool:
        return all(type(cell) in (int, float) or cell is None for cell in self._cells[column])

    def _named(self, column: str) -> str:
        found = next((name for name in self.table.header if heading_key(name) == heading_key(column)), None)
        if column and found is None:
            raise SettingError(
                f'The face of {self.rule} names "{column}", which is no column. {suggest(column, self.table.header)}'
            )
        return found or ""

    def _listed(self, columns: str | Sequence[str] | None) -> list[str]:
        return [self._named(name) for name in ([columns] if isinstance(columns, str) else columns or ()) if name]

    def _guessed(self, part: str, headings: Sequence[str]) -> str:
        if part == "count":  # It is on no card, so a hidden one will do.
            counts = [name for name in self.table.header if heads("count", name) and self.is_of_numbers(name)]
            return min(counts, key=lambda name: (heading_key(name) == "amount", len(name.split())), default="")
        free = fitting = [name for name in self._public if name not in self.columns.values()]
        if part == "picture":  # A column of that name may only describe the art.
            fitting = [name for name in free if any(re.search(r"\.\w{3,4}$", str(cell)) for cell in self._cells[name])]
        exact = (name for heading in headings for name in fitting if heading_key(name) == heading)
        # "Gold cost" will do too, but "Max energy" is something else.
        words = {name: re.findall(r"\w+", heading_key(name)) for name in fitting}
        loose = [heading for heading in headings if heading not in _ONLY_ALONE]
        near = (name for heading in loose for name in fitting if heading in words[name] and len(words[name]) < 3)
        return next(exact, "") or next(near, "")

    @cached_property
    def rows(self) -> dict[str, Row]:
        return dict(zip(self.table.names, self.table, strict=True))

    @cached_property
    def by_name(self) -> dict[str, Row]:
        """Also by the title alone, which is the first of its namesakes."""
        title = self.columns["name"]
        return {
            row[title]: row for row in reversed(self.rows.values()) if title and isinstance(row[title], str)
        } | self.rows

    @cached_property
    def _paints(self) -> dict[Any, str]:
        values = sorted(set(self._cells.get(self.columns["colour_by"] or self.columns["type"], ())), key=str)
        chosen = {folded(str(value)): colour for value, colour in self.face.colours.items()}
        paints = {value: paint_of(chosen.get(folded(str(value)), value)) for value in values}
        for value in (
            value for value in values if not paints[value]
        ):  # By name, so that a new type repaints few others.
            start = zlib.crc32(str(value).encode()) % len(_PAINTS)
            paints[value] = next(
                (paint for paint in _PAINTS[start:] + _PAINTS[:start] if paint not in paints.values()), _PAINTS[start]
            )
        return {value: paint or _PAINTS[0] for value, paint in paints.items()}

    def card(self, row: Row) -> Card:
        cell = {part: _words(row, column) if column else "" for part, column in self.columns.items()}
        body, flavour = [], []
        for name in (name for name in self._text if row.text(name) and row[name] is not False):
            is_bare = heads("text", name) or self.face.text is not None
            if heading_key(name) in _FLAVOUR:
                flavour.append(_words(row, name))
            else:
                heading = capital(spoken(name))
                body.append(heading if row[name] is True else f"{heading}: " * (not is_bare) + _words(row, name))
        numbers = [(spoken(name), _words(row, name)) for name in self._numbers if row.text(name)]
        if by := self.columns["colour_by"] or self.columns["type"]:
            paint = self._paints.get(row[by]) or paint_of(row[by]) or _PAINTS[-1]
        else:  # Cards that do the same kind of thing look alike.
            paint = _PAINTS[
                next((at for at, name in enumerate(self._numbers, 1) if row[name] and not all(self._cells[name])), 0)
                % len(_PAINTS)
            ]
        return Card(
            cell["name"],
            cell["cost"],
            cell["type"],
            "\n".join(body),
            "\n".join(flavour),
            tuple(numbers),
            cell["picture"],
            paint,
        )

    def copies(self, row: Row) -> int:
        column = self.columns["count"]
        count = self.face.count(self.game, row) if callable(self.face.count) else row[column] if column else 1
        is_inferred = self.table.schema and self.table.schema.inferred_from
        if count is None or count == "" or (column and self.face.count and is_inferred and not row.text(column)):
            return 1
        if not isinstance(count, int | float) or count < 0 or count % 1:
            raise FileError(f'{row.place}: "{count}" is not a number of copies.')
        return int(count)


def decks_of(game: Game) -> list[Deck]:
    """Worked out once for a game, and kept with its other answers."""
    if (kept := game._decks) == [None]:
        faces = {name: game.rules[name].face for name in tables_of(game)}
        kept[:] = [
            Deck(game, name, game.table(name), face if isinstance(face, Face) else None)
            for name, face in faces.items()
            if face is not False
        ]
    return kept


def deck_with(game: Game, piece: Any, kind: str | None = None) -> tuple[Deck, str] | None:
    """The deck that has a piece's card, and the card's name. If its `kind` has a deck, no other will do."""
    name, decks = own_fields(piece).get("name", piece), decks_of(game)
    decks = [deck for deck in decks if deck.rule == kind] or decks
    return next(((deck, name) for deck in decks if isinstance(name, str) and name in deck.by_name), None)
