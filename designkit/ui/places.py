"""The Workbench's five places, by what a designer is doing, and the screens in each."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from designkit.base.errors import look_up

PLACES = {
    "Play": {"Table": "Play"},
    "Change a rule": {
        "Charts": "What it does",
        "Components": "Components",
        "Sweep": "Try every value",
        "Tune": "Aim for a target",
        "History": "What I have tried",
    },
    "Find problems": {"Diagnose": "Flaws", "Balance": "Strong and weak cards", "Sensitivity": "Guesses that matter"},
    "Look inside": {
        "Traffic": "Traffic",
        "Openings": "Openings",
        "Strategies": "Strategies",
        "Tournament": "Which bot is best",
    },
    "Share": {"Share": "Share"},
}
"""Each screen's name in code, and its label."""


class Places(widgets.Tab):
    """Holds those of the screens that a game has. `opened` is called whenever another comes into view."""

    def __init__(self, screens: Mapping[str, Any], opened: Callable[[], None]) -> None:
        self._names = [[name for name in inside if name in screens] for inside in PLACES.values()]
        self._addresses: dict[str, tuple[int, int | None]] = {}
        children = []
        for at, ((place, labels), names) in enumerate(zip(PLACES.items(), self._names, strict=True)):
            self._addresses[place] = at, None
            self._addresses |= {
                title: (at, inner) for inner, name in enumerate(names) for title in (labels[name], name)
            }
            if len(labels) == 1:
                children.append(screens[names[0]])
                continue
            inside = widgets.Tab([screens[name] for name in names], titles=[labels[name] for name in names])
            inside.observe(lambda _, at=at: opened() if self.selected_index == at else None, "selected_index")
            children.append(inside.add_class("dk-screens"))
        super().__init__(children, titles=list(PLACES))
        self.add_class("dk-tools").observe(lambda _: opened(), "selected_index")

    @property
    def screen(self) -> str:
        """The name of the one in view."""
        at = self.selected_index or 0
        inside = self.children[at]
        return self._names[at][inside.selected_index or 0 if isinstance(inside, widgets.Tab) else 0]

    def has(self, title: str) -> bool:
        return title in self._addresses

    def show(self, title: str) -> None:
        at, inner = look_up("tab", title, self._addresses)
        if inner is not None and isinstance(self.children[at], widgets.Tab):
            self.children[at].selected_index = inner
        self.selected_index = at
