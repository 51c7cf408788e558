"""Code that finds other code by its name as it runs. Neither pickling nor a fingerprint can follow it there."""

import dis
from functools import lru_cache
from types import CodeType

SUBCLASSES = "__subclasses__()"
_ATTRIBUTES = {"__subclasses__": SUBCLASSES, "__globals__": "__globals__", "f_globals": "f_globals"}
_ATTRIBUTES |= {"import_module": "import_module()", "getmodule": "getmodule()"}


def _has_own_namespace(steps: list[dis.Instruction], at: int) -> bool:
    """Whether the eval or exec that is loaded here is called with a second argument."""

    def start(step: dis.Instruction) -> object:
        return step.positions and (step.positions.lineno, step.positions.col_offset)

    call = next((step for step in steps[at:] if step.opname == "CALL" and start(step) == start(steps[at])), None)
    return call is not None and call.argval > 1


@lru_cache(maxsize=8192)
def look_ups_in(code: CodeType) -> tuple[str, ...]:
    """Each way in which it does so, as a designer would write it."""
    steps, found = list(dis.get_instructions(code)), []
    for at, step in enumerate(steps):
        name = step.argval
        if step.opname == "LOAD_GLOBAL":
            if name in ("globals", "__import__", "import_module", "getmodule", "get_ipython") or (
                name in ("eval", "exec") and not _has_own_namespace(steps, at)
            ):
                found.append(f"{name}()")
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            if name in _ATTRIBUTES:
                found.append(_ATTRIBUTES[name])
            elif name == "modules" and steps[at - 1].argval == "sys":
                found.append("sys.modules")
        elif step.opname == "IMPORT_NAME" and name == "__main__":
            found.append("__main__")
    inner = (way for constant in code.co_consts if isinstance(constant, CodeType) for way in look_ups_in(constant))
    return (*found, *inner)
