"""What `learn` found, in words, tables and charts."""

from collections import deque
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, look_up
from designkit.base.files import PathLike
from designkit.base.words import capital, counted, listed, percent
from designkit.bots import bot_name
from designkit.bots.learned import LearnedBot
from designkit.draw.palette import ACCENT, SEATS
from designkit.draw.plots import Heat, Plot, Series
from designkit.engine.session import Session
from designkit.lab.players.strategies import EARLIER, Examination, Findings, edge_over, lead_of, results_in, what_counts
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.learning.habits import Habit
from designkit.learning.league import League
from designkit.learning.play_style import NO_RULE
from designkit.learning.strength import ahead_or_behind, in_words
from designkit.play.playthrough import Playthrough
from designkit.results.figures import cycle_in_words, figure, probably, result_in_words, span, with_span
from designkit.results.findings import MORE_TIME, Finding, findings_of

_SECONDS_AFTER_A_STOP = 6
_LOOSE, _ENOUGH = 0.5, 0.8
"""Shares of its moves that a description predicts. Past the second, its habits would add nothing."""
_HABIT = "a habit"


def _in_words(habit: Habit) -> str:
    record = f"{habit.followed:,} of {counted(habit.chances, 'chance')}"
    return f"{habit.advice} The learned bot followed this in {record}, where luck would give {percent(habit.by_luck)}."


class Learned(Result):
    """What `learn` returns. `bot` is the best that was found, and `bots` has each strategy's by name."""

    def __init__(
        self, league: League, bot: LearnedBot, findings: Findings | None, session: Session, remarks: list[str]
    ) -> None:
        self.game, self.bot, self.interrupted, self.remarks = league.game, bot, session.is_stopped, remarks
        self._league, self._aim, self._found = league, league.aim, findings
        self._workers, self._ran_out = session.client or session.workers, session.is_finished
        self._curves = {learner.name: list(learner.curve) for learner in league.everyone.values() if learner.curve}
        self._games, self._best = league.games, league.best.name
        self.has_had_heats = league.has_had_heats and not league.had_no_time_for_values
        self.dropped = [league.finished(other, other.name) for other in league.others]
        """The starts that were left behind, which more training plays against."""
        self._fair = 0.0 if self._aim.by_score or self._aim.is_together else 1 / self._aim.sides

    @property
    def _findings(self) -> Findings:
        """If they were cut off, they are measured briefly when they are first asked for."""
        seconds = _SECONDS_AFTER_A_STOP
        while self._found is None:
            examination = Examination(Session(self._workers).within(seconds), self._league, self.bot, None)
            deque(examination.run(), 0)
            self._found, seconds = examination.findings, 3 * seconds
        self.bot = self._found.bot
        return self._found

    def _own(self, runs: Runs, bot: str) -> Any:
        return what_counts(runs, self._aim, bot)

    def _estimate(self, values: Any) -> stats.Estimate:
        """To be shown, so a table's score is as the game gives it, even where the lowest is best."""
        if not self._aim.by_score:
            return stats.share(values)
        return stats.mean(np.multiply(values, self._aim.sign if self._aim.is_together else 1))

    def _edge(self, rival: str) -> stats.Estimate:
        """How much better than that bot it does, on the same deals."""
        return edge_over(self._findings.against, self._aim, rival)

    @cached_property
    def table(self) -> pd.DataFrame:
        """By rival: the share that one seat `won` against it in all the others, `low`, `high`, `games` and mean `lead`.

        In a game judged by score, `won` is the lead. In a co-op, a row is a table of that bot.
        """
        rows = {}
        for name, runs in self._findings.against.items():
            lead = runs.scored_by(runs.bots[0]) if self._aim.is_together else self._aim.sign * lead_of(runs, "learned")
            rows[name] = (*self._estimate(self._own(runs, runs.bots[0]))[:3], len(runs), lead.mean())
        return pd.DataFrame.from_dict(
            rows, orient="index", columns=["won", "low", "high", "games", "lead"]
        ).rename_axis("against")

    @property
    def improving(self) -> bool | None:
        """Whether it clearly beats what it was two thirds of the way through; None if that was not measured."""
        return bool(self._edge(EARLIER).low > 0) if EARLIER in self._findings.against else None

    @property
    def bots(self) -> dict[str, LearnedBot]:
        return self._findings.bots

    @cached_property
    def strategies(self) -> pd.DataFrame:
        """Best first: name, description, the share `won` against the others with `low` and `high`, and how often it `predicts`."""
        rows = [
            (
                name,
                drawn.description,
                *self._estimate(results_in(self._findings.league, self._aim, name))[:3],
                drawn.predicts,
            )
            for name, drawn in self._findings.portraits.items()
        ]
        table = pd.DataFrame(rows, columns=["name", "description", "won", "low", "high", "predicts"])
        return table.sort_values(
            "won", ascending=self._aim.is_together and self._aim.sign < 0, kind="stable", ignore_index=True
        )

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Each row's share of the wins against each column; or its lead, in a game judged by score."""
        names = list(dict.fromkeys([*self.strategies.name, *self._findings.league.bots]))
        return self._findings.league.pairs.loc[names, names]

    @property
    def departures(self) -> pd.DataFrame:
        """With `against=`: that bot's move, ours in its place, the share of all decisions, and when."""
        rows = self._findings.portraits[self._findings.best].departures
        return pd.DataFrame(rows, columns=["theirs", "ours", "share", "when"])

    @property
    def _habits(self) -> list[tuple[str, Habit]]:
        return [(name, habit) for name in self.strategies.name for habit in self._findings.portraits[name].habits]

    @property
    def habits(self) -> pd.DataFrame:
        """By `strategy`: `advice`, the times that it was `followed` of its `chances`, and the share that luck would give.

        `example(row)` opens a position that shows one.
        """
        rows = [(name, *habit[:4]) for name, habit in self._habits]
        return pd.DataFrame(rows, columns=["strategy", "advice", "followed", "chances", "by_luck"])

    def example(self, habit: int = 0) -> Playthrough:
        """A game that stands just before a move that shows a `habit`, which is a row of `habits`."""
        if habit not in range(len(self._habits)):
            raise SettingError(f"There is no habit {habit!r}: .habits has {counted(len(self._habits), 'row')}.")
        shown = self._habits[habit][1]
        play = Playthrough(self.game, shown.seed, number=shown.number)
        for move in shown.moves:
            play.step(move)
        return play.undo()

    @property
    def curve(self) -> pd.DataFrame:
        """A row a lesson: the start, its games so far, and how it then did against the bot in the chart's title."""
        rows = [
            (name, games, *self._estimate(tally.leads if self._aim.by_score else tally.wins)[:3])
            for name, curve in self._curves.items()
            for games, tally in curve
        ]
        return pd.DataFrame(rows, columns=["start", "games", "won", "low", "high"])

    # In words.

    def _figure(self, rival: str) -> str:
        return with_span(list(self.table.loc[rival]), not self._aim.by_score)

    @property
    def _lead(self) -> str:
        rival = next(name for name in self._findings.against if name != "learned")
        said = in_words(rival)
        if self._aim.is_together:
            verb = "scores" if self._aim.by_score else "wins"
            return (
                f"In every seat, the learned bot {verb} {self._figure('learned')}; {said} {verb} {self._figure(rival)}"
            )
        if self._aim.by_score:
            lead = stats.Estimate(*self.table.loc[rival].iloc[:3])
            return f"The learned bot finishes {ahead_or_behind(lead.value)} {said} ({probably(lead, False)})"
        draws = self._findings.against[rival].draws_note
        fair = f"; a fair share is {percent(self._fair)}" * (self._aim.sides > 2)
        return f"The learned bot wins {self._figure(rival)} of games against {said}{fair}" + f"; {draws}" * bool(draws)

    @property
    def _outscores_random(self) -> bool:
        """A few games may show that, where they cannot show who wins more."""
        runs = self._findings.against["random"]
        return not self._aim.is_together and stats.mean(self._aim.sign * lead_of(runs, "learned")).low > 0

    def _cautions(self) -> list[str]:
        against, guide, cautions = self._findings.against, bot_name(self._league.guide or ""), []
        if self.bot.is_only_advised:
            cautions.append(f"It found nothing clearly better than {guide}, so it plays just as {guide} does.")
        elif self._league.against:
            is_better = self._edge(next(iter(against))).low > 0
            cautions += ["It found no reply that clearly beats that bot, though more time might."] * (not is_better)
        elif not self._edge("random").low > 0 and not self._outscores_random:
            cautions.append(
                "It has learnt little: it is not clearly better than random play. Either choices matter little, or random "
                "play cannot be beaten, as in rock-paper-scissors, or it needs more time. Give it more time first."
            )
        elif better := [name for name in against if name not in ("learned", EARLIER) and self._edge(name).high < 0]:
            cautions.append(
                f"It is weaker than {listed(better)}, so it has not found the best play, and its figures should be doubted."
            )
        if self._league.had_no_time_for_values:
            cautions.append("The budget was too short for the best way of learning. Learn afresh, with a larger one.")
        if self.improving:
            cautions.append("It was still improving, so let it learn for longer before you rely on it.")
        elif self.improving is not None and self._edge(EARLIER).high < 0 and not self._league.against:
            cautions.append(
                "It loses to what it was earlier, so training went round in a circle or astray. Learn afresh with another seed."
            )
        return cautions

    def _balance(self, proviso: str = "") -> str:
        top, *rest = names = list(self.strategies.name)
        league, is_hurried = self._findings.league, self._findings.is_hurried
        if not rest:
            return "There was time to look at only one strategy" if is_hurried else "Only one strategy was found"
        found = f"{len(names)} strategies were found{' in the time' * is_hurried}"
        if self._aim.is_together:
            return f"{found}, and “{top}” does best"
        if cycle := league.cycle_among(names):
            return f"{found}, and they {cycle_in_words(cycle)}"
        if best := next(
            (name for name in names if all(league.beats(name, other) for other in names if other != name)), None
        ):
            return f"{found}, and “{best}” beats all the others{proviso}"
        return f"{found}, and none clearly beats all the others"

    def _description(self, row: Any) -> str:
        is_own, is_alone = row.name == self._findings.best, len(self.bots) == 1
        name = "How it plays" if is_alone else row.name + ", which is the learned bot" * is_own
        has_rules = row.predicts == row.predicts and not row.description.startswith(NO_RULE)
        if row.description.startswith(NO_RULE) and not self._findings.portraits[row.name].habits:
            return f"{name}: {row.description} The games that were watched showed no clear habit."
        only = "only " * (row.predicts < _LOOSE)
        return f"{name}: {row.description}" + (
            f" That fits {only}{percent(row.predicts)} of its moves." if has_rules else ""
        )

    def _departures(self) -> list[str]:
        changes = [
            f"“{row.ours}” for “{row.theirs}”, {row.when} ({percent(row.share)} of decisions)"
            for row in self.departures.head(3).itertuples()
        ]
        rival = next(iter(self._findings.against))
        return [f"It departs from {rival} with {'; '.join(changes)}." if changes else f"It never departs from {rival}."]

    @property
    def _so_far(self) -> str:
        if not (curve := self._curves.get(self._best)):
            return (
                "It has found nothing better than the bot that it began with"
                if self._curves
                else "It has not learnt anything yet"
            )
        tally = curve[-1][1]
        latest, is_share = self._estimate(tally.leads if self._aim.by_score else tally.wins), not self._aim.by_score
        rival = "" if self._aim.is_together else in_words(bot_name(self._league.yardstick))
        result = result_in_words(latest, is_share) + f" against {rival}" * bool(rival)
        if rival and not is_share:
            result = f"finishes {ahead_or_behind(latest.value)} {rival} ({probably(latest, False)})"
        return f"After {counted(self._games, 'game')}, the best bot so far {result}"

    def found(self) -> list[Finding]:
        if self._found is None:
            why = "It was stopped" if self.interrupted else "The time ran out"
            rest = f"{why} before it was measured. The best bot so far is kept."
            told = Finding(rest * (self.interrupted or self._ran_out), "detail" if self.interrupted else MORE_TIME)
            return findings_of(self._so_far + ".", told, cautions=self.remarks)
        lines: list[str | Finding] = [self._lead + ".", *self._cautions()]
        lines += (
            self._departures()
            if self._league.against
            else [self._balance(", though they had less time to learn") + "."]
        )
        for row in self.strategies.head(1 if self._league.against else None).itertuples():
            example = self._example(row.name) if row.name in self._found.bots else None
            lines.append(Finding(self._description(row), "strategy", example=example))
            lines += [
                Finding(_in_words(habit), "habit", example=(at, _HABIT))
                for at, (name, habit) in enumerate(self._habits)
                if name == row.name == self._found.best and not row.predicts >= _ENOUGH
            ]
        source = f"Training took {counted(self._games, 'game')} in all. The bot was then measured on fresh deals, in each seat in turn."
        training = self._found.bot.training
        if not self._league.against:
            strength = Finding(training.strength, "weak bots" if training.is_weak else "strength")
            lines.insert(0 if training.is_weak else len(lines), strength)
        return findings_of(*lines, source=source, cautions=self.remarks)

    def readable(self) -> pd.DataFrame:
        is_share = not self._aim.by_score
        heading = [
            "Table of" if self._aim.is_together else "Against",
            "Wins" if is_share else "Score" if self._aim.is_together else "Lead",
        ]
        rows = [
            (
                capital(row.Index) if row.Index == EARLIER else row.Index,
                figure(row.won, is_share),
                span(stats.Estimate(*row[1:4]), is_share),
                f"{row.games:,}",
            )
            for row in (self.table.itertuples() if self._found else ())
        ]
        return pd.DataFrame(rows, columns=[*heading, "95% interval", "Games"])

    # In pictures.

    @property
    def _axis(self) -> str:
        return "Games won" if not self._aim.by_score else "Score" if self._aim.is_together else "Lead in score"

    def _curve_chart(self) -> Plot:
        series = [
            Series(
                capital(name),
                list(rows.games),
                list(rows.won),
                colour=SEATS[at],
                notes=[f"After {games:,} games" for games in rows.games],
            )
            for at, (name, rows) in enumerate(self.curve.groupby("start", sort=False))
        ]
        against = "" if self._aim.is_together else f" against {bot_name(self._league.yardstick)}"
        subtitle = "A line for each way of starting · each point is from a few games, so it is rough"
        return Plot(
            f"How each start did{against} as it learnt",
            subtitle,
            "lines",
            series,
            "Games that it has played",
            self._axis,
            not self._aim.by_score,
        )

    def _example(self, name: str, other: str | None = None) -> tuple[int, str]:
        """A game that this strategy won, if there is one."""
        league = self._findings.league
        side = next(side for side, runs in league.runs.items() if name in runs.bots and other in (None, *runs.bots))
        return int(np.argmax(self._own(league.runs[side], name))), side

    def _strategy_chart(self) -> Plot:
        table = self.strategies
        games, sides = zip(*map(self._example, table.name), strict=True)
        series = Series(
            "",
            list(table.name),
            list(table.won),
            list(table.low),
            list(table.high),
            games,
            ACCENT,
            list(table.name),
            sides=sides,
        )
        league = self._findings.league
        rivals = (
            "each filling the table" if self._aim.is_together else f"each against the others of {listed(league.bots)}"
        )
        caption = f"{counted(sum(map(len, league.runs.values())), 'game')} · {rivals}"
        return Plot(self._balance(), caption, "rows", [series], "", self._axis, not self._aim.by_score)

    def _matrix_chart(self) -> Heat:
        names = list(self.matrix.index)
        examples: Any = [[(None, "") if a == b else self._example(a, b) for b in names] for a in names]
        games, sides = ([[example[part] for example in row] for row in examples] for part in (0, 1))
        what = "Lead of" if self._aim.by_score else "Wins of"
        return Heat(
            "Who beats whom",
            "Seats rotated, on fresh deals",
            self.matrix.to_numpy(),
            names,
            names,
            "Against",
            what,
            not self._aim.by_score,
            games,
            sides,
        )

    def _rival_chart(self) -> Plot:
        table, against = self.table, self._findings.against
        games = [int(np.argmax(self._own(runs, runs.bots[0]))) for runs in against.values()]
        sides = [f"against {name}" for name in against]
        series = Series(
            "", list(table.index), list(table.won), list(table.low), list(table.high), games, ACCENT, sides=sides
        )
        reference = None if self._aim.is_together else (self._fair, "A fair share" if self._fair else "")
        return Plot(
            self._lead,
            "Seats rotated, on fresh deals",
            "rows",
            [series],
            "",
            self._axis,
            not self._aim.by_score,
            reference,
        )

    def charts(self) -> Charts:
        if self._found is None:
            return {"curve": self._curve_chart}
        charts = {"strategies": self._strategy_chart, "who_beats_whom": self._matrix_chart, "rivals": self._rival_chart}
        if self._aim.is_together:
            del charts["who_beats_whom"]
        first = {"rivals": self._rival_chart} if len(self.bots) == 1 or self._league.against else {}
        return first | charts | {"curve": self._curve_chart}

    def open(self, game: int, side: str = "") -> Playthrough:
        if side == _HABIT:
            return self.example(game)
        runs = {f"against {name}": runs for name, runs in self._findings.against.items()} | self._findings.league.runs
        return look_up("line-up", side, runs).replay(game)

    def replay(self, strategy: str | int = 0) -> Playthrough:
        """A game that a strategy won, by its name or its row in `strategies`."""
        names = list(self.strategies.name)
        if strategy not in (*names, *range(len(names))):
            raise SettingError(f"There is no strategy {strategy!r}. Choose from {listed(names)}.")
        return self.open(*self._example(names[strategy] if isinstance(strategy, int) else strategy))

    def save(self, path: PathLike, overwrite: bool = False) -> Any:
        """Writes its bot."""
        return self.bot.save(path, overwrite)
