"""Which column of a component table goes where on a card."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from designkit.base.errors import SettingError, suggest

SIZES = {
    "poker": (63.0, 88.0),
    "bridge": (57.0, 89.0),
    "mini": (44.0, 68.0),
    "tarot": (70.0, 120.0),
    "square": (70.0, 70.0),
}
"""Width and height in millimetres."""
COLOURS = {
    "red": "#c8433b", "orange": "#dd7a22", "yellow": "#d9a814", "green": "#3f8f4f", "teal": "#0f8b8d", "blue": "#2f74d0",
    "purple": "#8e5bc7", "pink": "#d14d8b", "brown": "#8c5a3c", "grey": "#6b7180", "gray": "#6b7180", "black": "#2b2f3a",
    "white": "#d9d2c3", "gold": "#c79a1c", "silver": "#98a0ae",
}  # fmt: skip


def paint_of(colour: object) -> str | None:
    """As #rrggbb, from that or from a colour's name."""
    written = str(colour).strip().lower()
    return written if re.fullmatch("#[0-9a-f]{6}", written) else COLOURS.get(written)


@dataclasses.dataclass(frozen=True)
class Face:
    """How the rows of a table look as cards, for `rule(face=...)`. A part left out is guessed from the headings; "" leaves it blank.

    Args:
        name: The column for the title.
        cost: The column for the disc in the corner.
        type: The column for the line under the picture.
        text: The column, or columns, for the body.
        numbers: The columns for the figures along the foot.
        picture: The column that names a PNG, JPEG, GIF or SVG file, beside the spreadsheet or the notebook.
        count: The column that says how many to print; or a function of the game and the row.
        size: "poker", "bridge", "mini", "tarot" or "square".
        colour_by: The column whose values each get a colour; by default, the type.
        colours: For each such value, a colour's name or #rrggbb.
        icons: For each word that the text has in braces, as in "Gain 2 {gold}": a symbol's name or a picture's file.
        back: The words on the back, or a picture's file; by default, the game's name.
        crop: Whether a picture is cropped to fill its space; by default it is shown whole.
    """

    name: str | None = None
    cost: str | None = None
    type: str | None = None
    text: str | Sequence[str] | None = None
    numbers: str | Sequence[str] | None = None
    picture: str | None = None
    count: str | Callable[[Any, Any], int] | None = None
    size: str = "poker"
    colour_by: str | None = None
    colours: Mapping[Any, str] = dataclasses.field(default_factory=dict, hash=False)
    icons: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)
    back: str | None = None
    crop: bool = False

    def __post_init__(self) -> None:
        if str(self.size).lower() not in SIZES:
            raise SettingError(f'There is no card size "{self.size}". {suggest(self.size, SIZES)}')
        for colour in self.colours.values():
            if not paint_of(colour):
                raise SettingError(
                    f'"{colour}" is not a colour written like #d9382f, nor a name. {suggest(colour, COLOURS)}'
                )
