"""The page that a co-designer plays in, timed in Chromium with every request blocked."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from browser import delays, slowest
from measure import report

import designkit as dk
from designkit.games import Fridge, HotAndFresh

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from jupyter_lab import chromium, offline_page  # noqa: E402

if __name__ == "__main__":
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for game in (Fridge(), HotAndFresh()):
            file = dk.share_game(game, Path(folder, "game.html"), ["human"] * game.players, overwrite=True)
            report(f"`{game}`, MB", file.stat().st_size / 1e6, 16, at_most=True)
            with offline_page(browser, file) as page:
                page.wait_for_selector(".dk-board svg")
                report("Readable, s", page.evaluate("performance.now()") / 1000, 1, at_most=True)
                began = time.perf_counter()
                page.get_by_role("button", name="Play it yourself").click()
                page.wait_for_selector(".dk-playing .dk-moves button")
                report("Playable, s from the click", time.perf_counter() - began, 8, at_most=True)
                times = delays(page, ".dk-playing :is(.dk-moves, .dk-curtain) button", ".dk-playing .dk-main", 15, 200)
                report("A move, ms", statistics.median(times), 100, slowest(times), True)
                rule = page.locator(".dk-house select:has(option:text-is('off'))").first
                began = time.perf_counter()
                rule.select_option("off" if rule.input_value() == "on" else "on")
                page.wait_for_selector(".dk-compared .main-svg")
                report("A first comparison, s from the moved control", time.perf_counter() - began, 3, at_most=True)
