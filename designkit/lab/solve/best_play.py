"""`solve`: who wins with best play, and how to play."""

from functools import cached_property, partial

import pandas as pd

from designkit.base.words import capital, counted, listed, number, percent, quoted, seat_name
from designkit.bots.solved import SolvedBot
from designkit.draw.palette import seat_colour
from designkit.draw.plots import Heat, Plot, Series
from designkit.engine.session import Session
from designkit.lab.result import Charts, Result
from designkit.lab.solve.situations import Situation, commonest, how_often, never_right
from designkit.lab.study import Stream, study
from designkit.lab.withheld import Withheld, contradicted
from designkit.results.figures import figure
from designkit.results.findings import MORE_TIME, Caption, Finding, findings_of
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.rules.payoff import is_judged_by_score, score_sign, side_name
from designkit.rules.referee import require_game
from designkit.solving import summary
from designkit.solving.kept import USUAL_SECONDS, keep
from designkit.solving.open_play import OpenPlay
from designkit.solving.solution import Solution, solving

_MOST_SITUATIONS, _MOST_SHOWN, _MOST_CHARTED, _MOST_MOVES_CHARTED, _MOST_SAID = 300, 20, 12, 9, 3


class BestPlay(Result):
    """What `solve` returns.

    `value` is each seat's expected payoff, and `bot` plays that way. `exploitability` is what a perfect reply would gain on the
    bot. `is_guaranteed` says whether each side can be sure of its value, whatever the others do.
    """

    def __init__(self, solution: Solution) -> None:
        self._solution, self.game, self.positions = solution, solution.game, len(solution.graph.seats)
        self._is_by_score, self.is_guaranteed = is_judged_by_score(self.game), solution.is_guaranteed
        self._sign = score_sign(self.game) if self._is_by_score else 1

    @property
    def value(self) -> pd.Series:
        return pd.Series(self._solution.values, name="payoff").rename_axis("seat")

    @property
    def bot(self) -> SolvedBot:
        return self._solution.bot

    @property
    def exploitability(self) -> float:
        return self._solution.exploitability

    @property
    def bluffing(self) -> pd.Series | None:
        """What each seat would lose by never bluffing. It is None unless two opposed seats hold secrets, in a small game."""
        losses = self._solution.worth_of_bluffing
        return None if losses is None else pd.Series(losses, name="payoff").rename_axis("seat")

    @cached_property
    def _situations(self) -> list[Situation]:
        return commonest(self._solution, _MOST_SITUATIONS)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each move of the 300 commonest situations: seat, situation, comes_up (times a game), move, label,
        chance (that best play makes it), worth (as a payoff), cost (against the best move) and is_a_bluff.
        """
        rows = [(each.seat, each.words, each.comes_up, *option) for each in self._situations for option in each.options]
        columns = ["seat", "situation", "comes_up", "move", "label", "chance", "worth", "cost", "is_a_bluff"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def _is_open(self) -> bool:
        return isinstance(self._solution.model, OpenPlay)

    def _play_in(self, situation: Situation) -> str:
        made = situation.made
        if self._is_open or len(made) == 1:
            return (
                "Any move"
                if len(made) == len(situation.options) > 1
                else listed((quoted(each.label) for each in made), "or", most=6)
            )
        if situation.is_a_toss_up:
            return f"{listed((quoted(each.label) for each in made), 'or', most=6)}, at random"
        return listed((f"{quoted(each.label)} {how_often(each.chance)}" for each in made), most=5)

    def _advice(self) -> list[str]:
        """The bluffs that come up most; or where there are none, the commonest choices that matter."""
        bluffs = [(each, option) for each in self._situations for option in each.made if option.is_a_bluff]
        bluffs.sort(key=lambda pair: -round(pair[0].comes_up * pair[1].chance, 9))
        if bluffs and self._solution.worth_of_bluffing != [0.0] * self.game.players:
            return [
                capital(
                    f"{each.words}, {seat_name(each.seat)} bluffs with {quoted(option.label)} {how_often(option.chance)}."
                )
                for each, option in bluffs[:_MOST_SAID]
            ]
        whose = "best play for {}" if self.is_guaranteed else "the choice of {}"
        whose = whose if self.game.players > 1 else "the best move"
        telling = [
            each for each in self._situations if not self._is_open or any(option.cost for option in each.options)
        ]
        return [
            capital(f"{each.words}, {whose.format(seat_name(each.seat))} is {self._play_in(each)}.")
            for each in telling[:2]
        ]

    @property
    def _lead(self) -> str:
        return f"With {summary.kind_of_play(self._solution)}, {summary.outcome_of(self._solution)}"

    @property
    def _caption(self) -> Caption:
        solution, exact = self._solution, self.exploitability <= 1e-7 * self._solution.graph.spread
        most = max(self.exploitability, 0.001 if self._is_by_score else 1e-5)
        gain = f"so closely that a perfect reply would gain at most {summary.amount(solution, most)}"
        how = "" if not self.is_guaranteed else "so the figures are exact" if exact else gain
        return Caption(f"It worked through {counted(self.positions, 'position')} of {game_in_words(self.game)}", how)

    @property
    def _endless(self) -> float:
        return float(round(1 - self._solution.visits[1].sum(), 6))

    def _cautions(self) -> list[str]:
        solution, game, listing = self._solution, self.game, self._solution.graph.listing
        worth = "the worst result" if len(solution.graph.sides) == 1 else "a draw"
        is_cut = (
            game.max_turns < Game.max_turns and not listing.with_turn and solution.graph.may_outlast(game.max_turns)
        )
        has_other_secrets = game._has_own_redeal and listing.way_to(0)[0].after._keeps_secrets
        return [
            "This play can still be beaten, so take its figures as rough. A larger budget may sharpen them."
            * (not solution.is_settled),
            f"{percent(self._endless)} of games never end with this play, since no side gains by ending them. That counts as {worth}."
            * bool(self._endless),
            f"It takes no account of the limit of {counted(game.max_turns, 'turn')}." * is_cut,
            "A seat is taken to know what the state declares, and nothing more that your own way of dealing again keeps for it."
            * has_other_secrets,
        ]

    @cached_property
    def _found(self) -> list[Finding]:
        solution = self._solution
        lines = [
            summary.guarantee(solution) or summary.meaning(solution),
            *self._advice(),
            summary.on_bluffing(solution),
            *(never_right(solution, _MOST_SAID) if self.is_guaranteed else ()),
        ]
        return findings_of(
            self._lead + ".", *lines, source=", ".join(self._caption.parts) + ".", cautions=self._cautions()
        )

    def found(self) -> list[Finding]:
        return self._found

    def readable(self) -> pd.DataFrame:
        def mistakes(situation: Situation) -> str:
            wrong = sorted((each for each in situation.options if each.cost), key=lambda each: -each.cost)
            return listed(
                (f"{each.label} (−{figure(round(each.cost, 5), not self._is_by_score)})" for each in wrong), most=4
            )

        rows = [
            (
                seat_name(each.seat).replace(" ", "\N{NO-BREAK SPACE}"),
                capital(each.words),
                "without end" if each.comes_up > 100 and self._endless else number(100 * each.comes_up),
                self._play_in(each),
                mistakes(each),
            )
            for each in self._situations[:_MOST_SHOWN]
        ]
        advice = (
            ["Best play", "Mistakes, and what they cost"]
            if self.is_guaranteed
            else ["Its play", "What changing alone costs"]
        )
        return pd.DataFrame(rows, columns=["Seat", "Situation", "Times in 100 games", *advice])

    def _strategy(self) -> Heat:
        shown, made = self._situations[:_MOST_CHARTED], dict[str, float]()
        for option in (option for each in shown for option in each.options):
            made[option.label] = made.get(option.label, 0) + option.chance
        labels = [
            label for label in made if label in sorted(made, key=made.__getitem__, reverse=True)[:_MOST_MOVES_CHARTED]
        ]
        values = [
            [{option.label: option.chance for option in each.options}.get(label) for label in labels] for each in shown
        ]
        rows = [f"{seat_name(each.seat)} {each.words}" for each in shown]
        rows = [row if len(row) <= 70 else f"{row[:66]}… ({at + 1})" for at, row in enumerate(rows)]
        about = Caption("How often each move is made", "the commonest situations first")
        return Heat(self._lead, about, values, labels, rows, percent=True)

    def _values(self) -> Plot:
        sides = self._solution.graph.sides
        worth = [self._sign * self._solution.values[side[0]] for side in sides]
        series = Series("", list(map(side_name, sides)), worth, colour=[seat_colour(side[0]) for side in sides])
        axis = "Average score" if self._is_by_score else "Share of the wins"
        return Plot(self._lead, self._caption, "bars", [series], "", axis, not self._is_by_score)

    def charts(self) -> Charts:
        return ({"strategy": self._strategy} if self._situations else {}) | {"value": self._values}


def not_yet(positions: int) -> Withheld:
    return Withheld(
        f"There is no answer yet, with {counted(positions, 'position')} listed. It needs more time.", MORE_TIME
    )


@study
def solve(session: Session, game: Game, budget: float = USUAL_SECONDS, *, progress: bool = True) -> Stream[BestPlay]:
    """Works out best play at a small `game`, secrets included, within a `budget` of seconds and 2 GB of memory.

    A game that is too large raises TooLargeError, which names the rules that would shrink it. `progress` shows a bar.
    """
    session.limit(budget)
    if (yield from contradicted(session, require_game(game))):
        return
    latest: partial[BestPlay] | partial[Withheld] = partial(not_yet, 0)
    for found in solving(game, session):
        if isinstance(found, Solution):
            latest = partial(BestPlay, found)
            if found.is_final:
                keep(found)
        elif found is not None:
            latest = partial(not_yet, len(found.seats))
        yield session.progress, latest  # type: ignore[misc]
