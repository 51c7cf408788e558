import json
from xml.etree import ElementTree

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st
from undrawn import BareAllotment, BareKuhn, Tiles

import designkit as dk
from designkit.base.errors import BrokenGameError
from designkit.draw.lettering import fitted
from designkit.draw.things import score_track

d = dk.draw


def actions(svg):
    return [json.loads(part.get("data-click")) for part in ElementTree.fromstring(svg).iter() if part.get("data-click")]


def moves_in(svg):
    return {action["moves"][0] for action in actions(svg) if "moves" in action}


def words_in(svg):
    return [part.text for part in ElementTree.fromstring(svg).iter() if part.tag.endswith("text")]


def test_a_tile_and_then_a_space_make_one_move():
    play = dk.Playthrough(Tiles(), 1).poke(hands=[["lake", "field"], ["lake", "lake"]])
    lake = next(action["focus"] for action in actions(play.picture(0)) if "lake" in action["focus"])
    assert moves_in(play.picture(0, focus=lake)) == {
        repr(("lay", "lake", space)) for space in [(0, 1), (1, 0), (0, -1), (-1, 0)]
    }


def test_a_card_is_bought_from_the_market_and_not_from_the_hand_that_also_has_one():
    play = dk.Playthrough(BareAllotment(cards=[{"name": "Hen", "coins": 1, "start": 5, "copies": 3}]), 1)
    assert [action["moves"] for action in actions(play.picture())] == [["('buy', 'Hen')"], ["('pass',)"]]


def test_a_rivals_card_is_a_back():
    play = dk.Playthrough(BareKuhn(), 1)
    assert [{"Jack", "Queen", "King"} & set(words_in(play.picture(seat))) for seat in (0, 1)] == [
        {card} for card in play.state.cards
    ]


values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 10**6) | st.floats() | st.text(max_size=8),
    lambda parts: (
        st.lists(parts, max_size=4)
        | st.tuples(parts, parts)
        | st.dictionaries(st.text(max_size=3) | st.tuples(st.integers(-3, 3), st.integers(-3, 3)), parts, max_size=3)
    ),
    max_leaves=9,
)


@given(st.lists(values, min_size=8, max_size=8), st.sampled_from(sorted(set(dk.rules.declarations.LOOKS) - {"map"})))
def test_any_state_has_a_picture_unless_it_cannot_look_as_declared(drawn, hint):
    class AnyState(dk.State):
        dice: object
        deck: object
        board: object
        hexes: object
        hand: object
        scores: object = dk.per_seat()
        hinted: object = dk.shown(hint)

    class Anything(dk.Game):
        def setup(self, dealer):
            names = ["dice", "deck", "board", "hexes", "hand", "hinted"]
            return AnyState(**dict(zip(names, drawn, strict=False)), scores=drawn[-2:])

        def moves(self, state):
            return [("go", 1, 2), 3]

    try:
        assert "Seat 1" in words_in(dk.Playthrough(Anything(), 1).picture())
    except BrokenGameError as error:
        assert f'state.hinted is declared to look like "{hint}"' in str(error)


@given(st.text(min_size=1, max_size=300), st.integers(30, 300), st.integers(20, 200))
def test_fitted_words_are_all_there_and_within_their_space(words, width, height):
    found = fitted(words, width, height, 20)
    assert "".join("".join(run.words for line in found.lines for run in line).split()) == "".join(words.split())
    assert found.height <= height


def test_layouts_add_up_and_spaces_can_be_clicked():
    box = d.Box(d.rect(0, 0, 30, 20), 30, 20)
    sizes = [
        (each.width, each.height) for each in (d.row(box, box), d.column(box, box, gap=5), d.wrap([box] * 3, width=70))
    ]
    assert sizes == [(70, 20), (30, 45), (70, 50)]
    parts = [
        d.squares([["<b>", None]], {(0, 1): "a"}),
        d.hexes({(0, 0): box}, {(0, 1): "b"}),
        d.network(nx.path_graph(3), moves={2: "c"}),
        d.clickable(box, move="d"),
    ]
    board = d.board(d.panel("All", d.row(parts)))
    assert moves_in(board) == set(map(repr, "abcd")) and "<b>" in words_in(board)


def test_a_track_with_no_goal_has_no_finish_to_be_near():
    def words(goal):
        return words_in(f"<svg>{score_track([8, 3], goal, 600)}</svg>")

    assert {"20", "→"} <= set(words(None)) and not {"20", "→"} & set(words(10))
