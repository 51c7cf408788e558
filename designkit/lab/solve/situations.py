"""A solved game's situations, as the deciding seat sees them."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from designkit.base.words import capital, listed, percent, plain, spoken
from designkit.bots.recall import Step, told_of
from designkit.rules.parts import parts_of, walk
from designkit.rules.secrets import Hidden, seen_by
from designkit.solving.secret_play import SecretPlay
from designkit.solving.solution import Solution

_MOST_MOVES_TOLD = 8
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Option(NamedTuple):
    move: Any
    label: str
    chance: float
    worth: float
    cost: float
    is_a_bluff: bool


class Situation(NamedTuple):
    seat: int
    comes_up: float
    """Times a game, with best play."""
    words: str
    """As in "with Jack, after Check"."""
    options: list[Option]

    @property
    def made(self) -> list[Option]:
        """The commonest first."""
        return sorted((each for each in self.options if each.chance >= 0.005), key=lambda each: -round(each.chance, 6))

    @property
    def is_a_toss_up(self) -> bool:
        return len(self.made) > 1 and len({round(each.chance, 9) for each in self.made}) == 1


def how_often(chance: float) -> str:
    simple = Fraction(chance).limit_denominator(10)
    if chance >= 0.995:
        return "always"
    if not 0 < simple < 1 or abs(simple - chance) > 0.02:
        return f"{percent(chance)} of the time"
    about = "about " * (abs(simple - chance) > 1e-4)
    if simple.denominator == 2:
        return f"{about}half of the time"
    return f"{about}{_NUMBERS[simple.numerator]} time{'s' * (simple.numerator > 1)} in {_NUMBERS[simple.denominator]}"


def quoted(label: str) -> str:
    """A label such as 2 5 would be lost in a sentence."""
    return label if label[:1].isalpha() else f'"{label}"'


def steps_to(solution: Solution, situation: int) -> tuple[list[Step], int]:
    """A way to it from set-up, and how many of those steps came before anything that is still secret."""
    model, listing = solution.model, solution.graph.listing
    if not isinstance(model, SecretPlay):
        return (steps := listing.way_to(int(model.position[situation]))), len(steps)
    (_, root), *rest = model.stages.path_to(situation)
    return listing.along(steps := listing.way_to(root), rest), len(steps)


def options_of(solution: Solution, situation: int, state: Any) -> list[Option]:
    """In the order in which the game offers them."""
    model, game, numbers = solution.model, solution.game, solution.graph.listing.moves
    places = {model.move[at]: at for at in range(*model.first_option[situation : situation + 2])}
    figures = solution.policy, solution.worths, solution.costs, solution.bluffs
    offered = ((move, places.get(numbers.get(move, -1))) for move in game.moves(state))
    return [
        Option(move, str(game.label(state, move)), *(each[at].item() for each in figures))
        for move, at in offered
        if at is not None
    ]


def _seen(solution: Solution, steps: list[Step], since: int) -> tuple[str, dict[str, str], bool]:
    """What the seat holds and has heard; the other fields that it sees; and whether the moves go back to set-up."""
    game, listing, state = solution.game, solution.graph.listing, steps[-1].after
    is_short = len(steps) <= _MOST_MOVES_TOLD + 1 and len(listing.starts) == 1
    if (
        is_short
        and not listing.has_secrets
        and all(len(listing.ways(before, move)) == 1 for before, move, *_ in steps if before)
    ):
        since = 1  # The moves tell all.
    moves = []
    for at, (before, move, after, _) in enumerate(steps):
        if before and at >= since:
            secret = before.seat != state.seat and told_of(game, before, move, after)
            moves += [] if secret == "Chooses in secret" else [quoted(secret or str(game.label(before, move)))]
    holding, heard = listing.holding_in(state), ", then ".join(moves)
    fields, first = (seen_by(game, each, state.seat) for each in (state, steps[0].after))
    own = {
        name for name, each in state._declared.items() if each.kind in ("private", "sealed") and each.seen_by == "owner"
    }
    skipped = {"seat", "outcome", "turn", *own, *getattr(state, "_FLOW", ())} - {"round", "phase"}
    rest = {
        name: plain(value) for name, value in fields.items() if name not in skipped and not isinstance(value, Hidden)
    }
    rest = {name: words for name, words in rest.items() if len(listing.starts) > 1 or words != plain(first.get(name))}
    known = [part.known for name in own for part in walk(fields[name]) if isinstance(part, Hidden) and part.known]
    known += [
        part
        for name in own
        for seat, part in parts_of(fields[name]) or ()
        if seat != state.seat and part and not isinstance(part, Hidden)
    ]
    rest |= {"having seen": plain(known)} if known else {}
    lead = ", ".join(filter(None, [holding and f"with {holding}", heard and f"after {heard}"]))
    return lead, rest, since == 1


def _telling(rows: list[tuple[Any, dict[str, str]]]) -> list[str]:
    """The fewest fields that tell apart the situations which would otherwise read alike."""
    names: list[str] = []

    def distinct(more: list[str]) -> int:
        return len({(lead, *(fields.get(name) for name in more)) for lead, fields in rows})

    every = list(dict.fromkeys(name for _, fields in rows for name in fields))
    while distinct(names) < distinct(every):
        names.append(
            max(every, key=lambda name: (distinct([*names, name]), -sum(len(each.get(name, "")) for _, each in rows)))
        )
    return [name for name in every if name in names]


def commonest(solution: Solution, most: int) -> list[Situation]:
    """Of those that have a choice in them, and that best play comes to."""
    model, visits = solution.model, solution.visits[0]
    candidates = np.flatnonzero((model.sizes > 1) & (visits > 1e-9))
    chosen = candidates[np.argsort(-visits[candidates].round(9), kind="stable")[:most]].tolist()
    ways = [steps_to(solution, situation) for situation in chosen]
    seen = [_seen(solution, *way) for way in ways]
    seats, found = [steps[-1].after.seat for steps, _ in ways], []
    telling = _telling(
        [((seat, lead), fields) for seat, (lead, fields, is_told) in zip(seats, seen, strict=True) if is_told]
    )
    for situation, (steps, _), seat, (lead, fields, is_told) in zip(chosen, ways, seats, seen, strict=True):
        names = [name for name in fields if not is_told or (name in telling and fields[name] != plain(None))]
        shown = "; ".join(f"{spoken(name)} {fields[name]}" for name in names)
        words = ", ".join(filter(None, [lead, shown and f"at {shown}"])) or (
            "at the start" if len(steps) == 1 else "as at the start"
        )
        found.append(Situation(seat, float(visits[situation]), words, options_of(solution, situation, steps[-1].after)))
    return found


def never_right(solution: Solution, most: int) -> list[str]:
    """Sentences on the moves that lose something wherever they are offered: with any holding, or with a certain one."""
    model, listing = solution.model, solution.graph.listing
    situation = model.for_options(np.arange(len(model.position)))
    may_be_right = (solution.costs == 0) | np.isin(
        model.move, [listing.moves.get(move, -1) for move in listing.unfollowed]
    )
    weight = model.for_options(solution.visits[0]) * solution.costs
    holding = model.for_options(
        np.array(listing.holding_at)[model.position] if listing.has_secrets else 0 * model.position
    )

    def always_wrong(kind: Any) -> list[int]:
        """An option of each such kind, the dearest first."""
        _, first, which = np.unique(kind, return_index=True, return_inverse=True)
        lost, is_ever_right = np.bincount(which, weight), np.bincount(which, may_be_right) > 0
        return [int(first[at]) for at in np.argsort(-lost, kind="stable") if lost[at] > 0 and not is_ever_right[at]]

    def label(option: int) -> str:
        state = steps_to(solution, int(situation[option]))[0][-1].after
        return quoted(str(solution.game.label(state, list(listing.moves)[model.move[option]])))

    anywhere, holdings = always_wrong(model.move), list(listing.holdings)
    lines = (
        [f"{listed(map(label, anywhere), most=6)} {'is' if len(anywhere) == 1 else 'are'} never right."]
        if anywhere
        else []
    )
    others = (
        at
        for at in always_wrong(holding.astype(np.int64) * len(listing.moves) + model.move)
        if model.move[at] not in model.move[anywhere]
    )
    for option in (at for _, at in zip(range(most), others, strict=False) if holdings and holdings[holding[at]]):
        lines.append(capital(f"with {holdings[holding[option]]}, {label(option)} is never right."))
    return lines
