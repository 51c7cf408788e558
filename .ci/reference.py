"""Writes docs/reference.md from the signatures and docstrings. tests/test_docs.py fails when the page differs from it."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import designkit as dk

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
_LEAD = """# Reference

Every public call, with its arguments and their defaults. Shift-Tab shows the same in JupyterLab. If you are new here, start
with the [tutorial](tutorial.md). `python .ci/reference.py` writes this page from the code, and a test fails if the two differ.
"""
_GROUPS = {
    "The calls that matter most": "Workbench check compare diagnose balance share_game",
    "Writing a game": "Game State Outcome rule Dealer Event View Bot shown per_seat private hidden sealed seal reveal seen_by "
    "Hidden PhasedGame PhasedState Phase Schema Column Face",
    "Playing": "Table Playthrough Search",
    "Asking questions": "simulate traffic sweep sensitivity tune price tournament learn solve exploitability odds chances outcomes "
    "probability move_graph exact coverage check_examples",
    "Showing, saving and sharing": "plot say Explorer GraphView save load differences share_notebook playtests print_and_play "
    "export_cards to_pettingzoo",
}
_RESULTS = {"Runs": "lab.runs", "Comparison": "lab.variants.comparison", "Traffic": "lab.traffic.report"}
_ADAPTERS = ("as_left", "warn", "receive", "bring_plotly")
"""Methods by which the toolkit's own widgets talk to each other."""
_MODULES = ("piles", "tracks", "grids", "draw", "draw.plots", "draw.scenes", "games")


class _Written(str):
    def __repr__(self) -> str:
        return str(self)


def _default(value: Any) -> Any:
    is_named = callable(value) and hasattr(value, "__name__") and value is not inspect.Parameter.empty
    return _Written(value.__name__) if is_named else _Written("...") if value is ... else value


def signature(call: Any) -> str:
    """Without types, which Shift-Tab has."""
    try:
        given = inspect.signature(call).parameters.values()
    except ValueError:
        return "(...)"
    kept = [each.replace(annotation=each.empty, default=_default(each.default)) for each in given]
    return str(inspect.Signature([each for each in kept if each.name not in ("self", "cls")]))


def words_of(value: Any) -> str:
    doc = inspect.cleandoc((vars(value).get("__doc__") if isinstance(value, type) else value.__doc__) or "")
    doc = "" if doc.startswith(getattr(value, "__name__", "") + "(") else doc
    return re.sub(r"(?m)^    (\w+): ", r"- `\1`: ", doc.replace("Args:\n", "")).replace("<", "&lt;")


def _members(kind: type) -> Iterator[str]:
    """Those that are the toolkit's own, and say what they do."""
    found = {
        name: each
        for base in reversed(kind.__mro__)
        if "designkit" in base.__module__
        for name, each in vars(base).items()
    }
    for name, member in found.items():
        is_a_value = isinstance(member, property | cached_property)
        if (
            not name.startswith(("_", "on_", *_ADAPTERS))
            and (is_a_value or inspect.isroutine(member))
            and member.__doc__
        ):
            call = name + ("" if is_a_value else signature(getattr(kind, name)))
            yield f"- `{call}`: {' '.join(words_of(member).split())}"


def entry(name: str, value: Any, is_made: bool = True) -> str:
    """A class that `is_made` by its users shows its arguments."""
    is_a_base = isinstance(value, type) and issubclass(value, dk.Game | dk.State | dk.Dealer | BaseException | str)
    call = name + (signature(value) if is_made and not is_a_base else "")
    code = textwrap.fill(call, 100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    has_members = isinstance(value, type) and not (name.startswith("games.") or value is dk.PhasedGame)
    members = "\n".join(_members(value)) if has_members else ""
    parts = [f"### {name}", f"```py\n{code}\n```" * (call != name), words_of(value), members]
    return "\n\n".join(filter(None, parts))


def _in_module(name: str) -> Iterator[str]:
    module = getattr(dk, name, None) or import_module(f"designkit.{name}")
    own = [each for each, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
    yield f"## {name}\n\n{words_of(module)}"
    for each in getattr(module, "__all__", own):
        if each[0] != "_" and callable(value := getattr(module, each)):
            yield entry(f"{name}.{each}", value)


def page() -> str:
    parts, grouped = [_LEAD.strip()], " ".join(_GROUPS.values()).split()
    rest = [name for name in dk.__all__ if name not in (*grouped, *_MODULES)]
    errors = [name for name in rest if name.endswith("Error")]
    groups = {title: names.split() for title, names in _GROUPS.items()} | {
        "More": [name for name in rest if name not in errors]
    }
    for title, names in groups.items():
        parts += [f"## {title}"] * bool(names)
        parts += [
            "### dk.Bot\n\nThe type of a bot, `bot(game, state, moves, rng)`, which returns one of the moves."
            if name == "Bot"
            else entry(f"dk.{name}", getattr(dk, name))
            for name in names
        ]
    parts.append("## Results")
    parts += [entry(name, getattr(import_module(f"designkit.{home}"), name), False) for name, home in _RESULTS.items()]
    parts += [
        "## Errors",
        "\n".join(f"- `dk.{name}`: {' '.join(words_of(getattr(dk, name)).split())}" for name in errors),
    ]
    return "\n\n".join([*parts, *(part for name in _MODULES for part in _in_module(name))]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
