"""A bot's strongest habits, as advice that a person could follow at the table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from designkit.base.words import capital
from designkit.learning.move_traits import Trait
from designkit.rules.game import Move

_MOST_HABITS, _FEWEST_CHOICES, _KEPT_TO, _ABOVE_CHANCE, _A_MOMENT = 4, 8, 0.65, 0.15, 1.15
_NEARLY_ALWAYS = 0.9
"""Below this, the exceptions may be the whole skill, as knowing when to stop is in a game of pushing your luck."""
_WORTH_SAYING = 0.025
"""The share of all choices that a habit must explain."""


class Choice(NamedTuple):
    number: int
    """Of the game."""
    earlier: int
    """How many moves had been made in it."""
    moments: Sequence[str]
    verbs: Sequence[str]
    traits: Sequence[dict[Trait, float]]
    taken: int


class Habit(NamedTuple):
    advice: str
    followed: int
    chances: int
    """The choices to which it applied, in games other than those that it was drawn from."""
    by_luck: float
    """The share of them in which a random move would have followed it."""
    seed: int
    number: int
    moves: Sequence[Move]
    """Of that game, up to and including one that shows it."""


def _advice_in(choice: Choice) -> Iterator[tuple[str, bool, float]]:
    """Each piece of advice that tells these moves apart, whether it was followed, and how likely that was by luck."""
    for trait in dict.fromkeys(trait for traits in choice.traits for trait in traits):
        if trait.verb in (None, choice.verbs[choice.taken]):
            values = [
                traits.get(trait, 0)
                for traits, verb in zip(choice.traits, choice.verbs, strict=True)
                if trait.verb in (None, verb)
            ]
            for words, end in ((trait.most, max(values)), (trait.least, min(values))):
                if words and min(values) < max(values):
                    yield words, choice.traits[choice.taken].get(trait, 0) == end, values.count(end) / len(values)


def _records(choices: Sequence[Choice]) -> dict[tuple[str, str], dict[int, tuple[bool, float]]]:
    records: dict[tuple[str, str], dict[int, tuple[bool, float]]] = defaultdict(dict)
    for at, choice in enumerate(choices):
        for words, is_followed, luck in _advice_in(choice):
            for moment in choice.moments:
                records[moment, words][at] = is_followed, luck
    return records


def _holds(record: dict[int, tuple[bool, float]]) -> bool:
    followed, luck = (sum(part) for part in zip(*record.values(), strict=True)) if record else (0, 0)
    return len(record) >= _FEWEST_CHOICES and followed >= max(
        _KEPT_TO * len(record), luck + _ABOVE_CHANCE * len(record)
    )


def habits_in(choices: Sequence[Choice], seed: int, games: dict[int, list[Move]]) -> list[Habit]:
    """Each is chosen in half of the games, for what it explains that the others do not, and counted in the other half."""
    drawn_from, fresh = ([each for each in choices if each.number % 2 == half] for half in (0, 1))
    records, checks = {key: each for key, each in _records(drawn_from).items() if _holds(each)}, _records(fresh)
    explained, habits = defaultdict[int, list[float]](list), list[Habit]()
    least = max(_FEWEST_CHOICES / 2, _WORTH_SAYING * len(drawn_from))

    def gain(key: tuple[str, str]) -> float:
        # Advice that leaves as many moves as some that was given is taken to be the same, in other words.
        news = sum(
            (followed - luck) * min(explained[at], default=1)
            for at, (followed, luck) in records[key].items()
            if luck not in explained[at]
        )
        followed = sum(followed for followed, _ in records[key].values()) / len(records[key])
        return news * followed**2 / (_A_MOMENT if key[0] else 1)

    while records and len(habits) < _MOST_HABITS and gain(key := max(records, key=gain)) > least:
        for at, (is_followed, luck) in records[key].items():
            explained[at] += [luck] * is_followed
        records = {other: record for other, record in records.items() if other[1] != key[1]}
        if _holds(check := checks[key]):
            shown = fresh[min((luck, at) for at, (followed, luck) in check.items() if followed)[1]]
            followed, luck = (sum(part) for part in zip(*check.values(), strict=True))
            words = [*key, "but make some exceptions" * (followed < _NEARLY_ALWAYS * len(check))]
            advice, moves = capital(", ".join(filter(None, words))) + ".", games[shown.number][: shown.earlier + 1]
            habits.append(Habit(advice, followed, len(check), luck / len(check), seed, shown.number, moves))
    return habits
