import json
from random import Random

import pytest
from screens import press, screen_of
from twins import GAMES, Duel, playing_from, positions, twin

import designkit as dk
from designkit.games import Candyland, HotAndFresh, KuhnPoker, RockPaperScissors
from designkit.table.frames import Sight, frame_for
from designkit.table.host import DESIGNER, Host, NotAllowedError


def frames(host, game, state, viewer):
    host.show(DESIGNER, playing_from(game, state))
    host.earlier.clear()
    return json.dumps([frame_for(host, viewer, Sight(tab)) for tab in ("Log", "Branches", "Poke", "Game")])


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[pytest.mark.slow] * (at > 3)) for at, game in enumerate(GAMES)], ids=str
)
def test_positions_that_look_alike_to_a_seat_give_it_identical_frames(game):
    host, rng, told_apart = Host(game, 1, "human"), Random(1), 0
    for state in positions(game, 2, count=6 if isinstance(game, Candyland | HotAndFresh) else 12):
        for seat in range(game.players):
            other = twin(game, state, seat, rng)
            shown = frames(host, game, state, seat)
            assert shown == frames(host, game, other, seat) and "failure" not in shown
            told_apart += frames(host, game, state, None) != frames(host, game, other, None)
    assert told_apart


def test_a_whole_game_tells_a_seat_nothing_of_a_sealed_pick():
    seen = set()
    for pick in ("rock", "paper", "scissors"):
        screen = screen_of(RockPaperScissors(), view=1)
        screen.host.move(0, pick)
        seen.add(json.dumps([press(screen, "tab", tab=tab) for tab in ("Log", "Branches", "Poke", "Game")]))
        assert "Seat 1 has chosen" in screen.draw()["prompt"]
    assert len(seen) == 1
    screen.host.move(1, "rock")
    assert "Revealed: Scissors by Seat 1 and Rock by Seat 2." in screen.play.log(1)


def test_a_seat_is_not_told_the_seed():
    assert "31337" not in json.dumps(press(screen_of(Duel(), 31337, None), "tab", tab="Game"))
    assert "seed 31337" in press(screen_of(Duel(), 31337, None, "all"), "tab", tab="Game")["side"]["rules"]


@pytest.mark.parametrize(("action", "arguments"), [("choose", {"index": 0}), ("move", {"moves": ["'check'"]})])
def test_a_screen_that_shows_one_seat_refuses_anothers_move(action, arguments):
    screen = screen_of(KuhnPoker(), view=1)
    with pytest.raises(NotAllowedError, match="It is Seat 1's decision"):
        screen.act(action, arguments)
    assert len(screen.play.positions) == 1


def test_a_seat_pokes_only_what_it_sees():
    host = Host(Duel(), 1, "human")
    rival = host.play.state.hands[1]
    host.poke(0, {"hands": [["ant"], rival], "points": [2, 0]})
    for changes in ({"hands": [["ant"], ["bat"]]}, {"deck": []}):
        with pytest.raises(NotAllowedError, match="cannot see"):
            host.poke(0, changes)
    assert host.play.state.hands == [["ant"], rival] and "ant" not in " ".join(host.play.log(1))


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("force", ["ant"]),
        ("go", [0]),
        ("redo", []),
        ("run", [True]),
        ("seat", [1, "random"]),
        ("deal", []),
        ("save", ["x.json"]),
    ],
)
def test_only_the_designer_runs_the_table(action, arguments):
    with pytest.raises(NotAllowedError, match="From Seat 1's view"):
        getattr(Host(Duel(), 1, "human"), action)(0, *arguments)


def test_a_seat_takes_back_only_its_own_move():
    host = Host(Duel(), 1, "human")
    host.choose(0, 0)
    with pytest.raises(NotAllowedError):
        host.undo(1)
    host.undo(0)
    assert host.play.here.id == 0
    with pytest.raises(dk.SettingError, match="Who asks"):
        host.choose(2, 0)


def test_a_curtain_falls_between_two_people():
    screen = screen_of(Duel())
    first, second = screen.state.hands
    assert screen.draw()["curtain"] is None and first[0] in screen.draw()["board"]
    press(screen, "choose", index=0)
    for tab in ("Log", "Branches", "Poke", "Game"):
        frame = press(screen, "tab", tab=tab)
        assert frame["curtain"] == "Seat 2" and frame["moves"] == []
        words = json.dumps(frame).lower().replace('"', " ").split()
        assert not {word.strip(",.") for word in words} & {*first, *second}
    assert press(screen, "undo")["curtain"] == "Seat 1"
    press(screen, "redo")
    assert press(screen, "uncover")["moves"] == [card.title() for card in sorted(second)]


@pytest.mark.parametrize("settings", [{"seats": ["human", "random"]}, {"view": "all"}])
def test_there_is_no_curtain_with_nobody_to_hide_from(settings):
    assert press(screen_of(Duel(), **settings), "choose", index=0)["curtain"] is None


def test_a_save_keeps_the_seats_and_the_view(tmp_path):
    table = dk.Table(HotAndFresh(players=2), 1, ["search:5", "human"])
    table.play.save(tmp_path / "second.json")
    table.view = 0
    table.play.save(tmp_path / "first.json")
    again = dk.Table(dk.load(tmp_path / "second.json"))
    assert (again.seats, again.viewer) == (["search:5", "human"], 1)
    assert dk.Table(dk.load(tmp_path / "first.json")).viewer == 0
    other = screen_of(HotAndFresh(players=2), seats=None)
    press(other, "load", path=str(tmp_path / "second.json"))
    assert other.viewer == 1


def test_loading_says_when_a_designers_own_bot_is_missing(tmp_path):
    def timid(game, state, moves, rng):
        return moves[0]

    screen_of(Duel(), seats=[timid, "human"]).play.save(tmp_path / "game.json")
    frame = press(screen_of(Duel()), "load", path=str(tmp_path / "game.json"))
    assert "The bot timid is not at this table, so search has its seat" in frame["notice"]


def test_loading_shows_no_hand_to_whoever_happens_to_be_there(tmp_path):
    file = str(screen_of(Duel()).play.save(tmp_path / "game.json"))
    assert press(screen_of(Duel()), "load", path=file)["curtain"] == "Seat 1"
    assert dk.Table(dk.load(file)).frame["curtain"] == "Seat 1"
    press(second := screen_of(Duel(), view=1), "load", path=file)
    assert second.viewer == 1
