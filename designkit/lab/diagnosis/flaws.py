"""A test for each kind of flaw. One is reported only when its whole interval is past the mark."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from designkit import stats
from designkit.base.words import capital, counted, listed, number, percent, plain, seat_name, spoken
from designkit.lab.diagnosis import components, moves
from designkit.lab.diagnosis.evidence import RANDOM, Evidence, counted_in, difference_in
from designkit.lab.diagnosis.findings import ALPHA, TOO_FEW, TOO_WEAK, Answer, Flaw, Undecided, severity
from designkit.lab.diagnosis.probe_bots import Unsteady
from designkit.lab.players.competence import barely_play
from designkit.lab.runs import Runs
from designkit.lab.variants.variations import shown
from designkit.play.observers import MARKS
from designkit.results.charts import side_edges
from designkit.results.figures import amount, figure, with_span
from designkit.rules.payoff import side_name
from designkit.rules.state import UNFINISHED

EARLY = MARKS.index(0.3)
SEAT_EDGE, FACTION_EDGE, _SKILL_EDGE, _FORCED, _TIES, _TAIL, _RUNAWAY = 0.03, 0.04, 0.05, 0.5, 0.15, 0.03, 2 / 3
_NOT_A_CONTEST = Undecided("no seat ever wins ahead of another", False)
_UNCLEAR = Undecided("it is not clear who has done well", False)
SurveyTest = Callable[[Runs, str, float], Answer]


def _under(strict: stats.Estimate, usual: stats.Estimate, mark: float) -> Answer | None:
    """None if the figure is surely past the mark."""
    return None if strict.low > mark else [] if usual.high <= mark else TOO_FEW


def has_good_play(evidence: Evidence) -> bool:
    """Whether any survey's bots play well enough to show a flaw. Those that the designer named are taken to."""
    bots = [evidence.surveyed_by[side] for side in evidence.surveys]
    return (
        evidence.trusted in bots
        or not evidence.has_choices
        or any(map(evidence.is_skilled, bots))
        or no_skill(evidence) not in ([], TOO_FEW)
    )


def in_each_survey(test: SurveyTest, evidence: Evidence) -> Answer:
    """The finding from the best play that shows it. It matters less if still better play is clear of it, or its bots barely play."""
    answers = [
        test(runs, side, evidence.strict_z(len(evidence.surveys), ALPHA, len(runs)))
        for side, runs in evidence.best_played_first
    ]
    for at, answer in enumerate(answers):
        if isinstance(answer, list) and answer:
            matters_less = [] in answers[:at] or (at and barely_play(evidence.surveys[answer[0].side]))
            return [answer[0]._replace(severity="low")] if matters_less else answer
    answers = [answer for answer in answers if answer is not _NOT_A_CONTEST] or answers
    if answers[0] == [] and not has_good_play(evidence):
        return TOO_WEAK
    return answers[0] if answers[0] == [] or TOO_FEW not in answers else TOO_FEW


def stalled(runs: Runs) -> Any:
    return runs.games.ending.astype(str).str.casefold().isin([UNFINISHED, "stalemate"]).to_numpy()


def never_ends(runs: Runs, side: str, _z: float) -> Answer:
    stuck, share = stalled(runs), stats.share(stalled(runs))
    if not stuck.any():
        return [] if share.high < 0.05 else TOO_FEW
    ways = [f"is still going at the game's limit of {runs.job.match.max_turns:,} turns"] * bool(runs.unfinished)
    ways += ["grinds to a stalemate"] * int(stuck.sum() > runs.unfinished)
    lead = "The game never ends" if stuck.all() else "Some games never end"
    message = f"{lead}: with {runs.lineup}, play {' or '.join(ways)} in {with_span(share, True)} of games."
    found = Flaw("never ends", severity(share.value, 0.2, 0.02), message, int(stuck.argmax()), share, len(runs), side)
    note = "Nothing has ended this game. Step back, and see what keeps coming round."
    return [found._replace(headline=lead, note=note)]


def seat_edges(runs: Runs, z: float = stats.Z) -> list[stats.Estimate]:
    """How far each of the run's `sides` is above their average, in wins, or in score on the same scale."""
    results, unit = counted_in(runs)
    return [difference_in(runs, edge / unit, z) for edge in side_edges(runs, results.ravel()).values()]


def seat_advantage(runs: Runs, side: str, z: float) -> Answer:
    count, results = len(runs.sides), counted_in(runs)[0][:, [seats[0] for seats in runs.sides]]
    if not np.ptp(results, axis=1).any():
        return _NOT_A_CONTEST
    edges = seat_edges(runs, stats.strict_z(1 if count == 2 else count, 2 * stats.beyond(z)))
    at = max(range(count), key=lambda at: (round(abs(edges[at].value), 9), edges[at].value))
    edge, seats = edges[at], runs.sides[at]
    name = seat_name(seats[0]) if len(seats) == 1 else f"The team of {side_name(seats)}"
    if abs(edge.value) < SEAT_EDGE or edge.low <= 0 <= edge.high:
        return [] if all(max(-each.low, each.high) < SEAT_EDGE for each in seat_edges(runs)) else TOO_FEW
    own, level = runs.average(runs.sign * results[:, at], not runs.is_by_score), runs.sign * results.mean()
    result = f"wins {with_span(own, True)} of games, where a fair share is {percent(level)}"
    if runs.is_by_score:
        result = f"scores {with_span(own, False)} a game, where the average is {number(round(level, 9))}"
    headline = f"{name} is {'favoured' if edge.value > 0 else 'at a disadvantage'}"
    message = f"{headline}. It {result}. That is with {runs.lineup}."
    example = int(((results[:, at] - results.mean(axis=1)) * edge.value).argmax())
    surely = min(abs(edge.low), abs(edge.high))  # A run of luck in a few games is what most often crosses the mark.
    found = Flaw(
        "seat advantage",
        severity(min(abs(edge.value), 1.5 * surely), 0.1, 0.05),
        message,
        example,
        own,
        len(runs),
        side,
    )
    fate = "come out ahead" if edge.value > 0 else "fall behind"
    note = f"{name} goes on to {fate}. Play on, and see what its place in the order gives or costs it."
    return [found._replace(headline=headline, note=note, turn=1)]


def unfair_faction(runs: Runs, side: str, z: float) -> Answer:
    if not runs.factions:
        return TOO_FEW
    findings, is_clear = [], True
    for metric in runs.factions:
        by = runs.by(metric)
        mark = FACTION_EDGE * counted_in(runs)[1]
        usual, tests = by.estimates(), len(by.values) * len(runs.factions)
        is_clear &= by.is_adjusted and all(abs(end - by.fair) < mark for each in usual.values() for end in each[1:3])
        for value in [
            each
            for each in by.outliers(stats.strict_z(tests, 2 * stats.beyond(z)))
            if abs(usual[each].value - by.fair) >= mark
        ][:1]:
            edge, (game, seat) = runs.sign * (usual[value].value - by.fair) / counted_in(runs)[1], by.example(value)
            name = plain(value) if isinstance(value, str) else f"{spoken(metric)} {plain(value)}"
            headline = f"{capital(name)} is too {'strong' if edge > 0 else 'weak'}"
            message = (
                f"{headline}. {capital(by.result_of(value))}, where {'a fair share' if by.is_share else 'the average'} is "
                f"{figure(by.fair, by.is_share)}. That is with {runs.lineup}, and allows for the order of the seats."
            )
            found = Flaw("unfair faction", severity(abs(edge), 0.12, 0), message, game, usual[value], len(runs), side)
            note = f"{seat_name(seat)} is {name}, and goes on to do {'well' if edge > 0 else 'badly'}. See what its power does."
            findings.append(found._replace(headline=headline, note=note, turn=1, subject=(metric, value)))
    return findings if findings or is_clear else TOO_FEW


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
        return Undecided("the game does not say who is ahead during play", False)
    held, fair = leader_wins(runs, EARLY), runs.fair_share
    if np.isnan(held).mean() > 0.75:
        return [] if len(runs) >= 50 else TOO_FEW  # Nobody is ahead so early.
    share = stats.share(held)
    if (answer := _under(stats.share(held, z), share, fair + _RUNAWAY * (1 - fair))) is not None:
        return answer
    message = (
        f"The leader runs away: with {runs.lineup}, whoever is ahead {MARKS[EARLY]:.0%} of the way in wins "
        f"{with_span(share, True)} of games."
    )
    game = int(np.nanargmax(held))
    found = Flaw("runaway leader", severity(share.value, 0.93, 0), message, game, share, len(runs), side)
    turn = 1 + int(-(-runs.games.turns[game] // runs.game.players) * MARKS[EARLY] + 1e-9) * runs.game.players
    note = f"{seat_name(runs.reports[game].leaders[EARLY])} leads here, and goes on to win. Play on, and see why nobody catches up."
    return [found._replace(headline="The leader runs away", note=note, turn=turn)]


def forced_turns(runs: Runs, side: str, z: float) -> Answer:
    forced = np.array([course.forced_share for course in runs.reports])
    share = stats.share(forced)
    if (answer := _under(stats.share(forced, z), share, _FORCED)) is not None:
        return answer
    message, game = (
        f"Many turns play themselves: with {runs.lineup}, {with_span(share, True)} of them offer no choice.",
        int(forced.argmax()),
    )
    found = Flaw("forced turns", severity(share.value, 0.9, 0.65), message, game, share, len(runs), side)
    note = "This turn has one move, or all its moves come to the same. Step on, and count how many more do."
    return [found._replace(headline="Many turns play themselves", note=note, turn=runs.reports[game].first_forced)]


def tied(runs: Runs) -> Any:
    return ((runs.won.max(axis=1) < 1) | runs.is_together) & ~stalled(runs)


def ties(is_contest: bool, runs: Runs, side: str, z: float) -> Answer:
    if runs.is_by_score:
        return Undecided("score is what counts", False)
    is_drawn = runs.games.ending.astype(str).str.fullmatch("(?i)tie|draw").any()
    is_a_mirror = isinstance(runs.match.bots[0], Unsteady)  # It ties by itself.
    if runs.game.players == 1 or not (is_contest or is_drawn) or is_a_mirror:
        return _NOT_A_CONTEST
    share = stats.share(tied(runs))
    if (answer := _under(stats.share(tied(runs), z), share, _TIES)) is not None:
        return answer
    message = f"Ties are common: with {runs.lineup}, {with_span(share, True)} of games have no lone winner."
    found = Flaw("ties", severity(share.value, 0.5, 0.25), message, int(tied(runs).argmax()), share, len(runs), side)
    may_be_teams = runs.game.players > 2 and not runs.game._has_teams and runs.won.any(axis=1)[tied(runs)].any()
    message += " If those who win together are a team, declare teams(self, state)." * bool(may_be_teams)
    note = "This game ends level. Look for anything here that could part the seats."
    return [found._replace(message=message, headline="Ties are common", note=note)]


def late(runs: Runs) -> Any:
    """For each game that finished, whether it took three times the usual length."""
    turns = runs.games.turns.where(runs.games.ending != UNFINISHED).astype(float)
    usual = turns.median() if turns.notna().any() else np.nan
    return (turns > max(3 * usual, usual + 5)).where(turns.notna()).astype(float)


def long_tail(runs: Runs, side: str, z: float) -> Answer:
    turns = runs.games.turns.where(runs.games.ending != UNFINISHED).astype(float)
    if turns.isna().all():
        return Undecided("no game finished", False)
    usual, share = turns.median(), stats.share(late(runs))
    if (answer := _under(stats.share(late(runs), z), share, _TAIL)) is not None:
        return answer
    message = (
        f"Some games drag: with {runs.lineup} a usual game takes {number(usual)} turns, but {with_span(share, True)} take over "
        f"three times that, and the longest {number(turns.max())}."
    )
    found = Flaw("long tail", severity(share.value, 0.2, 0.06), message, int(turns.idxmax()), share, len(runs), side)
    note = f"A usual game is over by now. This one goes on to turn {number(turns.max())}; see what holds it up."
    return [found._replace(headline="Some games drag", note=note, turn=int(usual) + 1)]


def no_skill(evidence: Evidence) -> Answer:
    chance, search = evidence.chance, evidence.search
    if not evidence.has_choices:
        share = stats.wilson(0, len(chance))
        message = f"Skill cannot count: in {counted(len(chance), 'game')} nobody ever had a choice to make."
        found = Flaw("no skill", "high", message, 0, share, len(chance), RANDOM, "Skill cannot count")
        return [found._replace(note="Step on: no turn has a choice in it.", turn=1)] if len(chance) >= 20 else TOO_FEW
    z = evidence.strict_z(len(evidence.duels), stats.ALPHA, min(map(len, evidence.duels.values()), default=0))
    if any(evidence.edge(bot, z).low > 0 and evidence.edge(bot).high > _SKILL_EDGE for bot in evidence.duels):
        return []
    if any(evidence.changes_the_game(bot, z) for bot in evidence.duels) and not stalled(chance).all():
        return []
    if evidence.duels and not any(runs.won.any() for runs in evidence.sides.values()):
        return Undecided("nobody ever wins", False)
    z = evidence.strict_z(1, stats.ALPHA, len(evidence.duels.get(search, ())))
    if search not in evidence.duels or (edge := evidence.edge(search, z)).high > _SKILL_EDGE:
        return TOO_FEW
    message = (
        "Skill does not count: a player who looks ahead does no better than one who moves at random. Any edge is "
        f"probably under {amount(edge.high, True)}."
    )
    found = Flaw("no skill", "high", message, 0, edge, len(evidence.duels[search]), f"{search} against chance")
    note = "Seat 1 looks ahead, and the rest choose blindly. Try each move here, and see how little differs."
    return [found._replace(headline="Skill does not count", note=note, turn=1)]


def _said(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else shown(value)


def dead_rules(evidence: Evidence) -> Answer:
    findings = []
    for name, trial in evidence.rules.items():
        if trial.finished and not trial.alive:
            share = stats.wilson(0, trial.same)
            headline, others = f"The rule “{spoken(name)}” does nothing", listed(map(_said, trial.values), "or")
            message = (
                f"{headline} with the other rules as they are: changing it from {_said(getattr(evidence.game, name))} to "
                f"{others} made no difference to any of {counted(trial.same, 'game')}."
            )
            note = f"This game goes just the same whatever {spoken(name)} is."
            findings.append(Flaw("dead rule", "low", message, 0, share, trial.same, RANDOM, headline, note, 1, name))
    begun = evidence.rules or evidence.probes or not evidence.game.rules.keys() - {"players"}
    settled = begun and all(trial.alive or trial.finished for trial in evidence.rules.values())
    return findings if findings or settled else TOO_FEW


def survey_tests(evidence: Evidence) -> dict[str, SurveyTest]:
    tests: dict[str, SurveyTest] = {"never ends": never_ends, "seat advantage": seat_advantage}
    tests |= {"unfair faction": unfair_faction} if any(runs.factions for runs in evidence.surveys.values()) else {}
    tests |= {"runaway leader": runaway_leader, "ties": partial(ties, evidence.is_a_contest)}
    return tests | {"long tail": long_tail, "forced turns": forced_turns}


def in_surveys(evidence: Evidence) -> dict[str, Answer]:
    return {kind: in_each_survey(test, evidence) for kind, test in survey_tests(evidence).items()}


def _without_payoffs(evidence: Evidence, line: str) -> dict[str, Answer]:
    """Only the tests that do not ask who has done well."""
    games, why = len(evidence.chance), f"{line} Until that is settled, it is not clear who has done well."
    found = Flaw(
        "contradiction",
        "high",
        why,
        0,
        stats.wilson(games, games),
        games,
        RANDOM,
        line.rstrip("."),
        "See who wins this game.",
    )
    answers: dict[str, Answer] = {"contradiction": [found]}
    for kind, test in survey_tests(evidence).items():
        is_sound = kind in ("never ends", "long tail", "forced turns")
        answers[kind] = test(evidence.chance, RANDOM, stats.strict_z(1, ALPHA)) if is_sound else _UNCLEAR
    return answers | dict.fromkeys(("no skill", "dominant move", "one strategy", "dead move"), _UNCLEAR)


def examine(evidence: Evidence) -> dict[str, Answer]:
    """The kinds that need components or factions are left out of a game that has none."""
    if line := evidence.chance.contradiction:
        return _without_payoffs(evidence, line)
    surveyed, is_good = in_surveys(evidence), has_good_play(evidence)
    dominant = components.unless_weighed(evidence, moves.dominant(evidence))
    answers = {"never ends": surveyed["never ends"], "no skill": no_skill(evidence)}
    answers |= {"overpowered component": components.overpowered(evidence)} if evidence.balances else {}
    answers |= {"dominant move": dominant} | surveyed
    answers |= {"one strategy": components.one_strategy(evidence, isinstance(dominant, list) and bool(dominant))}
    answers |= {"useless component": components.useless(evidence)} if evidence.balances else {}
    answers |= {
        "dead move": components.unless_weighed(evidence, moves.dead(evidence)),
        "dead rule": dead_rules(evidence),
    }
    return {
        kind: TOO_WEAK if answer == [] and not is_good and kind != "no skill" else answer
        for kind, answer in answers.items()
    }
