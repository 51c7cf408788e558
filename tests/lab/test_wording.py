import re

import pytest
from markets import Fete, best_buy
from quay import Quay
from small_games import LiarsDice
from tiny_games import Wait

import designkit as dk

QUIET = {"workers": 1, "progress": False}
CODE = re.compile(r"\w\(|\w=|[a-z]_[a-z]|True|False|\([^)]*[+−]\d|percentage point")
DICE = LiarsDice(sides=2, wild=True)
ASKED = {
    "simulate": lambda: dk.simulate(DICE, 20, **QUIET),
    "compare": lambda: dk.compare(Fete(), Fete(head_start=6), 40, **QUIET),
    "sweep": lambda: dk.sweep(DICE, {"wild": [True, False]}, 20, **QUIET),
    "tune": lambda: dk.tune(Fete(), {"head_start": [0, 6]}, {"Seat 1 wins": (0.8, 1)}, 30, **QUIET),
    "sensitivity": lambda: dk.sensitivity(Fete(), 20, **QUIET),
    "tournament": lambda: dk.tournament(DICE, ["random", "greedy"], 10, **QUIET),
    "solve": lambda: dk.solve(DICE, progress=False),
    "exploitability": lambda: dk.exploitability(DICE, "random", **QUIET),
    "coverage": lambda: dk.coverage(Fete(head_start=1), 20, "random"),
    "exact": lambda: dk.exact(DICE),
    "move graph": lambda: dk.move_graph(DICE, 2),
    "odds": lambda: dk.odds(dk.Playthrough(Fete(), 1), 10, "random", **QUIET),
}


@pytest.mark.parametrize("tool", ASKED)
def test_a_verdict_has_no_code_and_no_signed_range(tool):
    assert not CODE.findall(ASKED[tool]().verdict)


def test_a_favoured_seat_leads_and_an_only_ending_is_not_told():
    verdict = dk.simulate(Fete(head_start=6), 200, best_buy, **QUIET).verdict
    assert verdict.startswith("Seat 1 wins") and "closed" not in verdict


def test_what_only_repeats_the_answer_is_not_said():
    verdict = dk.compare(Fete(), Fete(head_start=6), 200, best_buy, **QUIET).verdict
    assert verdict.startswith("With head start set to 6, Seat 1 wins") and "Seat 2 wins" not in verdict
    assert "in place of" not in dk.compare(Quay(), Quay(hand_limit=3), 30, **QUIET).verdict  # Both take five rounds.


def test_words_given_to_announce_in_place_of_a_seat_are_explained():
    class Chatty(Wait):
        def play(self, state, move, dealer):
            dealer.announce("slip", "Slips")

    with pytest.raises(dk.DesignkitError, match="is a seat, not 'Slips'"):
        dk.Playthrough(Chatty(), 1).play_on("random", 1)
