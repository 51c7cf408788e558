"""Which of the rows under a header are components, and which are comments, headings and totals."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.tables.cells import merged_from, nature_of
from designkit.core.tables.columns import Column, amount_in, folded, tidy
from designkit.core.tables.headers import Header

MOST_ROWS = 10_000
_MOST_TOTALS = 200
_TOTAL = re.compile(r"(grand |sub-? ?)?totals?( cards| count)?|sum|average|avg|mean")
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
        if len(body.rows) == MOST_ROWS + _MOST_TOTALS:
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


def _sums_up(figure: Decimal, amounts: list[Decimal], label: str) -> bool:
    """Whether it is their sum or their mean, to the places that it shows."""
    places = min(0, int(figure.as_tuple().exponent))
    slack = max(Decimal(10) ** places / 2 if places else Decimal(0), Decimal("1e-9"))
    sums = [] if label in ("average", "avg", "mean") else [sum(amounts, Decimal()), sum(map(abs, amounts), Decimal())]
    means = [sum(amounts, Decimal()) / len(amounts)] if label and amounts else []
    return bool(amounts) and any(abs(abs(figure) - abs(right)) <= slack for right in sums + means)


def leave_out_totals(header: Header, body: Body, numeric: Collection[str]) -> None:
    """A total is known by its name, or its lack of one, and by adding up. A doubtful one is warned of."""
    words = {
        number: [folded(tidy(cell)).rstrip(":. ") for name, cell in cells.items() if name not in numeric and tidy(cell)]
        for number, cells in body.rows.items()
    }
    labels = {number: found[0] for number, texts in words.items() if (found := list(filter(_TOTAL.fullmatch, texts)))}
    last = max(body.rows, default=0)
    if header.source.is_file and len(words) > 2 and [number for number in words if not words[number]] == [last]:
        labels[last] = ""
    if not labels or len(labels) > _MOST_TOTALS:
        return
    amounts = {
        number: {name: amount for name in numeric if (amount := amount_in(tidy(cells.get(name, "")))) is not None}
        for number, cells in body.rows.items()
    }
    last_plain, since = max(body.rows.keys() - labels.keys(), default=0), 0
    for number, label in labels.items():
        others = [other for other in body.rows if other < number or (other > number and other not in labels)]
        above = [other for other in others if other < number]
        groups = (above, [other for other in above if other > since]) if above else (others,)
        agreeing = max(
            sum(
                any(_sums_up(figure, column, label) for column in _figures_under(name, group, amounts, body))
                for name, figure in amounts[number].items()
            )
            for group in groups
        )
        verdict = _verdict(label, agreeing, len(amounts[number]), number > last_plain, len(words[number]) == 1)
        if not header.source.is_file:  # Data is what was saved of a table, so only the plainest total is left out.
            plain_total = label in ("total", "totals") and above and _adds_up(amounts, number, above)
            verdict = "total" if plain_total else "component"
        place = f"{header.source}, row {number}"
        if verdict == "doubtful total":
            caution(f"{place} is left out as a total of the other rows. If it is a component, give it another name.")
        elif verdict == "doubtful component":
            caution(f"{place} is called {label}, but does not add up, so it is kept. If it is a total, delete it.")
        if verdict.endswith("total"):
            del body.rows[number]
            body.left_out[number], since = "a total", number


def _figures_under(
    name: str, group: list[int], amounts: dict[int, dict[str, Decimal]], body: Body
) -> list[list[Decimal]]:
    """As the rows have them, and as a spreadsheet adds them, which counts a merged cell once."""
    filled = [number for number in group if name in amounts[number]]
    unmerged = [number for number in filled if not merged_from(body.rows[number][name])]
    return [[amounts[number][name] for number in numbers] for numbers in (filled, unmerged)]


def _adds_up(amounts: dict[int, dict[str, Decimal]], number: int, above: list[int]) -> bool:
    figures = amounts[number].items()
    return bool(figures) and all(
        _sums_up(figure, [amounts[other].get(name, Decimal()) for other in above], "") for name, figure in figures
    )


def _verdict(label: str, agreeing: int, figures: int, at_the_foot: bool, bare: bool) -> str:
    """`bare` is whether the label is the row's only text."""
    if "total" in label:
        if agreeing and (agreeing == figures or at_the_foot):
            return "total" if agreeing == figures and (at_the_foot or "sub" in label) else "doubtful total"
        return "doubtful component" if bare or at_the_foot else "component"
    if agreeing and at_the_foot and (bare or not label):  # "Sum" and "Mean" are fair names for cards.
        return "doubtful total"
    return "doubtful component" if label and at_the_foot and bare and figures and label != "mean" else "component"
