"""A whole position as one seat sees it: the codes of its facts, and their sum in the network."""

from collections.abc import Iterator, Mapping
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.facts import verb_and_parts
from designkit.bots.values.grid import Grid
from designkit.bots.values.journeys import Journeys
from designkit.bots.values.keeping import Keeping
from designkit.bots.values.ladders import Ladders
from designkit.bots.values.network import EVERY, SEAT, Block, Feature, View, amount, flag
from designkit.bots.values.outline import ORDER, Outline
from designkit.bots.values.prospects import Prospects
from designkit.bots.values.spots import Glossary, Spot, main_view
from designkit.bots.values.things import plain_data, word
from designkit.rules.game import Game, Move

Fields = Mapping[str, Any]


class _BySeat:
    def __init__(self, spots: list[Spot]) -> None:
        self.spots = spots

    def _entries(self, value: Any) -> Iterator[tuple[Spot, Any]]:
        entries = value.items() if isinstance(value, dict) else enumerate(value or ())
        return ((self.spots[seat], entry) for seat, entry in entries if seat in range(len(self.spots)))

    def codes(self, value: Any) -> list[int]:
        return [code for spot, entry in self._entries(value) for code in spot.codes(entry)]

    def row(self, value: Any) -> int:
        return sum([spot.row(entry) for spot, entry in self._entries(value)])

    def change(self, new: Any, old: Any) -> int:
        if type(new) is not list or type(old) is not list or len(new) != len(old):
            return self.row(new) - self.row(old)
        total = 0
        for spot, now, before in zip(self.spots, new, old, strict=False):
            if now != before:
                total += spot.change(now, before)
        return total


class _Opaque:
    def __init__(self, reader: Any) -> None:
        self.reader = reader

    def codes(self, value: Any) -> list[int]:
        return self.reader.codes(plain_data(value))

    def row(self, value: Any) -> int:
        return self.reader.row(plain_data(value))

    def change(self, new: Any, old: Any) -> int:
        return self.row(new) - self.row(old)


class _Mover:
    """Whose move it is, counted from the viewer."""

    def __init__(self, spot: Spot, viewer: int, players: int) -> None:
        self.spot, self.names = spot, {seat: f"+{(seat - viewer) % players}" for seat in range(players)}

    def codes(self, seat: int) -> list[int]:
        return self.spot.codes(self.names.get(seat))

    def row(self, seat: int) -> int:
        return self.spot.row(self.names.get(seat))

    def change(self, new: int, old: int) -> int:
        return self.row(new) - self.row(old)


class Sight:
    def __init__(self, game: Game, outline: Outline) -> None:
        self.game, self.outline = game, outline
        self.glossary = Glossary(game, outline)
        self.network = self.glossary.network
        self._spots = Answers(self._spot)
        built = outline.prospects
        self.prospects = Answers[Any, Any](lambda viewer: built and Prospects(self.glossary, built, viewer))
        taken = (built["hands"], built["built"], *built["piles"]) if built else ()
        names = [name for name in outline.fields if name not in taken]
        self.readers = Answers[Any, Any](lambda viewer: {name: self._reader(name, viewer) for name in names})
        kinds: Any = (Journeys, outline.maps), (Ladders, () if built else outline.ladders), (Keeping, outline.kept)
        plans = [(kind, plan) for kind, each in kinds for plan in each]
        self.relations = Answers[Any, Any](lambda viewer: [kind(self.glossary, plan, viewer) for kind, plan in plans])
        """Readers of several fields together."""
        told = [main_view("its"), *(() if built else self._context("its"))]
        self.leads = Answers[int, int](lambda lead: self.network.code(amount(told, "lead", lead)))
        self.gambles = Answers[Any, Any](lambda move: self.network.code(self._gamble(move)))
        """The code of a move that has been cut short where chance comes in."""
        self._viewers = Answers[Any, Any](
            lambda viewer: self.network.code(flag([main_view("it")], f"is in seat {viewer}"))
        )

    def _context(self, name: str) -> tuple[View, ...]:
        return tuple(View(Block(kind, EVERY), name) for kind in self.network.kinds[1:])

    def _spot(self, key: tuple[str, int | None, int | None]) -> Spot:
        name, seat, viewer = key
        known = self.outline.fields[name]
        if seat is not None:
            views = [main_view(f"{name} of +{seat}"), View(Block(SEAT, "", seat), name)]
            return Spot(self.glossary, name, views, known[seat > 0], viewer=viewer)
        if viewer is not None and name not in self.outline.seat_numbers:
            return Spot(self.glossary, name, [main_view(f"{name} for seat {viewer}")], known[0])
        return Spot(self.glossary, name, [main_view(name)], known[0], self._context(name), viewer)

    def _reader(self, name: str, viewer: int) -> Any:
        outline, players = self.outline, self.game.players
        has_seats = name in outline.seat_numbers
        if name == "seat":
            return _Mover(self._spots[name, None, None], viewer, players)
        if name in outline.grids:
            reader: Any = Grid(self.network, name, outline.grids[name], viewer, players)
        elif len(outline.fields[name]) > 1:
            seats = [(seat - viewer) % players for seat in range(players)]
            reader = _BySeat([self._spots[name, seat, viewer if has_seats else None] for seat in seats])
        else:  # A row of places that is nobody's may still have a side for each seat.
            has_sides = name in outline.places and name not in outline.indexed and outline.fields[name][0] == ORDER
            reader = self._spots[name, None, viewer if has_seats or has_sides else None]
        return _Opaque(reader) if name in outline.opaque else reader

    def _gamble(self, move: Move) -> Iterator[Feature]:
        verb, parts = verb_and_parts(move)
        yield from flag([main_view("chance"), *self._context("chance")], f"follows {verb}")
        yield from flag([main_view("chance")], f"follows the move {word(move)}", 0.5)
        for block in dict.fromkeys(self.glossary.blocks.get(part) for part in parts):
            yield from flag([View(block, "chance")] if block else [], f"follows {verb} of it")

    def codes(self, fields: Fields, viewer: int) -> list[int]:
        """Without its prospects."""
        found = [self.network.always, self._viewers[viewer]]
        for name, reader in self.readers[viewer].items():
            found += reader.codes(fields[name]) if name in fields else ()
        return found + [code for each in self.relations[viewer] for code in each.codes(fields)]

    def row(self, fields: Fields, viewer: int) -> int:
        """Without its relations and its prospects."""
        total = self.network.start() + self.network.rows[self._viewers[viewer]]
        for name, reader in self.readers[viewer].items():
            if name in fields:
                total += reader.row(fields[name])
        return total
