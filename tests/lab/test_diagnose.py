import functools

import flawed
import pytest
from markets import EQUAL, Fete, Raffle

import designkit as dk
from designkit.games import Candyland, Fridge, Pig, SnakesAndLadders
from designkit.lab.diagnosis.evidence import Evidence
from designkit.lab.diagnosis.examination import Examination
from designkit.lab.diagnosis.flaws import TOO_FEW, in_each_survey, seat_advantage

pytestmark = pytest.mark.xdist_group("planted")  # They share diagnoses.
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


SURVEYS = ("survey", "skilled_survey")
LEARNING = ("learn", "learned_survey")
STAGES = (
    *SURVEYS,
    *LEARNING,
    "ladder",
    "skill",
    "rules",
    "second_opinion",
    "components",
    "moves",
    "rungs",
    "recipe",
    "search_survey",
    "remedies",
)


def diagnosed(game, games, only=STAGES[:-1]):
    """A test pays only for the stages that it is about. The search for remedies takes longer than all the rest."""
    with pytest.MonkeyPatch.context() as patch:
        for stage in set(STAGES) - set(only):
            patch.setattr(Examination, f"_{stage}", lambda *_: iter(()))
        return dk.diagnose(game, games, **AMPLE)


@functools.cache
def planted(kind):
    settings = {
        "no skill": (2000, (*SURVEYS, "skill")),
        "runaway leader": (150, SURVEYS),
        "long tail": (300, SURVEYS),
        "dominant move": (150,),
        "dead move": (300,),
        "ties": (200,),
        "dead rule": (200,),
    }
    return diagnosed(PLANTED[kind](), *settings.get(kind, (100,)))


@pytest.mark.slow
@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_flaw_is_found_with_a_game_to_open(kind):
    diagnosis = planted(kind)
    assert {kind} <= set(diagnosis.findings.kind) <= {kind, *COMES_WITH.get(kind, ())}
    finding = diagnosis.findings.set_index("kind").loc[[kind]].iloc[0]
    assert finding.low <= finding.value <= finding.high
    assert diagnosis.replay(kind).number == finding.game
    for name in diagnosis.charts():
        for game, side in diagnosis.plot(name).data[-1].customdata[:2]:
            assert game is None or diagnosis.open(game, side).number == game


@pytest.mark.slow
def test_the_game_to_open_shows_the_flaw():
    assert planted("never ends").replay("never ends").outcome.ending == "unfinished"
    assert "nap" in planted("dead move").replay("dead move").moves


@pytest.mark.slow
def test_fridge_as_written_never_ends():
    worst = diagnosed(Fridge.as_written(), 20, SURVEYS[:1]).findings.iloc[0]
    assert (worst.kind, worst.severity, worst.value) == ("never ends", "high", 1)


def test_a_game_with_no_choices_has_no_skill():
    assert {"no skill", "forced turns"} <= set(dk.diagnose(SnakesAndLadders(), 100, **AMPLE).findings.kind)


@pytest.mark.slow
def test_a_coop_is_not_blamed_for_ties_or_for_always_being_won():
    diagnosis = diagnosed(Candyland(mode="coop", players=2), 20, (*SURVEYS, "ladder"))
    assert not {"ties", "seat advantage", "no skill"} & set(diagnosis.findings.kind)


@pytest.mark.slow
def test_the_profile_agrees_with_the_rules():
    diagnosis = planted("forced turns")
    assert list(diagnosis.profile["mean"][["turns", "choices", "branching", "forced turns"]]) == [8, 2, 2, 0.75]
    assert diagnosis.ladder.won["random"] == 0.5


@pytest.mark.slow
def test_the_leader_is_read_from_the_state_of_a_game_with_no_standing():
    class Bare(flawed.RunawayLeader):
        standing = dk.Game.standing

    diagnosis = diagnosed(Bare(), 100, SURVEYS)
    assert diagnosis.evidence.tally == "points" and "runaway leader" in set(diagnosis.findings.kind)


@pytest.mark.slow
def test_too_few_games_are_owned_up_to_and_more_decide_more():
    few, many = diagnosed(flawed.Fair(), 20), planted("dead rule")
    assert {"seat advantage", "dominant move"} <= set(few.undecided) and "too few games to be sure" in few.verdict
    assert set(many.checks[["never ends", "no skill", "ties", "forced turns"]]) == {"clear"}


@pytest.mark.slow
def test_a_diagnosis_can_be_read_at_every_moment_and_stopped():
    study = dk.diagnose.stream(flawed.NeverEnds(), 200, **AMPLE)
    for count, (_, so_far) in enumerate(study):
        assert so_far().plot() and len(so_far().readable())
        if count == 12:
            study.session.stop()
    assert count == 12 and so_far().interrupted and "never ends" in set(so_far().findings.kind)


def test_a_seat_that_wins_54_in_100_is_never_cleared():
    class Tilted(flawed.Fair):
        def finish(self, state, dealer):
            state.outcome = dk.Outcome("tossed", [dealer.choose([0, 1], [543, 457])])

    for seed in range(5):
        runs = dk.simulate(Tilted(), 1000, seed=seed, workers=1)
        assert seat_advantage(runs, "", 2.6) != []


@pytest.mark.slow
def test_a_bot_that_mirrors_itself_is_not_taken_for_a_game_of_ties():
    class Race(flawed.Fair):
        def setup(self, dealer):
            return flawed.DuelState(points=[0, 0], wind=1)

        def moves(self, state):
            return (1, 10, 100, 1000, 10_000)

        def play(self, state, move, dealer):
            state.points[state.seat] += move
            state.outcome = dk.Outcome.highest("scored", state.points) if state.turn == 8 else None
            self.end_turn(state)

        def bots(self):
            return {"top": lambda game, state, moves, rng: moves[-1]}

    diagnosis = diagnosed(Race(), 200, (*SURVEYS, "ladder"))
    assert "ties" not in set(diagnosis.findings.kind) and "one game over and over" in diagnosis.verdict
    assert diagnosis.profile.notna().all(axis=None) and "since no seat ever wins" not in diagnosis.verdict


@pytest.mark.slow
def test_a_change_that_mends_a_finding_is_tried_and_offered():
    diagnosis = diagnosed(Raffle(head_start=2), 500, STAGES)
    assert diagnosis.mended("seat advantage") == Raffle() and "Try it with head start set to 0." in diagnosis.verdict
    assert "fresh games with that change" in diagnosis.verdict and "Side effects: players score" in diagnosis.verdict
    play = diagnosis.replay("seat advantage")
    assert play.state.turn == 1 and "Seat 1" in play.here.note


@pytest.mark.slow
def test_broken_and_useless_cards_are_named_and_never_cleared_by_too_few_games():
    game = Fete(wares=[{"name": "Gem", "cost": 2, "points": 6}, {"name": "Dud", "cost": 2, "points": 0}])
    messages = diagnosed(game, 40, (*SURVEYS, "learn", "components")).findings.groupby("kind").message.sum()
    assert "Gem is too strong" in messages["overpowered component"] and "Dud" in messages["useless component"]
    assert "clear" not in set(
        diagnosed(game, 4, (*SURVEYS, "learn", "components")).checks[["overpowered component", "useless component"]]
    )


@pytest.mark.slow
def test_one_fixed_list_that_always_wins_is_one_strategy():
    game = Fete(wares=[*EQUAL, {"name": "Gem", "cost": 5, "points": 5}, {"name": "Ring", "cost": 1, "points": 3}])
    diagnosis = diagnosed(game, 150, (*SURVEYS, *LEARNING, "recipe"))
    assert "“Buy Gem”, else “Buy Ring”" in diagnosis.findings.set_index("kind").message["one strategy"]


@pytest.mark.slow
def test_bots_too_weak_to_find_the_skill_clear_nothing():
    class Lock(flawed.Fair):
        """Only one line of play in 900 does anything, which is too deep for so few games."""

        def moves(self, state):
            return range(30)

        def play(self, state, move, dealer):
            state.points[state.seat] = 100 * state.points[state.seat] + move
            state.outcome = (
                dk.Outcome("tried", [state.points.index(717) if 717 in state.points else dealer.roll(2) - 1])
                if state.turn == 4
                else None
            )
            self.end_turn(state)

        standing = dk.Game.standing

    diagnosis = diagnosed(Lock(), 40)
    assert (
        "clear" not in set(diagnosis.checks.drop("no skill"))
        and "The bots do not yet play well enough" in diagnosis.verdict
    )


@pytest.mark.slow
def test_the_ladder_sets_each_bot_against_the_next():
    ladder = planted("dead rule").ladder
    assert ladder.next.notna().sum() == len(ladder) - 2 and set(ladder.next.dropna()) <= set(ladder.index)


@pytest.mark.slow
def test_a_head_start_that_only_decides_games_between_hopeless_bots_is_of_low_severity():
    from designkit.games import HotAndFresh

    found = diagnosed(HotAndFresh.recommended(players=4, rounds=5), 24, SURVEYS).findings
    assert set(found[found.message.str.contains("is favoured.*with random")].severity) == {"low"}


def test_a_bot_that_has_learnt_nothing_cannot_clear_what_a_good_one_leaves_open():
    runs = dk.simulate(Pig(goal=10), 20, workers=1)
    played_by = {"random play": "random", "mine play": "mine", "learned play": "learned"}
    evidence = Evidence(runs.game, surveys=dict.fromkeys(played_by, runs), surveyed_by=played_by, trusted="mine")
    assert in_each_survey(lambda _, side, z: TOO_FEW if side == "mine play" else [], evidence) is TOO_FEW


@pytest.mark.slow
def test_a_change_that_only_eases_a_flaw_is_named_and_not_offered_as_its_mend():
    class Tilted(flawed.Fair):
        eased: bool = dk.rule(False, "Seat 1 then wins 64 games in 100, and not 95")

        def finish(self, state, dealer):
            state.outcome = dk.Outcome("tossed", [dealer.choose([0, 1], [64, 36] if self.eased else [95, 5])])

    found = diagnosed(Tilted(), 500, STAGES).findings.set_index("kind").loc["seat advantage"]
    assert "came nearest to mending it is eased on" in found.message and found.change == {}


def test_a_rule_that_changes_what_counts_is_not_dead():
    class Either(flawed.Fair):
        by_score: bool = dk.rule(False)
        idle: bool = dk.rule(False)

        @property
        def judged_by(self):
            return "score" if self.by_score else "wins"

    dead = [text for text in diagnosed(Either(), 200).findings.message if "does nothing" in text]
    assert len(dead) == 1 and "idle" in dead[0]
