"""Looking among the game's own rules for one change that ends a finding. Only what fresh games bear out is offered."""

import contextlib
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from designkit import stats
from designkit.base.errors import DesignkitError, SimulationError
from designkit.base.words import capital, counted, percent, plain
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.balance.experiment import Experiment
from designkit.lab.balance.price import Price
from designkit.lab.balance.pricing import Pricing, mend, subject_of
from designkit.lab.balance.rows import cost_column
from designkit.lab.diagnosis import flaws, moves
from designkit.lab.diagnosis.evidence import RANDOM, Evidence, Mend, counted_in
from designkit.lab.diagnosis.findings import OF_COMPONENTS, OF_MOVES, TOO_FEW, Flaw
from designkit.lab.diagnosis.probe_bots import Unsteady
from designkit.lab.players.best_players import Players
from designkit.lab.runs import Runs
from designkit.lab.variants.variations import is_number, other_values, setting, value_of
from designkit.results.change import Change
from designkit.results.figures import amount
from designkit.results.findings import SEVERITIES
from designkit.rules.cell_rules import is_cell, number_cells
from designkit.sheets.components import folded

Setting = tuple[str, Any]
_FEWEST_GAMES, _AT_A_TIME, _MOST_CHANGES, _MOST_FINDINGS, _SMALL_STEPS = 12, 10, 120, 4, 3
_SECONDS_TO_PRICE, _EDGES = 5, ("seat advantage", "unfair faction")
_FIRST_LEEWAY = 1.5
"""The first games are so few that luck would otherwise lose some true mends."""
_AMPLE_SECONDS = 300
"""With so long, bots adapt by games, since that repeats."""
_OUT_OF_TIME = Mend({}, "Give it longer, and it looks for a change that mends it.", False)


def _faction_gap(runs: Runs) -> float:
    gaps = [abs(each.value - by.fair) for by in map(runs.by, runs.factions) for each in by.estimates().values()]
    return max(gaps, default=np.nan) / counted_in(runs)[1]


_GAUGES: dict[str, tuple[Callable[[Runs], Any], float, str]] = {
    "never ends": (lambda runs: flaws.stalled(runs).mean(), 0, "{} of games failed to end"),
    "seat advantage": (
        lambda runs: max(abs(each.value) for each in flaws.seat_edges(runs)),
        flaws.SEAT_EDGE,
        "no seat was more than {} from its fair share",
    ),
    "unfair faction": (_faction_gap, flaws.FACTION_EDGE, "no faction was more than {} from its fair share"),
    "runaway leader": (
        lambda runs: stats.share(flaws.leader_wins(runs, flaws.EARLY)).value,
        0.75,
        "the early leader won {}",
    ),
    "ties": (lambda runs: flaws.tied(runs).mean(), 0.1, "{} of games were tied"),
    "long tail": (lambda runs: flaws.late(runs).mean(), 0.015, "{} of games dragged"),
    "forced turns": (
        lambda runs: np.mean([course.forced_share for course in runs.reports]),
        0.4,
        "{} of turns had no choice",
    ),
}
"""How bad a flaw is; the level at which a change is good enough; and how that is said."""


def _side_effects(finding: Flaw, before: Runs, after: Runs) -> str:
    games = min(len(before), len(after))
    change = Change(Runs(before.job, games), Runs(after.job, games))
    others = [each for each in change.ranked if not (each.is_wins and finding.kind == "seat advantage")]
    if not others:
        return "No side effect was seen."
    return f"Side effects: {'; '.join(map(change.moved, others[:4]))}."


def _margin(finding: Flaw, runs: Runs) -> float:
    """Of an edge. Each faction's share rests only on the games that it is in."""
    groups = len(runs.by(runs.factions[0]).values) if runs.factions and finding.kind == "unfair faction" else 1
    return float((len(runs) / groups) ** -0.5)


class Remedies:
    def __init__(
        self,
        evidence: Evidence,
        players: Players,
        experiments: Mapping[str, Experiment],
        most: int,
        mends: dict[tuple[str, str], Mend],
    ) -> None:
        self.evidence, self.game, self.players, self.experiments = evidence, evidence.game, players, experiments
        self.most, self.mends = most, mends
        self._is_rushed = False
        """Whether the search in hand has played fewer games than it meant to."""
        self._nearest: list[tuple[float, str]] = []
        """Changes that it found to halve a flaw without ending it: how bad that left it, and the words for that."""

    def run(self, session: Session, only_grave: bool) -> Iterator[None]:
        """A flaw is grave if it is of high severity, and not only in random play."""
        answers = (flaws.in_surveys if only_grave else flaws.examine)(self.evidence).values()
        found = [each for answer in answers if isinstance(answer, list) for each in answer]
        found = [each for each in found if each.kind in (*_GAUGES, *OF_MOVES, *OF_COMPONENTS)]
        found = sorted(found, key=lambda each: list(SEVERITIES).index(each.severity))[:_MOST_FINDINGS]
        if only_grave:
            found = [each for each in found[:1] if each.severity == "high" and each.side != RANDOM]
        found = [each for each in found if not self.mends.get(each.key, _OUT_OF_TIME).is_final]
        for at, finding in enumerate(found):
            if session.left:
                search = self._price if finding.kind in OF_COMPONENTS else self._change_a_rule
                self.mends[finding.key] = yield from search(finding, session.part(1 if at == len(found) - 1 else 0.7))

    def _price(self, finding: Flaw, session: Session) -> Generator[None, None, Mend]:
        """Its cost first, and then its other numbers."""
        rule, name = finding.subject
        experiment, cost = self.experiments[rule], cost_column(self.game.table(rule))
        cells = [cell for cell in number_cells(self.game) if cell.rule == rule and subject_of(cell) == name]
        if not cells:
            return Mend({}, "")
        if session.left < _SECONDS_TO_PRICE:
            return _OUT_OF_TIME
        cell = max(cells, key=lambda cell: (cell.column.name == cost, bool(cell.value)))
        pricings = [Pricing(cell, experiment.having, experiment.trainees, experiment.limit)]
        pricings[0].experiments[cell.value] = experiment
        yield from mend(session, pricings)
        price = Price(pricings, session)
        if price.change and price.best != self.game and price.is_surely_better:
            before, after = Runs(experiment.bench.free), price.runs
            return Mend(price.change, f"{capital(price.proof)}. {_side_effects(finding, before, after)}")
        return Mend({}, price.found()[0].text) if price.is_decided and not price.change else _OUT_OF_TIME

    def _settings(self, finding: Flaw) -> list[Setting]:
        """The cheapest first: what has mended another flaw, then switches, then numbers by how far they move."""
        game, names = self.game, [name for name in self.game.rules if name not in ("players", "max_turns")]
        if finding.kind == "unfair faction":
            own = folded(plain(finding.subject[1]))
            names = [cell.name for cell in number_cells(game) if folded(cell.row_name) == own] + names
        costs: dict[Setting, float] = {}
        for name in names:
            now, values = value_of(game, name), other_values(game, name, extremes=not is_cell(name))
            if type(now) is int:
                values += [now + way * step for step in range(1, _SMALL_STEPS + 1) for way in (1, -1)]
            for value in values:
                with contextlib.suppress(DesignkitError):
                    game.but(**{name: value})
                    costs[name, value] = (
                        abs(value - now) / max(abs(now), abs(value)) if is_number(now) and is_number(value) else 0
                    )
        costs |= {each: -1 for known in self.mends.values() for each in known.changes.items()}
        return sorted(costs, key=costs.__getitem__)[:_MOST_CHANGES]

    def _with(self, runs: Runs) -> Evidence:
        return replace(self.evidence, game=runs.game, probes=runs)

    def _badness(self, finding: Flaw, runs: Runs) -> float:
        """Over the level that is good enough; infinite if it cannot be measured."""
        if finding.kind in _GAUGES:
            gauge, enough, _ = _GAUGES[finding.kind]
            excess = gauge(runs) - enough
        else:
            record = next((each for each in moves.records(self._with(runs))[0] if each.name == finding.subject), None)
            share = record.best / record.offered if record else np.nan
            excess = share - 0.7 if finding.kind == "dominant move" else 0.1 - share
        return np.inf if excess != excess else float(excess)

    def _harm(self, finding: Flaw, runs: Runs) -> float:
        """The most by which it has worsened another flaw, as a share of games."""
        before = self.evidence.sides[finding.side]
        kinds = ["never ends", *("seat advantage", "ties") * self.evidence.is_a_contest]
        # Games that never ended had no winner to favour, so ending them does no harm.
        others = [_GAUGES[kind] for kind in kinds if finding.kind not in (kind, "never ends")]
        return max([0.0, *(gauge(runs) - max(enough, gauge(before)) for gauge, enough, _ in others)])

    def _play(self, jobs: dict[Setting, Job], games: int, session: Session) -> Iterator[None]:
        """A change under which the game fails is dropped, as is one that there was no time for."""
        for job in jobs.values():
            job.wanted, job.audited = min(self.most, games), True
        while jobs:
            try:
                yield from session.play(list(jobs.values()))
                break
            except SimulationError as error:
                failed = [each for each, job in jobs.items() if job.match.game is error.game]
                for each in failed or list(jobs):
                    del jobs[each]
        self._is_rushed |= any(job.played < job.wanted for job in jobs.values())
        for each in [each for each, job in jobs.items() if job.played < min(job.wanted, _FEWEST_GAMES // 2)]:
            del jobs[each]

    def _change_a_rule(self, finding: Flaw, session: Session) -> Generator[None, None, Mend]:
        """A few changes at a time get just enough games to show that the flaw is halved. Those that pass get more."""
        before, settings = self.evidence.sides[finding.side], self._settings(finding)
        base, badness = before.job, self._badness(finding, before)
        half, self._is_rushed, self._nearest = max(badness, 0.02) / 2, False, []
        # Each faction's share rests only on the games that it is in.
        groups = len(before.by(finding.subject[0]).values) if finding.kind == "unfair faction" else 1
        for start in range(0, len(settings), _AT_A_TIME):
            games = max(_FEWEST_GAMES, int((0.75 / half) ** 2)) * groups
            jobs = {
                each: Job(replace(base.match, game=self.game.but(**dict([each]))), base.bot_names, 1)
                for each in settings[start : start + _AT_A_TIME]
            }
            for share, leeway in ((0.45, _FIRST_LEEWAY), (0.35, 1)):
                yield from self._play(jobs, games, session.part(share))
                runs = {each: Runs(job) for each, job in jobs.items()}
                left = {each: self._badness(finding, runs[each]) for each in jobs}
                jobs, games = {each: job for each, job in jobs.items() if left[each] < leeway * half}, 3 * games
            # Of those that may be good enough, the one that does least harm goes first, and then the cheapest.
            ranks = {each: max(left[each], half / 2) + round(self._harm(finding, runs[each]), 1) for each in jobs}
            for each in sorted(jobs, key=ranks.__getitem__)[:2]:
                if words := (yield from self._prove(finding, each, max(200, 2 * games), session.part(0.8))):
                    return Mend(dict([each]), words)
            if not session.left:
                return _OUT_OF_TIME
        none = f"None of {counted(len(settings), 'single change')} to the rules was seen to mend it."
        nearest = min(self._nearest, default=(0, ""))[1]
        return (
            _OUT_OF_TIME
            if self._is_rushed and not nearest
            else Mend({}, nearest or none * bool(settings), not self._is_rushed)
        )

    def _prove(self, finding: Flaw, change: Setting, games: int, session: Session) -> Generator[None, None, str]:
        """On fresh deals. A learned bot first adapts, since it may be even only by being lost."""
        before = self.evidence.sides[finding.side]
        match = replace(before.job.match, game=self.game.but(**dict([change])), seed=before.seed + 1)
        bots = "the same bots"
        if self.evidence.surveyed_by.get(finding.side) == "learned" and not isinstance(match.bots[0], Unsteady):
            players, by_games = Players(match.game, None, match.seed), session.left > _AMPLE_SECONDS
            yield from players.train(session.part(0.4), self.most if by_games else None, self.players.bot)
            assert players.bot
            match, bots = replace(match, bots=[players.bot] * len(match.bots)), "bots that adapted to it"
        yield from self._play(jobs := {change: Job(match, before.job.bot_names, 1)}, games, session)
        if not jobs:
            return ""
        after = Runs(jobs[change])
        games_with = f"{counted(len(after), 'fresh game')} with that change and {bots}"
        if words := self._proof(finding, after):
            return f"In {games_with}, {words}. {_side_effects(finding, before, after)}"
        left, was = self._badness(finding, after), self._badness(finding, before)
        if finding.kind in _GAUGES and left + self._harm(finding, after) < was / 2:
            tried = f"The change that came nearest to mending it is {setting(match.game, change[0], in_words=True)}."
            self._nearest.append((left, f"{tried} In {games_with}, {self._level(finding, after)}."))
        return ""

    def _level(self, finding: Flaw, runs: Runs) -> str:
        gauge, _, words = _GAUGES[finding.kind]
        if finding.kind not in _EDGES:
            return words.format(percent(gauge(runs)))
        unit, is_share = counted_in(runs)[1], not runs.is_by_score
        size, doubt = (amount(each * unit, is_share) for each in (gauge(runs), _margin(finding, runs)))
        return f"{words.format(size)}, give or take {doubt}"

    def _proof(self, finding: Flaw, runs: Runs) -> str:
        """What the fresh games showed, if the flaw is gone from them."""
        badness = self._badness(finding, runs)
        if self._harm(finding, runs) >= self._badness(finding, self.evidence.sides[finding.side]) - badness:
            return ""  # It is no better than the flaw.
        if finding.kind not in _GAUGES:
            answer = (moves.dominant if finding.kind == "dominant move" else moves.dead)(self._with(runs))
            is_gone = isinstance(answer, list) and all(each.subject != finding.subject for each in answer)
            return "it was a real choice" * bool(badness < 0.1 and is_gone)
        gauge, before = _GAUGES[finding.kind][0], self.evidence.sides[finding.side]
        answer = flaws.survey_tests(self.evidence)[finding.kind](runs, finding.side, stats.Z)
        # An edge takes very many games to rule out, so it is enough that none is found, and that it is surely much less.
        is_small = (
            finding.kind in _EDGES and answer is TOO_FEW and gauge(runs) + _margin(finding, runs) < 0.6 * gauge(before)
        )
        return self._level(finding, runs) if answer == [] or is_small else ""


def change_in_words(evidence: Evidence, changes: dict[str, Any]) -> str:
    return f"it with {setting(evidence.game.but(**changes), *changes, in_words=True)}"
