"""uv, with the index and certificates that pip is set to use."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
from run import pip_settings, uv_variables  # noqa: E402


@cache
def _variables() -> dict[str, str]:
    return uv_variables(pip_settings() or {}) | os.environ | {"UV_PYTHON_DOWNLOADS": "never"}


def uv(*arguments: object) -> str:
    """What it writes. Raises CalledProcessError."""
    command = [sys.executable, "-m", "uv", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, env=_variables(), capture_output=True, text=True)
    if done.returncode:
        print(done.stderr, file=sys.stderr)
    done.check_returncode()
    return done.stdout
