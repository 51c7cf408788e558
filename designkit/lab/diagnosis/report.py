"""A diagnosis: findings worst first, a profile, and what could not be decided."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, TooLargeError, look_up, suggest
from designkit.base.words import counted, listed, percent, spoken
from designkit.bots import Lineup
from designkit.bots.solved import SOLVED
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Chart, Plot, Series
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.balance.orders import Trial
from designkit.lab.balance.report import Balance
from designkit.lab.diagnosis import components, flaws, moves
from designkit.lab.diagnosis.evidence import PROBES, Evidence, counted_in
from designkit.lab.diagnosis.examination import Examination
from designkit.lab.diagnosis.findings import OF_COMPONENTS, TOO_WEAK, Flaw, Undecided
from designkit.lab.diagnosis.remedies import change_in_words
from designkit.lab.players import factions
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, study
from designkit.play.observers import MARKS
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results import charts as run_charts
from designkit.results.figures import figure, gap, gap_span, span
from designkit.results.findings import MORE_TIME, SEVERITIES, Finding, findings_of
from designkit.rules.game import Game
from designkit.rules.referee import require_game

BUDGET = 40
_GAMES_A_SECOND = 50
_CHART_OF = {"never ends": "endings", "ties": "endings", "seat advantage": "wins", "runaway leader": "leader"}
_CHART_OF |= {"long tail": "turns", "dominant move": "moves", "dead move": "moves"}
_MEASURES = {
    "turns": "Turns a game",
    "choices": "Choices a game",
    "branching": "Moves to choose from",
    "forced turns": "Turns with no choice",
    "lead changes": "Lead changes",
    "winner known": "How far in the winner leads for good",
}
_PASSED = {
    "never ends": "games end",
    "no skill": "skill counts",
    "overpowered component": "no component is too strong",
    "dominant move": "the best move varies",
    "seat advantage": "the seats are fair",
    "unfair faction": "the factions are fair",
    "runaway leader": "an early leader can be caught",
    "ties": "ties are rare",
    "long tail": "few games drag",
    "forced turns": "most turns have a choice",
    "one strategy": "winning takes more than a fixed list of moves",
    "useless component": "every component has its use",
    "dead move": "every move has its use",
    "dead rule": "every rule matters",
}


def _that(kinds: list[str], word: str = "that") -> str:
    return listed((f"{word} {_PASSED.get(kind, kind)}" for kind in kinds), "or")


class Diagnosis(Result):
    """What `diagnose` returns: `findings`, `checks`, `undecided`, `profile` and `ladder`."""

    def __init__(self, evidence: Evidence, interrupted: bool = False) -> None:
        self.game, self.evidence, self.interrupted = evidence.game, evidence, interrupted
        self._answers = flaws.examine(evidence)
        found = (finding for answer in self._answers.values() if isinstance(answer, list) for finding in answer)
        self._found = sorted(found, key=lambda finding: list(SEVERITIES).index(finding.severity))
        self._open = {kind: answer for kind, answer in self._answers.items() if isinstance(answer, Undecided)}
        self.undecided = [kind for kind, answer in self._open.items() if answer.more_games_help]
        """The kinds of flaw that there were too few games, or too weak bots, to decide."""
        # The profile is of the best play that there is enough of.
        surveys = (each for each in evidence.best_played_first if len(each[1]) >= 20)
        self._side, self._runs = next(surveys, next(iter(evidence.surveys.items())))

    @cached_property
    def findings(self) -> pd.DataFrame:
        """Worst first: kind, severity, message, game; the evidence as value, low, high, games and run; and `change`.

        That is a dict for `but`: one change that was tried, and mends it. It is empty if none was found.
        """
        rows = [
            (*each[:2], self._told(each), each.game, *each.evidence[:3], each.games, each.side, self._change(each))
            for each in self._found
        ]
        return pd.DataFrame(
            rows, columns=["kind", "severity", "message", "game", "value", "low", "high", "games", "run", "change"]
        )

    def _change(self, finding: Flaw) -> dict[str, Any]:
        return dict(mend.changes) if (mend := self.evidence.mends.get(finding.key)) else {}

    def _told(self, finding: Flaw) -> str:
        mend = self.evidence.mends.get(finding.key)
        advice = mend and mend.changes and f"Try {change_in_words(self.evidence, mend.changes)}."
        return " ".join(each for each in (finding.message, advice, mend and mend.words) if each)

    def _finding(self, wanted: int | str) -> tuple[int, Flaw]:
        for row, each in enumerate(self._found):
            if wanted in (row, each.kind):
                return row, each
        raise SettingError(f"There is no finding {wanted!r}. {suggest(wanted, [each.kind for each in self._found])}")

    def mended(self, finding: int | str = 0) -> Game:
        """The game with the change that mends a finding, given by its row or its kind."""
        if not (change := self._change(found := self._finding(finding)[1])):
            raise SettingError(f'No one change was found that mends "{found.kind}".')
        return self.game.but(**change)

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
        """Means with 95% intervals. "winner known" is how far in the winner takes the lead for good.

        What does not apply to the game is left out.
        """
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
        table = pd.DataFrame.from_dict(rows, "index", columns=["mean", "low", "high"]).rename_axis("measure")
        return table[np.isfinite(table).all(axis=1)]

    @cached_property
    def ladder(self) -> pd.DataFrame:
        """By bot, best first: how often one seat wins among random ones, or in a co-op, the whole table does.

        `edge` is how far it is above a fair share against a table of the bot named in `next`. Where score counts, the order
        and the edge go by that.
        """
        evidence, chance, rows = self.evidence, self.evidence.chance, {}
        for bot, runs in evidence.duels.items():
            wins = runs.won_by(bot) if len(set(runs.bots)) > 1 else runs.won.mean(axis=1)
            rows[bot] = (*stats.share(wins)[:3], len(runs), int(wins.argmax()))
        wins = chance.won.any(axis=1) * chance.fair_share
        rows["random"] = (*stats.share(wins)[:3], len(chance), 0)
        table = pd.DataFrame.from_dict(rows, "index", columns=["won", "low", "high", "games", "game"])
        edges = {bot: evidence.edge(bot).value if bot in evidence.duels else 0 for bot in rows}
        order = sorted(rows, key=lambda bot: -(edges[bot] if chance.is_by_score else table.won[bot]))
        steps = {}
        for (bot, below), runs in evidence.rungs.items():
            step, unit = evidence.step_up(bot, below), counted_in(runs)[1]
            steps[bot] = (below, *(unit * end for end in step[:3]))
            if step.low > 0 and order.index(bot) > order.index(below):
                order.insert(order.index(below), order.pop(order.index(bot)))
        steps_table = pd.DataFrame.from_dict(steps, "index", columns=["next", "edge", "edge_low", "edge_high"])
        return table.join(steps_table).loc[order].rename_axis("bot")

    @property
    def _lead(self) -> str:
        count = len(self._found)
        if count:
            worst, change = self._found[0], self._change(self._found[0])
            advice = f" Try {change_in_words(self.evidence, change)}." if change else ""
            rank = f"the worst of {count} flaws" if count > 1 else "the only flaw that was found"
            return f"{worst.headline}.{advice} That is {rank}."
        left = f", but {counted(len(self.undecided), 'kind')} of flaw could not be ruled out" * bool(self.undecided)
        return f"No flaw was found{left}."

    def found(self) -> list[Finding]:
        evidence = self.evidence
        lines: list[str | Finding] = [self._lead]
        for row, each in enumerate(self._found):
            change = self.mended(row) if self._change(each) else None
            lines.append(Finding(self._told(each), each.kind, each.severity, (each.game, f"finding {row + 1}"), change))
        lines += [f"{each.suspicion}." for each in evidence.balances.values() if each and each.suspicion]
        if clear := [_PASSED[kind] for kind, answer in self._answers.items() if answer == []]:
            lines.append(f"Tested and sound: {'; '.join(clear)}.")
        advice = "It was stopped early." if self.interrupted else "Give it longer to find out."
        if few := [kind for kind in self.undecided if self._open[kind] != TOO_WEAK]:
            lines.append(Finding(f"There were too few games to be sure {_that(few)}. {advice}", MORE_TIME))
        if weak := [kind for kind in self.undecided if kind not in few]:
            lines.append(Finding(f"The bots do not yet play well enough to be sure {_that(weak)}. {advice}", MORE_TIME))
        for reason in dict.fromkeys(answer.reason for answer in self._open.values() if not answer.more_games_help):
            kinds = [kind for kind, answer in self._open.items() if answer.reason == reason]
            lines.append(f"It was not tested {_that(kinds, 'whether')}, since {reason}.")
        lines += [line for each in evidence.balances.values() if each for line in each.left_out()]
        if evidence.as_written and (stuck := flaws.stalled(evidence.as_written).mean()) > 0.2:
            lines.append(f"The repairs are needed: as written, {percent(stuck)} of random games never end.")
        games = sum(map(len, [*evidence.sides.values(), *evidence.rungs.values()]))
        games += sum(each.games for each in evidence.balances.values() if each)
        tally = f" Who leads is judged by {spoken(evidence.tally)}." if evidence.tally else ""
        learned = f" The learned players are {evidence.learned}." * bool(evidence.learned)
        source = f"From {counted(games, 'game')}.{learned}{tally}"
        asked = (each.question_about(list(each.flaws)) for each in evidence.balances.values() if each)
        return findings_of(
            *lines, *evidence.remarks, source=source, cautions=[Finding(each, "question") for each in asked]
        )

    def readable(self) -> pd.DataFrame:
        rows = [
            (_MEASURES[measure], stats.Estimate(*ends), measure in ("forced turns", "winner known"))
            for measure, ends in self.profile.iterrows()
        ]
        if self._runs.has_rounds and len(self._runs) > 1:
            rows.insert(1, ("Rounds a game", self._runs.estimate("rounds"), False))
        rows += [(f"{self._rung}: {row.Index}", stats.Estimate(*row[1:4]), True) for row in self.ladder.itertuples()]
        words = [(name, figure(each.value, is_share), span(each, is_share)) for name, each, is_share in rows]
        is_share = not self.evidence.chance.is_by_score
        words += [
            (
                f"Edge of {row.Index} among {row.next} players",
                gap(row.edge, is_share, True),
                gap_span(stats.Estimate(*row[7:10]), is_share),
            )
            for row in self.ladder.dropna(subset="edge").itertuples()
        ]
        return pd.DataFrame(words, columns=[f"With {self._runs.lineup}", "Average", "95% interval"])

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
        if steps := [f"{row.Index} beats {row.next}" for row in table.itertuples() if row.edge_low > 0]:
            caption += f" · head to head, {listed(steps)}"
        return Plot(title, caption, "rows", [series], "", self._rung, True)

    def _leader_chart(self, side: str) -> Plot:
        runs = self.evidence.surveys[side]
        held = {mark: wins for at, mark in enumerate(MARKS) if np.isfinite(wins := flaws.leader_wins(runs, at)).any()}
        value, low, high, _ = zip(*map(stats.share, held.values()), strict=True)
        places, games = [round(100 * mark) for mark in held], [int(np.nanargmax(wins)) for wins in held.values()]
        series = Series("", places, value, low, high, games, ACCENT, [f"{place}% in" for place in places], side)
        at = min(range(len(places)), key=lambda at: abs(places[at] - 100 * MARKS[flaws.EARLY]))
        title = f"Whoever leads {places[at]}% of the way in wins {percent(value[at])} of games"
        fair = (runs.fair_share, "fair share")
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
        for rule, balance in self.evidence.balances.items():
            if balance and balance.table.worth.notna().any():
                charts[f"worth_of_{rule}"] = partial(_balance_chart, balance)
        runs = self.evidence.surveys[
            side := next((each.side for each in self._found if each.kind == "unfair faction"), self._side)
        ]
        for metric in runs.factions:
            charts[f"wins_by_{metric}"] = partial(factions.chart, {side: runs.by(metric)}, {side: ""})
        if self._found and self._found[0].kind in (*OF_COMPONENTS, "unfair faction"):
            first = (
                f"{'wins_by' if self._found[0].kind == 'unfair faction' else 'worth_of'}_{self._found[0].subject[0]}"
            )
        return dict(sorted(charts.items(), key=lambda chart: chart[0] != first))

    def open(self, game: int, side: str = "") -> Playthrough:
        sides, recipe = self.evidence.sides, self.evidence.recipe
        findings = {f"finding {line}": each for line, each in enumerate(self._found, 1)}
        finding = findings.get(side) or next(
            (each for each in self._found if each.game == game and side in ("", each.side)), None
        )
        side = finding.side if finding else side or self._side
        for balance in filter(None, self.evidence.balances.values()):
            for name in (*balance.appraisals, *balance.synergies):
                if side == components.side_of(balance.rule, name):
                    return balance.open(game, name)
        is_by_rote = recipe and side == components.RECIPE
        runs = Runs(recipe.bench.job(Trial(recipe.rote), 0)) if recipe and is_by_rote else look_up("run", side, sides)
        play = runs.replay(game)
        if side == PROBES and (trial := runs.reports[game]):
            play.go_to(play.history[trial.decision])
        elif finding and finding.turn:
            play.go_to(next((step for step in play.history if step.state.turn >= finding.turn), play.here))
        return play.pin(finding.note) if finding else play

    def replay(self, finding: int | str = 0) -> Playthrough:
        """A game at the moment that shows a finding, given by its row or its kind. Its note says what to look at."""
        row, found = self._finding(finding)
        return self.open(found.game, f"finding {row + 1}")


def _balance_chart(balance: Balance) -> Chart:
    chart: Any = balance.chart()
    for series in chart.series:
        series.sides = [components.side_of(balance.rule, name) for name in series.sides]
    return chart


@study
def diagnose(
    session: Session,
    game: Game,
    games: int | None = None,
    bots: Lineup | None = None,
    seed: int | None = 1,
    *,
    budget: float = BUDGET,
    workers: Any = None,
    max_turns: int | None = None,
    progress: bool = True,
) -> Stream[Diagnosis]:
    """Looks for fourteen kinds of flaw, with random play, search, a bot that it trains, and `bots` (by default the game's own best).

    It stops after about `budget` seconds. `games` is the most for each test; by default it starts from 2,000, and plays on at
    what is undecided. What there were too few games or too weak bots to decide is said, never guessed.
    `game`, `seed`, `workers`, `max_turns` and `progress` are as for `simulate`.
    """
    session.limit(budget)
    if bots == SOLVED and not Job.of(game, 1, bots, seed).seat_learned_bots(session):  # Now, while there is most time.
        raise TooLargeError(f"There is no time to solve {game} within this budget. Run dk.solve(game) first.")
    most = int(_GAMES_A_SECOND * max(budget, BUDGET)) if games is None else games
    examination = Examination(session, require_game(game), most, bots, fresh_seed(seed), max_turns, games is None)

    def so_far() -> Diagnosis:
        return Diagnosis(examination.evidence(not session.is_finished), session.is_stopped)

    return ((session.progress, so_far) for _ in examination.run())
