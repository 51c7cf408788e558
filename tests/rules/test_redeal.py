from collections import Counter
from itertools import permutations
from random import Random

import invented
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import GAMES, Duel, DuelState, positions, twin

import designkit as dk
from designkit.bots import as_seen
from designkit.draw.position import picture_of
from designkit.games import HotAndFresh, KuhnPoker
from designkit.rules.branching import branches
from designkit.rules.secrets import NOBODY, Hidden, seen_by

seeds = st.integers(0, 10**6)


def position(game, seed):
    return dk.Playthrough(game, seed).play_on(steps=seed % 6).state


def chances(game, state, seat, of):
    """Exactly, by every way that the redeal's luck can fall."""

    def redealt(dealer):
        guess = state.copy()
        game.redeal(guess, seat, dealer)
        return of(guess)

    total = Counter()
    for way in branches(redealt, 5000):
        total[way.result] += way.probability
    return dict(total)


def evenly(values):
    values = list(values)
    return pytest.approx(dict.fromkeys(values, 1 / len(values)))


@pytest.mark.parametrize("game", invented.CARD_GAMES, ids=str)
@given(seed=seeds, seat=st.integers(0, 2))
def test_it_keeps_the_seats_hand_every_size_and_every_card(game, seed, seat):
    state = position(game, seed)
    before, guess = state.copy(), as_seen(game, state, seat, Random(seed))
    assert state == before and guess.hands[seat] == state.hands[seat]
    assert sorted(map(repr, game.everything(guess))) == sorted(map(repr, game.cards()))
    for other in range(3):
        assert len(game.held(guess, other)) == len(game.held(state, other))
        assert type(guess.hands[other]) is type(state.hands[other])
    for name in vars(state).keys() - {"hands", "deck", "kept", "burnt", "buried", "picks"}:
        assert getattr(guess, name) == getattr(state, name)


@pytest.mark.parametrize("game", invented.GAMES, ids=str)
def test_it_changes_something_and_a_second_redeal_forgets_the_first(game):
    state = dk.Playthrough(game, 3).play_on(steps=game.players > 1).state
    guesses = [as_seen(game, state, state.seat, Random(seed)) for seed in range(12)]
    assert any(guess != state for guess in guesses)
    assert len({repr(as_seen(game, guess, state.seat, Random(1))) for guess in guesses}) == 1


def secrecy_failures(game, seed):
    rng = Random(seed)
    return [
        (state, seat)
        for state in positions(game, seed, count=4)
        for seat in range(game.players)
        if as_seen(game, state, seat, Random(seed)) != as_seen(game, twin(game, state, seat, rng), seat, Random(seed))
    ]


@pytest.mark.parametrize("game", GAMES, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_twins_give_the_same_redeal_under_the_same_luck(game, seed):
    assert not secrecy_failures(game, seed)


def test_that_test_fails_if_hot_and_fresh_stops_dealing_again(monkeypatch):
    monkeypatch.setattr(HotAndFresh, "redeal", lambda *_: None)
    assert secrecy_failures(HotAndFresh(players=3, rounds=4), 0)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_twins_are_seen_and_drawn_alike_and_get_the_same_advice(game):
    rng, bots = Random(1), [*game.bots().values(), dk.bots.greedy, dk.Search(6, 4)]
    for state in positions(game, 4, count=3):
        for seat in (NOBODY, *range(game.players)):
            other = twin(game, state, seat, rng)
            assert seen_by(game, state, seat) == seen_by(game, other, seat)
            assert picture_of(game, state, dk.View(seat)) == picture_of(game, other, dk.View(seat))
        moves, other = list(game.moves(state)), twin(game, state, state.seat, rng)
        for bot in bots:
            assert dk.bots.ask(bot, game, state, moves, Random(2)) == dk.bots.ask(bot, game, other, moves, Random(2))


def test_every_deal_is_as_likely_and_a_pick_comes_from_the_hand_that_was_dealt():
    state = DuelState(seat=1, deck=["a", "b"], hands=[["c", "d"], ["e", "f"]], points=[0, 0], picks={0: "c"})
    found = chances(Duel(), state, 1, lambda guess: (guess.picks[0], *set(guess.hands[0]) - {guess.picks[0]}))
    assert found == evenly(permutations("abcd", 2))


def test_a_deck_that_is_dealt_from_the_top_is_shuffled():
    game, state = invented.FromTheTop(players=2), invented.TrickState(deck=[1, 2, 3], hands=[[4], [5]], points=[0, 0])
    assert chances(game, state, 1, lambda guess: tuple(guess.deck)) == evenly(permutations([1, 2, 3, 4], 3))
    tops = Counter(as_seen(game, state, 1, Random(seed)).deck[-1] for seed in range(2000))
    assert all(abs(tops[card] - 500) < 4 * 19.4 for card in (1, 2, 3, 4))  # 19.4 is the binomial's deviation.


def test_counts_are_dealt_in_proportion():
    state = invented.TrickState(deck={1: 2, 2: 1, 3: 0, 4: 0}, hands=[Counter([1]), Counter([4])], points=[0, 0])
    found = chances(invented.Counts(players=2), state, 1, lambda guess: tuple(guess.hands[0]))
    assert found == pytest.approx({(1,): 3 / 4, (2,): 1 / 4})


def test_a_hand_comes_only_from_its_own_seats_deck():
    game, state = invented.ADeckASeat(), dk.Playthrough(invented.ADeckASeat(), 1).state
    assert {card for seed in range(20) for card in as_seen(game, state, 0, Random(seed)).hands[1]} == {2, 5, 8, 11}


def test_dice_are_rolled_afresh_and_roles_change_places():
    dice = invented.DiceState(dice=[[1], [6, 6]])
    rolls = [(one, other) for one in range(1, 7) for other in range(1, 7)]
    assert chances(invented.LiarsDice(), dice, 0, lambda guess: tuple(guess.dice[1])) == evenly(rolls)
    roles = invented.RoleState(roles=["loyal", None, "traitor", "loyal"], unmasked={1: "loyal"})
    assert chances(invented.Traitor(), roles, 0, lambda guess: guess.roles.index("traitor")) == evenly([2, 3])


def test_a_secret_code_is_not_merely_mixed_up():
    found = chances(invented.Codebreaker(), invented.CodeState(code=["a", "a"]), 0, lambda guess: "".join(guess.code))
    assert found == evenly(["aa", "ab", "ba", "bb"])


@pytest.mark.parametrize("game", [invented.Tricks(), invented.HandsInADict(), invented.OnlyRedealInADict()], ids=str)
def test_a_seat_sees_its_own_hand_and_the_size_of_the_others(game):
    state = dk.Playthrough(game, 1).state
    seen = seen_by(game, state, 1)
    assert [seen["hands"][seat] for seat in range(3)] == [Hidden(2), state.hands[1], Hidden(2)]
    assert seen["deck"] == Hidden(6) and seen["points"] == [0, 0, 0]
    assert seen_by(game, state, None) == vars(state)
    assert seen_by(game, state, NOBODY)["hands"][1] == Hidden(2)


def test_a_games_own_redeal_may_hide_more_than_is_declared():
    class Marked(KuhnPoker):
        def setup(self, dealer):
            state = super().setup(dealer)
            state.coin = dealer.roll(2)
            return state

        def redeal(self, state, seat, dealer):
            super().redeal(state, seat, dealer)
            state.coin = dealer.roll(2)

    assert all(seen_by(Marked(), dk.Playthrough(Marked(), seed).state, 0)["coin"] == Hidden() for seed in range(8))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"deck": dk.hidden(), "hands": dk.private(dealt_from="dekc")}, 'Did you mean "deck"'),
        ({"one": dk.hidden(dealt_from="two"), "two": dk.hidden(dealt_from="one")}, "in a circle"),
        ({"one": dk.sealed(), "two": dk.sealed()}, "two sealed fields"),
    ],
)
def test_a_mistaken_declaration_is_explained(fields, words):
    with pytest.raises(dk.BrokenGameError, match=words):
        type("Mine", (dk.State,), {"__annotations__": dict.fromkeys(fields, list), **fields})
