"""Finding a table's rows in moves and positions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from designkit.base.cache import remembered
from designkit.base.words import spoken
from designkit.rules.game import Move
from designkit.rules.parts import is_record, parts_of, walk
from designkit.rules.secrets import is_counts
from designkit.sheets.components import Components, folded

ANY_MOVE = "choose"
"""The verb of a move that has none of its own."""


class Names:
    """The rows of one table. Namesakes are one component."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(dict.fromkeys(names))
        self._spellings = {folded(spoken(name)): name for name in self.names if name.strip()}
        longest_first = sorted(self._spellings, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)")
        self._exactly = remembered(lambda text: self._spellings.get(folded(spoken(text))))
        self.in_move = remembered(self._in_move)

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self.names,)

    @classmethod
    def of(cls, table: Components) -> "Names":
        column = table.name_column
        return cls(str(row[column]) for row in table)

    def in_text(self, text: str) -> tuple[str, ...]:
        return tuple(self._spellings[found] for found in self._pattern.findall(folded(spoken(text))) if found)

    def _in_move(self, move: Move) -> tuple[str, tuple[str, ...]]:
        """Its verb, and the rows that it names."""
        texts = [part.name if isinstance(part, Enum) else part for part in walk(move) if isinstance(part, str | Enum)]
        words = self._pattern.sub("", folded(spoken(texts[0]))).split() if texts else []
        verb = type(move).__name__.lower() if is_record(type(move)) else words[0] if words else ANY_MOVE
        return verb, tuple(dict.fromkeys(name for text in texts for name in self.in_text(text)))

    def of_piece(self, piece: Any) -> str | None:
        """A record goes by the first name in it, since the rest may be what it needs."""
        if isinstance(piece, str | Enum):
            return self._exactly(piece if isinstance(piece, str) else piece.name)
        if isinstance(piece, tuple | dict) or is_record(type(piece)):
            return next(filter(None, (self.of_piece(part) for _, part in parts_of(piece) or ())), None)
        return None

    def is_one_piece(self, value: Any) -> bool:
        if isinstance(value, dict):
            return any(isinstance(part, str) and self._exactly(part) for part in value.values()) and all(
                isinstance(key, str) and not self._exactly(key) for key in value
            )
        return isinstance(value, str | Enum) or is_record(type(value))

    def piles_in(self, value: Any) -> Iterator[Any]:
        """Each list, set or dict of counts that holds pieces, however deep it lies."""
        if is_counts(value) or (isinstance(value, list | set) and any(map(self.is_one_piece, value))):
            yield value
        elif not self.is_one_piece(value):
            for _, part in parts_of(value) or ():
                yield from self.piles_in(part)

    def within(self, value: Any) -> list[str]:
        """As many times as each is there."""
        if isinstance(value, int | float | None):
            return []
        if type(value) is list and all(type(item) is str for item in value):
            return list(filter(None, map(self._exactly, value)))
        if self.is_one_piece(value) and (name := self.of_piece(value)):
            return [name]
        if is_counts(value):
            return list(Counter({name: n for key, n in value.items() if (name := self.of_piece(key))}).elements())
        parts = [*(value if isinstance(value, dict) else ()), *(part for _, part in parts_of(value) or ())]
        return [name for part in parts for name in self.within(part)]
