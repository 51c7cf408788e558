"""In a game of deduction, the learned bot is called weak, since the deals that it imagines go against what it has heard."""

import pytest
from invented import Codebreaker, LiarsDice
from quay import Quay

import designkit as dk
from designkit.games import KuhnPoker, Pig
from designkit.learning.answers import unheeded_question

NUMBERS = range(1, 41)


class HunchState(dk.State):
    numbers: list[int] = dk.private(among=NUMBERS)
    heard: list[list[tuple[int, bool]]] = dk.per_seat()


class Hunch(dk.Game[HunchState]):
    """Ask whether your rival's number is below one of your choosing. To hit on it wins."""

    max_turns = 30

    def setup(self, dealer):
        return HunchState(numbers=[dealer.choose(NUMBERS) for _ in range(2)], heard=[[], []])

    def moves(self, state):
        return [("ask", number) for number in NUMBERS]

    def answer(self, state, number, dealer):
        state.heard[state.seat].append((number, state.numbers[1 - state.seat] < number))

    def play(self, state, move, dealer):
        if move[1] == state.numbers[1 - state.seat]:
            state.outcome = dk.Outcome("found", [state.seat])
        else:
            self.answer(state, move[1], dealer)
            self.end_turn(state)


class Hinting(Hunch):
    """It is the other seat that learns something."""

    def answer(self, state, number, dealer):
        state.heard[1 - state.seat].append((number, state.numbers[state.seat] < number))


class Heeding(Hunch):
    def redeal(self, state, seat, dealer):
        fitting = [n for n in NUMBERS if all(n != at and (n < at) == below for at, below in state.heard[seat])]
        state.numbers[1 - seat] = dealer.choose(fitting)


class Showing(Hunch):
    def answer(self, state, number, dealer):
        super().answer(state, number, dealer)
        dk.reveal(state, "numbers", 1 - state.seat, to=state.seat)


class Tossing(Hunch):
    def answer(self, state, number, dealer):
        state.heard[state.seat].append((number, dealer.roll(2) == 1))


@pytest.mark.parametrize("game", [Hunch(), Hinting(), Codebreaker()], ids=str)
def test_a_move_whose_answer_is_ignored_is_found(game):
    state = dk.Playthrough(game).state
    assert unheeded_question(game) in [game.label(state, move) for move in game.moves(state)]


@pytest.mark.parametrize("game", [Heeding(), Showing(), Tossing(), KuhnPoker(), LiarsDice(), Quay(), Pig()], ids=str)
def test_answers_that_are_heeded_or_rare_and_results_of_luck_are_not(game):
    assert unheeded_question(game) == ""


def test_the_warning_comes_first_in_the_report_and_in_what_the_bot_plays():
    learned = dk.learn(Hunch(), games=20, workers=1)
    for result in learned, dk.simulate(Hunch(), 4, learned.bot, workers=1):
        first = result.all_findings()[0].text
        assert first.startswith("Doubt these figures") and "cannot reason from answers" in first
