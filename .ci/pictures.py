"""Draws the pictures of the manual's questions and tutorial, from each page's own samples.

A sample whose last line is a chart gives the picture that follows it. The Workbench's are screenshots of real JupyterLab.
"""

import ast
import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).resolve().parent.parent / "docs"
sys.path.insert(0, str(DOCS.parent / "tests"))
_SAMPLE = re.compile(
    r"^```python\n((?:(?!^```).)*)^```\n(?:\n!\[[^\]]*\]\((?:\.\./)?(pictures/[\w-]+\.png)\))?", re.S | re.M
)
_IN_EARNEST = {"games=10,": "games=200,", "budget=2)": "budget=40)"}
"""The samples are small, so that they can run as tests."""


def keep(png: bytes, name: str) -> None:
    Image.open(io.BytesIO(png)).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(DOCS / name, optimize=True)


def charts(page: Path) -> None:
    names = {"__name__": "__main__"}
    for sample, picture in _SAMPLE.findall(page.read_text(encoding="utf-8")):
        for small, full in _IN_EARNEST.items():
            sample = sample.replace(small, full)
        *steps, last = ast.parse(sample).body
        is_a_chart = picture and ".plot(" in ast.unparse(last)
        if "dk.Workbench" in sample or "dk.diagnose" in sample:
            continue
        exec(ast.unparse(ast.Module(steps if is_a_chart else [*steps, last], [])), names)
        if is_a_chart:
            keep(eval(ast.unparse(last), names).to_image("png", width=860), picture)
        if "tutorial" in picture and is_a_chart:
            return


def screens(folder: Path) -> None:
    from jupyter_lab import Lab, chromium, expect, open_tab

    cells = [sample for sample, _ in _SAMPLE.findall((DOCS / "tutorial.md").read_text(encoding="utf-8"))][:3]
    with (
        chromium() as browser,
        contextlib.closing(Lab(browser, folder)) as lab,
        lab.notebook(*cells, size=(1250, 800)) as page,
    ):
        bench = page.locator(".dk-workbench")
        expect(bench.locator(".dk-verdict").first).to_contain_text("2,000 games")
        open_tab(page, "Table")
        for turn in (3, 5):
            bench.locator(".dk-moves button", has_text="Take coins").click()
            expect(bench.locator(".dk-prompt")).to_contain_text(f"Turn {turn}")
        keep(bench.screenshot(), "pictures/tutorial-play.png")
        open_tab(page, "Diagnose")
        bench.locator(".dk-finding", has_text="Seat 1 is favoured").wait_for()
        page.wait_for_timeout(2000)
        keep(bench.screenshot(), "pictures/tutorial-flaw.png")
        bench.get_by_role("button", name="Stop").click()
        open_tab(page, "Charts")
        bench.get_by_label("Equal turns").click()
        expect(bench.locator(".dk-verdict").first).to_contain_text("2,000 games each way")
        expect(bench.get_by_role("button", name="Stop")).to_be_hidden()
        keep(bench.screenshot(), "workbench.png")


if __name__ == "__main__":
    pages = {page.stem: page for page in [*sorted(DOCS.glob("questions/*.md")), DOCS / "tutorial.md"]}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in sys.argv[1:] or [*pages, "screens"]:
            screens(Path(scratch)) if name == "screens" else charts(pages[name])
