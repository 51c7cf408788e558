import json
from random import Random
from xml.etree import ElementTree

import invented
import pytest
from twins import GAMES, Duel, playing_from, positions, twin

import designkit as dk
from designkit.games import Candyland, KuhnPoker, OnTheTurn, RockPaperScissors
from designkit.rules.secrets import seat_fields


def texts(picture):
    return ["".join(node.itertext()) for node in ElementTree.fromstring(picture).iter() if node.tag.endswith("text")]


def test_the_default_board_shows_a_seat_its_own_hand_and_only_the_size_of_the_rest():
    play = dk.Playthrough(Duel(), 1).play_on(steps=1)
    for seat in (-1, 0, 1):
        words = " ".join(texts(play.picture(seat)))
        assert {card for card in Duel.CARDS if card in words} == set(play.state.hands[seat] if seat >= 0 else ())
        assert ">6 hidden<" in play.picture(seat) and ">3 hidden<" in play.picture(seat)
        assert playing_from(Duel(), twin(Duel(), play.state, seat, Random(1))).picture(seat) == play.picture(seat)


@pytest.mark.parametrize("game", [invented.HandsInADict(), invented.OnlyRedealInADict()], ids=str)
def test_hands_in_a_dict_are_shown_to_their_owner(game):
    play = dk.Playthrough(game, 1)
    words = texts(play.picture(1))
    shown = [number for text in words for number in text.split(", ")]
    assert set(map(str, play.state.hands[1])) <= set(shown) and play.picture(1).count(">2 hidden<") == 2


def test_a_board_that_draws_the_viewers_hand_shows_a_bystander_nobodys():
    class Drawn(Duel):
        def board(self, state, view):
            return dk.draw.picture(300, 80, dk.draw.hand(0, 0, state.hands[view.seat]))

    play = dk.Playthrough(Drawn(), 1)
    assert texts(play.picture(1)) == play.state.hands[1] and not set(texts(play.picture(-1))) & set(Duel.CARDS)
    assert "hidden" in play.picture(-1)


def test_a_list_is_not_taken_to_go_by_seat_for_its_length():
    game = OnTheTurn(players=3)
    state = dk.Playthrough(game, 1).state
    assert len(state.offer) == 3 and seat_fields(game, state) == {"shops", "trolleys", "hands", "cooked"}
    for game, name, steps in [(Candyland(players=2), "discards", 2), (invented.OnlyRedeal(), "played", 3)]:
        state = dk.Playthrough(game, 1).state
        setattr(state, name, ["red"] * steps)
        assert name not in seat_fields(game, state) and "hands" in seat_fields(game, state)


@pytest.mark.parametrize("game", [KuhnPoker(), RockPaperScissors(), Duel()], ids=str)
def test_every_move_is_a_click_for_the_deciding_seat_alone(game):
    def clicks(picture):
        nodes = ElementTree.fromstring(picture).iter()
        return [move for node in nodes for move in json.loads(node.get("data-click", "{}")).get("moves", [])]

    for seed in range(6):
        play = dk.Playthrough(game, seed)
        while not play.outcome:
            seat = play.state.seat
            assert sorted(clicks(play.picture(seat))) == sorted(map(repr, play.moves)) and not clicks(
                play.picture(1 - seat)
            )
            play.play_on(steps=1)
        assert not clicks(play.picture())


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[pytest.mark.slow] * (game in GAMES[-2:]), id=str(game)) for game in GAMES]
)
def test_twins_give_a_learner_the_same_observation(game):
    env, rng, differ = dk.to_pettingzoo(game), Random(1), 0
    env.reset(seed=1)

    def observed(state, seat):
        env.play = playing_from(game, state)
        return list(env.observe(f"player_{seat}")["observation"])

    for state in positions(game, 1):
        for seat in range(game.players):
            assert observed(state, seat) == observed(twin(game, state, seat, rng), seat)
            differ += observed(state, seat) != observed(twin(game, state, -1, rng), seat)
    assert differ or isinstance(game, RockPaperScissors)  # A seat does observe its own secrets.
