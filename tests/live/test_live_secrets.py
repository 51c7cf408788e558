import json
from random import Random

import pytest
from phones import Phone, play_out
from twins import GAMES, playing_from, positions, twin
from vault import Vault, cards_in, ever_held

import designkit as dk
from designkit.games import Candyland, HotAndFresh
from designkit.live.guest import WATCHER
from designkit.live.records import Records
from designkit.live.room import Room
from designkit.table.host import DESIGNER, Host

SEED = 9182736455


def test_no_message_of_a_whole_game_holds_what_its_seat_may_not_know(invite):
    table, live, phones = invite(Vault(players=4), ["human", "human", "random", "human"], SEED)
    watcher = Phone(live.watch_link)
    table.play.pin("designer-only").pin("designer-only", seat=1)
    for seat, phone in zip((0, 1, 3), phones, strict=True):
        assert phone.note(f"note-of-{seat}") is None and phone.do("tab", tab="Rules") is None
        assert phone.do("move", on=phone.frame["drawn"], moves=["('keep', 'none')"]) == "That move is not on offer."
        assert phone.do("tab", tab="Log") is None
    play_out(phones[::-1])
    watcher.until(lambda frame: frame["prompt"].startswith("The game is over."))
    assert table.play.positions[0].notes[1] == "designer-only\nnote-of-1"
    tokens = [link.rpartition("/")[2] for link in (*live.links.values(), live.watch_link)]
    for seat, phone in zip((0, 1, 3, None), [*phones, watcher], strict=True):
        heard = "".join(phone.heard)
        assert cards_in(heard) == (set() if seat is None else ever_held(table.play, seat))
        assert [other for other in (0, 1, 3) if f"note-of-{other}" in heard] == [seat] * (seat is not None)
        assert not [secret for secret in (str(SEED), "designer-only", *tokens) if secret in heard]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_positions_that_look_alike_to_a_seat_send_its_phone_the_same(game, tmp_path):
    host, rng = Host(game, 1, "human"), Random(1)
    room = Room(host, Records(tmp_path), {}, [])

    def sent(state, seat):
        host.show(DESIGNER, playing_from(game, state))
        room.present.clear()
        room.join(seat)
        ((_, frame),) = room.frames()
        return frame | {"drawn": None, "playtest": None}

    for state in positions(game, 2, count=2 if isinstance(game, Candyland | HotAndFresh) else 4):
        for seat in (WATCHER, 0, 1):
            assert sent(state, seat) == sent(twin(game, state, seat, rng), seat)
    assert not room.trouble and not room.leaks


def test_an_error_in_the_rules_is_told_to_the_designer_alone(invite):
    class Faulty(Vault):
        def play_bury(self, state, move, dealer):
            if move[1] == state.hands[state.seat][0]:
                raise KeyError(state.hands)
            super().play_bury(state, move, dealer)

    table, live, (first, second) = invite(Faulty(players=2))
    assert [first.choose(), second.choose()] == [None, None]
    assert first.choose(0) == "The game's rules failed on that. The designer has been told why."
    assert cards_in("".join(first.heard)) == ever_held(table.play, 0)
    assert "KeyError" in live.status()["warnings"][0]
    assert first.choose(1) is None and not live.status()["warnings"]


def test_an_early_pick_that_the_rules_fail_on_is_asked_for_again(invite):
    class Faulty(Vault):
        def play_keep(self, state, picks, dealer):
            assert picks[1][1] != state.hands[1][0]
            super().play_keep(state, picks, dealer)

    table, live, (first, second) = invite(Faulty(players=2))
    assert [second.choose(0), first.choose(0)] == [None, None]
    assert len(second.look()["moves"]) == 4 and "AssertionError" in live.status()["warnings"][0]
    assert second.choose(1) is None and table.state.phase == "bury"


def test_a_board_that_shows_every_hand_gives_way_to_the_default_one(invite):
    class Careless(Vault):
        def board(self, state):
            return dk.draw.picture(600, 100, dk.draw.text(300, 50, str(state.hands)))

    table, live, phones = invite(Careless())
    assert cards_in("".join(phones[1].heard)) == set(table.state.hands[1])
    assert "default board instead" in live.status()["warnings"][0]


def test_a_phone_has_no_pokes_and_only_the_clicks_of_its_own_board(invite):
    table, _, phones = invite(HotAndFresh(players=2))
    driver, other = phones[table.state.seat], phones[1 - table.state.seat]
    assert "&quot;poke" in table.play.picture() and "&quot;poke" not in driver.frame["board"]
    assert "data-click" in driver.frame["board"] and "data-click" not in other.frame["board"]
    assert "did nothing" in driver.do("focus", focus=[999, 999])


def test_a_seat_that_a_bot_has_shows_its_link_no_hand(invite):
    _, live, phones = invite()
    live.seat(2, "random")
    frame = phones[2].until(lambda frame: "A bot has your seat" in frame["notice"])
    assert not cards_in(json.dumps(frame))


def test_the_designers_screen_shows_what_is_public_until_asked_for_more(invite):
    table, live, phones = invite()
    assert phones[1].choose() is None
    for tab in ("Log", "Branches", "Poke", "Game"):
        table.receive({"do": "tab", "tab": tab})
        assert not table.error and not cards_in(json.dumps(table.frame))
    assert table.frame["where"] == "Round 1, keep. Waiting for Seat 1 and Seat 3."
    table.receive({"do": "pin", "note": "mine"})
    assert table.play.here.notes == {None: "mine"} and "mine" not in json.dumps(Phone(live.watch_link).frame["side"])
    table.view = "all"
    assert cards_in(table.frame["board"]) >= {card for hand in table.state.hands for card in hand}


def test_no_token_is_in_what_a_notebook_saves(invite):
    table, live, _ = invite()
    saved = repr([table.get_state(), table._repr_mimebundle_(), table.as_left(), live, live.links, live.watch_link])
    assert not [link for link in (*live.links.values(), live.watch_link) if link.rpartition("/")[2] in saved]


def test_a_notebook_that_is_run_for_sharing_invites_nobody(monkeypatch):
    monkeypatch.setenv("DESIGNKIT_SHARING", "1")
    live = dk.Table(Vault(), 1, "human").invite("127.0.0.1")
    assert not live.is_open and list(live.links) == [0, 1, 2] and "http" not in "".join(live.links.values())
    live.close()
