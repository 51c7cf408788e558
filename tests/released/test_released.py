"""What users stored with a release, and the calls that its manual showed. `said.json` is what that release said."""

import json
from pathlib import Path

import pandas as pd
import pytest

import designkit as dk
import designkit.games

RELEASES = {file.parent: json.loads(file.read_text("utf-8")) for file in Path(__file__).parent.glob("*/said.json")}
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def for_each_game(slow=()):
    return pytest.mark.parametrize(
        ("stem", "said"),
        [
            pytest.param(
                f"{folder / name}", said, id=f"{folder.name}-{name}", marks=[pytest.mark.slow] * (name in slow)
            )
            for folder, games in RELEASES.items()
            for name, said in games.items()
        ],
    )


each_game, each_run = for_each_game(), for_each_game(slow=("OnTheTurn", "Candyland", "HotAndFresh"))


@each_game
def test_a_variant_opens_with_its_rules_and_note(stem, said):
    written = eval(said["rules"], dict(vars(dk.games)))
    known = json.loads(Path(f"{stem}.json").read_text("utf-8"))["games"][0]["rules"]
    written = written.but(**{name: rule.before for name, rule in written.rules.items() if name not in known})
    game = dk.load(f"{stem}.toml", type(written))  # Other tests define a Pig of their own.
    assert game == written and game.author_note == "Try this one"


@each_game
def test_a_playthrough_opens_whole_and_its_moves_lead_to_the_same_positions(stem, said):
    play = dk.load(f"{stem}.json")
    assert (play.game, play.log(), len(play.positions)) == (
        dk.load(f"{stem}.toml", play.game),
        said["log"],
        said["positions"],
    )
    assert [position.note for position in play.positions if position.note] == ["Why not the other way?"]
    again = dk.Playthrough(play.game, play.seed)
    for position in play.history[1:]:
        again.step(position.move) if position.kind == "move" else again.poke(turn=position.state.turn)
        assert again.state == position.state


def assert_played_alike(stored):
    fresh = dk.simulate(stored.game, len(stored), stored.bots, stored.seed, rotate=stored.job.match.rotate, workers=1)
    for name in ("games", "seats", "counts"):
        pd.testing.assert_frame_equal(getattr(fresh, name), getattr(stored, name))
    for kind in stored.game.charted_events:
        then = stored.events(kind)  # An event may since have gained a detail.
        pd.testing.assert_frame_equal(fresh.events(kind)[then.columns], then)
    assert stored.replay(len(stored) - 1).outcome.ending == stored.games.ending.iloc[-1]


@each_run
def test_a_run_opens_whole_and_plays_the_same_games(stem, said):
    runs = dk.load(f"{stem}-run.parquet")
    assert runs.table["mean"].to_dict() == pytest.approx(said["run"])
    assert_played_alike(runs)


@each_run
def test_a_comparison_opens_whole_and_plays_the_same_games(stem, said):
    both = dk.load(f"{stem}-comparison.parquet")
    assert both.table["difference"].to_dict() == pytest.approx(said["comparison"])
    assert_played_alike(both.a)
    assert_played_alike(both.b)


def test_a_playtest_a_bot_and_a_map_open_whole():
    for file in Path(__file__).parent.glob("*/rest.json"):
        said, game = json.loads(file.read_text("utf-8")), dk.games.Pig(goal=20)
        found = dk.playtests(file.with_name("playtest.json"), dk.games.Pig)
        assert (
            list(found.notes.note) == ["A flat ending"]
            and found.replay(0).go_to(found.notes.position[0]).log() == said["playtest"]
        )
        assert (
            dk.simulate(game, 20, dk.load(file.with_name("bot.json")), seed=3, workers=1).games.turns.tolist()
            == said["bot"]
        )
        assert dk.games.HotAndFresh(map=file.with_name("map.txt")) == dk.games.HotAndFresh()


def test_every_public_name_is_there():
    assert all(hasattr(dk, name) for name in dk.__all__) and dk._HOMES.keys() <= set(dk.__all__)


def test_files_that_predate_a_rule_get_the_value_that_they_were_played_by(tmp_path):
    class Old(dk.games.Pig):
        pass

    class New(dk.games.Pig):
        sides: int = dk.rule(8, "Sides of the die", before=6)

    old = Old(goal=20)
    files = [dk.save(old, tmp_path / "v.toml"), dk.Playthrough(old, 1).save(tmp_path / "p.json")]
    files.append(dk.simulate(old, 3).save(tmp_path / "r.parquet"))
    opened = [dk.load(file, New) for file in files]
    assert [getattr(each, "game", each) for each in opened] == [New(goal=20, sides=6)] * 3
    assert dk.load(dk.save(New(), tmp_path / "new.toml"), New).sides == 8
