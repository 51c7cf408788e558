"""A live table's address, tokens and names. They are kept in the user's cache, so that links outlast a restart."""

import contextlib
import json
import os
import re
import secrets
import time
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from designkit.base.errors import DesignkitError
from designkit.base.files import read_bytes, write_atomically
from designkit.play.saved import check_version, opening_file, read_json

FORMAT, VERSION = "designkit invitation", 1
TOKEN = r"[A-Za-z0-9_-]{22}"
"""128 random bits."""
_LASTS = 12 * 3600
"""Seconds after the table last ran. Last week's guests should not find tonight's hands."""


@dataclass
class Invitation:
    asked: list[Any]
    """The host, port and tunnel that `invite` was given. With others, it is another invitation."""
    host: str
    port: int
    tokens: dict[int, str] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)

    def renew(self, seat: int) -> None:
        self.tokens = self.tokens | {seat: secrets.token_urlsafe(16)}  # A new dict, since the server's thread reads it.

    def seat_of(self, token: str) -> int | None:
        return next((seat for seat, own in self.tokens.items() if secrets.compare_digest(own, token)), None)

    def keep(self, file: Path) -> None:
        """If it cannot be kept, friends scan new codes after a restart, and nothing else is lost."""
        with contextlib.suppress(OSError, DesignkitError):
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(file, json.dumps({"format": FORMAT, "version": VERSION} | vars(self)).encode(), True)
            file.chmod(0o600)


def file_for(place: str) -> Path:
    """It is never beside the notebook, since that folder may be shared."""
    cache = Path(os.environ.get("DESIGNKIT_CACHE") or user_cache_path("designkit", appauthor=False))
    return cache / "invitations" / f"{sha256(ascii([str(Path.cwd()), place]).encode()).hexdigest()[:24]}.json"


def kept_in(file: Path) -> Invitation | None:
    with contextlib.suppress(OSError, DesignkitError), opening_file(file):
        if time.time() - file.stat().st_mtime > _LASTS:
            file.unlink()
        check_version(file, data := read_json(file, read_bytes(file, 1)), FORMAT, VERSION)
        tokens, names = ({int(seat): str(words) for seat, words in data[key].items()} for key in ("tokens", "names"))
        if all(re.fullmatch(TOKEN, token) for token in tokens.values()):
            return Invitation(list(data["asked"]), str(data["host"]), int(data["port"]), tokens, names)
    return None
