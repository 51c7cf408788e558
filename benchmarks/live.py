"""The live table, on loopback. Name a part to run it alone: games, taps or soak."""

import contextlib
import gc
import os
import statistics
import sys
import tempfile
from pathlib import Path
from random import Random

import psutil
from browser import IMPORTS, delays
from measure import report

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn, Pig

TESTS = Path(__file__).resolve().parent.parent / "tests"
sys.path.insert(0, str(TESTS))
from jupyter_lab import Lab, chromium  # noqa: E402
from phones import LOOPBACK, Phone, fetch, phone_page, until  # noqa: E402
from vault import Vault, cards_in, ever_held  # noqa: E402

SEED = 9182736455
DESIGNS = [Fridge(players=3), OnTheTurn(players=3), Candyland(), HotAndFresh(players=3), Vault(players=4)]
AT_POSITION = "(id) => window.shown?.position === id"
NOTE_ARRIVALS = """() => {
  const hear = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage").set;
  Object.defineProperty(WebSocket.prototype, "onmessage", { set(listener) {
    hear.call(this, listener && ((event) => {
      const { frame } = JSON.parse(event.data), arrived = Date.now();
      listener(event);
      if (!frame) return;
      window.shown = { ...window.shown, ...frame };
      [window.arrived, window.painted] = [arrived, 0];
      requestAnimationFrame(() => setTimeout(() => (window.painted = Date.now())));
    }));
  } });
}"""
TAP = """(at) => {
  const began = Date.now();
  document.querySelectorAll(".dk-moves button")[at].click();
  return began;
}"""


@contextlib.contextmanager
def timed_page(browser, link):
    with phone_page(browser, link) as page:
        page.add_init_script(f"({NOTE_ARRIVALS})()")
        page.heard.clear()
        page.reload()
        page.wait_for_selector(".dk-board svg")
        yield page


def play_to_the_end(browser, game: dk.Game) -> None:
    """Each page presses the button of the move that the game's own bot would make."""
    table, bot, taps = dk.Table(game, SEED, "human"), next(iter(game.bots()), "random"), 0
    with table.invite(LOOPBACK, folder=type(game).__name__) as live, contextlib.ExitStack() as stack:
        links = [*live.links.values(), live.watch_link]
        pages = [stack.enter_context(timed_page(browser, link)) for link in links]
        loaded = max(len(fetch(links[0])[1]) + len("".join(page.heard).encode()) for page in pages)
        table.play.pin("designer-only")
        for seat, page in enumerate(pages[:-1]):
            page.get_by_label("Note").fill(f"note-of-{seat}")
        while not (play := table.play).outcome:
            with table.lock:
                here, index = play.here, play.moves.index(play.advice(bot))
            pages[here.state.seat].wait_for_function(AT_POSITION, arg=here.id, polling=10)
            pages[here.state.seat].evaluate(TAP, index)
            until(lambda: play.here is not here)  # noqa: B023
            taps += 1
        leaks = 0
        for seat, page in enumerate(pages):
            page.wait_for_function(AT_POSITION, arg=play.here.id)
            assert "The game is over." in page.locator(".dk-prompt").inner_text()
            heard = "".join(page.heard)
            secrets = [str(SEED), "designer-only", *(link[-22:] for link in links)]
            secrets += [f"note-of-{other}" for other in range(game.players) if other != seat]
            leaks += sum(secret in heard for secret in secrets)
            if isinstance(game, Vault):
                leaks += len(cards_in(heard) - (ever_held(play, seat) if seat < game.players else set()))
        assert not live.status()["warnings"], live.status()["warnings"]
        messages = sum(len(page.heard) for page in pages)
    found = dk.playtests(live.folder)
    assert len(found.games) == 1 and len(found.notes) == game.players + 1 and len(found.pauses) == taps
    report(
        f"Planted secrets found, `{game}`", leaks, 0, f"{taps} taps, {messages:,} messages, {len(pages)} pages", True
    )
    report(f"First load before compression, `{game}`, kB", loaded / 1000, 500, "", True)


def games() -> None:
    with chromium() as browser:
        for game in DESIGNS:
            play_to_the_end(browser, game)


def tap_delays(pages, times: int) -> tuple[list[float], list[float]]:
    """Until the last phone has the frame, and until the last has painted it."""
    arrived, painted = [], []
    for _ in range(times):
        mover = next((page for page in pages if page.locator(".dk-moves button").count()), None)
        if mover is None:
            break
        began = mover.evaluate(TAP, 0)
        mover.wait_for_timeout(900)
        for page in pages:
            page.wait_for_function("(began) => window.painted > began", arg=began)
        moments = [page.evaluate("[window.arrived, window.painted]") for page in pages]
        arrived.append(max(each[0] for each in moments) - began)
        painted.append(max(each[1] for each in moments) - began)
    return arrived, painted


def taps() -> None:
    """A real kernel hosts, with its notebook open. Where the game has fewer than six seats, the other phones watch."""
    imports = f"{IMPORTS}import sys; sys.path.append({str(TESTS)!r})\nfrom vault import Vault\n"
    with chromium() as browser:
        lab = Lab(browser, Path.cwd())
        try:
            for game in [
                "Fridge(players=4)",
                "OnTheTurn(players=4)",
                "Candyland()",
                "HotAndFresh()",
                "Vault(players=6)",
            ]:
                with lab.notebook(f"{imports}dk.Table({game}, 1, 'human', view='all')") as page:
                    page.wait_for_selector(".dk-moves button")
                    click = statistics.median(delays(page, ".dk-moves button", ".dk-board", 21, 200))
                with (
                    lab.notebook(f"{imports}live = dk.Table({game}, 1, 'human').invite({LOOPBACK!r})") as page,
                    contextlib.ExitStack() as stack,
                ):
                    page.wait_for_selector(".dk-invited input")
                    links = [box.input_value() for box in page.locator(".dk-invited input").all()]
                    pages = [stack.enter_context(timed_page(browser, link)) for link in (links + links[-1:] * 6)[:6]]
                    for verb, times in zip(("reaches", "is painted on"), tap_delays(pages, 21), strict=True):
                        tap = statistics.median(times)
                        note = f"{tap:.0f} against {click:.0f} ms, median of {len(times)}"
                        report(f"A tap {verb} six phones, in notebook clicks, `{game}`", tap / click, 2, note, True)
        finally:
            lab.close()


def megabytes(playing) -> float:
    for _, phones in playing:
        for phone in phones:
            phone.look()
            phone.heard.clear()
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def soak(tables: int = 20, reconnections: int = 1000) -> None:
    """Each move is sent, and the connection broken before any reply. The phone comes back, and sends the same tap again."""
    rng, lost, doubled, sizes = Random(1), 0, 0, []
    with contextlib.ExitStack() as stack:
        playing = []
        for seed in range(tables):
            table = dk.Table(Pig(goal=200), seed, "human")
            live = stack.enter_context(table.invite(LOOPBACK))
            playing.append((table, list(map(Phone, live.links.values()))))
        sizes.append(megabytes(playing))
        for at in range(reconnections):
            table, phones = playing[at % tables]
            made, phone = len(table.play.positions), phones[table.state.seat]
            frame = phone.look()
            tap = f'{{"do": "choose", "on": {frame["drawn"]}, "index": {rng.randrange(len(frame["moves"]))}}}'
            phone.socket.send(tap)
            phone.drop()
            phone.connect()
            phone.say(tap)
            lost += len(table.play.positions) < made + 1
            doubled += len(table.play.positions) > made + 1
        sizes.append(megabytes(playing))
        for at in range(reconnections):  # A move adds to its game's history, so these make none.
            phone = playing[at % tables][1][at // tables % 2]
            phone.drop()
            phone.connect()
        sizes.append(megabytes(playing))
    kept = sum(len(each.choices) for each in dk.playtests("playtests").sittings)
    about = f"{tables} tables, {reconnections:,} reconnections; {doubled} made twice; {kept:,} in the playtests"
    report("Moves lost", lost + doubled + abs(reconnections - kept), 0, about, True)
    about = f"{sizes[2]:.1f} against {sizes[1]:.1f} MB; {sizes[0]:.1f} MB before the first move"
    report(
        f"Memory after {reconnections:,} more reconnections, over that before", sizes[2] / sizes[1], 1.01, about, True
    )


if __name__ == "__main__":
    for part in [each for each in (games, taps, soak) if each.__name__ in sys.argv or len(sys.argv) == 1]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            os.environ["DESIGNKIT_CACHE"] = os.path.join(folder, "cache")
            part()
