"""Finding a game's outline from trial games. These are guesses, and they only choose what a bot looks at."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from designkit.bots.facts import TableFacts, is_number
from designkit.bots.values.network import SEAT
from designkit.bots.values.outline import CONTENTS, ORDER, SIZE, Outline
from designkit.bots.values.things import is_atom, plain_data, traits_of, word
from designkit.learning.values.boards import grids_in, maps_in
from designkit.learning.values.built_piles import with_built_piles
from designkit.learning.values.kept_piles import with_kept_piles
from designkit.learning.values.move_kinds import Step, order_matters, some_of, with_kinds_of_move
from designkit.rules.chance import BITS
from designkit.rules.dealer import Dealer, in_order
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game, has_secrets
from designkit.rules.parts import fields_of, is_record, parts_of
from designkit.rules.payoff import opening_sides
from designkit.rules.sampling import sample_dealer
from designkit.rules.secrets import has_entry_a_seat, seat_fields, things_in
from designkit.rules.state import State, copied, fields_in, frozen

_GAMES, _STEPS_A_GAME, _STEPS, _READ = 30, 400, 1500, 250
_MOST_LABELS, _MOST_BLOCKS, _MOST_PLACES = 12, 20, 400
_SPLITS = (r"(.+)[ _:-]([^ _:-]+)", r"(\D+)(\d+)", r"(\d+)(\D+)", r"(.+)(.)", r"(.)(.+)")


class _Noting(Dealer):
    """Keeps the names that it is asked to draw from, in the order in which the rules list them."""

    def __init__(self, number: int, names: dict[str, None]) -> None:
        self.dealer, self.names, self.draws = sample_dealer(number), names, 0

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        self.draws += 1
        if self.draws < 4 or self.draws % 16 == 0:
            self.names.update(dict.fromkeys(option for option in options[:_MOST_PLACES] if type(option) is str))
        return self.dealer.pick(verb, options, weights)


def _trial_steps(game: Game, names: dict[str, None]) -> list[Step]:
    steps: list[Step] = []
    for number in range(_GAMES):
        dealer, pick = _Noting(number, names), sample_dealer(number + _GAMES).numbers
        with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
            state = game.setup(dealer)
            for _ in range(_STEPS_A_GAME if len(steps) < _STEPS else 0):
                moves, before, draws = in_order(game.moves(state)), state.copy(), dealer.draws
                type(game).play(game, state, move := moves[pick() * len(moves) >> BITS], dealer)
                vars(state).pop("_memory", None)
                steps.append(Step(before, moves, move, state.copy(), dealer.draws > draws))
                if state.outcome is not None:
                    break
    return steps


def _is_comparable(value: Any) -> bool:
    with contextlib.suppress(Exception):
        return (copied(value) == value) is True
    return False


def _known(seen: Any, guessed: Any) -> int:
    if frozen(seen) == frozen(guessed):
        return ORDER
    return CONTENTS if Counter(map(frozen, things_in(seen))) == Counter(map(frozen, things_in(guessed))) else SIZE


def _fields(game: Game, states: list[State]) -> dict[str, list[int]]:
    """What a seat knows of a field is what stays the same when its secrets are dealt again."""
    first, dealer = states[0], sample_dealer()
    names = [name for name in fields_in(first) if name not in ("outcome", first._sealed_field)]
    names = [name for name in names if all(hasattr(state, name) for state in states)]
    if isinstance(first, PhasedState):  # These follow from the rest.
        names = [name for name in names if name not in ("waiting", "began_round", "next_phase")]
    seated = seat_fields(game, first)
    seated &= {
        name
        for name in names
        if isinstance(value := getattr(first, name), dict) or has_entry_a_seat(value, game.players)
    }
    fields = {name: [ORDER] * (1 + (name in seated)) for name in names}
    for state in states if has_secrets(game, first) else ():
        game.redeal(guess := state.copy(), state.seat, dealer)
        for name, known in fields.items():
            seen, guessed = getattr(state, name), getattr(guess, name)
            for seat, part in (parts_of(seen) or ()) if name in seated else [(state.seat, seen)]:
                level = _known(part, guessed[seat] if name in seated else guessed)
                known[seat != state.seat] = min(known[seat != state.seat], level)
    for name, each in first._declared.items():  # A deck's contents follow from all the rest.
        if each.kind == "hidden" and name not in seated:
            fields[name] = [SIZE]
    return fields


class Shapes(NamedTuple):
    lists: dict[str, list[Any]]
    """By path, those that were met."""
    keys: dict[str, set[Any]]
    atoms: dict[str, set[Any]]


def _shapes(values: dict[str, list[Any]]) -> tuple[Shapes, list[str]]:
    """With the paths of the lists that have places."""
    shapes, places, level = Shapes({}, {}, {}), [], values
    while level:
        inner: dict[str, list[Any]] = defaultdict(list)
        for path, met in level.items():
            lists = [
                value for value in met if isinstance(value, list | tuple | set | frozenset) or hasattr(value, "maxlen")
            ]
            shapes.atoms[path] = {value for value in met if is_atom(value)}
            if lists and _has_places(lists):
                places.append(path)
                inner[f"{path}/*"] += [part for each in lists for part in each]
            if lists:
                shapes.lists[path] = lists
            for value in met:
                is_a_record = is_record(type(value)) and not isinstance(value, tuple)
                for key, part in (
                    value if isinstance(value, dict) else fields_of(value) if is_a_record else {}
                ).items():
                    shapes.keys.setdefault(path, set()).add(key)
                    inner[f"{path}/{key if type(key) is str else '*'}"].append(part)
        level = inner
    return shapes, places


def _is_sorted(pile: Any) -> bool:
    with contextlib.suppress(TypeError):
        return list(pile) == sorted(pile)
    return False


def _has_places(lists: list[Any]) -> bool:
    """A hand or a market may always be full, and dice sorted, and yet their places mean nothing."""
    sizes = set(map(len, lists))
    if len(sizes) > 1 or not 0 < min(sizes) <= _MOST_PLACES or any(isinstance(each, set | frozenset) for each in lists):
        return False
    items = [item for each in lists for item in each]
    if any(item is None or isinstance(item, list | dict) for item in items):
        return True
    is_sorted = min(sizes) > 2 and len(set(map(frozen, lists))) > 2 and all(map(_is_sorted, lists))
    return not is_sorted and (
        all(isinstance(item, int | float) for item in items) or 2 * len(set(map(frozen, items))) <= min(sizes)
    )


def _name_parts(names: list[str], in_order_listed: dict[str, None]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Where names are all the pairs of two lists, such as ranks and suits. A long list's order is taken as its rank."""
    names = list(dict.fromkeys([*(name for name in in_order_listed if name in names), *sorted(names)]))
    for pattern in _SPLITS:
        parts = {name: found.groups() for name in names if (found := re.fullmatch(pattern, name))}
        lists = [list(dict.fromkeys(side)) for side in zip(*parts.values(), strict=True)]
        if len(parts) < max(6, 0.7 * len(names)) or not 1 < min(map(len, lists)) <= 1.5 * len(parts) / max(
            map(len, lists)
        ):
            continue
        for name, pair in parts.items():
            traits: dict[str, Any] = {}
            for side, part, listed in zip(("start", "end"), pair, lists, strict=True):
                if all(map(str.isdecimal, listed)):
                    traits[side] = int(part)
                else:
                    traits[side] = listed.index(part) + 1 if len(listed) == max(6, *map(len, lists)) else part
            yield name, traits
        return


def _families(label_sets: list[tuple[str, set[str]]]) -> list[list[str]]:
    """Sets of labels that are met in more than one field, those in the most first."""
    merged: list[tuple[set[str], set[str]]] = []
    for path, labels in label_sets:
        if 2 <= len(labels) <= _MOST_LABELS:
            alike = [each for each in merged if len(each[1] & labels) > 1]
            merged = [each for each in merged if each not in alike]
            fields = {path.partition("/")[0]}.union(*(each[0] for each in alike))
            merged.append((fields, labels.union(*(each[1] for each in alike))))
    ranked = sorted(merged, key=lambda each: (-len(each[0]), sorted(each[1])))
    return [sorted(labels) for fields, labels in ranked if len(fields) > 1 and len(labels) <= _MOST_LABELS]


def _are_ranked(things: list[Any], tables: TableFacts, name_parts: dict[str, Any]) -> bool:
    """Whether each has just one number, as a playing card has."""
    return {sum(map(is_number, traits_of(thing, tables, name_parts).values())) for thing in things} == {1}


def _decks_of(hands: str, fields: dict[str, list[int]], things: dict[str, list[Any]]) -> list[str]:
    held = set(map(frozen, things[hands]))
    return [name for name in fields if fields[name] == [SIZE] and held & set(map(frozen, things.get(name, ())))]


def _indexed(shapes: Shapes, places: list[str], fields: dict[str, list[int]]) -> dict[str, list[str]]:
    """Lists of one length, whose places may be the same things: the rows of a player's board, say."""
    alike: dict[str, list[str]] = defaultdict(list)
    for path in places:
        if path in fields and 2 <= (size := len(shapes.lists[path][0])) <= _MOST_LABELS:
            alike[f"{SEAT if len(fields[path]) > 1 else 'open'} places {size}"].append(path)
    return {kind: paths for kind, paths in alike.items() if len(paths) > 1 or kind.startswith(SEAT)}


@lru_cache(maxsize=16)
def outline_of(game: Game) -> Outline:
    listed, tables = dict[str, None](), TableFacts(game)
    steps = _trial_steps(game, listed)
    states = [step.before for step in some_of(steps, _READ)] or [game.setup(sample_dealer())]
    fields = _fields(game, states)
    opaque = [name for name in fields if not all(_is_comparable(getattr(state, name, None)) for state in states[::9])]
    values = {name: [getattr(state, name, None) for state in states] for name in fields}
    values |= {name: list(map(plain_data, values[name])) for name in opaque}
    grids = grids_in(game, steps, {name: met for name, met in values.items() if fields[name] == [ORDER]}, opaque)
    for name in [name for name, known in fields.items() if len(known) > 1]:
        values[name] = [part for value in values[name] for _, part in parts_of(value) or ()]
    shapes, places = _shapes({name: met for name, met in values.items() if name not in grids})
    piles = {path: lists for path, lists in shapes.lists.items() if path not in places}
    things = {
        path: list({frozen(thing): thing for each in lists for thing in each}.values()) for path, lists in piles.items()
    }
    name_parts: dict[str, Any] = {}
    for each in sorted(things.values(), key=len):
        name_parts |= _name_parts([thing for thing in each if type(thing) is str and thing not in tables.rows], listed)
    label_sets = [(path, keys) for path, keys in shapes.keys.items() if all(type(key) is str for key in keys)]
    numbers: dict[tuple[str, str], set[Any]] = {(path, ""): atoms - {None, -1} for path, atoms in shapes.atoms.items()}
    for path, each in things.items():
        by_trait = defaultdict(set)
        for name, value in (trait for thing in each for trait in traits_of(thing, tables, name_parts).items()):
            by_trait[name].add(value)
        numbers |= {(path, name): met for name, met in by_trait.items()}
        if max(fields[path.partition("/")[0]]) > SIZE:
            are_shared = (met for name, met in by_trait.items() if not name or 3 * len(met) <= len(each))
            label_sets += [(path, met) for met in are_shared if not any(map(is_number, met))]
    families: dict[str, list[str]] = {}
    indexed = _indexed(shapes, places, fields)
    maps = maps_in(game, tables, shapes.keys, things, fields)
    towns = {tables.rows[route][end] for plan in maps for route in plan["routes"] for end in plan["ends"]}
    candidates = {kind: list(map(word, range(len(shapes.lists[paths[0]][0])))) for kind, paths in indexed.items()}
    candidates |= {
        f"family {at}": labels for at, labels in enumerate(_families(label_sets)) if towns.isdisjoint(labels)
    }
    room = _MOST_BLOCKS
    for kind, labels in candidates.items():
        if (blocks := len(labels) * (game.players if kind.startswith(SEAT) else 1)) <= room:
            families[kind], room = labels, room - blocks
    seats = set(range(game.players))
    holds_seats = [path for (path, _), met in numbers.items() if met == seats and bool not in map(type, met)]
    sides = opening_sides(game)
    offsets = {tuple(sorted((other - seat) % game.players for other in side)) for side in sides for seat in side}
    # The steps that are waiting are in order, and rules may never come to an end if they are turned round.
    with_piles = {path.partition("/")[0] for path in piles}
    ordered = {name for name in with_piles if name in PhasedState._FLOW or order_matters(game, name, steps)}
    outline = Outline(
        fields,
        opaque,
        places,
        [path for path in piles if path.partition("/")[0] in ordered],
        [path for path, lists in piles.items() if isinstance(lists[0], tuple) and len(set(map(len, lists))) > 1],
        name_parts,
        families,
        {path: kind for kind, paths in indexed.items() if kind in families for path in paths},
        sorted({path.partition("/")[0] for path in holds_seats} - {"seat"}) if game.players > 1 else [],
        grids,
        maps,
        list(offsets.pop()[1:]) if len(offsets) == 1 else [],
        has_chance=any(step.drew for step in steps) or has_secrets(game, states[0]),
    )
    open_piles = [
        name for name in fields if name in ordered - {*opaque, *PhasedState._FLOW} and min(fields[name]) == ORDER
    ]
    hands = [name for name in things if fields.get(name) == [ORDER, SIZE] and name not in opaque]
    decks = {name: _decks_of(name, fields, things) for name in hands}
    ladders = [
        {"hands": name, "piles": open_piles, "decks": decks[name]}
        for name in hands
        if open_piles and _are_ranked(things[name], tables, name_parts)
    ]
    outline = with_built_piles(game, outline._replace(ladders=ladders), states, decks)
    return with_kinds_of_move(game, with_kept_piles(game, outline, steps), steps)
