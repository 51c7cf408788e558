"""What calamine does not tell of a workbook's sheets.

It reads errors and uncalculated formulas as empty cells, knows no formats, formulas or hidden cells, and sets
memory aside for every cell up to the farthest, which for one stray cell can end the process.
"""

import dataclasses
import io
import posixpath
import re
from xml.etree import ElementTree
from zipfile import ZipFile

from designkit.sheets.cells import MOST_COLUMNS, Cell, letters
from designkit.sheets.columns import ERROR
from designkit.sheets.numbers import formatted

Spot = tuple[int, int]
"""Row and column, from 0."""
MOST_SHEET_ROWS = 100_000


@dataclasses.dataclass
class Survey:
    last_row: Spot = (0, 0)
    last_column: Spot = (0, 0)
    missed: dict[Spot, Cell] = dataclasses.field(default_factory=dict)
    merges: list[tuple[Spot, Spot]] = dataclasses.field(default_factory=list)
    hidden_rows: set[int] = dataclasses.field(default_factory=set)
    hidden_columns: set[int] = dataclasses.field(default_factory=set)
    shows: dict[Spot, str | None] = dataclasses.field(default_factory=dict)
    sums: set[Spot] = dataclasses.field(default_factory=set)
    blank_formula: Spot | None = None

    def reach(self, row: int, column: int) -> None:
        self.last_row = max(self.last_row, (row, column))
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


def _sums_its_column(formula: str, column: int) -> bool:
    """As SUM(B2:B9) does in column B, or the SUBTOTAL(109,[cost]) of an Excel table's own row of totals."""
    own, text = letters(column), re.sub(r"[=$ ]|\[?\.|(?<=\d)\]", "", formula.upper().replace("OF:", ""))
    pattern = rf"(SUM|SUMPRODUCT|SUBTOTAL|AVERAGE|COUNTA?)\((.*[,;])?{own}(\d+):{own}(?!\3\b)\d+([,;].*)?\)"
    return bool(re.fullmatch(rf"{pattern}|SUBTOTAL\(\d+,\w*\[[^@\[]*\]?\)", text))


def _number_formats(styles: bytes) -> list[str]:
    """By the number of a cell's style."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    tree = ElementTree.fromstring(styles)
    codes = BUILTIN_FORMATS | {
        int(each.attrib["numFmtId"]): each.get("formatCode") for each in tree.iterfind("{*}numFmts/*")
    }
    return [codes.get(int(each.get("numFmtId", 0))) or "General" for each in tree.iterfind("{*}cellXfs/*")]


def survey_xlsx(archive: ZipFile, title: str) -> Survey:
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book = ElementTree.fromstring(archive.read(parts["xl/workbook.xml"]))
    links = ElementTree.fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = {facts["name"]: facts for facts in map(_facts, book.iterfind(".//{*}sheet"))}
    part = posixpath.normpath(posixpath.join("xl", targets[sheets[title]["id"]])).lstrip("/").lower()
    # Programs that cannot calculate ask for this, and some put 0 for every formula's result.
    awaits = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    codes = dict(enumerate(_number_formats(archive.read(parts["xl/styles.xml"])) if "xl/styles.xml" in parts else ()))
    survey, row, zeros, calculated = Survey(), -1, {}, False
    with archive.open(parts.get(part) or parts[part.removeprefix("xl/")]) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("mergeCell"):
                first, _, last = element.get("ref", "").partition(":")
                survey.merges.append((_spot(first), _spot(last or first)))
            is_hidden = element.get("hidden") in ("1", "true") or element.get("width") == "0"
            if is_hidden and _local(element.tag) == "col":
                survey.hidden_columns.update(
                    range(MOST_COLUMNS)[int(element.attrib["min"]) - 1 : int(element.attrib["max"])]
                )
            if _local(element.tag) != "row":
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            if is_hidden:
                survey.hidden_rows.add(row + 1)
            for cell in element:
                row, column = _spot(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
                if not len(cell):
                    continue
                survey.reach(row, column)
                inner = {_local(child.tag): child.text or "" for child in cell}
                code = codes.get(int(cell.get("s", 0)), "General")
                if code != "General" and cell.get("t", "n") == "n" and inner.get("v"):
                    survey.shows[row, column] = formatted(float(inner["v"]), code)
                if "f" in inner and _sums_its_column(inner["f"], column):
                    survey.sums.add((row, column))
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
    surveys, survey, row, column = {}, Survey(), 0, 0
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("}table"):
                surveys[_facts(element).get("name", "")], survey, row, column = survey, Survey(), 0, 0
            elif element.tag.endswith("}table-column"):
                start, column = column, column + int(_facts(element).get("number-columns-repeated", 1))
                if _facts(element).get("visibility", "visible") != "visible":
                    survey.hidden_columns.update(range(MOST_COLUMNS)[start:column])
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
        if "error" in kinds or ("formula" in facts and ERROR.fullmatch(shown)):
            fault = Cell(shown or "#VALUE!", "error")
        elif shown and not kinds:  # A spreadsheet shows this text, though its cell does not say that it is text.
            survey.reach(row + height - 1, column + width - 1)
            fault = Cell(shown)
        elif "formula" in facts and not len(cell) and not any(name.endswith("value") for name in facts):
            fault = Cell(facts["formula"].removeprefix("of:"), "formula")
        if _sums_its_column(facts.get("formula", ""), column):
            survey.sums.add((row, column))
        if (fault or shown and "value" in facts) and survey.area <= MOST_SHEET_ROWS * 50:
            spots = [(row + y, column + x) for y in range(height) for x in range(width)]
            survey.shows |= dict.fromkeys(spots, shown)
            survey.missed |= dict.fromkeys(spots, fault) if fault else {}
        column += width
    return height


def survey_xls(content: bytes) -> dict[str, Survey]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    surveys = {}
    for sheet in book.sheets():
        survey = surveys[sheet.name] = Survey()
        survey.hidden_rows = {row + 1 for row, facts in sheet.rowinfo_map.items() if facts.hidden}
        survey.hidden_columns = {at for at, facts in sheet.colinfo_map.items() if facts.hidden or not facts.width}
        for row, cells in enumerate(sheet.get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    survey.reach(row, column)
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    survey.missed[row, column] = Cell(xlrd.error_text_from_code.get(cell.value, "#N/A"), "error")
                elif cell.ctype == xlrd.XL_CELL_NUMBER:
                    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    survey.shows[row, column] = formatted(cell.value, code or "General")
                elif cell.ctype == xlrd.XL_CELL_TEXT and not cell.value:
                    survey.blank_formula = row, column
    return surveys
