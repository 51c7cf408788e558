import json
import math
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
from declared_games import ROADS, SUITS, Beast, Brawl, Fair, Mosaic, Roads, Tricks, Vote, showing
from hypothesis import given, settings
from hypothesis import strategies as st
from undrawn import BareAllotment, Cups, Tiles

import designkit as dk
from designkit.base.errors import BrokenGameError
from designkit.draw.map_layout import laid_out
from designkit.draw.palette import seat_colour
from designkit.draw.position import picture_of, pictures_of
from designkit.play.outgoing import outgoing_tables
from designkit.table.frames import frame_for
from designkit.table.host import Host
from designkit.table.screen import Screen

d = dk.draw


def parts(svg, tag=""):
    root = ElementTree.fromstring(svg) if isinstance(svg, str) else svg
    return [part for part in root.iter() if part.tag.endswith(tag)]


def words(svg):
    return [part.text or "" for part in parts(svg, "text")]


def titled(svg, title):
    return [part for part in parts(svg, "g") if len(part) and part[0].tag.endswith("title") and part[0].text == title]


def clicks(svg):
    return [(json.loads(part.get("data-click")), part) for part in parts(svg) if part.get("data-click")]


def reachable(play, seat):
    """Every move that any run of clicks on the board makes."""
    moves, waiting, tried = set(), [None], {None}
    while waiting:
        for action, _ in clicks(play.picture(seat, focus=waiting.pop())):
            moves.update(action.get("moves", ()))
            waiting += {action.get("focus")} - tried
            tried.add(action.get("focus"))
    return moves


@pytest.mark.parametrize(
    "game", [Tricks(), Brawl(), Roads(), Mosaic(), Vote(), BareAllotment(), Cups(), Tiles()], ids=str
)
def test_the_board_offers_every_legal_move_and_no_other(game):
    play = dk.Playthrough(game, 1).play_on(steps=9)
    for position in play.history[::3]:
        assert reachable(play.go_to(position), position.state.seat) == set(map(repr, play.moves))


@pytest.mark.parametrize("declaration", [None, dk.shown("cards"), dk.shown(of="cards")], ids=["bare", "look", "of"])
def test_tuples_are_cards_of_one_size_with_one_colour_a_suit(declaration):
    cards = [(rank, suit) for suit in SUITS for rank in ("9", "10", "queen")]
    board = showing(cards, declaration).picture()
    faces = {card: parts(titled(board, " ".join(card))[0], "rect")[0] for card in cards}
    assert len({(face.get("width"), face.get("height")) for face in faces.values()}) == 1
    colours = [{face.get("stroke") for (_, each), face in faces.items() if each == suit} for suit in SUITS]
    assert list(map(len, colours)) == [1, 1, 1] and len(set.union(*colours)) == 3


def test_an_open_pile_shows_its_top_card_and_its_size_whatever_it_is_called():
    board = showing([("7", "cups"), ("8", "cups"), ("9", "cups")], dk.shown("pile"), "deck").picture()
    assert {"9", "3"} <= set(words(board)) and "8" not in words(board)


@pytest.mark.parametrize(
    ("look", "value"), [("pile", 3), ("market", [1]), ("grid", [1, 2, 3]), ("hexes", [[1]]), ("track", "far")]
)
def test_a_look_that_cannot_be_drawn_is_an_error(look, value):
    with pytest.raises(BrokenGameError, match=f'state.things is declared to look like "{look}", which needs'):
        showing(value, dk.shown(look)).picture()


def test_the_deck_is_clicked_to_draw_and_only_by_the_seat_that_decides():
    play = dk.Playthrough(Tricks(), 1)
    on_the_deck = [action for action, part in clicks(play.picture(0)) if titled(part, "6 hidden")]
    assert on_the_deck == [{"moves": ["'take one'"]}] and not clicks(play.picture(1))


def test_a_move_that_gives_a_cards_place_in_the_hand_is_made_by_clicking_that_card():
    class ByPlace(Tricks):
        def moves(self, state):
            return [("play", at) for at in range(len(state.hands[state.seat]))]

        def play(self, state, move, dealer):
            super().play(state, state.hands[state.seat][move[1]], dealer)

    play = dk.Playthrough(ByPlace(), 1)
    third = " ".join(play.state.hands[0][2])
    assert [action for action, part in clicks(play.picture(0)) if titled(part, third)] == [{"moves": ["('play', 2)"]}]


def test_a_finished_trick_is_seen_whole_until_the_next_move():
    play, played = dk.Playthrough(Tricks(), 1), []
    for _ in range(3):
        played.append(" ".join(play.moves[0]))
        play.step(play.moves[0])
    board = play.picture(0)
    assert play.state.trick == [] and "Trick, just finished" in words(board)
    assert [len(titled(board, card)) for card in played] == [1, 1, 2]  # The last is also on top of those that are gone.
    assert not titled(play.step("wait").picture(0), played[0])


def test_a_last_card_that_the_log_keeps_secret_is_a_back_in_the_finished_trick():
    class Blind(Tricks):
        def play(self, state, move, dealer):
            super().play(state, move, dealer)
            state.gone = [("0", "none")] * len(state.gone)

        def public_label(self, state, move):
            return "Plays face down" if len(state.trick) == 2 else self.label(state, move)

    play = dk.Playthrough(Blind(), 1)
    for _ in range(3):
        play.step(last := play.moves[0])
    assert [len(titled(play.picture(seat), " ".join(last))) for seat in (0, 2)] == [0, 1]


def test_known_cards_lie_face_up_beside_backs_for_the_rest():
    class Peek(Tricks):
        def setup(self, dealer):
            state = super().setup(dealer)
            dk.reveal(state, "hands", 1, to=0)
            return state

    play = dk.Playthrough(Peek(), 1)
    seen = [" ".join(card) for card in play.state.hands[1]]
    drawn = " ".join(play.step("wait").step("take one").state.hands[1][-1])
    assert all(titled(play.picture(0), card) and not titled(play.picture(2), card) for card in seen)
    assert titled(play.picture(0), "1 hidden") and not titled(play.picture(0), drawn)


def test_an_open_pile_or_grid_as_long_as_there_are_seats_is_still_one():
    assert words(showing(["ace", "two"], dk.shown("pile")).picture()).count("Things") == 1
    assert words(showing([[1, 2, 3, 4], [5, 6, 7, 8]], dk.shown("grid")).picture()).count("Things") == 1


def test_a_piece_shows_its_present_state():
    play = dk.Playthrough(Brawl(), 1).step(("bite", 1, 3)).step(("bite", 3, 1))
    shown = words(play.picture())
    assert [shown.count(each) for each in ("47", "45", "31", "29", "asleep", "#2", "#3", "#1")] == [
        0,
        1,
        1,
        1,
        2,
        1,
        1,
        0,
    ]


def test_an_id_is_worded_as_its_card_and_a_payment_is_not():
    play = dk.Playthrough(Brawl(), 1)
    assert [play.game.label(play.state, move) for move in play.moves] == [
        "Bite Boar → Wolf #3",
        "Bite Boar → keeper",
        "Bite Wolf #2 → Wolf #3",
        "Bite Wolf #2 → keeper",
        "Pay 1",
        "Pay 2",
    ]
    assert "Seat 1: Bite Boar → Wolf #3" in play.step(("bite", 1, 3)).log()


def test_the_id_of_a_piece_is_named_only_to_those_who_see_it():
    class CagesState(dk.State):
        cages: list = dk.private(of="beasts")

    class Cages(dk.Game):
        def setup(self, dealer):
            return CagesState(cages=[[Beast(1, "Boar", 1)], [Beast(2, "Wolf", 1)]])

        def moves(self, state):
            return [("prod", cage[0].id) for cage in state.cages]

        def play(self, state, move, dealer):
            self.end_turn(state)

    play = dk.Playthrough(Cages(), 1)
    assert [play.game.label(play.state, move) for move in play.moves] == ["Prod Boar", "Prod 2"]
    play.step(("prod", 1))
    assert [play.log(seat)[-1] for seat in (0, 1)] == ["Seat 1: Prod Boar", "Seat 1: Prod a hidden piece"]


def test_a_tile_in_a_tray_and_then_a_row_make_one_move():
    play = dk.Playthrough(Mosaic(), 1)
    blues = [action["focus"] for action, part in clicks(play.picture()) if titled(part, "blue")]
    made = [action["moves"][0] for action, _ in clicks(play.picture(focus=blues[2])) if "moves" in action]
    assert made == [repr((2, "blue", row)) for row in range(3)]


def test_a_map_shows_lengths_owners_and_both_halves_of_a_double_route():
    board = dk.Playthrough(Roads(), 1).step(("build", "Long way")).step(("build", "Ferry")).picture()
    high, low = (titled(board, about)[0] for about in ("Ayr – Bute, length 3, red", "Bute – Ayr, length 3, blue"))
    assert [len(parts(each, "rect")) for each in (high, low)] == [1 + 3, 1 + 3]
    assert high.get("transform") == low.get("transform")
    assert abs(float(parts(high, "rect")[0].get("y")) - float(parts(low, "rect")[0].get("y"))) >= 18
    ferry = titled(board, "Bute – Coll, length 2, green, owned by Seat 2")[0]
    assert seat_colour(1) in {part.get("fill") for part in parts(ferry, "rect")}
    assert {"Ayr", "Bute", "Coll", "14"} <= set(words(board))


def test_names_with_numbers_that_may_be_seats_are_not_taken_for_a_market():
    class BareState(dk.State):
        built: dict

    class Bare(Brawl):
        def setup(self, dealer):
            return BareState(built={"Boar": 0, "Wolf": 1})

        def moves(self, state):
            return ["wait"]

    shown = words(dk.Playthrough(Bare(), 1).picture())
    assert "Boar: 0, Wolf: 1" in shown and 'dk.shown("map")' in " ".join(shown)


def test_a_map_says_what_is_wrong_with_it():
    with pytest.raises(dk.DesignkitError, match="'Fery', which is no route. Did you mean \"Ferry\""):
        dk.Playthrough(Roads(), 1).poke(built={"Fery": 0})
    with pytest.raises(BrokenGameError, match='a map of "lanes", which must be a rule that holds a table'):
        showing({}, dk.shown("map", of="lanes", ends=("a", "b"))).picture()


def test_the_columns_that_only_a_map_reads_go_with_a_shared_game():
    assert set(outgoing_tables(Roads())["roads"].header) == set(ROADS[0])


def test_a_network_draws_its_edges_as_a_map_does_and_they_can_be_clicked():
    graph = nx.MultiGraph()
    graph.add_edge("Ayr", "Bute", length=3, colour="red")
    graph.add_edge("Ayr", "Bute", length=2, owner=0)
    board = d.board(d.network(graph, moves={("Bute", "Ayr", 0): "go"}))
    ((action, part),) = clicks(board)
    assert action == {"moves": ["'go'"]} and titled(part, "Ayr – Bute, length 3, red")
    assert titled(board, "Ayr – Bute, length 2, owned by Seat 1")


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.floats(1, 2)), max_size=12))
def test_no_two_towns_of_any_map_fall_together(links):
    assert min(math.dist(*pair) for pair in combinations(laid_out(7, tuple(links)), 2)) > 0.2


@pytest.mark.parametrize("game", [Tricks(), Brawl(), Roads(), Mosaic()], ids=str)
def test_the_phones_board_fits_a_phone_and_has_all_the_same_clicks(game):
    state = dk.Playthrough(game, 1).play_on(steps=2).state
    wide, narrow = pictures_of(game, state, dk.View(state.seat))
    assert float(ElementTree.fromstring(narrow).get("width")) < 360
    assert [action for action, _ in clicks(wide)] == [action for action, _ in clicks(narrow)]


def test_what_is_left_out_is_counted():
    assert words(showing([["x"] * 51] * 51, name="board").picture()).count("x") == 51 * 51
    many = showing([[None] * 101] * 101, dk.shown("grid")).picture()
    assert "and 201 more spaces, which are too many to draw" in words(many)
    for look in ("cards", "dice"):
        assert "and 50 more" in words(showing(list(range(200)), dk.shown(look)).picture())
    assert "and 100 more letters" in words(showing("a" * 700).picture())


def test_the_table_and_a_still_picture_say_who_has_yet_to_choose():
    host = Host(Vote(), 1, "human")
    assert frame_for(host, 0)["where"] == "Waiting for Seat 1, Seat 3 and Seat 4."
    state = host.play.step("aye").state
    assert frame_for(host, 0)["where"] == "Waiting for Seat 3 and Seat 4."
    assert "Waiting for Seat 3 and Seat 4." in words(picture_of(Vote(), state, dk.View(is_still=True)))


def test_the_table_says_which_phase_it_is_and_its_poke_form_leaves_the_flow_whole():
    screen = Screen(Host(Fair(), 1, "human"))
    screen.play.step("pass").step("haggle")
    screen.act("tab", {"tab": "Poke"})
    frame = screen.draw()
    assert frame["where"] == "Round 1, market: answer. Waiting for Seat 3." and "failure" not in frame
    assert {frame["where"], "passed"} <= set(words(frame["board"]))
    boxes = frame["side"]["boxes"]
    assert [box["label"] for box in boxes] == ["Coins", "Turn", "Round", "First", "Out"]
    screen.act("poke", {"edits": [(boxes[0]["parts"][0]["path"], "7")]})
    assert screen.state.coins == [7, 0, 0] and screen.play.moves == ["yes", "no"]
