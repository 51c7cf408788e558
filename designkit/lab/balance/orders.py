"""Restricted play (Jaffe and others, 2012): a bot that plays as it likes, but for an order about some components."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, ClassVar, NamedTuple

from designkit.base.words import listed
from designkit.bots import ask
from designkit.lab.balance.mentions import Taking
from designkit.lab.balance.observers import tally_for
from designkit.play.match import Match
from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import State

_COPIES_OF_A_PAIR = 2


class Order(NamedTuple):
    forbidden: tuple[str, ...] = ()
    stand_in: str | None = None
    """What it takes, if it can, where it would have taken one of those."""
    pressed: tuple[str, ...] = ()
    """Each is taken at the first chances."""
    copies: int = 1
    is_a_swap: bool = False
    """Where its stand-in is not on offer, it takes the forbidden one after all."""
    uses_first: bool = True

    @classmethod
    def pair(cls, *pressed: str, without: Sequence[str] = ()) -> "Order":
        return cls(tuple(without), None, pressed, _COPIES_OF_A_PAIR)

    def __str__(self) -> str:
        first = "at the first chance" if self.copies == 1 else f"at the first {self.copies} chances"
        parts = [f"takes {listed(self.pressed)} {first}"] * bool(self.pressed)
        if self.forbidden:
            parts += [
                f"takes {self.stand_in} in place of {listed(self.forbidden, 'or', most=3)}"
                if self.stand_in
                else f"may not take {listed(self.forbidden, 'or')}"
            ]
        return ", and ".join(parts) or "plays freely"


FREE = Order()


def among(bot: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Its choice of only some moves. A written bot may not cope with that, and chance then chooses."""
    if len(moves) > 1:
        with contextlib.suppress(Exception):
            return ask(bot, game, state, moves, rng)
        return rng.choice(moves)
    return moves[0]


@dataclass(frozen=True)
class Restricted:
    """Until the order bites, its game is just the free bot's, so the two differ by the order alone."""

    bot: Bot
    taking: Taking
    order: Order
    never_peeks: ClassVar[bool] = True

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        order, taken_by = self.order, self.taking.taken_by
        move = ask(self.bot, game, state, moves, rng)
        # Each game has an rng of its own, which makes it the one place where a bot can keep count.
        had = vars(rng).setdefault("taken", Counter())
        if had and self.taking.uses and (use := self._use(game, state, moves, move, had)) is not None:
            return use
        wanted = [name for name in order.pressed if had[state.seat, name] < order.copies]
        is_barred = any(name in order.forbidden for name in taken_by(game, state, move))
        if not wanted and not is_barred:
            return move
        takes = {each: taken_by(game, state, each) for each in moves}
        allowed = [each for each in moves if not any(name in order.forbidden for name in takes[each])] or moves
        for name in [*sorted(wanted, key=lambda name: had[state.seat, name]), *[order.stand_in] * is_barred]:
            if ways := [each for each in allowed if name in takes[each]]:
                had[state.seat, name] += 1
                return move if move in ways else among(self.bot, game, state, ways, rng)
        return among(self.bot, game, state, allowed, rng) if is_barred and not order.is_a_swap else move

    def _use(self, game: Game, state: State, moves: Sequence[Move], move: Move, had: Counter[Any]) -> Move:
        """A bot that never takes a card has never learnt to play it. It does so before its own cards, or else after them."""
        verb, named = self.taking.read(game, state, move)
        if verb in self.taking.uses and named and not self.order.uses_first:
            return None
        for each in (move, *moves):
            verb, named = self.taking.read(game, state, each)
            if verb in self.taking.uses and any(had[state.seat, name] for name in named):
                return each
        return None


@dataclass(frozen=True)
class FreeMatch(Match):
    """The one that all orders are laid on. In a worker they share its bot and its `taking`, and all that those have worked out."""

    taking: Any = None


def under(order: Any, match: Any) -> Match:
    """`order` may also be a bot, to play in the seat's place. Unless the seats rotate, it holds for them all."""
    if order == FREE:
        return replace(match, observer=partial(tally_for, match.taking))
    bot = Restricted(match.bots[0], match.taking, order) if isinstance(order, Order) else order
    return replace(match, bots=[bot, *match.bots[1:]] if match.rotate else [bot] * len(match.bots))
