"""Small pieces of plain English, so that every board, chart and log says things alike."""

import dataclasses
import re
from collections.abc import Iterable
from enum import Enum
from typing import Any


def seat_name(seat: int) -> str:
    """Code counts seats from 0, and people from 1."""
    return f"Seat {seat + 1}"


def listed(items: Iterable[object], joiner: str = "and", most: int = 1000) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def number(value: float) -> str:
    """About three significant figures, and never an exponent."""
    if value != value or value in (float("inf"), float("-inf")):
        return "unknown"
    size = abs(value)
    places = 0 if size >= 100 or value == int(value) else 1 if size >= 10 else 2 if size >= 0.1 else 3
    return f"{value + 0:,.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    """A share that is neither none nor all is never rounded to 0% or 100%."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.095 or 0.99 < share < 1 else f"{share:.0%}"


def a_percent(share: float) -> str:
    """With its article: "a 7%", but "an 8%"."""
    written = percent(share)
    return f"{'an' if re.match(r'8|1[18]%|[uo]', written) else 'a'} {written}"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def quoted(label: str) -> str:
    """A label such as 2 5, or one with its own stops, would be lost in a sentence."""
    return label if label[:1].isalpha() and not {*label} & {*",:;"} else f'"{label}"'


def spoken(name: object) -> str:
    return str(name).replace("_", " ")


def title_of(class_name: str) -> str:
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", class_name)
    return re.sub(" (And|The|Of|With)(?= )", lambda small: small[0].lower(), words)


def labelled(fields: dict[str, Any]) -> str:
    """A record: "clove 6" if it is as short as a card, or else "Venice (wants pepper, reward 5)"."""
    if len(fields) <= 2 and not any(isinstance(value, list | dict | set | bool) for value in fields.values()):
        return " ".join(map(plain, fields.values()))
    (_, first), *rest = fields.items()
    given = [(name, value) for name, value in rest if value is not False and value not in (None, "", [], {}, set())]
    details = ", ".join(spoken(name) + f" {plain(value)}" * (value is not True) for name, value in given)
    return plain(first) + f" ({details})" * bool(details)


def plain(value: Any) -> str:
    """Any value of a state or move, without Python's brackets and quotes."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return spoken(value.name).lower()
    if isinstance(value, dict):
        return ", ".join(f"{plain(key)}: {plain(item)}" for key, item in value.items()) or "empty"
    if isinstance(value, tuple):
        return " ".join(map(plain, value))
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(map(plain, value))) or "empty"
    if dataclasses.is_dataclass(value) and type(value).__str__ is object.__str__:
        return labelled({field.name: getattr(value, field.name) for field in dataclasses.fields(value)})
    if isinstance(value, list):
        nested = any(isinstance(item, list | dict) for item in value)
        return (" | " if nested else ", ").join(map(plain, value)) or "empty"
    return str(value)


def odds_in_words(chance: float) -> str:
    """With more places than a run's figures have, since it may be exact; a small one as "1 in 649,740"."""
    if 0 < chance < 0.001:
        return f"1 in {1 / chance:,.0f}"
    return "over 99.99%" if 0.9999 < chance < 1 - 1e-12 else f"{round(100 * chance, 2):g}%"


def roughly(count: float) -> str:
    """A large number to two figures, as in "37,000" and "4.2 million"."""
    rounded = float(f"{count:.2g}")
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if rounded >= size:
            return f"{rounded / size:,g} {word}"
    return f"{rounded:,.0f}"
