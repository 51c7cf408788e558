"""Installs designkit from a built wheel, and from a git URL, each in a new environment, and uses it from there."""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, expect

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from jupyter_lab import Lab, chromium, offline_page, write_notebook  # noqa: E402

CELL = """
import designkit as dk
from designkit.games import HotAndFresh
dk.print_and_play(HotAndFresh(), "town.pdf")
print(dk.__file__)
dk.Table(HotAndFresh(rounds=1))
"""


def run(*command: object, folder: Path = ROOT) -> None:
    subprocess.run([str(part) for part in command], cwd=folder, check=True)


def install_and_use(source: str, folder: Path, browser: Browser) -> None:
    uv, environment = (sys.executable, "-m", "uv", "--quiet", "--system-certs"), folder / "environment"
    run(*uv, "venv", "--python", sys.executable, environment)
    run(*uv, "pip", "install", "--python", environment, "--constraint", ROOT / "requirements.lock", source)
    designkit = environment / "bin" / "designkit"
    lab = Lab(browser, folder, (str(designkit), "lab"))
    try:
        assert {path.name for path in lab.folder.glob("*.ipynb")} == {
            path.name for path in ROOT.glob("notebooks/*.ipynb")
        }
        with lab.notebook(name="tour.ipynb", run=False) as page:
            page.locator(".jp-CodeCell .cm-content").first.click()
            page.keyboard.press("Shift+Enter")
            page.locator(".dk-moves button").first.click()
            expect(page.locator(".dk-prompt")).to_contain_text("Bite")
            expect(page.locator(".dk-result .barlayer")).to_be_visible()
    finally:
        lab.close()
    run(designkit, "new", "Trial", folder=folder)
    run(designkit, "share", write_notebook(folder / "mine.ipynb", CELL), folder=folder)
    with offline_page(browser, folder / "mine.html") as page:
        expect(page.locator(".dk-board")).to_contain_text("Orders")
        expect(page.locator(".output").first).to_contain_text(str(environment))


def main() -> None:
    with tempfile.TemporaryDirectory() as wheels, chromium() as browser:
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", wheels)
        for source in (str(next(Path(wheels).glob("*.whl"))), f"git+{ROOT.as_uri()}"):
            with tempfile.TemporaryDirectory() as folder:
                install_and_use(source, Path(folder).resolve(), browser)
            print(f"Installed and working from {source}", flush=True)


if __name__ == "__main__":
    main()
