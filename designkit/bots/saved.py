"""A learned bot as a JSON file: a line of whole numbers for each feature, and no code."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from designkit.bots import bot_name, packed_rows

if TYPE_CHECKING:
    from designkit.bots.learned import LearnedBot

FORMAT, VERSION = "designkit bot", 2
_MOST_WEIGHT = 1 << 22


def _rows_text(rows: Mapping[str, int]) -> str:
    lines = (
        f"{json.dumps(name)}: {json.dumps(packed_rows.unpacked(row), separators=(',', ':'))}"
        for name, row in rows.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}"


def bot_text(bot: "LearnedBot") -> str:
    training = bot.training._asdict()
    critic = training.pop("critic")
    head = {"format": FORMAT, "version": VERSION, "name": bot.name, "schooling": training, **bot.senses._asdict()}
    head |= {
        "guide": bot.guide and bot_name(bot.guide),
        "guide_is_yours": callable(bot.guide),
        "temperature": bot.temperature,
        "playouts": bot.playouts._asdict(),
        "foresight": bot.foresight and bot.foresight.as_data(),
        "solution": bot.solution and bot.solution.as_data(),
    }
    return f'{json.dumps(head)[:-1]}, "weights": {_rows_text(bot.weights)}, "critic": {_rows_text(critic)}}}\n'


def rows_in(data: Mapping[str, Any]) -> dict[str, int]:
    for name, row in data.items():
        if len(row) != packed_rows.WIDTH or any(type(value) is not int or abs(value) > _MOST_WEIGHT for value in row):
            raise ValueError(f'the weights of "{name:.60}" are not {packed_rows.WIDTH} small whole numbers')
    return {name: packed_rows.packed(row) for name, row in data.items()}
