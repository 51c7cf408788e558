"""Writes what a release's users may have stored. Run it in a checkout of that release: write_files.py FOLDER."""

import json
import re
import sys
from pathlib import Path

import designkit as dk
import designkit.games as games

ROOT = Path(dk.__file__).parent.parent


def harsher_ingredients():
    rows = games.OnTheTurn().ingredients.as_data()
    return [row | {"penalty": row["penalty"] + 1} for row in rows]


CHANGES = {
    "Candyland": {"players": 3, "hand_size": 4},
    "Fridge": {"players": 3, "candies_per_bag": 12},
    "HotAndFresh": {"players": 2, "rounds": 5, "traffic_tiles": 1},
    "OnTheTurn": {"rotate": True, "ingredients": harsher_ingredients()},
    "Pig": {"goal": 40},
    "SnakesAndLadders": {"exact_finish": False},
    "TicTacToe": {},
    "Allotment": {"cards.Marrow.cost": 5},
}


def write(name, folder):
    base = getattr(games, name)()
    game, bot = base.but(**CHANGES[name]), next(iter(base.bots()), "greedy")
    dk.save(game, folder / f"{name}.toml", note="Try this one")
    play = dk.Playthrough(game, 3).play_on(bot, steps=4).pin("Why not the other way?").undo(2)
    play.poke(turn=play.state.turn + 1).play_on(steps=24).save(folder / f"{name}.json")
    runs = dk.simulate(game, 6, [bot, "search:4:5", "random"][: game.players], seed=7, rotate=True, workers=1)
    runs.save(folder / f"{name}-run.parquet")
    both = dk.compare(base, game, 4, seed=8, workers=1)
    both.save(folder / f"{name}-comparison.parquet")
    return {
        "rules": repr(game),
        "log": play.log(),
        "positions": len(play.positions),
        "run": json.loads(runs.table["mean"].to_json(double_precision=12)),
        "comparison": json.loads(both.table["difference"].to_json(double_precision=12)),
    }


def write_the_rest(folder):
    """The formats that hold no particular game's own parts."""
    game = games.Pig(goal=20)
    play = dk.Playthrough(game, 1).play_on("greedy").pin("A flat ending")
    dk.Table(play).save_playtest(folder / "playtest.json")
    dk.learn(game, budget=3, progress=False).bot.save(folder / "bot.json")
    runs = dk.simulate(game, 20, dk.load(folder / "bot.json"), seed=3, workers=1)
    games.HotAndFresh().map.save(folder / "map.txt")
    return {"playtest": play.log(), "bot": runs.games.turns.tolist()}


def documented_calls():
    pages = {
        page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    }
    samples = {page.stem: re.findall(r"^```python\n(.*?)^```", text, re.S | re.M) for page, text in pages.items()}
    return {page: blocks for page, blocks in samples.items() if blocks}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for file, data in {
        "said.json": {name: write(name, folder) for name in CHANGES},
        "rest.json": write_the_rest(folder),
        "calls.json": documented_calls(),
    }.items():
        (folder / file).write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
