"""Pictures that answer clicks without touching the game on the table."""

import json
from typing import Any

from designkit.draw.plots import Drawing
from designkit.draw.svg import Svg, element


class Scene:
    """`chart` draws it. A control, or a part made by `acting`, calls `on_<name>(value)`, and it is drawn again."""

    variant: Any = None
    """Set it to a game, to ask for a change of rules."""

    def chart(self) -> Drawing:
        raise NotImplementedError

    def act(self, name: str, value: Any) -> None:
        getattr(self, f"on_{name}")(value)

    def peek(self, value: Any) -> tuple[str, str]:
        """For a part that is pointed at: some words, and a picture."""
        return "", ""

    def carry_on(self, earlier: Any) -> None:
        """Takes over what was chosen in the same scene of another position."""


def acting(
    *children: Any, name: str, value: Any, tip: str = "", peeks: bool = False, is_dragged: bool = False, **more: Any
) -> Svg:
    """A part whose click calls the scene's `on_<name>(value)`.

    If it `is_dragged`, that is called when it is dropped on another such part, with both their values.
    """
    return element(
        "g",
        tip and not peeks and element("title", tip),
        children,
        **{"data_drag" if is_dragged else "data_act": json.dumps([name, value])},
        data_peek=json.dumps(value) if peeks else None,
        role="button",
        aria_label=tip or None,
        **more,
    )
