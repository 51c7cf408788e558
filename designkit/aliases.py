"""The one table of names that have moved, so that a program written against a release keeps importing them."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

MOVED = {
    # A whole module.
    "core.memory": "core.cache",
    "games.candyland.views": "games.candyland.charts",
    "games.hot_and_fresh.views": "games.hot_and_fresh.charts",
    "games.on_the_turn.views": "games.on_the_turn.charts",
    "graphs.branching": "core.branching",
    "lab.engine": "runs.engine",
    "lab.parcel": "runs.parcel",
    "lab.run_charts": "tally.charts",
    "lab.stored": "runs.stored",
    "lab.tuning": "lab.tune_report",
    "play.rehearsal": "play.code_check",
    "play.watching": "play.observers",
    "share.differences": "files.differences",
    "share.environment": "export.environment",
    "share.features": "export.features",
    "share.graphml": "files.graphml",
    "share.imposition": "export.imposition",
    "share.load": "files.load",
    "share.printing": "export.printing",
    "share.typesetting": "export.typesetting",
    "share.variant_file": "files.variant_file",
    "share.zoo": "export.zoo",
    "ui.history": "host.history",
    "ui.poke_form": "host.poke_form",
    # One name of a module, which is given by its present path.
    "core.game:loaded_later": "retired:loaded_later",
    "draw.position:is_per_seat": "retired:is_per_seat",
    "draw.position:without_secrets": "retired:without_secrets",
    "host.poke_form:coming_draw": "host.draws:coming_draw",
    "lab.chances:tracing": "lab.chances:stream_chances",
    "lab.chances:weighing": "lab.chances:stream_odds",
    "lab.diagnosis.evidence:Examination": "lab.diagnosis.examination:Examination",
    "lab.diagnosis.report:diagnosing": "lab.diagnosis.report:stream_diagnose",
    "lab.comparison:paired": "tally.change:paired",
    "lab.result:figure": "tally.figures:figure",
    "lab.result:gap": "tally.figures:gap",
    "lab.result:gap_span": "tally.figures:gap_span",
    "lab.result:signed": "tally.figures:signed",
    "lab.result:span": "tally.figures:span",
    "lab.sensitivity:sensing": "lab.sensitivity:stream_sensitivity",
    "lab.sweep:sweeping": "lab.sweep:stream_sweep",
    "lab.tournament:competing": "lab.tournament:stream_tournament",
    "lab.tune:tuning": "lab.tune:stream_tune",
    "runs.engine:MOST_GAMES": "runs.job:MOST_GAMES",
    "runs.engine:warm_workers": "runs.pool:warm_workers",
    "share.parts:MOST_POSITIONS": "pages.replay:MOST_POSITIONS",
    "share.parts:replay_of": "pages.replay:replay_of",
    "runs.stored:Checkpoint": "runs.checkpoint:Checkpoint",
}
_PREFIX = "designkit."
_WITH_MOVED_NAMES = {old.partition(":")[0] for old in MOVED if ":" in old}


def _found(path: str) -> Any:
    module, _, name = path.partition(":")
    home = import_module(_PREFIX + module)
    return getattr(home, name) if name else home


class _MovedModule:
    """Puts the module itself under its old name, so that both names share one set of globals."""

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _found(MOVED[module.__name__.removeprefix(_PREFIX)])


def _answer_to_old_names(loader: Any, path: str) -> None:
    run = loader.exec_module

    def moved(name: str) -> Any:
        if f"{path}:{name}" not in MOVED:
            raise AttributeError(f"module {_PREFIX + path!r} has no attribute {name!r}")
        return _found(MOVED[f"{path}:{name}"])

    def exec_module(module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved
        run(module)

    loader.exec_module = exec_module


class _Finder:
    def find_spec(self, name: str, folders: Sequence[str] | None, _target: Any = None) -> ModuleSpec | None:
        path = name.removeprefix(_PREFIX) if name.startswith(_PREFIX) else ""
        if path in MOVED:
            return ModuleSpec(name, _MovedModule())  # type: ignore[arg-type]
        if path in _WITH_MOVED_NAMES and (spec := PathFinder.find_spec(name, folders)):
            _answer_to_old_names(spec.loader, path)
            return spec
        return None


sys.meta_path.insert(0, _Finder())
