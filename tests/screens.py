"""A screen with no browser, for pressing the table's controls."""

from designkit.table.host import Host
from designkit.table.screen import Screen


def screen_of(game, seed=1, seats="human", view="auto"):
    return Screen(Host(game, seed, seats), view)


def press(screen, action, **arguments):
    screen.act(action, arguments)
    frame = screen.draw()
    assert "failure" not in frame
    return frame


def box_at(frame, *labels):
    """The box of the poke form that these labels lead to."""
    box = {"parts": frame["side"]["boxes"]}
    for label in labels:
        box = next(part for part in box["parts"] if part["label"] == label)
    return box
