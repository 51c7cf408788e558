"""Installs designkit from a built wheel, or with --git from this repository's URL, and uses it in that new environment."""

import subprocess
import sys
import tempfile
from pathlib import Path

from installer import ROOT, uv
from playwright.sync_api import Browser, expect

sys.path.insert(0, str(ROOT / "tests"))
from jupyter_lab import Lab, chromium, offline_page, open_tab, write_notebook  # noqa: E402

BENCH = "import designkit as dk\nfrom designkit.games import Fridge\ndk.Workbench(Fridge(), games=20)"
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
    environment = folder / "environment"
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "--constraint", ROOT / "requirements.lock", source)
    designkit = environment / "bin" / "designkit"
    lab = Lab(browser, folder, (str(designkit), "lab"))
    try:
        assert {path.name for path in lab.folder.glob("*.ipynb")} == {
            path.name for path in ROOT.glob("notebooks/*.ipynb")
        }
        with lab.notebook(BENCH) as page:
            open_tab(page, "Table")
            page.locator(".dk-moves button").first.click()
            expect(page.locator(".dk-prompt")).to_contain_text("Bite")
            open_tab(page, "Charts")
            expect(page.locator(".dk-result .barlayer")).to_be_visible()
    finally:
        lab.close()
    run(designkit, "new", "Trial", "--kind", "cards", folder=folder)
    run(designkit, "share", write_notebook(folder / "mine.ipynb", CELL), "--no-play", folder=folder)
    with offline_page(browser, folder / "mine.html") as page:
        expect(page.locator(".dk-board")).to_contain_text("Orders")
        expect(page.locator(".output").first).to_contain_text("./environment/")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, source = Path(name).resolve(), f"git+{ROOT.as_uri()}"
        if "--git" not in sys.argv:
            run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
            source = str(next(folder.glob("*.whl")))
        install_and_use(source, folder, browser)
        print(f"Installed and working from {source}")


if __name__ == "__main__":
    main()
