"""The path, the deck and the rulers, from their tables."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from designkit.base.errors import FileError
from designkit.rules import tracks
from designkit.sheets.components import Column, Components, Row, Schema, folded, one_of

COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")
RANK = {colour: rank for rank, colour in enumerate(COLOURS)}
CASTLE, LICORICE, STICKY = "castle", "licorice", "sticky"
MOST_SPACES, MOST_CARDS = 1000, 5000

PATH = Schema(
    Column("space", int, unique=True, between=(1, MOST_SPACES)),
    Column("shows", aliases=("colour", "color")),
    Column("shortcut to", int, default=0, between=(0, MOST_SPACES), aliases=("shortcut",)),
    Column("hazard", default="", among=(LICORICE, STICKY)),
)
DECK = Schema(Column("card", unique=True), Column("count", int, between=(0, 1000)))
RULERS = Schema(Column("ruler", aliases=("name",)), Column("space"), Column("slots"))
PERSONAS = Schema(
    Column("ruler", unique=True),
    *(Column(name, default="") for name in ("persona", "motive", "greeting", "taunt", "defeat")),
)


class Card(NamedTuple):
    colour: str | None
    """None for a picture."""
    double: bool

    def beats(self, slot: str) -> bool:
        return self.colour is None or RANK[self.colour] >= RANK[slot]


class Ruler(NamedTuple):
    name: str
    space: int
    slots: tuple[str, ...]
    picture: str | None = None


def read_path(source: Any) -> Components | None:
    return None if source is None else PATH(source)


def slots_in(written: str | Iterable[str]) -> tuple[str, ...]:
    """Colours by name or initial: "R O Y", "ROY" or "red, orange, yellow". Raises ValueError."""
    words = re.findall(r"\w+", (written if isinstance(written, str) else " ".join(written)).lower())
    initials, slots = {colour[0]: colour for colour in COLOURS}, []
    for word in words:
        if word not in RANK and not initials.keys() >= set(word):
            raise ValueError(f'"{word}" is not a colour. Write slots as R O Y G B P, or by name.')
        slots += [word] if word in RANK else [initials[letter] for letter in word]
    if not 1 <= len(slots) <= 12:
        raise ValueError(f"a ruler has 1 to 12 slots, not {len(slots)}.")
    return tuple(sorted(slots, key=RANK.__getitem__))


class Land:
    """The tables, checked against each other and made quick to play from."""

    def __init__(self, path: Components, deck: Components, rulers: Components, king_slots: tuple[str, ...]) -> None:
        rows = sorted(path, key=lambda row: row["space"])
        self.castle = len(rows)
        self.shows = ["start", *(folded(row["shows"]) for row in rows)]
        self.pictures: dict[str, int] = {}
        for space, row in enumerate(rows, 1):
            self._check_space(space, row)
        self.shortcuts = {row["space"]: row["shortcut to"] for row in rows if row["shortcut to"]}
        self.hazards = {row["space"]: row["hazard"] for row in rows if row["hazard"]}
        self.licorice = [space for space, hazard in self.hazards.items() if hazard == LICORICE]
        kinds = {colour: Card(colour, False) for colour in COLOURS} | {
            f"double {colour}": Card(colour, True) for colour in COLOURS
        }
        self.cards = kinds | {picture: Card(None, False) for picture in self.pictures}
        self.deck = (
            [one_of(row, "card", row["card"], list(self.cards)) for row in deck for _ in range(min(row["count"], 1000))]
            if sum(row["count"] for row in deck) <= MOST_CARDS
            else []
        )
        if not any(self.cards[card].colour for card in self.deck):
            raise FileError(f"{deck.source} needs a card with a colour, and at most {MOST_CARDS:,} cards in all.")
        self.jumps = {name: self._jumps(name) for name in self.cards}
        self.gates: list[Ruler] = []
        self.licorice_levels: list[Ruler] = []
        for row in rulers:
            self._add_ruler(row)
        if king_slots:
            self.gates.append(Ruler("King Candy", self.castle, king_slots))
        self.gates.sort(key=lambda ruler: ruler.space)
        self.gate_at = {ruler.space: ruler for ruler in self.gates}

    def _check_space(self, space: int, row: Row) -> None:
        shows = self.shows[space]
        if row["space"] != space:
            raise row.fault("space", f"space {space} is missing. Spaces run from 1 without a gap.")
        if (shows == CASTLE) != (space == self.castle):
            raise row.fault("shows", 'the last space, and no other, must show "castle".')
        if row["shortcut to"] and (not space < row["shortcut to"] <= self.castle):
            raise row.fault("shortcut to", f"a shortcut leads forwards, to a space from {space + 1} to {self.castle}.")
        if row["hazard"] and shows not in RANK:
            raise row.fault("hazard", "a hazard must be on a coloured space.")
        if shows not in (*COLOURS, CASTLE) and self.pictures.setdefault(shows, space) != space:
            raise row.fault(
                "shows",
                f'"{shows}" is no colour, so it is a picture, and that is already at space {self.pictures[shows]}.',
            )

    def _jumps(self, name: str) -> list[int]:
        """Where a card leads from each space."""
        colour, double = self.cards[name]
        if colour is None:
            return [self.pictures[name]] * (self.castle + 1)
        return tracks.jumps(self.shows, colour, 1 + double)

    def _add_ruler(self, row: Row) -> None:
        try:
            slots = slots_in(row["slots"])
        except ValueError as error:
            raise row.fault("slots", str(error)) from None
        where = row["space"].removesuffix(".0")
        if folded(where) == LICORICE:
            self.licorice_levels.append(Ruler(row["ruler"], 0, slots))
            return
        space = int(where) if where.isdecimal() else self.pictures[one_of(row, "space", where, list(self.pictures))]
        if not 1 <= space < self.castle or space in self.hazards or space in self.shortcuts:
            raise row.fault("space", f"a ruler needs a space from 1 to {self.castle - 1} with no hazard or shortcut.")
        for other in self.gates:
            if other.space == space or folded(other.name) == folded(row["ruler"]):
                raise row.fault("ruler", f"{other.name} is already at space {other.space}.")
        self.gates.append(
            Ruler(row["ruler"], space, slots, self.shows[space] if self.shows[space] in self.pictures else None)
        )
