import dataclasses
import enum
from typing import NamedTuple

import pytest
from pig import Pig
from screens import box_at, press, screen_of

import designkit as dk
from designkit import games
from designkit.games import Candyland, HotAndFresh, OnTheTurn
from designkit.table import poke_form


def poking(game, **fields):
    screen = screen_of(game, view="all")
    if fields:
        screen.play.poke(**fields)
    return screen, press(screen, "tab", tab="Poke")


def as_shown(boxes):
    for box in boxes:
        yield from as_shown(box["parts"]) if "parts" in box else [(box["path"], box["value"])]


@pytest.mark.parametrize("name", games.__all__)
def test_every_box_sent_back_as_shown_changes_nothing(name):
    screen = screen_of(getattr(games, name)(), view="all")
    screen.play.play_on(steps=45)
    edits = list(as_shown(press(screen, "tab", tab="Poke")["side"]["boxes"]))
    changes = poke_form.changes_from(screen.state, edits, screen.host.vocabulary, screen.game.players)
    assert changes == {name: getattr(screen.state, name) for name in changes} and "turn" in changes


def test_a_tile_is_added_edited_and_removed():
    screen, frame = poking(OnTheTurn(), fridge=[("Bread", 1, 1, 1)])
    frame = press(screen, "draft", edits=[(box_at(frame, "Fridge")["path"], {"add": None})])
    tile = {part["label"]: part for part in box_at(frame, "Fridge")["parts"][1]["parts"]}
    assert set(tile["name"]["choices"]) == {row["name"] for row in screen.game.ingredients}
    assert len(screen.state.fridge) == 1
    typed = {"name": "Egg", "seat": "Seat 1", "shelf": "3", "column": "2", "off": False, "turned": "0"}
    frame = press(screen, "poke", edits=[(tile[label]["path"], value) for label, value in typed.items()])
    assert screen.state.fridge == [("Bread", 1, 1, 1, False, 0), ("Egg", 0, 3, 2, False, 0)]
    assert screen.play.log()[-1] == "Poked fridge gains Egg"
    press(screen, "draft", edits=[(box_at(frame, "Fridge", "1. Bread")["path"], {"remove": True})])
    press(screen, "poke", edits=[])
    assert [tile.name for tile in screen.state.fridge] == ["Egg"]


def test_a_hand_is_picked_from_the_games_cards():
    screen, frame = poking(Candyland(players=2))
    hand = box_at(frame, "Hands", "Seat 2")
    assert set(hand["choices"]) == {*screen.state.deck, *screen.state.hands[0], *screen.state.hands[1]}
    press(screen, "poke", edits=[(hand["path"], ["red", "ice cream"])])
    assert sorted(screen.state.hands[1]) == ["ice cream", "red"]


def test_a_battle_can_be_added_and_has_a_box_for_each_part():
    screen, frame = poking(Candyland(players=2))
    frame = press(screen, "draft", edits=[(box_at(frame, "Battles")["path"], {"add": None})])
    battle = {part["label"]: part for part in box_at(frame, "Battles")["parts"][0]["parts"]}
    assert list(battle) == ["ruler", "space", "standing", "beaten", "cards", "seats"]
    assert "Gingerbread Tree" in battle["ruler"]["choices"] and battle["seats"]["choices"] == ["Seat 1", "Seat 2"]
    assert box_at(press(screen, "draft", edits=None), "Battles")["parts"] == []


def test_the_log_says_which_light_was_poked():
    screen, frame = poking(HotAndFresh(players=2), lights=["green"] * 15)
    edits = [
        (box_at(frame, "Lights")["path"], ["green"] * 14 + ["red"]),
        (box_at(frame, "Cars", "Seat 2")["path"], "4, 2"),
    ]
    press(screen, "poke", edits=edits)
    assert screen.play.log(0)[-1] == "Poked lights 15 to red; Seat 2's cars to 4 2"


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


@dataclasses.dataclass(frozen=True)
class PageTable:
    name: str
    mood: Mood = Mood.CALM


class Room(NamedTuple):
    beds: int
    guest: PageTable | None


class InnState(dk.State):
    rooms: dict[str, Room] = {}
    waiting: PageTable | None = None
    keys: set[int] = {1}
    cards: list[tuple[str, int]] = [("hearts", 7), ("clubs", 2)]
    pot: int = 0


class Inn(Pig):
    def setup(self, dealer):
        return InnState()

    def play(self, state, move, dealer):
        self.end_turn(state)


def test_parts_that_play_never_shows_are_built_from_their_types():
    screen, frame = poking(Inn())
    edits = [(box_at(frame, "Rooms")["path"], {"add": "attic"}), (box_at(frame, "Waiting")["path"], {"add": None})]
    frame = press(screen, "draft", edits=edits)
    typed = {
        ("Rooms", "attic", "beds"): "2",
        ("Waiting", "name"): "Ada",
        ("Waiting", "mood"): "cross",
        ("Keys",): ["3", "4"],
        ("Cards",): ["clubs 2", "clubs 2"],
    }
    press(screen, "poke", edits=[(box_at(frame, *labels)["path"], value) for labels, value in typed.items()])
    assert screen.state == InnState(
        rooms={"attic": Room(2, None)}, waiting=PageTable("Ada", Mood.CROSS), keys={3, 4}, cards=[("clubs", 2)] * 2
    )


@pytest.mark.parametrize("text", ["", "lots"])
def test_a_box_that_cannot_be_read_is_named_and_the_draft_is_kept(text):
    screen, frame = poking(Inn())
    frame = press(screen, "draft", edits=[(box_at(frame, "Rooms")["path"], {"add": "attic"})])
    with pytest.raises(dk.PositionError, match=f'pot: "{text}" cannot be read'):
        press(screen, "poke", edits=[(box_at(frame, "Pot")["path"], text)])
    assert box_at(screen.draw(), "Rooms", "attic")


def test_a_hand_of_records_that_is_always_full_can_still_be_added_to():
    class Full(Inn):
        def setup(self, dealer):
            return InnState(cards=[PageTable("Ada"), PageTable("Bo", Mood.CROSS)])

    hand = box_at(poking(Full())[1], "Cards")
    assert hand["add"] == {} and [part["label"] for part in hand["parts"]] == ["1. Ada calm", "2. Bo cross"]


def test_what_is_typed_outlasts_a_forced_draw_and_a_change_of_rules_but_not_a_move():
    screen = screen_of(dk.games.Pig())
    form = press(screen, "tab", tab="Poke")["side"]["form"]
    press(screen, "force", index=2)
    screen.change_rules(screen.game.but(goal=30))
    assert press(screen, "view", view="all")["side"]["form"] == form
    assert press(screen, "choose", index=0)["side"]["form"] != form


def test_undo_takes_back_a_ringed_move_with_its_forced_draw():
    screen = screen_of(dk.games.Pig())
    screen.host.move_with_draws(None, "roll", [6])
    assert press(screen, "undo")["at"] == 0 and not screen.play.here.forced
    assert press(screen, "redo")["at"] == 2
