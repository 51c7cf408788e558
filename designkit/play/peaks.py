"""The most of each piece that one game has in use at once."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from designkit.play.match import Match
from designkit.rules.dealer import Dealer
from designkit.rules.game import Move
from designkit.rules.pieces import census


class Peaks:
    def __init__(self, match: Match, _number: int) -> None:
        self.game, self.most = match.game, dict[str, Counter[Hashable]]()
        self.known: set[Hashable] | None = None

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        self._count(state)
        self.game.play(state, move, dealer)

    def _count(self, state: Any) -> None:
        if self.known is None:
            self.known = {name for pieces in census(state).values() for name in pieces}
        for kind, pieces in census(state, self.known).items():
            self.most[kind] = self.most.get(kind, Counter()) | pieces

    def report(self, state: Any) -> dict[tuple[str, Hashable], int]:
        self._count(state)
        return {(kind, name): count for kind, pieces in self.most.items() for name, count in pieces.items()}
