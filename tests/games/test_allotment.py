import designkit as dk
from designkit.games import Allotment


def next_turn(deck, **rules):
    """Seat 2 turns this deck up."""
    play = dk.Playthrough(Allotment(**rules), 1).poke(may_compost=0)
    return play.poke(decks=[play.state.decks[0], deck]).step(("pass",))


def test_a_turn_turns_up_five_and_more_for_each_draw():
    state = next_turn(["Wheelbarrow"] * 2 + ["Hen"] * 2 + ["Beehive"]).state
    assert (len(state.beds[1]), state.coins) == (5, 7)
    assert next_turn(["Greenhouse"] * 9).state.coins == 18


def test_one_card_that_can_be_afforded_is_bought():
    play = next_turn(["Hen", "Seedling"])
    assert [move[-1] for move in play.moves] == ["Radish", "Compost heap", "Hen", "pass"]
    state = play.step(("buy", "Hen")).state
    assert (sorted(state.discards[1]), state.stall["Hen"], state.seat) == (["Hen", "Hen", "Seedling"], 15, 0)


def test_a_weed_gives_each_rival_a_nettle_and_compost_takes_a_card_away():
    assert next_turn(["Dandelion"] * 2).game.standing(next_turn(["Dandelion"] * 2).state)[0] == -5
    play = next_turn(["Compost heap", "Nettle"]).step(("compost", "Nettle"))
    assert play.state.beds[1] == ["Compost heap"] and play.moves == [("pass",)]


def test_the_most_points_after_the_last_round_win():
    play = dk.Playthrough(Allotment(rounds=4), 1).poke(turn=8, seat=1, coins=5).step(("buy", "Marrow"))
    assert (play.outcome.scores, play.outcome.winners) == ((-3, 0), (1,))
