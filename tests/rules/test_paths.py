import errno
import fractions
import os
from pathlib import Path

import networkx as nx
import openpyxl
import pytest
from pig import Pig

import designkit as dk
from designkit.base import files
from designkit.cli.arguments import configured
from designkit.games import Fridge, HotAndFresh
from designkit.lab.runs import Runs
from designkit.sheets.formats import write_sheet

SAVES = {
    ".toml": lambda path: dk.save(Fridge(capacity=12), path),
    ".json": lambda path: dk.save(dk.Playthrough(Fridge(), 1), path),
    ".parquet": lambda path: dk.save(dk.simulate(Pig(goal=10), 2, workers=1, progress=False), path),
    ".graphml": lambda path: dk.save(nx.path_graph(2), path),
    ".csv": lambda path: Fridge().candies.save(path),
    ".txt": lambda path: HotAndFresh().map.save(path),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("ending", SAVES)
def test_a_save_refuses_a_name_that_promises_another_format(ending):
    for name in ("a.pdf", "a.ods", "a.JSON" if ending != ".json" else "a.toml", "a.xlsx#Cards"):
        with pytest.raises(dk.FileError, match=f"Name it a{ending}"):
            SAVES[ending](name)
    assert not os.listdir()
    assert SAVES[ending]("draft 1.2").is_file()


@pytest.mark.parametrize("ending", SAVES)
def test_a_name_may_begin_with_a_tilde_but_not_be_too_long(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    SAVES[ending](f"~draft{ending}"), SAVES[ending](f"~/home{ending}")
    assert sorted(os.listdir()) == [f"home{ending}", f"~draft{ending}"]
    for name, cause in {"x" * 300: "too long", "a\0b": "holds a character", "none/a": "no folder"}.items():
        with pytest.raises(dk.FileError, match=cause):
            SAVES[ending](name + ending)


@pytest.mark.parametrize(
    "use", [dk.load, SAVES[".toml"], lambda path: Fridge(candies=path), lambda path: HotAndFresh(map=path)]
)
def test_a_folder_that_cannot_be_entered_is_named(use, monkeypatch):
    stat = Path.stat

    def shut(path, **options):  # No folder is shut to the administrator that CI runs as.
        if "shut" in path.parent.parts:
            raise PermissionError(errno.EACCES, "Permission denied")
        return stat(path, **options)

    monkeypatch.setattr(Path, "stat", shut)
    with pytest.raises(dk.FileError, match="cannot be entered"):
        use("shut/a")


@pytest.mark.parametrize(
    ("ending", "name"), [(".toml", "a.json"), (".toml", "a.parquet"), (".json", "a.toml"), (".parquet", "a.json")]
)
def test_a_file_under_a_misleading_name_opens_by_its_content(ending, name):
    opened = dk.load(SAVES[ending](f"b{ending}").rename(name))
    assert isinstance(opened, {".toml": Fridge, ".json": dk.Playthrough, ".parquet": Runs}[ending])


def test_the_command_line_takes_a_variant_of_any_name_and_keeps_its_note():
    dk.save(Fridge(capacity=12), "roomy", note="Roomy"), dk.save(Fridge(capacity=12), "fridge")
    game = configured("roomy", ["players=3"], False)
    assert (game, game.author_note) == (Fridge(capacity=12, players=3), "Roomy")
    assert configured("fridge", [], False) == Fridge()


def test_tsv_gets_tabs_and_a_map_reads_back_from_csv():
    assert Fridge().candies.save("a.tsv").read_text("utf-8-sig").startswith("colour\tpaint\tsymbol\n")
    runs = dk.simulate(Pig(goal=10), 2, workers=1, progress=False)
    assert "\tturns\t" in runs.export("b.tsv").read_text()
    assert HotAndFresh(map=HotAndFresh().map.save("c.csv")) == HotAndFresh()


def test_a_workbook_takes_whatever_a_metric_holds():
    write_sheet("a.xlsx", [[[1, 2], fractions.Fraction(1, 4), "a\x0bb", float("inf"), 2**70, {"a": 1}]])
    row = next(openpyxl.load_workbook("a.xlsx").active.values)
    assert row == ("1, 2", 0.25, "a\ufffdb", "inf", "1180591620717411303424", "a: 1")


@pytest.mark.parametrize(("refusals", "kept"), [(3, b"new"), (99, b"old")])
def test_a_refused_replace_is_tried_again_for_a_while(refusals, kept, monkeypatch):
    files.write_atomically("a", b"old")
    replace, tries = Path.replace, []

    def held(draft, target):
        tries.append(target)
        if len(tries) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    if kept == b"old":
        with pytest.raises(dk.FileError, match="Access is denied"):
            files.write_atomically("a", b"new", overwrite=True)
    else:
        files.write_atomically("a", b"new", overwrite=True)
    assert os.listdir() == ["a"] and Path("a").read_bytes() == kept
