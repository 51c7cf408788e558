"""A solved game's bot: a table from what a seat sees to how often it makes each move. It needs the standard library alone."""

import base64
import dataclasses
import json
import math
import struct
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple

from designkit.base.errors import SettingError
from designkit.base.files import PathLike, require_ending, write_atomically
from designkit.bots.recall import Step, digest, position_text, recall_key, text_of, view_key
from designkit.bots.simple import greedy, scratch_dealer
from designkit.rules.game import Game, Move
from designkit.rules.state import State

FORMAT, VERSION = "designkit solved bot", 1
SOLVED = "solved"
Mix = tuple[tuple[str, float], ...]
"""Moves, as text, each with its chance."""


class Lookup(NamedTuple):
    """Keys in order, and the number of the mix for each. A million of them take 12 MB."""

    keys: "array[int]"
    mixes: "array[int]"

    def get(self, key: int) -> int | None:
        at = bisect_left(self.keys, key)
        return self.mixes[at] if at < len(self.keys) and self.keys[at] == key else None

    def as_text(self) -> list[str]:
        packed = (struct.pack(f"<{len(each)}{each.typecode}", *each) for each in self)
        return [base64.b64encode(each).decode() for each in packed]

    @classmethod
    def from_text(cls, texts: Sequence[str], mixes: int) -> "Lookup":
        keys, chosen = (
            array(code, (number for (number,) in struct.iter_unpack(f"<{code}", base64.b64decode(text))))
            for code, text in zip("QI", texts, strict=True)
        )
        if len(keys) != len(chosen) or max(chosen, default=-1) >= mixes:
            raise ValueError("its table is cut short")
        return cls(keys, chosen)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class SolvedBot:
    """What `dk.solve` makes. In a position that was not solved, as after a poke or a change of rules, it plays greedily."""

    game: str
    mixes: Sequence[Mix]
    by_view: Lookup
    by_recall: Lookup
    """For the situations that look alike now, and are played differently for what came before."""
    fresh_starts: frozenset[int]
    has_secrets: bool
    with_turn: bool
    name: str = SOLVED
    never_peeks: ClassVar[bool] = True

    @property
    def __name__(self) -> str:
        return self.name

    @property
    def recalls(self) -> bool:
        """Whether it wants to be told the game so far."""
        return bool(self.by_recall.keys)

    def __repr__(self) -> str:
        return f"<The bot {self.name}, with best play at {self.game}>"

    def view_of(self, game: Game, state: State, moves: Sequence[Move]) -> int:
        if self.has_secrets:
            return view_key(game, state, state.seat, moves, self.with_turn)
        return digest(position_text(state, self.with_turn))

    def recall_of(self, game: Game, history: Sequence[Step]) -> int:
        return recall_key(game, history, history[-1].after.seat, self.fresh_starts, self.with_turn)

    def mix_for(self, view: int, recall: int | None = None) -> Mix:
        at = None if recall is None else self.by_recall.get(recall)
        at = self.by_view.get(view) if at is None else at
        return () if at is None else self.mixes[at]

    def __call__(
        self, game: Game, state: State, moves: Sequence[Move], rng: Random, history: Sequence[Step] = ()
    ) -> Move:
        if len(moves) == 1:
            return moves[0]
        recall = self.recall_of(game, history) if history and self.recalls else None
        mix = dict(self.mix_for(self.view_of(game, state, moves), recall))
        if any(chances := [mix.get(text, 0) for text in map(text_of, moves)]):
            return moves[scratch_dealer(rng).pick("got", range(len(moves)), chances)]
        if not mix and self.game.partition("(")[0] not in (kind.__name__ for kind in type(game).__mro__):
            raise SettingError(f"The bot {self.name} knows best play at {self.game}, and not at {type(game).__name__}.")
        game.redeal(guess := state.copy(), state.seat, scratch_dealer(rng))
        return greedy(game, guess, moves, rng)

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"name": self.name, "game": self.game}
        data |= {"has_secrets": self.has_secrets, "with_turn": self.with_turn, "mixes": self.mixes}
        data |= {"by_view": self.by_view.as_text(), "by_recall": self.by_recall.as_text()}
        return data | {"fresh_starts": list(map(str, sorted(self.fresh_starts)))}

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes JSON, with no code in it, that `dk.load` opens again."""
        require_ending(path, "A bot", ".json", ".txt")
        data = {"format": FORMAT, "version": VERSION, **self.as_data()}
        return write_atomically(path, (json.dumps(data) + "\n").encode(), overwrite)


def solved_bot_from(data: Mapping[str, Any]) -> SolvedBot:
    mixes = [tuple((str(move), float(chance)) for move, chance in mix) for mix in data["mixes"]]
    if not all(0 <= chance < math.inf for mix in mixes for _, chance in mix):
        raise ValueError("a move's chance is no number")
    try:
        by_view, by_recall = (Lookup.from_text(data[name], len(mixes)) for name in ("by_view", "by_recall"))
    except struct.error:
        raise ValueError("its table is cut short") from None
    starts, flags = frozenset(map(int, data["fresh_starts"])), (bool(data["has_secrets"]), bool(data["with_turn"]))
    return SolvedBot(str(data["game"]), mixes, by_view, by_recall, starts, *flags, name=str(data["name"]))


def unsolved(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Stands for the name "solved", until a run or `ready_bot` solves the game and seats the real bot."""
    raise SettingError('These games were played by the bot "solved". To replay one: dk.load(path, bots="solved").')
