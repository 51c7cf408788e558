"""Delays as a user meets them, timed inside Chromium on real JupyterLab.

`python benchmarks/browser.py against ab46075` times a click and a chart here and in that commit, turn about, in three
rounds or as many as follow.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from measure import report

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from jupyter_lab import Lab, chromium, expect  # noqa: E402

UNTIL_REDRAWN = """([clicked, watched, turn]) => new Promise((resolve) => {
  const began = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  }).observe(document.querySelector(watched), { childList: true, subtree: true });
  const parts = document.querySelectorAll(clicked);
  parts[turn % parts.length].dispatchEvent(new MouseEvent("click", { bubbles: true }));
})"""
UNTIL_UNFOLDED = """(turn) => new Promise((resolve) => {
  const folded = document.querySelectorAll(".dk-picture [aria-expanded=false]"), began = performance.now();
  const part = folded[(3 * turn) % folded.length];
  const isOpen = () => document.querySelector(`[data-act='${part.dataset.act}'][aria-expanded=true]`);
  const look = () => (isOpen() ? setTimeout(() => resolve(performance.now() - began)) : requestAnimationFrame(look));
  part.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  look();
})"""
UNTIL_CHARTED = """() => new Promise((resolve) => {
  const began = performance.now(), findings = document.querySelector(".dk-result .dk-findings");
  let wasStale = false;
  new MutationObserver((changes, observer) => {
    const isStale = findings.classList.contains("dk-stale");
    wasStale ||= isStale;
    if (!wasStale || isStale || !changes.some((change) => change.target.closest?.(".dk-canvas"))) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  }).observe(findings, { attributes: true, childList: true, subtree: true });
  document.querySelector(".dk-rule input[type=checkbox]").click();
})"""
IMPORTS = "import designkit as dk\nfrom designkit.games import *\n"
GAMES = ["Fridge(players=3)", "HotAndFresh()", "Candyland()", "OnTheTurn(players=4)"]


def delays(page, clicked: str, watched: str, times: int, pause: int, stride: int = 0) -> list[float]:
    measured = []
    for turn in range(times):
        page.wait_for_timeout(pause)
        measured.append(page.evaluate(UNTIL_REDRAWN, [clicked, watched, turn * stride]))
    return measured


def slowest(times: list[float]) -> str:
    return f"median of {len(times)}; the slowest took {max(times):.0f}"


def unfoldings(page) -> list[float]:
    """While the colours are being played out, each until its node is drawn open."""
    measured = []
    for turn in range(9):
        page.wait_for_selector(".dk-picture [aria-expanded=false]")
        page.wait_for_timeout(500)
        measured.append(page.evaluate(UNTIL_UNFOLDED, turn))
    return measured


def clicks(lab: Lab, game: str, times: int) -> list[float]:
    with lab.notebook(f"{IMPORTS}dk.Table({game}, 1, 'human', view='all')") as page:
        page.wait_for_selector(".dk-moves button")
        return delays(page, ".dk-moves button", ".dk-board", times, 200)


def charts(lab: Lab, game: str, times: int) -> list[float]:
    with lab.notebook(f"{IMPORTS}dk.Workbench({game})") as page:
        page.wait_for_selector(".dk-result .barlayer")
        return [page.wait_for_timeout(4000) or page.evaluate(UNTIL_CHARTED) for _ in range(times)]


def against(commit: str, rounds: int = 3) -> None:
    """Each has a JupyterLab of its own in one browser, and the two take turns to go first."""
    with chromium() as browser, tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as servers:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
        (theirs := Path(folder, "code")).mkdir()
        subprocess.run(["tar", "x"], input=archive, cwd=theirs, check=True)
        labs = []
        for at, code in enumerate((ROOT, theirs)):
            (home := Path(folder, str(at))).mkdir()
            with mock.patch.dict(os.environ, PYTHONPATH=str(code), DESIGNKIT_CACHE=str(home)):
                labs.append(servers.enter_context(contextlib.closing(Lab(browser, home))))
            with labs[at].notebook(f"{IMPORTS}dk.__file__") as page:
                expect(page.locator(".jp-OutputArea")).to_contain_text(str(code / "designkit"))
        for name, measure, times in (
            ("Click to redrawn board", clicks, 15),
            ("Control moved to first chart", charts, 3),
        ):
            for game in GAMES[:2]:
                found: list[list[float]] = [[], []]
                for turn in range(rounds):
                    for at in (0, 1)[:: (-1) ** turn]:
                        found[at] += measure(labs[at], game, times)
                now, then = map(statistics.median, found)
                note = f"{now:.0f} against {then:.0f} ms, medians of {rounds * times}"
                report(f"{name}, `{game}`, against {commit}", now / then, 1, note, True)


def main() -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        lab = Lab(browser, Path(folder))
        try:
            for game in [] if "controls" in sys.argv else GAMES:
                with lab.notebook(f"{IMPORTS}dk.Table({game}, 1, 'human', view='all')") as page:
                    page.wait_for_selector(".dk-moves button")
                    times = delays(page, ".dk-moves button", ".dk-board", 21, 200)
                    report(f"Click to redrawn board, `{game}`, ms", statistics.median(times), 100, "median of 21", True)
                    if "Hot" in game:
                        page.get_by_role("button", name="Street network").click()
                        times = delays(page, "[data-act][aria-label^=Light]", ".dk-picture", 15, 300, 1)
                        report(
                            "A light clicked to routes redrawn, ms", statistics.median(times), 150, slowest(times), True
                        )
                    page.get_by_role("button", name="Moves ahead").click()
                    times = unfoldings(page)
                    report(f"Unfolding a position, `{game}`, ms", statistics.median(times), 300, slowest(times), True)
            for game in GAMES[:2]:
                times = charts(lab, game, 5)
                report(
                    f"Control moved to first chart, `{game}`, ms", statistics.median(times), 1000, slowest(times), True
                )
        finally:
            lab.close()


if __name__ == "__main__":
    against(sys.argv[2], *map(int, sys.argv[3:])) if sys.argv[1:2] == ["against"] else main()
