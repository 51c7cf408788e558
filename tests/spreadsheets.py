"""Small spreadsheets, written as a test needs them."""

import zipfile
from pathlib import Path

import openpyxl
from pig import Pig

import designkit as dk


def text(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return name


def book(name, merges=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merges:
        sheet.merge_cells(cells)
    workbook.save(name)
    return name


def hidden(name, *columns):
    """The workbook with those columns of its first sheet hidden."""
    workbook = openpyxl.load_workbook(name)
    for column in columns:
        workbook.worksheets[0].column_dimensions[column].hidden = True
    workbook.save(name)
    return name


def rewritten(name, old, new):
    """The workbook with its XML changed, into something that another program writes."""
    with zipfile.ZipFile(name) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    assert any(old in data for data in parts.values())
    with zipfile.ZipFile(name, "w") as archive:
        for part, data in parts.items():
            archive.writestr(part, data.replace(old, new))
    return name


def deck(anchor=2, *more):
    return book("deck.xlsx", Cards=[["name", "cost"], ["Anchor", anchor], ["Buoy", 5], *more])


def market():
    """A game whose `spent` is the sum of the costs in deck.xlsx."""

    class Market(Pig):
        goal: int = 10
        cards: object = dk.rule("deck.xlsx", read=dk.Schema.of("deck.xlsx"))

        def metrics(self, state):
            return {"spent": sum(row["cost"] for row in self.cards)}

    return Market
