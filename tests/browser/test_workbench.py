import re
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect

PIG = (Path(__file__).parent.parent / "pig.py").read_text()


def test_lab_asks_for_its_token(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{lab.address}/api/contents")


def test_the_tour_plays_undoes_pokes_and_changes_a_rule(lab):
    with lab.notebook(name="tour.ipynb") as page:
        expect(page.locator(".dk-table")).to_have_count(3)
        expect(page.locator(".widget-hprogress:visible")).to_have_count(0)
        bench = page.locator(".dk-workbench")
        bench.locator(".dk-board [aria-label^='Eat the']").first.click()
        bench.locator(".dk-board [aria-label^='Swap']").first.click()
        bench.locator(".dk-board [aria-label^='Bite']").first.click()
        expect(bench.locator(".dk-prompt")).to_contain_text("Turn 3")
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
        expect(bench.locator(".dk-prompt")).to_contain_text("Turn 3")

        chart = bench.locator(".dk-result .dk-chart").first
        expect(chart).to_contain_text("nine in ten")
        bench.get_by_label("leftovers").click()
        expect(bench.locator(".dk-code")).to_contain_text("Fridge(leftovers=False)")
        expect(bench.locator(".dk-verdict").first).to_contain_text(re.compile("turns longer.*From 2,000 games"))
        expect(chart).to_contain_text(re.compile("against.*2,000 games"))
        bars = chart.locator(".barlayer .trace").last.locator("path").all()
        max(bars, key=lambda bar: bar.bounding_box()["height"]).click(force=True)
        expect(bench.locator(".dk-notice").first).to_contain_text("This is game")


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
