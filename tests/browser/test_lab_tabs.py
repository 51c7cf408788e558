import re

from jupyter_lab import open_tab
from playwright.sync_api import expect

IMPORTS = "import designkit as dk\nfrom designkit.games import *\n"


def test_a_diagnosis_streams_stops_and_opens_a_game_and_a_tuned_variant_is_used(lab):
    with lab.notebook(IMPORTS + "dk.Workbench(Fridge.as_written(), games=200, bots='random')") as page:
        open_tab(page, "Diagnose")
        expect(page.locator(".dk-finding").first).to_contain_text("The game never ends")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("It was stopped early").first).to_be_visible()
        page.get_by_role("button", name="Open a game").first.click()
        expect(page.locator(".dk-head")).to_contain_text("Nobody wins (stalemate)")

        open_tab(page, "Tune")
        page.get_by_role("button", name="Start", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("type a target")
        page.get_by_label("Target", exact=True).fill("15")
        page.get_by_role("button", name="Start", exact=True).click()
        expect(page.get_by_text(re.compile("played the best 3 again"))).to_be_visible()
        page.get_by_role("button", name="Use the best").click()
        # It loses a candy a turn, until two are left.
        expect(page.locator(".dk-code")).to_contain_text("capacity set to 17")


def test_the_odds_of_a_move_can_be_clicked_and_an_explorer_is_live(lab):
    cells = [
        "dk.Table(dk.Playthrough(Pig(), 1).poke(banked=[90, 99], pot=10))",
        "dk.Explorer(Pig(), {'goal': [10, 100]}, 50)",
    ]
    with lab.notebook(IMPORTS, *cells) as page:
        page.get_by_role("button", name="Odds of each move").click()
        expect(page.locator(".dk-table .dk-chart")).to_contain_text(
            re.compile("Hold gives Seat 1 a 100% chance.*400 games")
        )
        page.locator(".dk-table .barlayer path").first.click(force=True)
        expect(page.locator(".dk-head")).to_contain_text("Seat 1 wins")
        page.get_by_role("button", name="Chances over time").click()
        expect(page.locator(".dk-table .dk-chart")).to_contain_text("played out from each point")
        page.get_by_role("group", name="goal").get_by_role("button", name="10", exact=True).click()
        expect(page.locator(".dk-result .dk-chart")).to_contain_text("where it")


def test_widgets_work_in_notebook_7(lab):
    with lab.notebook(IMPORTS + "dk.Workbench(TicTacToe(), games=50, seats='human')", app="notebooks") as page:
        assert page.evaluate("jupyterapp.name") == "Jupyter Notebook"
        expect(page.locator(".dk-result .barlayer").first).to_be_visible()
        open_tab(page, "Table")
        page.locator(".dk-board [aria-label='Centre']").click()
        expect(page.locator(".dk-pane")).to_contain_text("Seat 1: Centre")


def test_a_shipped_notebook_shows_its_pictures_before_it_is_run(lab):
    with lab.notebook(name="on-the-turn.ipynb", run=False) as page:
        expect(page.locator(".jp-OutputArea img").first).to_be_visible()
        assert not re.search("model not found|untrusted", page.locator(".jp-Notebook:visible").inner_text())
