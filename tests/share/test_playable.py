import base64
import functools
import http.server
import json
import shutil
import threading
import zlib
from pathlib import Path

import pytest
from pig import Pig, hold_at_20

import designkit as dk
from designkit import cli
from designkit.games import Fridge
from designkit.pages import runtime
from designkit.pages.playable import packed
from designkit.pages.slicing import CannotTravel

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
    table = packed(cli.game_named(f"{tmp_path}/mine.py:Draw")(), ["human", "random"])
    assert {"Suit", "Card", "DECK", "double", "worth", "Draw"} <= (names := {step[2] for step in table["steps"]})
    assert not names & {"UNUSED", "Unseeded", "np"}
    values = [table["table"], *(step[3] for step in table["steps"] if step[0] == "value")]
    assert all(str(tmp_path).encode() not in base64.b64decode(value) for value in values)
    with pytest.raises(CannotTravel, match="plays other games"):
        packed(cli.game_named(f"{tmp_path}/mine.py:Unseeded")(), ["human", "random"])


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


def played(folder, name, game, seed, steps=None, note=""):
    table = dk.Table(dk.Playthrough(game, seed).play_on("tactician", steps).pin(note), seats=["human", "random"])
    table.save_playtest(folder / name, player=name[0])
    return table


def test_playtests_count_once_keep_other_rules_apart_and_name_a_damaged_file(tmp_path):
    game = Fridge(candies_per_bag=8)
    first, second = played(tmp_path, "a.json", game, 1, note="<i>Dull</i>"), played(tmp_path, "b.json", game, 2)
    first.save_playtest(tmp_path / "a again.json")
    played(tmp_path, "c.json", game.but(capacity=6), 3), played(tmp_path, "d.json", game, 4, steps=5)
    (tmp_path / "e.json").write_bytes((tmp_path / "a.json").read_bytes()[:300])
    found = dk.playtests(tmp_path)
    assert sorted(found.games.turns) == sorted(table.play.history[-2].state.turn for table in (first, second))
    assert (
        list(found.left_out) == ["e.json"]
        and len(found.table) == 4
        and len(found.versions[str(game.but(capacity=6))].games) == 1
    )
    assert found.likeness.index[0] == "tactician" and "not whether the game is balanced" in found.verdict
    assert "&lt;i&gt;Dull" in found._repr_html_() and all(found.plot(name) for name in found.charts())


def test_a_rule_that_is_moved_after_a_game_is_no_part_of_that_game(tmp_path):
    game = Fridge(candies_per_bag=8)
    table = played(tmp_path, "a.json", game, 1)
    turns = table.play.history[-2].state.turn
    table.play.change_rules(leftovers=False)
    table.save_playtest(tmp_path / "a.json", overwrite=True)
    midway = dk.Playthrough(game, 2).play_on("greedy", steps=6).change_rules(leftovers=False).play_on("greedy")
    dk.Table(midway, seats="human").save_playtest(tmp_path / "b.json")
    found = dk.playtests(tmp_path)
    assert (found.rules, list(found.games.turns)) == (game, [turns])
    assert (
        found.likeness.equals(found.versions[str(game)].likeness)
        and "1 game of people" in found.charts()["turns"]().subtitle
    )


def test_playtests_are_read_when_the_code_has_moved_on(tmp_path, monkeypatch):
    played(tmp_path, "a.json", Fridge(candies_per_bag=8), 1, note="Dull")
    monkeypatch.setattr(Fridge, "bite", lambda *_: {}["Points"])
    found = dk.playtests(tmp_path)
    assert "1 finished game" in found.verdict and "not set beside bots" in found.verdict and found.plot()


@pytest.mark.slow
def test_the_move_that_threw_the_game_away_is_found(tmp_path):
    play = dk.Playthrough(Pig(goal=10), 1).force(6, 6, 1).step("roll").step("roll").step("roll")
    dk.Table(play, seats="human").save_playtest(tmp_path / "a.json")
    worst = dk.playtests(tmp_path).costly_moves(progress=False).iloc[0]
    assert (worst.move, worst.advice) == ("Roll", "Hold") and worst.low > 0


def test_the_sample_playtest_opens_and_one_that_swells_is_refused(tmp_path):
    sample = Path(__file__).parent.parent / "samples" / "playtest-1.json"
    found = dk.playtests(sample)
    assert (list(found.notes.note), list(found.pauses.seconds)) == (["Too many colours"], [4.5])
    data = json.loads(sample.read_text())
    data["games"][0]["playthrough"] = base64.b64encode(zlib.compress(b" " * 110_000_000, 1)).decode()
    (tmp_path / "a.json").write_text(json.dumps(data))
    with pytest.raises(dk.FileError, match="over 100 MB"):
        dk.playtests(tmp_path)
