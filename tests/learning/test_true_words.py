"""What is said of a bot must hold as a designer would read it."""

import dataclasses
from random import Random

import pytest
from pawns import Board, Pawns

import designkit as dk
from designkit.bots import seat_names
from designkit.bots.learned import LearnedBot
from designkit.bots.reading import Reader
from designkit.engine.session import Session
from designkit.lab.players.strategies import _names
from designkit.learning.aim import aim_of
from designkit.learning.habits import Choice, habits_in
from designkit.learning.league import League, as_advised
from designkit.learning.move_traits import MoveTraits, Trait
from designkit.learning.play_style import Portrait, _facts, _when, portrait
from designkit.learning.practice import Effort
from designkit.learning.rules_of_thumb import Condition
from designkit.learning.values.survey import outline_of
from designkit.play.match import Match

GOAL = 21
CARDS = [{"name": f"{suit} {rank}", "suit": suit, "rank": rank} for suit in ("oak", "ash") for rank in range(1, 5)]


class Total(dk.State):
    total: int = 0


class Counting(dk.Game):
    """Whoever reaches the goal wins."""

    players = 2

    def setup(self, dealer):
        return Total()

    def moves(self, state):
        return [1, 2, 3]

    def play(self, state, move, dealer):
        state.total += move
        if state.total >= GOAL:
            state.outcome = dk.Outcome("goal", winners=[state.seat])
        else:
            self.end_turn(state)


class Hands(dk.State):
    hands: list[list[str]] = dk.per_seat(of="cards")


class Shedding(dk.Game):
    players = 2
    cards: object = dk.rule(
        CARDS, "The cards", read=dk.Schema(dk.Column("name", unique=True), dk.Column("suit"), dk.Column("rank", int))
    )

    def setup(self, dealer):
        return Hands(hands=[["oak 1", "oak 2", "oak 4", "ash 3"], ["oak 3", "ash 1", "ash 2", "ash 4"]])

    def moves(self, state):
        return list(state.hands[state.seat])

    def play(self, state, move, dealer):
        state.hands[state.seat].remove(move)
        if not any(state.hands):
            state.outcome = dk.Outcome("out", winners=[0])
        else:
            self.end_turn(state)


def ones(game, state, moves, rng):
    return 1


def first_to_a_fixed_end(game, state, moves, rng):
    """Its games all take 11 turns and have one winner, but their moves differ."""
    return rng.choice([1, 3]) if state.seat == 0 and state.total < 20 else 4 - state.total % 4 if state.seat else 1


def advice_on(game, state):
    """For each piece of advice, the moves that follow it."""
    traits = MoveTraits(game, outline_of(game)).of(state, moves := game.moves(state))
    figures = {trait: [each.get(trait, 0) for each in traits] for some in traits for trait in some}
    return {
        trait.most: {move for move, figure in zip(moves, each, strict=True) if figure == max(each)}
        for trait, each in figures.items()
    }


@pytest.mark.parametrize("rotate", [False, True])
def test_one_game_played_again_and_again_is_not_taken_for_evidence(rotate):
    verdict = dk.simulate(Counting(), 40, ones, rotate=rotate, workers=1).verdict
    assert "move for move" in verdict.splitlines()[0] and "more than chance" not in verdict


def test_a_comparison_says_first_that_it_rests_on_one_game_and_a_tournament_names_the_pair():
    class Other(Counting):
        max_turns = 99

    def twos(game, state, moves, rng):
        return 2

    assert "move for move" in dk.compare(Counting(), Other(), games=20, bots=ones, workers=1).verdict.splitlines()[0]
    first, *rest = dk.tournament(Counting(), [ones, twos, "random"], games=40, workers=1).verdict.splitlines()
    (warning,) = (line for line in rest if "move for move" in line)
    assert "move for move" not in first and "ones and twos" in warning


def test_no_study_of_repeated_games_speaks_of_chance():
    class Further(Counting):
        goal: int = dk.rule(21, "The goal")

        def play(self, state, move, dealer):
            state.total += move
            if state.total >= self.goal:
                state.outcome = dk.Outcome("goal", winners=[state.seat])
            else:
                self.end_turn(state)

    for study in (
        dk.compare(Further(), Further(goal=22), games=40, bots=ones, workers=1),
        dk.sweep(Further(), {"goal": [20, 21, 22]}, metric="turns", games=40, bots=ones, workers=1),
    ):
        assert "move for move" in study.verdict.splitlines()[0] and "more than chance" not in study.verdict


def test_a_tournament_of_repeated_solitaires_does_not_speak_of_chance():
    class Alone(Counting):
        players = 1
        judged_by = "score"

        def play(self, state, move, dealer):
            state.outcome = dk.Outcome.highest("counted", [move])

    def twos(game, state, moves, rng):
        return 2

    verdict = dk.tournament(Alone(), [ones, twos], games=40, workers=1).verdict
    assert "move for move" in verdict and "chance" not in verdict


def test_a_count_of_empty_cells_is_said_to_be_of_blanks():
    assert _when(Condition("  in board", 3, True)) == "with 3 or more blanks in board"


def test_a_bot_that_is_given_by_name_keeps_that_name_beside_a_namesake():
    assert seat_names([LearnedBot({}), "learned"]) == ["learned 2", "learned"]


def test_games_that_only_end_alike_and_best_play_are_evidence():
    for bot in first_to_a_fixed_end, dk.solve(Counting()).bot:
        verdict = dk.simulate(Counting(), 40, bot, workers=1).verdict
        assert "Seat 1 wins 100%" in verdict and "more than chance" in verdict and "move for move" not in verdict


def test_a_saved_bots_strength_is_marked_once_the_code_of_the_rules_is_edited(tmp_path, monkeypatch):
    bot = dk.load(dk.learn(Counting(), games=40, workers=1).save(tmp_path / "bot.json"))
    assert "under other rules" not in dk.simulate(Counting(), 4, bot, workers=1).verdict
    monkeypatch.setitem(globals(), "GOAL", 22)
    assert "under other rules" in dk.simulate(Counting(), 4, bot, workers=1).verdict


def test_a_solution_is_not_carried_on_once_the_code_of_the_rules_is_edited(monkeypatch):
    league = League(Session(1), Counting(), 1, 10)
    bot = league.finished(dataclasses.replace(LearnedBot({}), solution=dk.solve(Counting()).bot))
    assert League(Session(1), Counting(), 1, 10, start=bot).solution
    monkeypatch.setitem(globals(), "GOAL", 22)
    assert League(Session(1), Counting(), 1, 10, start=bot).solution is None


def test_a_budget_with_no_time_for_values_is_known_for_one():
    assert League(Session(1).within(0.01), Pawns(), 1, None).had_no_time_for_values
    assert not League(Session(1).within(3600), Pawns(), 1, None).had_no_time_for_values


def test_a_bot_is_watched_in_games_that_differ_where_there_is_no_luck():
    totals = set()

    def twos(game, state, moves, rng):
        totals.add(state.total)
        return 2

    arguments = (as_advised(), [], None, "twos", Effort(20, False), False)
    drawn = portrait(aim_of(game := Counting()), 1, False, arguments, Match(game, [twos, twos], 1, 99))
    assert any(total % 2 for total in totals), "Its own moves alone would keep the total even."
    assert drawn.predicts == 1, "The random moves are not put down to it."


def test_a_strategy_is_not_named_by_a_bare_number():
    portraits = [Portrait(f"Choose {move}.", 1, {move: 5}, [], []) for move in ("3", "4", "Dig")]
    assert _names(portraits) == ["Strategy 1", "Strategy 2", "Dig"]


def test_a_suit_is_no_verb_and_all_cards_are_compared():
    advice = advice_on(game := Shedding(), game.setup(None))
    assert advice["choose the one with the highest rank"] == {"oak 4"}
    assert advice["choose ash if you can"] == {"ash 3"}
    assert not any(words.startswith(("oak", "when you oak")) for words in advice)


def test_a_count_of_cards_of_one_suit_is_told_as_a_count():
    reader = Reader(game := Shedding())
    facts = _facts(reader, reader.position(game.setup(None))[0])
    (oaks,) = (name for name, count in facts.items() if "oak" in name and "its" in name and count == 3)
    assert _when(Condition(oaks, 3, True)).startswith("with 3 or more oak in its hand")


def test_advice_on_pieces_that_move_speaks_of_taking_and_of_neighbours():
    advice = advice_on(Pawns(), Board(board=[list(row) for row in ("....", "X..X", ".O.X", "....", "O...")]))
    assert advice["take as many of your rival's pieces as you can"] == {((1, 0), (2, 1))}
    assert advice["move a piece next to as many of your own as you can"] == {((1, 3), (2, 2))}
    assert "make your longest line" not in advice


@pytest.mark.parametrize(("kept", "ending"), [(100, "you can."), (75, "but make some exceptions.")])
def test_a_habit_with_exceptions_says_so(kept, ending):
    traits, rng = [{Trait("dig whenever you can"): 1}, {}], Random(1)
    choices = [Choice(at, 0, [""], ["choose"] * 2, traits, rng.randrange(100) >= kept) for at in range(600)]
    (habit,) = habits_in(choices, 1, {at: ["dig"] for at in range(600)})
    assert habit.advice.endswith(ending)
