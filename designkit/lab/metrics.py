"""What a metric is, apart from what it is called."""

from collections.abc import Iterable
from typing import Literal, Self

from designkit.core.words import seat_name

Kind = Literal["figure", "seat wins", "bot wins", "category", "events"]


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
    def category_of(cls, column: str, category: str) -> Self:
        return cls(f"{column}: {category}", "category", column, category)

    def renamed(self, name: str) -> Self:
        return type(self)(name, self.kind, self.of, self.category)

    @property
    def is_wins(self) -> bool:
        return self.kind in ("seat wins", "bot wins")

    def never_came_in(self, others: Iterable["Metric"]) -> bool:
        """Whether a run that lacks it, and has those, saw it no times, rather than did not measure it."""
        return self.kind == "events" or (self.kind == "category" and bool(categories(others, self.of)))


def categories(metrics: Iterable[Metric], column: object) -> list[Metric]:
    return [metric for metric in metrics if metric.kind == "category" and metric.of == column]
