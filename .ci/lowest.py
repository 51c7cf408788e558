"""Runs the quick tests that use a library, and two in a browser, on the lowest versions that pyproject.toml allows, extras included.

What those libraries need in turn is at its newest, as a user would get it. Arguments go to pytest.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from installer import ROOT, uv

NEED_NO_LIBRARY = ("bots", "draw", "games", "table", "play", "rules")
# JupyterLab, the widgets and kaleido are put to no use without a browser.
IN_A_BROWSER = (
    "tests/browser/test_workbench.py::test_the_tour_plays_undoes_pokes_and_changes_a_rule",
    "tests/share/test_notebook_files.py::test_a_copy_has_pictures_in_place_of_widgets",
)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        lowest, environment = Path(folder, "lowest.txt"), Path(folder, "environment")
        uv("venv", "--python", sys.executable, environment)
        into = ("--python", environment, "--only-binary", ":all:")
        uv("pip", "compile", "pyproject.toml", *into, "--all-extras", "--resolution", "lowest-direct", "-o", lowest)
        uv("pip", "install", *into, "--requirement", lowest, "--group", "test")
        uv("pip", "install", "--python", environment, "--no-deps", "--editable", ROOT)
        pytest = [str(environment / "bin" / "python"), "-m", "pytest", "-q", "-n", "2", "--dist", "load"]
        print("Testing on the lowest versions.", flush=True)
        statuses = [
            subprocess.call([*pytest, *tests, *sys.argv[1:]], cwd=ROOT)
            for tests in (["--quick", *(f"--ignore=tests/{folder}" for folder in NEED_NO_LIBRARY)], IN_A_BROWSER)
        ]
        return max(map(abs, statuses))


if __name__ == "__main__":
    sys.exit(main())
