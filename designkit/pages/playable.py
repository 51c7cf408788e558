"""A table's game, packed for a page, and proved in a clean interpreter first."""

import io
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from designkit.bots import BotChoice
from designkit.bots.kept import STRENGTHS, KeptBot
from designkit.core.assets import asset
from designkit.core.game import Game, overrides
from designkit.draw import faces, photos
from designkit.draw.decks import decks_of
from designkit.host.host import HUMAN
from designkit.host.unpacking import trial
from designkit.learning import shelf
from designkit.pages.slicing import CannotTravel, Slicer
from designkit.tally.guest import Trial

_LAYERS, _PATIENCE = ("core", "draw", "bots", "games", "play", "host", "charts", "tally"), 120
_PROOF = """
import json, sys
sys.path.insert(0, sys.argv[1])
from designkit.host import unpacking
from designkit.tally import guest
table = guest.open_table(sys.stdin.read(), 1, "", "[]")
print("\\n" + json.dumps(unpacking.trial(table.game, [seat for seat in dict.fromkeys(table.seats) if seat != "human"])))
"""


@cache
def toolkit() -> bytes:
    """The layers that playing needs, and the shipped games' data, as a zip."""
    package, content = Path(__file__).parent.parent, io.BytesIO()
    code = [
        package / "__init__.py",
        package / "aliases.py",
        package / "stats.py",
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
    named = re.search(r"(?:name|attribute) '(\w+)'", last)
    return slicer.left_out.get(named[1] if named else "", f"away from this notebook it fails, with {last}")


def packed(game: Game, seats: Sequence[BotChoice], comparing: Trial | None = None) -> dict[str, Any]:
    """Raises CannotTravel, with the reason."""
    seats = list(seats) if HUMAN in seats else [HUMAN, *seats[1:]]
    comparing = comparing or Trial(game, "random", 2000, 1)
    is_taught = shelf.kept(game) or any(seat in STRENGTHS for seat in [*seats, comparing.bots] if isinstance(seat, str))
    learned = {name: shelf.at_a_table(KeptBot(name), game) for name in STRENGTHS} if is_taught else {}
    photos.used.clear()
    expected, slicer = trial(game, [seat for seat in dict.fromkeys(seats) if seat != HUMAN]), Slicer(_cells())
    for deck in decks_of(game) if photos.used or not overrides(game, "board") else ():
        (
            faces.back(deck),
            [faces.front(deck, row) for row in deck.rows.values()],
        )  # Which notes the pictures that they use.
    table = {
        "table": slicer.packed((game, seats, learned, comparing, dict(photos.used))),
        "steps": slicer.steps,
        "questions": [],
    }
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(toolkit())).extractall(folder)
        command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _PROOF, folder]
        try:
            proof = subprocess.run(
                command,
                input=json.dumps(table),
                cwd=folder,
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
    return table
