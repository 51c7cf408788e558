"""Reading one place in a state: a number, a name, a pile, or something with places of its own."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.facts import TableFacts, is_number
from designkit.bots.values.network import MAIN, SEAT, Block, Feature, Network, View, amount, flag
from designkit.bots.values.outline import ORDER, SIZE, Outline
from designkit.bots.values.things import Traits, is_atom, name_of, sets_and_runs, traits_of, word
from designkit.rules.game import Game
from designkit.rules.parts import ATOMS, fields_of, is_record
from designkit.rules.secrets import is_piles, size_of
from designkit.rules.state import frozen

_PILES = list, set, frozenset, deque, tuple
_COUNTED_APART, _MEASURED_TRAITS, _A_TALLY = 5, 2, 0.5
_MOST_ROWS, _MOST_KEYS = 500, 8000


class Glossary:
    """What all the spots of a game share."""

    def __init__(self, game: Game, outline: Outline) -> None:
        self.game, self.outline, self.tables, self.players = game, outline, TableFacts(game), game.players
        self.network = Network(outline, game.players)
        self.places, self.ordered = set(outline.places), set(outline.ordered)
        named = (kind for kind in outline.families if kind not in outline.indexed.values())
        self.blocks = {label: Block(kind, label) for kind in named for label in outline.families[kind]}
        self._traits: dict[Hashable, Traits] = {}

    def traits(self, key: Hashable, thing: Any) -> Traits:
        typed: Any = type(thing), key
        if typed not in self._traits:
            self._traits[typed] = traits_of(thing, self.tables, self.outline.traits)
        return self._traits[typed]


class Spot:
    """`context` are more views, for its number or its size. With a `viewer`, numbers are also read as seats."""

    def __init__(
        self,
        glossary: Glossary,
        path: str,
        views: list[View],
        known: int,
        context: tuple[View, ...] = (),
        viewer: int | None = None,
    ) -> None:
        self.glossary, self.path, self.views, self.known, self.viewer = glossary, path, views, known, viewer
        self._wide, self._has_places = [*views, *context], path in glossary.places
        self._is_ordered = known == ORDER and path in glossary.ordered
        self._closest = views if views[-1].block.kind in (MAIN, SEAT) else views[-1:]
        """A pile's details are told only to its own label's block, if it has one."""
        self._takes_tuples = path in glossary.outline.tuple_piles
        self._parts, self._facts, self._groups = Answers(self._part), Answers(self._fact), Answers(self._group)
        self._things: dict[Hashable, tuple[str, Traits, list[Any], bool]] = {}
        self._codes: dict[Hashable, list[int]] = {}
        self._rows: dict[Hashable, int] = {}
        glossary.network.caches.append(self._rows)

    def _part(self, key: Any) -> "Spot":
        glossary, label, is_index = self.glossary, word(key), self._has_places and type(key) is int
        views, block = [view.named(label) for view in self.views], glossary.blocks.get(label)
        if is_index and (kind := glossary.outline.indexed.get(self.path)):
            own = next((view for view in self.views if view.block.kind == SEAT), self.views[0])
            views.append(View(Block(kind, label, own.block.seat), own.name))
        elif block and all(view.block.kind != block.kind for view in views):
            views.append(View(block, self.views[0].name))
        path = f"{self.path}/{'*' if is_index or type(key) is not str else label}"
        return Spot(glossary, path, views, self.known, viewer=self.viewer)

    def _parts_in(self, value: Any) -> Any:
        """None for what is read whole."""
        kind = type(value)
        if kind in ATOMS or (kind is list and not self._has_places):
            return None
        if self.known == SIZE and not is_piles(value):
            return None
        if isinstance(value, dict):
            return value.items()
        if isinstance(value, list | tuple) and self._has_places:
            return enumerate(value)
        return fields_of(value).items() if is_record(kind) and not isinstance(value, tuple) else None

    def codes(self, value: Any) -> list[int]:
        if (parts := self._parts_in(value)) is None:
            return self._whole(self._key(value), value)
        return [code for key, part in parts for code in self._parts[key].codes(part)]

    def row(self, value: Any) -> int:
        if (parts := self._parts_in(value)) is not None:
            spots = self._parts
            return sum([spots[key].row(part) for key, part in parts])
        if (row := self._rows.get(key := self._key(value))) is None:
            if len(self._rows) > _MOST_ROWS:
                self._rows.clear()
            row = self._rows[key] = sum(map(self.glossary.network.rows.__getitem__, self._whole(key, value)))
        return row

    def change(self, new: Any, old: Any) -> int:
        spots, kind, total = self._parts, type(new), 0
        if kind is not type(old) or self.known == SIZE:
            return self.row(new) - self.row(old)
        if kind is list and self._has_places and len(new) == len(old):
            for at, part in enumerate(new):
                if part != old[at]:
                    total += spots[at].change(part, old[at])
            return total
        if kind is not dict:
            return self.row(new) - self.row(old)
        for key, part in new.items():
            if key not in old:
                total += spots[key].row(part)
            elif part != old[key]:
                total += spots[key].change(part, old[key])
        return total - sum([spots[key].row(old[key]) for key in old.keys() - new.keys()])

    def _key(self, value: Any) -> Hashable:
        if self.known == SIZE:
            return size_of(value)
        if type(value) in ATOMS:
            return value
        try:
            hash(key := tuple(value) if type(value) is list else value)
        except TypeError:
            return frozen(value)
        return key

    def _whole(self, key: Hashable, value: Any) -> list[int]:
        if (codes := self._codes.get(key)) is None:
            if self.known == SIZE:
                codes = [self._facts["size", key or 0]]
            elif isinstance(value, _PILES) and (not isinstance(value, tuple) or self._takes_tuples):
                codes = self._pile(sorted(value, key=word) if isinstance(value, set | frozenset) else list(value))
            else:
                codes = [self._facts["is", self._thing(value)]]
            if len(self._codes) > _MOST_KEYS:
                self._codes.clear()
                self._groups.clear()
            self._codes[key] = codes
        return codes

    def _thing(self, thing: Any) -> Hashable:
        key = thing if type(thing) in ATOMS else frozen(thing)
        if key not in self._things:
            traits, taken = self.glossary.traits(key, thing), {view.block.kind for view in self.views}
            blocks = (self.glossary.blocks.get(value) for value in traits.values())
            labels = list(dict.fromkeys(block for block in blocks if block and block.kind not in taken))
            self._things[key] = (
                name_of(thing),
                traits,
                labels,
                is_atom(thing) and "number" in traits and len(traits) == 1,
            )
        return key

    def _pile(self, items: list[Any]) -> list[int]:
        facts, known = self._facts, self._things
        things = [item if type(item) in ATOMS and item in known else self._thing(item) for item in items]
        codes = [facts["size", len(things)], *[facts["has", thing, n] for thing, n in Counter(things).items()]]
        if not things:
            return codes
        groups: dict[Block | None, list[Hashable]] = {}
        for thing in things:
            for block in known[thing][2] or [None] * known[thing][3]:
                groups.setdefault(block, []).append(thing)
        for block, group in groups.items():
            codes += self._groups[block, tuple(group), self._is_ordered and group[-1] == things[-1]]
        if self._is_ordered:
            codes += facts["first", things[0]], facts["last", things[-1]]
        return codes

    def _group(self, key: tuple[Block | None, tuple[Hashable, ...], bool]) -> list[int]:
        """Things of one label, or plain numbers."""
        block, things, has_the_last = key
        traits = [self._things[thing][1] for thing in things]
        figures: dict[Any, float] = {"count": len(things)} if block else {}
        for name in [name for name, value in traits[0].items() if is_number(value)][:_MEASURED_TRAITS]:
            numbers = [each[name] for each in traits if is_number(each.get(name))]
            figures |= {f"total {name}": sum(numbers), f"top {name}": max(numbers), f"low {name}": min(numbers)}
            if has_the_last and numbers[-1] == max(numbers):
                figures[f"last has top {name}"] = 1
            figures |= {} if block else sets_and_runs(numbers)
        return [self._facts["group", block, name, figure] for name, figure in figures.items()]

    def _fact(self, fact: tuple[Any, ...]) -> int:
        kind, *details = fact
        if kind == "size":
            features = amount(self._wide, "size", details[0])
        elif kind == "group":
            features = amount([View(details[0], self.views[0].name)] if details[0] else self._closest, *details[1:])
        else:
            features = self._held(*details) if kind == "has" else self._single(kind, details[0])
        return self.glossary.network.code(features)

    def _as_seats(self, traits: Traits) -> Traits:
        viewer, players = self.viewer, self.glossary.players
        seats = {name: value for name, value in traits.items() if type(value) is int and 0 <= value < players}
        return (
            {} if viewer is None else {f"{name} seat": f"+{(seat - viewer) % players}" for name, seat in seats.items()}
        )

    def _single(self, place: str, thing: Hashable) -> Iterator[Feature]:
        name, traits, blocks, _ = self._things[thing]
        views = self._wide if place == "is" else self._closest
        labelled = [View(block, self.views[0].name) for block in blocks]
        yield from flag(labelled, place)
        if len(traits) > 1:
            yield from flag(self.views, f"{place} {name}")
        for trait, value in (traits | self._as_seats(traits)).items():
            if is_number(value):
                yield from amount([*views, *labelled], f"{place} {trait}", value)
            else:
                yield from flag(views, f"{place} {trait} {value}")

    def _held(self, thing: Hashable, count: int) -> Iterator[Feature]:
        name, traits, blocks, _ = self._things[thing]
        # A seat's pieces go from pile to pile, and owning one may matter more than where it lies.
        anywhere = [View(view.block, "anywhere") for view in self.views if view.block.kind == SEAT]
        for number in range(min(count, _COUNTED_APART)):
            yield from flag(self.views, f"has {name} >{number}", 0.7)
        yield from flag([*self.views, *anywhere], f"has {name}", _A_TALLY * count**0.8)
        for trait, value in (traits | self._as_seats(traits)).items():
            if is_number(value):
                yield from flag([*self.views, *anywhere], f"sum of {trait}", count * max(-2, min(2, value / 8)))
            elif trait:
                yield from flag(self.views, f"with {trait} {value}", _A_TALLY * count**0.8)
        for block in blocks:
            rest = [value for value in traits.values() if value not in (block.label, name)][:2]
            yield from flag([View(block, self.views[0].name)], f"has {rest}", count**0.8)


def main_view(name: str) -> View:
    return View(Block(MAIN), name)
