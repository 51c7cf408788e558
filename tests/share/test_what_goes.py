"""Marks are planted in all that is private, and every file that can be sent is searched for them."""

import base64
import gzip
import io
import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from marked_design import ROWS, RULES, holds, marks_in, write_deck, write_design
from nbformat import v4
from PIL import Image
from pypdf import PdfReader

import designkit as dk
from designkit.base.folders import without_folders
from designkit.bots.learned import LearnedBot, Training
from designkit.draw import faces, photos
from designkit.draw.decks import decks_of
from designkit.play.outgoing import outgoing_tables
from designkit.web.notebook_cells import without_comments
from designkit.web.playable import packed
from designkit.web.values import CannotTravel, Values

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def design(tmp_path, monkeypatch):
    def made(rules=RULES):
        kind = write_design(tmp_path, rules)
        monkeypatch.chdir(tmp_path / "MARKFOLDER of mine")
        return kind

    yield made
    sys.modules.pop("embers", None)
    photos.from_files.clear()


def test_the_search_finds_marks_through_each_layer(design):
    design()
    inner = base64.b64encode(gzip.compress(base64.b64encode(b"a pickle that says MARKDEEP, at length")))
    Path("packed.html").write_bytes(b'<div data-packed="' + inner + b'">')
    assert marks_in(Path("packed.html")) == {"MARKDEEP"} and "MARKFEE" in marks_in(Path("deck.xlsx"))


def test_a_column_goes_if_cards_show_it_or_rules_read_it_and_a_row_if_it_is_in_play(design):
    table = outgoing_tables(design()())["cards"]
    assert table.header == ("Name", "Cost", "Points", "Chance", "Copies", "Picture", "Bonus")
    assert table.names == ["Lamp", "Rope", "Spark"]  # Spark has no copies, but the rules bring it in.


def test_a_column_that_is_read_by_a_made_up_name_under_another_setting_goes(design):
    rules = RULES.replace('row["Bonus"]', '(row["".join(reversed("sunoB"))] if self.goal == 6 else 0)')
    assert "Bonus" in outgoing_tables(design(rules)())["cards"].header


SAVERS = {
    "variant.toml": dk.save,
    "game.json": lambda game, name: dk.Playthrough(game, 1).play_on().save(name),
    "playtest.json": lambda game, name: dk.Table(dk.Playthrough(game, 1).play_on().pin("Dull")).save_playtest(name),
    "print.pdf": dk.print_and_play,
}


@pytest.mark.parametrize("name", SAVERS)
def test_no_mark_is_in_a_file_to_send(design, name):
    SAVERS[name](design()(goal=3), name)
    assert not marks_in(Path(name)) and (holds(Path(name), "Rope") or name == "print.pdf")


def test_no_mark_is_in_a_saved_run(design):
    import pyarrow.parquet as pq

    head = str(pq.read_schema(dk.simulate(design()(), 3, workers=1).save("run.parquet")).metadata)
    assert "Rope" in head and "MARK" not in head


@pytest.mark.parametrize("changes", [{}, {"cards.Rope.Cost": 5}, {"cards.Rope.Copies": 0}])
def test_the_designer_opens_a_variant_whole_and_is_told_what_went(design, changes, capsys):
    game = design()().but(changes)
    opened = dk.load(dk.save(game, "v.toml"))
    assert opened == game and opened.cards.hidden_columns == ("Artist fee", "Bonus")
    assert holds(Path("v.toml"), "Rope") == ("cards.Rope.Copies" not in changes)
    said = capsys.readouterr().out
    assert 'Left out: the column "Designer notes"' in said and 'The rules or the cards use "Bonus"' in said


def test_a_reader_with_another_sheet_gets_the_cards_as_they_show(design):
    kind = design()
    dk.save(kind(), "v.toml")
    write_deck(Path(), [ROWS[0], ("Axe", *ROWS[1][1:])])
    deck = decks_of(dk.load("v.toml"))[0]
    assert list(deck.rows) == ["Lamp", "Rope", "Spark"] and deck.card(deck.rows["Lamp"]).numbers == (
        ("Points", "1"),
        ("Chance", "25%"),
    )


def test_a_column_that_the_schema_demands_and_nothing_reads_goes_blank(design):
    columns = 'dk.Column("Name"), dk.Column("Status"), *(dk.Column(n, int) for n in ("Points", "Copies", "Bonus"))'
    game = design(RULES.replace('dk.Schema.of(HERE / "deck.xlsx")', f"dk.Schema({columns})"))()
    assert not marks_in(dk.save(game, "v.toml")) and dk.load("v.toml") == game


@pytest.mark.slow
def test_no_mark_is_in_a_page_nor_a_card_that_the_variant_lacks(design, pyodide, capsys):
    kind = design(RULES.partition("    def board")[0])
    write_deck(Path(), [*ROWS, ("MARKCUT", *ROWS[3][1:])])
    game = kind(cards=[row for row in kind().cards.as_written() if row["Name"] != "MARKCUT"])
    page = dk.share_game(game, "game.html", pyodide=pyodide)
    assert not marks_in(page) and holds(page, "class Embers")
    assert "Embers can be played in it. A reader can find the code of Embers and Pack" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    "place", ['HERE / "words.txt"', 'Path("../words.txt")', 'Path.home() / "words.txt"', "Path(FULL)"]
)
def test_a_game_that_reads_a_file_during_play_is_not_called_playable(design, place, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    rules = RULES.replace('return ["draw", "spark"]', f"return ({place}).read_text().split()")
    kind = design(rules + f"\nFULL = {str(tmp_path / 'words.txt')!r}")
    for folder in (tmp_path, Path()):
        (folder / "words.txt").write_text("draw spark")
    with pytest.raises(CannotTravel, match="it reads words.txt during play"):
        packed(kind(), ["human", "random"])


def tagged(cell, *tags):
    cell.metadata["tags"] = list(tags)
    return cell


@pytest.mark.slow
@pytest.mark.parametrize("out", ["page.html", "copy.ipynb"])
def test_no_mark_is_in_a_shared_notebook(design, out, pyodide, capsys):
    design()
    picture = {"image/png": base64.b64encode(b"MARKATTACHMENT, which was pasted and then deleted").decode()}
    cells = [
        v4.new_markdown_cell(
            "<!--\n# MARKHEADING\n-->\n# Embers <!-- MARKCOMMENT -->\n\n[//]: # (MARKLINK)\n\n`<!-- kept -->`"
        ),
        v4.new_markdown_cell(
            f"See {Path.cwd()}/deck.xlsx", attachments={"old.png": picture}, metadata={"by": "MARKMETA"}
        ),
        tagged(v4.new_markdown_cell("MARKCELL"), "Remove_Cell"),
        v4.new_code_cell(
            "import warnings, pathlib\nimport designkit as dk\nfrom embers import Embers\ngame = Embers()"
        ),
        tagged(v4.new_code_cell("x = 'MARKINPUT'\nprint('Still', 'shown')"), "remove-input"),
        tagged(v4.new_code_cell("print('MARK' + 'OUTPUT')"), "remove-output", "MARKTAG"),
        v4.new_code_cell("warnings.warn('MARK' + 'WARNING')\ndk.save(game, 'v.toml').absolute()"),
        v4.new_code_cell(f"print(pathlib.Path({str(Path.cwd())!r}))\ndk.say('Hi <!-- MARK' + 'SAID -->')"),
        tagged(v4.new_code_cell("x = 'MARKTRACE'; 1 / 0"), "raises-exception", "remove-input"),
        v4.new_code_cell("display(game.cards.to_frame())\ngame.cards"),
        v4.new_code_cell("dk.Table(game)"),
    ]
    nbformat.write(v4.new_notebook(cells=cells, metadata={"authors": [{"name": "MARKAUTHOR"}]}), "design.ipynb")
    file = dk.share_notebook("design.ipynb", out, pyodide=pyodide)
    assert marks_in(file) <= {"MARKSTATUS"}  # A column like any other, in a table that the notebook shows.
    assert holds(file, "Still shown") and holds(file, "kept --") and holds(file, "class Embers") == (out == "page.html")
    said = "Left out: cell 3; the input of cells 5 and 9; the output of cell 6; the comments in cell 1."
    assert said in capsys.readouterr().out


@pytest.mark.slow
def test_a_notebook_that_is_written_over_itself_loses_nothing(tmp_path):
    cells = [v4.new_markdown_cell("<!-- mine -->"), tagged(v4.new_code_cell("print(1)"), "remove-cell")]
    nbformat.write(v4.new_notebook(cells=cells), file := tmp_path / "a.ipynb")
    again = nbformat.read(dk.share_notebook(file, file, overwrite=True), 4)
    assert [(cell.source, cell.metadata) for cell in again.cells] == [(cell.source, cell.metadata) for cell in cells]


@given(st.text("ab \n*#-[]()", max_size=20), st.text("ab \n*#`>", max_size=20), st.text("ab \n", max_size=9))
def test_a_comment_is_taken_out_of_any_prose_and_nothing_else_is(before, inside, after):
    assert without_comments(f"{before}<!--{inside}-->{after}") == before + after


def test_links_and_code_are_not_comments():
    text = "See [the rules][1].\n\n[1]: https://example.org 'Rules'\n\n```html\n<!-- a sample -->\n```\n"
    assert without_comments(text) == text


def test_folders_are_taken_out_of_text_and_fractions_and_addresses_are_not(tmp_path):
    (design := tmp_path / "my game").mkdir()
    text = f"{design}/deck.csv, {design}. '{tmp_path}/fees.txt' 1/2 and/or https://example.org/tmp/a </b>"
    assert without_folders(text, [design]) == "./deck.csv, .. '…/fees.txt' 1/2 and/or https://example.org/tmp/a </b>"


def lamp_in(variant):
    deck = decks_of(dk.load(variant))[0]
    return faces.front(deck, deck.rows["Lamp"]).svg


def test_a_picture_that_the_designers_own_sheet_names_is_read_wherever_it_is(design, tmp_path):
    kind = design()
    Image.new("RGB", (9, 9), "red").save(tmp_path / "lamp.png")
    write_deck(Path(), [ROWS[0], (*ROWS[1][:5], "../lamp.png", *ROWS[1][6:]), *ROWS[2:]])
    assert "data:image" in lamp_in(dk.save(kind().but({"cards.Lamp.Cost": 2}), "v.toml"))


@pytest.mark.parametrize("name", ["{private}", "../private.png", "art/../../private.png", "..\\private.png"])
def test_a_strangers_file_names_no_picture_outside_the_design(design, name, tmp_path):
    kind = design(RULES.partition("    def board")[0])
    Image.new("RGB", (9, 9), "red").save(private := tmp_path / "private.png")
    text = dk.save(kind(), "v.toml").read_text()
    assert "data:image" in lamp_in("v.toml")
    Path("v.toml").write_text(text.replace('"art/lamp.png"', json.dumps(name.format(private=private))))
    assert "data:image" not in lamp_in("v.toml")
    with pytest.raises(dk.FileError, match="outside this design's folder"):
        dk.print_and_play(dk.load("v.toml"), "cards.pdf")


def test_sixteen_bit_grey_keeps_its_shade(tmp_path):
    Image.new("I;16", (9, 9), 0x4040).save(tmp_path / "grey.png")
    picture = base64.b64decode(photos.address_of("grey.png", 9, tmp_path).partition(",")[2])
    assert Image.open(io.BytesIO(picture)).getpixel((4, 4)) == (0x40, 0x40, 0x40)


def test_dollar_signs_in_a_verdict_are_kept_from_mathjax():
    verdict = dk.simulate(dk.games.Pig(goal=10), 5, workers=1).verdict_html()
    assert re.match('<div class="tex2jax_ignore mathjax_ignore"', verdict)


def test_prices_in_prose_are_not_a_formula(monkeypatch):
    monkeypatch.setattr("designkit.ui.prose.display", (shown := []).append)
    dk.say("The $5 Bill beats the $10 Bill, by $x^2$.")
    assert shown[0].data == "The <span>&#36;</span>5 Bill beats the <span>&#36;</span>10 Bill, by $x^2$."


def test_a_playtest_is_of_the_rules_whose_table_differs_only_in_its_notes(design):
    kind = design()
    game = kind(cards=[row | {"Designer notes": "New", "Cost": 3} for row in kind().cards.as_written()])
    dk.Table(dk.Playthrough(game, 1).play_on(), seats=["human", "human"]).save_playtest("mine.json")
    assert dk.playtests("mine.json", game).rules.cards.as_data()[0]["Cost"] == 3
    assert dk.playtests("mine.json", game).rules == dk.playtests("mine.json").rules


@pytest.mark.parametrize(
    "name",
    [
        *(f"samples/{name}" for name in ("variant-2.toml", "run-3.parquet", "history-2.toml", "history-3.toml")),
        *(f"released/ab46075/own-{name}" for name in ("variant.toml", "run.parquet", "history.toml")),
    ],
)
def test_stored_files_of_this_design_open_whole_and_keep_its_hidden_columns_hidden(design, name):
    kind = design()
    opened = dk.load(Path(__file__).parent.parent / name, kind)
    game = opened["Dear rope"] if "history" in name else getattr(opened, "game", opened)
    assert game == kind(goal=3).but({"cards.Rope.Cost": 5}) and not marks_in(dk.save(game, "again.toml"))


@pytest.mark.parametrize("declared", [(), [dk.Column("id", int, default=1)]])
@pytest.mark.parametrize("today", ["1,Eel,2\n3,Tuna,2", "1,Eel,2\n2,Lobster,2\n3,Tuna,2"])
def test_a_saved_game_keeps_its_own_cards_after_one_is_cut_or_renamed(tmp_path, declared, today):
    def game(rows):
        (sheet := tmp_path / "deck.csv").write_text(f"id,Name,Copies\n{rows}")
        schema = dk.Schema.of(sheet, *declared)
        return type("Haul", (dk.games.Pig,), {"cards": dk.rule(sheet, read=schema)})

    files = (
        dk.save(then := game("1,Eel,2\n2,Crab,2\n3,Tuna,2")(), tmp_path / "v.toml"),
        dk.Playthrough(then, 1).save(tmp_path / "p.json"),
    )
    variant, play = (dk.load(file, game(today)) for file in files)
    assert variant.cards.names == play.game.cards.names == ["Eel", "Crab", "Tuna"]


def test_a_spare_row_stays_behind_though_namesakes_go_by_their_rows(design):
    kind = design(
        RULES.replace(
            "        return Pack", '        dealer.announce("deal", last=self.cards.names[-1])\n        return Pack'
        )
    )
    write_deck(Path(), [*ROWS, ROWS[3]])
    game = kind().but({"cards.Lamp.Cost": 2})
    assert not marks_in(dk.save(game, "v.toml")) and dk.load("v.toml").cards.names == game.cards.names


def test_a_remark_beside_a_total_does_not_make_it_a_card(tmp_path):
    (sheet := tmp_path / "deck.csv").write_text("Name,Copies,Playtest feedback\nEel,2,\nCrab,3,dull\nTotal,5,aim for 6")
    table = dk.Schema.of(sheet)(sheet)
    assert table.names == ["Eel", "Crab"] and table.notes_columns == ("Playtest feedback",)


def test_a_print_of_a_variant_does_not_name_the_card_that_it_lacks(design):
    kind = design()
    write_deck(Path(), [*ROWS, ("MARKCUT", *ROWS[3][1:])])
    game = kind(cards=[row for row in kind().cards.as_written() if row["Name"] != "MARKCUT"])
    words = "".join(page.extract_text() for page in PdfReader(dk.print_and_play(game, "p.pdf")).pages)
    assert "Rope" in words and "MARK" not in words


def test_a_learned_bot_goes_with_nothing_that_it_learnt_of_notes_or_spare_cards(design):
    names = ["the move is Rope", "the move is MARKDRAFT", "taken Artist fee is MARKFEE 200", "taken Cost"]
    bot = LearnedBot(dict.fromkeys(names, 1), training=Training('Embers(cards without "MARKCUT")'))
    going = Values(design()(), []).stand_in(bot)
    assert list(going.weights) == ["the move is Rope", "taken Cost"] and "MARK" not in repr(going)


def test_a_picture_goes_without_its_comments(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "a.jpg", comment="MARKJPEG")
    (tmp_path / "a.svg").write_text(
        '<svg sodipodi:docname="MARKNAME"><!-- MARKSVG --><metadata>MARKBY</metadata><g/></svg>'
    )
    jpeg, svg = (
        base64.b64decode(photos.address_of(name, 9, tmp_path).partition(",")[2]) for name in ("a.jpg", "a.svg")
    )
    assert b"MARK" not in jpeg and svg == b"<svg><g/></svg>"
