"""Puts each library to use on the lowest versions that pyproject.toml allows, extras included.

What those libraries need in turn is at its newest, as a user would get it. Arguments go to pytest instead: try --quick.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from installer import ROOT, uv

USE_LIBRARIES = (
    "tests/test_libraries.py",
    "tests/sheets/test_spreadsheets.py",
    # JupyterLab, the widgets and kaleido are put to no use without a browser.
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
        return subprocess.call([*pytest, *(sys.argv[1:] or USE_LIBRARIES)], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
