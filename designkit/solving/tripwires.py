"""Stand-ins that show whether the rules or a bot read a value. What is never read need not be listed."""

from typing import Any, NoReturn


class TurnWasRead(BaseException):
    """Not an Exception, so that a game's own `except` cannot swallow it."""


class SecretWasRead(BaseException):
    pass


class Tripwire:
    """Stands in for a secret."""

    _alarm: type[BaseException] = SecretWasRead

    def _read(self, *_: Any) -> NoReturn:
        raise self._alarm

    __getattr__ = _read


_OPERATORS = "add sub mul mod divmod floordiv truediv pow and or xor lshift rshift"
_OTHER_USES = "eq ne lt le gt ge hash bool int index float str repr format neg pos abs round trunc floor ceil invert"
_USES_OF_A_PILE = "len iter reversed contains getitem"
for _use in f"{_OTHER_USES} {_USES_OF_A_PILE} {_OPERATORS} r{_OPERATORS.replace(' ', ' r')}".split():
    setattr(Tripwire, f"__{_use}__", Tripwire._read)


class HiddenTurn(Tripwire):
    """Stands in for `state.turn`, and can only be moved on. Positions that differ in nothing else are then one."""

    _alarm = TurnWasRead

    def __init__(self, passed: int = 0) -> None:
        self.passed = passed

    def __add__(self, turns: Any) -> "HiddenTurn":
        return HiddenTurn(self.passed + turns) if type(turns) is int and turns >= 0 else self._read()

    __radd__ = __add__

    def __deepcopy__(self, _memo: Any) -> "HiddenTurn":
        return self
