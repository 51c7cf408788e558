"""Restricted play (Jaffe and others, 2012): a side plays as it likes, but for an order about some rows."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, ClassVar, NamedTuple

from designkit.base.words import listed
from designkit.bots import ask, bot_name
from designkit.bots.kept import Panel
from designkit.lab.balance.having import Having
from designkit.lab.balance.pairing import Course, Remembered, Sparing
from designkit.lab.balance.saving import Habit, by_habit
from designkit.lab.balance.tally import Tally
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
    lessons: int = 0
    """How many times its bots were trained again for this order."""
    learnt_without: tuple[str, ...] = ()
    """Its lessons were in doing without these, which it is now free to take."""
    saves_from: int | None = None
    """From this turn it takes nothing else while one that is pressed on it lies on view; or plays nothing else while it holds one."""
    habit: Habit = ()
    """What it does meanwhile."""

    def __str__(self) -> str:
        if self.saves_from is not None:
            return f"saves up for {listed(self.pressed)}" + f" from turn {self.saves_from}" * (self.saves_from > 0)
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

    @property
    def is_saving(self) -> bool:
        return isinstance(self.own, Order) and self.own.saves_from is not None

    def is_dealt_otherwise(self, having: Having) -> bool:
        return isinstance(self.own, Order) and not (having.dealt | having.restocked).isdisjoint(self.own.without)

    def may_be_spared(self, having: Having) -> bool:
        """Whether it is just free play, in a deal in which the side never had what it must do without."""
        own = self.own
        return self.is_dealt_otherwise(having) and self.rivals == FREE and not (own.pressed or own.lessons)


@dataclass(frozen=True)
class Restricted:
    """Until the order bites, its game is just the free bot's, so the two differ by the order alone."""

    bot: Remembered
    having: Having
    order: Order
    never_peeks: ClassVar[bool] = True

    @property
    def __name__(self) -> str:
        return bot_name(self.bot.bot)

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        course = Course.of(rng)
        move = self.bot.choose(game, state, moves, course)
        if self.order != FREE and self.having.is_chosen:
            move = self._obeying(whole(game), state, moves, move, course)
        elif self.order.saves_from is not None:
            move = self._holding_back(whole(game), state, moves, move, course)
        course.note(moves.index(move))
        return move

    def _holding_back(self, game: Game, state: State, moves: Sequence[Move], move: Move, course: Course) -> Move:
        having, name, seat = self.having, self.order.pressed[0], state.seat
        drawn = tuple(field for field in having.own if field not in having.own_decks)
        is_due = not course.pressed[seat, name] and state.turn >= (self.order.saves_from or 0)
        if is_due and having.held(game, state, drawn)[seat][name]:
            ways = [each for each in moves if name in having.played_by(each)]
            ways = ways or [each for each in moves if not having.played_by(each)] or list(moves)
            move = move if move in ways else self._among(game, state, ways, course)
        course.pressed[seat, name] += name in having.names.in_move(move)[1]
        return move

    def _obeying(self, game: Game, state: State, moves: Sequence[Move], move: Move, course: Course) -> Move:
        order, having, had, seat = self.order, self.having, course.pressed, state.seat
        if had and having.uses and not having.used_by(move):  # A bot that never takes a card has not learnt to play it.
            for each in (each for each in moves if any(had[seat, name] for name in having.used_by(each))):
                return each
        taken = having.taken_by(game, state, move)
        wanted = sorted((name for name in order.pressed if had[seat, name] < order.copies), key=lambda n: had[seat, n])
        wanted += [order.swap[1]] if order.swap and order.swap[0] in taken else []
        # The game itself sees to one that it can exchange for another.
        is_barred = any(name in order.without and name not in having.restocked for name in taken)
        if not wanted and not is_barred:
            return move
        takes = {each: having.taken_by(game, state, each) for each in moves}
        allowed = [each for each in moves if not any(name in order.without for name in takes[each])] or moves
        for name in wanted:
            if ways := [each for each in allowed if name in takes[each]]:
                had[seat, name] += 1
                return move if move in ways else self._among(game, state, ways, course)
        is_saving = order.saves_from is not None and state.turn >= order.saves_from
        if is_saving and not having.on_view(state, moves).isdisjoint(wanted):
            thrifty = by_habit(order.habit, game, state, [each for each in allowed if not takes[each]] or allowed)
            return move if move in thrifty else self._among(game, state, thrifty, course)
        return self._among(game, state, allowed, course) if is_barred else move

    def _among(self, game: Game, state: State, moves: Sequence[Move], course: Course) -> Move:
        return among(self.bot.bot, game, state, moves, Random(course.luck(state)))


def among(bot: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Its choice of only some moves. A written bot may not cope with that, and chance then chooses."""
    if len(moves) > 1:
        with contextlib.suppress(Exception):
            return ask(bot, game, state, moves, rng)
        return rng.choice(moves)
    return moves[0]


def _each(bot: Any, change: Callable[[Any], Bot]) -> Bot:
    return Panel(tuple(map(change, bot.members)), bot.name) if isinstance(bot, Panel) else change(bot)


def at_liberty(bot: Bot, game: Game, having: Having) -> Bot:
    """Ready for orders, with none as yet."""
    return _each(bot, lambda member: Restricted(Remembered(member, game), having, FREE))


@dataclass(frozen=True)
class FreeMatch(Match):
    """The one that trials are laid on. In a worker they share its bots and its `having`, and all that those have worked out."""

    having: Any = None
    retrained: Any = None


def under(trial: Trial, side: tuple[int, ...], spared: frozenset[int] | None, match: Any) -> Match:
    def obeying(order: Any) -> Bot:
        if not isinstance(order, Order):
            return at_liberty(order, match.game, match.having)
        return _each(match.retrained if order.lessons else match.bots[0], lambda bot: replace(bot, order=order))

    own, rivals, game = obeying(trial.own), obeying(trial.rivals), match.game
    if trial.is_dealt_otherwise(match.having):
        is_alone = len(side) == game.players and match.having.dealt.isdisjoint(trial.own.without)
        game = without(
            Lack(game, match.having, trial.own.without, side, "without" if is_alone and trial.own.lessons else "")
        )
    bots = [own if seat in side else rivals for seat in range(game.players)]
    observer = partial(Sparing, spared) if spared is not None else Tally if trial.is_saving else None
    return replace(match, game=game, bots=bots, observer=observer)
