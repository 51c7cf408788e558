"""A position and its moves as one seat sees them, turned into codes: whole numbers that each stand for a few facts.

What a code means is worked out once, when it is first met. After that, reading is little but dict look-ups, done in C.
"""

import enum
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from designkit.base.cache import remembered
from designkit.base.words import plain, spoken
from designkit.bots.facts import Fact, features_of, fields_in, is_number, name_in, piece_in, verb_and_parts
from designkit.bots.layout import Field, layout_of
from designkit.rules.game import Game, Move
from designkit.rules.secrets import is_counts, size_of, things_in
from designkit.rules.state import State

_SIMPLE = frozenset({int, bool, str, type(None)})
_MOST_OFFERS = 20_000
TURNS_A_UNIT = 32
Bag = list[Any] | dict[Any, Any]
"""Names to count, or a value for each name."""


class Codes(dict[Any, int]):
    """The code of each thing of one kind, given out as it is first asked for."""

    def __init__(self, meanings: list[list[Fact]], explain: Callable[[Any], Iterable[Fact]]) -> None:
        self.meanings, self.explain = meanings, explain

    def __missing__(self, key: Any) -> int:
        facts = list(self.explain(key))
        self[key] = code = len(self.meanings) if facts else 0
        if facts:
            self.meanings.append(facts)
        return code


def rounded(value: Any) -> Any:
    return float(f"{value:.2g}") if type(value) is float else value


class Place:
    """A field, or a part of one, from one seat's side."""

    def __init__(self, reader: "Reader", name: str, seat: int, is_board: bool = False, is_own: bool = False) -> None:
        self.reader, self.name, self.seat, self.is_board, self.is_own = reader, name, seat, is_board, is_own
        table_facts, codes = reader.layout.table_facts, reader.codes
        self.values = codes(lambda value: table_facts.of_value(name, value, seat))
        self.items = codes(lambda item: table_facts.of_item(name, item, seat))
        self.entries = codes(self._entry)
        self.sizes = codes(lambda size: [Fact(f"the size of {name}", size, "amount")])
        self.joins = codes(self._join)
        self.changes = codes(lambda change: [Fact(f"{change[0]} {name}", change[1], "amount")] * bool(change[1]))
        self._within: dict[Any, Place] = {}

    def within(self, name: str, is_board: bool = False) -> "Place":
        if name not in self._within:
            self._within[name] = Place(self.reader, name.replace("{}", self.name, 1), self.seat, is_board)
        return self._within[name]

    def _entry(self, entry: tuple[Any, Any]) -> Iterator[Fact]:
        (key, value), table_facts = entry, self.reader.layout.table_facts
        place = f"{plain(key)} in {self.name}" if isinstance(key, str) else f"{self.name} at {plain(key)}"
        yield from table_facts.of_value(place, value, self.seat)
        if is_number(value):
            yield Fact(f"total {self.name}", max(-3, min(3, value / 4)), "tally")
            yield Fact(f"zeros in {self.name}", value == 0, "tally")
        else:
            yield from table_facts.of_item(self.name, value, self.seat)
        if (
            self.is_board
            and not self.is_own
            and not isinstance(key, str)
            and (not is_number(value) or -1 <= value <= 4)
        ):
            yield Fact(f"{place} is {plain(value)}, for seat {self.seat + 1}")  # A mark may be a seat's own.

    def _join(self, joined: tuple[str, Any]) -> Iterable[Fact]:
        role, found = joined
        if is_number(found):
            return [Fact(f"{role}: number in {self.name}", found, "amount")] * bool(found)
        return self.reader.layout.table_facts.of_value(f"{role}: there, {self.name}", found, self.seat)

    def read(self, value: Any, codes: list[int]) -> Bag | None:
        kind = type(value)
        if kind in _SIMPLE or kind is float or isinstance(value, enum.Enum):
            codes.append(self.values[rounded(value)])
            return [value] if kind is str else None  # A move may name the very thing, as with a trump suit.
        if kind is list:
            return self._read_list(value, codes)
        if isinstance(value, dict):
            return self._read_dict(value, codes)
        if (fields := fields_in(value)) is not None:
            for name, part in fields.items():
                self.within(f"{{}} {spoken(name)}").read(part, codes)
            return [name_in(value)]
        if isinstance(value, tuple | deque | set | frozenset):
            if kind is tuple and len(value) <= 3 and _SIMPLE.issuperset(map(type, value)):
                codes.append(self.values[value])
                return [value]
            return self._read_list(list(value) if isinstance(value, tuple | deque) else sorted(value, key=repr), codes)
        return self.read(value.tolist(), codes) if hasattr(value, "tolist") else None

    def _read_list(self, items: list[Any], codes: list[int]) -> Bag | None:
        codes.append(self.sizes[len(items)])
        if not items:
            return None
        kind = type(items[0])
        if kind in _SIMPLE or isinstance(items[0], tuple | enum.Enum):
            try:
                codes += list(
                    map(self.entries.__getitem__, enumerate(items))
                    if self.is_board
                    else map(self.items.__getitem__, items)
                )
            except TypeError:  # Something in it is not hashable, and has to be taken apart.
                pass
            else:
                return list(map(self.reader.name_of, items)) if hasattr(kind, "_fields") else items
        return self._read_parts(enumerate(items), codes, [])

    def _read_dict(self, entries: dict[Any, Any], codes: list[int]) -> Bag | None:
        if _SIMPLE.issuperset(map(type, entries.values())):
            codes += map(self.entries.__getitem__, entries.items())
            return entries
        codes += map(self.items.__getitem__, entries)
        return self._read_parts(entries.items(), codes, list(entries))

    def _read_parts(self, parts: Iterable[tuple[Any, Any]], codes: list[int], names: list[Any]) -> Bag:
        for key, part in parts:
            place = self.within(f"{{}} {plain(key)}", True) if self.is_board else self.within("things in {}")
            found = place.read(part, codes)
            names += found if isinstance(found, list) else ()
        return names

    def count(self, value: Any, codes: list[int]) -> list[Any]:
        """What is in a pile whose order is not known."""
        things = things_in(value)
        if things and type(things[0]) not in _SIMPLE:
            flat = [each for thing in things for each in (thing if type(thing) is list else [thing])]
            things = [
                each if isinstance(each, tuple) and _SIMPLE.issuperset(map(type, each)) else name_in(each)
                for each in flat
            ]
            codes += map(self.items.__getitem__, things)
            return list(map(self.reader.name_of, things))
        try:
            codes += list(map(self.items.__getitem__, things))
        except TypeError:  # Its cards are of mixed kinds.
            return self.count(list(map(name_in, things)), codes)
        return things


class _Offer(NamedTuple):
    """What does not change about a list of moves. Each of their parts that may be counted has a name, a role and a move."""

    codes: list[int]
    names: list[Any]
    roles: list[str]
    moves: list[int]


class Sides(NamedTuple):
    field: Field
    own: Place
    rival: Place
    own_pool: Place | None
    rival_pool: Place | None


class Reader:
    """For one game, in one thread."""

    def __init__(self, game: Game) -> None:
        self.game, self.layout = game, layout_of(game)
        self.meanings: list[list[Fact]] = [[]]
        self.flags = self.codes(lambda name: [Fact(name)])
        self.amounts = self.codes(lambda pair: [Fact(pair[0], pair[1], "amount")] * bool(pair[1]))
        self._moves = self.codes(self._of_move)
        self.timed = self.codes(lambda pair: [Fact(by_turn(pair[0]), pair[1] / TURNS_A_UNIT)])
        self._owned = self.codes(self._of_owned)
        self._features: dict[int, list[tuple[str, float]]] = {}
        self.name_of, self.piece_of = remembered(name_in), remembered(piece_in)
        self._offers: dict[tuple[Move, ...], _Offer] = {}
        self._places: dict[tuple[str, int], Place] = {}
        self.sides = [[self._sides(field, seat) for field in self.layout.fields] for seat in range(game.players)]
        self._own_piles = [field.name for field in self.layout.fields if field.is_own_pile]
        self._seats = [[self.flags["always"], self.flags[f"it is Seat {seat + 1}"]] for seat in range(game.players)]

    def codes(self, explain: Callable[[Any], Iterable[Fact]]) -> Codes:
        return Codes(self.meanings, explain)

    def features(self, code: int) -> list[tuple[str, float]]:
        if code not in self._features:
            self._features[code] = [feature for fact in self.meanings[code] for feature in features_of(fact)]
        return self._features[code]

    def _place(self, name: str, seat: int, is_board: bool = False, is_own: bool = False) -> Place:
        if (name, seat) not in self._places:
            self._places[name, seat] = Place(self, name, seat, is_board, is_own)
        return self._places[name, seat]

    def _sides(self, field: Field, seat: int) -> Sides:
        def places(of: Field, counted: str = "") -> tuple[Place, Place]:
            name = counted + spoken(of.name)
            if not of.by_seat:
                return (self._place(name, seat, of.is_board),) * 2
            return self._place(f"its {name}", seat, of.is_board, True), self._place(
                f"rivals' {name}", seat, of.is_board
            )

        pool = next((each for each in self.layout.fields if each.name == field.pool), None)
        return Sides(field, *places(field), *(places(pool, "unseen ") if pool else (None, None)))

    def own_things(self, state: State) -> list[Any]:
        """The names in the deciding seat's own piles, as `moves` counts them where the piles are plain lists."""
        things: list[Any] = []
        for name in self._own_piles:
            pile = getattr(state, name)[state.seat]
            things += pile if type(pile) is list and (not pile or type(pile[0]) in _SIMPLE) else self._names_in(pile)
        return things

    def _names_in(self, pile: Any) -> list[Any]:
        bag = self._place("", 0).read(pile, [])
        return list(Counter(bag).elements()) if is_counts(bag) else bag if isinstance(bag, list) else []

    def position(self, state: State) -> tuple[list[int], list[tuple[Place, Bag]]]:
        """Its codes, and the piles in which a move's parts can be counted."""
        seat, fields = state.seat, vars(state)
        codes, bags = [*self._seats[seat], self.amounts["turn", state.turn]], []
        for field, own, rival, own_pool, rival_pool in self.sides[seat]:
            value = fields.get(field.name)
            parts: Any = [(seat, value)]
            if field.by_seat and isinstance(value, list | dict):
                parts = value.items() if isinstance(value, dict) else enumerate(value)
            for holder, part in parts:
                place, pool = (own, own_pool) if holder == seat else (rival, rival_pool)
                if field.secrecy in ("open", "private" if holder == seat else "outward"):
                    if bag := place.read(part, codes):
                        bags.append((place, bag))
                else:
                    codes.append(place.sizes[len(part) if type(part) is list else size_of(part) or 0])
                    # Only the sum over a pool is known, so a rival's unseen piles are not counted one by one.
                    if pool and (bag := pool.count(part, codes)) and holder == seat and pool.is_own:
                        bags.append((pool, bag))
        return codes, bags

    def moves(self, moves: Sequence[Move], bags: list[tuple[Place, Bag]], seat: int) -> list[list[int]]:
        """For each move: what it is, and how many of each of its parts lie in each pile."""
        offer = self._offers.get(key := tuple(moves)) or self._offer(key)
        codes = [[code] for code in offer.codes]
        names, roles, columns, owned = offer.names, offer.roles, [], []
        for place, bag in self._with_links(bags, offer, codes) if self.layout.table_facts.links else bags:
            counts = list(map(bag.count, names) if type(bag) is list else map(bag.get, names, repeat(0)))  # type: ignore[union-attr]
            if any(counts):
                columns.append(map(place.joins.__getitem__, zip(roles, counts, strict=True)))
                if place.is_own and (type(bag) is list or is_counts(bag)):
                    owned.append(counts)
            if place.is_board and type(bag) is list and int in map(type, names):
                there = [bag[name] if type(name) is int and 0 <= name < len(bag) else 0 for name in names]
                columns.append(
                    map(
                        place.within("the place of that number in {}").joins.__getitem__, zip(roles, there, strict=True)
                    )
                )
        if owned:
            columns.append(
                map(self._owned.__getitem__, zip(roles, names, map(sum, zip(*owned, strict=True)), strict=True))
            )
        for at, found in zip(offer.moves, zip(*columns, strict=True), strict=False):
            codes[at] += found
        return codes

    def for_a_plan(self, state: State, moves: Sequence[Move]) -> list[list[int]]:
        """Of each move, only what a plan goes by: what it is, the turn, and how many of its one part are owned."""
        offer, owned = self._offers.get(key := tuple(moves)) or self._offer(key), self.own_things(state)
        codes = [[code, self.timed[move, state.turn]] for code, move in zip(offer.codes, moves, strict=True)]
        for name, role, at in zip(offer.names, offer.roles, offer.moves, strict=True):
            codes[at].append(self._owned[role, name, owned.count(name)])
        return codes

    def _with_links(
        self, bags: list[tuple[Place, Bag]], offer: _Offer, codes: list[list[int]]
    ) -> list[tuple[Place, Bag]]:
        """Adds how much of what a part lists is in each pile; and returns, too, what each pile's rows list, as piles."""
        links, more = self.layout.table_facts.links, list[tuple[Place, Bag]]()
        listing = [
            (at, role, links[name])
            for name, role, at in zip(offer.names, offer.roles, offer.moves, strict=True)
            if name in links
        ]
        for place, bag in bags:
            held = set(bag)
            for at, role, wanted in listing:
                if found := sum(map(held.__contains__, wanted)):
                    codes[at].append(place.within("{}, of what it lists").joins[role, found])
                    codes[at].append(
                        place.within("{}, as tenths of what it lists").joins[role, 10 * found // len(wanted)]
                    )
            if listed := [name for each in bag if each in links for name in links[each]]:
                more.append((place.within("what {} list"), listed))
        return bags + more

    def _offer(self, moves: tuple[Move, ...]) -> _Offer:
        if len(self._offers) > _MOST_OFFERS:
            self._offers.clear()
        offer = self._offers[moves] = _Offer([self._moves[move] for move in moves], [], [], [])
        for at, move in enumerate(moves):
            verb, parts = verb_and_parts(move)
            is_whole = verb != "choose" and (isinstance(move, str) or (len(parts) == 1 and is_number(parts[0])))
            for role, part in [*zip(roles_of(verb, len(parts)), parts, strict=True), *[("the move", move)] * is_whole]:
                offer.names.append(name_in(part))
                offer.roles.append(role)
                offer.moves.append(at)
        return offer

    def _of_move(self, move: Move) -> Iterator[Fact]:
        (verb, parts), table_facts = verb_and_parts(move), self.layout.table_facts
        yield Fact(identity(move))
        yield Fact(kind_of(verb))
        for role, part in zip(roles_of(verb, len(parts)), parts, strict=True):
            yield from table_facts.of_value(f"{role}:", part, -1)
            yield from [Fact(f"{role}: is {plain(part)}")] * (is_number(part) or type(part) is tuple)
            yield from [Fact(f"{role}: things listed", len(table_facts.links.get(part, ())), "amount")] * (
                part in table_facts.links
            )
        if isinstance(move, str) and move in table_facts.rows:
            yield from table_facts.of_value("the move:", move, -1)

    def _of_owned(self, owned: tuple[str, Any, int]) -> list[Fact]:
        role, name, count = owned
        return [
            Fact(f"{role}: number owned", count, "amount"),
            owned_fact(role, name, count),
        ] * bool(count)


def roles_of(verb: str, parts: int) -> list[str]:
    return [verb] if parts == 1 else [f"{verb}, part {at + 1}" for at in range(parts)]


def identity(move: Move) -> str:
    return f"the move is {plain(move)}"


def kind_of(verb: str) -> str:
    return f"the move is to {verb}"


def by_turn(move: Move) -> str:
    return f"the move is {plain(move)}, by the turn"


def owned_fact(role: str, name: Any, count: int) -> Fact:
    return Fact(f"{role} {plain(name)}: owned", count, "amount")
