import base64
import functools
import http.server
import shutil
import threading

import pytest
from pig import Pig, hold_at_20

import designkit as dk
from designkit.cli.arguments import game_named
from designkit.games import Fridge
from designkit.web import runtime
from designkit.web.playable import packed
from designkit.web.values import CannotTravel

MODULE = """
from __future__ import annotations
import enum, functools, random
from dataclasses import dataclass
import numpy as np
import designkit as dk

UNUSED = "a secret"
class Suit(enum.Enum):
    SUN, MOON = 1, 2
@dataclass(frozen=True)
class Card:
    suit: Suit
DECK = [Card(suit) for suit in Suit]
double = lambda n: 2 * n
@functools.cache
def worth(card):
    return double(card.suit.value)

class Draw(dk.Game):
    cards = dk.rule(__file__[:-2] + "csv", read=dk.Schema.of(__file__[:-2] + "csv"))
    def setup(self, dealer):
        return dk.State()
    def moves(self, state):
        return [row["name"] for row in self.cards]
    def play(self, state, move, dealer):
        state.outcome = dk.Outcome(f"{move} {worth(dealer.choose(DECK))}")
    def charts(self):
        return {"mine": np.mean}

class Unseeded(Draw):
    def play(self, state, move, dealer):
        state.outcome = dk.Outcome(str(random.random()))
"""


@pytest.mark.slow
def test_only_what_the_game_needs_travels_and_a_copy_that_plays_otherwise_does_not(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)
    (tmp_path / "mine.csv").write_text("name\nAsh\nOak\n")
    table = packed(game_named(f"{tmp_path}/mine.py:Draw")(), ["human", "random"])
    assert {"Suit", "Card", "DECK", "double", "worth", "Draw"} <= (names := {step[2] for step in table["steps"]})
    assert not names & {"UNUSED", "Unseeded", "np"}
    values = [table["table"], *(step[3] for step in table["steps"] if step[0] == "value")]
    assert all(str(tmp_path).encode() not in base64.b64decode(value) for value in values)
    with pytest.raises(CannotTravel, match="plays other games"):
        packed(game_named(f"{tmp_path}/mine.py:Unseeded")(), ["human", "random"])


@pytest.mark.slow
def test_a_bot_of_ones_own_and_a_learned_one_travel():
    dk.learn(game := Pig(goal=10), games=40, workers=1, progress=False)
    assert "hold_at_20" in {step[2] for step in packed(game, ["human", hold_at_20])["steps"]}
    assert len(packed(game, ["human", "learned:easy"])["table"]) > 1000


@pytest.mark.slow
def test_with_no_npm_it_comes_from_the_cdn_once_and_is_checked(pyodide, tmp_path, monkeypatch):
    served = shutil.copytree(pyodide, tmp_path / "cdn")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(runtime, "CDN", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("PATH", "")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        (served / "pyodide.mjs").write_text("something else")
        with pytest.warns(UserWarning, match="only replays.*is not that of Pyodide"):
            assert dk.share_game(Fridge(), tmp_path / "a.html").stat().st_size < 1_000_000
        shutil.copy(pyodide / "pyodide.mjs", served)
        fetched = runtime.runtime()
        server.shutdown()
    assert runtime.runtime() == fetched == runtime.runtime(pyodide)
