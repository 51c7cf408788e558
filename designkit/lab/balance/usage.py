"""What a table's rows are like, and what free players did with them."""

from collections import Counter
from collections.abc import Sequence

from designkit.draw.decks import HEADINGS
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.observers import Takings
from designkit.lab.balance.orders import FREE
from designkit.play.batch import listed_field
from designkit.sheets.components import Components, folded


def cost_column(table: Components) -> str | None:
    numbers = [name for name, cell in zip(table.header, table.cells[0], strict=True) if type(cell) in (int, float)]
    words = {name: folded(name).replace("_", " ").split() for name in numbers}
    return next((name for word in HEADINGS["cost"] for name in numbers if word in words[name]), None)


class Rows:
    def __init__(self, table: Components) -> None:
        title, cost = table.name_column, cost_column(table)
        self._rows = {str(row[title]): row for row in reversed(list(table))}
        self.costs: dict[str, float] = {name: row[cost] for name, row in self._rows.items()} if cost else {}
        columns = {name: [row[name] for row in self._rows.values()] for name in table.header if name != title}
        self._ranges = {
            name: (max(cells) - min(cells) or 1) if type(cells[0]) in (int, float) else 0
            for name, cells in columns.items()
        }

    def cost(self, name: str) -> float:
        return self.costs.get(name, 0)

    def nearest(self, name: str, among: Sequence[str]) -> list[str]:
        """The others, the likest first."""
        own = self._rows[name]

        def distance(other: str) -> float:
            row, ranges = self._rows[other], self._ranges.items()
            return sum(abs(own[at] - row[at]) / reach if reach else 0.5 * (own[at] != row[at]) for at, reach in ranges)

        return sorted((other for other in among if other != name), key=distance)


class Usage:
    """Of the free games so far."""

    def __init__(self, bench: Bench) -> None:
        reports = listed_field(bench.jobs[FREE].batches, "reports", bench.played(FREE))
        self.reports: list[Takings] = list(filter(None, reports))
        self.games, self._seats = len(self.reports), 1 if bench.aim.is_together else bench.game.players
        self.offered, self.taken, self.passed = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
        self.held = {name for report in self.reports for name in report.held}
        for report in self.reports:
            self.offered.update(report.offered)
            self.taken.update(report.taken)
            self.passed.update(report.passed)
        lucky = {name for report in self.reports[:50] for (_, name), (_, spread) in report.luck.items() if spread}
        self.is_dealt = not bench.taking.gains and len(lucky) > len(self.offered) / 2
        """Whether chance, and not choice, is what gives a seat most of them."""

    def a_seat(self, times: int) -> float:
        """In a game."""
        return times / max(1, self.games) / self._seats

    def copies(self, name: str) -> float:
        return self.a_seat(self.taken[name])

    def share_taken(self, name: str) -> float:
        return self.taken[name] / self.offered[name] if self.offered[name] else float("nan")
