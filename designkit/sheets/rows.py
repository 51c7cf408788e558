"""Which of the rows under a header are components. Each of the others is left out for a stated reason."""

import re
from collections.abc import Container
from decimal import Decimal
from itertools import pairwise

from designkit.base.cautions import caution
from designkit.base.errors import FileError
from designkit.sheets.cells import Cell, folded, merged_from, nature_of, tidy
from designkit.sheets.columns import TRUTH_WORDS
from designkit.sheets.headers import Header
from designkit.sheets.headings import heads
from designkit.sheets.numbers import amount_in
from designkit.sheets.report import spans

MOST_ROWS, _MOST_TOTALS = 10_000, 200
_TOTAL = re.compile(r"(.+ )?((sub-?)?total[es]?|(zwischen)?summe|gesamt|итого|合計|合计)( cards| count| copies)?")
_LIKE_A_TOTAL = re.compile(r"\b((sub)?totals?|sum|average|avg|overall|in deck|deck size|(of|all) cards)\b")


class Body:
    """The rows under a header, each as wide as it. `is_data` says that every one is a component."""

    def __init__(self, header: Header, optional: Container[str] = (), is_data: bool = False) -> None:
        """`optional` are the columns that the designer has said may be empty."""
        self.header, self.place, width = header, header.grid.place, len(header.headings)
        self.headed = [at for at, heading in enumerate(header.headings) if heading]
        self.left_out = {number: "above the header" for number in header.grid.rows if number < header.number}
        below = {number: cells for number, cells in header.grid.rows.items() if number > header.number}
        self.rows = {number: cells + [""] * (width - len(cells)) for number, cells in below.items()}
        if not is_data and len(self.rows) <= 2 * MOST_ROWS:
            self._leave_out_layout()
            self._leave_out_totals()
            self._leave_out_spares(optional)
            self._leave_out_units()
        if len(self.rows) > MOST_ROWS:
            raise FileError(f"{self.place} has more than {MOST_ROWS:,} rows, the most that a table may have.")
        if not self.rows:
            raise FileError(f"{self.place} has a header and no rows under it.")

    def column(self, at: int | None) -> dict[int, str]:
        return {number: "" if at is None else cells[at] for number, cells in self.rows.items()}

    def _leave_out(self, number: int, why: str, warning: str = "") -> None:
        del self.rows[number]
        self.left_out[number] = why
        if warning:
            caution(f"{self.place}, row {number} is left out as {why}. {warning}")

    def _leave_out_layout(self) -> None:
        width, overlong = len(self.header.headings), []
        for number, cells in list(self.rows.items()):
            used = [cells[at] for at in self.header.places.values() if tidy(cells[at])]
            own = [cell for cell in used if not merged_from(cell)]
            if not own:
                self._leave_out(number, "merged with another row" if used else "nothing in the columns read")
            elif cells == self.header.grid.rows[self.header.number]:
                self._leave_out(number, "the header again")
            elif len(own) == 1 < len(used) and "above" not in map(merged_from, used):
                self._leave_out(number, "a heading across the columns")
            elif cells[0].startswith("# ") and not isinstance(cells[0], Cell):  # A Cell came after an apostrophe.
                self._leave_out(number, "a comment", "To keep it, begin it with '# instead." * (len(used) > 1))
            elif len(cells) > width and self.header.grid.separator:
                overlong.append(number)
                if "".join(cells[width:]).strip():
                    raise FileError(f"{self._overlong(number)}.")
        if 0 < len(overlong) < len(self.rows):  # A separator at the end of every row is only a habit.
            caution(f"{self._overlong(overlong[0])}, or take the last separator off.")

    def _overlong(self, number: int) -> str:
        return f"{self.place}, row {number} has more cells than the header. Put quotation marks round a list"

    def _words(self, number: int) -> dict[int, str]:
        """A row's cells that are not numbers, nor the designer's notes."""
        public = (at for at in self.headed if not (at and heads("notes", self.header.headings[at])))
        cells = {at: tidy(self.rows[number][at]) for at in public if nature_of(self.rows[number][at]) != "formula"}
        return {at: folded(text).rstrip(":") for at, text in cells.items() if text and amount_in(text) is None}

    def _adds_up(self, number: int, others: list[int], fewest: int = 1) -> bool:
        """Whether one of its numbers is the sum of `fewest` or more of theirs, and each of the rest a sum or a mean."""
        sums = []
        for at in self.headed:
            if (figure := amount_in(tidy(self.rows[number][at]))) is None:
                continue
            cells = [self.rows[other][at] for other in others]
            amounts = [each for cell in cells if not merged_from(cell) and (each := amount_in(tidy(cell))) is not None]
            total, rounding = sum(amounts, Decimal()), Decimal(10) ** min(0, int(figure.as_tuple().exponent)) / 2
            sums.append(abs(figure - total) < 1e-9 and sum(map(bool, amounts)) >= fewest)
            if abs(figure - total) >= 1e-9 and not (amounts and abs(figure - total / len(amounts)) <= rounding):
                return False
        return any(sums)

    def _leave_out_totals(self) -> None:
        summing = {number for number, at in self.header.grid.sums if at in self.headed}
        since, last, looked_at = 0, max(self.rows, default=0), 0
        for number in list(self.rows):
            label, *more = list(self._words(number).values()) or [""]
            is_named = bool(_TOTAL.fullmatch(label))
            is_like = is_named or bool(_LIKE_A_TOTAL.search(label))
            if not (is_like or number in summing or number == last) or (looked_at := looked_at + 1) > _MOST_TOTALS:
                continue
            above = [other for other in self.rows if other < number]
            groups = [above or list(self.rows)[1:], [other for other in above if other > since]]
            adds_up = any(self._adds_up(number, group, 1 if is_like else 2) for group in groups)
            has_id = any(heads("id", self.header.headings[at]) and self.rows[number][at] for at in self.headed)
            if number in summing and (is_like or not more):
                self._leave_out(number, "a total", "A formula in it sums its column." * (not is_like and bool(label)))
            elif adds_up and not more and not has_id and (is_named or not label and all(map(self._words, above))):
                self._leave_out(
                    number,
                    "a total",
                    "If it is a card, give it some text or another name.",
                )
            elif (
                number in summing
                or (is_like and (adds_up or not more and (is_named or number == last)))
                or (not more and self._adds_up(number, above, 3))
            ):
                caution(
                    f"{self.place}, row {number} looks like a total, but is kept as a card. If it is one, delete it."
                )
            since = since if number in self.rows else number

    def _name_column(self) -> int | None:
        """The one that says so, or else the first that is not an id, if it holds words."""
        headings = self.header.headings
        if named := [at for at in self.headed if heads("name", headings[at])]:
            return named[0]
        at = next((at for at in self.headed if not heads("id", headings[at])), self.headed[0])
        is_words = all(amount_in(tidy(cell)) is None for cell in self.column(at).values())
        return at if is_words and not heads("text", headings[at]) and not heads("notes", headings[at]) else None

    def _is_serial(self, at: int) -> bool:
        numbers = [re.search(r"\d{1,9}$", cell.strip()) for cell in self.column(at).values() if cell.strip()]
        return all(a and b and int(b[0]) == int(a[0]) + 1 for a, b in pairwise(numbers)) and len(numbers) > 2

    def _leave_out_spares(self, optional: Container[str]) -> None:
        at, headings = self._name_column(), self.header.headings
        name = next((name for name, place in self.header.places.items() if place == at), None)
        nameless = [number for number, cell in self.column(at).items() if not tidy(cell)]
        if name is None or folded(name) in optional or len(nameless) in (0, len(self.rows)):
            return
        counting = ("id", "count")
        telling = [at for at in self.headed if not any(heads(kind, headings[at]) for kind in counting)]
        telling = [at for at in telling if not self._is_serial(at)]
        spare = [number for number in nameless if not any(_says_something(self.rows[number][at]) for at in telling)]
        for number in spare:
            self._leave_out(number, "only a number or a count")
        if spare:
            caution(
                f"{self.place}: {'rows' if spare[1:] else 'row'} {spans(spare)} {'are' if spare[1:] else 'is'} left out, "
                "having no name and only a number or a count. "
                f'Delete such rows, or to keep them, declare dk.Column("{name}", default="").'
            )
        if kept := [number for number in nameless[:20] if number in self.rows and not self._could_be_units(number)]:
            caution(f'{self.place}, row {kept[0]}, column "{name}": this cell is empty, so a card has no name.')

    def _could_be_units(self, number: int) -> bool:
        """Whether it is the first row, and holds nothing but words over columns of numbers."""
        if number != next(iter(self.rows)):
            return False
        words, filled = self._words(number), [at for at in self.headed if tidy(self.rows[number][at])]
        under = [[text for cell in list(self.column(at).values())[1:] if (text := tidy(cell))] for at in filled]
        return list(words) == filled and all(texts and None not in map(amount_in, texts) for texts in under)

    def _leave_out_units(self) -> None:
        if self.rows and self._could_be_units(first := next(iter(self.rows))):
            self._leave_out(first, "a row of units", "If it is a card, give it a name.")


def _says_something(cell: str) -> bool:
    """A formula that was filled down leaves 0, FALSE, an error, or bare punctuation such as "()"."""
    text = tidy(cell)
    is_nothing = amount_in(text) == 0 or TRUTH_WORDS.get(text.casefold()) is False or nature_of(cell) == "error"
    return not is_nothing and bool(text.strip("()[]{}-–—/:.,; "))
