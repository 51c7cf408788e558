"""Pyodide, from its makers' package: pinned, fetched once, and kept in the user's cache."""

import http.client
import os
import shutil
import subprocess
import tarfile
import tempfile
import urllib.request
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from designkit.base.errors import FileError
from designkit.base.files import MEGABYTE, PathLike, user_path, write_atomically

VERSION = "314.0.8"
HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
FOLDER = "DESIGNKIT_PYODIDE"
"""Names a folder that has the files, in place of fetching them."""
_PATIENCE, _MOST_BYTES = 120, 30 * MEGABYTE
Files = dict[str, bytes]


def _checked(files: Files, source: object) -> Files:
    for name, digest in HASHES.items():
        if sha256(files[name]).hexdigest() != digest:
            raise FileError(f"{name} from {source} is not that of Pyodide {VERSION}.")
    return files


def _in_folder(folder: Path) -> Files:
    try:
        return _checked({name: (folder / name).read_bytes() for name in HASHES}, folder)
    except OSError as error:
        raise FileError(f"{folder} does not hold Pyodide: {Path(error.filename).name} cannot be read.") from None


def _from_npm(npm: str) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--fetch-retries=0"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=_PATIENCE)
        with tarfile.open(Path(folder, f"pyodide-{VERSION}.tgz")) as package:
            members = {name: package.extractfile(f"package/{name}") for name in HASHES}
            return _checked(
                {name: member.read(_MOST_BYTES) if member else b"" for name, member in members.items()}, "npm"
            )


def _from_cdn() -> Files:
    files = {}
    for name in HASHES:
        with urllib.request.urlopen(CDN + name, timeout=_PATIENCE / 4) as response:
            files[name] = response.read(_MOST_BYTES)
    return _checked(files, CDN)


def _fetched() -> Files:
    failures = (OSError, KeyError, FileError, subprocess.SubprocessError, tarfile.TarError, http.client.HTTPException)
    if npm := shutil.which("npm"):
        try:
            return _from_npm(npm)
        except failures:
            pass
    try:
        return _from_cdn()
    except failures as error:
        raise FileError(
            f"Pyodide could not be fetched ({error}). Go online, or name a folder that has version {VERSION}."
        ) from None


def runtime(folder: PathLike | None = None) -> Files:
    if folder := folder or os.environ.get(FOLDER):
        return _in_folder(user_path(folder))
    cache = Path(
        os.environ.get("DESIGNKIT_CACHE") or user_cache_path("designkit", appauthor=False), f"pyodide-{VERSION}"
    )
    try:
        return _in_folder(cache)
    except FileError:
        files = _fetched()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            write_atomically(cache / name, content, overwrite=True)
    except (OSError, FileError):  # It is then fetched again next time.
        pass
    return files
