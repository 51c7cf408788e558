"""A call of the toolkit as data, so that a screen runs it and shows its Python from one source."""

from types import FunctionType
from typing import Any, NamedTuple

from designkit.bots import bot_name
from designkit.lab.study import Study
from designkit.rules.game import Game


class Code(NamedTuple):
    """A value that has no Python of its own, and where in the Workbench it is to be found."""

    value: Any
    source: str

    def __str__(self) -> str:
        return self.source


def as_code(value: Any) -> str:
    if isinstance(value, Call | Code):
        return str(value)
    if isinstance(value, list | tuple):
        inside = ", ".join(map(as_code, value))
        return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_code(key)}: {as_code(each)}" for key, each in value.items()) + "}"
    is_a_bot = callable(value) and not isinstance(value, Game)
    if not is_a_bot:
        return repr(value)
    name = getattr(value, "__name__", "")
    return (
        name
        if name.isidentifier() and isinstance(value, FunctionType)
        else f"dict(bench.bots.options)[{bot_name(value)!r}]"
    )


class Call:
    """An option that is None is left to its default."""

    def __init__(self, tool: Any, /, *arguments: Any, **options: Any) -> None:
        self.tool, self.arguments = tool, arguments
        self.options = {name: value for name, value in options.items() if value is not None}

    def study(self) -> Study[Any]:
        options = {name: each.value if isinstance(each, Code) else each for name, each in self.options.items()}
        return self.tool.stream(*self.arguments, **options)

    def __str__(self) -> str:
        written = [*map(as_code, self.arguments), *(f"{name}={as_code(each)}" for name, each in self.options.items())]
        return f"dk.{self.tool if isinstance(self.tool, str) else self.tool.__name__}({', '.join(written)})"
