"""A game that `web.slicing` packed, made again in a shared page. This runs the designer's code, so `dk.load` never calls it."""

import base64
import io
import pickle
import sys
from collections.abc import Sequence
from functools import reduce
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from designkit.bots import BotChoice
from designkit.play.playthrough import Playthrough
from designkit.rules.game import Game

_SEEDS, _STEPS, _PICTURES = (1, 2), 400, 12


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, place: Any) -> Any:
        """A value alone stands in for another; a module and a name are code."""
        return place[0] if len(place) == 1 else reduce(getattr, place[1].split("."), sys.modules[place[0]])


def path_of(text: str) -> Path:
    return Path(text)


def value_of(content: str) -> Any:
    return _Unpickler(io.BytesIO(base64.b64decode(content))).load()


def define(steps: Sequence[Sequence[str]]) -> None:
    for name in {step[1] for step in steps} | {step[3] for step in steps if step[0] == "own module"}:
        sys.modules.setdefault(name, ModuleType(name))
    for kind, module, name, content in steps:
        home = vars(sys.modules[module])
        if kind == "source":
            exec(compile(content, name, "exec"), home)
        else:
            home[name] = value_of(content) if kind == "value" else import_module(content)


def trial(game: Game, bots: Sequence[BotChoice]) -> list[str]:
    """Digests of a few seeded games, their boards and the bots' first choices, which any faithful copy gives too."""
    parts: list[list[Any]] = [list(game.how_to_play())]
    for seed in _SEEDS:
        play = Playthrough(game, seed).play_on(steps=_STEPS)
        steps = play.history
        parts.append([*play.log(), *(play.go_to(step).picture(0) for step in steps[:: 1 + len(steps) // _PICTURES])])
        playing = [step for step in steps if step.state.outcome is None]
        for step in playing[:: 1 + len(playing) // 2]:
            parts.append([game.label(step.state, play.go_to(step).advice(bot)) for bot in bots])
    return [sha256("\n".join(map(str, part)).encode(errors="replace")).hexdigest()[:12] for part in parts]
