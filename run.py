"""Installs designkit's locked versions into .venv, then opens it or tests it.

python run.py [FOLDER]             open JupyterLab on the tour
python run.py test [ARGS]          run the tests; ARGS go to pytest
python run.py test --quick [ARGS]  leave out those that are slow or need a browser
python run.py install              only install, the test tools included
"""

import ast
import hashlib
import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = ("-m", "pip", "install", "--disable-pip-version-check", "--no-deps", "--no-compile")
UV = ("-m", "uv", "pip", "install", "--python", str(PYTHON), "--no-deps")
ITSELF = ("--quiet", "--no-build-isolation", "--editable", ".")
UV_NAMES = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_INDEX",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
}
FIRST_CELL = "import ipykernel.ipkernel, designkit.games, designkit.ui.workbench"


def python(*arguments: str, folder: Path = ROOT) -> int:
    process = subprocess.Popen([str(PYTHON), *arguments], cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # The child has had the same Ctrl-C, and decides what it means.
            continue


def succeeds(*arguments: str, variables: "dict[str, str] | None" = None) -> bool:
    return subprocess.run([str(PYTHON), *arguments], cwd=ROOT, env=variables).returncode == 0


def say(news: str) -> None:
    print(news, flush=True)


def pip_settings() -> "dict[str, str] | None":
    """What `pip install` would go by, or None if the environment has no pip that works."""
    try:
        listed = subprocess.run(
            [str(PYTHON), "-m", "pip", "config", "list"], capture_output=True, text=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return settings_in(listed.stdout)


def settings_in(listing: str) -> "dict[str, str]":
    settings = {}
    for section in ("global.", "install.", ":env:."):
        for line in listing.splitlines():
            if line.startswith(section):
                name, _, value = line[len(section) :].partition("=")
                settings[name] = ast.literal_eval(value)
    return settings


def is_there(place: str) -> bool:
    """pip passes over a local index or folder of wheels that is missing, where uv would stop."""
    address = urlparse(place)
    if address.scheme in ("http", "https"):
        return True
    return os.path.exists(url2pathname(address.path) if address.scheme == "file" else place)


def uv_variables(settings: "dict[str, str]") -> "dict[str, str]":
    """uv reads none of pip's settings, so it is told them. As pip does, it looks in every index."""
    variables = {"UV_SYSTEM_CERTS": "true", "UV_INDEX_STRATEGY": "unsafe-best-match"}
    for name, value in settings.items():
        if name in ("extra-index-url", "find-links"):
            value = (" " if name == "extra-index-url" else ",").join(filter(is_there, value.split()))
        elif name == "trusted-host":
            value = " ".join(value.split())
        if name in UV_NAMES and value:
            variables[UV_NAMES[name]] = value
    return variables


def install_with_uv(lock: str, settings: "dict[str, str]") -> bool:
    if settings.get("no-index", "no").lower() in ("1", "true", "yes", "on"):
        return False
    pinned = next(line for line in (ROOT / lock).read_text().splitlines() if line.startswith("uv=="))
    variables = {**uv_variables(settings), **os.environ}
    if "cert" in settings:
        variables["SSL_CERT_FILE"] = settings["cert"]
    say("Fetching uv, a quick installer.")
    if not succeeds(*PIP, "--quiet", pinned):
        return False
    say(f"Installing the versions in {lock}.")
    shown = () if sys.stderr.isatty() else ("--quiet",)
    return succeeds(*UV, *shown, "-r", lock, variables=variables) and succeeds(*UV, *ITSELF, variables=variables)


def install(lock: str) -> bool:
    """Whether there was anything to do."""
    recipe = (ROOT / lock).read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    fingerprint = hashlib.sha256(recipe).hexdigest()
    stamp = ENVIRONMENT / f"{lock}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return False
    began, settings = time.monotonic(), pip_settings()
    if settings is None:
        say(f"Making a Python environment in {ENVIRONMENT}. This is done once.")
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
        settings = pip_settings() or {}
    if not install_with_uv(lock, settings):
        say(f"uv could not be used, so pip is installing the versions in {lock}. That takes a minute or two.")
        if not (succeeds(*PIP, "--quiet", "-r", lock) and succeeds(*PIP, *ITSELF)):
            sys.exit("The installation failed; pip's reason is above. Run the same command again to retry.")
    stamp.write_text(fingerprint)
    say(f"Installed in {time.monotonic() - began:.0f} s.")
    return True


def find_browser() -> None:
    names = ("chromium", "chromium-browser", "google-chrome")
    if os.environ.get("DESIGNKIT_CHROMIUM") or any(map(shutil.which, names)):
        return
    if python("-m", "playwright", "install", "chromium"):
        say("No Chromium could be installed, so the browser tests will be skipped.")


def test(arguments: "list[str]") -> int:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each kernel and worker would compile its libraries afresh.
    if "--quick" not in arguments:
        find_browser()
    # Tests are handed out one at a time, the slow ones first, so that neither process is left with a long tail.
    return python("-m", "pytest", "-n", "2", "--dist", "loadgroup", *arguments)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first that an older Python meets
        sys.exit(f"designkit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] in (["install"], ["test"]):
        install("requirements-test.lock")
        return test(arguments[1:]) if arguments[0] == "test" else 0
    if install("requirements.lock"):
        # Compiling every library would double the wait. What the first cell needs is compiled while JupyterLab starts.
        subprocess.Popen([str(PYTHON), "-c", FIRST_CELL], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    say("Starting JupyterLab.")
    return python("-m", "designkit", "lab", *arguments, folder=Path.cwd())


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to go on.")
