import base64
import io
import shutil
from pathlib import Path

import nbformat
import pytest
from jupyter_lab import write_notebook
from PIL import Image

import designkit as dk
from designkit.web import notebook_copy
from designkit.web.notebook_page import page_of

START = "import designkit as dk\nfrom designkit.games import *"


def test_a_copy_has_pictures_in_place_of_widgets(browser, tmp_path):
    source = write_notebook(tmp_path / "a.ipynb", START, "dk.Workbench(Fridge(), games=20)", "dk.Playthrough(Pig(), 1)")
    before = source.read_bytes()
    copy = dk.share_notebook(source, tmp_path / "b.ipynb")
    notebook = nbformat.read(copy, 4)
    nbformat.validate(notebook)
    images = [
        output.data["image/png"] for cell in notebook.cells for output in cell.outputs if "image/png" in output.data
    ]
    assert [Image.open(io.BytesIO(base64.b64decode(image))).width for image in images] == [1200, 1230, 900]
    assert "jupyter.widget" not in copy.read_text() and [cell.execution_count for cell in notebook.cells] == [1, 2, 3]
    assert [cell.source for cell in notebook.cells] == [cell.source for cell in nbformat.read(source, 4).cells]
    assert source.read_bytes() == before


def test_with_no_browser_the_charts_stay_live_and_it_says_so(monkeypatch):
    async def no_browser(figures):
        raise FileNotFoundError

    monkeypatch.setattr(notebook_copy, "_charts", no_browser)
    output = nbformat.v4.new_output(
        "display_data", {notebook_copy.PARTS: [["figure", {"layout": {"title": {"text": "Wins"}}}]]}
    )
    with pytest.warns(UserWarning, match="takes Chrome"):
        text = notebook_copy.with_pictures(
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
        )
    assert notebook_copy.PLOTLY in text and "<p>Wins</p>" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("Fridge(leftover=False)", 'no rule "leftover"'),
        ("class Bad(Pig):\n    def board(self, state): return 1 / 0\ndk.Table(Bad())", "ZeroDivisionError"),
    ],
)
def test_a_cell_that_fails_stops_the_export_and_is_named(tmp_path, cell, reason):
    with pytest.raises(dk.NotebookError, match=f"(?s)Cell 2 of .*It begins: {cell[:6]}.*{reason}"):
        dk.share_notebook(write_notebook(tmp_path / "a.ipynb", START, cell, "1"))
    assert not (tmp_path / "a.html").exists()


@pytest.mark.parametrize(
    ("content", "out", "message"),
    [
        ('{"cells": [', "a.html", "not a whole notebook"),
        ("[]", "a.html", "not a notebook"),
        ("", "a.pdf", ".html or .ipynb"),
        ("", "a.ipynb", "already exists"),
    ],
)
def test_what_cannot_be_shared_is_refused_before_anything_runs(tmp_path, content, out, message):
    (tmp_path / "a.ipynb").write_text(content)
    with pytest.raises(dk.FileError, match=message):
        dk.share_notebook(tmp_path / "a.ipynb", tmp_path / out)


def test_pictures_go_into_a_page_whatever_their_names_and_a_missing_one_is_named(tmp_path):
    (tmp_path / "my café.png").write_bytes(b"PICTURE")
    cells = ["# *My* game\n![a](<my café.png>) ![b](my%20caf%C3%A9.png) <img src='my café.png'>", "![c](gone.png)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_markdown_cell, cells)))
    with pytest.warns(UserWarning, match="lacks gone.png"):
        page, _ = page_of(notebook, tmp_path / "a.ipynb", False)
    assert page.count("data:image/png;base64,UElDVFVSRQ==") == 3 and "<title>My game</title>" in page


@pytest.mark.slow
def test_a_kept_screen_is_taken_up_by_its_own_cell_alone(tmp_path):
    notebook = nbformat.read(
        write_notebook(tmp_path / "a.ipynb", START, "dk.Table(Pig())", "dk.Table(Pig())", "dk.Table(Pig(goal=20))"), 4
    )
    (screens := tmp_path / ".ipynb_checkpoints" / "designkit" / "screens").mkdir(parents=True)
    for version, cell in zip((1, 2, 1), notebook.cells[1:], strict=True):
        shutil.copy(
            Path(__file__).parent.parent / "samples" / f"screen-{version}.json",
            screens / f"{cell.id.replace('-', '')}~1~a.json",
        )
    with pytest.warns(UserWarning) as told:
        dk.share_notebook(tmp_path / "a.ipynb", play=False)
    same, newer, edited = (str(each.message) for each in told if issubclass(each.category, UserWarning))
    assert same.startswith("Cell 2: The table is as you left it") and newer == same.replace("Cell 2", "Cell 3")
    assert edited.startswith("Cell 4: What you did on screen is left out")
