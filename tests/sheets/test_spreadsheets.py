"""The workbooks in tests/samples were saved by LibreOffice, but for uncalculated.xls, by xlwt."""

import datetime
import pickle
import re
import shutil
import time
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spreadsheets import book, rewritten, text

import designkit as dk
from designkit import Column

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SAMPLES = Path(__file__).parent.parent / "samples"
NAME, COPIES, RULES = Column("name"), Column("copies", int, default=1), Column("text", default="")
BOOKS = pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells(file, *columns):
    return list(dk.Schema(*columns)(file).cells)


def test_capitals_in_a_declared_name_or_alias_match():
    columns = Column("Title", aliases=("Card Name",)), Column("Copies", int, default=1)
    assert cells(text("a.csv", "card name,COPIES\nOar,6\n"), *columns) == [("Oar", 6)]


def test_the_sheet_is_the_one_named_or_else_the_best_match():
    file = book("a.xlsx", Gear=[["name"], ["Oar"]], Winds=[["name", "copies"], ["Squall", 3]])
    assert cells(file, NAME, COPIES) == [("Squall", 3)]
    assert cells("a.xlsx#gear", NAME, COPIES) == [("Oar", 1)]
    with pytest.raises(dk.FileError, match="'Gear' and 'Winds'.*a.xlsx#Gear"):
        cells(file, NAME)
    with pytest.raises(dk.FileError, match='no sheet "Wind". Did you mean "Winds"'):
        cells("a.xlsx#Wind", NAME)


def test_a_hash_may_be_part_of_a_files_name_and_of_a_sheets():
    book("set #2.xlsx", **{"Deck #1": [["name"], ["Oar"]], "Deck #2": [["name"], ["Net"]]})
    assert cells("set #2.xlsx#Deck #2", NAME) == [("Net",)]
    assert cells(text("set #2.xlsx#Deck #2", "name\nHook\n"), NAME) == [("Hook",)]


@BOOKS
def test_a_real_workbook_is_read_as_it_looks(ending):
    columns = NAME, Column("qty", int), Column("weight", float), Column("rare", bool), RULES
    with pytest.warns(UserWarning, match="row 5 is hidden, but is in play|row 7 is left out as a total|E4 is blank"):
        table = dk.Schema(*columns)(SAMPLES / f"harbour.{ending}")
    assert table.cells == (
        ("Crème", 2, 0.5, True, ""),
        ("Rope", 2, 1.125, False, "Tie up"),
        ("Lamp", 3, 2, False, "Shine"),
    )
    assert (table.sheet, table.row_numbers) == ("Tools", (4, 5, 6))
    assert table.rows_left_out == {1: "above the header", 7: "a total"}
    assert "Hidden in the sheet, and read all the same: row 5." in table.summary
    assert cells(f"{SAMPLES}/harbour.{ending}#Old", NAME) == [("Stale",)]


@BOOKS
@pytest.mark.parametrize(("column", "error"), [("typed", "#N/A"), ("sum", "#DIV/0!"), ("lookup", "#N/A")])
def test_an_error_is_refused_in_a_column_that_is_read_and_nowhere_else(ending, column, error):
    file = f"{SAMPLES}/harbour.{ending}#Errors"
    with pytest.raises(dk.FileError, match=f'row 2, column "{column}": this cell shows the error {error}'):
        cells(file, NAME, Column(column, default=""))
    assert cells(file, NAME) == [("Gale",)]


@BOOKS
def test_a_date_is_no_number_and_is_doubtful_as_text(ending):
    file = f"{SAMPLES}/harbour.{ending}#Dates"
    with pytest.raises(dk.FileError, match="row 2.*made this a date"):
        cells(file, Column("range", int))
    with pytest.warns(UserWarning, match="row 2.*holds a date"):
        assert cells(file, Column("range"))[0] == ("2026-01-02",)


@BOOKS
def test_a_workbook_that_is_cut_short_is_refused(ending):
    whole = (SAMPLES / f"harbour.{ending}").read_bytes()
    for length in (8, 600, len(whole) // 2):
        Path("cut").write_bytes(whole[:length])
        with pytest.raises(dk.FileError, match="cut is not a readable workbook"):
            cells("cut", NAME)


def test_a_formula_is_blank_only_if_it_was_calculated_so():
    def fresh():
        return book("a.xlsx", Cards=[["name", "copies"], ["Oar", "=C9"]])

    assert cells(rewritten(fresh(), b'<c r="B2">', b'<c r="B2" t="str">'), NAME, COPIES) == [("Oar", 1)]
    with pytest.raises(dk.FileError, match="=C9 has never been calculated"):
        cells(fresh(), NAME, COPIES)
    with pytest.raises(dk.FileError, match="=C9 has never been calculated"):  # XlsxWriter's stand-in for a result
        cells(rewritten(fresh(), b"</f>", b"</f><v>0</v></c><c>"), NAME, COPIES)


def test_a_stray_far_cell_is_named_at_once():
    workbook = openpyxl.load_workbook(book("a.xlsx", Cards=[["name"], ["Oar"]]))
    workbook.active["XFD1048576"] = "oops"
    workbook.save("a.xlsx")
    last = b'<table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table>'
    filled = last.replace(b"/>", b' office:value-type="float" office:value="1"/>')
    started = time.process_time()
    for file in ("a.xlsx", rewritten(shutil.copy(SAMPLES / "harbour.ods", "a.ods"), last, filled)):
        with pytest.raises(dk.FileError, match="reaches to cell XFD1048576"):
            cells(file, NAME)
    assert time.process_time() - started < 5


def test_merged_cells_are_shared_and_make_no_cards_of_their_own():
    rows = [
        ["name", "stock", None],
        [None, "copies", "text"],
        ["BOATS"],
        ["Skiff", 4, "Fast"],
        [],
        ["Barge", None, "Slow"],
    ]
    file = book("a.xlsx", ["A1:A2", "B1:C1", "A3:C3", "A4:A5", "B4:B6", "C4:C5"], Cards=rows)
    expected = [("Skiff", 4, "Fast"), ("Barge", 4, "Slow")]
    assert cells(file, NAME, COPIES, RULES) == list(dk.Schema.of(file)(file).cells) == expected


def test_symbols_tell_headings_apart():
    file = text("a.csv", "Name:,cost 🐟,cost 🐚,⚔️,+1,-1\nOar,1,2,3,4,5\n")
    columns = [Column(name, int, default=0) for name in ("-1", "+1", "⚔", "cost 🐚", "cost 🐟", "🛡")]
    assert cells(file, NAME, *columns) == [("Oar", 5, 4, 3, 2, 1, 0)]


def test_a_title_is_not_the_header_of_columns_that_all_have_defaults():
    assert cells(text("a.csv", "My deck\ntext;copies\nRow;4\n"), RULES, COPIES) == [("Row", 4)]


def test_each_kind_of_column_gives_its_kind():
    file = text("a.csv", "odds;rare;copies\n0,25;FALSE;1 000\n1,125;Yes;(2)\n50%;0;3,0\n")
    read = cells(file, Column("odds", float), Column("rare", bool), COPIES)
    assert repr(read) == repr([(0.25, False, 1000), (1.125, True, -2), (0.5, False, 3)])


@pytest.mark.parametrize("kind", [list, datetime.date, "int", None])
def test_any_other_kind_is_refused_when_declared(kind):
    with pytest.raises(dk.SettingError, match="Choose int, float, bool or str"):
        Column("cost", kind)


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("name,copies\nOar,3 4\n", COPIES, '"3 4" is not a whole number'),
        ("name,copies\nOar,02-Mar\n", COPIES, "made this a date"),
        ("name,copies\nOar,3\n", Column("copies", int, among=(1, 2)), "3 is not one of 1 or 2"),
        ("name;mass\nOar;1.250\n", Column("mass", float), "thousands or decimals"),
        ("name,mass\nOar,nan\n", Column("mass", float), "not a number"),
        ("name,mass\nOar,1e999\n", Column("mass", float), "not a number"),
        ("name,rare\nOar,maybe\n", Column("rare", bool), "neither yes nor no"),
        ("name,text\nOar,#REF!\n", RULES, "the error #REF!"),
        ("name,text\nOar,Row, then rest\n", RULES, "row 2 has more cells"),
        ('name,text\nOar,"Heave\nNet,6" mesh\n', RULES, "row 2: a quotation mark"),
    ],
)
def test_a_cell_that_could_be_misread_is_refused(content, column, message):
    with pytest.raises(dk.FileError, match=message):
        cells(text("my sheet.csv", content), NAME, column)


@pytest.mark.parametrize(
    ("content", "message", "names"),
    [
        ("name,copiess\nOar,9\n", '"copiess" is left out, and every row has 1', ["Oar"]),
        ("name,copies\nOar,2\n# Net,3\n", "row 3 .* left out as a comment", ["Oar"]),
        ("name,text,note\nOar,row,\nNet,cast,haul,\n", "row 3 has more cells", ["Oar", "Net"]),
        ("name,copies\nOar,2\nNet,3\nSum,5\n", "row 4 looks like a total, but is kept", ["Oar", "Net", "Sum"]),
        ("name,copies\nOar,2\nNet,3\n,5\n", "row 4 is left out as a total", ["Oar", "Net"]),
        ("name,copies\nOar,2\nNet,3\nTotal,9\n", "row 4 looks like a total, but is kept", ["Oar", "Net", "Total"]),
        ('name\tcopies\n"Ahoy"\t2\n', "quotation marks round", ["Ahoy"]),
    ],
)
def test_a_doubtful_reading_is_warned_of_and_shown(content, message, names):
    with pytest.warns(UserWarning, match=message):
        table = dk.Schema(NAME, COPIES, RULES)(text("a.csv", content))
    assert [row["name"] for row in table] == names
    assert len(table.cautions) == 1 and "<b>a.csv" in table._repr_html_()


def test_totals_go_and_cards_that_are_named_like_them_stay(recwarn):
    columns = NAME, COPIES, Column("cost", int)
    file = text("a.csv", "name,copies,cost\nOar,2,1\nNet,3,1\nSum,5,2\nHook,2,3\nTotal,12,1.75\n")
    assert [row[0] for row in cells(file, *columns)] == ["Oar", "Net", "Sum", "Hook"]
    file = text("a.csv", "name,copies,cost\nOar,2,1\nSubtotal,2,\nNet,3,1\nHook,4,1\nSubtotal,7,\nGrand total,9,\n")
    assert [row[0] for row in cells(file, *columns)] == ["Oar", "Net", "Hook"]


@pytest.mark.parametrize(
    "texts", [['"Ahoy," he said.', "Haul"], ['"Ahoy', 'A 6" mesh'], ['"Ahoy', 'Mesh of 6"'], ['"Ahoy"', 'Say "no"']]
)
def test_tab_separated_text_keeps_its_quotation_marks(texts):
    file = text("a.tsv", f"name\ttext\nOar\t{texts[0]}\nNet\t{texts[1]}\n")
    assert cells(file, NAME, RULES) == [("Oar", texts[0]), ("Net", texts[1])]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Меч", "Щит"], "cp1251"),
        (["Żółw", "Książę"], "cp1250"),
        (["Σπαθί", "Ασπίδα"], "cp1253"),
        (["たまご", "牛乳"], "cp932"),
        (["Crème", "Café"], "mac_roman"),
        (["Þór", "Óðinn"], "cp1252"),
        (["Épée", "Flèche"], "cp1252"),
        (["Größe", "Hund"], "cp1252"),
        (["Řeka", "Moře"], "cp1250"),
        (["Erdő", "Tűz"], "cp1250"),
    ],
)
def test_an_old_encoding_is_guessed_and_said_to_be(names, encoding):
    with pytest.warns(UserWarning, match=f'gives "{names[0]}". That is a guess'):
        assert cells(text("a.csv", "\n".join(["name", *names]), encoding), NAME) == [(name,) for name in names]


def test_a_table_says_what_was_left_out_and_its_text_stays_text():
    table = dk.Schema(NAME, COPIES)(
        book("a.xlsx", Cards=[["name", "<i>art"], ["<u>Oar", "x", "y"], [None, "z"]], Ideas=[])
    )
    assert table.columns_left_out == ("<i>art", "C (no heading)") and table.file == Path("a.xlsx").absolute()
    assert table.summary == [
        '1 row from a.xlsx, sheet "Cards" (its row 2).',
        "Rows left out: 3 (nothing in the columns read).",
        "Columns left out: <i>art and C (no heading).",
        "Sheets left out: Ideas.",
        'There is no column "copies", so every row has 1.',
    ]
    assert "&lt;i&gt;art" in table._repr_html_() and "<u>" not in table._repr_html_()


def test_columns_are_inferred_past_a_title_and_a_total(recwarn):
    file = text(
        "a.csv", "My deck;;\n\nName;Cost;Odds;Rare;Code\nOar;2;0,5;yes;007\nNet;;1;no;012\nHook;3;2;;100\nTotal;5;;;\n"
    )
    schema = pickle.loads(pickle.dumps(dk.Schema.of(file)))
    expected = (("Oar", 2, 0.5, True, "007"), ("Net", 0, 1.0, False, "012"), ("Hook", 3, 2.0, False, "100"))
    assert repr(schema(file).cells) == repr(eval(repr(schema))(file).cells) == repr(expected)
    assert dk.Schema.of(file, Column("cost", int, default=9))(file).as_data()[1]["cost"] == 9


def test_inference_asks_which_deck_and_says_why_numbers_are_text():
    file = book(
        "a.xlsx", Notes=[["To do"], ["Art"]], A=[["name", "cost"], ["Oar", 1], ["Net", "X"]], B=[["a", "b"], [1, 2]]
    )
    with pytest.raises(dk.FileError, match="sheets 'A' and 'B'"):
        dk.Schema.of(file)
    with pytest.warns(UserWarning, match='"cost" is read as text, since row 3 has "X"'):
        dk.Schema.of("a.xlsx#A")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            st.lists(st.text("#'\",;|=é1a", min_size=1, max_size=3), min_size=1, max_size=2).map(" ".join),
            st.integers(-(10**9), 10**9),
            st.integers(-(10**6), 10**6).map(lambda eighths: eighths / 8),
            st.booleans(),
        ),
        min_size=1,
        max_size=4,
    ),
    ending=st.sampled_from(["csv", "tsv", "xlsx"]),
)
def test_every_kind_survives_a_save(rows, ending):
    schema = dk.Schema(NAME, COPIES, Column("odds", float), Column("rare", bool))
    table = schema([dict(zip(("name", "copies", "odds", "rare"), row, strict=True)) for row in rows])
    assert list(schema(table.save(f"a.{ending}", overwrite=True)).cells) == rows


def test_full_width_digits_and_numbers_with_both_marks_are_plain():
    file = text("a.tsv", "name\tmass\nOar\t０．５\nNet\t1.500,25\nHook\t2,000.5\n")
    assert cells(file, Column("mass", float)) == [(0.5,), (1500.25,), (2000.5,)]


def test_a_title_with_a_version_beside_it_is_no_header():
    file = text("a.csv", "Harbour,draft B,\nname,cost,text\nOar,1,Row\nNet,2,Cast\n")
    assert dk.Schema.of(file)(file).header == ("name", "cost", "text")


def test_what_other_programs_leave_unsaid_is_not_read_as_blank():
    with pytest.warns(UserWarning, match="the formula in B3 is blank"):
        cells(SAMPLES / "uncalculated.xls", NAME, Column("qty", int, default=1))
    typed = b'office:value-type="string" calcext:value-type="string"><text:p>Tie'
    file = rewritten(shutil.copy(SAMPLES / "harbour.ods", "a.ods"), typed, b"><text:p>Tie")
    with pytest.warns(UserWarning, match="row 5 is hidden"):
        assert cells(file, NAME, Column("qty", int), RULES)[1] == ("Rope", 2, "Tie up")


def test_a_million_empty_rows_are_passed_over_and_full_ones_refused_quickly():
    started = time.process_time()
    assert cells(text("a.csv", "name,copies\nOar,\n" + ",\n" * 1_000_000), NAME, COPIES) == [("Oar", 1)]
    with pytest.raises(dk.FileError, match="more than 200,000 lines"):
        cells(text("a.tsv", "name\tcopies\n" + '"a"\t1\n' * 1_000_000), NAME)
    assert time.process_time() - started < 2


def inferred(content):
    return dk.Schema.of(text("a.csv", content))("a.csv")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Y N y", [True, False, True]),
        ("Y  Y", [True, False, True]),
        ("T F F", [True, False, False]),
        ("✓  yes", [True, False, True]),
        ("N S N", ["N", "S", "N"]),
        ("F F F", ["F", "F", "F"]),
        ("X Y X", ["X", "Y", "X"]),
        ("2/3 1/1 1/2", ["2/3", "1/1", "1/2"]),
    ],
)
def test_a_letter_or_a_fraction_is_known_by_its_column(typed, read):
    rows = "".join(f"{name},{cell}\n" for name, cell in zip(("Oar", "Net", "Hook"), typed.split(" "), strict=True))
    assert repr([row["mark"] for row in inferred("name,mark\n" + rows)]) == repr(read)


def test_a_fraction_is_a_number_among_numbers():
    file = text("b.csv", "name,cost\nOar,1/2\nNet,1 1/4\nHook,2¾\nLamp,-1/8\n")
    assert cells(file, Column("cost", float)) == [(0.5,), (1.25,), (2.75,), (-0.125,)]
    with pytest.warns(UserWarning, match='"1/2" in "cost" is read as 0.5'):
        assert inferred("name,cost\nOar,1/2\nNet,2\n").cells == (("Oar", 0.5), ("Net", 2))
    for cell, kind in (("4/2", int), ("1/0", float), ("1/2/3", float)):
        with pytest.raises(dk.FileError, match="number"):
            cells(text("c.csv", f"cost\n{cell}\n"), Column("cost", kind))


DECK = "name,copies,cost\nOar,2,1\nNet,3,1\nHook,4,5\n"


@pytest.mark.parametrize(
    ("foot", "message", "kept"),
    [
        ("Deck total,9,", "row 5 is left out as a total", []),
        ("Subtotal,9,\nEel,1,1", "row 5 is left out as a total", ["Eel"]),
        ("Cards in deck,9,7", "row 5 looks like a total, but is kept", ["Cards in deck"]),
        ("Number of cards,3,", "row 5 looks like a total, but is kept", ["Number of cards"]),
        ("Total,9,7\nAverage cost,,2.33", "row 6 looks like a total, but is kept", ["Average cost"]),
        ("The lot,9,7", "row 5 looks like a total, but is kept", ["The lot"]),
        ("Deck total,8,", "row 5 looks like a total, but is kept", ["Deck total"]),
        ("TOTAL,9,\nKraken,1,9", "row 5 is left out as a total", ["Kraken"]),
        ("TOTAL,10,\nKraken,1,9", "row 5 looks like a total, but is kept", ["TOTAL", "Kraken"]),
        ("Total,9,\nKraken,1,9\nEel,1,2\nTotal,2,", "row 8 is left out as a total", ["Kraken", "Eel"]),
    ],
)
def test_what_adds_up_the_cards_never_becomes_one_unremarked(foot, message, kept):
    with pytest.warns(UserWarning) as said:
        table = inferred(DECK + foot)
    assert [row["name"] for row in table] == ["Oar", "Net", "Hook", *kept]
    assert any(re.search(message, str(each.message)) for each in said)


@pytest.mark.parametrize("rest", ["Total Recall,1,2\nEel,1,1", "Eel,1,1"])
def test_cards_that_add_up_nothing_are_kept_quietly(rest):
    assert inferred(DECK + rest).cells[-1] == ("Eel", 1, 1)


def test_a_renamed_column_does_not_lead_to_an_old_sheet_unremarked():
    def saved(heading, old="visible"):
        file = book("a.xlsx", Cards=[["name", heading], ["Oar", 2]], Old=[["name", "cost"], ["Stale", 9]])
        workbook = openpyxl.load_workbook(file)
        workbook["Old"].sheet_state = old
        workbook.save(file)
        return file

    declared, taken = dk.Schema(NAME, Column("cost", int)), dk.Schema.of(saved("cost") + "#Cards")
    assert taken("a.xlsx").cells == (("Oar", 2),)
    with pytest.raises(dk.FileError, match="\"Cards\", row 1: the header needs 'cost'.*Schema.of again"):
        taken(saved("price"))
    with pytest.warns(
        UserWarning, match="\"Old\" is the one read.*\"Cards\" nearly fits, but has 'price' and no 'cost'"
    ):
        declared("a.xlsx")
    assert declared("a.xlsx#Old").cells == (("Stale", 9),)
    with pytest.raises(dk.FileError, match="\"Cards\", row 1: the header needs 'cost'.*dk.Schema.of"):
        declared(saved("price", "hidden"))


@pytest.mark.parametrize(
    ("rows", "change"),
    [
        ("kind,name,cost\ntool,Oar,1\ntool,Net,{}", "Net: cost 7"),
        ("qty,thing,cost\n1,Oar,1\n2,Net,{}", "Net: cost 7"),
        ("name,cost\nOar,1\nOar,1\nNet,{}", "Net: cost 7"),
        ("# Draft\nname,cost\nOar,1\n\nOar,{}", "Oar (row 5): cost 7"),
    ],
)
def test_a_change_is_called_by_its_cards_name(rows, change):
    before, after = (inferred(rows.format(cost)) for cost in (3, 7))
    assert after.changes_from(before, "cards") == change


def test_a_point_that_may_mark_thousands_is_refused_where_the_file_shows_no_locale():
    workbook = book("a.xlsx", Cards=[["name", "cost"], ["Oar", 2.5], ["Net", "1.200"]])
    for file in (workbook, text("a.tsv", "name\tcost\nOar\t2\nNet\t1.200\n")):
        with pytest.raises(dk.FileError, match='"1.200" could be thousands or decimals'):
            dk.Schema.of(file)
