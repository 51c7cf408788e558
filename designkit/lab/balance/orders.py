"""Restricted play (Jaffe and others, 2012): a side plays as it likes, but for an order about some rows."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, ClassVar, NamedTuple

from designkit.base.words import listed
from designkit.bots import ask
from designkit.bots.kept import Panel
from designkit.lab.balance.having import Having
from designkit.lab.balance.without import Lack, whole, without
from designkit.play.match import Match
from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import State

EVERY_CHANCE = 1000


class Order(NamedTuple):
    without: tuple[str, ...] = ()
    """It takes none of these while it has another move, and is dealt others in their place."""
    pressed: tuple[str, ...] = ()
    """It takes so many `copies` of each, at the first chances."""
    copies: int = 1
    swap: tuple[str, str] | None = None
    """Where it would have taken the first, it takes the second if it can."""
    is_retrained: bool = False

    def __str__(self) -> str:
        when = {1: "the first chance", EVERY_CHANCE: "every chance"}.get(
            self.copies, f"the first {self.copies} chances"
        )
        parts = [f"takes {listed(self.pressed)} at {when}"] * bool(self.pressed)
        parts += [f"takes {self.swap[1]} in place of {self.swap[0]}"] if self.swap else []
        return " and ".join(parts)


FREE = Order()


class Trial(NamedTuple):
    own: Any = FREE
    """The order of the side that is measured, or a bot to play in its place."""
    rivals: Order = FREE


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
    having: Having
    order: Order
    never_peeks: ClassVar[bool] = True

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        order, having, game = self.order, self.having, whole(game)
        move = ask(self.bot, game, state, moves, rng)
        if order == FREE or not having.verbs or len(moves) == 1:
            return move
        # Each game has an rng of its own, which makes it the one place where a bot can keep count.
        had, seat = vars(rng).setdefault("pressed", Counter()), state.seat
        if had and having.uses and not having.used_by(move):  # A bot that never takes a card has not learnt to play it.
            for each in (each for each in moves if any(had[seat, name] for name in having.used_by(each))):
                return each
        taken = having.taken_by(game, state, move)
        wanted = sorted((name for name in order.pressed if had[seat, name] < order.copies), key=lambda n: had[seat, n])
        wanted += [order.swap[1]] if order.swap and order.swap[0] in taken else []
        is_barred = any(name in order.without for name in taken)
        if not wanted and not is_barred:
            return move
        takes = {each: having.taken_by(game, state, each) for each in moves}
        allowed = [each for each in moves if not any(name in order.without for name in takes[each])] or moves
        for name in wanted:
            if ways := [each for each in allowed if name in takes[each]]:
                had[seat, name] += 1
                return move if move in ways else among(self.bot, game, state, ways, rng)
        return among(self.bot, game, state, allowed, rng) if is_barred else move


@dataclass(frozen=True)
class FreeMatch(Match):
    """The one that trials are laid on. In a worker they share its bots and its `having`, and all that those have worked out."""

    having: Any = None
    retrained: Any = None


def under(trial: Trial, side: tuple[int, ...], match: Any) -> Match:
    def obeying(order: Any) -> Bot:
        if not isinstance(order, Order):
            return order
        bot = match.retrained if order.is_retrained else match.bots[0]
        if isinstance(bot, Panel):
            return Panel(tuple(Restricted(member, match.having, order) for member in bot.members), bot.name)
        return Restricted(bot, match.having, order)

    own, rivals, game = obeying(trial.own), obeying(trial.rivals), match.game
    if isinstance(trial.own, Order) and match.having.dealt.intersection(trial.own.without):
        game = without(Lack(game, match.having, trial.own.without, side))
    return replace(match, game=game, bots=[own if seat in side else rivals for seat in range(game.players)])
