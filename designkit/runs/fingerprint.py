"""A digest of some code and of all that it reaches, which is the same in any process that holds the same code."""

import dis
import enum
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from designkit.play.match import Match

Cached: Any = type(cache(int))
"""A function under `functools.cache`."""
_SCALARS = (type(None), bool, int, float, str, bytes, range, enum.Enum)


@lru_cache(maxsize=4096)
def is_own_file(file: str) -> bool:
    """Whether it is a designer's, and not part of Python, of designkit or of anything installed."""
    path = Path(file).resolve()
    libraries = [Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parent.parent]
    installed = {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.is_relative_to, libraries))
    return path.suffix == ".py" and not installed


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


def _is_memo(module: str, name: str, value: Any) -> bool:
    """A library's lower-case containers are its caches, which fill as it runs. A designer's may be their deck."""
    return not name.isupper() and not callable(value) and not isinstance(value, _SCALARS) and not is_own_module(module)


class _Reader:
    def __init__(self, packages: set[str]) -> None:
        self.packages = packages

    def follows(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] in self.packages or is_own_module(module)

    def parts(self, value: Any) -> Iterable[Any]:
        if isinstance(value, FunctionType):
            return self._function(value) if self.follows(value.__module__) else [value.__qualname__]
        if isinstance(value, type):
            return self._class(value) if self.follows(value.__module__) else [value.__qualname__]
        if isinstance(value, dict):
            return [*value.keys(), *value.values()]
        if isinstance(value, list | tuple):
            return [len(value), *value]
        if isinstance(value, set | frozenset):
            return sorted(repr(item) for item in value if isinstance(item, (*_SCALARS, tuple)))
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property | cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, classmethod | staticmethod | Cached):
            return [value.__wrapped__]
        if type(value).__module__.partition(".")[0] in ("numpy", "pandas", "fractions", "decimal"):
            return [repr(next((getattr(value, way)() for way in ("tolist", "to_dict") if hasattr(value, way)), value))]
        own = is_own_module(type(value).__module__)
        settings = getattr(value, "__dataclass_fields__", ())
        return [type(value), getattr(value, "__dict__", None) if own else [getattr(value, name) for name in settings]]

    def _class(self, kind: type) -> Iterator[Any]:
        yield kind.__bases__
        for name, member in sorted(vars(kind).items()):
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
            elif not _is_memo(function.__module__, name, value):
                yield value
        for name in names:  # It may import a module of the designer's as it runs.
            if name in sys.modules and name != "__main__" and is_own_module(name):
                yield from self._module(sys.modules[name], names)

    def _module(self, module: ModuleType, names: Iterable[str]) -> Iterator[Any]:
        for name in names if self.follows(module.__name__) else ():
            value = vars(module).get(name)
            if isinstance(value, ModuleType):
                if value.__name__.startswith(f"{module.__name__}.") and is_own_module(value.__name__):
                    yield from self._module(value, names)
            elif value is not None and not _is_memo(module.__name__, name, value):
                yield value


def fingerprint(things: Iterable[Any], packages: Iterable[str] = ()) -> str:
    """It reads the designer's own code, designkit's, and that of `packages`; anything else counts by its name."""
    reader, digest = _Reader({"designkit", *packages}), sha256()
    waiting, seen = list(things), dict[int, Any]()
    while waiting:
        value = waiting.pop()
        if isinstance(value, _SCALARS):
            digest.update(f"{value!r},".encode(errors="replace"))
        elif isinstance(value, tuple) or id(value) not in seen:  # Equal tuples are one object in some processes only.
            seen[id(value)] = value  # Holding it keeps its id from being used again.
            waiting += reader.parts(value)
    return digest.hexdigest()[:16]


def packages_of(match: Match) -> set[str]:
    return {base.__module__.partition(".")[0] for base in type(match.game).__mro__} - {"builtins", "typing", "abc"}


def match_fingerprint(match: Match) -> str:
    return fingerprint([type(match.game), *match.bots], packages_of(match))
