"""Looking for one rule change that ends a finding: many are tried briefly, and the best again on fresh deals."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from designkit import stats
from designkit.base.errors import DesignkitError, SimulationError
from designkit.base.words import counted, percent, plain
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.balance.price import Price, Pricing
from designkit.lab.balance.usage import cost_column
from designkit.lab.diagnosis import flaws, moves
from designkit.lab.diagnosis.evidence import Evidence, Mend, counted_in
from designkit.lab.diagnosis.findings import OF_COMPONENTS, OF_MOVES, Flaw
from designkit.lab.players.best_players import Players
from designkit.lab.runs import Runs
from designkit.lab.variants.variations import is_number, other_values, setting, value_of
from designkit.results.figures import gap
from designkit.results.findings import SEVERITIES
from designkit.rules.cell_rules import is_cell, number_cells
from designkit.sheets.components import folded

Change = tuple[str, Any]
_FIRST_GAMES, _MOST_CHANGES, _MOST_FINDINGS, _SECONDS_TO_PRICE, _SMALL_STEPS = 24, 120, 4, 12, 3
_AMPLE_SECONDS = 300
"""With so long, bots adapt by games, since that repeats."""


def _faction_gap(runs: Runs) -> float:
    gaps = [abs(each.value - by.fair) for by in map(runs.by, runs.factions) for each in by.estimates().values()]
    return max(gaps, default=np.nan) / counted_in(runs)[1]


_GAUGES: dict[str, tuple[Callable[[Runs], Any], float, str]] = {
    "never ends": (lambda runs: flaws.stalled(runs).mean(), 0, "{} of games fail to end"),
    "seat advantage": (
        lambda runs: max(abs(each.value) for each in flaws.seat_edges(runs)),
        flaws.SEAT_EDGE,
        "no seat is over {} off",
    ),
    "unfair faction": (_faction_gap, flaws.FACTION_EDGE, "none is over {} off"),
    "runaway leader": (
        lambda runs: stats.share(flaws.leader_wins(runs, flaws.EARLY)).value,
        0.75,
        "the early leader wins {}",
    ),
    "ties": (lambda runs: flaws.tied(runs).mean(), 0.1, "{} of games are tied"),
    "long tail": (lambda runs: flaws.late(runs).mean(), 0.015, "{} of games drag"),
    "forced turns": (
        lambda runs: np.mean([course.forced_share for course in runs.reports]),
        0.4,
        "{} of turns have no choice",
    ),
}
"""How bad a flaw is; the level at which a change is good enough; and how that is said."""


class Remedies:
    def __init__(self, evidence: Evidence, players: Players, most: int, mends: dict[tuple[str, str], Mend]) -> None:
        self.evidence, self.game, self.players = evidence, evidence.game, players
        self.most, self.mends = most, mends

    def run(self, session: Session) -> Iterator[None]:
        found = [
            each for answer in flaws.examine(self.evidence).values() if isinstance(answer, list) for each in answer
        ]
        found = [each for each in found if each.kind in (*_GAUGES, *OF_MOVES, *OF_COMPONENTS)]
        found = sorted(found, key=lambda each: list(SEVERITIES).index(each.severity))[:_MOST_FINDINGS]
        for at, finding in enumerate(found):
            if session.left:
                search = self._price if finding.kind in OF_COMPONENTS else self._change_a_rule
                yield from search(finding, session.part(1 if at == len(found) - 1 else 0.6))

    def _price(self, finding: Flaw, session: Session) -> Iterator[None]:
        rule, name = finding.subject
        cost = cost_column(table := self.game.table(rule))
        if not cost or name not in table.names:
            return
        cell = f"{rule}.{name}.{cost}"
        self.mends[finding.key] = Mend({}, f'For a fair {cost}: dk.price(game, "{cell}").')
        if session.left >= _SECONDS_TO_PRICE:
            pricing = Pricing(self.game, cell, self.players, self.players.seed)
            yield from pricing.run(session, self.most, session.left > _AMPLE_SECONDS)
            price = Price(pricing, session)
            if price.value not in (None, pricing.cell.value):
                self.mends[finding.key] = Mend({cell: price.value}, f"With bots that adapted, {price.at(price.value)}.")
            elif price.is_decided and price.value is None:
                self.mends[finding.key] = Mend({}, price.found()[0].text)

    def _changes(self, finding: Flaw) -> list[Change]:
        """The smallest first. A faction's own row in a table is tried too."""
        game, names = self.game, [name for name in self.game.rules if name not in ("players", "max_turns")]
        if finding.kind == "unfair faction":
            own = folded(plain(finding.subject[1]))
            names = [cell.name for cell in number_cells(game) if folded(cell.row_name) == own] + names
        changes = []
        for name in names:
            now, values = value_of(game, name), other_values(game, name, extremes=not is_cell(name))
            if type(now) is int:
                values += [now + way * step for step in range(1, _SMALL_STEPS + 1) for way in (1, -1)]
            for value in dict.fromkeys(values):
                with contextlib.suppress(DesignkitError):
                    game.but(**{name: value})
                    changes.append(
                        (
                            abs(value - now) / (abs(now) or 1) if is_number(now) and is_number(value) else 0.5,
                            name,
                            value,
                        )
                    )
        return [(name, value) for _, name, value in sorted(changes, key=lambda change: change[0])][:_MOST_CHANGES]

    def _with(self, runs: Runs) -> Evidence:
        return replace(self.evidence, game=runs.game, probes=runs)

    def _badness(self, finding: Flaw, runs: Runs) -> float:
        """Over the level that is good enough. A change that brings another flaw is no remedy."""
        if finding.kind in _GAUGES:
            gauge, enough, _ = _GAUGES[finding.kind]
            excess = gauge(runs) - enough
        else:
            record = next((each for each in moves.records(self._with(runs))[0] if each.name == finding.subject), None)
            share = record.best / record.offered if record else np.nan
            excess = share - 0.7 if finding.kind == "dominant move" else 0.1 - share
        before, margin = self.evidence.sides[finding.side], len(runs) ** -0.5
        stalls = flaws.stalled(runs).mean() - flaws.stalled(before).mean()
        others = [
            _GAUGES[kind] for kind in ("seat advantage", "ties") if kind != finding.kind and self.evidence.is_a_contest
        ]
        is_worse = finding.kind != "never ends" and any(
            gauge(runs) > max(enough, gauge(before)) + margin for gauge, enough, _ in others
        )
        return np.inf if excess != excess or stalls > 0.03 or is_worse else float(excess)

    def _play(self, jobs: dict[Change, Job], games: int, session: Session) -> Iterator[None]:
        """A change under which the game fails is dropped."""
        for job in jobs.values():
            job.wanted, job.audited = games, True
        while jobs:
            try:
                yield from session.play(list(jobs.values()))
                break
            except SimulationError as error:
                failed = [change for change, job in jobs.items() if job.match.game is error.game]
                for change in failed or list(jobs):
                    del jobs[change]
        for change in [change for change, job in jobs.items() if job.played < min(games, _FIRST_GAMES // 3)]:
            del jobs[change]

    def _change_a_rule(self, finding: Flaw, session: Session) -> Iterator[None]:
        base, changes = self.evidence.sides[finding.side].job, self._changes(finding)

        def job(change: Change, seed: int) -> Job:
            return Job(replace(base.match, game=self.game.but(**dict([change])), seed=seed), base.bot_names, 1)

        jobs, games, tried = {change: job(change, base.match.seed) for change in changes}, _FIRST_GAMES, 0
        games *= 1 if finding.kind in ("never ends", "ties", "forced turns") else 6
        for kept, share in ((max(6, len(jobs) // 4), 0.35), (3, 0.35), (1, 0.4)):
            yield from self._play(jobs, min(self.most, games), session.part(share))
            tried = tried or len(jobs)
            badness = {change: self._badness(finding, Runs(each)) for change, each in jobs.items()}
            # In the last round, any that is good enough is as good as another, and the smallest stays first.
            floor = 0 if kept == 1 and finding.kind not in ("seat advantage", "unfair faction") else -np.inf
            order = sorted(
                (change for change in changes if badness.get(change, np.inf) < np.inf),
                key=lambda change: max(floor, round(badness[change], 2)),
            )
            jobs, games = {change: jobs[change] for change in order[:kept]}, 4 * games
        jobs = {change: job(change, base.match.seed + 1) for change in jobs}
        yield from self._play(jobs, min(self.most, 2 * games), session)
        if tried:
            none = f"None of {counted(tried, 'single change')} to the rules was seen to mend it."
            is_rushed = tried < len(changes) / 2 or min(
                (each.played for each in jobs.values()), default=self.most
            ) < min(self.most, 200)
            self.mends[finding.key] = Mend(
                {}, "Time ran out before a change was found; a larger budget tries more." if is_rushed else none
            )
        for change, each in jobs.items():
            if words := self._proof(finding, Runs(each)):
                self.mends[finding.key] = Mend(dict([change]), words)

    def _proof(self, finding: Flaw, runs: Runs) -> str | None:
        """What the fresh games showed, if the flaw is gone from them."""
        badness = self._badness(finding, runs)
        if finding.kind not in _GAUGES:
            test = moves.dominant if finding.kind == "dominant move" else moves.dead
            answer = test(self._with(runs))
            is_gone = (
                badness < 0.1 and isinstance(answer, list) and all(each.subject != finding.subject for each in answer)
            )
            return f"In {counted(len(runs), 'fresh game')} it was then a real choice." if is_gone else None
        gauge, _, words = _GAUGES[finding.kind]
        answer, level = flaws.survey_tests(self.evidence)[finding.kind](runs, finding.side, stats.Z), gauge(runs)
        is_an_edge = finding.kind in ("seat advantage", "unfair faction")
        # An edge takes very many games to rule out, so it is enough that it is small and surely less than it was.
        margin = (len(runs) / (len(runs.by(runs.factions[0]).values) if runs.factions and is_an_edge else 1)) ** -0.5
        is_small = is_an_edge and badness < 0 and level + margin < gauge(self.evidence.sides[finding.side])
        if badness == np.inf or not (answer == [] or is_small):
            return None
        figure = gap(level * counted_in(runs)[1], not runs.is_by_score) if is_an_edge else percent(level)
        return f"In {counted(len(runs), 'fresh game')} with the same bots, {words.format(figure)}."


def change_in_words(evidence: Evidence, changes: dict[str, Any]) -> str:
    return setting(evidence.game.but(**changes), *changes)
