"""Which rows are cards, and what their cells show. tests/samples/formats.xls was saved by xlwt."""

import json
import pickle
import re
import shutil
import tempfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pig import Pig
from spreadsheets import book, hidden, rewritten, text

import designkit as dk
from designkit.sheets.numbers import formatted

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SAMPLES = Path(__file__).parent.parent / "samples"
ARMS = 'name,hit,bonus,price,life\nSling,25%,+2,$2,0\nBow,100%,-1,"$1,250,000",\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(file, *columns):
    return dk.Schema.of(file, *columns)(file)


def typed(content, *columns):
    return read(text("a.csv", content), *columns)


def shown(table):
    return [[row.text(name) for name in row] for row in table]


def arms():
    return typed(ARMS, dk.Column("life", int, default=0))


@pytest.mark.parametrize(
    "rows",
    [
        "name,cost,scores\nLamp,2,highest\nRope,4,lowest\nChance,6,total\nAxe,5,pairs\n",
        "name,cost,text\nLamp,2,Light\nRope,4,Climb\nTotal,6,Destroy every card\n",
        "name,cost,text\nRat,1,Flee\nWolf,2,Howl\nBear,3,Maul\nGiant,6,\n",
        "name,cost\nLamp,2\nRope,4\nTotal,3\nAxe,1\n",
        "name,cost\nLamp,2\nRope,4\nTotal Recall,6\n",
        "# of copies,name\n2,Oar\n3,Net\n",
        "rank,count,effect\n1,4,\n2,4,\n3,4,Skip\n",
    ],
)
def test_a_real_card_is_never_left_out(rows, recwarn):
    assert len(typed(rows)) == rows.count("\n") - 1


@pytest.mark.parametrize("formula", ["=SUM(B2:B3)", "=SUM($B$2:$B$3)", "=SUBTOTAL(109,Cards[qty])", "=AVERAGE(B2:B3)"])
def test_a_formula_that_sums_its_column_makes_a_total_and_no_row_below_is_lost(formula):
    table = read(book("a.xlsx", Cards=[["name", "qty"], ["Oar", 2], ["Net", 3], ["Total", formula], ["Eel", 1]]))
    assert (table.names, table.rows_left_out) == (["Oar", "Net", "Eel"], {4: "a total"})


def test_a_formula_that_sums_its_row_is_a_cards_own():
    file = book("a.xlsx", Cards=[["name", "a", "b", "c"], ["Oar", 1, 2, "=SUM(B2:C2)"]])
    assert read(rewritten(file, b"</f>", b"</f><v>3</v></c><c>")).cells == (("Oar", 1, 2, 3),)


@pytest.mark.parametrize(
    "rows",
    [
        "name,cost,Number\nOar,(G),1\nNet,(B),2\n,(),3\n,(),4\n",
        "id,name,cost,rare\nC-1,Oar,1,yes\nC-2,Net,5,no\nC-3,,0,FALSE\nC-4,,,\n",
        "#,name,cost\n1,Oar,1\n2,Net,2\n3,,\n4,,\n",
        "thing,cost,copies\nOar,1,2\nNet,5,3\n,,1\n,,1\n",
    ],
)
def test_a_row_with_only_a_serial_number_or_a_count_is_no_card(rows):
    with pytest.warns(UserWarning, match="rows 4 to 5 are left out"):
        assert typed(rows).row_numbers == (2, 3)


def test_rows_with_no_name_are_kept_if_the_name_may_be_empty():
    assert len(typed("space,name\n1,Start\n2,\n3,\n", dk.Column("name", default=""))) == 3


def test_a_row_of_units_is_no_card():
    with pytest.warns(UserWarning, match="row 2 is left out as a row of units"):
        assert typed("name,cost,weight\n,coins,kg\nLamp,2,1\nRope,3,4\n").cells == (("Lamp", 2, 1), ("Rope", 3, 4))


@pytest.mark.parametrize(("heading", "value"), [("cost", 0), ("Copies", 1), ("# Copies", 1), ("In deck", 1)])
def test_a_missing_number_is_named_until_its_default_is_declared(heading, value):
    rows = f"name,life,{heading}\nLamp,1,2\nRope,1,\n"
    with pytest.warns(UserWarning, match=f'row 3: "{heading}" is empty, which is read as {value}'):
        assert typed(rows).cells[1][2] == value
    assert typed(rows, dk.Column(heading, int, default=7)).cells[1][2] == 7


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("name,cost\nOar,(2)\nNet,1\n", r'"\(2\)" in "cost" is read as -2'),
        ('name,seats\nOar,"2,3"\nNet,4\n', '"2,3" in "seats" is read as 2.3'),
        ("name,copies\nOar,x2\nNet,x3\n", '"copies" is read as text'),
        ("name,cost\nOar,$2\nNet,€3\n", '"cost" is read as text'),
        (",cost,life\nOar,1,2\nNet,3,4\n", "column A has no heading"),
        ("name,cost,text\nBOATS,,\nOar,1,Row\n", "row 2 has one cell"),
    ],
)
def test_a_cell_that_may_mean_something_else_is_named(rows, message):
    with pytest.warns(UserWarning) as said:
        typed(rows)
    assert any(re.search(message, str(each.message)) for each in said)


def test_rules_get_the_number_and_the_cell_keeps_its_text():
    assert arms().cells == (("Sling", 0.25, 2, 2, 0), ("Bow", 1, -1, 1_250_000, 0))
    assert shown(arms()) == [["Sling", "25%", "+2", "$2", "0"], ["Bow", "100%", "-1", "$1,250,000", ""]]


def test_other_cells_settle_whether_a_mark_is_for_thousands():
    assert typed('name,cost\nOar,"1,250"\nNet,"1,250,000"\n').cells == (("Oar", 1250), ("Net", 1_250_000))
    assert typed("name;cost\nOar;1.250\nNet;0,5\n").cells == (("Oar", 1250), ("Net", 0.5))
    with pytest.raises(dk.FileError, match='row 2, column "cost": "1,250" could be thousands or decimals'):
        typed('name,cost\nOar,"1,250"\nNet,3\n')


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (0.125, "0.0%", "12.5%"),
        (2, "+0;-0;0", "+2"),
        (-2, "\\+0;\\-0;0", "-2"),
        (0, '0;-0;"–"', "–"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$(1,234.50)"),
        (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        (2.5, "[Red]0", "3"),
        (7, "000", "007"),
        (1.5, "# ?/?", "1 1/2"),
        (3, 'General" VP"', "3 VP"),
        (1_250_000, '0.00,,"M"', "1.25M"),
        (5, ";;;", ""),
    ],
)
def test_a_number_format_shows_what_a_spreadsheet_would(value, code, expected):
    assert formatted(value, code) == expected


def test_each_kind_of_workbook_gives_its_formats_and_hidden_columns(recwarn):
    workbook = openpyxl.load_workbook(book("a.xlsx", Cards=[["name", "hit", "fee"], ["Sling", 0.25, 1250000]]))
    workbook.active["B2"].number_format, workbook.active["C2"].number_format = "0%", "$#,##0"
    workbook.save("a.xlsx")
    for table in (read(hidden("a.xlsx", "C")), read(SAMPLES / "formats.xls")):
        assert (table.cells, table.hidden_columns) == ((("Sling", 0.25, 1_250_000),), ("fee",))
        assert shown(table) == [["Sling", "25%", "$1,250,000"]]
    file = rewritten(shutil.copy(SAMPLES / "harbour.ods", "a.ods"), b"<text:p>0.5<", b"<text:p>50%<")
    rewritten(file, b"<table:table-column ", b'<table:table-column table:visibility="collapse" ')
    table = dk.Schema(dk.Column("name"), dk.Column("weight", float))(file)
    assert (shown(table)[0], table.hidden_columns) == (["Crème", "50%"], ("name", "weight"))


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_what_a_cell_shows_survives_a_save(ending):
    table = arms()
    again = table.schema(table.save(f"b.{ending}"))
    assert (again, shown(again)) == (table, shown(table))


def test_written_data_gives_the_table_again_and_plain_data_an_equal_one():
    for table in (arms(), read(SAMPLES / "formats.xls")):
        again = table.schema(json.loads(json.dumps(table.as_written())))
        assert (again, shown(again), again.hidden_columns) == (table, shown(table), table.hidden_columns)
        assert table.schema(table.as_data()) == table


def test_a_changed_cell_is_written_like_the_old_one():
    game = type("Arms", (Pig,), {"cards": dk.rule("a.csv", read=arms().schema)})()
    changes = {"cards.Sling.hit": 0.3, "cards.Sling.bonus": 3, "cards.Bow.price": 2000, "cards.Bow.hit": 0.125}
    assert shown(game.but(changes | {"cards.Bow.life": 4}).cards) == [
        ["Sling", "30%", "+3", "$2", "0"],
        ["Bow", "0.125", "-1", "$2,000", "4"],
    ]


def test_part_of_a_table_holds_nothing_else_of_its_sheet(recwarn):
    rows = [["name", "hit", "MARK notes"], ["Sling", "25%", "MARK"], ["MARK", "5%", 2], ["# MARK", "1%"]]
    table = read(book("MARK.xlsx", MARK=rows))
    part = table.only(["hit", "name"], [0])
    assert shown(part) == [["Sling", "25%"]] and b"MARK" not in pickle.dumps(part)
    assert b"Sling" not in pickle.dumps(table.schema)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    name=st.lists(
        st.sampled_from(["#N/A", "_x0041_", "# a", "'", "=", "+2", "é", '"', "Err:502"]), min_size=1, max_size=2
    ),
    ending=st.sampled_from(["csv", "tsv", "xlsx"]),
)
def test_any_text_comes_back_as_it_was_saved(name, ending):
    schema = dk.Schema(dk.Column("name"), dk.Column("cost", int))
    table = schema([{"name": "".join(name), "cost": 1}])
    file = table.save(f"a.{ending}", overwrite=True)
    assert schema(file).cells == (("".join(name), 1),)
    assert ending == "xlsx" or file.read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("save", [lambda: arms().save("b.xlsx"), lambda: dk.print_and_play(Pig(), "b.pdf")])
def test_a_refused_temporary_file_is_a_clear_error(save, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "no such folder")
    with pytest.raises(dk.FileError, match="cannot be written"):
        save()
