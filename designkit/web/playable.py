"""A table's game, packed for a page, and proved in a clean interpreter first."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from designkit.base.assets import asset
from designkit.base.files import writing
from designkit.base.folders import without_folders
from designkit.bots import BotChoice, ready_bot
from designkit.bots.kept import STRENGTHS, KeptBot
from designkit.bots.solved import SOLVED
from designkit.draw import faces, photos
from designkit.draw.decks import decks_of
from designkit.engine.rules_code import code_digest
from designkit.learning import bot_cache
from designkit.play.outgoing import cut, withheld
from designkit.rules.game import Game, overrides
from designkit.sheets.components import Components
from designkit.table.host import HUMAN
from designkit.table.unpacking import trial
from designkit.web.in_page import Trial
from designkit.web.slicing import Slicer
from designkit.web.values import CannotTravel, Values

_LAYERS, _PATIENCE = ("base", "sheets", "rules", "draw", "bots", "games", "play", "table", "charts", "results"), 120
_PROOF = """
import json, os, sys
reach = tuple(os.path.join(os.path.realpath(folder), "") for folder in (sys.argv[1], *sys.path))
def as_in_a_browser(event, details):
    if event in ("open", "os.listdir", "os.scandir") and not isinstance(details[0], int | None):
        if not os.path.join(os.path.realpath(os.fsdecode(details[0])), "").startswith(reach):
            raise FileNotFoundError(2, "No such file or directory", os.fsdecode(details[0]))
    elif event in ("subprocess.Popen", "os.system", "socket.__new__", "sqlite3.connect"):
        raise OSError(f"a page cannot use {event.partition('.')[0]}")
sys.addaudithook(as_in_a_browser)
sys.path.insert(0, sys.argv[1])
from designkit.table import unpacking
from designkit.web import in_page
table = in_page.open_table(sys.stdin.read(), 1, "", "[]")
print("\\n" + json.dumps(unpacking.trial(table.game, [seat for seat in dict.fromkeys(table.seats) if seat != "human"])))
"""


@cache
def toolkit() -> bytes:
    """The layers that playing needs, and the shipped games' data, as a zip."""
    package, content = Path(__file__).parent.parent, io.BytesIO()
    code = [
        package / "__init__.py",
        package / "stats.py",
        package / "web" / "__init__.py",
        package / "web" / "in_page.py",
        *(file for layer in _LAYERS for file in (package / layer).rglob("*.py")),
    ]
    files = {f"designkit/{file.relative_to(package).as_posix()}": file for file in code}
    files |= {f"data/{file.relative_to(asset('data')).as_posix()}": file for file in asset("data").rglob("*.*")}
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(name for name in files if ".ipynb_checkpoints" not in name):
            archive.writestr(zipfile.ZipInfo(name), files[name].read_bytes())
    return content.getvalue()


def _cells() -> list[str]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return list(shell.history_manager.input_hist_parsed) if shell else []


def _reason(failure: str, slicer: Slicer) -> str:
    last = failure.strip().rpartition("\n")[2]
    if missing := re.search(r"No module named '(\w+)", failure):
        return f"it needs {missing[1]}"
    if file := re.search(r"""(?:No such file or directory: '|There is no file )(.+?)(?:'|\. )""", last):
        return (
            f"it reads {Path(file[1]).name} during play, and a page has no files. "
            "Read that file once, into a constant or a rule"
        )
    named = re.search(r"(?:name|attribute) '(\w+)'", last)
    return slicer.left_out.get(named[1] if named else "", f"away from this notebook it fails, with {last}")


def _trial_with_pictures(whole: Game, values: Values, bots: list[Any]) -> tuple[list[str], dict[tuple[str, int], str]]:
    """What a faithful copy gives, and the pictures of the board and of the cards in play, by the names that go."""
    photos.used.clear()
    expected, kept = trial(whole, bots), withheld(whole)
    for deck in decks_of(whole) if photos.used or not overrides(whole, "board") else ():
        faces.back(deck)
        for at, row in enumerate(deck.rows.values()):
            if deck.rule not in kept or at not in kept[deck.rule].rows:
                faces.front(deck, row)
    pictures = {
        (Path(without_folders(name, folders)).as_posix(), pixels): address
        for (name, pixels), address in photos.used.items()
        for folders in ((), values.folders)
    }
    if values.game != whole:  # Colours are shared out among the cards that there are.
        photos.carried.update(pictures)
        try:
            expected = trial(values.game, bots)
        finally:
            photos.carried.clear()
    return expected, pictures


def _baseline(baseline: Game, whole: Game, going: Game) -> Game:
    """One whose tables have other rows or other words would give those away, so the rules that go take its place."""
    tables = {}
    for name, kept in withheld(whole).items():
        old, new = getattr(baseline, name), getattr(whole, name)
        if not isinstance(old, Components) or _words(old) != _words(new):
            return going
        tables[name] = cut(old, kept)
    return baseline.but(**tables) if tables else baseline


def _words(table: Components) -> list[Any]:
    return [table.header, *([cell for cell in row if isinstance(cell, str)] for row in table.cells)]


def packed(game: Game, seats: Sequence[BotChoice], comparing: Trial | None = None) -> dict[str, Any]:
    """Raises CannotTravel, with the reason."""
    seats = list(seats) if HUMAN in seats else [HUMAN, *seats[1:]]
    seats = [ready_bot(game, seat) if seat == SOLVED else seat for seat in seats]
    comparing = comparing or Trial(game, "random", 2000, 1)
    is_taught = bot_cache.kept(game) or any(
        seat in STRENGTHS for seat in [*seats, comparing.bots] if isinstance(seat, str)
    )
    learned = {name: bot_cache.at_a_table(KeptBot(name), game) for name in STRENGTHS} if is_taught else {}
    bots = [seat for seat in dict.fromkeys(seats) if seat != HUMAN]
    values = Values(game, [*bots, comparing.bots])
    expected, pictures = _trial_with_pictures(game, values, bots)
    comparing = comparing._replace(baseline=_baseline(comparing.baseline, game, values.game))
    slicer = Slicer(_cells(), values)
    table = {
        "table": slicer.packed((values.game, seats, learned, comparing, pictures)),
        "steps": slicer.steps,
        "code": code_digest(game),
        "questions": [],
    }
    with writing(tempfile.gettempdir()), tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(toolkit())).extractall(folder)
        command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _PROOF, folder]
        try:
            proof = subprocess.run(
                command,
                input=json.dumps(table),
                cwd=folder,
                env={"HOME": folder, "USERPROFILE": folder, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_PATIENCE,
            )
        except subprocess.TimeoutExpired:
            raise CannotTravel(f"a few of its games take over {_PATIENCE} seconds") from None
    if proof.returncode:
        raise CannotTravel(_reason(proof.stderr, slicer))
    if json.loads(proof.stdout.splitlines()[-1]) != expected:
        raise CannotTravel(
            "a copy of its code plays other games. Look for a use of random, a loop over a set, or a class that was defined again"
        )
    return table | {"constants": slicer.constants}
