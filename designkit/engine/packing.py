"""Packing a match for another process, so that it plays exactly the code that the notebook holds now.

The designer's own code goes by value, and is built anew for each packed match. Installed code goes by name, with a
fingerprint, so that a worker whose copy differs refuses to play.
"""

import contextlib
import functools
import io
import pickle
import secrets
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from designkit.play.batch import Batch
from designkit.play.fingerprint import Cached, fingerprint, is_own_file, own_code_of, packages_of, read_code
from designkit.play.match import Match

_registry_lock = threading.Lock()
_RETRIES = 2


class Unfit(Exception):
    """A packed match that this process cannot play as its sender would."""


def _own_modules() -> dict[str, ModuleType]:
    modules = {name: each for name, each in sys.modules.copy().items() if type(each) is ModuleType}
    files = {name: vars(module).get("__file__") for name, module in modules.items() if name == module.__name__}
    return {name: modules[name] for name, file in files.items() if isinstance(file, str) and is_own_file(file)}


@contextlib.contextmanager
def _own_modules_by_value() -> Iterator[dict[str, ModuleType]]:
    with _registry_lock:
        own, already = _own_modules(), cloudpickle.list_registry_pickle_by_value()
        added = [module for name, module in own.items() if name not in already]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield own
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


def _cached(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return functools.lru_cache(**settings)(function)


class _Packer(cloudpickle.Pickler):
    """Notes what it sends by value and what by name."""

    def __init__(self, own: dict[str, ModuleType]) -> None:
        self.content = io.BytesIO()
        super().__init__(self.content)
        self.own = own
        self.classes: list[type] = []
        self.named: list[Any] = []
        self.imported: dict[str, ModuleType] = {}
        """The designer's modules that their functions may import as they run."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Cached) and thing.__module__ in ("__main__", *self.own):
            return _cached, (thing.__wrapped__, thing.cache_parameters())  # pickle would send only its name.
        if type(thing) is functools.cached_property:  # In Python 3.11 it holds a lock.
            return functools.cached_property, (thing.func,), {"attrname": thing.attrname}
        reduced = super().reducer_override(thing)
        if reduced is NotImplemented:
            if isinstance(thing, type | FunctionType):
                self.named.append(thing)
        elif isinstance(thing, FunctionType):
            names = set(read_code(thing.__code__)[2]) - set(read_code(thing.__code__)[1]) - {"__main__"}
            self.imported |= {name: module for name, module in self.own.items() if name in names}
        elif isinstance(thing, type) and len(reduced) > 2:
            # With no tracking id, cloudpickle builds a new class, and does not update a worker's old one in place.
            self.classes.append(thing)
            make, (*arguments, _tracking_id, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced


@dataclass(frozen=True)
class PackedMatch:
    session: str
    name: int
    content: bytes
    """Pickles in a row: the match; each round of modules that it imports; and its classes and installed code."""
    packages: frozenset[str]
    fingerprint: str


class PackedMatches:
    """A session's matches, each packed once, so that a worker keeps all that its bots have worked out."""

    def __init__(self) -> None:
        self.session = secrets.token_hex(8)
        self._known: dict[int, tuple[PackedMatch, list[type], Match]] = {}
        """By a match's id, with the classes that it holds by value."""

    def __getitem__(self, match: Match) -> PackedMatch:
        return self._known[id(match)][0]

    def add(self, matches: Sequence[Match]) -> None:
        for retries in reversed(range(_RETRIES + 1)):
            try:
                new = list({id(match): match for match in matches if id(match) not in self._known}.values())
                if new:
                    self._pack(new)
                return
            except Exception as error:  # Pickling raises whatever it trips over.
                # A RuntimeError comes when another thread changes a dict as it is read, as an import does.
                if not retries or not isinstance(error, RuntimeError):
                    raise Unfit(error) from None

    def _pack(self, matches: Sequence[Match]) -> None:
        if look_ups := own_code_of(matches)[1]:
            raise Unfit(f"{look_ups[0]}, and they would not find it; list that code in a dict, and look it up there")
        prints = dict[tuple[Any, ...], str]()
        with _own_modules_by_value() as own:
            for match in matches:
                packer, sent = _Packer(own), dict[str, ModuleType]()
                packer.dump(match)
                while len(packer.imported) > len(sent):
                    packer.dump(sent := dict(packer.imported))
                classes, named, packages = list(packer.classes), tuple(packer.named), frozenset(packages_of(match))
                packer.dump((classes, named))
                if named not in prints:
                    prints[named] = fingerprint(named, packages)
                packed = PackedMatch(self.session, id(match), packer.content.getvalue(), packages, prints[named])
                self._known[id(match)] = packed, classes, match

    def read(self, match: Match, content: bytes) -> Any:
        """What a worker made of that match."""
        classes = self._known[id(match)][1]

        class Reader(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                ours = (module, name) == (__name__, _senders_class.__name__)
                return classes.__getitem__ if ours else super().find_class(module, name)

        try:
            return Reader(io.BytesIO(content)).load()
        except Exception as error:
            raise Unfit(f"its metrics or events cannot be read back ({error})") from None


def _senders_class(_number: int) -> type:
    raise LookupError("A batch is read with PackedMatches.read.")


class Opened:
    """A packed match in a worker."""

    def __init__(self, packed_match: PackedMatch) -> None:
        self.modules: dict[str, ModuleType] = {}
        try:
            reader = pickle.Unpickler(io.BytesIO(packed_match.content))
            self.match: Match = reader.load()
            while isinstance(part := reader.load(), dict):
                self.modules = part
        except Exception as error:  # Unpickling raises whatever it trips over.
            raise Unfit(f"they cannot rebuild it ({type(error).__name__}: {error})") from None
        classes, named = part
        self._numbers = {id(kind): number for number, kind in enumerate(classes)}
        if fingerprint(named, packed_match.packages) != packed_match.fingerprint:
            raise Unfit(
                "installed code or a constant of it was changed in place, or edited since it was imported, which "
                "workers would not see; override it in a subclass, or restart the kernel"
            )

    def write_batch(self, batch: Batch | None) -> bytes:
        """A notebook's classes go home as numbers. Sent by value, they would replace the notebook's own."""
        numbers, content = self._numbers, io.BytesIO()

        class Writer(cloudpickle.Pickler):
            def reducer_override(self, thing: Any) -> Any:
                if id(thing) in numbers:
                    return _senders_class, (numbers[id(thing)],)
                return super().reducer_override(thing)

        try:
            Writer(content).dump(batch)
        except Exception as error:
            raise Unfit(f"its metrics or events cannot be sent back ({error})") from None
        return content.getvalue()
