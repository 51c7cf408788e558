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
        expect(board).to_contain_text("0 points left")
        for seat in ("Seat 2", "Seat 1"):
            part(page, "End turn").click()
            expect(page.locator(".dk-head")).to_contain_text(seat)
        part(page, "Routes to address G").click()
        part(page, "Drive the lawful route").click()
        part(page, "Deliver order").click()
        part(page, "School at column 13, row 5").click()
        expect(board).to_contain_text("Score 8")
        for label in ("Lay a bend", "Bend at column 11, row 5", "Open to north and east"):
            part(page, label).click()
        expect(board).to_contain_text("3 points left")
        page.get_by_role("button", name="Street network").click()
        expect(page.locator(".dk-table .dk-chart")).to_contain_text("Side street")
