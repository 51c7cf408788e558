import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import EQUAL, Fete
from typer.testing import CliRunner

import designkit as dk
from designkit.cli import app
from designkit.export.printing import _rules_sheet
from designkit.games import Allotment, Candyland, HotAndFresh


@given(st.dictionaries(st.tuples(st.sampled_from(range(5)), st.sampled_from(["cost", "points"])), st.integers(3, 99)))
def test_changing_cells_is_editing_the_table_and_the_repr_makes_it_again(changes):
    rows = [dict(row) for row in EQUAL]
    for (at, column), value in changes.items():
        rows[at][column] = value
    game = Fete().but(**{f"wares.{EQUAL[at]['name']}.{column}": value for (at, column), value in changes.items()})
    assert game == Fete(wares=rows) == eval(repr(game))


def test_a_variant_is_named_by_what_changed():
    game = Allotment(players=3, **{"cards.giant PUMPKIN.Cost": "6"})
    assert str(game) == "Allotment(players=3, Giant pumpkin: cost 6)"
    assert repr(game) == "Allotment(players=3, **{'cards.Giant pumpkin.cost': 6})"
    assert "Giant pumpkin: cost 6" in [row[1] for row in _rules_sheet(game, "")["rules"]]
    assert game.but(**{"cards.Giant pumpkin.cost": 10}) == Allotment(players=3)


def test_a_cell_of_a_designers_own_file_keeps_the_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("name,cost,points\nOar,1,1\nNet,2,2\n")
    game = Fete(wares="mine.csv").but(**{"wares.Net.cost": 4})
    assert repr(game) == "Fete(wares='mine.csv', **{'wares.Net.cost': 4})"
    assert dk.load(dk.save(game, "v.toml"), Fete) == game
    assert dk.compare(Fete(wares="mine.csv"), game, 4).change == "Net: cost 4"


def test_rows_with_full_stops_namesakes_and_made_up_tables():
    assert Candyland(**{"rulers.Mr. Mint.slots": "R O"}).rulers.cells[1][2] == "R O"
    game = HotAndFresh(**{"orders.row 3.tips": 20})
    assert game.orders.cells[1][1] == 20 and str(game) == "HotAndFresh(A (row 3): tips 20)"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("card.Hen.cost", 1, 'no component table "card". Did you mean "cards"'),
        ("cards.Hens.cost", 1, 'no row "Hens". Did you mean "Hen"'),
        ("cards.Hen.costs", 1, 'no column "costs". Did you mean "cost"'),
        ("cards.Hen", 1, "table, row and column"),
        ("cards.Hen.cost", 2.5, "cards.Hen.cost cannot be 2.5.*whole number"),
        ("cards.Hen.cost", 100, "from 0 to 99"),
        ("cards.Hen.name", "Radish", "another row has that name"),
    ],
)
def test_a_bad_cell_is_refused(name, value, message):
    with pytest.raises(dk.RuleError, match=message):
        Allotment().but(**{name: value})


def buys_apples(game, state, moves, rng):
    return moves[0] if moves[0] == ("buy", "Apple") else moves[-1]


def test_every_tool_takes_a_cell():
    """Free apples are bought every turn, so a seat scores 3 + 3.5 and four times their points."""
    game, cell = Fete(**{"wares.Apple.cost": 0}), "wares.Apple.points"
    sweep = dk.sweep(game, {cell: [1, 3]}, 40, buys_apples, metric="score")
    assert list(sweep.runs) == ["Apple: points 1", "Apple: points 3"]
    assert sweep.table.score[1] - sweep.table.score[0] == pytest.approx(8)
    assert dk.sensitivity(game, 20, buys_apples, rules=[cell], metric="score").table.difference["Apple: points 3"] == 4
    assert dk.tune(game, [cell], {"score": 18.5}, 200, buys_apples).best == game.but(**{cell: 3})
    assert dk.Explorer(game, {cell: [2, 3]}, 10).results[3,].change == "Apple: points 3"
    said = CliRunner().invoke(app, ["simulate", "allotment", "--games", "2", "--set", "cards.Hen.cost=5"]).output
    assert said.startswith("Allotment (with Hen: cost 5) takes 32 turns")


def test_whole_tables_in_a_sweep_have_different_names():
    tables = [EQUAL, [EQUAL[0] | {"cost": 5}, *EQUAL[1:]], EQUAL[:4]]
    assert list(dk.sweep(Fete(), {"wares": tables}, 4).runs) == ["wares as now", "Apple: cost 5", 'wares without "Egg"']


def test_slips_are_named():
    game = Fete()
    assert game.but({"wares.Egg.cost": 1}) == game.but(**{"wares.Egg.cost": 1}) != game
    with pytest.raises(dk.RuleError, match='rows called "A"'):
        HotAndFresh(**{"orders.A.tips": 1})
    with pytest.raises(dk.BrokenGameError, match="Did you mean judged_by"):
        type("Slip", (Fete,), {"judge_by": "score"})
