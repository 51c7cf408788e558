"""Ingredients and recipes, from a designer's tables."""

import re
from collections import Counter
from typing import NamedTuple

from designkit.base.errors import suggest
from designkit.rules import grids
from designkit.sheets.components import Column, Components, Row, Schema, folded

MOST_SOCKETS = 8
INGREDIENTS = Schema(
    Column("name", unique=True, aliases=("ingredient",)),
    Column("shape"),
    Column("penalty", int, default=0, between=(0, 999), unsigned=True, aliases=("off penalty",)),
    Column("icon", default=""),
)
RECIPES = Schema(
    Column("name", unique=True, aliases=("recipe",)),
    Column("ingredients", aliases=("needs",)),
    Column("score", int, between=(-999, 9999), aliases=("points",)),
)


class Ingredient(NamedTuple):
    shapes: list[grids.Shape]
    """As printed, and then each distinct quarter turn."""
    masks: list[int]
    size: int
    penalty: int
    icon: str


class Recipe(NamedTuple):
    needs: tuple[str, ...]
    score: int


def _shape(row: Row) -> grids.Shape:
    written = row["shape"].upper().replace(" ", "").removesuffix(".0")
    if box := re.fullmatch(r"(\d\d?)(?:[X×](\d\d?))?", written):
        written = "/".join(["X" * int(box[1])] * int(box[2] or 1))
    lines = re.split(r"[/\n]", written)
    squares = [(y, x) for y, line in enumerate(lines) for x, sign in enumerate(line) if sign in "X#■"]
    if not squares or re.search(r"[^X#■._/\n-]", written):
        raise row.fault(
            "shape", f'"{row["shape"]}" is no shape. Write X for a square, . for a gap and / for a new row, as in XX/X.'
        )
    if not grids.is_joined(shape := grids.shape_of(squares)):
        raise row.fault("shape", f'the squares of "{row["shape"]}" do not all touch.')
    return shape


def ingredients_in(table: Components, shelves: int, width: int, rotate: bool) -> dict[str, Ingredient]:
    ingredients = {}
    for row in table:
        shapes = grids.rotations(_shape(row))
        if not any(grids.placements(shape, shelves, width) for shape in shapes[: None if rotate else 1]):
            high, wide = grids.extent(shapes[0])
            raise row.fault(
                "shape",
                f"{row['name']} is {wide} wide and {high} high, and cannot fit a fridge of {width} by {shelves}.",
            )
        masks = [grids.mask_of(shape, width) for shape in shapes]
        ingredients[row["name"]] = Ingredient(
            shapes, masks, len(shapes[0]), row["penalty"], folded(row["icon"] or row["name"])
        )
    return ingredients


def _needs(row: Row, known: dict[str, str]) -> tuple[str, ...]:
    """A name may itself hold a separator, so the longest run of parts that is a name wins."""
    parts, needs = re.split(r"([,;|+\n])", row["ingredients"]), []
    while parts:
        for length in range(min(len(parts), 9), 0, -1):
            if name := known.get(folded("".join(parts[:length]))):
                needs.append(name)
                break
        else:
            if word := parts[0].strip():
                raise row.fault("ingredients", f'there is no ingredient "{word}". {suggest(word, known.values())}')
            length = 1
        parts = parts[length + 1 :]
    if not 1 <= len(needs) <= MOST_SOCKETS:
        raise row.fault("ingredients", f"a recipe has 1 to {MOST_SOCKETS} ingredients, not {len(needs)}.")
    return tuple(Counter(needs).elements())


def recipes_in(table: Components, ingredients: dict[str, Ingredient]) -> dict[str, Recipe]:
    known = {folded(name): name for name in ingredients}
    return {row["name"]: Recipe(_needs(row, known), row["score"]) for row in table}
