import json

from pig import Pig
from screens import press, screen_of

from designkit.games import KuhnPoker
from designkit.web.replay import replay_of


def shown(screen):
    return json.dumps([press(screen, "tab", tab=tab) for tab in ("Log", "Branches", "Poke", "Game")])


def test_a_seats_note_is_hidden_from_the_curtain_the_next_seat_and_its_replay():
    screen = screen_of(KuhnPoker())
    press(screen, "pin", note="PINNED")
    press(screen, "choose", index=0)
    assert screen.draw()["curtain"] and "PINNED" not in shown(screen)
    press(screen, "uncover")
    press(screen, "jot", note="TYPED")
    assert "PINNED" not in shown(screen) + json.dumps(replay_of(screen)) and "TYPED" in shown(screen)
    press(screen, "view", view=0)
    assert "TYPED" not in shown(screen) + json.dumps(replay_of(screen)) and "PINNED" in shown(screen)
    press(screen, "view", view="all")
    assert "TYPED" in shown(screen) and "PINNED" in shown(screen)


def test_a_seat_cannot_replace_or_remove_anothers_note():
    screen = screen_of(KuhnPoker(), view=0)
    press(screen, "pin", note="Mine")
    press(screen, "view", view=1)
    assert press(screen, "pin", note="Yours")["note"] == "Yours"
    press(screen, "unpin"), press(screen, "unpin")
    assert screen.play.here.notes == {0: "Mine"}


def test_a_note_outlasts_a_change_of_rules_before_the_first_move():
    screen = screen_of(Pig())
    press(screen, "pin", note="Mine")
    screen.change_rules(Pig(goal=30))
    assert screen.game.goal == 30 and screen.earlier[0].here.note == "Mine"
