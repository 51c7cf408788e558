"""What the position after each move is worth to the seat that makes it."""

import contextlib
import marshal
from collections.abc import Sequence
from math import tanh
from random import Random
from typing import Any, NamedTuple

from designkit.bots.playouts import final_scores, leads
from designkit.bots.simple import scratch_dealer
from designkit.bots.values.outline import Outline
from designkit.bots.values.sight import Sight
from designkit.bots.values.stepping import Stepper
from designkit.rules.dealer import Dealer, in_order
from designkit.rules.game import Game, Move, has_secrets, overrides
from designkit.rules.parts import ATOMS
from designkit.rules.payoff import is_paid_in_points, teams_in
from designkit.rules.sealing import picks_in
from designkit.rules.state import UNFINISHED, State, copied

_A_WIN, _STALLING, _NEARLY = 0.5, 0.7, 0.9
"""Beside a lead, in units of its usual spread."""


class Units(NamedTuple):
    """A position is worth its lead in `standing` and in prospects, times `trust` and over `scale`, and what the network adds."""

    scale: float = 1.0
    """How much a final lead varies; or 0, in a game that has none."""
    trust: float = 1.0
    is_together: bool = False


class Ending(NamedTuple):
    lead: float
    win: float

    def worth(self, units: Units) -> float:
        return self.lead / units.scale + _A_WIN * self.win if units.scale else self.win


class Glimpse(NamedTuple):
    """A position as training keeps it."""

    codes: list[int]
    lead: float
    position: State


class Judge:
    """`looks` counts the positions that it has judged, which is the measure of a bot's thinking."""

    def __init__(self, game: Game, outline: Outline, units: Units) -> None:
        self.game, self.outline, self.units, self.looks = game, outline, units, 0
        self.sight, self.stepper = Sight(game, outline), Stepper(game, outline)
        self.has_secrets, self._stands, self._risky = has_secrets(game), overrides(game, "standing"), set(outline.risky)
        self._opaque = set(outline.opaque)

    def world(self, state: State, dealer: Dealer) -> State:
        """The position, with all that its deciding seat cannot see dealt again."""
        if not self.has_secrets:
            return state
        world = state.copy()
        self.game.redeal(world, world.seat, dealer)
        vars(world).pop("_memory", None)
        return world

    def _ahead(self, state: State, figures: Sequence[float], seat: int) -> float:
        if self.units.is_together:
            return sum(figures) / len(figures)
        if self.game._has_teams:
            return leads(self.game, state, figures)[seat]
        return figures[seat] - (sum(figures) - figures[seat]) / (len(figures) - 1 or 1)

    def lead(self, state: State, seat: int, otherwise: float = 0.0) -> float:
        """A move that was cut short may leave a position that the game's `standing` cannot read."""
        try:
            return self._ahead(state, self.game.standing(state), seat) if self._stands else 0.0  # type: ignore[arg-type]
        except Exception:
            return otherwise

    def ending(self, state: Any, seat: int) -> Ending:
        game, outcome = self.game, state.outcome
        if outcome.ending == UNFINISHED:
            return Ending(self.lead(state, seat), -_STALLING / _A_WIN if self.units.scale else -_STALLING)
        scores = final_scores(game, state)
        lead = self._ahead(state, scores, seat) if scores else self.lead(state, seat)
        if is_paid_in_points(game, outcome):
            return Ending(lead, 0.0)
        even = 0.5 if self.units.is_together else 1 / len(teams_in(game, state) or range(game.players))
        return Ending(lead, (game.payoff(state)[seat] - even) / (1 - even or 1))

    def _worth(self, row: int, lead: float) -> float:
        sight, (scale, trust, _) = self.sight, self.units
        if not scale:
            return _NEARLY * tanh(sight.network.output(row) / _NEARLY)
        return (
            sight.network.output(row + sight.network.rows[sight.leads[round(8 * lead / scale)]]) + trust * lead / scale
        )

    def glimpse(self, before: State, move: Move, seat: int) -> Glimpse | None:
        """Of the position that a move leads to; None if it ends the game."""
        after, sight, scale = before.copy(), self.sight, self.units.scale
        is_cut = self.stepper.step(after, move, before)
        if after.outcome is not None:
            return None
        codes = sight.codes(vars(after), seat) + [sight.gambles[move if seat == before.seat else None]] * is_cut
        if prospects := sight.prospects[seat]:
            more, readings = prospects.read(vars(after))
            codes, lead = codes + more, sum(each.lead + each.promise for each in readings)
        else:
            lead = self.lead(after, seat, self.lead(before, seat) if is_cut else 0.0)
        return Glimpse([*codes, sight.leads[round(8 * lead / scale)]] if scale else codes, lead, after)

    def in_a_world(self, world: State, moves: Sequence[Move], dealer: Dealer) -> tuple[list[float], list[bool]]:
        """What each move is worth, and whether play stops there, at chance or at the end."""
        seat, sight, base, step = world.seat, self.sight, vars(world), self.stepper.step
        readers, rows, opaque = sight.readers[seat], sight.network.rows, self._opaque
        row, lead = sight.row(base, seat), self.lead(world, seat)
        relations = [each.rows_near(base) for each in sight.relations[seat]]
        prospects = sight.prospects[seat] and sight.prospects[seat].near(base)
        scratch, frozen, guesses = world.copy(), dict[str, bytes](), dict[int, Move]()
        fields, worths, stops = vars(scratch), [], []
        for move in moves:
            is_cut = step(scratch, move, world)
            if scratch._sealed_field and not is_cut:
                is_cut = self._finish_the_round(scratch, seat, guesses, dealer)
            total, is_over = row, scratch.outcome is not None
            if is_over:
                worths.append(self.ending(scratch, seat).worth(self.units))
            else:
                more, ahead = prospects(fields) if prospects else (0, self.lead(scratch, seat, lead))
                total += more + rows[sight.gambles[move]] if is_cut else more
                for row_of in relations:
                    total += row_of(fields)
            for name, old in base.items():
                if (new := fields[name]) is not old and (name in opaque or new != old):
                    if not is_over and name in readers:
                        total += readers[name].change(new, old)
                    fields[name] = old if type(old) in ATOMS else _again(name, old, frozen)
            if not is_over:
                worths.append(self._worth(total, ahead))
            if len(fields) > len(base):
                fields = scratch.__dict__ = {name: fields[name] for name in base}
            stops.append(is_cut or is_over)
        self.looks += len(moves) + 2
        return worths, stops

    def _finish_the_round(self, state: State, seat: int, guesses: dict[int, Move], dealer: Dealer) -> bool:
        """Seats that are still to make a sealed pick make any, and the same whatever this seat tries."""
        for _ in range(self.game.players):
            if state.outcome is not None or seat not in (picks := picks_in(state)) or state.seat in picks:
                break
            offered = in_order(self.game.moves(state))
            if state.seat not in guesses or guesses[state.seat] not in offered:
                guesses[state.seat] = dealer.choose(offered)
            if self.stepper.step(state, guesses[state.seat], state.copy() if self.outline.finished else state):
                return True
        return False

    def is_risky(self, move: Move) -> bool:
        return self.stepper.verbs[move] in self._risky

    def worths(
        self, state: State, moves: Sequence[Move], rng: Random, worlds: int
    ) -> tuple[list[float], list[bool], State]:
        """From what the seat can know, with the world that was imagined. A risky move is tried in so many `worlds`."""
        dealer = scratch_dealer(rng)
        worths, stops = self.in_a_world(first := self.world(state, dealer), moves, dealer)
        risky = [at for at, move in enumerate(moves) if self.is_risky(move)] if self._risky and worlds > 1 else []
        if risky:
            # One safe move is tried in each world too, since what a world adds to every move is no difference between them.
            safe = [at for at in range(len(moves)) if at not in risky][:1]
            tried = [moves[at] for at in risky + safe]
            for number in range(2, worlds + 1):
                more = self.in_a_world(self.world(state, dealer), tried, dealer)[0]
                shift = worths[safe[0]] - more[-1] if safe else 0.0
                for at, worth in zip(risky, more, strict=False):
                    worths[at] += (worth + shift - worths[at]) / number
        return worths, stops, first


def _again(name: str, value: Any, frozen: dict[str, bytes]) -> Any:
    """A fresh copy of a field. For plain data, unpacking its bytes is the quickest way."""
    if name not in frozen:
        frozen[name] = b""
        with contextlib.suppress(ValueError):  # Anything with a buffer, such as an array, would come back as bytes.
            if type(twin := marshal.loads(packed := marshal.dumps(value))) is type(value) and twin == value:
                frozen[name] = packed
                return twin
    return marshal.loads(frozen[name]) if frozen[name] else copied(value)
