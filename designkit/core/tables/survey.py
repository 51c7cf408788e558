"""What calamine does not tell of a workbook's sheets.

It reads errors and uncalculated formulas as empty cells, knows no hidden rows and no merged cells in .ods, and sets
memory aside for every cell up to the farthest, which for one stray cell can end the process.
"""

import dataclasses
import posixpath
import re
import struct
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from designkit.core.tables.cells import Cell
from designkit.core.tables.compound_file import stream_in

Spot = tuple[int, int]
"""Row and column, from 0."""
MOST_SHEET_ROWS = 100_000
_XLS_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}


@dataclasses.dataclass
class Survey:
    last_row: Spot = (0, 0)
    last_column: Spot = (0, 0)
    missed: dict[Spot, Cell] = dataclasses.field(default_factory=dict)
    merges: list[tuple[Spot, Spot]] = dataclasses.field(default_factory=list)
    hidden_rows: set[int] = dataclasses.field(default_factory=set)
    maybe_uncalculated: Spot | None = None

    def reach(self, row: int, column: int) -> None:
        if row >= self.last_row[0]:
            self.last_row = (row, column)
        if column >= self.last_column[1]:
            self.last_column = (row, column)

    @property
    def area(self) -> int:
        return (self.last_row[0] + 1) * (self.last_column[1] + 1)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _facts(element: ElementTree.Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _spot(reference: str) -> Spot:
    name = reference.upper().replace("$", "")
    word, column = name.rstrip("0123456789"), 0
    for letter in word:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(name[len(word) :]) - 1, column - 1


def survey_xlsx(archive: ZipFile, title: str) -> Survey:
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book = ElementTree.fromstring(archive.read(parts["xl/workbook.xml"]))
    links = ElementTree.fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = {facts["name"]: facts for facts in map(_facts, book.iterfind(".//{*}sheet"))}
    part = posixpath.normpath(posixpath.join("xl", targets[sheets[title]["id"]])).lstrip("/").lower()
    # Programs that cannot calculate ask for this, and some put 0 for every formula's result.
    awaits = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    survey, row, zeros, calculated = Survey(), -1, {}, False
    with archive.open(parts.get(part) or parts[part.removeprefix("xl/")]) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("mergeCell"):
                first, _, last = element.get("ref", "").partition(":")
                survey.merges.append((_spot(first), _spot(last or first)))
            if _local(element.tag) != "row":
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            if element.get("hidden") in ("1", "true"):
                survey.hidden_rows.add(row + 1)
            for cell in element:
                row, column = _spot(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
                if not len(cell):
                    continue
                survey.reach(row, column)
                inner = {_local(child.tag): child.text or "" for child in cell}
                if cell.get("t") == "e":
                    survey.missed[row, column] = Cell(inner.get("v") or "#VALUE!", "error")
                elif "f" in inner:
                    typed = Cell(f"={inner['f']}", "formula")
                    if not inner.get("v") and cell.get("t") not in ("str", "inlineStr"):
                        survey.missed[row, column] = typed
                    elif inner.get("v") == "0":
                        zeros[row, column] = typed
                    elif inner.get("v"):
                        calculated = True
            element.clear()
    if awaits and not calculated:
        survey.missed |= zeros
    return survey


def survey_ods(archive: ZipFile) -> dict[str, Survey]:
    surveys, survey, row = {}, Survey(), 0
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("}table"):
                surveys[_facts(element).get("name", "")], survey, row = survey, Survey(), 0
            elif element.tag.endswith("}table-row"):
                row += _survey_ods_row(survey, element, row)
                element.clear()
    return surveys


def _survey_ods_row(survey: Survey, element: ElementTree.Element, row: int) -> int:
    """Returns how many rows the element stands for."""
    height, column = int(_facts(element).get("number-rows-repeated", 1)), 0
    if _facts(element).get("visibility", "visible") != "visible":
        survey.hidden_rows.update(range(row + 1, min(row + height, MOST_SHEET_ROWS) + 1))
    for cell in element:
        facts = _facts(cell)
        width = int(facts.get("number-columns-repeated", 1))
        down, across = (int(facts.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            survey.merges.append(((row, column), (row + down - 1, column + across - 1)))
        if facts.keys() & {"value-type", "formula", "value"}:
            survey.reach(row + height - 1, column + width - 1)
        shown = "".join(text for line in cell.iterfind("{*}p") for text in line.itertext())
        kinds = {value for name, value in cell.attrib.items() if _local(name) == "value-type"}
        fault = None
        if "error" in kinds or ("formula" in facts and re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|Err:\d+", shown)):
            fault = Cell(shown or "#VALUE!", "error")
        elif shown and not kinds:  # A spreadsheet shows this text, though its cell does not say that it is text.
            survey.reach(row + height - 1, column + width - 1)
            fault = Cell(shown)
        elif "formula" in facts and not len(cell) and not any(name.endswith("value") for name in facts):
            fault = Cell(facts["formula"].removeprefix("of:"), "formula")
        if fault and survey.area <= MOST_SHEET_ROWS * 50:
            survey.missed |= {(row + y, column + x): fault for y in range(height) for x in range(width)}
        column += width
    return height


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """From one beginning-of-file record to its end, passing over the charts inside."""
    depth = 0
    while True:
        kind, size = struct.unpack_from("<HH", stream, at)
        depth += (kind == 0x0809) - (kind == 0x000A)
        if depth < 1:
            return
        if depth == 1:
            yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def survey_xls(content: bytes) -> list[Survey]:
    """In the order of the sheets."""
    stream = stream_in(content, "Workbook", "Book")
    starts = [int.from_bytes(data[:4], "little") for kind, data in _records(stream, 0) if kind == 0x0085]
    return [_survey_xls_sheet(stream, start) for start in starts]


def _survey_xls_sheet(stream: bytes, start: int) -> Survey:
    formula, flag_or_error, row_format, run_of_numbers = 0x0006, 0x0205, 0x0208, 0x00BD
    numbers_and_text = (0x0203, 0x027E, 0x00FD, 0x0204, 0x00D6)
    survey, blank, calculated = Survey(), [], False
    for kind, data in _records(stream, start):
        if kind == row_format and data[12] & 0x20:
            survey.hidden_rows.add(int.from_bytes(data[:2], "little") + 1)
        elif kind in (formula, flag_or_error, run_of_numbers, *numbers_and_text):
            row, column = struct.unpack_from("<HH", data)
            survey.reach(row, int.from_bytes(data[-2:], "little") if kind == run_of_numbers else column)
            if kind == formula and data[12:14] == b"\xff\xff" and data[6] == 3:
                blank.append((row, column))
            elif kind == formula:
                calculated = True
            if kind == flag_or_error and data[7]:
                survey.missed[row, column] = Cell(_XLS_ERRORS.get(data[6], "#N/A"), "error")
            elif kind == formula and data[12:14] == b"\xff\xff" and data[6] == 2:
                survey.missed[row, column] = Cell(_XLS_ERRORS.get(data[8], "#N/A"), "error")
    # A program that cannot calculate writes the same for a formula as Excel does for one whose result is blank.
    survey.maybe_uncalculated = blank[0] if blank and not calculated else None
    return survey
