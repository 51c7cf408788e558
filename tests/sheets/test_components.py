import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk

CARDS = dk.Schema(dk.Column("name", unique=True), dk.Column("off penalty", int, default=0, unsigned=True))
CLEAN = (("Crème", 3), ("Egg, boiled", 0))


def read(tmp_path, content):
    (tmp_path / "cards.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return CARDS(tmp_path / "cards.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text",
    [
        'name,off penalty\nCrème,3\n"Egg, boiled",0\n',
        "sep=;\r\nName;Off_Penalty\r\nCrème;-3,0\r\nEgg, boiled;\r\n",
        "My cards\n\nNotes\tOFF PENALTY\t name \n\t\t\nnice\t3.0\t Crème \n\t0\tEgg,  boiled",
        '"name";"off penalty"\r"Crème";"3"\r"Egg, boiled";"0"\r',
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)).cells == CLEAN


def test_a_workbook_and_a_dataframe_read_like_the_clean_file(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Cards")
    for row in (["Title"], [], [None, "Name", "Off penalty"], [None, "Crème", -3.0], [None, "Egg, boiled"]):
        sheet.append(row)
    book.save(tmp_path / "cards.xlsx")
    frame = pd.DataFrame({"Name": ["Crème", "Egg, boiled"], "off penalty": [3.0, None]})
    assert CARDS(tmp_path / "cards.xlsx").cells == CARDS(frame).cells == CARDS(frame.set_index("Name")).cells == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,off penalty\nEgg,1\n\negg,2", 'row 4, column "name": "egg" is already on row 2'),
        ("name,off penalty\nEgg,2.5", 'row 2, column "off penalty": "2.5" is not a whole number'),
        ("name;off penalty\nEgg;1.000", "thousands or decimals"),
        ("name,off penalty\nEgg, boiled,1", "row 2 has more cells than the header"),
        ('name,off penalty\n"Egg,1\nHam,2', "row 2: a quotation mark"),
        ("title,off penalty\nEgg,1", "the header needs 'name'"),
        ("name,off penalty\n", "no rows"),
        ("", "It is empty"),
        ("name,off penalty\n" + "".join(f"card {n},1\n" for n in range(10_001)), "more than 10,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_names_the_cause_and_the_place(tmp_path, text, message):
    with pytest.raises(dk.FileError) as error:
        read(tmp_path, text)
    assert message in str(error.value)


@given(name=st.text("=+-@'\",;<b>1a", min_size=1, max_size=6), ending=st.sampled_from(["csv", "xlsx"]))
def test_text_survives_a_save_and_never_becomes_a_formula(tmp_path_factory, name, ending):
    file = CARDS([{"name": name}, {"name": "=2+2"}]).save(tmp_path_factory.mktemp("cards") / f"cards.{ending}")
    assert CARDS(file).cells == ((name, 0), ("=2+2", 0))
    assert (
        "'=2+2" in file.read_text() if ending == "csv" else openpyxl.load_workbook(file).active["A3"].data_type == "s"
    )


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "cards.csv.*empty"), (b"name,cost\nAce\0,1\nKing,20\n", "cards.csv is not text")]
)
def test_an_empty_or_binary_file_is_named(tmp_path, content, message):
    (tmp_path / "cards.csv").write_bytes(content)
    with pytest.raises(dk.FileError, match=message):
        dk.Schema(dk.Column("name"))(tmp_path / "cards.csv")


def test_every_dict_of_a_list_is_a_row():
    cards = [{"name": "# 1", "cost": 3}, {"name": "#N/A", "cost": 4}, {"name": "Total", "cost": 7}]
    assert dk.Schema(dk.Column("name"), dk.Column("cost", int))(cards).as_data() == cards
