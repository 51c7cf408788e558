"""What the rows of a table cost, and which are alike."""

from collections.abc import Sequence

from designkit.draw.decks import HEADINGS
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

    def nearest(self, name: str, among: Sequence[str]) -> list[str]:
        """The others, the likest first."""
        own = self._rows[name]

        def distance(other: str) -> float:
            row, ranges = self._rows[other], self._ranges.items()
            return sum(abs(own[at] - row[at]) / reach if reach else 0.5 * (own[at] != row[at]) for at, reach in ranges)

        return sorted((other for other in among if other != name), key=distance)
