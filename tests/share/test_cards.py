import json
import ntpath
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader
from spreadsheets import book, hidden, text
from typer.testing import CliRunner

import designkit as dk
from designkit import cli
from designkit.cli.arguments import game_named
from designkit.draw.decks import decks_of
from designkit.draw.faces import UNITS_A_MILLIMETRE, front
from designkit.draw.lettering import fitted
from designkit.export import starters
from designkit.export.card_list import wanted_from
from designkit.export.card_pages import card_pages
from designkit.export.starters import columns_taken, only_cards
from designkit.export.tabletop import sheet_shape
from designkit.export.typesetting import _shaped
from designkit.games import Allotment, Pig
from designkit.web.playable import packed

HEADER = "Name,Cost,Type,Power,Text,Art,Qty,Notes\n"
SHEET = HEADER + "Fox,2,Beast,3,Gain 2 {coin} & <run>,sun.png,3,secret\nWall,1,Keep,6,,,8,\nOld,1,Keep,1,,,0,\n"


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "art").mkdir()
    Image.new("RGB", (40, 30), "#ff00ff").save("art/sun.png")
    (tmp_path / "art" / "deck.csv").write_text(SHEET)
    return only_cards("art/deck.csv")


def test_a_row_becomes_a_card_with_no_code(game):
    deck = decks_of(game)[0]
    assert deck.card(deck.rows["Fox"])[:7] == (
        "Fox",
        "2",
        "Beast",
        "Gain 2 {coin} & <run>",
        "",
        (("Power", "3"),),
        "sun.png",
    )


def test_images_sheets_and_the_saved_object(game, tmp_path):
    dk.export_cards(game, "out", bleed=3, address="https://example.org/my cards")
    with Image.open("out/cards/001-fox.png") as card:  # 69 by 94 mm
        assert card.size == (815, 1110) and round(card.info["dpi"][0]) == 300
        assert (
            card.convert("RGB").getpixel((407, 350)) == pytest.approx((255, 0, 255), abs=2)
            and card.convert("RGBA").getpixel((0, 0))[3] == 255
        )
    (deck,) = json.loads((tmp_path / "out" / "tabletop-simulator.json").read_text())["ObjectStates"]
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]] == [100] * 3 + [101] * 8
    assert deck["CustomDeck"]["1"].keys() == {
        "FaceURL",
        "BackURL",
        "NumWidth",
        "NumHeight",
        "BackIsHidden",
        "UniqueBack",
    }
    with pytest.raises(dk.FileError, match="already holds"):
        dk.export_cards(game, "out")
    (tmp_path / "out" / "cards" / "mine.png").write_text("mine")
    dk.export_cards(game.but({"cards.Fox.Qty": 0}), "out", overwrite=True)
    assert sorted(file.name for file in (tmp_path / "out" / "cards").iterdir()) == [
        "002-wall.png",
        "back.png",
        "mine.png",
    ]


def test_a_sheet_holds_its_cards_within_ten_by_seven():
    assert all(
        2 <= across <= 10 and 2 <= down <= 7 and across * down >= cards
        for cards in range(1, 71)
        for across, down in [sheet_shape(cards)]
    )


def test_backs_meet_their_fronts_and_start_on_a_fresh_leaf(game):
    deck = decks_of(game)[0]
    pages = list(card_pages(deck, wanted_from(deck), (210, 297), 0, True))
    fronts, backs = (
        [tuple(map(float, at)) for at in re.findall(r"translate\((\S+) (\S+)\) scale\(0.25\)", page)]
        for page in pages[2:]
    )
    assert len(pages) == 4 and len(fronts) == 2 and backs == [(210 - 63 - x, y) for x, y in fronts]
    texts = [page.extract_text() for page in PdfReader(dk.print_and_play(game, "a.pdf", backs=True)).pages]
    assert (
        [text.count("Wall") for text in texts] == [0, 0, 6, 0, 2, 0]
        and "<run>" in texts[2]
        and "secret" not in "".join(texts)
    )


def test_only_what_has_changed_is_printed_again(game):
    later = game.but({"cards.Fox.Cost": 3, "cards.Wall.Qty": 10})
    texts = "".join(
        page.extract_text()
        for page in PdfReader(dk.print_and_play(later, "a.pdf", since=dk.save(game, "v.toml"))).pages[1:]
    )
    assert (texts.count("Fox"), texts.count("Wall")) == (3, 2)
    rules = PdfReader("a.pdf").pages[0].extract_text()
    assert "3 × Fox" in rules and "× Wall" not in rules


@pytest.mark.parametrize("heading", ["Notes", "Designer notes (private)", "PRIVATE", "To do", "playtest_comments"])
def test_the_designers_notes_are_kept_off_the_cards(heading, tmp_path):
    (tmp_path / "deck.csv").write_text(f"Name,Bank notes,Text,{heading}\nFox,2,Run,secret\nOwl,3,Fly,\n")
    deck = decks_of(only_cards(tmp_path / "deck.csv"))[0]
    assert (deck.card(deck.rows["Fox"]).text, deck.card(deck.rows["Fox"]).numbers) == ("Run", (("Bank notes", "2"),))
    assert deck.table.notes_columns == (heading,)


def test_a_renamed_card_is_called_so(game):
    assert '"Fox" renamed "Vixen"' in str(game.but({"cards.Fox.Name": "Vixen"}))


def test_a_missing_picture_names_its_row_and_a_missing_letter_is_warned_of(game, tmp_path):
    with pytest.raises(dk.FileError, match=r"row 3 \(Wall\): there is no picture gone.png"):
        dk.export_cards(game.but({"cards.Wall.Art": "gone.png"}), "out")
    assert not list((tmp_path / "out").iterdir())
    with pytest.warns(UserWarning, match="No font on this computer has \U0010fff0, so"):  # For private use.
        dk.print_and_play(game.but({"cards.Wall.Text": "Стена \U0010fff0"}), "a.pdf")


def started(tmp_path, *options):
    assert CliRunner().invoke(cli.app, ["new", "Mine", "--force", *options]).exit_code == 0
    (tmp_path / "mine.py").write_text(
        "".join(json.loads((tmp_path / "mine.ipynb").read_text())["cells"][1]["source"]).rpartition("\n")[0]
    )
    return game_named("mine.py:Mine")()


@pytest.mark.slow
@pytest.mark.parametrize("options", [["--kind", "cards"], ["--kind", "bids"], ["--cards", "art/deck.csv"]])
def test_a_starter_works_and_travels_with_its_pictures(game, tmp_path, options):
    mine = started(tmp_path, *options)
    assert dk.check(mine, games=3) and packed(mine, ["human"] * mine.players)


def test_a_spreadsheets_game_scores_by_its_own_columns(game, tmp_path):
    play = (
        dk.Playthrough(started(tmp_path, "--cards", "art/deck.csv"), 1)
        .poke(hands=[["Wall"], ["Fox"]])
        .step(("play", "Wall"))
    )
    assert (play.state.scores, play.state.coins) == ([6, 0], [2 - 1 + 2, 2])


def test_a_printed_board_has_its_picture_but_no_pawns_or_buttons(game, tmp_path):
    class Pictured(type(started(tmp_path))):
        def board(self, state):
            return (
                super()
                .board(state)
                .replace("</svg>", dk.draw.element("image", href="art/sun.png", width=40, height=30) + "</svg>")
            )

    pages = PdfReader(dk.print_and_play(Pictured(), "a.pdf")).pages
    assert (
        len(pages[1].images) == 1
        and "Run" not in pages[1].extract_text()
        and "Pawns" in "".join(page.extract_text() for page in pages)
    )


@pytest.mark.parametrize(("heading", "copies"), [("# Copies", 4), ("No. of copies", 4), ("QTY", 4), ("Hit count", 1)])
def test_a_column_of_copies_is_known_by_its_usual_headings_or_its_lack_is_told(heading, copies, game, tmp_path):
    (tmp_path / "d.csv").write_text(f"Name,Gold cost,{heading}\nFox,2,4\nOwl,3,4\n")
    deck = decks_of(started(tmp_path, "--cards", "d.csv"))[0]
    assert (deck.copies(deck.rows["Fox"]), deck.card(deck.rows["Fox"]).cost) == (copies, "2")
    assert ("no column for the copies" in columns_taken("d.csv")) == (copies == 1)


def deck_of(rows):
    return decks_of(only_cards(text("d.csv", rows)))[0]


def test_a_card_says_what_its_cell_shows(game, recwarn):
    deck = deck_of('name,cost,hit,bonus\nSling,"$1,250,000",25%,+2\nWall,$0,0%,0\nFrost,,,\n')
    assert [(card.cost, card.numbers) for card in map(deck.card, deck.table)] == [
        ("$1,250,000", (("hit", "25%"), ("bonus", "+2"))),
        ("$0", (("hit", "0%"), ("bonus", "0"))),
        ("", ()),
    ]
    assert ">$1,250,000<" in front(deck, deck.rows["Sling"]).svg


def test_the_title_is_a_name_and_not_an_id(game):
    for heading in ("name_en", "Move"):
        deck = deck_of(f"id,{heading},damage\nk_01,Low Kick,2\nk_02,High Kick,3\n")
        assert deck.card(deck.rows["k_01"]).name == "Low Kick" and deck.shown_columns == (heading, "damage")


def test_a_hidden_column_is_on_a_card_only_if_a_face_names_it(game):
    file = hidden(book("a.xlsx", Cards=[["name", "cost", "fee", "notes"], ["Oar", 2, 50, "dull"]]), "B", "C")

    def shown(face):
        kind = type("Deck", (Pig,), {"cards": dk.rule(file, read=dk.Schema.of(file), face=face)})
        return decks_of(kind())[0].shown_columns

    assert shown(None) == ("name",)
    assert shown(dk.Face(cost="cost", text="notes")) == ("name", "cost", "notes")


def test_no_export_holds_what_the_cards_do_not_show(game, tmp_path):
    rows = [["key", "name", "cost", "fee", "notes", "copies"]]
    rows += [[f"MARK{at}", name, 2, "MARK", "MARK", copies] for at, (name, copies) in enumerate(
        [("Oar", 1), ("Net", 1), ("MARKCUT", 0), ("MARKGONE", 1)]
    )]  # fmt: skip
    file = str(tmp_path / hidden(book("MARK.xlsx", MARK=rows), "A", "D"))

    class Harbour(Pig):
        art: str = dk.rule("/home/MARK/art")
        cards: object = dk.rule(file, read=dk.Schema.of(file))

    edited = Harbour().but({"cards.Oar.cost": 7, "cards.Oar.notes": "MARK!", "cards.MARKCUT.cost": 1})
    for variant in (Harbour(), edited, edited.but(cards=edited.cards.as_written()[:3], art="C:\\MARK\\art")):
        variant = variant.but({"cards.MARKGONE.copies": 0}) if len(variant.cards) == 4 else variant
        pdf = PdfReader(dk.print_and_play(variant, "a.pdf", overwrite=True))
        words = "".join(page.extract_text() for page in pdf.pages) + str(pdf.metadata)
        assert "Net" in words and "MARK" not in words
    assert "Oar: cost 7" in words
    dk.export_cards(variant, "out")
    sent = Path("out/tabletop-simulator.json").read_text() + str(list(Path("out").rglob("*")))
    assert "Net" in sent and "mark" not in sent.lower() and tmp_path.name not in sent


def test_a_sheet_has_a_new_address_when_its_cards_change(game, tmp_path):
    def address(variant):
        dk.export_cards(variant, "out", address="out", overwrite=True)
        (deck,) = json.loads(Path("out/tabletop-simulator.json").read_text())["ObjectStates"]
        (sheet,) = (tmp_path / "out").glob("cards-sheet-*")
        assert deck["CustomDeck"]["1"]["FaceURL"] == sheet.as_uri()
        return sheet

    assert address(game) == address(game) != address(game.but({"cards.Fox.Cost": 3}))


def lines(words, ems):
    return ["".join(run.words for run in line) for line in fitted(words, ems * 10, 1000, 10).lines]


@pytest.mark.parametrize(
    ("words", "ems", "expected"),
    [
        ("Clay/Reed/Grain", 4, ["Clay/", "Reed/", "Grain"]),
        ("一二三。四五", 3, ["一二", "三。四", "五"]),
        ("🧑\u200d🌾🇫🇷👍🏽", 1.5, ["🧑\u200d🌾", "🇫🇷", "👍🏽"]),
        ("น้ำและไฟ", 2, ["น้ำ", "และ", "ไฟ"]),
        ("Pay 1,250,000", 6, ["Pay", "1,250,000"]),
    ],
)
def test_a_line_ends_where_its_script_allows(words, ems, expected):
    assert lines(words, ems) == expected


@given(st.text("ab /-1,。火ש🔥\u200d\u0301{}", max_size=40), st.integers(2, 12))
def test_wrapping_loses_no_letter(words, ems):
    assert "".join(lines(words, ems)).replace(" ", "") == words.replace(" ", "")


def test_one_long_word_does_not_shrink_the_rest(game):
    deck = deck_of(f"name,text\nTrader,Take {'m' * 50} now.\n")
    assert front(deck, deck.rows["Trader"]).smallest / UNITS_A_MILLIMETRE * 72 / 25.4 >= 9


@pytest.mark.parametrize(("words", "order"), [("תן {a} קח {b}", "ba"), ("{a} خذ {b}", "ba"), ("Pay {a} for {b}", "ab")])
def test_icons_follow_the_direction_of_their_text(words, order):
    places = {}
    fitted(words, 500, 50, 12, icons="ab").drawn(0, 0, lambda name, x, y, size: places.update({name: x}))
    assert "".join(sorted(places, key=places.get)) == order


def test_a_line_with_joined_letters_is_set_whole_for_printing():
    picture = dk.draw.picture(99, 99, dk.draw.text(9, 9, "Pay 🧑\u200d🌾 #x"), dk.draw.text(9, 40, "Plain"))
    printed = _shaped({"a.svg": picture})["a.svg"]
    assert re.findall(r"<text[^>]*>([^<]*)", printed) == ["Plain"] and "<use" in printed


@pytest.mark.parametrize(
    "rows",
    [
        "id,name_en,mp_cost,buy_cost,damage\nk1,Low Kick,1,4,2\nk2,High Kick,2,6,3\nk3,Jab,1,1,1\n",
        "name,cost,points,copies\nHut,100,1,5\nKeep,400,5,\nTower,900,9,3\n",
    ],
)
def test_a_starter_plays_the_deck_that_it_prints_and_can_pay_for_it(rows, game, tmp_path, recwarn):
    mine = started(tmp_path, "--cards", text("d.csv", rows))
    state = dk.Playthrough(mine, 1).state
    played = Counter(state.deck + state.hands[0] + state.hands[1])
    assert played == {card.name: card.copies for card in wanted_from(decks_of(mine)[0])}
    assert sorted(played.values()) == ([1, 1, 1] if "Jab" in rows else [1, 3, 5])
    assert mine.income * mine.rounds >= max(map(mine.cost, mine.cards.names))


def test_a_starter_says_which_column_it_took_for_what(game, tmp_path):
    text("d.csv", "id,name_en,mp_cost,buy_cost,hits\nk1,Low Kick,1,4,2\nk2,High Kick,2,6,3\n")
    said = CliRunner().invoke(cli.app, ["new", "Mine", "--cards", "d.csv"]).output
    assert '"name_en" for the title, "mp_cost" for the cost, "hits" for the points and no column for the copies' in said
    code = "".join(json.loads(Path("mine.ipynb").read_text())["cells"][1]["source"])
    assert re.findall(r"(?m)^(?:TITLE|COST|POINTS|COPIES) = (\S+)", code) == [
        '"name_en"',
        '"mp_cost"',
        '"hits"',
        "None",
    ]


def test_a_starter_takes_cards_from_another_drive_and_any_title(game, tmp_path, monkeypatch):
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/deck.csv", "C:/games"))
    cells = json.loads(starters.notebook("Mine", "*Ore* <b>", Path("a.ipynb"), None, "art/deck.csv"))["cells"]
    assert f"CARDS = {(tmp_path / 'art/deck.csv').as_posix()!r}\n" in cells[1]["source"]
    assert cells[0]["source"][0] == "# \\*Ore\\* \\<b\\>\n"


def test_a_spreadsheet_prints_by_itself(game):
    book("deck.xlsx", Cards=[["name", "copies"], ["Oar", 3]])
    assert CliRunner().invoke(cli.app, ["print", "deck.xlsx", "-o", "a.pdf"]).exit_code == 0
    assert PdfReader("a.pdf").pages[1].extract_text().count("Oar") == 3
    assert "takes a game" in str(CliRunner().invoke(cli.app, ["simulate", "deck.xlsx"]).exception)


def test_allotment_prints_spare_nettles_for_its_weeds():
    printed = {card.name: card.copies for card in wanted_from(decks_of(Allotment(players=3, rounds=10))[0])}
    assert (printed["Nettle"], printed["Seedling"]) == (3 * 3 + 2 * 10 * 2, 3 * 7)


def test_a_row_with_no_copies_does_not_colour_the_others(tmp_path):
    def paint(rows):
        (sheet := tmp_path / f"{len(rows)}.csv").write_text("Name,Power,Qty\nFox,3,2\n" + rows)
        deck = decks_of(only_cards(sheet))[0]
        return deck.card(next(iter(deck.table))).paint

    assert paint("") == paint("Draft,0,0\n")
