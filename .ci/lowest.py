"""Runs the quick tests on the lowest versions that pyproject.toml allows, extras included. Arguments go to pytest.

What those libraries need in turn is at its newest, as a user would get it.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from installer import ROOT, uv


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        lowest, environment = Path(folder, "lowest.txt"), Path(folder, "environment")
        uv("venv", "--python", sys.executable, environment)
        into = ("--python", environment, "--only-binary", ":all:")
        uv("pip", "compile", "pyproject.toml", *into, "--all-extras", "--resolution", "lowest-direct", "-o", lowest)
        uv("pip", "install", *into, "--requirement", lowest, "--group", "test")
        uv("pip", "install", "--python", environment, "--no-deps", "--editable", ROOT)
        pytest = [str(environment / "bin" / "python"), "-m", "pytest", "-q", "-n", "2", "--dist", "worksteal"]
        print("Testing on the lowest versions.", flush=True)
        return subprocess.run([*pytest, "--quick", *sys.argv[1:]], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
