import json
import re

import pytest
from PIL import Image
from pypdf import PdfReader
from typer.testing import CliRunner

import designkit as dk
from designkit import cli
from designkit.draw.decks import decks_of
from designkit.export.card_list import wanted_from
from designkit.export.card_pages import card_pages
from designkit.export.starters import only_cards
from designkit.export.tabletop import sheet_shape
from designkit.pages.playable import packed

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
    with pytest.warns(UserWarning, match="No font on this computer has \U00016e40, so"):  # Medefaidrin
        dk.print_and_play(game.but({"cards.Wall.Text": "Стена \U00016e40"}), "a.pdf")


def started(tmp_path, *options):
    assert CliRunner().invoke(cli.app, ["new", "Mine", "--force", *options]).exit_code == 0
    (tmp_path / "mine.py").write_text(
        "".join(json.loads((tmp_path / "mine.ipynb").read_text())["cells"][1]["source"]).rpartition("\n")[0]
    )
    return cli.game_named("mine.py:Mine")()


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
def test_a_column_of_copies_is_known_by_its_usual_headings_or_its_lack_is_told(
    heading, copies, game, tmp_path, recwarn
):
    (tmp_path / "d.csv").write_text(f"Name,Gold cost,{heading}\nFox,2,4\nOwl,3,4\n")
    deck = decks_of(started(tmp_path, "--cards", "d.csv"))[0]
    assert (deck.copies(deck.rows["Fox"]), deck.card(deck.rows["Fox"]).cost) == (copies, "2")
    assert any("plainly the copies" in str(each.message) for each in recwarn) == (copies == 1)
