"""The code that a game's rules are made of, as against its boards, words and bots; and which lines of it run."""

import ast
import linecache
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from designkit.play.fingerprint import Reader, is_own_module, read_code
from designkit.rules.flow import PhasedGame, is_of_a_step
from designkit.rules.game import Game

_THE_RULES = ("setup", "moves", "play", "end_turn")
_SAYS_NOTHING = ast.Raise | ast.Pass | ast.Global | ast.Nonlocal | ast.FunctionDef | ast.Import | ast.ImportFrom


class Statement(NamedTuple):
    file: str
    lines: range
    """For one with a body, those of its heading."""

    @property
    def code(self) -> str:
        return " ".join(linecache.getline(self.file, line).strip() for line in self.lines)


class _Reach:
    """Follows a game's methods to the functions that they name."""

    def __init__(self, kind: type[Game]) -> None:
        self.classes = [base for base in kind.__mro__ if base not in PhasedGame.__mro__]
        self.packages = {base.__module__.partition(".")[0] for base in self.classes} - {"designkit"}

    def is_the_games(self, module: str | None) -> bool:
        name = module or ""
        return is_own_module(name) or name.startswith("designkit.games.") or name.partition(".")[0] in self.packages

    def members(self, name: str) -> list[Any]:
        """The one in force, and then those that it overrides."""
        return [vars(base)[name] for base in self.classes if name in vars(base)]

    def _named_by(self, function: FunctionType) -> Iterator[Any]:
        _, read, names = read_code(function.__code__)
        for name in names:
            yield from self.members(name)[: None if "super" in names else 1]
        for value in map(function.__globals__.get, read):
            if isinstance(value, ModuleType):
                yield from map(vars(value).get, names if self.is_the_games(value.__name__) else ())
            elif not (isinstance(value, type) and issubclass(value, Game)):
                yield value

    def functions(self, roots: Iterable[Any]) -> set[FunctionType]:
        waiting, seen, reader = list(roots), dict[int, Any](), Reader(set())
        while waiting:
            if id(value := waiting.pop()) in seen:
                continue
            seen[id(value)] = value
            if isinstance(value, FunctionType):
                waiting += self._named_by(value) if self.is_the_games(value.__module__) else ()
                waiting += [vars(value).get("__wrapped__")]
            elif isinstance(value, type):
                own = vars(value).items() if self.is_the_games(value.__module__) else ()
                waiting += [member for name, member in own if not name.startswith("__")]
            elif callable(value) or isinstance(value, dict | list | tuple) or hasattr(value, "__get__"):
                waiting += reader.parts(value) if not isinstance(value, Game) else ()
        return {each for each in seen.values() if isinstance(each, FunctionType) and self.is_the_games(each.__module__)}


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        yield from _codes_in(constant) if isinstance(constant, CodeType) else ()


def _texts(
    node: ast.AST | None, function: ast.FunctionDef, functions: list[ast.FunctionDef], depth: int = 0
) -> Iterator[str]:
    """The fixed texts that an expression can come to."""
    sources: list[tuple[ast.AST | None, ast.FunctionDef]] = []
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        sources = [(node.body, function), (node.orelse, function)]
    elif isinstance(node, ast.Name):
        assignments = (each for each in ast.walk(function) if isinstance(each, ast.Assign))
        sources = [(each.value, function) for each in assignments if ast.unparse(each.targets[0]) == node.id]
        if node.id in (parameters := [each.arg for each in function.args.args if each.arg != "self"]):
            calls = ((call, caller) for caller in functions for call in _calls(caller, function.name))
            sources += [(_argument(call, parameters.index(node.id), node.id), caller) for call, caller in calls]
    for source, home in sources if depth < 6 else ():
        yield from _texts(source, home, functions, depth + 1)


def _calls(function: ast.FunctionDef, *names: str) -> Iterator[ast.Call]:
    calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
    return (call for call in calls if f".{ast.unparse(call.func)}".endswith(tuple(f".{name}" for name in names)))


def _argument(call: ast.Call, at: int, name: str) -> ast.AST | None:
    return (
        call.args[at] if at < len(call.args) else next((each.value for each in call.keywords if each.arg == name), None)
    )


def _does_something(node: ast.stmt) -> bool:
    is_a_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return not (
        is_a_docstring or isinstance(node, _SAYS_NOTHING) or (isinstance(node, ast.AnnAssign) and not node.value)
    )


def _heading(node: ast.stmt) -> range:
    has_a_body = hasattr(node, "body") or isinstance(node, ast.Match)
    parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)] if has_a_body else []
    return range(node.lineno, max([each.end_lineno or 0 for each in parts] or [node.end_lineno or 0]) + 1)


class RulesCode:
    """All of a game's methods, and what they call, but for what only its boards, words, bots and figures use."""

    def __init__(self, game: Game) -> None:
        reach = _Reach(type(game))
        names = {name for base in reach.classes for name in vars(base) if not name.startswith("__")}
        hooks = {name for name in names if hasattr(Game, name) and name not in _THE_RULES}
        for_show = reach.functions(reach.members(name)[0] for name in hooks)
        roots = [reach.members(name)[0] for name in names - hooks]
        self.functions = reach.functions(
            each for each in roots if _is_a_rule(game, each) or not reach.functions([each]) <= for_show
        )
        codes = [code for each in self.functions for code in _codes_in(each.__code__)]
        self._left = {
            code: {line for *_, line in code.co_lines() if line} - {code.co_firstlineno} | {0} for code in codes
        }
        self._ran: dict[str, set[int]] = defaultdict(set)

    def traced(self, call: Callable[..., Any], *arguments: Any) -> Any:
        """Notes which lines the call runs. A function whose lines have all run is no longer slowed down."""
        earlier = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return call(*arguments)
        finally:
            sys.settrace(earlier)

    def _on_call(self, frame: FrameType, _event: str, _value: Any) -> Any:
        if not (left := self._left.get(frame.f_code)):
            return None
        left.discard(0)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, _value: Any) -> Any:
        if event == "line":
            self._left[frame.f_code].discard(frame.f_lineno)
            self._ran[frame.f_code.co_filename].add(frame.f_lineno)
        return self._on_line

    @cached_property
    def _definitions(self) -> list[tuple[str, ast.FunctionDef]]:
        """Those whose source can be found."""
        starts = {(each.__code__.co_filename, each.__code__.co_firstlineno) for each in self.functions}
        found = []
        for file in sorted({file for file, _ in starts}):
            tree = ast.parse("".join(line if line[0] not in "%!" else "\n" for line in linecache.getlines(file)))
            defined = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
            found += [
                (file, node)
                for node in defined
                if (file, (node.decorator_list[0] if node.decorator_list else node).lineno) in starts
            ]
        return found

    def statements(self) -> dict[Statement, bool]:
        """Each, in order, with whether it has run. One that only raises an error is not meant to."""
        found = {}
        for file, function in self._definitions:
            for node in (node for node in ast.walk(function) if isinstance(node, ast.stmt)):
                if _does_something(node):
                    lines = _heading(node)
                    found[Statement(file, lines)] = not self._ran[file].isdisjoint(lines)
        return dict(sorted(found.items(), key=lambda item: (item[0].file, item[0].lines[0])))

    def endings(self) -> list[str]:
        """The endings that the code spells out."""
        functions = [function for _, function in self._definitions]
        made = (
            (call, each) for each in functions for call in _calls(each, "Outcome", "Outcome.highest", "Outcome.lowest")
        )
        return list(
            dict.fromkeys(text for call, each in made for text in _texts(_argument(call, 0, "ending"), each, functions))
        )


def _is_a_rule(game: Game, member: Any) -> bool:
    """A rule is one still if a bot or a label calls it too."""
    name = getattr(member, "__name__", "")
    return name in _THE_RULES or (isinstance(game, PhasedGame) and is_of_a_step(name))
