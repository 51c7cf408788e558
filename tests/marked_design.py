"""A design in which all that is private says MARK, and a way to search a file through each layer of its packing."""

import base64
import binascii
import importlib.util
import io
import re
import sys
import zipfile
import zlib

import openpyxl
from PIL import Image

ROWS = [
    ("Name", "Cost", "Points", "Chance", "Copies", "Picture", "Designer notes", "Artist fee", "Bonus", "Status"),
    ("Lamp", 1, 1, 0.25, 6, "art/lamp.png", "MARKNOTE too cheap", "MARKFEE 300", 0, "MARKSTATUS"),
    ("MARKDRAFT", 9, 9, 0.5, 0, None, "MARKNOTE not yet", "MARKFEE none", 0, "MARKSTATUS"),
    ("Rope", 2, 3, 0.5, 4, None, None, "MARKFEE 200", 1, "MARKSTATUS"),
    ("Spark", 0, 2, 1, 0, None, None, "MARKFEE 100", 0, "MARKSTATUS"),
]
RULES = '''
from pathlib import Path
import designkit as dk

HERE = Path(__file__).parent
UNUSED = "MARKCONSTANT"
OMENS = [{"sign": "crow", "notes": "MARKOMEN"}, {"sign": "owl", "notes": ""}]

class Pack(dk.State):
    deck: list = dk.hidden()
    taken: list
    last: dict

class Embers(dk.Game):
    """Take two cards each."""

    goal = dk.rule(4, "Cards to take", between=(2, 6))
    cards = dk.rule(HERE / "deck.xlsx", "The cards", read=dk.Schema.of(HERE / "deck.xlsx"))

    def setup(self, dealer):
        """MARKDOCSTRING"""
        deck = [row["Name"] for row in self.cards for _ in range(row["Copies"])]  # MARKCODECOMMENT
        return Pack(deck=deck, taken=[[], []], last={})

    def moves(self, state):
        return ["draw", "spark"]

    def play(self, state, move, dealer):
        name = "Spark" if move == "spark" else dealer.draw(state.deck)
        state.last = dict(next(row for row in self.cards if row["Name"] == name))
        state.taken[state.seat].append(name)
        self.end_turn(state)
        if sum(map(len, state.taken)) == self.goal:
            worth = {row["Name"]: row["Points"] + row["Bonus"] for row in self.cards}
            scores = [sum(map(worth.get, cards)) for cards in state.taken]
            state.outcome = dk.Outcome.highest(dealer.choose([omen["sign"] for omen in OMENS]), scores)

    def board(self, state):
        return dk.draw.picture(100, 40, dk.draw.text(50, 20, ", ".join(state.taken[0])))
'''


def write_deck(folder, rows=ROWS):
    book = openpyxl.Workbook()
    book.active.title = "MARKTAB"
    for row in [("MARKTITLE draft 3",), (), *rows]:
        book.active.append(row)
    for cell in book.active["D"][3:]:
        cell.number_format = "0%"
    book.active.column_dimensions["H"].hidden = book.active.column_dimensions["I"].hidden = True
    book.create_sheet("MARKSHEET contract").sheet_state = "hidden"
    book.save(folder / "deck.xlsx")


def write_design(parent, rules=RULES):
    """Returns the game's class."""
    (folder := parent / "MARKFOLDER of mine").joinpath("art").mkdir(parents=True)
    Image.new("RGB", (9, 9), "blue").save(folder / "art" / "lamp.png")
    write_deck(folder)
    (folder / "embers.py").write_text(rules)
    spec = importlib.util.spec_from_file_location("embers", folder / "embers.py")
    module = sys.modules["embers"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Embers


def layers(content):
    yield content
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from layers(archive.read(name))
        return
    # The libraries that a page carries hold none of the design, and are large.
    own = re.sub(rb'<script type="text/plain" (data-file|id)=.*?</script>', b"", content)
    streams = re.findall(rb"stream\r?\n(.*?)endstream", own, re.DOTALL)
    for packed in re.findall(rb"[A-Za-z0-9+/]{24,}={0,2}", own):
        try:
            streams.append(base64.b64decode(packed))
        except binascii.Error:
            continue
    for stream in streams:
        try:
            yield from layers(zlib.decompressobj(47).decompress(stream))
        except zlib.error:
            yield from layers(stream) if len(stream) < len(content) else ()


def marks_in(file):
    return {mark.decode() for layer in layers(file.read_bytes()) for mark in re.findall(rb"MARK[A-Z]+", layer)}


def holds(file, words):
    return any(words.encode() in layer for layer in layers(file.read_bytes()))
