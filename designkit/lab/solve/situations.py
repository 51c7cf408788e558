"""A solved game's situations, as the deciding seat sees them."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from designkit.base.words import capital, listed, percent, quoted
from designkit.bots.recall import Step
from designkit.lab.solve.sightings import sighting, telling
from designkit.solving.secret_play import SecretPlay
from designkit.solving.solution import Solution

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
    """As in "holding Jack, after Check"."""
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


def steps_to(solution: Solution, situation: int) -> tuple[list[Step], int]:
    """A way to it from set-up, and how many of those steps came before anything that is still secret."""
    model, listing = solution.model, solution.graph.listing
    if not isinstance(model, SecretPlay):
        return (steps := listing.way_to(int(model.position[situation]))), len(steps)
    root, path = model.stages.path_to(situation)
    steps = listing.way_to(root) if root >= 0 else []
    return listing.along(steps, path), len(steps) or 1


def options_of(solution: Solution, situation: int, state: Any) -> list[Option]:
    """In the order in which the game offers them."""
    model, game, numbers = solution.model, solution.game, solution.graph.listing.moves
    places = model.options_by_move(situation)
    figures = solution.policy, solution.worths, solution.costs, solution.bluffs
    offered = ((move, places.get(numbers.get(move, -1))) for move in game.moves(state))
    return [
        Option(move, str(game.label(state, move)), *(each[at].item() for each in figures))
        for move, at in offered
        if at is not None
    ]


def _as_one(alike: list[Situation], words: str, doubt: float) -> list[Situation]:
    """Hands that differ only in their order are one, if each move is worth the same with all of them."""
    worths = [{option.label: option.worth for option in each.options} for each in alike]
    if any(
        each.keys() != worths[0].keys() or any(abs(each[label] - worths[0][label]) > doubt for label in each)
        for each in worths
    ):
        return alike
    total = sum(each.comes_up for each in alike)

    def chance(label: str) -> float:
        return (
            sum(each.comes_up * option.chance for each in alike for option in each.options if option.label == label)
            / total
        )

    options = [option._replace(chance=chance(option.label)) for option in alike[0].options]
    return [Situation(alike[0].seat, total, words, options if len(alike) > 1 else alike[0].options)]


def commonest(solution: Solution, most: int) -> list[Situation]:
    """Of those that have a choice in them, and that best play comes to. No two of a seat read alike."""
    model, visits = solution.model, solution.visits[0]
    candidates = np.flatnonzero((model.sizes > 1) & (visits > 1e-9))
    chosen = candidates[np.argsort(-visits[candidates].round(9), kind="stable")[:most]].tolist()
    ways = [steps_to(solution, situation) for situation in chosen]
    seen = [sighting(solution.graph.listing, *way) for way in ways]
    names, groups = telling(seen), defaultdict[tuple[int, str], list[Situation]](list)
    for situation, (steps, _), each in zip(chosen, ways, seen, strict=True):
        options = options_of(solution, situation, steps[-1].after)
        groups[each.seat, each.words(names, is_sorted=True)].append(
            Situation(each.seat, float(visits[situation]), each.words(names), options)
        )
    found = [
        each for (_, words), alike in groups.items() for each in _as_one(alike, words, 1e-3 * solution.graph.spread)
    ]
    namesakes, met = Counter(each[:3:2] for each in found), Counter[Any]()
    for at, one in enumerate(found):
        if namesakes[name := one[:3:2]] > 1:
            met[name] += 1
            found[at] = one._replace(words=f"{one.words} (case {met[name]} of {namesakes[name]})")
    return sorted(found, key=lambda each: -round(each.comes_up, 9))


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
        lines.append(capital(f"holding {holdings[holding[option]]}, {label(option)} is never right."))
    return lines
