"""A game outlives changes to the file that its table came from."""

import os
import pickle

import pytest
from spreadsheets import book, deck, market

import designkit as dk
from designkit.games import HotAndFresh
from designkit.ui.table_editor import TableEditor

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deck()


@pytest.fixture
def bench():
    bench = dk.Workbench(market()(), games=10)
    yield bench
    bench.close()


def costs(game):
    return [row["cost"] for row in game.cards]


def saved_again(bench, *rows):
    deck(*rows)
    bench.reloading.look()
    return bench.reloading.message.value


def test_a_game_keeps_its_table_and_says_so():
    Market = market()
    before = Market()
    assert repr(before) == "Market()"
    deck(6)
    assert (costs(before.but(goal=20)), costs(Market()), repr(Market())) == ([2, 5], [6, 5], "Market()")
    assert eval(repr(before)) == before and pickle.loads(pickle.dumps(before.cards)) == before.cards
    assert str(before) == "Market(Anchor: cost 2)"
    comparison = dk.compare(before, Market(), 20, workers=2, progress=False)
    assert comparison.change == "Anchor: cost 6"
    assert list(comparison.table.loc["spent", ["a", "b"]]) == [2 + 5, 6 + 5]
    os.remove("deck.xlsx")
    assert eval(repr(before)) == before == dk.load(dk.save(before, "a.toml"), Market)


def test_saved_files_hold_their_table_whatever_becomes_of_the_sheet():
    game = market()()
    dk.save(game, "a.toml"), dk.Playthrough(game, 1).save("a.json")
    dk.simulate(game, 4, workers=1, progress=False).save("a.parquet")

    def reopened(kind):
        games = dk.load("a.toml", kind), dk.load("a.json", kind).game, dk.load("a.parquet", kind).game
        return {repr(each.but(goal=19).cards.cells) for each in games}

    deck(2.5)
    with pytest.raises(dk.FileError, match='row 2, column "cost": "2.5" is not a whole number.*Schema.of again'):
        type(game)()
    assert reopened(type(game)) == {"(('Anchor', 2), ('Buoy', 5))"}
    assert reopened(market()) == {"(('Anchor', 2.0), ('Buoy', 5.0))"}
    book("deck.xlsx", Cards=[["name", "cost", "art"], ["Oar", 1, "oar.png"]])
    with pytest.warns(UserWarning, match="no 'art', which deck.xlsx has"):
        assert reopened(market()) == {"(('Anchor', 2), ('Buoy', 5))"}


def test_a_column_that_has_gone_from_the_sheet_is_not_filled_in():
    book("deck.xlsx", Cards=[["name", "cost", "text"], ["Oar", None, "Row"], ["Net", 1, "Cast"]])
    with pytest.warns(UserWarning, match='row 2: "cost" is empty'):
        Market = market()
    book("deck.xlsx", Cards=[["name", "price", "text"], ["Oar", 1, "Row"]])
    with pytest.raises(dk.FileError, match="the header needs 'cost'"):
        Market()


def test_a_reload_is_offered_and_compared_with_the_table_before(bench):
    assert not saved_again(bench, 2)
    assert "deck.xlsx was saved again: Anchor: cost 6, cards with &quot;&lt;b&gt;" in saved_again(bench, 6, ["<b>", 1])
    assert costs(bench.game) == [2, 5] and "'cost': 2" in bench.code
    bench.reloading.reload.click()
    assert list(bench.wait().table.loc["spent", ["a", "b"]]) == [2 + 5, 6 + 5 + 1]
    assert bench.code == "Market()" and bench.reloading.layout.display == "none"


@pytest.mark.parametrize("applied", [False, True])
def test_a_reload_says_that_it_would_drop_edits(bench, applied):
    saved_again(bench, 6)
    assert bench.reloading.reload.description == "Reload"
    edits = {"cards": [["Anchor", "3"], ["Buoy", "5"]]}
    bench.tables.receive({"do": "apply", "edits": edits} if applied else {"do": "editing", "names": ["cards"]})
    assert bench.reloading.reload.description == "Reload and drop my edits"
    bench.reloading.decline.click()
    assert costs(bench.game) == [3 if applied else 2, 5] and not bench.reloading.message.value
    assert "drops your edits to cards" in saved_again(bench, 7)


def test_a_typo_in_the_editor_or_the_file_changes_nothing(bench):
    bench.tables.receive({"do": "apply", "edits": {"cards": [["Anchor", "3o"], ["Buoy", "5"]]}})
    assert '"3o" is not a whole number' in bench.tables.error
    assert "cannot be read" in saved_again(bench, "six") and bench.reloading.reload.layout.display == "none"
    assert not saved_again(bench, 2) and costs(bench.game) == [2, 5]


def test_a_closed_workbench_stops_watching(bench):
    bench.close()
    bench.reloading._thread.join(5)
    assert not bench.reloading._thread.is_alive()


def test_a_map_is_watched_from_any_folder(tmp_path):
    file = HotAndFresh().map.save("town.txt").absolute()
    bench = dk.Workbench(HotAndFresh(map="town.txt"), games=1)
    os.chdir(tmp_path.parent)
    file.write_text(file.read_text().replace("| . . . =", "| . . . !", 1))
    bench.reloading.look()
    assert "town.txt was saved again: map with &quot;!&quot; at" in bench.reloading.message.value
    bench.reloading.reload.click()
    assert bench.game == HotAndFresh(map=file) != bench.baseline
    assert str(bench.baseline.map).startswith("an earlier town")
    bench.close()


def test_the_grid_and_its_errors_number_rows_as_the_sheet_does():
    book("deck.xlsx", Cards=[["My deck"], [], ["name", "cost"], ["Anchor", 2], [], ["Buoy", 5]])
    bench = dk.Workbench(market()(), games=1)
    assert bench.tables.frame["tables"]["cards"]["numbers"] == [4, 6]
    for cost in ("5o", "7"):
        bench.tables.receive(
            {"do": "apply", "edits": {"cards": [["Anchor", "2"], ["Buoy", cost]]}, "numbers": {"cards": [4, 6]}}
        )
        assert ('row 6, column "cost"' in bench.tables.error) == (cost == "5o")
    assert bench.tables.frame["tables"]["cards"]["numbers"] == [4, 6] and costs(bench.game) == [2, 7]
    bench.close()


def test_the_editor_shows_cells_as_the_sheet_does_and_keeps_what_is_typed():
    deck("$2")
    editor = TableEditor(market()(), lambda game: None)
    assert editor.frame["tables"]["cards"]["rows"] == [["Anchor", "$2"], ["Buoy", "5"]]
    editor.on_apply({"cards": [["Anchor", "$2"], ["Buoy", "+6"]]})
    assert [(row["cost"], row.text("cost")) for row in editor.game.cards] == [(2, "$2"), (6, "+6")]
