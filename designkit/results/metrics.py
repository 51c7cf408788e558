"""What a metric is, apart from what it is called."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, Literal, Self

from designkit.base import arrays
from designkit.base.words import seat_name

ROUNDS, SEAT_GAP = "rounds", "seat gap"
Kind = Literal["figure", "seat wins", "bot wins", "seat score", "category", "events"]


class Metric(str):
    """Its name, for people and for look-ups; and its `kind`, with what it is `of`, for the lab."""

    kind: Kind
    of: object
    """The seat, the bot, the kind of event, or the column."""
    category: str

    def __new__(cls, name: str, kind: Kind = "figure", of: object = None, category: str = "") -> Self:
        metric = super().__new__(cls, name)
        metric.kind, metric.of, metric.category = kind, name if of is None else of, category
        return metric

    @classmethod
    def seat_wins(cls, seat: int) -> Self:
        return cls(f"{seat_name(seat)} wins", "seat wins", seat)

    @classmethod
    def bot_wins(cls, bot: str) -> Self:
        return cls(f"{bot} wins", "bot wins", bot)

    @classmethod
    def category_of(cls, column: str, category: str) -> Self:
        return cls(f"{column}: {category}", "category", column, category)

    def renamed(self, name: str) -> Self:
        return type(self)(name, self.kind, self.of, self.category)

    @property
    def is_wins(self) -> bool:
        return self.kind in ("seat wins", "bot wins", "seat score")

    def never_came_in(self, others: Iterable["Metric"]) -> bool:
        """Whether a run that lacks it, and has those, saw it no times, rather than did not measure it."""
        return self.kind == "events" or (self.kind == "category" and bool(categories(others, self.of)))


def categories(metrics: Iterable[Metric], column: object) -> list[Metric]:
    return [metric for metric in metrics if metric.kind == "category" and metric.of == column]


class Measures(dict[Any, Any]):
    """Each metric's entry. "rounds" is there to be asked for, but is not listed, since it only repeats the turns."""

    rounds: Callable[[], Any]

    def __missing__(self, name: str) -> Any:
        if name != ROUNDS:
            raise KeyError(name)
        return self.rounds()

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name == ROUNDS

    def get(self, name: Any, default: Any = None) -> Any:
        return self.__getitem__(name) if name in self else default


def _present(values: Sequence[Any]) -> tuple[Sequence[Any], set[type]]:
    """With None for every kind of blank; and the types of the rest."""
    kinds = set(map(type, values))
    if len(kinds) > 1 or _named(kinds, "NAType"):
        values = [
            None if type(each).__name__ == "NAType" or (isinstance(each, float) and each != each) else each
            for each in values
        ]
        kinds = set(map(type, values))
    return values, kinds - {type(None)}


def _named(kinds: set[type], *names: str) -> bool:
    """By name, since those of numpy and pandas cannot be imported here."""
    return all(kind.__name__ in names for kind in kinds)


def _is_a_number(kind: type) -> bool:
    return issubclass(kind, Real | Decimal) or _named({kind}, "bool", "bool_")


def mixes_kinds(values: Sequence[Any]) -> bool:
    return len(set(map(_is_a_number, _present(values)[1]))) > 1


def measures_of(name: str, values: Sequence[Any], most_categories: int) -> dict[Metric, tuple[Any, bool]]:
    """A column of numbers is one metric, and a column of words is a share for each word."""
    values, kinds = _present(values)
    if all(map(_is_a_number, kinds)):
        figures = arrays.floats(values)
        return {Metric(name): (figures, _named(kinds, "bool", "bool_"))} if len(arrays.known(figures)) else {}
    if not all(issubclass(kind, str) for kind in kinds) or len(words := sorted(set(values) - {None})) > most_categories:
        return {}
    codes = arrays.floats(map(({None: -1} | {word: at for at, word in enumerate(words)}).__getitem__, values))
    return {
        Metric.category_of(name, word): (arrays.each(lambda code, at=at: code == at, codes), True)
        for at, word in enumerate(words)
    }
