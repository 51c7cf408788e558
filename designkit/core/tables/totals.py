"""Rows that add up the others, and so are no components. A total is known by its name and by its figures."""

import re
from collections.abc import Collection
from decimal import Decimal

from designkit.core.cautions import caution
from designkit.core.tables.body import MOST_TOTALS, Body
from designkit.core.tables.cells import merged_from, nature_of
from designkit.core.tables.columns import amount_in, folded, tidy
from designkit.core.tables.headers import Header
from designkit.core.tables.report import spans

_TOTAL = re.compile(r"(grand |sub-? ?)?totals?( cards| count)?|sum|average|avg|mean")
_LIKE_A_TOTAL = re.compile(
    r"\b((sub)?tota(ls?|le|al|ux)|sum(me|a|ma)?|somme|(ins)?gesamt\w*|average|avg|overall|altogether|in all)\b"
    r"|^((all|number of|no\.? of|# of) )?(cards|tiles|pieces|tokens)( (in|per) .*)?$|^(deck|card|tile) (size|count)$"
    r"|^(all|count|deck|σ|合計|合计|итого|всего)$"
)
"""These may also be a card's name, as "Total Recall" is."""
_FEWEST_FOR_A_SUM = 3
"""Among fewer rows, the last is too often their sum by chance."""


def _sums_up(figure: Decimal, amounts: list[Decimal], label: str) -> bool:
    """Whether it is their sum or their mean, to the places that it shows."""
    places = min(0, int(figure.as_tuple().exponent))
    slack = max(Decimal(10) ** places / 2 if places else Decimal(0), Decimal("1e-9"))
    sums = [] if label in ("average", "avg", "mean") else [sum(amounts, Decimal()), sum(map(abs, amounts), Decimal())]
    is_mean = _TOTAL.fullmatch(label) or re.search(r"\b(average|avg)\b", label)
    means = [sum(amounts, Decimal()) / len(amounts)] if is_mean and amounts else []
    return bool(amounts) and any(abs(abs(figure) - abs(right)) <= slack for right in sums + means)


class _Sheet:
    def __init__(self, header: Header, body: Body, numeric: Collection[str]) -> None:
        self.source, self.body, self.numeric = header.source, body, numeric
        self.words = {
            number: [
                folded(tidy(cell)).rstrip(":. ") for name, cell in cells.items() if name not in numeric and tidy(cell)
            ]
            for number, cells in body.rows.items()
        }
        self.amounts = {
            number: {name: amount for name in numeric if (amount := amount_in(tidy(cells.get(name, "")))) is not None}
            for number, cells in body.rows.items()
        }

    def labels(self, pattern: re.Pattern[str], whole: bool) -> dict[int, str]:
        if whole:
            return {
                number: found[0]
                for number, texts in self.words.items()
                if (found := list(filter(pattern.fullmatch, texts)))
            }
        return {
            number: texts[0]
            for number, texts in self.words.items()
            if texts and len(texts[0]) < 40 and pattern.search(texts[0])
        }

    def agreeing(self, number: int, group: list[int], label: str) -> int:
        """How many of the row's figures add up the group's. A spreadsheet counts a merged cell once."""
        count = 0
        for name, figure in self.amounts[number].items():
            filled = [other for other in group if name in self.amounts[other]]
            unmerged = [other for other in filled if not merged_from(self.body.rows[other][name])]
            count += any(
                _sums_up(figure, [self.amounts[other][name] for other in rows], label) for rows in (filled, unmerged)
            )
        return count

    def is_a_real_sum(self, number: int, group: list[int], fewest: int) -> bool:
        """Whether a figure is the sum of at least that many others, and not of zeros."""
        columns = {name: [self.amounts[other].get(name, Decimal()) for other in group] for name in self.amounts[number]}
        return any(
            sum(map(bool, column)) >= fewest
            and self.amounts[number][name]
            and _sums_up(self.amounts[number][name], column, "")
            for name, column in columns.items()
        )

    def has_gaps(self, number: int, others: list[int]) -> bool:
        """Whether it lacks a cell that every other row has."""
        rows = self.body.rows
        empty = [name for name in rows[others[0]] if not tidy(rows[number].get(name, ""))] if others else []
        return any(all(tidy(rows[other].get(name, "")) for other in others) for name in empty)

    def leave_out(self, number: int, why: str = "a total") -> None:
        del self.body.rows[number]
        self.body.left_out[number] = why

    def act_on(self, number: int, verdict: str, label: str) -> None:
        place = f"{self.source}, row {number}"
        if verdict == "doubtful total":
            caution(f"{place} is left out as a total of the other rows. If it is a component, give it another name.")
        elif verdict == "doubtful component":
            caution(f"{place} is called {label}, but does not add up, so it is kept. If it is a total, delete it.")
        if verdict.endswith("total"):
            self.leave_out(number)


def _verdict(label: str, agreeing: int, figures: int, at_the_foot: bool, bare: bool) -> str:
    """`bare` is whether the label is the row's only text."""
    if "total" in label:
        if agreeing and (agreeing == figures or at_the_foot):
            return "total" if agreeing == figures and (at_the_foot or "sub" in label) else "doubtful total"
        return "doubtful component" if bare or at_the_foot else "component"
    if agreeing and at_the_foot and (bare or not label):  # "Sum" and "Mean" are fair names for cards.
        return "doubtful total"
    return "doubtful component" if label and at_the_foot and bare and figures and label != "mean" else "component"


def _loose_verdict(sheet: _Sheet, number: int, label: str, groups: list[list[int]], at_the_foot: bool) -> str:
    """Of a name such as "Deck total", which needs more proof than "Total" does."""
    figures, above = sheet.amounts[number], groups[0]
    agreeing = max(sheet.agreeing(number, group, label) for group in groups)
    if not at_the_foot:
        sums = any(sheet.is_a_real_sum(number, group, 2) for group in groups)
        return "doubtful total" if sums and (agreeing == len(figures) or sheet.has_gaps(number, above)) else "component"
    if agreeing or (list(figures.values()) == [len(above)] and len(sheet.words[number]) == 1):
        return "doubtful total"
    return "doubtful component" if len(sheet.words[number]) == 1 or sheet.has_gaps(number, above) else "component"


def _leave_out_named(sheet: _Sheet, labels: dict[int, str], loose: Collection[int]) -> None:
    rows, since = sheet.body.rows, 0
    last_plain, closing = max(rows.keys() - labels.keys(), default=0), 0
    for number, label in sorted(labels.items()):
        others = [other for other in rows if other < number or (other > number and other not in labels)]
        above = [other for other in others if other < number]
        groups = [above, [other for other in above if other > since], others] if above else [others]
        if number in loose:
            verdict = _loose_verdict(sheet, number, label, groups, number > last_plain)
        else:
            agreeing = max(sheet.agreeing(number, group, label) for group in groups)
            figures, bare = len(sheet.amounts[number]), len(sheet.words[number]) == 1
            verdict = _verdict(label, agreeing, figures, number > last_plain, bare)
            if "total" in label and bare and agreeing and verdict == "doubtful component":
                verdict = "doubtful total"
        if verdict.endswith("total"):
            of_all_above = bool(above) and sheet.agreeing(number, above, label) > 0
            whole = number not in loose or re.search(r"\b(deck|cards?|tiles?|all|grand|overall)\b|gesamt", label)
            if of_all_above and whole and "sub" not in label:
                closing = closing if closing and closing > above[-1] else number
            elif above and above[-1] > closing:
                closing = 0
            since = number
        sheet.act_on(number, verdict, label)
    under = [number for number in rows if number > closing] if closing else []
    if under:
        caution(
            f"{sheet.source}: what is under the total in row {closing} is left out (row {spans(under)}). "
            "If that holds components, move the total below them, or call it a subtotal."
        )
    for number in under:
        sheet.leave_out(number, "under the total")


def _look_at_the_last_row(sheet: _Sheet) -> None:
    """Whatever it is called, it may add up the rest."""
    *above, last = sheet.body.rows
    if sheet.has_gaps(last, above) and sheet.is_a_real_sum(last, above, 2):
        caution(
            f"{sheet.source}, row {last} is left out as a total of the other rows. If it is a component, fill in its "
            "empty cells, or move it up."
        )
        sheet.leave_out(last)
    elif sheet.is_a_real_sum(last, above, _FEWEST_FOR_A_SUM) and 2 * sheet.agreeing(last, above, "") >= len(
        sheet.amounts[last]
    ):
        caution(
            f'{sheet.source}, row {last} adds up the rows above it, and is kept. If it is a total, call it "Total". '
            "If it is a component, move it up to end this warning."
        )


def _leave_out_of_data(sheet: _Sheet) -> None:
    """Data is what was saved of a table, so only the plainest total is left out."""
    for number, label in list(sheet.labels(_TOTAL, whole=True).items())[:MOST_TOTALS]:
        above = [other for other in sheet.body.rows if other < number]
        if label in ("total", "totals") and 0 < sheet.agreeing(number, above, "") == len(sheet.amounts[number]):
            sheet.leave_out(number)


def leave_out_totals(header: Header, body: Body, numeric: Collection[str]) -> None:
    """A doubtful one is warned of, whether it is kept or not."""
    if not body.rows:
        return
    sheet, last = _Sheet(header, body, numeric), max(body.rows)
    if "data" in map(nature_of, header.cells):
        _leave_out_of_data(sheet)
        return
    labels = sheet.labels(_TOTAL, whole=True)
    if len(body.rows) > 2 and [number for number, words in sheet.words.items() if not words] == [last]:
        labels[last] = ""
    loose = {
        number: label
        for number, label in sheet.labels(_LIKE_A_TOTAL, whole=False).items()
        if number not in labels and sheet.amounts[number]
    }
    if len(labels) + len(loose) <= MOST_TOTALS:
        _leave_out_named(sheet, labels | loose, loose)
    if last in body.rows and last not in labels | loose and len(body.rows) > 2:
        _look_at_the_last_row(sheet)
