"""What a phone may say, how much of it, and how often."""

import json
import time
from typing import Any

from designkit.base.errors import DesignkitError
from designkit.base.words import listed

MOST_BYTES, MOST_LETTERS, LONGEST_NAME = 16_000, 2000, 40
MOST_A_SECOND, MOST_AT_ONCE = 30, 100
_ANY = object
_FIELDS: dict[str, dict[str, type]] = {
    "choose": {"on": int, "index": int},
    "move": {"on": int, "moves": list},
    "focus": {"focus": _ANY},
    "overlay": {"overlay": str},
    "tab": {"tab": str},
    "earlier": {},
    "screen": {"is_wide": bool},
    "name": {"words": str, "number": int},
    "note": {"game": str, "position": int, "words": str, "number": int},
    "answer": {"game": str, "question": str, "words": str, "number": int},
}
_KINDS = {int: "a whole number", str: "text", list: "a list", bool: "true or false"}


class RefusedError(DesignkitError):
    """The only error whose words go to a phone. They are ours, and quote nothing of the game."""


def read(text: str | bytes) -> tuple[str, dict[str, Any]]:
    """The action, and its arguments."""
    try:
        message = json.loads(text) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise RefusedError("That message is not a JSON object, so it was ignored.")
    if not isinstance(action := message.pop("do", None), str) or action not in _FIELDS:
        raise RefusedError(f"A phone cannot do that. It can ask for {listed(_FIELDS, 'or')}.")
    fields = _FIELDS[action]
    if message.keys() != fields.keys():
        raise RefusedError(f'"{action}" takes {listed(fields) or "nothing"}, so that message was ignored.')
    for name, kind in fields.items():
        if kind is not _ANY and type(message[name]) is not kind:
            raise RefusedError(f'The "{name}" of "{action}" must be {_KINDS[kind]}, so that message was ignored.')
    if "words" in message:
        if len(message["words"]) > (most := LONGEST_NAME if action == "name" else MOST_LETTERS):
            raise RefusedError(f"That is too long. The most is {most:,} letters.")
        message["words"] = message["words"].encode(errors="replace").decode()  # Half an emoji cannot be saved.
    return action, message


class Allowance:
    """A token bucket, for one link's messages and connections."""

    def __init__(self) -> None:
        self._left, self._counted = float(MOST_AT_ONCE), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left, self._counted = min(MOST_AT_ONCE, self._left + (now - self._counted) * MOST_A_SECOND), now
        if self._left < 1:
            return False
        self._left -= 1
        return True
