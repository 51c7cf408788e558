import re

import nbclient
import nbformat
import pytest
from jupyter_lab import offline_page
from playwright.sync_api import expect
from small_sizes import small_copy

import designkit as dk
from designkit.base.assets import asset


def run(notebook, folder):
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


SHIPPED = pytest.mark.parametrize("path", sorted(asset("notebooks").glob("*.ipynb")), ids=lambda path: path.stem)


@SHIPPED
def test_a_notebook_runs_from_top_to_bottom_and_shares_as_a_page_for_a_phone(path, browser, tmp_path):
    shared = dk.share_notebook(small_copy(path, tmp_path / path.name), play=False)
    assert shared.stat().st_size < 15_000_000
    with offline_page(browser, shared, width=375) as page:
        expect(page.get_by_text("needs a browser that runs scripts")).to_have_count(0)
        charts = page.locator("[data-part=figure], .dk-result")
        expect(charts.filter(has=page.locator(".js-plotly-plot, .dk-picture svg"))).to_have_count(charts.count())
        expect(page.locator(".dk-board > svg").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert not re.search("Warning|cannot be shown", page.inner_text("main"))


@SHIPPED
def test_a_notebook_is_kept_in_the_form_that_travels(path):
    text, cells = path.read_text(encoding="utf-8"), nbformat.read(path, 4).cells
    assert len(text) < 1_000_000 and "image/png" in text and not re.search(r"jupyter\.widget|vnd\.plotly|stderr", text)
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")


def test_the_new_designs_rules_take_under_60_lines():
    cells = nbformat.read(asset("notebooks", "your-own-game.ipynb"), 4).cells
    assert len(next(cell.source for cell in cells if "class Regatta(" in cell.source).splitlines()) < 60


@pytest.mark.slow
def test_workers_play_a_class_and_a_bot_as_last_defined_in_a_cell(tmp_path):
    cell = """
import designkit as dk
class Short(dk.Game):
    def setup(self, dealer): return dk.State()
    def moves(self, state): return [1, 2]
    def play(self, state, move, dealer): state.outcome = dk.Outcome(f"{{move}} {0}")
def bot(game, state, moves, rng): return {0}
print(*set(dk.simulate(Short(), 50, bot, workers=2).games.ending))
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell.format(version)) for version in (1, 2)])
    assert "".join(output.get("text", "") for output in run(notebook, tmp_path)) == "1 1\n2 2\n"
