"""Packing a match for worker processes, so that they play exactly the code that the notebook holds now."""

import sys
import sysconfig
import threading
from functools import lru_cache
from pathlib import Path
from types import FunctionType, ModuleType

import cloudpickle

from designkit.play.match import Match

_registry_lock = threading.Lock()


@lru_cache(maxsize=4096)
def _is_own_file(file: str) -> bool:
    path = Path(file).resolve()
    libraries = [Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parent.parent]
    installed = {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.is_relative_to, libraries))
    return path.suffix == ".py" and not installed


def _own_modules() -> list[ModuleType]:
    """A designer's own files. A warm worker would hold them as they were before an edit and a reload."""
    modules = [
        module for name, module in list(sys.modules.items()) if type(module) is ModuleType and name == module.__name__
    ]
    return [
        module for module in modules if isinstance(file := vars(module).get("__file__"), str) and _is_own_file(file)
    ]


def _patched_method(match: Match) -> str | None:
    for base in type(match.game).__mro__:
        if base.__module__.startswith("designkit."):
            for name, member in vars(base).items():
                if isinstance(member, FunctionType) and not member.__module__.startswith("designkit."):
                    return f"{base.__name__}.{name}"
    return None


def pack(matches: list[Match]) -> list[bytes]:
    """Raises if a match cannot leave this process."""
    for method in filter(None, map(_patched_method, matches)):
        raise TypeError(f"{method} was replaced in place, which workers would not see; override it in a subclass")
    with _registry_lock:
        modules = [
            module for module in _own_modules() if module.__name__ not in cloudpickle.list_registry_pickle_by_value()
        ]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return [cloudpickle.dumps(match) for match in matches]
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
