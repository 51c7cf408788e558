import re
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from jupyter_lab import open_tab
from playwright.sync_api import expect
from small_sizes import small_copy

PIG = (Path(__file__).parent.parent / "pig.py").read_text()


def test_lab_asks_for_its_token(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{lab.address}/api/contents")


def test_the_tour_plays_undoes_pokes_and_changes_a_rule(lab):
    with lab.notebook(name=small_copy(lab.folder / "tour.ipynb", lab.folder / "short-tour.ipynb").name) as page:
        expect(page.locator(".widget-hprogress:visible")).to_have_count(0)
        bench = page.locator(".dk-workbench")
        bench.locator(".dk-board [aria-label^='Eat the']").first.click()
        bench.locator(".dk-board [aria-label^='Swap']").first.click()
        bench.locator(".dk-board [aria-label^='Bite']").first.click()
        expect(bench.locator(".dk-prompt")).to_contain_text("Turn 4")  # The other seat also starts the second round.
        bench.get_by_role("button", name="Undo").click()
        expect(bench.locator(".dk-prompt")).to_contain_text("Turn 1. Bite")

        bench.get_by_role("button", name="Poke", exact=True).click()
        bench.get_by_label("Fridge red").fill("50")
        bench.get_by_role("button", name="Apply poke").click()
        expect(bench.locator(".dk-table .dk-error")).to_contain_text("capacity is 10")
        for colour, count in {"red": 3, "yellow": 0, "green": 0, "blue": 0, "orange": 0}.items():
            bench.get_by_label(f"Fridge {colour}").fill(str(count))
        bench.get_by_role("button", name="Apply poke").click()
        expect(bench.locator(".dk-board")).to_contain_text("3 of 10")
        bench.get_by_role("button", name="Branches").click()
        bench.locator(".dk-tree button", has_text="Bite").click()
        expect(bench.locator(".dk-prompt")).to_contain_text("Turn 4")

        open_tab(page, "Charts")
        chart = bench.locator(".dk-result .dk-chart").first
        expect(chart).to_contain_text("nine in ten")
        bench.get_by_label("leftovers").click()
        expect(bench.locator(".dk-code")).to_contain_text("Fridge (with leftovers off")
        expect(bench.locator(".dk-verdict").first).to_contain_text(re.compile("turns longer.*From 40 games"))
        expect(chart).to_contain_text(re.compile("where it.*40 games"))
        bars = chart.locator(".barlayer .trace").last.locator("path").all()
        max(bars, key=lambda bar: bar.bounding_box()["height"]).click(force=True)
        expect(bench.locator(".dk-table .dk-notice").first).to_contain_text("This is game")


def test_pig_plays_by_keyboard_and_two_tables_keep_apart(lab):
    tables = ["dk.Table(dk.Playthrough(Pig(), 1).force(4, 5), seats='human')", "dk.Table(Pig(goal=10), 1, 'random')"]
    with lab.notebook(PIG, *tables, dark=True) as page:
        first, second = page.locator(".dk-table").nth(0), page.locator(".dk-table").nth(1)
        first.get_by_role("button", name="Roll", exact=True).focus()
        for pot in (4, 9):
            page.keyboard.press("Enter")
            expect(first.locator(".dk-board")).to_contain_text(f"Pot{pot}")
        expect(second.locator(".dk-count")).to_have_text("0 / 0")
        second.get_by_label("Speed").select_option("Flat out")
        second.get_by_role("button", name="Play", exact=True).click()
        expect(second.locator(".dk-head")).to_contain_text("wins (goal)")
        second.get_by_label("Timeline").fill("1")
        expect(second.locator(".dk-count")).to_have_text(re.compile("^1 / "))
        expect(first.locator(".dk-count")).to_have_text("3 / 3")


def test_interrupting_the_kernel_keeps_the_games_so_far(lab):
    with lab.notebook(
        PIG,
        "runs = dk.simulate(Pig(), 5_000_000)\nprint(runs.cautions, len(dk.simulate(Pig(), 77, workers=2)))",
        wait=False,
    ) as page:
        expect(page.locator(".jp-OutputArea .widget-hprogress")).to_be_visible()
        page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
        expect(page.locator(".jp-OutputArea").last).to_contain_text(
            re.compile(r"Interrupted after [\d,]+ of 5,000,000 games.'\] 77")
        )


IMPORTS = "import designkit as dk\nfrom designkit.games import *\n"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_on_a_laptop_one_screen_holds_it_and_neither_rules_nor_work_are_lost(lab):
    with lab.notebook(IMPORTS + "dk.Workbench(Fridge(), games=60, bots='random')", size=(1440, 900)) as page:
        page.evaluate("jupyterapp.shell.expandLeft()")
        page.get_by_placeholder("Find a rule").fill("holds")
        capacity = page.locator(".dk-rule:visible .widget-readout")
        expect(capacity).to_have_count(1)
        capacity.fill("12")
        capacity.press("Enter")
        expect(page.locator(".dk-verdict").first).to_contain_text(re.compile("With capacity set to 12.*From 60 games"))
        page.evaluate("document.querySelector('.jp-Cell').scrollIntoView()")
        for part in (capacity, page.locator(".dk-verdict").first, page.locator(".dk-result .dk-canvas").first):
            expect(part).to_be_in_viewport(ratio=0.99)

        button(page, "Turns").click()
        bars = page.locator(".dk-result .barlayer .trace").first.locator("path").all()
        max(bars, key=lambda bar: bar.bounding_box()["height"]).dispatch_event("click")
        open_tab(page, "Table")
        button(page, "New game").click()
        expect(page.locator(".dk-board")).to_contain_text("12 of 12")

        open_tab(page, "Components")
        cell = page.locator(".dk-sheet input").first
        cell.fill("crimson")
        expect(cell).to_have_class("dk-unapplied")
        button(page, "Load table").click()
        expect(page.locator(".dk-editor .dk-error")).to_contain_text("Apply or discard")
        button(page, "Back to baseline").click()
        expect(page.locator(".dk-code")).to_have_text("Fridge")
        expect(cell).to_have_value("crimson")
        button(page, "↶").click()
        expect(page.locator(".dk-code")).to_contain_text("capacity set to 12")

        open_tab(page, "History")
        page.get_by_label("Note of variant 2").fill("Roomy")
        page.get_by_label("Restore variant 1").click()
        expect(page.locator(".dk-code")).to_have_text("Fridge")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        open_tab(page, "History")
        expect(page.locator(".dk-history")).to_contain_text("last time that this cell was run")
        expect(page.get_by_label("Note of variant 2")).to_have_value("Roomy")
        open_tab(page, "Components")
        expect(cell).to_have_value("red")
        button(page, "Bring them back").click()
        expect(cell).to_have_value("crimson")
        button(page, "Apply edits").click()
        expect(page.locator(".dk-editor .dk-notice")).to_contain_text("Applied")
        expect(button(page, "Bring them back")).to_be_hidden()


def test_a_chart_shows_while_a_later_cell_runs_and_a_plot_follows_the_theme(lab):
    cells = [IMPORTS + "dk.Workbench(Pig(), games=50)", "dk.simulate(Pig(), 20).plot()", "import time; time.sleep(300)"]
    with lab.notebook(*cells, wait=False, dark=True) as page:
        expect(page.locator(".dk-result .barlayer").first).to_be_visible()
        expect(page.locator(".jp-Cell").nth(1).locator(".main-svg").first).to_have_css(
            "background-color", "rgb(31, 35, 43)"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
        expect(page.locator(".jp-Cell").nth(2)).to_contain_text("KeyboardInterrupt")


def test_a_map_is_painted_a_light_is_clicked_and_a_position_unfolds(lab):
    town = repr("# Mine\n$ * A\n| . |\n- - -")
    with lab.notebook(f"{IMPORTS}dk.Workbench(HotAndFresh(map={town}, rounds=2), games=4)") as page:
        button(page, "Map: edit…").click()
        page.get_by_role("button", name="Stop sign").click()
        page.locator(".dk-paint [title='Column 1, row 2']").click()
        button(page, "Apply edits").click()
        expect(page.locator(".dk-editor .dk-notice")).to_contain_text("Applied")
        expect(page.locator(".dk-painter textarea")).to_have_value(re.compile(r"# Mine\n\$ \* A\n! \. \|"))

        open_tab(page, "Table")
        button(page, "Street network").click()
        page.get_by_label("Light 1, now").click()
        expect(page.locator(".dk-table .dk-heading")).to_contain_text("before your changes")
        button(page, "Moves ahead").click()
        position = page.locator(".dk-picture [aria-label='End turn']").first
        position.hover()
        expect(page.locator(".dk-glimpse svg")).to_be_visible()
        was = position.get_attribute("aria-expanded")
        position.click()
        expect(position).not_to_have_attribute("aria-expanded", was)

        open_tab(page, "Traffic")
        page.locator(".dk-result:visible").get_by_role("button", name="After", exact=True).click()
        page.locator(".dk-result:visible .dk-picture [tabindex='0']").first.press("Enter")
        expect(page.locator(".dk-table .dk-notice").first).to_contain_text(re.compile("game", re.I))
        expect(page.locator(".dk-table")).to_be_visible()


def test_a_ruler_is_dragged(lab):
    with lab.notebook(IMPORTS + "dk.Workbench(Candyland(), games=4)") as page:
        open_tab(page, "Table")
        button(page, "Path map").click()
        page.get_by_label("Drag Mr. Mint").drag_to(page.get_by_label("Space 25", exact=True))
        expect(page.locator(".dk-code")).to_contain_text("Mr. Mint: space")


def test_the_keyboard_keeps_its_place_and_the_moves_stay_in_view_under_a_tall_board(lab):
    cell = "import designkit as dk\nfrom designkit.games import *\nbench = dk.Workbench(Allotment(), 20, 'random')\n"
    cell += "cell = next(dk.rules.cell_rules.number_cells(bench.game))\n"
    with lab.notebook(
        cell + "bench.game = bench.game.but({cell.name: cell.value + 1})\nbench", size=(1200, 760)
    ) as page:
        expect(page.get_by_role("slider", name="Rounds")).to_have_count(1)
        page.get_by_role("button", name="Go there").press("Enter")
        expect(page.locator(".lm-TabBar-tab:focus")).to_have_text("Strong and weak cards")
        open_tab(page, "Table")
        page.locator(".dk-workbench").evaluate("(bench) => bench.scrollIntoView()")
        for part in (".dk-head", ".dk-transport", ".dk-moves"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
