"""One real use of each library, kept among the quick tests, which CI also runs on the lowest versions allowed."""

import warnings
from pathlib import Path

import nbformat
import networkx as nx
import pypdf
import pytest
from typer.testing import CliRunner

import designkit as dk
from designkit.cli import app
from designkit.export.typesetting import picture_png
from designkit.games import Fridge, OnTheTurn, Pig
from designkit.web.notebook_page import page_of


def test_typst_prints_and_draws(tmp_path):
    printed = dk.print_and_play(Fridge(capacity=5), tmp_path / "fridge.pdf")
    assert "until 5 are left" in pypdf.PdfReader(printed).pages[0].extract_text()
    assert picture_png(dk.Playthrough(Pig(), 1).picture(), 1).startswith(b"\x89PNG")


def test_nbconvert_renders_prose_and_takes_the_richest_output_without_a_warning():
    output = nbformat.v4.new_output("display_data", {"text/latex": "$x$", "image/png": "AAAA", "text/plain": "plain"})
    prose = nbformat.v4.new_markdown_cell(
        "# Title\n\n*Slanted*\n\n- item\n\n| a |\n|---|\n| b |\n\n```python\nx = 1\n```"
    )
    notebook = nbformat.v4.new_notebook(cells=[prose, nbformat.v4.new_code_cell("x", outputs=[output])])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        page, _ = page_of(notebook, Path("a.ipynb"), show_code=False)
    assert not [warning for warning in caught if "HTMLExporter" in str(warning.message)]
    assert all(part in page for part in ("<em>Slanted</em>", "<li>item</li>", "<td>b</td>", "image/png;base64,AAAA"))
    assert "$x$" not in page


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["simulate", "--help"], 0, "games"),
        (["simulate"], 2, "Missing argument"),
        (["simulate", "pig", "--games", "3"], 0, "Pig"),
    ],
)
def test_typer_gives_help_refuses_and_runs(arguments, status, said):
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == status and said in done.output


def test_calamine_reads_what_openpyxl_writes(tmp_path):
    game = OnTheTurn()
    assert game.but(recipes=game.recipes.save(tmp_path / "recipes.xlsx")).cookbook == game.cookbook


def test_loky_plays_and_pyarrow_keeps_a_run_that_plotly_draws(tmp_path):
    runs = dk.simulate(Pig(goal=10), 40, workers=2, save_to=tmp_path / "run.parquet")
    kept = dk.load(tmp_path / "run.parquet")
    assert kept.games.equals(dk.simulate(Pig(goal=10), 40, workers=1).games) and runs.plot().data


def test_tomlkit_and_networkx_write_what_can_be_read(tmp_path):
    assert dk.load(dk.save(Fridge(capacity=5), tmp_path / "v.toml")) == Fridge(capacity=5)
    graph = OnTheTurn().recipe_graph()
    assert len(nx.read_graphml(dk.save(graph, tmp_path / "recipes.graphml"))) == 18 + 32
