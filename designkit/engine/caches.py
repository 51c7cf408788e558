"""A designer's caches, which may hold answers from before an edit. Workers begin without them, so the kernel must too."""

import contextlib
from collections.abc import Sequence
from functools import cached_property

from designkit.play.fingerprint import Cached, is_own_module, own_code_of
from designkit.play.match import Match


def empty_caches(matches: Sequence[Match]) -> None:
    with contextlib.suppress(Exception):  # Code that cannot be read is played as it is, and the audit has its say.
        for thing in own_code_of(matches)[0]:
            if isinstance(thing, Cached) and is_own_module(thing.__module__):
                thing.cache_clear()
    for match in matches:
        for kind in type(match.game).__mro__:
            for name, member in vars(kind).copy().items() if is_own_module(kind.__module__) else ():
                if isinstance(member, cached_property):
                    vars(match.game).pop(name, None)
