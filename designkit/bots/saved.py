"""A learned bot as a JSON file: a line of whole numbers for each feature, and no code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from designkit.bots import bot_name, lanes
from designkit.bots.learned import LearnedBot, Schooling, Senses
from designkit.core.errors import FileError
from designkit.core.files import PathLike, require_ending, write_atomically
from designkit.core.game import Bot

FORMAT, VERSION = "designkit bot", 1
_MOST_WEIGHT = 1 << 22


def _rows_text(rows: Mapping[str, int]) -> str:
    lines = (
        f"{json.dumps(name)}: {json.dumps(lanes.unpacked(row), separators=(',', ':'))}" for name, row in rows.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}"


def bot_text(bot: LearnedBot) -> str:
    schooling = bot.schooling._asdict()
    critic = schooling.pop("critic")
    head = {"format": FORMAT, "version": VERSION, "name": bot.name, "schooling": schooling, **bot.senses._asdict()}
    head |= {
        "guide": bot.guide and bot_name(bot.guide),
        "guide_is_yours": callable(bot.guide),
        "temperature": bot.temperature,
    }
    return f'{json.dumps(head)[:-1]}, "weights": {_rows_text(bot.weights)}, "critic": {_rows_text(critic)}}}\n'


def save_bot(bot: LearnedBot, path: PathLike, overwrite: bool = False) -> Path:
    require_ending(path, "A bot", ".json", ".txt")
    return write_atomically(path, bot_text(bot).encode(), overwrite)


def _rows(data: Mapping[str, Any]) -> dict[str, int]:
    for name, row in data.items():
        if len(row) != lanes.WIDTH or any(type(value) is not int or abs(value) > _MOST_WEIGHT for value in row):
            raise ValueError(f'the weights of "{name:.60}" are not {lanes.WIDTH} small whole numbers')
    return {name: lanes.packed(row) for name, row in data.items()}


def bot_from(data: Mapping[str, Any], guide: Bot | None = None) -> LearnedBot:
    if data["guide_is_yours"] and not callable(guide):
        name = f"{data['guide']!s:.60}"
        raise FileError(f"it takes advice from your bot {name}, whose code is not saved. Load it with bots={name}")
    if not (temperature := float(data["temperature"])) > 0:
        raise ValueError("its temperature is not above 0")
    facts = data["schooling"]
    schooling = Schooling(
        str(facts["game"]),
        int(facts["games"]),
        facts["seconds"] and float(facts["seconds"]),
        bool(facts["shaped"]),
        _rows(data["critic"]),
    )
    adviser = guide if data["guide_is_yours"] else data["guide"] and str(data["guide"])
    return LearnedBot(
        _rows(data["weights"]),
        Senses(bool(data["effects"]), bool(data["clock"])),
        adviser,
        temperature,
        str(data["name"]),
        schooling,
    )
