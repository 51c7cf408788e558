import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk
from designkit.games import Fridge


def position(fridge, bowl, other=None, **rules):
    return dk.Playthrough(Fridge(**rules), 1).poke(fridge=fridge, bowls=[bowl, other or {"green": 20}])


def size(heap):
    return sum(heap.values())


def test_set_up_deals_from_seat_0_until_the_fridge_is_left():
    state = dk.Playthrough(Fridge(players=3), 1).state
    assert [size(heap) for heap in (state.fridge, *state.bowls)] == [10, 107, 107, 106]
    assert {sum(heap[colour] for heap in (state.fridge, *state.bowls)) for colour in state.fridge} == {66}


def test_colours_tied_for_most_cannot_be_swapped():
    assert position({"red": 4, "blue": 4, "green": 2}, {"red": 1, "yellow": 2}).moves == [("swap", "green", "yellow")]


def test_with_no_swap_a_player_may_exchange_or_pass():
    play = position({"red": 5, "blue": 5}, {"red": 2})
    assert play.moves == [("exchange", "red", "blue"), ("pass",)]
    state = play.step(play.moves[0]).state
    assert (state.fridge["red"], state.fridge["blue"], state.bowls[0]["blue"], state.phase) == (6, 4, 1, "bite")


def test_without_bite_after_exchange_the_turn_ends_there():
    play = position({"red": 5, "blue": 5}, {"red": 2}, bite_after_exchange=False).step(("exchange", "red", "blue"))
    assert (play.state.seat, size(play.state.fridge)) == (1, 10)


def test_emptying_the_bowl_wins_with_no_bite():
    play = position({"red": 9, "blue": 1}, {"red": 1}).step(("swap", "blue", "red"))
    assert (play.outcome.ending, play.outcome.winners, play.state.fridge["red"], play.moves) == (
        "emptied",
        (0,),
        10,
        [],
    )


def test_a_mixed_swap_takes_any_colours_but_the_eaten_one():
    play = position({"red": 4, "green": 2}, {"red": 1, "blue": 1, "green": 5}, mixed_swap=True).step(("swap", "green"))
    assert play.moves == [("add", "red"), ("add", "blue")]
    assert play.step(("add", "red")).step(("add", "blue")).state.phase == "bite"


def last_bite(fridge, bowl, **rules):
    return position(fridge, bowl, **rules).poke(seat=1, phase="bite").step(("bite", "red")).state


def test_a_bowl_of_one_eats_in_leftovers_and_adds_nothing():
    state = last_bite({"red": 10}, {"blue": 1}, restock="none")
    assert (state.fridge["red"], state.fridge["green"], state.eaten, size(state.bowls[0])) == (7, 1, 3, 1)


@pytest.mark.parametrize(("add_without_eating", "added"), [(False, 0), (True, 2)])
def test_who_finds_the_fridge_empty_adds_only_by_the_option(add_without_eating, added):
    state = last_bite({"red": 1}, {"blue": 9}, restock="none", add_without_eating=add_without_eating)
    assert size(state.fridge) == added


@pytest.mark.parametrize(("restock", "blue", "green"), [("round", 2, 4), ("turn", 0, 1), ("none", 0, 0)])
def test_restocking_goes_round_and_never_takes_a_last_candy(restock, blue, green):
    state = last_bite({"red": 5}, {"blue": 3}, leftovers=False, restock=restock)
    assert (state.fridge["blue"], state.fridge["green"]) == (blue, green)


def test_the_repaired_game_stalls_when_all_are_down_to_a_last_candy():
    assert last_bite({"red": 3}, {"blue": 1}, other={"blue": 1}).outcome.ending == "stalemate"


def test_as_written_nobody_can_win():
    games = dk.simulate(Fridge.as_written(players=3), games=100).games
    assert set(games.ending) == {"stalemate"} and set(games.turns) == {8}  # ten candies, less one a turn, to two


RULES = st.fixed_dictionaries(
    {name: st.sampled_from(rule.choices) for name, rule in Fridge.rules.items() if rule.choices}
    | {
        "players": st.integers(2, 4),
        "capacity": st.integers(3, 14),
        "colours": st.integers(2, 8),
        "candies_per_bag": st.integers(5, 12),
    }
)


@pytest.mark.slow
@given(RULES, st.integers(), st.sampled_from(["random", "tactician", "greedy"]))
def test_candies_are_conserved_and_the_fridge_never_overflows(rules, seed, bot):
    play = dk.Playthrough(Fridge(**rules), seed, max_turns=80).play_on(bot)
    for state in (position.state for position in play.history):
        assert (
            state.eaten + size(state.fridge) + sum(map(size, state.bowls))
            == rules["players"] * 2 * rules["candies_per_bag"]
        )
        assert size(state.fridge) <= rules["capacity"]
        assert min(count for heap in (state.fridge, *state.bowls) for count in heap.values()) >= 0
