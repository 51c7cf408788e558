import json
import re

from phones import LOOPBACK, Phone, fetch, phone_page
from playwright.sync_api import expect
from vault import Vault, cards_in, ever_held

import designkit as dk

HOSTILE = "<img src=x onerror=alert(1)>"
ON_LOOPBACK = """from unittest.mock import patch
import designkit as dk
from designkit.games import RockPaperScissors
from designkit.live import addresses
own = [each for each in addresses.addresses() if each.host == "127.0.0.1"]
(only_loopback := patch.object(addresses, "addresses", lambda: own)).start()
table = dk.Table(RockPaperScissors(), 1, "human")
table"""
UNTIL_A_THROW = """import time
for _ in range(3000):
    if any(table.state.wins):
        break
    time.sleep(0.01)
only_loopback.stop()
table.live.links, table.state.wins"""
RUN_CELL = "(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at; jupyterapp.commands.execute('notebook:run-cell'); }"


def test_two_phones_play_a_game_through_a_reload_and_a_lost_connection(browser, tmp_path):
    table = dk.Table(Vault(players=2, rounds=1), 1, "human")
    with (
        table.invite(LOOPBACK, folder=tmp_path) as live,
        phone_page(browser, live.links[0]) as first,
        phone_page(browser, live.links[1], dark=True) as second,
    ):
        second.get_by_label("Your name").fill(HOSTILE)
        expect(first.locator(".dk-people")).to_contain_text(HOSTILE)
        second.locator(".dk-board [data-click*=moves]").first.tap()
        expect(second.locator(".dk-prompt")).to_contain_text("Waiting for Seat 1.")
        first.reload()
        first.locator(".dk-moves button").first.tap()
        expect(first.locator(".dk-moves")).to_contain_text("Bury")

        second.context.set_offline(True)
        expect(second.locator(".dk-status")).to_contain_text("Cut off from the table")
        second.get_by_label("Note").fill(HOSTILE)
        first.locator(".dk-moves button").first.tap()
        second.context.set_offline(False)
        expect(second.locator(".dk-since")).to_contain_text("Seat 1: Bury, in secret")
        second.locator(".dk-moves button").first.tap()
        first.get_by_label("What would you change?").fill("More cards")
        expect(second.locator(".dk-pane")).to_contain_text(HOSTILE)
        first.wait_for_function("() => !localStorage.length")

        for seat, page in enumerate((first, second)):
            assert cards_in("".join(page.heard)) == ever_held(table.play, seat) and not page.locator("img").count()
            assert page.evaluate("document.documentElement.scrollWidth") == 390
        live.close()
        expect(first.locator(".dk-status")).to_contain_text("The designer has closed the table")
    found = dk.playtests(tmp_path)
    assert (list(found.notes.note), list(found.answers.answer), len(found.games)) == ([HOSTILE], ["More cards"], 1)


def test_the_invite_button_serves_while_a_cell_runs_and_leaves_no_token_in_the_notebook(lab):
    with lab.notebook(ON_LOOPBACK, UNTIL_A_THROW, run=False) as page:
        page.evaluate(RUN_CELL, 0)
        page.get_by_role("button", name="Invite").click()
        expect(page.locator(".dk-invite")).to_contain_text("Only this computer can reach this table")
        expect(page.locator(".dk-invite img")).to_have_count(3)
        links = [page.get_by_label(f"The link for Seat {number}").input_value() for number in (1, 2)]
        page.evaluate(RUN_CELL, 1)
        page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'busy'")
        first, second = map(Phone, links)
        assert [second.choose("Paper"), first.choose("Rock")] == [None, None]
        expect(page.locator(".jp-OutputArea:visible").last).to_contain_text(
            re.compile(r"print\(\) shows it.*\[0, 1\]", re.S)
        )
        expect(page.locator(".dk-invite summary")).to_contain_text("2 of 2 joined")
        saved = json.dumps(page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()"))
        assert not [link for link in links if link[-22:] in saved]
        page.get_by_role("button", name="New link").first.click()
        expect(page.get_by_label("The link for Seat 1")).not_to_have_value(links[0])
        assert fetch(links[0])[0] == 403
