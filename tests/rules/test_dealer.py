from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import designkit as dk
from designkit.rules.chance import stream
from designkit.rules.dealer import ScriptedDealer, SeededDealer


def seeded(seed=1):
    return SeededDealer(stream(b"test", seed, 0))


@given(st.integers(), st.lists(st.integers(0, 9), min_size=2, max_size=6).filter(any))
def test_the_fast_dealer_and_the_recording_one_deal_alike(seed, counts):
    def deal(dealer):
        heap = dict(enumerate(counts))
        drawn = [dealer.draw(heap) for _ in range(sum(counts))]
        assert Counter(drawn) == Counter(dict(enumerate(counts)))
        return drawn, dealer.roll(20), dealer.shuffled(counts), dealer.choose(range(len(counts)), counts)

    assert deal(seeded(seed)) == deal(ScriptedDealer(stream(b"test", seed, 0)))


@given(st.integers(0, 200))
def test_a_stream_can_be_entered_anywhere(skip):
    whole = stream(b"test", 1, 2)
    assert [whole() for _ in range(skip + 1)][-1] == stream(b"test", 1, 2, skip)()


def test_dice_and_weights_are_fair():
    dealer = seeded()
    assert chisquare(list(Counter(dealer.roll(6) for _ in range(60_000)).values())).pvalue > 0.001
    picks = Counter(dealer.choose("abc", [1, 0, 3]) for _ in range(20_000))
    assert picks["b"] == 0 and chisquare([picks["a"], picks["c"]], [5000, 15_000]).pvalue > 0.001


@pytest.mark.parametrize(
    "draw",
    [
        lambda d: d.draw([]),
        lambda d: d.draw({"a": 0}),
        lambda d: d.draw((1,)),
        lambda d: d.roll(0),
        lambda d: d.choose("ab", [1]),
    ],
)
def test_an_impossible_draw_is_explained(draw):
    with pytest.raises(dk.DrawError):
        draw(seeded())
