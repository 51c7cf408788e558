import threading

import flawed
import pytest

import designkit as dk
from designkit.games import Candyland, Fridge, SnakesAndLadders
from designkit.lab.diagnosis.report import stream_diagnose

AMPLE = {"budget": 3000, "workers": 1}
PLANTED = {
    "never ends": flawed.NeverEnds,
    "seat advantage": flawed.SeatAdvantage,
    "runaway leader": flawed.RunawayLeader,
    "no skill": flawed.NoSkill,
    "dominant move": flawed.DominantMove,
    "dead move": flawed.DeadMove,
    "dead rule": flawed.DeadRule,
    "forced turns": flawed.ForcedTurns,
    "ties": flawed.Ties,
    "long tail": flawed.LongTail,
}
COMES_WITH = {"dominant move": {"dead move"}, "long tail": {"runaway leader"}}
"""Beside a move that is always best, the others never are; and in a long game, an early lead is a late one."""


@pytest.mark.slow
@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_flaw_is_found_with_a_game_to_open(kind):
    diagnosis = dk.diagnose(PLANTED[kind](), 2000 if kind == "no skill" else 300, **AMPLE)
    assert {kind} <= set(diagnosis.findings.kind) <= {kind, *COMES_WITH.get(kind, ())}
    finding = diagnosis.findings.set_index("kind").loc[[kind]].iloc[0]
    assert finding.low <= finding.value <= finding.high
    assert diagnosis.replay(kind).number == finding.game
    for name in diagnosis.charts():
        for game, side in diagnosis.plot(name).data[-1].customdata[:2]:
            assert game is None or diagnosis.open(game, side).number == game


@pytest.mark.slow
def test_the_game_to_open_shows_the_flaw():
    assert dk.diagnose(flawed.NeverEnds(), 60, **AMPLE).replay("never ends").outcome.ending == "unfinished"
    assert "nap" in dk.diagnose(flawed.DeadMove(), 200, **AMPLE).replay("dead move").moves


@pytest.mark.slow
def test_fridge_as_written_never_ends():
    worst = dk.diagnose(Fridge.as_written(), 40, **AMPLE).findings.iloc[0]
    assert (worst.kind, worst.severity, worst.value) == ("never ends", "high", 1)


def test_a_game_with_no_choices_has_no_skill():
    assert {"no skill", "forced turns"} <= set(dk.diagnose(SnakesAndLadders(), 100, **AMPLE).findings.kind)


@pytest.mark.slow
def test_a_coop_is_not_blamed_for_ties_or_for_always_being_won():
    diagnosis = dk.diagnose(Candyland(mode="coop", players=2), 30, budget=6)
    assert not {"ties", "seat advantage", "no skill"} & set(diagnosis.findings.kind)


@pytest.mark.slow
def test_the_profile_agrees_with_the_rules():
    diagnosis = dk.diagnose(flawed.ForcedTurns(), 100, **AMPLE)
    assert list(diagnosis.profile["mean"][["turns", "choices", "branching", "forced turns"]]) == [8, 2, 2, 0.75]
    assert diagnosis.ladder.won["random"] == 0.5


@pytest.mark.slow
def test_the_leader_is_read_from_the_state_of_a_game_with_no_standing():
    class Bare(flawed.RunawayLeader):
        standing = dk.Game.standing

    diagnosis = dk.diagnose(Bare(), 100, **AMPLE)
    assert diagnosis.evidence.tally == "points" and "runaway leader" in set(diagnosis.findings.kind)


@pytest.mark.slow
def test_too_few_games_are_owned_up_to_and_more_decide_more():
    few, many = (dk.diagnose(flawed.Fair(), games, **AMPLE) for games in (20, 1200))
    assert {"seat advantage", "dominant move"} <= set(few.undecided) and "Too few games to decide" in few.verdict
    assert set(many.checks) == {"clear"}


@pytest.mark.slow
def test_a_diagnosis_can_be_read_at_every_moment_and_stopped():
    stop = threading.Event()
    for count, (_, so_far) in enumerate(stream_diagnose(flawed.NeverEnds(), 200, **AMPLE)(stop)):
        assert so_far().plot() and len(so_far().readable())
        if count == 12:
            stop.set()
    assert count < 15 and so_far().interrupted and "never ends" in set(so_far().findings.kind)
