"""A diagnosis: findings worst first, a profile, and what could not be decided."""

import threading
from collections.abc import Callable
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.bots import Lineup
from designkit.core.errors import SettingError, look_up, suggest
from designkit.core.game import Game
from designkit.core.referee import require_game
from designkit.core.words import counted, listed, percent
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Chart, Plot, Series
from designkit.lab import run_charts
from designkit.lab.diagnosis import flaws, moves
from designkit.lab.diagnosis.evidence import PROBES, Evidence, Examination
from designkit.lab.diagnosis.findings import SEVERITIES, Undecided
from designkit.lab.result import Charts, Result, figure, span
from designkit.lab.study import Stream, Study, complete
from designkit.play.observers import MARKS
from designkit.play.playthrough import Playthrough, fresh_seed

BUDGET = 40
_GAMES_A_SECOND = 50
_CHART_OF = {"never ends": "endings", "ties": "endings", "seat advantage": "wins", "runaway leader": "leader"}
_CHART_OF |= {"long tail": "turns", "dominant move": "moves", "dead move": "moves"}


class Diagnosis(Result):
    """What `diagnose` returns: `findings`, `checks`, `undecided`, `profile` and `ladder`."""

    def __init__(self, evidence: Evidence, interrupted: bool = False) -> None:
        self.game, self.evidence, self.interrupted = evidence.game, evidence, interrupted
        self._answers = flaws.examine(evidence)
        found = (finding for answer in self._answers.values() if isinstance(answer, list) for finding in answer)
        self._found = sorted(found, key=lambda finding: SEVERITIES.index(finding.severity))
        self._open = {kind: answer for kind, answer in self._answers.items() if isinstance(answer, Undecided)}
        self.undecided = [kind for kind, answer in self._open.items() if answer.more_games_help]
        """The kinds of flaw that there were too few games to decide."""
        # The profile is of the best play that there is enough of.
        surveys = list(evidence.surveys.items())
        self._side, self._runs = next((each for each in reversed(surveys) if len(each[1]) >= 20), surveys[0])

    @cached_property
    def findings(self) -> pd.DataFrame:
        """Worst first: kind, severity, message, game, and the evidence as value, low, high, games and run."""
        rows = [(*each[:4], *each.evidence[:3], each.games, each.side) for each in self._found]
        return pd.DataFrame(
            rows, columns=["kind", "severity", "message", "game", "value", "low", "high", "games", "run"]
        )

    @property
    def table(self) -> pd.DataFrame:
        return self.findings

    @cached_property
    def checks(self) -> pd.Series:
        """For each kind of flaw: "found", "clear", or why neither."""
        results = {
            kind: answer.reason if isinstance(answer, Undecided) else "found" if answer else "clear"
            for kind, answer in self._answers.items()
        }
        return pd.Series(results, name="result").rename_axis("kind")

    @cached_property
    def profile(self) -> pd.DataFrame:
        """Means with 95% intervals. "winner known" is how far in the winner takes the lead for good."""
        courses = self._runs.reports
        columns = {
            "turns": self._runs.games.turns,
            "choices": [course.choices for course in courses],
            "branching": [course.options / course.choices if course.choices else 1 for course in courses],
            "forced turns": [course.forced_share for course in courses],
            "lead changes": [None if self._runs.is_together else course.lead_changes for course in courses],
            "winner known": [course.settled for course in courses],
        }
        rows = {name: stats.mean(values)[:3] for name, values in columns.items()}
        return pd.DataFrame.from_dict(rows, "index", columns=["mean", "low", "high"]).rename_axis("measure")

    @cached_property
    def ladder(self) -> pd.DataFrame:
        """By bot, best first: how often one seat wins among random ones, or in a co-op, the whole table does."""
        chance, rows = self.evidence.chance, {}
        for bot, runs in self.evidence.duels.items():
            wins = runs.won_by(bot) if len(set(runs.bots)) > 1 else runs.won.sum(axis=1)
            rows[bot] = (*stats.share(wins)[:3], len(runs), int(wins.argmax()))
        wins = chance.won.sum(axis=1) if chance.is_together else chance.won.mean(axis=1)
        rows["random"] = (*stats.share(wins)[:3], len(chance), 0)
        table = pd.DataFrame.from_dict(rows, "index", columns=["won", "low", "high", "games", "game"])
        return table.rename_axis("bot").sort_values("won", ascending=False, kind="stable")

    @property
    def verdict(self) -> str:
        count, evidence = len(self._found), self.evidence
        lead = (
            f"{self.game}: {counted(count, 'finding')}{', worst first' * (count > 1)}."
            if count
            else f"{self.game}: no flaw found{' so far' * bool(self.undecided)}."
        )
        lines = [lead, *(f"{each.severity.title()}. {each.message}" for each in self._found)]
        if clear := [kind for kind, answer in self._answers.items() if answer == []]:
            lines.append(f"Clear of: {listed(clear)}.")
        if self.undecided:
            advice = "It was stopped early." if self.interrupted else "A larger budget decides more."
            lines.append(f"Too few games to decide: {listed(self.undecided)}. {advice}")
        for reason in dict.fromkeys(answer.reason for answer in self._open.values() if not answer.more_games_help):
            lines.append(
                f"Not tested, since {reason}: {listed(k for k, a in self._open.items() if a.reason == reason)}."
            )
        if evidence.as_written and (stuck := flaws.stalled(evidence.as_written).mean()) > 0.2:
            lines.append(f"The repairs are needed: as written, {percent(stuck)} of random games never end.")
        games = sum(map(len, evidence.sides.values()))
        tally = f" Who leads is read from {evidence.tally}." * bool(evidence.tally)
        source = f"From {counted(games, 'game')}; the profile is of {self._runs.lineup}.{tally}"
        return "\n".join([*lines, *evidence.remarks, source])

    def links(self) -> dict[int, tuple[int, str]]:
        return {line: (each.game, each.side) for line, each in enumerate(self._found, 1)}

    def readable(self) -> pd.DataFrame:
        names = ["Turns a game", "Choices a game", "Moves to choose from", "Turns with no choice", "Lead changes"]
        names.append("How far in the winner leads for good")
        rows = [
            (name, stats.Estimate(*ends), measure in ("forced turns", "winner known"))
            for name, (measure, ends) in zip(names, self.profile.iterrows(), strict=True)
            if np.isfinite(ends).all()
        ]
        rows += [(f"{self._rung}: {row.Index}", stats.Estimate(*row[1:4]), True) for row in self.ladder.itertuples()]
        words = [(name, figure(each.value, is_share), span(each, is_share)) for name, each, is_share in rows]
        return pd.DataFrame(words, columns=["Profile", "Average", "95% interval"])

    @property
    def _rung(self) -> str:
        return "Wins" if self.evidence.chance.is_together else "Wins among random players"

    def _ladder_chart(self) -> Plot:
        table, bots = self.ladder, list(self.ladder.index)
        sides = [next(iter(self.evidence.surveys)) if bot == "random" else f"{bot} against chance" for bot in bots]
        series = Series(
            "", bots, list(table.won), list(table.low), list(table.high), list(table.game), ACCENT, sides=sides
        )
        title = f"The ladder of skill: {bots[0]} wins {percent(table.won.iloc[0])}, and chance {percent(table.won['random'])}"
        title = title if len(bots) > 1 else f"Chance wins {percent(table.won['random'])} of games"
        caption = f"{table.games.min():,} to {table.games.max():,} games a bot · seats rotated"
        return Plot(title, caption, "rows", [series], "", self._rung, True)

    def _leader_chart(self, side: str) -> Plot:
        runs = self.evidence.surveys[side]
        held = {mark: wins for at, mark in enumerate(MARKS) if np.isfinite(wins := flaws.leader_wins(runs, at)).any()}
        value, low, high, _ = zip(*map(stats.share, held.values()), strict=True)
        places, games = [round(100 * mark) for mark in held], [int(np.nanargmax(wins)) for wins in held.values()]
        series = Series("", places, value, low, high, games, ACCENT, [f"{place}% in" for place in places], side)
        at = min(range(len(places)), key=lambda at: abs(places[at] - 100 * MARKS[flaws.EARLY]))
        title = f"Whoever leads {places[at]}% of the way in wins {percent(value[at])} of games"
        fair = (1 / runs.game.players, "fair share")
        return Plot(
            title, runs.caption, "lines", [series], "Per cent of the game played", "The leader wins", True, fair
        )

    def charts(self) -> Charts:
        """Each shows the play that its finding came from, and the worst finding's comes first."""
        sides = {_CHART_OF.get(each.kind): each.side for each in reversed(self._found)}
        charts: dict[str, Callable[[], Chart]] = {"ladder": self._ladder_chart} if self.evidence.duels else {}
        for name in ("turns", "wins", "endings"):
            side = sides.get(name, self._side)
            if draw := run_charts.standard({side: self.evidence.surveys[side]}, {side: ""}).get(name):
                charts[name] = draw
        runs = self.evidence.surveys[side := sides.get("leader", self._side)]
        if not runs.is_together and np.isfinite(flaws.leader_wins(runs, -1)).any():
            charts["leader"] = partial(self._leader_chart, side)
        if moves.records(self.evidence)[0]:
            charts["moves"] = partial(moves.chart, self.evidence)
        first = _CHART_OF.get(self._found[0].kind, "") if self._found else ""
        return dict(sorted(charts.items(), key=lambda chart: chart[0] != first))

    def open(self, game: int, side: str = "") -> Playthrough:
        sides = self.evidence.sides
        side = side or next((each.side for each in self._found if each.game == game), self._side)
        play = look_up("run", side, sides).replay(game)
        trial = sides[side].reports[game] if side == PROBES else None
        return play.go_to(play.history[trial.decision]) if trial else play

    def replay(self, finding: int | str = 0) -> Playthrough:
        """A game that shows a finding, given by its row or its kind."""
        for row, each in enumerate(self._found):
            if finding in (row, each.kind):
                return self.open(each.game, each.side)
        raise SettingError(f"There is no finding {finding!r}. {suggest(finding, [each.kind for each in self._found])}")


def stream_diagnose(
    game: Game,
    games: int | None = None,
    bots: Lineup | None = None,
    seed: int | None = 1,
    budget: float = BUDGET,
    workers: Any = None,
    max_turns: int | None = None,
) -> Study[Diagnosis]:
    if not isinstance(budget, Real) or not 1 <= budget <= 86_400:
        raise SettingError(f"budget is in seconds, from 1 to 86,400, not {budget!r}.")
    games = int(_GAMES_A_SECOND * max(budget, BUDGET)) if games is None else games
    examination = Examination(require_game(game), games, bots, fresh_seed(seed), workers, max_turns)

    def study(stop: threading.Event) -> Stream[Diagnosis]:
        def so_far() -> Diagnosis:
            return Diagnosis(examination.evidence(), stop.is_set())

        for done in examination.run(budget, stop):
            yield done, so_far

    return study


def diagnose(
    game: Game,
    games: int | None = None,
    bots: Lineup | None = None,
    seed: int | None = 1,
    *,
    budget: float = BUDGET,
    workers: Any = None,
    max_turns: int | None = None,
    progress: bool = True,
) -> Diagnosis:
    """Looks for ten kinds of flaw, with random play, search, and `bots` (by default the game's own best).

    It plays up to `games` games a test, 2,000 by default, and stops after about `budget` seconds. A budget above
    40 raises both. What there were too few games to decide is said, never guessed.
    """
    return complete(stream_diagnose(game, games, bots, seed, budget, workers, max_turns), progress)
