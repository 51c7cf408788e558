import re

import pytest
from firefox import evaluated
from jupyter_lab import offline_page, write_notebook
from playwright.sync_api import expect

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, KuhnPoker, OnTheTurn, Pig
from designkit.web.playable import packed

CELLS = [
    "import pandas as pd\nimport designkit as dk\nimport helpers\nPASSWORD = 'not for the page'",
    "BONUS = pd.Series({'Oak': 1}).to_dict()",
    """
class GroveState(dk.State):
    points: list[int] = dk.per_seat()

def thrifty(game, state, moves, rng):
    return moves[0]

class Grove(dk.Game):
    "Plant a tree, and roll for its fruit."
    rounds = dk.rule(2, "Trees each", between=(1, 9))
    trees = dk.rule("trees.xlsx", read=dk.Schema.of("trees.xlsx"))

    def setup(self, dealer):
        return GroveState(points=[0, 0])

    def moves(self, state):
        return [row["name"] for row in self.trees]

    def play(self, state, move, dealer):
        state.points[state.seat] += helpers.fruit(dealer) + BONUS.get(move, 0)
        if state.turn == 2 * self.rounds:
            state.outcome = dk.Outcome.highest("picked", state.points)
        self.end_turn(state)

dk.Table(Grove(), seats=["human", thrifty])
""",
    """
class Heavy(Grove):
    def moves(self, state):
        return list(pd.Series(["Oak"]))

dk.Table(Heavy(), seats=["human", "random"])
""",
]


def begin(page):
    page.get_by_role("button", name=re.compile("Play it yourself|Carry on playing")).first.click()
    table = page.locator(".dk-playing").first
    table.get_by_label("Speed").select_option("Flat out")
    return table


def play_to_the_end(table):
    """By the last button, which ends a turn where one can be ended."""
    table.evaluate("""(table) => new Promise((resolve) => {
      const look = () => {
        if (table.querySelector(".dk-playtest").open) return resolve();
        const isWaiting = table.querySelector(".dk-transport").textContent.includes("Pause");
        if (!isWaiting) table.querySelector(".dk-moves button:last-child")?.click();
        setTimeout(look, 15);
      };
      look();
    })""")


def sent_back(page, table, folder):
    with page.expect_download() as download:
        table.get_by_role("button", name="Send back").click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


@pytest.mark.slow
@pytest.mark.parametrize("game", [Fridge(candies_per_bag=8), OnTheTurn(), Candyland(players=2)], ids=str)
def test_a_design_plays_the_same_games_with_only_what_a_page_carries(game):
    assert packed(game, ["human", *["random"] * (game.players - 1)])["table"]


def test_a_design_is_played_and_a_moved_rule_is_compared_just_as_in_python(browser, pyodide, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNKIT_PYODIDE", str(pyodide))
    bench = dk.Workbench(game := HotAndFresh(players=2, rounds=2), games=20, bots="lawful")
    bench.share.page_file.value = str(shared := tmp_path / "bench.html")
    bench.share.buttons["Make page"].click()
    bench.close()
    assert shared.stat().st_size < 16_000_000
    with offline_page(browser, shared) as page:
        table = begin(page)
        play_to_the_end(table)
        found = dk.playtests(sent_back(page, table, tmp_path), game)
        table.get_by_label("Rounds", exact=True).fill("3")
        table.get_by_label("Rounds", exact=True).press("Enter")
        verdict = dk.compare(game, game.but(rounds=3), 20, "lawful", 1, workers=1).verdict
        expect(table.locator(".dk-verdict p")).to_have_text(verdict.split("\n"))
        table.locator(".barlayer path").last.click(force=True)
        expect(table.locator(".dk-table")).to_contain_text("played by bots")
        table.get_by_role("button", name="Put the rules back").click()
        expect(table.locator(".dk-compared")).to_be_hidden()
    assert len(found.games) == 1 and found.sittings[0].code
    there = found.replay(0)
    here = dk.Playthrough(game, there.seed)
    for step in there.history[1:]:
        here.step(step.move if step.label.seat == 0 else here.advice(there.seating.seats[1]))
    assert here.outcome and here.state == there.state


def test_a_game_from_a_cell_goes_to_a_phone_and_its_playtest_comes_home(browser, pyodide, tmp_path):
    import pandas as pd

    pd.DataFrame({"name": ["Ash", "Oak"], "My notes": ["Dull", ""]}).to_excel(tmp_path / "trees.xlsx", index=False)
    (tmp_path / "helpers.py").write_text("SIDES = 6\ndef fruit(dealer):\n    return dealer.roll(SIDES)\n")
    with pytest.warns(UserWarning, match="Heavy is only a replay in this page, since it needs pandas"):
        shared = dk.share_notebook(
            write_notebook(tmp_path / "grove.ipynb", *CELLS), pyodide=pyodide, questions="Was it fun?"
        )
    with offline_page(browser, shared, width=375, touch=True) as page:
        expect(page.get_by_role("button", name="Play it yourself")).to_have_count(1)
        expect(page.locator(".dk-how")).to_contain_text(re.compile("Plant a tree.*On your turn, click"))
        table = begin(page)
        expect(table.locator(".dk-pane")).to_contain_text("Plant a tree")
        for edge in ("start", "end"):
            table.locator(".dk-board").evaluate("(board, block) => board.scrollIntoView({ block })", edge)
            for part in (".dk-head", ".dk-moves"):
                expect(table.locator(part)).to_be_in_viewport(ratio=0.99)
        table.get_by_role("button", name="Full screen").tap()
        page.wait_for_function("document.fullscreenElement")
        expect(table.locator(".dk-moves button").last).to_be_in_viewport(ratio=0.99)
        table.get_by_role("button", name="Leave full screen").tap()
        table.get_by_label("Rounds").fill("3")
        table.get_by_label("Rounds").press("Enter")
        table.get_by_role("button", name="Oak").tap()
        expect(table.locator(".dk-prompt")).to_contain_text("Turn 3")
        table.get_by_role("button", name="Game", exact=True).tap()
        table.get_by_label("Note").fill("<b>Oak</b> is always best")
        table.get_by_role("button", name="Pin").tap()
        expect(table.locator(".dk-notice.dk-pinned")).to_be_visible()
        page.reload()
        table = begin(page)
        expect(table.locator(".dk-notice.dk-pinned")).to_have_text("<b>Oak</b> is always best")
        play_to_the_end(table)
        table.get_by_label("Was it fun?").fill("=Yes")
        file = sent_back(page, table, tmp_path)
        assert page.evaluate("document.documentElement.scrollWidth") == 375

    class GroveState(dk.State):
        points: list[int] = dk.per_seat()

    class Grove(dk.Game):
        rounds = dk.rule(2)
        trees = dk.rule([{"name": "Ash"}], read=dk.Schema(dk.Column("name")))

        def setup(self, dealer):
            return GroveState(points=[0, 0])

    found = dk.playtests(file)
    assert (found.rules.rounds, list(found.games.turns), list(found.seats.bot)) == (3, [6], ["human", "thrifty"])
    assert list(found.answers.answer) == ["=Yes"]
    assert found.replay(*found.notes.loc[0, ["game", "position"]]).state.turn == 3


def test_a_readers_games_outlast_a_second_tab_a_reload_and_a_new_version_of_the_page(browser, pyodide, tmp_path):
    def share(goal):
        return dk.share_game(
            Pig(goal=goal), tmp_path / "pig.html", ["human", "hold_at_20"], pyodide=pyodide, overwrite=True
        )

    with offline_page(browser, shared := share(10)) as page:
        play_to_the_end(table := begin(page))
        other = page.context.new_page()
        other.goto(shared.as_uri())
        (second := begin(other)).get_by_role("button", name="New game").click()
        expect(second.locator(".dk-prompt")).to_contain_text("Turn 1")
        second.evaluate("(table) => (table.querySelector('.dk-playtest').open = false)")
        play_to_the_end(second)
        other.close()
        table.get_by_label("Your name").fill("Ann")  # The cursor stays in the box.
        expect(page.get_by_text("this one has caught up")).to_be_visible()
        page.wait_for_function(
            "() => Object.entries(localStorage).some(([key, kept]) => key.includes('playtest') && kept.includes('Ann'))"
        )
        page.reload()
        (table := begin(page)).get_by_label("Goal").focus()
        for goal in ("11", "12"):
            page.keyboard.press("ArrowUp")
            expect(table.locator(".dk-verdict")).to_contain_text(f"goal set to {goal}")
        found = dk.playtests(sent_back(page, table, tmp_path))
        assert (found.rules.goal, len(found.games), set(found.table.player)) == (10, 2, {"Ann"})

        share(15)
        page.reload()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download those of").click()
        download.value.save_as(tmp_path / "earlier.json")
        assert len(dk.playtests(tmp_path / "earlier.json").games) == 2


def test_on_a_shared_phone_a_double_tap_does_one_thing_and_a_typed_note_goes_only_to_the_designer(
    browser, pyodide, tmp_path
):
    shared = dk.share_game(KuhnPoker(), tmp_path / "game.html", ["human", "human"], pyodide=pyodide)
    with offline_page(browser, shared, width=375, touch=True) as page:
        (table := begin(page)).get_by_role("button", name="Game", exact=True).tap()
        table.get_by_label("Note").press_sequentially("Bluffing")
        table.locator(".dk-moves button").first.tap()
        expect(table.locator(".dk-curtain")).to_be_visible()
        table.get_by_role("button", name="Show my view").dblclick(delay=100)
        expect(table.locator(".dk-moves button")).to_have_count(2)
        assert "Bluffing" not in table.inner_html() + table.get_by_label("Note").input_value()
        expect(table.locator(".dk-count")).to_have_text("1 / 1")
        table.get_by_role("button", name="New game").dblclick(delay=100)
        expect(table.locator("summary", has_text="Earlier at this table")).to_contain_text("(1)")
        table.get_by_text("Tell the designer").tap()
        assert list(dk.playtests(sent_back(page, table, tmp_path)).notes.note) == ["Bluffing"]


IN_FIREFOX = """(async () => {
  const found = (what) => document.querySelector(what);
  const until = async (look) => {
    for (let tries = 0; !look(); tries++) {
      if (tries > 3000) throw new Error(document.body.innerText);
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
    return look();
  };
  (await until(() => found(".dk-line .dk-primary"))).click();
  await until(() => {
    if (found(".dk-playing .dk-transport")?.textContent.includes("Pause") === false) found(".dk-playing .dk-moves button")?.click();
    return found(".dk-playtest")?.open;
  });
  const ending = found(".dk-playing .dk-seat").textContent;
  Object.assign(found("[aria-label=Goal]"), { value: 12 }).dispatchEvent(new Event("change"));
  await until(() => found(".dk-compared .barlayer"));
  return `${ending} | ${found(".dk-compared .dk-verdict").textContent}`;
})()"""


def test_firefox_plays_and_compares_too(firefox, pyodide, tmp_path):
    shared = dk.share_game(Pig(goal=10), tmp_path / "game.html", ["human", "hold_at_20"], pyodide=pyodide)
    assert re.match(
        r"Seat \d wins.* \| With goal set to 12", evaluated(firefox, tmp_path / "profile", shared, IN_FIREFOX)
    )
