"""Installs designkit's locked versions into .venv, then opens it or tests it.

python run.py [FOLDER]      open JupyterLab on the tour
python run.py test [ARGS]   run the tests; ARGS go to pytest
python run.py install       only install, the test tools included
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str, folder: Path = ROOT) -> int:
    process = subprocess.Popen([str(PYTHON), *arguments], cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # The child has had the same Ctrl-C, and decides what it means.
            continue


def install(lock: str) -> None:
    recipe = (ROOT / lock).read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    fingerprint = hashlib.sha256(recipe).hexdigest()
    stamp = ENVIRONMENT / f"{lock}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return
    print(f"Installing the versions in {lock}. This takes a minute or two, once.", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    if python(*pip, "-r", lock) or python(*pip, "--no-build-isolation", "-e", "."):
        sys.exit("The installation failed; pip's reason is above. Run the same command again to retry.")
    stamp.write_text(fingerprint)


def find_browser() -> None:
    names = ("chromium", "chromium-browser", "google-chrome")
    if os.environ.get("DESIGNKIT_CHROMIUM") or any(map(shutil.which, names)):
        return
    if python("-m", "playwright", "install", "chromium"):
        print("No Chromium could be installed, so the browser tests will be skipped.", flush=True)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first that an older Python meets
        sys.exit(f"designkit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["install"]:
        install("requirements-test.lock")
        return 0
    if arguments[:1] == ["test"]:
        install("requirements-test.lock")
        find_browser()
        return python("-m", "pytest", "-n", "2", "--dist", "worksteal", *arguments[1:])
    install("requirements.lock")
    return python("-m", "designkit", "lab", *arguments, folder=Path.cwd())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
