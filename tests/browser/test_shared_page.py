import re

import pytest
from jupyter_lab import offline_page, write_notebook
from playwright.sync_api import expect

import designkit as dk

CELLS = [
    "import designkit as dk\nfrom designkit.games import *\nprint('<i>as typed</i>')",
    """
play = dk.Playthrough(Pig(goal=10), 1).force(4, 6).step("roll").pin("</script><b>Risky</b>").step("hold").undo()
table = dk.Table(play)
table
""",
    'play.step("roll").step("hold");',
    "dk.Workbench(Fridge(candies_per_bag=10), games=40)",
    'dk.Explorer(SnakesAndLadders(), {"players": [1, 2, 3], "exact_finish": [True, False]}, games=50)',
    "dk.simulate(Pig(), 50).plot('wins')",
    """dk.Table(dk.Playthrough(Candyland(players=2), 1).poke(seat=0, hands=[["red"], ["ice cream"]]).step(("play", "red")))""",
]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return dk.share_notebook(write_notebook(tmp_path_factory.mktemp("shared") / "page.ipynb", *CELLS), play=False)


def test_a_table_is_a_replay_with_its_timeline_log_branches_and_notes(browser, shared):
    with offline_page(browser, shared) as page:
        table = page.locator(".dk-table").first
        expect(table.locator(".dk-count")).to_have_text("0 / 4")
        expect(table).to_contain_text("It is played with goal set to 10.")
        table.get_by_label("Timeline").fill("4")
        expect(table.locator(".dk-head")).to_contain_text("Seat 1 wins")
        expect(table.locator(".dk-pane")).to_contain_text("Rolled 6")
        table.get_by_label("Timeline").fill("2")
        expect(table.locator(".dk-notice.dk-pinned")).to_have_text("</script><b>Risky</b>")
        table.get_by_role("button", name="Branches").click()
        table.locator(".dk-tree button", has_text="Hold").click()
        expect(table.locator(".dk-board")).to_contain_text("4 of 10 banked")
        table.get_by_label("Timeline").fill("0")
        table.get_by_label("Speed").select_option("Flat out")
        table.get_by_role("button", name="Play", exact=True).click()
        expect(table.locator(".dk-count")).to_have_text("3 / 3")
        assert "ice cream" not in page.locator(".dk-table").last.inner_html()


def test_a_workbench_keeps_its_rules_and_charts_and_charts_stay_live(browser, shared):
    with offline_page(browser, shared) as page:
        expect(page.locator(".dk-table").nth(1)).to_contain_text("A sample game")
        page.get_by_text("The rules of Fridge, with candies per bag set to 10").click()
        expect(page.locator(".rules tr", has_text="leftovers").first).to_be_visible()
        result = page.locator(".dk-result").first
        result.get_by_role("button", name="Endings").click()
        expect(result.locator(".dk-chart")).to_contain_text("emptied")
        page.locator("[data-part=figure] .barlayer path").first.hover(force=True)
        expect(page.locator(".hovertext")).to_contain_text("Seat 1")


def test_the_explorers_controls_change_the_verdict_and_the_chart(browser, shared):
    with offline_page(browser, shared) as page:
        result = page.locator(".dk-result").last
        expect(result).to_contain_text("Snakes and Ladders takes")
        page.get_by_role("group", name="Players").get_by_role("button", name="3").click()
        page.get_by_role("group", name="Exact finish").get_by_role("button", name="off").click()
        expect(result.locator(".dk-verdict")).to_contain_text(re.compile("With players set to 3 and exact finish off"))
        expect(result.locator(".dk-chart")).to_contain_text("where it")


def test_code_is_folded_text_stays_text_and_a_phone_needs_no_sideways_scroll(browser, shared):
    with offline_page(browser, shared, width=375) as page:
        expect(page.locator(".barlayer")).to_have_count(3)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        expect(page.locator(".output pre").first).to_have_text("<i>as typed</i>")
        expect(page.locator(".code pre").first).to_be_hidden()
        page.get_by_text("Code", exact=True).first.click()
        expect(page.locator(".code pre").first).to_be_visible()


def test_what_ordinary_notebooks_hold_reaches_the_page(browser, tmp_path):
    (tmp_path / "kept.toml").write_text("mine")
    source = write_notebook(
        tmp_path / "a.ipynb",
        "import ipywidgets as w, warnings, io, PIL.Image, plotly.graph_objects as go\n" + CELLS[0],
        "w.interact(lambda sides=6: print('Mean', (sides + 1) / 2));",
        "out = w.Output()\nwith out:\n    print('Inside')\nout",
        "from IPython.display import *\nPIL.Image.new('RGB', (9, 9)).save(png := io.BytesIO(), 'png')\nImage(png.getvalue(), width=77)",
        r"display(Markdown(r'Half is $\frac{1}{2}$, and $a < b$'), Math(r'\sqrt{2}'))",
        "warnings.warn('Mind this')\ndk.save(Fridge(), 'kept.toml');",
        "go.Figure(go.Bar(y=[1]), frames=[go.Frame(data=go.Bar(y=[2]), name='later')])",
        "HotAndFresh().ledger()",
    )
    with (
        pytest.warns(UserWarning, match="Cell 2: The control sides 6 has the value that the code gives it"),
        pytest.warns(UserWarning, match="Cell 6: Mind this"),
    ):
        shared = dk.share_notebook(source)
    assert (tmp_path / "kept.toml").read_text() == "mine"
    with offline_page(browser, shared, width=375) as page:
        expect(page.locator(".output pre")).to_contain_text(["as typed", "Mean 3.5", "Inside"])
        assert "Mind this" not in page.inner_text("main") and page.locator("img").bounding_box()["width"] == 77
        assert [page.locator(part).count() for part in ("math", "mfrac", "msqrt")] == [3, 1, 1]
        page.wait_for_function("document.querySelector('.js-plotly-plot')?._transitionData?._frames.length === 1")
        assert page.locator(".output:has(table)").evaluate("part => part.scrollWidth <= part.clientWidth")


def test_what_was_done_on_screen_is_what_is_shared(browser, lab):
    cells = [CELLS[0], "dk.Table(TicTacToe(), 1, 'human')", "dk.Workbench(Pig(), games=20, bots='random')"]
    source = write_notebook(lab.folder / "by-hand.ipynb", *cells)
    with lab.notebook(name=source.name) as page:
        table = page.locator(".dk-table").first
        table.locator(".dk-moves button").first.click()
        table.get_by_role("button", name="Game", exact=True).click()
        table.get_by_label("Note").fill("A corner")
        table.get_by_role("button", name="Pin").click()
        goal = page.locator(".dk-rule", has_text="Goal").locator(".widget-readout")
        goal.fill("30")
        goal.press("Enter")
        expect(page.locator(".dk-verdict").first).to_contain_text("goal set to 30")
        page.wait_for_timeout(600)
    with pytest.warns(UserWarning) as told:
        shared = dk.share_notebook(source, play=False)
    ours = [each for each in told if each.category is not ResourceWarning]  # Those are of earlier tests' sockets.
    assert [str(each.message).partition(" is as you left")[0] for each in ours] == [
        "Cell 2: The table",
        "Cell 3: The Workbench",
    ]
    with offline_page(browser, shared) as page:
        expect(page.locator(".dk-notice.dk-pinned")).to_have_text("A corner")
        expect(page.locator(".dk-verdict")).to_contain_text("With goal set to 30")
