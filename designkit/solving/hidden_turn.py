"""Positions that differ only in their turn are one, unless the rules or a bot read the turn. This finds out."""

from typing import Any, NoReturn


class TurnWasRead(BaseException):
    """Not an Exception, so that a game's own `except` cannot swallow it."""


class HiddenTurn:
    """Stands in for `state.turn`. It can be moved on, and any other use shows that the rules depend on it."""

    def __init__(self, passed: int = 0) -> None:
        self.passed = passed

    def __add__(self, turns: Any) -> "HiddenTurn":
        return HiddenTurn(self.passed + turns) if type(turns) is int and turns >= 0 else self._read()

    __radd__ = __add__

    def __deepcopy__(self, _memo: Any) -> "HiddenTurn":
        return self

    def _read(self, *_: Any) -> NoReturn:
        raise TurnWasRead

    __getattr__ = _read


_OPERATORS = "sub mul mod divmod floordiv truediv pow and or xor lshift rshift"
_OTHER_USES = "eq ne lt le gt ge hash bool int index float str repr format neg pos abs round trunc floor ceil invert"
for _use in [*_OTHER_USES.split(), *(side + name for side in ("", "r") for name in _OPERATORS.split())]:
    setattr(HiddenTurn, f"__{_use}__", HiddenTurn._read)
