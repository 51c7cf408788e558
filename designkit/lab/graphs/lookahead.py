"""The moves and luck that lie ahead of one position, as a viewer can know them, worked out only when asked for."""

import time
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple

from designkit.base.words import capital, listed, plain, spoken
from designkit.bots import ask
from designkit.lab.graphs.guessing import Guess
from designkit.play import turns
from designkit.play.expand import BlindDealer, Expansion, Way, after
from designkit.play.log import narrate
from designkit.rules.chance import stream
from designkit.rules.dealer import ScriptedDealer
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.secrets import declared_unseen, masked
from designkit.rules.state import State, fields_in, frozen

Path = tuple[tuple[Move, tuple[Any, ...]], ...]
"""Moves, each with what chance then gave."""
_GLANCES, _MOST_LISTED, _SAMPLES, _TRIES, _MOST_TURNS, _LONGEST_TURN = 10, 1300, 300, 20, 60, 60
_SECONDS_TO_ASK, _WORLDS = 0.06, 4


class Option(NamedTuple):
    """A move, or a run of moves by one seat, that ends where the turn passes or luck shows."""

    path: Path
    states: tuple[State, ...]
    """Before each move, and one way that it can be after the last."""
    is_lucky: bool

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(move for move, _ in self.path)


class Lookahead:
    def __init__(self, game: Game, guess: Guess | None, bot: Bot) -> None:
        self.game, self.guess, self.bot = game, guess, bot
        self.seat = guess.seat if guess else None

    def seen(self, state: State) -> dict[str, Any]:
        """With no seat, all but what is hidden from everyone."""
        if self.guess:
            return self.guess.seen(state)
        unseen = set.intersection(*(declared_unseen(state, seat) for seat in range(self.game.players)))
        return masked(state, unseen) if unseen else fields_in(state)

    def _look(self, state: State) -> Hashable:
        return frozen(self.seen(state))

    def _is_blind(self, state: State) -> bool:
        """Whether the viewer makes the move, not knowing what is hidden. A rival's move is of the guess that offered it."""
        return self.guess is not None and state.seat == self.seat

    def _world(self, state: State, number: int) -> State:
        if number and self._is_blind(state):
            self.game.redeal(state := state.copy(), state.seat, BlindDealer(stream(b"world", 0, number)))
        return state

    def _expansion(self, state: State, move: Move, first_world: int = 0) -> Expansion:
        action = partial(after, self.game, move)
        return Expansion(action, lambda at: self._world(state, first_world + at), self._look, bool(self.guess))

    def _then(self, so_far: Option, move: Move) -> Option:
        first = (luck := self._expansion(so_far.states[-1], move)).sampled(0)
        look = first.draws and self._look(first.result)
        is_lucky = bool(first.draws) and any(self._look(luck.sampled(at).result) != look for at in range(1, _GLANCES))
        return Option((*so_far.path, (move, first.draws)), (*so_far.states, first.result), is_lucky)

    def results(self, state: State, move: Move) -> tuple[list[Way], int]:
        """One for each that looks different, the likeliest first; and the size of the sample, or 0 if they are exact.

        They are sampled if they are too many to list, or if they turn on what is hidden.
        """

        def chances(each: Expansion) -> dict[Hashable, float]:
            return {look: round(way.probability, 9) for look, way in each.ways.items()}

        found = self._expansion(state, move).expand(_MOST_LISTED, _SAMPLES)
        worlds = (
            range(1, _WORLDS if len(found.ways) > 1 else _GLANCES) if found.listed and self._is_blind(state) else ()
        )
        others = (self._expansion(state, move, at).expand(_MOST_LISTED, 1) for at in worlds)
        if any(other.samples or chances(other) != chances(found) for other in others):
            list((found := self._expansion(state, move)).sample(_SAMPLES))
        return sorted(found.ways.values(), key=lambda way: -round(way.probability, 9)), found.samples

    def is_certain(self, option: Option) -> bool:
        """A glance can miss rare luck, so the last move is looked at in full before it is shown as certain."""
        (move, draws), state = option.path[-1], option.states[-2]
        return not option.is_lucky and (not (draws or self._is_blind(state)) or len(self.results(state, move)[0]) == 1)

    def result_labels(self, state: State, move: Move, ways: list[Way]) -> list[str]:
        """What the log would say of each and not of all; or where that does not tell them apart, what differs."""
        told = []
        for way in ways:
            dealer = ScriptedDealer(stream(b"sample", 0, 0), way.draws)
            result = after(self.game, move, way.before, dealer)
            lines = [line.told_to(self.seat) for line in narrate(self.game, dealer, state=result)]
            told.append(list(filter(None, [*lines, str(result.outcome or "")])))
        common = set.intersection(*map(set, told))
        labels = [" ".join(line for line in lines if line not in common).rstrip(".") for lines in told]
        drawn = [f"Draws {plain(way.draws[0])}" if len(way.draws) == 1 else "" for way in ways]
        for words in (labels, drawn):
            if len(set(words)) == len(ways) and all(words):
                return words
        looks, before = [self.seen(way.result) for way in ways], self.seen(state)
        names = [
            name
            for name in looks[0]
            if len({frozen(look[name]) for look in looks}) > 1 and name not in ("seat", "turn", "outcome")
        ]
        parts = [[f"{spoken(name)}: {_news(before[name], look[name])}" for name in names[:2]] for look in looks]
        is_own = [bool(label) and labels.count(label) == 1 for label in labels]
        return [
            label if own else capital("; ".join(part)) or label or "Otherwise"
            for label, own, part in zip(labels, is_own, parts, strict=True)
        ]

    def label(self, option: Option) -> str:
        return turns.in_words(
            self.game, option.states, option.moves, self.guess.label if self.guess else self.game.label
        )

    def _choice(self, state: State, rng: Random) -> Move:
        moves = legal_moves(self.game, state)
        return moves[0] if len(moves) == 1 else ask(self.bot, self.game, state, moves, rng)

    def _goes_on(self, option: Option) -> bool:
        first, last = option.states[0], option.states[-1]
        is_own = last.outcome is None and (last.seat, last.turn) == (first.seat, first.turn)
        return is_own and not option.is_lucky and len(option.path) < _LONGEST_TURN

    def _finished(self, option: Option, rng: Random) -> Option:
        while not option.path or self._goes_on(option):
            option = self._then(option, self._choice(option.states[-1], rng))
        return option

    def _every_turn(self, so_far: Option) -> Iterator[Option]:
        for move in legal_moves(self.game, so_far.states[-1]):
            option = self._then(so_far, move)
            yield from self._every_turn(option) if self._goes_on(option) else [option]

    def _tries(self) -> Iterator[Random]:
        until = time.perf_counter() + _SECONDS_TO_ASK
        for at in range(_TRIES):
            if at < 2 or time.perf_counter() < until:
                yield Random(at)

    def options(self, state: State, by: str) -> tuple[list[tuple[Any, int]], bool]:
        """Each with how often the bot chose it, its favourite first; and whether those are all. `made` completes one."""
        start, moves = Option((), (state,), False), _mixed(legal_moves(self.game, state))
        if by != "turn":
            chosen = Counter(self._choice(state, rng) for rng in self._tries())
            return sorted(((move, chosen[move]) for move in moves), key=lambda each: -each[1]), True
        played = [self._finished(start, rng) for rng in self._tries()]
        every = [option for option, _ in zip(self._every_turn(start), range(_MOST_TURNS + 1), strict=False)]
        is_all = len(every) <= _MOST_TURNS
        others = every if is_all else [self._finished(self._then(start, move), Random(0)) for move in moves[:12]]

        def end_of(option: Option) -> Hashable:
            return (
                (self._look(option.states[-2]), option.moves[-1]) if option.is_lucky else self._look(option.states[-1])
            )

        distinct, chosen = (
            {end_of(option): option for option in reversed([*played, *others])},
            Counter(map(end_of, played)),
        )
        ends = dict.fromkeys(map(end_of, [*played, *others]))
        return sorted(((distinct[end], chosen[end]) for end in ends), key=lambda each: -each[1]), is_all

    def made(self, state: State, option: Any) -> Option:
        return option if isinstance(option, Option) else self._then(Option((), (state,), False), option)


def _mixed(moves: list[Move]) -> list[Move]:
    """One of each kind first, so that a few rows show the range of the choice."""
    kinds: dict[Any, list[tuple[Move]]] = {}
    for move in moves:
        kinds.setdefault(move[0] if isinstance(move, tuple) and move and isinstance(move[0], str) else None, []).append(
            (move,)
        )
    return [each[0] for row in zip_longest(*kinds.values()) for each in row if each]


def _news(before: Any, now: Any) -> str:
    """What is in the one and was not in the other."""
    if isinstance(before, dict) and isinstance(now, dict):
        changed = [f"{plain(key)} {plain(value)}" for key, value in now.items() if before.get(key) != value]
        return listed(changed, most=3) or "the same"
    if isinstance(before, list) and isinstance(now, list):
        if len(before) == len(now) and any(isinstance(part, list | dict) for part in now):
            return (
                listed((_news(old, new) for old, new in zip(before, now, strict=True) if old != new), most=2)
                or "the same"
            )
        if (added := Counter(map(plain, now)) - Counter(map(plain, before))) and len(added) < len(now):
            return listed(added.elements(), most=3)
    return f"{plain(now):.60}"
