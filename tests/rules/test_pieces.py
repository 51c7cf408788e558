from collections import Counter
from dataclasses import dataclass

import pytest

import designkit as dk
from designkit.rules.pieces import census, pieces_in

CARDS = dk.Schema(dk.Column("name"), dk.Column("cost", int))


def test_a_row_is_found_by_its_name_and_cannot_change_the_table():
    cards = CARDS([{"name": "Spark", "cost": 1}, {"name": "Oak", "cost": 4}])
    cards["Oak"]["cost"] = 9
    assert cards["Oak"] == {"name": "Oak", "cost": 4}
    assert "Spark" in cards and "Elm" not in cards


@pytest.mark.parametrize(
    ("name", "said"), [("Spork", 'Did you mean "Spark"'), ("Oak", r"Several rows.*'Oak \(row 3\)'"), (1, "by its name")]
)
def test_a_name_that_finds_no_one_row_is_explained(name, said):
    cards = CARDS([{"name": "Spark", "cost": 1}, {"name": "Oak", "cost": 4}, {"name": "Oak", "cost": 5}])
    with pytest.raises(dk.DesignkitError, match=said):
        cards[name]


@dataclass
class Beast:
    name: str
    damage: int = 0


class Camp(dk.State):
    deck: list = dk.hidden(of="cards")
    hands: list = dk.private(dealt_from="deck", of="cards")
    beasts: list = dk.per_seat(of="cards")
    market: dict = dk.shown("market", of="cards")
    rows: list = dk.per_seat(of="cards")
    purses: list = dk.private(of="coins")
    bank: int = dk.shown(of="coins")
    owner: dict = dk.shown("map", of="routes", ends=("a", "b"))


CAMP = Camp(
    deck=["Wolf", ("red", 2)],
    hands=[["Wolf"], []],
    beasts=[[Beast("Wolf", 2)], [Beast("Elk")]],
    market={"Elk": 3},
    rows=[{"red": [5]}, {"red": []}],
    purses=[2, 3],
    bank=10,
    owner={"North": 1, "South": None},
)


def test_pieces_are_counted_by_name_in_whatever_form_they_are_kept():
    assert census(CAMP, known={("red", 5)}) == {
        "cards": Counter({"Wolf": 3, "Elk": 4, ("red", 2): 1, ("red", 5): 1}),
        "coins": Counter(coins=15),
    }
    assert pieces_in(CAMP, "owner") == Counter(North=1)


def test_a_card_that_is_paired_with_its_seat_is_still_that_card():
    class Trick(dk.State):
        hand: list = dk.hidden(of="cards")
        trick: list = dk.shown(of="cards")

    cards = [(9, "clubs"), (2, "spades"), "joker"]
    state = Trick(hand=cards[:1], trick=[(0, cards[1]), (1, "joker")])
    assert census(state, known=set(cards)) == {"cards": Counter(cards)}


def test_a_number_in_a_pile_is_a_card_and_not_a_count():
    class Lot(dk.State):
        deck: list = dk.hidden(of="cards")
        showing: int = dk.shown(of="cards")

    assert census(Lot(deck=[3, 9], showing=30)) == {"cards": Counter([3, 9, 30])}


@pytest.mark.parametrize("given", [{"of": "routes"}, {"ends": ("a", "b")}, {"of": "routes", "ends": ("a",)}])
def test_a_map_needs_its_table_and_two_ends(given):
    with pytest.raises(dk.BrokenGameError, match="A map names its table"):
        dk.shown("map", **given)


class Purses(dk.State):
    coins: list[int] = dk.per_seat(of="coins", default=[0, 0])
    cards: list = dk.shown(of="cards", default=[("red", 1), ("red", 1), ("blue", 2)])


class Windfall(dk.Game):
    """Seat 1 gains a die of coins, or once in 200 games 50; Seat 2 gains 3; then all are spent."""

    makes = destroys = ("coins",)

    def setup(self, dealer):
        return Purses()

    def moves(self, state):
        return ["go"]

    def play(self, state, move, dealer):
        if state.turn == 3:
            state.coins, state.outcome = [0, 0], dk.Outcome("spent")
        else:
            state.coins[state.seat] = 3 if state.seat else 50 if dealer.roll(200) == 1 else dealer.roll(6)
            self.end_turn(state)


def test_the_box_holds_the_most_in_use_at_once():
    box = dk.simulate(Windfall(), 3000, workers=1).box()
    assert list(box.index) == [("cards", "blue 2"), ("cards", "red 1"), ("coins", "")]
    assert box.to_numpy().tolist() == [[1, 1], [2, 2], [53, 9]]
