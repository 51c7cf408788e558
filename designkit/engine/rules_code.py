"""A digest of the code that decides how a game plays, to tell whether two playtests are of the same game.

It follows `setup`, `moves` and `play` to all that they reach, so a new board, label or bot leaves it alone. It is taken
from syntax trees, so comments, layout, docstrings, annotations, folders and Python's version do too.
"""

import ast
import dis
import linecache
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

from designkit.engine.data_files import data_digest
from designkit.play.fingerprint import ANY_MEMBER, SCALARS, Reader, is_memo, is_own_module, read_code
from designkit.rules.flow import PhasedGame, is_of_a_step
from designkit.rules.game import Game

_ROOTS = frozenset({"setup", "moves", "play", "max_turns", "__post_init__", "__call__"})
_NO_EFFECT = ("annotation", "returns", "type_comment", "kind")


def _shape(node: Any) -> Any:
    """Empty fields are left out, since each Python adds some."""
    if isinstance(node, list):
        return [_shape(each) for each in node if not (isinstance(each, ast.Expr) and type(each.value) is ast.Constant)]
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, value) for name, value in ast.iter_fields(node) if name not in _NO_EFFECT)
    return type(node).__name__, [(name, _shape(value)) for name, value in fields if value not in (None, [])]


@lru_cache(maxsize=64)
def _functions_in(source: str) -> dict[tuple[str, int], list[ast.AST]]:
    """By name and first line, as their code has them."""
    found: dict[tuple[str, int], list[ast.AST]] = {}
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError:
        return found
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            found[node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])] = [node]
        elif isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
    return found


def _instructions(code: CodeType) -> list[Any]:
    """For a function that has no source, as one made by `exec`. Only these depend on Python's version."""
    return [
        _instructions(step.argval)
        if isinstance(step.argval, CodeType)
        else (step.opname, sorted(map(repr, step.argval)) if isinstance(step.argval, frozenset) else step.argval)
        for step in dis.get_instructions(code)
    ]


@lru_cache(maxsize=4096)
def _text_of(code: CodeType, file: str) -> str:
    nodes = _functions_in("".join(linecache.getlines(file))).get((code.co_name, code.co_firstlineno))
    return ascii(_shape(nodes) if nodes else _instructions(code))


class _RulesReader(Reader):
    """Of each class, it reads only the members that the rules name."""

    def __init__(self) -> None:
        super().__init__(set())
        self.names = set(_ROOTS)

    def follows(self, module: str | None) -> bool:
        return is_own_module(module) or (module or "").startswith(("designkit.games.", *self.packages))

    def parts(self, value: Any) -> Iterable[Any]:
        return [value.as_data()] if hasattr(type(value), "as_data") else super().parts(value)

    def _class(self, kind: type) -> Iterator[Any]:
        yield kind.__bases__
        is_looked_up = bool(ANY_MEMBER & self.names)
        for name, member in sorted(vars(kind).items()):
            is_ours = name in vars(Game) or name.startswith(("__", "_abc", "_declared"))
            if name in self.names or (is_looked_up and isinstance(member, FunctionType) and not is_ours):
                yield from (name, member) if name in _ROOTS or not name.startswith("__") else ()

    def _function(self, function: FunctionType) -> Iterator[Any]:
        code = function.__code__
        _, read, names = read_code(code)
        self.names.update(names)
        yield from (_text_of(code, code.co_filename), function.__defaults__, function.__kwdefaults__)
        yield [cell.cell_contents for cell in function.__closure__ or ()]
        for name in sorted(set(read) - {"__file__"}):
            value = function.__globals__.get(name)
            if isinstance(value, ModuleType):
                yield from self._module(value, sorted(names))
            elif not is_memo(function.__module__, name, value):
                yield value


def code_digest(game: Game) -> str:
    reader, known = _RulesReader(), 0
    if isinstance(game, PhasedGame):  # Its `play` finds each step's methods by their names.
        reader.names |= {"phases", "first_moves_round", *filter(is_of_a_step, dir(type(game)))}
    reader.packages = {kind.__module__ for kind in type(game).__mro__[: type(game).__mro__.index(Game)]}
    while known < len(reader.names):  # A member that is read may name others.
        known = len(reader.names)
        reached = list(reader.walk([type(game)]))
    values = [value for value in reached if isinstance(value, SCALARS)]
    return sha256(ascii([values, data_digest(game, reached)]).encode()).hexdigest()[:16]
