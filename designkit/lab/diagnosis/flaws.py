"""A test for each kind of flaw. One is reported only when its whole interval is past the mark."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from designkit import stats
from designkit.core.state import UNFINISHED
from designkit.core.words import counted, listed, number, percent, seat_name
from designkit.lab.diagnosis import moves
from designkit.lab.diagnosis.evidence import RANDOM, Evidence
from designkit.lab.diagnosis.findings import ALPHA, TOO_FEW, Answer, Finding, Undecided, severity
from designkit.lab.result import gap, span
from designkit.lab.runs import Runs
from designkit.lab.variations import shown
from designkit.play.observers import MARKS

EARLY = MARKS.index(0.3)
_SEAT_EDGE, _SKILL_EDGE, _FORCED, _TIES, _TAIL, _RUNAWAY = 0.03, 0.05, 0.5, 0.15, 0.03, 2 / 3
_NOT_A_CONTEST = Undecided("no seat ever wins ahead of another", False)
SurveyTest = Callable[[Runs, str, float], Answer]


def _share(estimate: stats.Estimate) -> str:
    return f"{percent(estimate.value)} ({span(estimate, True)})"


def _under(strict: stats.Estimate, usual: stats.Estimate, mark: float) -> Answer | None:
    """None if the figure is surely past the mark."""
    return None if strict.low > mark else [] if usual.high <= mark else TOO_FEW


def in_each_survey(test: SurveyTest, evidence: Evidence) -> Answer:
    """The finding from the best play that shows it. It matters less if still better play is clear of it."""
    z = stats.strict_z(len(evidence.surveys), ALPHA)
    answers = [test(runs, side, z) for side, runs in reversed(evidence.surveys.items())]
    for at, answer in enumerate(answers):
        if isinstance(answer, list) and answer:
            return [answer[0]._replace(severity="low")] if [] in answers[:at] else answer
    return answers[0] if answers[0] == [] or TOO_FEW not in answers else TOO_FEW


def stalled(runs: Runs) -> Any:
    return runs.games.ending.astype(str).str.casefold().isin([UNFINISHED, "stalemate"]).to_numpy()


def never_ends(runs: Runs, side: str, _z: float) -> Answer:
    stuck, share = stalled(runs), stats.share(stalled(runs))
    if not stuck.any():
        return [] if share.high < 0.05 else TOO_FEW
    ways = [f"is still going after {runs.job.match.max_turns:,} turns"] * bool(runs.unfinished)
    ways += ["grinds to a stalemate"] * int(stuck.sum() > runs.unfinished)
    lead = "The game never ends" if stuck.all() else "Some games never end"
    message = (
        f"{lead}: with {runs.lineup}, play {' or '.join(ways)} in {_share(share)} of games. "
        "Look for something that runs out, or add a second way to end."
    )
    return [
        Finding("never ends", severity(share.value, 0.2, 0.02), message, int(stuck.argmax()), share, len(runs), side)
    ]


def seat_advantage(runs: Runs, side: str, z: float) -> Answer:
    if runs.is_together:
        return _NOT_A_CONTEST
    players, gaps = runs.game.players, [won - runs.won.mean(axis=1) for won in runs.won.T]
    z = stats.strict_z(1 if players == 2 else players, 2 * stats.beyond(z))
    edges = [stats.share_difference(lead, z) for lead in gaps]
    seat = max(range(players), key=lambda seat: (round(abs(edges[seat].value), 9), edges[seat].value))
    edge = edges[seat]
    if abs(edge.value) < _SEAT_EDGE or edge.low <= 0 <= edge.high:
        usual = [stats.share_difference(lead) for lead in gaps]
        return [] if all(max(-each.low, each.high) < 2.5 * _SEAT_EDGE for each in usual) else TOO_FEW
    share = stats.share(runs.won[:, seat])
    message = (
        f"{seat_name(seat)} is {'favoured' if edge.value > 0 else 'at a disadvantage'}: with {runs.lineup} it wins "
        f"{_share(share)} of games, where a fair share is {percent(runs.won.mean())}. "
        "Try a head start for the weaker seats, equal turns, or a start player who moves round."
    )
    example = int((gaps[seat] * edge.value).argmax())
    return [Finding("seat advantage", severity(abs(edge.value), 0.1, 0.05), message, example, share, len(runs), side)]


def leader_wins(runs: Runs, mark: int) -> Any:
    """For each game that one seat led at that mark and somebody won, that seat's share of the win; else NaN."""
    leaders = [course.leaders and course.leaders[mark] for course in runs.reports]
    decided = runs.won.any(axis=1)
    return np.array(
        [runs.won[at, seat] if seat is not None and decided[at] else np.nan for at, seat in enumerate(leaders)]
    )


def runaway_leader(runs: Runs, side: str, z: float) -> Answer:
    if runs.is_together:
        return _NOT_A_CONTEST
    if not any(course.leaders for course in runs.reports):
        return Undecided("the game has no standing() to say who leads", False)
    held, fair = leader_wins(runs, EARLY), 1 / runs.game.players
    if np.isnan(held).mean() > 0.75:
        return [] if len(runs) >= 50 else TOO_FEW  # Nobody is ahead so early.
    share = stats.share(held)
    if (answer := _under(stats.share(held, z), share, fair + _RUNAWAY * (1 - fair))) is not None:
        return answer
    message = (
        f"The leader runs away: with {runs.lineup}, whoever is ahead {MARKS[EARLY]:.0%} of the way in wins "
        f"{_share(share)} of games. Try a way to catch up, or rewards that do not feed on themselves."
    )
    return [
        Finding(
            "runaway leader", severity(share.value, 0.93, 0), message, int(np.nanargmax(held)), share, len(runs), side
        )
    ]


def forced_turns(runs: Runs, side: str, z: float) -> Answer:
    forced = np.array([course.forced_share for course in runs.reports])
    share = stats.share(forced)
    if (answer := _under(stats.share(forced, z), share, _FORCED)) is not None:
        return answer
    message = (
        f"Many turns play themselves: with {runs.lineup}, {_share(share)} of them offer no choice. "
        "Give those turns a decision, or make them quick."
    )
    return [
        Finding("forced turns", severity(share.value, 0.9, 0.65), message, int(forced.argmax()), share, len(runs), side)
    ]


def ties(is_contest: bool, runs: Runs, side: str, z: float) -> Answer:
    if runs.game.players == 1 or not (is_contest or runs.games.ending.astype(str).str.fullmatch("(?i)tie|draw").any()):
        return _NOT_A_CONTEST
    tied = runs.games.winner.isna().to_numpy() & ~stalled(runs)
    share = stats.share(tied)
    if (answer := _under(stats.share(tied, z), share, _TIES)) is not None:
        return answer
    message = f"Ties are common: with {runs.lineup}, {_share(share)} of games have no lone winner. Try a tie-break."
    return [Finding("ties", severity(share.value, 0.5, 0.25), message, int(tied.argmax()), share, len(runs), side)]


def long_tail(runs: Runs, side: str, z: float) -> Answer:
    turns = runs.games.turns.where(runs.games.ending != UNFINISHED).astype(float)
    if turns.isna().all():
        return Undecided("no game finished", False)
    usual = turns.median()
    late = (turns > max(3 * usual, usual + 5)).where(turns.notna()).astype(float)
    share = stats.share(late)
    if (answer := _under(stats.share(late, z), share, _TAIL)) is not None:
        return answer
    message = (
        f"Some games drag: with {runs.lineup} a usual game takes {number(usual)} turns, but {_share(share)} take over "
        f"three times that, and the longest {number(turns.max())}. Try a clock, or stakes that rise."
    )
    return [
        Finding("long tail", severity(share.value, 0.2, 0.06), message, int(turns.idxmax()), share, len(runs), side)
    ]


def _changes_the_game(evidence: Evidence, bot: str, z: float) -> bool:
    """In a co-op or a game for one, skill may still show in the score or the length."""
    runs, chance = evidence.duels[bot], evidence.chance
    games, metrics = min(len(runs), len(chance)), {"turns", "score"} & runs.measures.keys() & chance.measures.keys()
    changes = [stats.mean(runs.measures[name][0][:games] - chance.measures[name][0][:games], z) for name in metrics]
    return chance.is_together and any(change.low > 0 or change.high < 0 for change in changes)


def no_skill(evidence: Evidence) -> Answer:
    chance, search = evidence.chance, evidence.search
    if not evidence.has_choices:
        share = stats.wilson(0, len(chance))
        message = f"Skill cannot count: in {counted(len(chance), 'game')} nobody ever had a choice to make."
        return [Finding("no skill", "high", message, 0, share, len(chance), RANDOM)] if len(chance) >= 20 else TOO_FEW
    z = stats.strict_z(len(evidence.duels), stats.ALPHA)
    if any(evidence.edge(bot, z).low > 0 and evidence.edge(bot).high > _SKILL_EDGE for bot in evidence.duels):
        return []
    if any(_changes_the_game(evidence, bot, z) for bot in evidence.duels) and not stalled(chance).all():
        return []
    if evidence.duels and not any(runs.won.any() for runs in evidence.sides.values()):
        return Undecided("nobody ever wins", False)
    if search not in evidence.duels or (edge := evidence.edge(search)).high > _SKILL_EDGE:
        return TOO_FEW
    message = (
        f"Skill does not count: a player who looks ahead ({search}) does no better than chance, with an edge of "
        f"{gap(edge.value, True, True)} ({gap(edge.low, True, True)} to {gap(edge.high, True, True)}). "
        "Make the choices differ in what they lead to."
    )
    return [Finding("no skill", "high", message, 0, edge, len(evidence.duels[search]), f"{search} against chance")]


def dead_rules(evidence: Evidence) -> Answer:
    findings = []
    for name, trial in evidence.rules.items():
        if trial.finished and not trial.alive:
            share = stats.wilson(0, trial.same)
            message = (
                f"The rule {name} does nothing here: at {listed(map(shown, trial.values), 'or')}, {trial.same:,} games "
                f"went just as at {shown(getattr(evidence.game, name))}, so it touches at most {percent(share.high)} of "
                "them. Cut it, unless it belongs to a mode that is off."
            )
            findings.append(Finding("dead rule", "low", message, 0, share, trial.same, RANDOM))
    begun = evidence.rules or evidence.probes or not evidence.game.rules.keys() - {"players"}
    settled = begun and all(trial.alive or trial.finished for trial in evidence.rules.values())
    return findings if findings or settled else TOO_FEW


def examine(evidence: Evidence) -> dict[str, Answer]:
    is_contest = not all(runs.is_together for runs in evidence.surveys.values())
    return {
        "never ends": in_each_survey(never_ends, evidence),
        "no skill": no_skill(evidence),
        "dominant move": moves.dominant(evidence),
        "seat advantage": in_each_survey(seat_advantage, evidence),
        "runaway leader": in_each_survey(runaway_leader, evidence),
        "ties": in_each_survey(partial(ties, is_contest), evidence),
        "long tail": in_each_survey(long_tail, evidence),
        "forced turns": in_each_survey(forced_turns, evidence),
        "dead move": moves.dead(evidence),
        "dead rule": dead_rules(evidence),
    }
