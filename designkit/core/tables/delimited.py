"""CSV and its cousins. The csv module drops misplaced quotation marks without a word, so cells are cut here."""

import re
from collections.abc import Iterator

from designkit.core.errors import FileError
from designkit.core.tables.cells import Rows, Source

FORMULA = re.compile(r"'*[=+\-@\t\r]")
_QUOTED = r' *"((?:[^"]++|"")*+)"'
_MOST_LINES, _MOST_CELLS_A_ROW = 200_000, 16_384


def without_empty_foot(name: str, text: str) -> str:
    """A spreadsheet may export a million rows of bare separators under the table."""
    end = text.find("\n", len(text.rstrip(",;\t| \n")))
    text = text if end < 0 else text[:end]
    if text.count("\n") >= _MOST_LINES:
        raise FileError(f"{name} has more than {_MOST_LINES:,} lines, the most that designkit reads of a table.")
    return text


def delimited_rows(source: Source, text: str) -> Rows:
    if source.separator == "\t" and '"' in text and _quotes_are_text(source, text):
        rows: Rows = ((number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1))
    else:
        rows = ((number, [cell for cell, _ in cells]) for number, cells in _cut(source, text))
    for number, cells in rows:
        yield number, [cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell for cell in cells]


def _cut(source: Source, text: str) -> Iterator[tuple[int, list[tuple[str, bool]]]]:
    """Each cell, and whether it was in quotation marks."""
    separator = source.separator
    ends = f"{re.escape(separator)}\n"
    whole, opened = re.compile(f"{_QUOTED}[ \t\xa0]*?(?=[{ends}]|\\Z)"), re.compile(f'{_QUOTED}| *"')
    bare = re.compile(f"[^{ends}]*")
    at, line = 0, 1
    while at < len(text):
        start, end = at, text.find("\n", at) % (len(text) + 1)
        if text.find('"', at, end) < 0:
            yield line, [(cell.lstrip(" "), False) for cell in text[at:end].split(separator)]
            at, line = end + 1, line + 1
            continue
        cells = []
        while at == start or text[at - 1 : at] == separator:
            if found := whole.match(text, at):
                cells.append((found[1].replace('""', '"'), True))
            else:
                if (quote := opened.match(text, at)) and (quote[1] is None or re.search(f"[{ends}]", quote[1])):
                    raise FileError(
                        f"{source}, row {line}: a quotation mark opens a cell and nothing closes it at the cell's end. "
                        "Put the whole cell in quotation marks, and double those inside it."
                    )
                found = bare.match(text, at)
                assert found
                cells.append((found[0].lstrip(" "), False))
            at = found.end() + 1
            if len(cells) > _MOST_CELLS_A_ROW:
                raise FileError(f"{source}, row {line} has more than {_MOST_CELLS_A_ROW:,} cells.")
        yield line, cells
        line += text.count("\n", start, at)


def _quotes_are_text(source: Source, text: str) -> bool:
    """Excel puts some cells of a tab-separated file in quotation marks. Google Sheets never does."""
    quoted: list[tuple[int, str]] = []
    loose = False
    try:
        for number, cells in _cut(source, text):
            quoted += [(number, cell) for cell, was_quoted in cells if was_quoted]
            loose = loose or any('"' in cell for cell, was_quoted in cells if not was_quoted)
    except FileError:
        return not _surely_quoted(quoted)
    if any("\t" in cell and "\n" in cell for _, cell in quoted):  # It has swallowed rows.
        return True
    if _surely_quoted(quoted) or not quoted:
        return False
    if not loose:
        number, cell = quoted[0]
        source.cautions.append(
            f'{source}, row {number}: the quotation marks round "{cell:.40}" were taken off. '
            "If they are part of the text, save the table as .xlsx or CSV."
        )
    return loose


def _surely_quoted(quoted: list[tuple[int, str]]) -> bool:
    return any(number == 1 or '"' in cell or ("\n" in cell) != ("\t" in cell) for number, cell in quoted)
