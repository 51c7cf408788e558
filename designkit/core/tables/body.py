"""Which of the rows under a header are components, and which are comments and headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.tables.cells import merged_from, nature_of
from designkit.core.tables.columns import Column, tidy
from designkit.core.tables.headers import Header

MOST_ROWS = 10_000
MOST_TOTALS = 200
COMMENT = re.compile("'*# ")
Cells = dict[str, str]
"""A row's cells by column."""


class Body(NamedTuple):
    rows: dict[int, Cells]
    left_out: dict[int, str]
    """Why, by row."""
    unused: set[int]
    """The places of the other columns that hold anything."""


def _why_not_a_component(header: Header, number: int, cells: list[str]) -> str | None:
    used = [cell for name, cell in zip(header.named, cells, strict=False) if name and tidy(cell)]
    own = [cell for cell in used if not merged_from(cell)]
    if not used:
        return "nothing in the columns read"
    if cells == header.cells:
        return "the header again"
    if not own:
        return "merged with another row"
    if len(used) > 1 and len(own) == 1 and all(merged_from(cell) != "above" for cell in used):
        return "a heading across the columns"
    if cells[0].startswith("# ") and nature_of(cells[0]) != "data" and (len(used) == 1 or header.source.is_file):
        if len(used) > 1:
            caution(
                f'{header.source}, row {number} begins with "# ", so it is left out as a comment. '
                "To keep it, begin it with '# instead."
            )
        return "a comment"
    return None


def body_under(header: Header, columns: Sequence[Column]) -> Body:
    source, width = header.source, len(header.cells)
    body = Body({}, dict.fromkeys(header.above, "above the header"), set())
    overlong = []
    for number, cells in header.rows:
        if not "".join(cells).strip():
            continue
        if why := _why_not_a_component(header, number, cells):
            body.left_out[number] = why
            continue
        if len(body.rows) == MOST_ROWS + MOST_TOTALS:
            raise too_long(source)
        if len(cells) > width and not source.sheet:
            if "".join(cells[width:]).strip():
                raise FileError(
                    f"{source}, row {number} has more cells than the header. Put quotation marks round a list."
                )
            overlong.append(number)
        if source.is_file and cells[0].startswith("'") and COMMENT.match(cells[0]):
            cells = [cells[0][1:], *cells[1:]]
        body.rows[number] = {name: cell for name, cell in zip(header.named, cells, strict=False) if name}
        body.unused.update(at for at, cell in enumerate(cells) if cell.strip() and not any(header.named[at : at + 1]))
    last_is_needed = any(column.name == header.named[-1] and column.default is None for column in columns)
    # A separator at the end of every row is a habit. On some alone, it may be an empty last cell that was pushed along.
    if overlong and not last_is_needed and not len(overlong) == len(body.rows) > 1:
        caution(
            f"{source}, row {overlong[0]} has more cells than the header, so its cells may be in the wrong columns. "
            "Put quotation marks round a list, or take the last separator off."
        )
    return body


def too_long(source: str) -> FileError:
    return FileError(f"{source} has more than {MOST_ROWS:,} rows, the most that a table may have.")
