"""Just the part of a designer's code that a game needs, as steps that `table.unpacking` makes again.

Classes and functions go as source. Everything else goes as the value that it has now, so a table that was read with pandas
needs no pandas to play by.
"""

import ast
import copy
import sys
import tokenize
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from designkit.base.folders import without_folders
from designkit.play.fingerprint import is_own_module
from designkit.rules.game import Game
from designkit.web.values import CannotTravel, Values, is_portable

Step = list[str]
_Definition = ast.FunctionDef | ast.ClassDef


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """Those of a module, also within its ifs and trys."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, _Definition | ast.expr):
            yield from _statements(child)


def _bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _Definition):
        return [statement.name]
    targets = (
        statement.targets
        if isinstance(statement, ast.Assign)
        else [statement.target]
        if isinstance(statement, ast.AnnAssign)
        else []
    )
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _names(node: ast.AST, local: frozenset[str] = frozenset(), is_later: bool = False) -> Iterator[tuple[str, bool]]:
    """The global names that it reads, each with whether that waits until a function is called."""
    if isinstance(node, ast.Name) and node.id not in local and isinstance(node.ctx, ast.Load):
        yield node.id, is_later
    body: list[Any] = []
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        body = node.body if isinstance(node.body, list) else [node.body]
        own = {
            each.arg if isinstance(each, ast.arg) else each.id
            for each in ast.walk(node)
            if isinstance(each, ast.arg) or (isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
        }
        own -= {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
        for part in body:
            yield from _names(part, local | own, True)
    elif isinstance(node, ast.ClassDef):
        body = node.body
        for at, part in enumerate(body):
            earlier = frozenset(name for each in body[:at] for name in _bound(each))
            yield from ((name, later) for name, later in _names(part, local, is_later) if later or name not in earlier)
    for child in ast.iter_child_nodes(node):
        if child not in body:
            yield from _names(child, local, is_later)


class Slicer:
    """`cells` are the sources of the notebook's own namespace, in the order that they were run."""

    def __init__(self, cells: list[str], values: Values) -> None:
        self.cells, self.values, self.steps = cells, values, list[Step]()
        self.constants: list[str] = []
        self.left_out: dict[str, str] = {}
        """Why, by name. They matter only if play comes to them."""
        self._taken: set[tuple[str, str]] = set()
        self._later: list[tuple[dict[str, Any], str]] = []
        self._homes: list[dict[str, Any]] = []
        self._trees: dict[str, list[ast.Module]] = {}

    def packed(self, value: Any) -> str:
        """With all that it needs added to `steps`."""
        content = self._pickled(value)
        while self._later:
            self._try(*self._later.pop(0))
        return content

    def _pickled(self, value: Any) -> str:
        return self.values.pickled(
            value, lambda code: self.need(self.home_of(code), code.__qualname__.partition(".")[0])
        )

    def home_of(self, thing: Any) -> dict[str, Any]:
        """A file that was run by its path is no module, but its functions know their namespace."""
        if thing.__module__ in sys.modules:
            return vars(sys.modules[thing.__module__])
        members = [getattr(thing, "__wrapped__", thing), *(vars(thing).values() if isinstance(thing, type) else ())]
        homes = [each.__globals__ for each in members if isinstance(each, FunctionType)]
        home = next((home for home in [*homes, *self._homes] if home.get("__name__") == thing.__module__), None)
        if home is None:
            raise CannotTravel(f"the source of {thing.__qualname__} cannot be found")
        return home

    def _try(self, home: dict[str, Any], name: str) -> None:
        try:
            self.need(home, name)
        except CannotTravel as reason:
            self.left_out[name] = str(reason)

    def need(self, home: dict[str, Any], name: str) -> None:
        module = home["__name__"]
        if (module, name) in self._taken or name not in home or name.startswith("__"):
            return
        self._taken.add((module, name))
        self._homes.append(home)
        value = home[name]
        if isinstance(value, ModuleType):
            if not is_own_module(value.__name__) and not is_portable(value.__name__):
                raise CannotTravel(f"it needs {value.__name__.partition('.')[0]}")
            self.steps.append(
                ["own module" if is_own_module(value.__name__) else "module", module, name, value.__name__]
            )
        elif (getattr(value, "__module__", None), getattr(value, "__qualname__", None)) == (module, name):
            self._define(home, name)
        else:
            try:
                self.steps.append(["value", module, name, self._pickled(value)])
                self.constants += [name] * (not callable(value))
            except CannotTravel:
                if self._statement(home, name) is None:
                    raise
                self._define(home, name)

    def _statement(self, home: dict[str, Any], name: str) -> tuple[ast.stmt, ast.Module] | None:
        """The last that gave it a value."""
        if (module := home["__name__"]) not in self._trees:
            sources = self.cells if module == "__main__" and self.cells else []
            if not sources and isinstance(home.get("__file__"), str):
                with tokenize.open(home["__file__"]) as file:
                    sources = [file.read()]
            self._trees[module] = [tree for tree in map(_parsed, sources) if tree]
        found = [(each, tree) for tree in self._trees[module] for each in _statements(tree) if name in _bound(each)]
        return found[-1] if found else None

    def _define(self, home: dict[str, Any], name: str) -> None:
        if (found := self._statement(home, name)) is None:
            raise CannotTravel(f"the source of {name} cannot be found")
        statement, tree = copy.deepcopy(found[0]), found[1]
        is_a_game = isinstance(home[name], type) and issubclass(home[name], Game)
        if is_a_game and isinstance(statement, ast.ClassDef):
            self._write_tables_in(statement, home[name])
        for used, is_later in _names(statement):
            self._later.append((home, used)) if is_later else self.need(home, used)
        self._need_from_modules(home, statement)
        self._keep_only_what_runs(statement, is_a_game)
        future = [each for each in tree.body if isinstance(each, ast.ImportFrom) and each.module == "__future__"]
        self.steps.append(["source", home["__name__"], name, ast.unparse(ast.Module([*future, statement], []))])

    def _keep_only_what_runs(self, statement: ast.stmt, is_a_game: bool) -> None:
        """Parsing has dropped its comments. A game's own docstring stays, since the page shows it as the rules."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = without_folders(node.value, self.values.folders)
            elif isinstance(body := getattr(node, "body", None), list):
                shown = body[:1] if is_a_game and node is statement else []
                body[:] = [part for part in body if part in shown or not _is_prose(part)] or [ast.Pass()]

    def _need_from_modules(self, home: dict[str, Any], statement: ast.stmt) -> None:
        """What it takes from the designer's other modules, by `helpers.name` or by an import of its own."""
        known, now = dict(home), {name for name, is_later in _names(statement) if not is_later}
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                known |= {alias.asname or alias.name: sys.modules.get(alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module in sys.modules and is_own_module(node.module):
                self._later += [(vars(sys.modules[node.module]), alias.name) for alias in node.names]
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                source = known.get(node.value.id)
                if isinstance(source, ModuleType) and is_own_module(source.__name__):
                    self.need(vars(source), node.attr) if node.value.id in now else self._later.append(
                        (vars(source), node.attr)
                    )

    def _write_tables_in(self, statement: ast.ClassDef, kind: type[Game]) -> None:
        """A rule that reads a file is given the table that is in play, whatever the file holds."""
        for part in statement.body:
            for name in _bound(part) if isinstance(part, ast.Assign | ast.AnnAssign) else ():
                if (rule := kind.rules.get(name)) and rule.read:
                    ready = self.values.rule_of(kind, name)
                    stand_in = f"{name}_of_{kind.__name__}"
                    self.steps.append(["value", kind.__module__, stand_in, self._pickled(ready)])
                    statement.body[statement.body.index(part)] = ast.parse(f"{name} = {stand_in}").body[0]


def _is_prose(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except SyntaxError:  # A cell that failed, and was then mended.
        return None
