"""Exact answers: a small game under given bots is an absorbing Markov chain."""

import random
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from designkit.base.errors import BrokenGameError, TooLargeError, whole_number
from designkit.base.words import capital, counted, listed, number, percent, seat_name
from designkit.bots import Lineup, one_a_seat, ready_bot, seat_names
from designkit.draw.palette import seat_colour
from designkit.draw.plots import Plot, Series
from designkit.lab.graphs.under_bots import UnderBots
from designkit.lab.result import Charts, Result
from designkit.lab.withheld import Withheld
from designkit.results.figures import figure
from designkit.results.findings import Caption, Finding, findings_of
from designkit.rules.contradictions import contradiction, questions
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.rules.payoff import (
    End,
    Sides,
    end_of,
    is_judged_by_score,
    payoff_of,
    score_sign,
    side_name,
    side_wins,
    sides_of,
    steady_sides,
    win_shares,
)
from designkit.rules.referee import require_game
from designkit.rules.state import fields_in
from designkit.solving.tripwires import TurnWasRead

NEGLIGIBLE = 1e-9
_LONGEST_LISTED = 100_000
_STEPS_A_POSITION = 8


class Exact(Result):
    """What `exact` returns: `mean_turns`, `turns`, `payoff`, `wins`, `scores`, `endings`, `visits` and `never_ends`."""

    def __init__(self, found: UnderBots, bots: list[str]) -> None:
        self.game, self.bots, self.states = found.game, bots, found.states
        size = len(self.states)
        choice, self._to, self._passed = (
            np.array(each, int) for each in (found.step_choice, found.step_to, found.step_passed)
        )
        self._from, self._starts = np.array(found.choice_from, int)[choice], found.starts
        self._chance = np.array(found.choice_chance)[choice] * np.array(found.step_chance)
        self._over = np.array([state.outcome is not None for state in self.states])
        unexplored = np.isin(np.arange(size), [at for _, at in found.waiting])
        self._trapped = ~self._reaching(self._over | unexplored)
        self._chance = self._chance * ~self._trapped[self._from]
        start = np.bincount([at for at, _, _ in found.starts], [chance for _, chance, _ in found.starts], size)
        self._visits = self._solver(np.ones(len(choice), bool)).solve(start)
        self.left_out = float(self._visits[unexplored].sum())
        """The total chance of lines that were too unlikely to follow to their end."""
        self.never_ends = float(self._visits[self._trapped].sum())
        """The chance of reaching a position from which the game can never end."""
        first = sum(chance * turn for _, chance, turn in found.starts)
        later = float((self._visits[self._from] * self._chance * self._passed).sum())
        self.mean_turns = np.inf if self._trapped.any() else first + later

    def _reaching(self, goals: Any) -> Any:
        size = len(goals)
        ends = (
            np.concatenate([self._to, np.full(goals.sum(), size)]),
            np.concatenate([self._from, np.flatnonzero(goals)]),
        )
        backwards = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(size + 1, size + 1))
        return np.isin(np.arange(size), csgraph.breadth_first_order(backwards, size, return_predecessors=False))

    def _flow(self, chosen: Any) -> Any:
        return sparse.csc_array(
            (self._chance[chosen], (self._to[chosen], self._from[chosen])), shape=(len(self.states),) * 2
        )

    def _solver(self, chosen: Any) -> Any:
        return splu(sparse.eye_array(len(self.states), format="csc") - self._flow(chosen))

    @property
    def positions(self) -> int:
        return len(self.states)

    @cached_property
    def turns(self) -> pd.Series:
        """The chance of each length, listed until what remains is negligible."""
        within = self._solver(self._passed == 0)
        onward = {int(passed): self._flow(self._passed == passed) for passed in np.unique(self._passed) if passed}
        arriving: dict[int, Any] = {}
        for at, chance, turn in self._starts:
            arriving.setdefault(turn, np.zeros(self.positions))[at] += chance
        chances: dict[int, float] = {}
        while (
            arriving
            and sum(mass.sum() for mass in arriving.values()) > NEGLIGIBLE / 100
            and len(chances) < _LONGEST_LISTED
        ):
            turn = min(arriving)
            here = within.solve(arriving.pop(turn))
            chances[turn] = here[self._over].sum()
            for passed, flow in onward.items():
                arriving[turn + passed] = arriving.get(turn + passed, 0) + flow @ here
        listed_chances = pd.Series(chances, name="chance", dtype=float).rename_axis("turns")
        return listed_chances[listed_chances > 1e-15]

    @property
    def median_turns(self) -> float:
        past_half = self.turns.index[self.turns.cumsum() >= 0.5 - NEGLIGIBLE]
        return float(past_half[0]) if len(past_half) else np.inf

    @cached_property
    def _ends(self) -> list[tuple[End, float]]:
        return [(end_of(self.game, self.states[at]), self._visits[at]) for at in np.flatnonzero(self._over)]

    def _expected(self, name: str, figures: Callable[[End], Any]) -> pd.Series:
        means = sum((np.array(figures(end), float) * chance for end, chance in self._ends), np.zeros(self.game.players))
        return pd.Series(means, name=name).rename_axis("seat")

    @cached_property
    def payoff(self) -> pd.Series:
        """Each seat's expected `payoff`; NaN unless every game ends."""
        return self._expected("payoff", partial(payoff_of, self.game)) * (np.nan if self.never_ends else 1)

    @cached_property
    def wins(self) -> pd.Series:
        """The chance that each seat's side wins, with ties shared."""
        return self._expected("won", lambda end: win_shares(end.winners, sides_of(self.game, end)))

    @cached_property
    def scores(self) -> pd.Series:
        """Each seat's expected score; NaN unless every game ends, and with scores."""
        means = self._expected("score", lambda end: end.scores or np.nan)
        return means * (1 if self._ends and not self.never_ends else np.nan)

    @cached_property
    def _sides(self) -> Sides:
        return steady_sides((sides_of(self.game, end) for end, _ in self._ends), self.game.players)

    @cached_property
    def _counted_scores(self) -> dict[str, float]:
        scores = self.scores.dropna() if is_judged_by_score(self.game) else {}
        return {f"{seat_name(seat)} score": score for seat, score in scores.items()}

    @cached_property
    def endings(self) -> pd.Series:
        ends = [
            (state.outcome.ending, chance)
            for state, chance in zip(self.states, self._visits, strict=True)
            if state.outcome
        ]
        return pd.DataFrame(ends, columns=["ending", "chance"]).groupby("ending").chance.sum()

    @cached_property
    def visits(self) -> pd.DataFrame:
        """A row a position: its fields, and how often a game is there on average."""
        fields = pd.DataFrame([fields_in(state) for state in self.states]).drop(columns="turn")
        return fields.assign(visits=np.where(self._trapped, np.inf, self._visits))

    @cached_property
    def table(self) -> pd.DataFrame:
        values = {"turns": self.mean_turns} | {f"{seat_name(seat)} wins": won for seat, won in self.wins.items()}
        values |= self._counted_scores
        values |= {f"ending: {ending}": chance for ending, chance in self.endings.items()}
        return pd.Series(values, name="exact").rename_axis("metric").to_frame()

    @property
    def _caption(self) -> Caption:
        return Caption(f"Exact, over {counted(self.positions, 'position')}", f"{listed(dict.fromkeys(self.bots))} bots")

    def found(self) -> list[Finding]:
        if self.never_ends:
            endless = percent(min(1, round(self.never_ends, 12)))
            lines = [f"{endless} of games of {game_in_words(self.game)} never end, so there is no average length."]
        else:
            lines = [
                f"{game_in_words(self.game)} takes {self.mean_turns:,.2f} turns on average. Half of games are over within "
                f"{number(self.median_turns)} turns, and the shortest takes {self.turns.index[0]}."
            ]
        if self._counted_scores:
            lines.insert(0, self._scores_in_words + ".")
        elif self.game.players > 1:
            first, *rest = (f"{side_wins(side)} {self.wins[side[0]]:.2%}" for side in self._sides)
            lines.append(listed([f"{first} of games", *rest]) + ".")
        source = f"These figures are exact for {self._caption.parts[1]}: it worked through {counted(self.positions, 'position')}."
        left_out = " Less than one game in a billion was left out." if self.left_out else ""
        return findings_of(*lines, source=f"{source}{left_out}")

    @property
    def _scores_in_words(self) -> str:
        scores = listed(f"{seat_name(seat)} scores {round(score, 4) + 0:,g}" for seat, score in self.scores.items())
        return f"{scores} a game, on average".replace("-", "−") + ", where lower is better" * (
            score_sign(self.game) < 0
        )

    def _scores(self) -> Plot:
        seats = range(self.game.players)
        series = Series("", list(map(seat_name, seats)), list(self.scores), colour=list(map(seat_colour, seats)))
        return Plot(self._scores_in_words, self._caption, "bars", [series], "", "Score a game")

    def readable(self) -> pd.DataFrame:
        rows = [
            (capital(name), f"{value:,.4f}" if name in ("turns", *self._counted_scores) else f"{value:.4%}")
            for name, value in self.table.exact.items()
        ]
        return pd.DataFrame(rows, columns=["Metric", "Exactly"])

    def _lengths(self) -> Plot:
        shown = self.turns[self.turns.cumsum() - self.turns < 0.998 * self.turns.sum()]
        title = "Some games never end" if self.never_ends else f"A game takes {self.mean_turns:,.2f} turns on average"
        return Plot(
            title, self._caption, "histogram", [Series("", list(shown.index), list(shown))], "Turns", "Chance", True
        )

    def _wins(self) -> Plot:
        sides, won = self._sides, [self.wins[side[0]] for side in self._sides]
        series = Series("", list(map(side_name, sides)), won, colour=[seat_colour(side[0]) for side in sides])
        title, fair = (
            f"{side_wins(sides[int(np.argmax(won))])} {max(won):.1%} of games",
            (float(np.mean(won)), "fair share"),
        )
        return Plot(
            title, self._caption, "bars", [series], "", "Chance of winning", True, fair if len(sides) > 1 else None
        )

    def charts(self) -> Charts:
        return ({"scores": self._scores} if self._counted_scores else {}) | {"turns": self._lengths, "wins": self._wins}


class Bounds(Result):
    """What `exact` returns if it is interrupted: `table` has the least and the most that each figure can be."""

    def __init__(self, so_far: Exact) -> None:
        self.game, self._so_far = so_far.game, so_far
        self.left_out = min(1.0, so_far.left_out)
        """The total chance of the lines that were not followed to their end."""
        least = so_far.table.exact.drop(list(so_far._counted_scores))
        most = (least + self.left_out).clip(upper=1).mask(least.index == "turns", np.inf)
        self.table = pd.DataFrame({"low": least, "high": most})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"exact() was interrupted, so it has no {name}. Its .table has bounds.")

    def found(self) -> list[Finding]:
        return findings_of(
            f"Interrupted, with {percent(self.left_out)} of games of {game_in_words(self.game)} not followed to their end.",
            source=f"The table has the least and the most that each figure can be, from {self._caption}.",
        )

    @property
    def _caption(self) -> str:
        return f"{counted(self._so_far.positions, 'position')} with {listed(dict.fromkeys(self._so_far.bots))} bots"

    def readable(self) -> pd.DataFrame:
        rows = [
            (capital(name), *(figure(end, name != "turns") for end in ends)) for name, *ends in self.table.itertuples()
        ]
        return pd.DataFrame(rows, columns=["Metric", "At least", "At most"])

    def _wins(self) -> Plot:
        seats = range(self.game.players)
        low, high = (list(self.table[end].iloc[1 : 1 + len(seats)]) for end in ("low", "high"))
        middle, colours = [sum(ends) / 2 for ends in zip(low, high, strict=True)], list(map(seat_colour, seats))
        series = Series("", list(map(seat_name, seats)), middle, low, high, colour=colours)
        title = "Interrupted: each seat's chance lies somewhere on its line"
        return Plot(title, self._caption, "ranges", [series], "", "Chance of winning", True)

    def charts(self) -> Charts:
        return {"wins": self._wins}


def _solve(found: UnderBots, names: list[str], most: int) -> Exact | Bounds:
    try:
        return _follow(found, names, most)
    except KeyboardInterrupt:
        found.set_aside_the_unfinished()
        return Bounds(Exact(found, names))


def _follow(found: UnderBots, names: list[str], most: int) -> Exact:
    """A game without bound, such as Pig, is settled once the lines not yet followed hardly ever happen."""
    checkpoint = 2000
    while found.waiting:
        found.expand_next()
        spent = len(found.states) > most or found.work > _STEPS_A_POSITION * most
        if found.waiting and (spent or found.expanded == checkpoint):
            checkpoint *= 2
            hopeful = -sum(unlikelihood for unlikelihood, _ in found.waiting) < NEGLIGIBLE
            if hopeful and (so_far := Exact(found, names)).left_out < NEGLIGIBLE:
                return so_far
            if spent:
                raise TooLargeError(
                    f"it has more than {min(most, len(found.states)):,} positions; max_positions raises the limit"
                )
    return Exact(found, names)


def exact(game: Game, bots: Lineup = "random", *, max_positions: int = 40_000) -> Exact | Bounds | Withheld:
    """Solves a small game outright. If its rules read `state.turn`, the turn counts as part of the position.

    If it is interrupted, it returns bounds.
    `bots` make the choices in the `game`, and one with more than `max_positions` is refused.
    """
    choices = one_a_seat(require_game(game), bots)
    playing, names, most = (
        [ready_bot(game, choice) for choice in choices],
        seat_names(choices),
        whole_number("max_positions", max_positions),
    )
    before = random.getstate()
    try:
        try:
            result = _solve(UnderBots(game, playing, with_turn=False), names, most)
        except TurnWasRead:
            result = _solve(UnderBots(game, playing, with_turn=True), names, most)
    except TooLargeError as error:
        raise TooLargeError(
            f"{game} is too large to solve exactly: {error}. Use dk.simulate, or a smaller variant."
        ) from None
    if random.getstate() != before:
        raise BrokenGameError(
            "The rules or a bot used Python's own `random`, which exact() cannot follow. Use the dealer and rng."
        )
    line = isinstance(result, Exact) and contradiction(game, lambda: (end for end, _ in result._ends))
    result.questions = tuple(questions(game))
    return Withheld(line) if line else result
