"""Delays as a user meets them, timed inside Chromium on real JupyterLab."""

import statistics
import sys
import tempfile
from pathlib import Path

from measure import report

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from jupyter_lab import Lab, chromium  # noqa: E402

UNTIL_REDRAWN = """([clicked, watched]) => new Promise((resolve) => {
  const began = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  }).observe(document.querySelector(watched), { childList: true, subtree: true });
  document.querySelector(clicked).click();
})"""
IMPORTS = "import designkit as dk\nfrom designkit.games import *\n"
GAMES = ["Fridge(players=3)", "HotAndFresh()", "Candyland()", "OnTheTurn(players=4)"]


def delays(page, clicked: str, watched: str, times: int, pause: int) -> list[float]:
    measured = []
    for _ in range(times):
        page.wait_for_timeout(pause)
        measured.append(page.evaluate(UNTIL_REDRAWN, [clicked, watched]))
    return measured


def main() -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        lab = Lab(browser, Path(folder))
        try:
            for game in GAMES:
                with lab.notebook(f"{IMPORTS}dk.Table({game}, 1, 'human', view='all')") as page:
                    page.wait_for_selector(".dk-moves button")
                    times = delays(page, ".dk-moves button", ".dk-board", 21, 200)
                    report(f"Click to redrawn board, `{game}`, ms", statistics.median(times), 100, "median of 21", True)
            with lab.notebook(f"{IMPORTS}dk.Workbench(Fridge(players=3))") as page:
                page.wait_for_selector(".dk-result .barlayer")
                times = delays(page, ".dk-rule input[type=checkbox]", ".dk-result .dk-chart", 5, 5000)
                report("Control moved to first chart, ms", statistics.median(times), 1000, "median of 5", True)
        finally:
            lab.close()


if __name__ == "__main__":
    main()
