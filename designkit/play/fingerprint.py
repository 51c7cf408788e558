"""A digest of some code and of all that it reaches, which is the same in any process that holds the same code."""

import contextlib
import dis
import enum
import re
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from designkit.play.lookups import SUBCLASSES, look_ups_in
from designkit.play.match import Match

Cached: Any = type(cache(int))
"""A function under `functools.cache`."""
SCALARS = (type(None), bool, int, float, str, bytes, range, enum.Enum)
_NOT_A_DESIGNERS = re.compile(r"In|Out|_+|_i+|_i?\d+|_[iod]h|__\w+__")
"""What IPython and Python keep in a namespace."""
_LIBRARIES = (Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parent.parent)
ANY_MEMBER = frozenset({"getattr", "hasattr", "vars", "dir", "__dict__", "getmembers", "attrgetter", "methodcaller"})


def is_installed(file: Path) -> bool:
    """Whether it is part of Python, of designkit or of any other library."""
    path = file.resolve()
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or any(map(path.is_relative_to, _LIBRARIES))


@cache  # It is asked of every loaded module in turn, so a bound that they exceed would leave it with no hits.
def is_own_file(file: str) -> bool:
    return Path(file).suffix == ".py" and not is_installed(Path(file))


def is_own_module(name: str | None) -> bool:
    file = getattr(sys.modules.get(name or ""), "__dict__", {}).get("__file__")
    return name == "__main__" or name not in sys.modules or (isinstance(file, str) and is_own_file(file))


@lru_cache(maxsize=8192)
def read_code(code: CodeType) -> tuple[bytes, tuple[str, ...], tuple[str, ...]]:
    """Its digest, which ignores lines and comments; the globals that it reads; and every name in it."""
    digest, names = sha256(code.co_code + repr(code.co_names).encode()), list(code.co_names)
    read = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = read_code(constant)
            digest.update(inner[0])
            read, names = [*read, *inner[1]], [*names, *inner[2]]
        else:
            digest.update(repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant).encode())
    return digest.digest(), tuple(dict.fromkeys(read)), tuple(dict.fromkeys(names))


def is_memo(module: str, name: str, value: Any) -> bool:
    """A library's lower-case containers are its caches, which fill as it runs. A designer's may be their deck."""
    return not name.isupper() and not callable(value) and not isinstance(value, SCALARS) and not is_own_module(module)


def _namespace(names: dict[str, Any]) -> Iterator[Any]:
    """All that a look-up by name may be after: code and plain data, and not a notebook's results or widgets."""
    for name, value in sorted(names.copy().items()):
        code = isinstance(value, FunctionType | type | partial | Cached) or is_own_module(type(value).__module__)
        data = isinstance(value, (*SCALARS, dict, list, tuple, set, frozenset))
        if (code or data) and not _NOT_A_DESIGNERS.fullmatch(name):
            yield from (name, value)


class Reader:
    def __init__(self, packages: set[str]) -> None:
        self.packages = packages
        self.look_ups: list[str] = []
        self.wants_subclasses = False

    def walk(self, things: Iterable[Any]) -> Iterator[Any]:
        """The things, and all that they reach."""
        waiting, seen = list(things), dict[int, Any]()
        while waiting:
            value = waiting.pop()
            if isinstance(value, (*SCALARS, dict, list, tuple)) and type(value).__module__ != "builtins":
                waiting += [type(value)] * is_own_module(type(value).__module__)  # An Enum or NamedTuple has methods.
            if isinstance(value, SCALARS):
                yield value
            # Equal tuples are one object in some processes only.
            elif isinstance(value, tuple) or id(value) not in seen:
                seen[id(value)] = value  # Holding it keeps its id from being used again.
                waiting += self.parts(value)
                yield value
            if not waiting and self.wants_subclasses:
                own = [kind for kind in seen.values() if isinstance(kind, type) and is_own_module(kind.__module__)]
                children: Iterable[type] = chain.from_iterable(map(type.__subclasses__, own))
                waiting = [part for child in children if id(child) not in seen for part in (child.__name__, child)]

    def follows(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] in self.packages or is_own_module(module)

    def parts(self, value: Any) -> Iterable[Any]:
        if isinstance(value, FunctionType):
            return self._function(value) if self.follows(value.__module__) else self._foreign(value)
        if isinstance(value, type):
            return self._class(value) if self.follows(value.__module__) else [value.__qualname__]
        if isinstance(value, dict | MappingProxyType):
            return [*value.keys(), *value.values()]
        if isinstance(value, list | tuple | deque):
            return [len(value), *value]
        if isinstance(value, set | frozenset):
            return sorted(repr(item) for item in value if isinstance(item, (*SCALARS, tuple)))
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property | cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if isinstance(value, ModuleType):
            if value.__name__ == "__main__":
                self.look_ups.append("it looks code up by name, in the module __main__")
            return [value.__name__, *(_namespace(vars(value)) if is_own_module(value.__name__) else ())]
        if isinstance(value, classmethod | staticmethod | Cached):
            return [value.__wrapped__]
        if type(value).__module__.partition(".")[0] in ("numpy", "pandas", "fractions", "decimal"):
            return [repr(next((getattr(value, way)() for way in ("tolist", "to_dict") if hasattr(value, way)), value))]
        if is_own_module(type(value).__module__) or isinstance(value, SimpleNamespace):
            return [type(value), object.__getstate__(value)]  # Its attributes, those in slots included.
        return [type(value), [getattr(value, name) for name in getattr(value, "__dataclass_fields__", ())]]

    def _foreign(self, function: FunctionType) -> Iterator[Any]:
        """A library's function may wrap the designer's, as a decorator or a maker of bots does."""
        yield function.__qualname__
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # It has no value yet.
                if isinstance(cell.cell_contents, FunctionType | Cached):
                    yield cell.cell_contents

    def _class(self, kind: type) -> Iterator[Any]:
        yield kind.__bases__
        for name, member in sorted(vars(kind).copy().items()):
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc")):
                yield from (name, member)

    def _function(self, function: FunctionType) -> Iterator[Any]:
        digest, read, names = read_code(function.__code__)
        yield from (digest, function.__defaults__, function.__kwdefaults__)
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:  # It has no value yet.
                continue
        for name in read:
            value = function.__globals__.get(name)
            if isinstance(value, ModuleType):
                yield from self._module(value, names)
            elif value is sys.modules:
                yield from self._looked_up(function, "sys.modules")
            elif not is_memo(function.__module__, name, value):
                yield value
        for name in names if is_own_module(function.__module__) else ():  # It may import another of theirs as it runs.
            if name in sys.modules and name != "__main__" and is_own_module(name):
                yield from self._module(sys.modules[name], names)
        for way in look_ups_in(function.__code__) if is_own_module(function.__module__) else ():
            yield from self._looked_up(function, way)

    def _looked_up(self, function: FunctionType, way: str) -> Iterator[Any]:
        if not is_own_module(function.__module__):
            return
        self.look_ups.append(f"{function.__name__}() looks code up by name, with {way}")
        if way == SUBCLASSES:
            self.wants_subclasses = True
            return
        yield from _namespace(function.__globals__)
        for name in (*function.__code__.co_consts, *function.__code__.co_names):
            if isinstance(name, str) and name in sys.modules and is_own_module(name):
                yield sys.modules[name]

    def _module(self, module: ModuleType, names: Iterable[str]) -> Iterator[Any]:
        if module.__name__ == "__main__" or (is_own_module(module.__name__) and ANY_MEMBER.intersection(names)):
            yield module
        for name in names if self.follows(module.__name__) else ():
            value = vars(module).get(name)
            if isinstance(value, ModuleType):
                if value.__name__.startswith(f"{module.__name__}.") and is_own_module(value.__name__):
                    yield from self._module(value, names)
            elif value is not None and not is_memo(module.__name__, name, value):
                yield value


def fingerprint(things: Iterable[Any], packages: Iterable[str] = ()) -> str:
    """It reads the designer's own code, designkit's, and that of `packages`; anything else counts by its name."""
    digest = sha256()
    for value in Reader({"designkit", *packages}).walk(things):
        if isinstance(value, SCALARS):
            digest.update(f"{value!r},".encode(errors="replace"))
    return digest.hexdigest()[:16]


def packages_of(match: Match) -> set[str]:
    return {base.__module__.partition(".")[0] for base in type(match.game).__mro__} - {"builtins", "typing", "abc"}


def _code_of(match: Match) -> list[Any]:
    """A rule's value may be a function too."""
    values = match.game.rule_values().values()
    own = [value for value in values if callable(value) or is_own_module(type(value).__module__)]
    return [type(match.game), *match.bots, *own]


def match_fingerprint(match: Match) -> str:
    return fingerprint(_code_of(match), packages_of(match))


def own_code_of(matches: Iterable[Match]) -> tuple[list[Any], list[str]]:
    """The designer's code and data that the matches reach, and a clause for each look-up by name in that."""
    reader = Reader(set())
    return list(reader.walk(part for match in matches for part in _code_of(match))), reader.look_ups
