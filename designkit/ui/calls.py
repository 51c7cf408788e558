"""A call of the toolkit as data, so that a screen runs it and shows its Python from one source."""

from typing import Any

from designkit.bots import bot_name
from designkit.lab.result import Result
from designkit.lab.study import Study
from designkit.rules.game import Game


def as_code(value: Any) -> str:
    if isinstance(value, list | tuple):
        inside = ", ".join(map(as_code, value))
        return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_code(key)}: {as_code(each)}" for key, each in value.items()) + "}"
    if isinstance(value, Call):
        return str(value)
    if isinstance(value, Result):
        return "earlier_result"
    is_a_bot = callable(value) and not isinstance(value, Game)
    return getattr(value, "__name__", None) or bot_name(value) if is_a_bot else repr(value)


class Call:
    """An option that is None is left to its default."""

    def __init__(self, tool: Any, /, *arguments: Any, **options: Any) -> None:
        self.tool, self.arguments = tool, arguments
        self.options = {name: value for name, value in options.items() if value is not None}

    def study(self) -> Study[Any]:
        return self.tool.stream(*self.arguments, **self.options)

    def __str__(self) -> str:
        written = [*map(as_code, self.arguments), *(f"{name}={as_code(each)}" for name, each in self.options.items())]
        return f"dk.{self.tool if isinstance(self.tool, str) else self.tool.__name__}({', '.join(written)})"
