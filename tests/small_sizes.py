"""The manual and the notebooks play enough games to be believed. A test runs the same code on less."""

import functools
import inspect
import json
import os
import time
from unittest import mock

import designkit as dk
from designkit.base import clock

HASTE, BUDGET, FEWER, FEWEST_GAMES = 3, 6, 10, 20
BUDGETS = {"diagnose": 15}  # A later cell opens one of its findings, on a slow machine too.
_FIRST_CELL = f"""
import runpy
runpy.run_path({__file__!r})["shrink"]();
"""


def hasten(patch=setattr):
    """Budgets pass quickly, and by the work of this process, so that a busy machine gets as much done in one."""
    patch(clock, "now", lambda: HASTE * time.process_time())


def _with_fewer_games(call):
    if not callable(call) or "games" not in (signature := inspect.signature(call)).parameters:
        return call

    @functools.wraps(call, updated=())
    def smaller(*arguments, **options):
        bound = signature.bind(*arguments, **options)
        if "budget" in signature.parameters:  # Its games are those of one trial among many.
            bound.arguments |= {"games": None, "budget": BUDGETS.get(call.__name__, BUDGET)}
        elif games := bound.arguments.get("games", signature.parameters["games"].default):
            bound.arguments["games"] = min(games, max(FEWEST_GAMES, games // FEWER))
        return call(*bound.args, **bound.kwargs)

    return smaller


def shrink():
    """For the rest of this kernel's life."""
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    hasten()
    mock.patch("designkit.web.replay._SAMPLE_STEPS", 30).start()
    mock.patch("designkit.lab.check.mistakes._HASH_SEEDS", (1,)).start()
    look_up = dk.__getattr__
    dk.__getattr__ = lambda name: _with_fewer_games(look_up(name))


def small_copy(path, target):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    cell = {"cell_type": "code", "id": "shrink", "source": _FIRST_CELL}
    notebook["cells"].insert(0, cell | {"metadata": {}, "outputs": [], "execution_count": None})
    target.write_text(json.dumps(notebook), encoding="utf-8")
    return target
