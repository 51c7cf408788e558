from pathlib import Path

from jupyter_lab import open_tab
from playwright.sync_api import expect

PIG = (Path(__file__).parent.parent / "pig.py").read_text()
MARKET = """
class Market(Pig):
    cards: object = dk.rule("market.csv", read=dk.Schema.of("market.csv"))

    def metrics(self, state):
        return {"spent": sum(row["cost"] for row in self.cards)}

dk.Workbench(Market(), games=20, bots="random")
"""


def test_a_file_saved_again_is_offered_and_typing_is_not_dropped_unasked(lab):
    file = lab.folder / "market.csv"
    file.write_text("name,cost\nAnchor,2\nBuoy,5\nTotal,7\n")
    with lab.notebook(PIG, MARKET) as page:
        notice = page.locator(".dk-reload")
        open_tab(page, "Components")
        expect(page.locator(".dk-summary")).to_contain_text("Rows left out: 4 (a total).")
        cell = page.get_by_label("cost, row 3", exact=True)
        cell.fill("9")
        expect(notice).to_be_hidden()
        file.write_text("name,cost\nAnchor,6\nBuoy,5\n")
        expect(notice).to_contain_text("market.csv was saved again: Anchor: cost 6.")
        expect(cell).to_have_value("9")
        expect(cell).to_be_focused()
        open_tab(page, "Charts")
        notice.get_by_role("button", name="Reload and drop my edits").click()
        expect(page.locator(".dk-verdict").first).to_contain_text("With Anchor: cost 6")
        expect(notice).to_be_hidden()
        expect(cell).to_have_value("5")
