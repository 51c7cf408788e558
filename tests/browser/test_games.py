from jupyter_lab import open_tab
from playwright.sync_api import expect

IMPORTS = "import designkit as dk\nfrom designkit.games import *\n"


def part(page, label):
    return page.locator(f".dk-board [aria-label^='{label}']").first


def test_a_pizza_is_delivered_by_clicks(lab):
    cell = """
game = HotAndFresh(players=2, orders=[{"address": "G", "tips": 9, "building": "school"}] * 9)
dk.Table(dk.Playthrough(game, 1).poke(lights=["green"] * 15, cars=[(10, 8), (4, 1)], hands=[["bend"], []]), seats="human")
"""
    with lab.notebook(IMPORTS + cell) as page:
        board = page.locator(".dk-board")
        part(page, "Pick up order").click()
        part(page, "Routes to address G").click()
        expect(board).to_contain_text("11 pts")  # eight spaces, a crosswalk and a stop sign
        part(page, "Poke light 3 to yellow").click()
        expect(board).to_contain_text("12 pts")
        part(page, "Drive the lawful route").click()
        expect(board).to_contain_text("1 point left")
        for seat in ("Seat 2", "Seat 1"):
            part(page, "End turn").click()
            page.get_by_role("button", name=f"I am {seat}").click()
        part(page, "Routes to address G").click()
        part(page, "Drive the lawful route").click()
        part(page, "Deliver order").click()
        part(page, "School at column 13, row 5").click()
        expect(board).to_contain_text("Score 8")
        for label in ("Lay a bend", "Bend at column 11, row 5", "Open to north and east"):
            part(page, label).click()
        expect(board).to_contain_text("2 points left")
        page.get_by_role("button", name="Street network").click()
        expect(page.locator(".dk-table .dk-chart")).to_contain_text("Side street")


def test_a_battle_is_won_by_clicks(lab):
    cell = """
play = dk.Playthrough(Candyland(players=2), 1)
play.poke(seat=0, order=[0, 1], pawns=[8, 0], hands=[["blue", "double yellow", "green"], ["red"] * 3])
dk.Table(play, seats=["human", "planner"])
"""
    with lab.notebook(IMPORTS + cell) as page:
        part(page, "Play blue").hover()
        expect(page.locator("[data-preview='blue']")).to_have_attribute("visibility", "visible")
        expect(page.locator("[data-preview='blue']")).to_contain_text("Gingerbread Tree stops you at 9")
        for label in (
            "Play blue",
            "Fight",
            "Choose double yellow",
            "Beat yellow with",
            "Beat orange too",
            "Choose green",
            "Beat red",
        ):
            part(page, label).click()
        expect(page.locator(".dk-pane")).to_contain_text("Gingerbread Tree is beaten")
        expect(page.locator(".dk-board")).to_contain_text("4 slots")


def test_a_recipe_is_completed_by_clicks_and_its_card_is_edited_in_place(lab):
    cell = """
bench = dk.Workbench(OnTheTurn(), games=10, seats="human")
bench.table.play.poke(fridge=[("Bread", 1, 1, 1)], shops=[["Egg"], ["Milk"]], hands=[{"Egg and soldiers": []}, {}])
bench
"""
    with lab.notebook(IMPORTS + cell) as page:
        open_tab(page, "Table")
        part(page, "Buy Egg").hover()
        expect(page.locator("[data-preview*='Egg']")).to_have_attribute("visibility", "visible")
        for label in ("Buy Egg", "Cook Egg and soldiers", "Start "):
            part(page, label).click()
        expect(page.locator(".dk-pane")).to_contain_text("Egg and soldiers is served, for 4 points")
        open_tab(page, "Components")
        page.get_by_role("button", name="recipes", exact=True).click()
        page.get_by_label("score, row 2", exact=True).fill("40")
        page.get_by_role("button", name="Save table").click()
        expect(page.locator(".dk-board")).to_contain_text("Score 40")
        expect(page.locator(".dk-code")).to_contain_text("my-recipes.csv")
        assert (lab.folder / "my-recipes.csv").read_text().splitlines()[1] == 'Egg and soldiers,"Egg, Bread",40'
