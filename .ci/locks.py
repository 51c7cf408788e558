"""Fails unless the locks hold no address, and have a wheel of everything for each kind of computer that we support.

With --write, it first locks the dependencies again, keeping the versions that still fit.
"""

import subprocess
import sys
from itertools import product

from installer import ROOT, uv

LOCKS = ("requirements-test.lock", "requirements.lock")
PLATFORMS = (
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.15")


def write() -> None:
    options = ("--universal", "--python-version", PYTHONS[0], "--no-header", "--no-annotate", "--group", "build")
    uv("pip", "compile", "pyproject.toml", *options, "--all-extras", "--group", "test", "-o", LOCKS[0])
    uv("pip", "compile", "pyproject.toml", *options, "--constraint", LOCKS[0], "-o", LOCKS[1])


def faults() -> list[str]:
    whole, part = (set((ROOT / lock).read_text().splitlines()) for lock in LOCKS)
    found = [f"Not a pinned version: {line}" for line in whole | part if "==" not in line or "/" in line]
    pins = {line.partition(" ")[0] for line in whole}
    found += [f"Not in {LOCKS[0]}: {line}" for line in part if line.partition(" ")[0] not in pins]
    for platform, version in product(PLATFORMS, PYTHONS):
        target = ("--python-platform", platform, "--python-version", version)
        try:
            uv("pip", "compile", LOCKS[0], "--no-deps", "--only-binary", ":all:", *target)
        except subprocess.CalledProcessError:
            found.append(f"A wheel is missing for Python {version} on {platform}; uv names it above.")
    return found


if __name__ == "__main__":
    if "--write" in sys.argv:
        write()
    found = faults()
    print("\n".join(found) or f"The locks have wheels for Python {' and '.join(PYTHONS)} on {', '.join(PLATFORMS)}.")
    sys.exit(bool(found))
