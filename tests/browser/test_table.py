import re
from pathlib import Path

from playwright.sync_api import expect

IMPORTS = "import designkit as dk\nfrom designkit.games import *\n"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def zoom_of(page):
    return page.evaluate("new DOMMatrix(getComputedStyle(document.querySelector('.dk-board')).transform).toJSON()")


def test_a_board_is_enlarged_panned_and_shown_full_screen_by_mouse_and_by_touch(lab):
    with lab.notebook(IMPORTS + "dk.Table(TicTacToe(), 1, 'human')") as page:
        button(page, "Enlarge the board").click()
        button(page, "Enlarge the board").click()
        box, before = page.locator(".dk-viewer").bounding_box(), zoom_of(page)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y + 60, steps=5)
        page.mouse.up()
        assert (before["a"], round(zoom_of(page)["f"] - before["f"])) == (2.25, 60)
        page.mouse.click(x, y)  # The drag made no move, and this makes one.
        expect(page.locator(".dk-count")).to_have_text("1 / 1")

        fingers = page.context.new_cdp_session(page)
        for kind, apart in [("touchStart", 90), ("touchMove", 60), ("touchMove", 20), ("touchEnd", None)]:
            points = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1)] if apart else []
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(button(page, "Shrink the board")).to_be_disabled()

        button(page, "Full screen").click()
        page.wait_for_function("document.fullscreenElement?.matches('.dk-table')")
        button(page, "Leave full screen").click()
        page.wait_for_function("!document.fullscreenElement")
        expect(page.locator(".dk-count")).to_have_text("1 / 1")


def test_a_tile_is_poked_in_and_the_game_is_recovered_after_a_restart(lab):
    with lab.notebook(
        IMPORTS + "dk.Table(dk.Playthrough(OnTheTurn(), 1).poke(fridge=[]), seats='human', view='all')"
    ) as page:
        button(page, "Poke").click()
        button(page, "Add to Fridge").click()
        page.get_by_label(re.compile(r"^Fridge 1\..* name$")).select_option("Egg")
        page.get_by_label("Next random draw").select_option(index=1)
        expect(page.locator(".dk-count")).to_have_text("2 / 2")
        button(page, "Apply poke").click()
        expect(page.locator(".dk-count")).to_have_text("3 / 3")
        button(page, "Game").click()
        page.get_by_label("Note", exact=True).fill("An egg to start")
        button(page, "Pin").click()
        expect(page.locator(".dk-marks button")).to_have_count(1)
        page.wait_for_timeout(1000)

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(page.locator(".dk-link")).to_contain_text("Python has stopped or restarted")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        button(page, "Recover it").click()
        expect(page.locator(".dk-banner .dk-pinned")).to_have_text("An egg to start")
        expect(page.locator(".dk-pane")).to_contain_text("Egg")
        expect(page.locator(".dk-link")).to_be_hidden()


def test_on_a_phone_a_map_is_laid_out_to_fit_and_clicked_and_a_wide_board_scrolls(lab):
    games = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})\nfrom declared_games import *\n"
    wide = "dk.Table(showing([list('abcdefghij' * 3)] * 3, dk.shown('grid')), seats='human')"
    with lab.notebook(games + "dk.Table(Roads(), 1, 'human')", wide, size=(390, 1500)) as page:
        roads, grid = page.locator(".dk-table").first, page.locator(".dk-table").nth(1)
        roads.get_by_label("Build Ferry").click()
        expect(roads.locator(".dk-pane")).to_contain_text("Seat 1: Build Ferry")
        expect(roads.get_by_text("scrolls sideways")).to_be_hidden()
        assert roads.locator("text", has_text="Bute").bounding_box()["height"] > 10
        expect(grid.get_by_text("scrolls sideways")).to_be_visible()
        button(grid, "Shrink the board").click()
        expect(grid.get_by_text("scrolls sideways")).to_be_hidden()


def test_a_solved_game_shows_what_each_move_is_worth_and_marks_a_mistake(lab):
    play = "dk.Playthrough(KuhnPoker(), 1).poke(cards=['Jack', 'King'], deck=['Queen']).step('bet')"
    with lab.notebook(IMPORTS + f"dk.Table({play}, seats=['solved', 'human'])") as page:
        expect(page.get_by_text("Fold (a mistake)")).to_be_visible()
        button(page, "Fold").last.click()
        expect(page.get_by_text("Seat 2 made a mistake with Fold")).to_be_visible()


def test_on_a_tablet_every_move_is_in_sight_and_a_dark_theme_dims_the_board(lab):
    with lab.notebook(IMPORTS + "dk.Table(HotAndFresh(), 1, 'human')", size=(820, 1180), dark=True) as page:
        expect(page.locator(".dk-moves button").last).to_have_text("End turn")
        assert page.locator(".dk-moves").evaluate("(moves) => moves.scrollHeight <= moves.clientHeight")
        expect(page.locator(".dk-board > svg")).to_have_css("filter", re.compile("brightness"))
