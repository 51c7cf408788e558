"""Finding which fields are boards of marks, or maps of routes, from trial games."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import isqrt
from typing import Any

from designkit.bots.facts import TableFacts, is_number
from designkit.bots.values.grid import turned
from designkit.bots.values.things import plain_data, word
from designkit.learning.values.move_kinds import Step
from designkit.rules.game import Game

_FEWEST_CELLS, _MOST_CELLS, _MOST_KINDS, _ITS_OWN = 9, 400, 16, 0.9


def _is_a_mark(value: Any) -> bool:
    return not isinstance(value, list | dict | set) and type(value).__hash__ is not None


def cells_of(board: Any) -> tuple[str, dict[Any, Any]]:
    """Its form, and what is in each cell; or nothing, if it is no board."""
    if isinstance(board, dict):
        are_cells = all(type(key) is tuple and tuple(map(type, key)) == (int, int) for key in board)
        return "keys" * are_cells, board
    if not isinstance(board, list | tuple) or not board:
        return "", {}
    if all(isinstance(row, list) or (type(row) in (str, tuple) and len(row) > 2) for row in board):
        return "rows", {(down, on): cell for down, row in enumerate(board) for on, cell in enumerate(row)}
    side = isqrt(len(board))
    return "flat" * (side * side == len(board)), {divmod(at, side): cell for at, cell in enumerate(board)}


def _marks(players: int, changes: Sequence[tuple[int, dict[Any, Any], dict[Any, Any]]]) -> dict[str, list[int]]:
    """A mark is a seat's if that seat's moves are what put it down. Each has its rank among that seat's marks."""
    writers: dict[str, Counter[int]] = defaultdict(Counter)
    for seat, before, after in changes:
        for cell, value in after.items():
            if value != before.get(cell):
                writers[word(value)][seat] += 1
    owned: dict[int, list[str]] = defaultdict(list)
    for mark, seats in sorted(writers.items(), key=lambda each: (-each[1].total(), each[0])):
        if (most := seats.most_common(1)[0])[1] >= max(3, _ITS_OWN * seats.total()):
            owned[most[0]].append(mark)
    if len(owned) < players or players == 1:
        return {}
    # Marks that differ only in their seat, such as "w king" and "b king", come in the same order when sorted.
    is_alike = len(set(map(len, owned.values()))) == 1
    ranked = {seat: sorted(marks, key=str.lower) if is_alike else marks for seat, marks in owned.items()}
    return {mark: [seat, rank] for seat, marks in ranked.items() for rank, mark in enumerate(marks)}


def _rests_on(cells: set[Any], marks: Mapping[str, Any], boards: Sequence[dict[Any, Any]]) -> list[int] | None:
    """The way in which there is always another mark or the edge, as there is below things that are stacked."""
    marked = [{cell for cell, value in board.items() if word(value) in marks} for board in boards]
    for down, on in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        if all({(row + down, across + on) for row, across in each} & cells <= each for each in marked):
            return [down, on]
    return None


def _facing(start: dict[Any, Any], marks: Mapping[str, list[int]]) -> list[int] | None:
    """Which axes to reverse, for the second of two seats to see the same set-up as the first does."""
    own = {cell: marks.get(word(value)) for cell, value in start.items()}
    theirs = {cell: mark and [1 - mark[0], mark[1]] for cell, mark in own.items()}
    for reversed_axes in [1, 0], [0, 1], [1, 1]:
        if dict(zip(turned(list(start), reversed_axes), theirs.values(), strict=True)) == own:
            return reversed_axes
    return None


def grids_in(game: Game, steps: list[Step], values: Mapping[str, list[Any]], opaque: list[str]) -> dict[str, Any]:
    grids = {}
    for name, met in values.items():
        forms, boards = zip(*map(cells_of, met), strict=True)
        cells = sorted({cell for board in boards for cell in board}) if len(set(forms)) == 1 and forms[0] else []
        if (
            not _FEWEST_CELLS <= len(cells) <= _MOST_CELLS
            or min(len(set(axis)) for axis in zip(*cells, strict=True)) < 3
        ):
            continue
        if not all(_is_a_mark(value) for board in boards for value in board.values()):
            continue
        kinds = Counter(word(board.get(cell)) for board in boards for cell in cells)

        def read(state: Any, name: str = name) -> dict[Any, Any]:
            return cells_of(plain_data(getattr(state, name)) if name in opaque else getattr(state, name))[1]

        if len(kinds) > _MOST_KINDS:
            continue
        changes = [(step.before.seat, read(step.before), read(step.after)) for step in steps]
        if marks := _marks(game.players, changes):
            has_sides = sum(word(value) in marks for value in changes[0][1].values()) > 4
            grids[name] = {
                "form": forms[0],
                "cells": list(map(list, cells)),
                "marks": marks,
                "kinds": len(kinds),
                "empty": next((kind for kind, _ in kinds.most_common() if kind not in marks), ""),
                "rests_on": _rests_on(set(cells), marks, [after for _, _, after in changes[::7]]),
                "is_ragged": len(set(map(len, boards))) > 1,
                "has_sides": has_sides,
                "facing": _facing(changes[0][1], marks) if has_sides else None,
            }
    return grids


def _ends(rows: Sequence[Mapping[str, Any]], places: set[Any] | None = None) -> list[str] | None:
    """Two columns that name the same places."""
    texts = {column: {row.get(column) for row in rows} for column, cell in rows[0].items() if isinstance(cell, str)}
    for one, other in combinations(texts, 2):
        if (texts[one] | texts[other]) <= places if places else len(texts[one] & texts[other]) > 1:
            return [one, other]
    return None


def _first_number(row: Mapping[str, Any]) -> str | None:
    return next((column for column, cell in row.items() if is_number(cell)), None)


def maps_in(
    game: Game,
    tables: TableFacts,
    keys: Mapping[str, set[Any]],
    things: Mapping[str, list[Any]],
    fields: Mapping[str, Sequence[int]],
) -> list[dict[str, Any]]:
    """A dict by the routes of a table is a map. Cards that seats hold and that name two of its places are goals."""
    maps = []
    for field, met in keys.items():
        if len(fields.get(field, ())) != 1 or not met <= tables.rows.keys():
            continue
        rows = [tables.rows[route] for route in sorted(met, key=word)]
        if not (ends := _ends(rows)):
            continue
        routes = [name for name, row in tables.rows.items() if row.keys() == rows[0].keys()]
        places = {tables.rows[route][end] for route in routes for end in ends}
        for holder, held in things.items():
            goals = [tables.rows[each] for each in held if type(each) is str and each in tables.rows]
            if len(fields.get(holder, ())) == 2 and len(goals) == len(held) > 0 and (joins := _ends(goals, places)):
                plan = {"field": field, "routes": routes, "ends": ends, "length": _first_number(rows[0])}
                maps.append(plan | {"goals": holder, "goal_ends": joins, "points": _first_number(goals[0])})
    return maps
