"""Installs designkit from a built wheel, on the lowest versions that pyproject.toml allows, and uses it there.

What those libraries need in turn is at its newest, as a user would get it. With --git, it is installed from this
repository's URL. Other arguments go to pytest, in place of the tests that put each library to use: try --quick.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from installer import ROOT, uv
from playwright.sync_api import Browser, expect

sys.path.insert(0, str(ROOT / "tests"))
from jupyter_lab import Lab, chromium, offline_page, open_tab, write_notebook  # noqa: E402

USE_LIBRARIES = (
    "tests/test_libraries.py",
    "tests/sheets/test_spreadsheets.py",
    "tests/share/test_notebook_files.py::test_a_copy_has_pictures_in_place_of_widgets",  # kaleido
)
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


def use(designkit: Path, folder: Path, browser: Browser) -> None:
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
    with tempfile.TemporaryDirectory() as name:
        folder, source = Path(name).resolve(), f"git+{ROOT.as_uri()}"
        if "--git" not in sys.argv:
            run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
            source = str(next(folder.glob("*.whl")))
        lowest, environment = folder / "lowest.txt", folder / "environment"
        uv("venv", "--python", sys.executable, environment)
        into = ("--python", environment, "--only-binary", ":all:")
        uv("pip", "compile", "pyproject.toml", *into, "--all-extras", "--resolution", "lowest-direct", "-o", lowest)
        uv("pip", "install", "--python", environment, "--constraint", lowest, source)
        with chromium() as browser:
            use(environment / "bin" / "designkit", folder, browser)
        print(f"Installed and working from {source}", flush=True)
        # Only now, since the extras and the test tools could stand in for a dependency that is not declared.
        uv("pip", "install", *into, "--requirement", lowest, "--group", "test")
        tests = [argument for argument in sys.argv[1:] if argument != "--git"] or USE_LIBRARIES
        run(environment / "bin" / "python", "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests)


if __name__ == "__main__":
    main()
