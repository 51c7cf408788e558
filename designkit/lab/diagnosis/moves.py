"""Moves that are always right, and moves that never are.

A move is judged where it was on offer beside others and the choice made a difference. Tuples that start with the
same word are also judged together, as one kind. Playouts are short-sighted, so a game's own bot has a veto.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from designkit import stats
from designkit.base.words import capital, percent
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Plot, Series
from designkit.lab.diagnosis.evidence import PROBES, Evidence
from designkit.lab.diagnosis.findings import ALPHA, TOO_FEW, Answer, Flaw, Undecided, severity
from designkit.results.figures import with_span
from designkit.rules.secret_moves import verb_of

_ALWAYS, _NEVER, _COMMON, _ENOUGH, _MOST_REPORTED = 0.85, 0.02, 0.25, 150, 3


@dataclass
class Record:
    name: str
    first_game: int
    members: set[Hashable] = field(default_factory=set)
    offered: int = 0
    best: float = 0
    """A tie for best is shared out."""
    among_best: int = 0
    advised: int = 0
    by_chance: float = 0
    best_game: int | None = None


def records(evidence: Evidence) -> tuple[list[Record], int]:
    """Each move's and each kind's record, and the number of positions where the choice mattered."""
    found: dict[Hashable, Record] = {}
    trials = enumerate(evidence.probes.reports if evidence.probes else ())
    telling = [(game, trial) for game, trial in trials if trial and len(trial.best) < len(trial.moves)]
    for game, trial in telling:
        groups: dict[Hashable, tuple[str, list[int]]] = {}
        for at, move in enumerate(trial.moves):
            groups["move", move] = (trial.labels[at], [at])
            if verb := verb_of(move):
                groups.setdefault(("kind", verb), (f"{capital(verb)} (any)", []))[1].append(at)
        for key, (name, places) in groups.items():
            if len(places) < len(trial.moves):
                record, hits = found.setdefault(key, Record(name, game)), len(set(places).intersection(trial.best))
                record.members.update(trial.moves[at] for at in places)
                record.offered += 1
                record.best += hits / len(trial.best)
                record.among_best += bool(hits)
                record.advised += trial.advised in places
                record.by_chance += len(places) / len(trial.moves)
                record.best_game = game if hits and record.best_game is None else record.best_game
    distinct = [record for key, record in found.items() if key[0] == "move" or len(record.members) > 1]  # type: ignore[index]
    return sorted(distinct, key=lambda record: (-len(record.members), -record.offered)), len(telling)


def _has_adviser(evidence: Evidence) -> bool:
    return bool(evidence.probes and any(trial and trial.advised is not None for trial in evidence.probes.reports))


def _answer(evidence: Evidence, findings: list[Flaw], telling: int) -> Answer:
    if not evidence.has_choices:
        return Undecided("there are no choices", False)
    if not telling and evidence.probes and len(evidence.probes) >= _ENOUGH:
        return Undecided("no choice was seen to matter", False)
    return findings[:_MOST_REPORTED] if findings or telling >= _ENOUGH else TOO_FEW


def dominant(evidence: Evidence) -> Answer:
    (all_moves, telling), findings, advised = records(evidence), [], _has_adviser(evidence)
    z = evidence.strict_z(len(all_moves), ALPHA, telling)
    for record in all_moves:
        stands_out = record.offered >= _COMMON * telling and record.by_chance < 0.7 * record.offered
        vetoed = advised and record.advised < _ALWAYS * record.offered
        if stands_out and not vetoed and stats.wilson(record.best, record.offered, z).low > _ALWAYS:
            share = stats.wilson(record.best, record.offered)
            message = (
                f'"{record.name}" is nearly always right: it was the best move in {with_span(share, True)} '
                f"of {record.offered:,} positions that offered it."
            )
            level = severity(share.value * record.offered / telling, 0.75, 0)
            found = Flaw("dominant move", level, message, record.best_game or 0, share, record.offered, PROBES)
            note = f'"{record.name}" is the best move here. Try the others, and see what they lack.'
            findings.append(
                found._replace(headline=f'"{record.name}" is nearly always right', note=note, subject=record.name)
            )
    return _answer(evidence, findings, telling)


def dead(evidence: Evidence) -> Answer:
    (all_moves, telling), findings = records(evidence), []
    z = evidence.strict_z(len(all_moves), ALPHA, telling)
    told: set[Hashable] = set()
    for record in all_moves:
        never = max(record.among_best, record.advised) <= _NEVER * record.offered
        surely = stats.wilson(record.among_best, record.offered, z).high < 0.4 * record.by_chance / record.offered
        if never and surely and not record.members <= told:
            told |= record.members
            share = stats.wilson(record.among_best, record.offered)
            message = (
                f'"{record.name}" is hardly ever worth playing: it was a best move in {with_span(share, True)} '
                f"of {record.offered:,} positions that offered it."
            )
            level = severity(record.offered / telling, 2, 0.5)
            found = Flaw("dead move", level, message, record.first_game, share, record.offered, PROBES)
            note = f'"{record.name}" is on offer here, and something else is better. Try it, and see why.'
            findings.append(
                found._replace(headline=f'"{record.name}" is hardly ever worth playing', note=note, subject=record.name)
            )
    return _answer(evidence, findings, telling)


def chart(evidence: Evidence) -> Plot:
    all_moves, telling = records(evidence)
    named = {record.name: record for record in sorted(all_moves, key=lambda record: -record.offered)[:16][::-1]}
    shown = sorted(named.values(), key=lambda record: -record.best / record.offered)
    value, low, high, _ = zip(*(stats.wilson(record.best, record.offered) for record in shown), strict=True)
    names, games = [record.name for record in shown], [record.best_game or record.first_game for record in shown]
    series = [
        Series("By chance", names, [record.by_chance / record.offered for record in shown], colour=BASELINE),
        Series("Best move", names, value, low, high, games, ACCENT, side=PROBES),
    ]
    title = f'"{names[0]}" is best in {percent(value[0])} of the positions that offer it'
    lineup = evidence.probes.lineup if evidence.probes else ""
    caption = f"{telling:,} positions from games of {lineup} · each move tried in the same random futures"
    return Plot(title, caption, "ranges", series, "", "Share of positions that offer it", True)
