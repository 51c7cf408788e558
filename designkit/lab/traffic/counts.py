"""How often each way was used and each place stopped at, game by game."""

from collections.abc import Hashable
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from designkit.draw.traffic_map import TrafficMap
from designkit.rules.dealer import NEW_TURN

if TYPE_CHECKING:
    from designkit.lab.runs import Runs

PARTS = {
    "early": "the first third of each game",
    "middle": "the middle third of each game",
    "late": "the last third of each game",
}
Key = tuple[str, Hashable]
"""What is counted, and where."""


class Filter(NamedTuple):
    bot: str | None = None
    seat: int | None = None
    part: str | None = None


class Example(NamedTuple):
    game: int
    turn: int | None
    seat: int | None


class Counts:
    """Every mark of a run's kept games as arrays, so that another filter needs no second reading."""

    def __init__(self, runs: "Runs", board: TrafficMap) -> None:
        self.runs, self.board = runs, board
        stories = [each for batch in runs.job.batches for each in batch.events if each[0] < len(runs)]
        self.numbers = [number for number, _ in stories]
        self.has_turns = all(story[0][0] == NEW_TURN for _, story in stories if story)
        self.keys: dict[Key, int] = {}
        rows: list[int] = []
        for place, (_, story) in enumerate(stories):
            turn, turns = 0, []
            for kind, _, facts in story:
                turns.append(turn := facts["turn"] if kind == NEW_TURN else turn)
            for at, kind, where in board.marks(story):
                seat = story[at][1]
                rows += (
                    place,
                    self.keys.setdefault((kind, where), len(self.keys)),
                    -1 if seat is None else seat,
                    turns[at],
                )
        self._game, self._key, self._seat, self._turn = np.array(rows, "int64").reshape(-1, 4).T

    def _kept(self, chosen: Filter) -> Any:
        kept, numbers = np.ones(len(self._game), bool), np.array(self.numbers, "int64")[self._game]
        if chosen.seat is not None:
            kept &= self._seat == chosen.seat
        if chosen.bot is not None:
            players = self.runs.game.players
            seated = islice(self.runs.seated(), players * (max(self.numbers, default=0) + 1))
            is_its = np.array([bot == chosen.bot for bot in seated]).reshape(-1, players)
            kept &= (self._seat >= 0) & is_its[numbers, self._seat]
        if chosen.part is not None:
            lengths = np.maximum(1, self.runs.games.turns.to_numpy()[numbers])
            kept &= np.clip(3 * (self._turn - 1) // lengths, 0, 2) == list(PARTS).index(chosen.part)
        return kept

    def by_game(self, chosen: Filter) -> dict[Key, Any]:
        """For each key, an array with a count for each of `numbers`."""
        kept, games = self._kept(chosen), len(self.numbers)
        flat = np.bincount(self._key[kept] * games + self._game[kept], minlength=len(self.keys) * games)
        table = flat.reshape(len(self.keys), games).astype(float)
        return dict(zip(self.keys, np.minimum(table, 1) if self.board.is_used_once else table, strict=True))

    def example(self, key: Key, chosen: Filter) -> Example | None:
        """The first time, in the game that has it most."""
        found = np.flatnonzero(self._kept(chosen) & (self._key == self.keys.get(key, -1)))
        if not len(found):
            return None
        at = found[self._game[found] == np.bincount(self._game[found]).argmax()][0]
        seat = int(self._seat[at])
        return Example(self.numbers[self._game[at]], int(self._turn[at]) or None, seat if seat >= 0 else None)
