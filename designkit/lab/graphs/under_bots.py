"""The steps that a game takes under given bots. The likeliest are followed first."""

from collections.abc import Sequence
from heapq import heappop, heappush

from designkit.rules.game import Bot, Game
from designkit.rules.referee import legal_moves
from designkit.rules.state import State
from designkit.solving.bot_chances import bot_chances
from designkit.solving.transitions import Transitions

WIDEST = 3000


class UnderBots(Transitions):
    def __init__(self, game: Game, bots: Sequence[Bot], with_turn: bool) -> None:
        super().__init__(game, with_turn, WIDEST)
        self.bots, self.states = bots, list[State]()
        self.choice_chance: list[float] = []
        self.expanded = self.work = 0
        self._whole = 0, 0
        """How many choices and steps there were before the position in hand."""
        self.waiting: list[tuple[float, int]] = []
        """A heap of positions whose steps are not yet listed, by minus the chance of one way to them."""
        self.starts = [(self.number_of(way.result, way.chance), way.chance, way.passed) for way in self.openings()]

    def found(self, state: State, chance: float) -> None:
        if state.outcome is None:
            heappush(self.waiting, (-chance, len(self.states)))
        self.states.append(state)

    def set_aside_the_unfinished(self) -> None:
        """After an interrupt, the position that was in hand counts as not yet followed."""
        self.forget_choices_from(*self._whole)
        followed = set(self.choice_from)
        self.waiting = [(0.0, at) for at, state in enumerate(self.states) if not state.outcome and at not in followed]

    def expand_next(self) -> None:
        self._whole = len(self.choice_from), len(self.step_to)
        unlikelihood, source = heappop(self.waiting)
        self.expanded += 1
        state = self.states[source]
        moves = legal_moves(self.game, read := self.as_read(state))
        chances, tried = bot_chances(self.bots[state.seat], self.game, read, moves, WIDEST)
        for move, chance in zip(moves, chances, strict=True):
            if chance:
                self.choice_chance.append(chance)
                self.add_choice(source, move, self.ways(state, move), -unlikelihood * chance)
        self.work += tried + len(self.step_to) - self._whole[1]
