import random
from collections import Counter
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk
from designkit.games import KuhnPoker, Pig
from designkit.table.host import Host
from designkit.table.screen import Screen

DECK = [(rank, suit) for rank in range(13) for suit in range(4)]


def test_two_dice():
    result = dk.probability(lambda dealer: dealer.roll(6) + dealer.roll(6))
    assert result.exact and result.mean == pytest.approx(7) and result.table.low.equals(result.table.high)
    assert result.table.chance.to_dict() == pytest.approx({total: (6 - abs(total - 7)) / 36 for total in range(2, 13)})


@pytest.mark.parametrize("dice", [5, 12])
def test_many_dice_are_exact(dice):
    result = dk.probability(lambda dealer: sum(dealer.roll(6) == 6 for _ in range(dice)))
    assert result.exact and result.table.chance[2] == pytest.approx(comb(dice, 2) * 5 ** (dice - 2) / 6**dice)


@given(st.integers(1, 5), st.integers(5, 30), st.integers(1, 5))
def test_a_hand_from_a_deck_made_outside_is_hypergeometric_and_leaves_it_whole(aces, others, size):
    deck = ["Ace"] * aces + ["Other"] * others
    result = dk.probability(lambda dealer: dk.piles.deal(dealer, deck, size).count("Ace"))
    assert result.exact and len(deck) == aces + others
    for count, chance in result.table.chance.items():
        assert chance == pytest.approx(comb(aces, count) * comb(others, size - count) / comb(aces + others, size))


def shape(ranks):
    return "".join(map(str, sorted(Counter(ranks).values(), reverse=True)))


@pytest.mark.parametrize(
    "deal", [lambda dealer, deck: dk.piles.deal(dealer, deck, 5), lambda dealer, deck: dealer.shuffled(deck)[:5]]
)
def test_five_card_hands_agree_with_the_published_counts(deal):
    result = dk.probability(lambda dealer: shape(deal(dealer, [rank for rank, _ in DECK])))
    hands = result.table.chance * 2_598_960
    assert result.exact and list(hands[["41", "32", "311", "221", "2111"]]) == pytest.approx(
        [624, 3744, 54_912, 123_552, 1_098_240]
    )


def test_52_different_cards_are_listed_as_hands():
    result = dk.probability(lambda dealer: len({suit for _, suit in dk.piles.deal(dealer, DECK[:], 3)}) == 1)
    assert result.exact and result.chance(True) == pytest.approx(4 * comb(13, 3) / comb(52, 3))


@pytest.mark.slow
def test_where_order_matters_it_is_not_set_aside():
    def rising(dealer):
        cards = dk.piles.deal(dealer, list(range(40)), 5)
        return cards == sorted(cards)

    result = dk.probability(rising)
    assert not result.exact and "Sampled" in result.verdict
    chance, low, high = result.table.loc[True, ["chance", "low", "high"]]
    assert low < chance < high and abs(chance - 1 / 120) < high - low  # Four standard errors.


def test_a_result_too_rare_to_sample_is_not_called_impossible():
    result = dk.probability(lambda dealer: set(dealer.shuffled(DECK)[:5]) == set(DECK[:5]), samples=500, max_ways=1000)
    assert not result.exact and "probably under" in result.verdict


def test_a_die_that_explodes():
    def exploding(dealer):
        return 6 + exploding(dealer) if (roll := dealer.roll(6)) == 6 else roll

    assert dk.probability(exploding).exact and dk.probability(exploding).mean == pytest.approx(3.5 * 6 / 5)


def test_other_chance_is_refused_and_a_stop_keeps_a_sample():
    with pytest.raises(dk.BrokenGameError, match="from the dealer"):
        dk.probability(lambda dealer: random.randint(1, 6))
    study = dk.probability.stream(lambda dealer: tuple(dealer.shuffled(DECK))[0])
    for _, so_far in study:
        study.session.stop()
        assert not so_far().exact and "stopped" in so_far().verdict


def test_what_a_move_leads_to():
    play = dk.Playthrough(Pig(), 1).poke(banked=[90, 0], pot=10)
    assert dk.outcomes(play, "roll").table.chance["bust"] == pytest.approx(1 / 6)
    assert dk.outcomes(play, "Hold").table.chance["goal"] == 1
    assert dk.outcomes(play.force(1), "roll").table.chance["bust"] == 1
    with pytest.raises(dk.IllegalMoveError):
        dk.outcomes(play, "fly")


def test_the_table_says_what_a_move_leads_to_but_not_to_another_seat():
    assert Screen(Host(Pig(), 1, "human")).prospects(0) == "Roll: Bust (16.7% chance)"
    assert Screen(Host(KuhnPoker(), 1, "human"), view=1).prospects(0) == ""


def test_a_move_graph_lists_four_dice_and_gives_a_sample_its_interval():
    class Dice(Pig):
        count = 4

        def play(self, state, move, dealer):
            state.pot = int(sum(dealer.roll(6) for _ in range(self.count)) >= 3.5 * self.count)

    class More(Dice):
        count = 7

    def edge(graph):
        return next(facts for _, to, facts in graph.edges(data=True) if "low" in facts and graph.nodes[to]["state"].pot)

    assert edge(dk.move_graph(Dice(), 1))["probability"] == pytest.approx(721 / 1296)
    assert 0.44 < (sampled := edge(dk.move_graph(More(), 1)))["low"] < 0.5 < sampled["high"] < 0.56
