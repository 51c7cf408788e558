"""Random games played slowly, with every call into the rules watched for the usual mistakes.

Run as a module, it reads a pickled match from its parent, and prints each game's trail for as many steps as it is told.
"""

import json
import math
import pickle
import sys
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import Any

from designkit.base import clock
from designkit.base.errors import BrokenGameError, FileError, explain
from designkit.base.words import listed
from designkit.bots.search import require_hashable
from designkit.draw.position import picture_of
from designkit.play.batch import outside_chance
from designkit.play.codec import encode
from designkit.play.leaks import LeakFinder
from designkit.play.match import DEALS, PICKS
from designkit.play.piece_check import PieceCount
from designkit.rules.chance import BITS, stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game, has_secrets
from designkit.rules.parts import parts_of, walk
from designkit.rules.pieces import kinds_in
from designkit.rules.referee import check_outcome, endless_turn, legal_moves, opening
from designkit.rules.sampling import sample_dealer
from designkit.rules.state import State, fields_in

Trail = list[tuple[str, int]]
"""After each call into the rules: its name, and a digest of what came of it."""
MOST_STEPS = 3000
TRAILED_GAMES, TRAILED_STEPS, _SECONDS_A_TRAIL = 3, 300, 0.2
_STEPS_WATCHED_FOR_LEAKS, _STUCK_AFTER = 12, 900


def digest(value: Any) -> int:
    """Equal for equal data in any process, whatever order its sets and dicts are in."""
    if type(value) in (list, tuple):  # Long lists of moves, and wide boards, are taken in one go.
        cells = chain.from_iterable(value) if set(map(type, value)) <= {list, tuple} else value
        if set(map(type, cells)) <= {int, float, bool, str, type(None)}:
            return zlib.crc32(repr(list(value)).encode(errors="replace"))
    split = parts_of(value)
    parts = split if split is None or isinstance(value, dict) else [part for _, part in split]
    if parts is None:
        plain = type(value).__repr__ is object.__repr__  # Such a repr is only an address.
        return digest(getattr(value, "__dict__", None)) if plain else zlib.crc32(repr(value).encode(errors="replace"))
    digests = [digest(part) for part in parts]
    return zlib.crc32(repr(sorted(digests) if isinstance(value, dict | set | frozenset) else digests).encode())


class Rehearsal:
    """`problems` has the first of each kind, with the number of its game."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.seed, self.number = game, seed, 0
        self.problems: dict[str, tuple[str, int]] = {}
        self.decisions = self.ended = 0
        self.has_pieces = False
        self.seats_asked: set[int] = set()
        self.deadline = math.inf
        """No move is made after it, but for a game's first."""
        self.leaks: LeakFinder | None = None
        """Set it to look for every mistake, in place of leaving a trail."""

    def note(self, kind: str, message: str) -> None:
        self.problems.setdefault(kind, (message, self.number))

    @property
    def _is_unsound(self) -> bool:
        """Rules that do not repeat would seem to leak."""
        return bool({"outside chance", "changes the state", "unhashable move"} & self.problems.keys())

    def _call(self, name: str, call: Callable[..., Any], *arguments: Any) -> Any:
        before, result = outside_chance(), call(*arguments)
        if outside_chance() != before:
            self.note(
                "outside chance",
                f"{name}() takes chance from the random module, so a game cannot be replayed or compared. "
                "Use dealer.roll, dealer.choose, dealer.draw or dealer.shuffled, in setup() and play().",
            )
        return result

    def _look(self, name: str, state: State, call: Callable[..., Any], *arguments: Any) -> Any:
        if not self.leaks:
            return call(*arguments)
        before, result = state.copy(), self._call(name, call, *arguments)
        fields = [] if repr(vars(state)) == repr(vars(before)) else list(vars(state))
        if changed := [f for f in fields if digest(getattr(state, f)) != digest(getattr(before, f, NotImplemented))]:
            self.note(
                "changes the state",
                f"{name}() changes {listed(f'state.{field}' for field in changed)}. It is called any number of times, "
                "so it must only look. Make the change in play().",
            )
        return result

    def _deal(self) -> tuple[State, SeededDealer]:
        dealer = SeededDealer(stream(DEALS, self.seed, self.number))
        return self._call("setup", opening, self.game, dealer), dealer

    def _look_for_twins(self, state: State) -> None:
        seen: dict[int, str] = {}
        for field, value in vars(state).items():
            for container in (part for part in walk(value) if isinstance(part, list | dict | set | deque)):
                if id(container) in seen:
                    self.note(
                        "one list twice",
                        f"{listed(dict.fromkeys([f'state.{seen[id(container)]}', f'state.{field}']))}: the same "
                        f"{type(container).__name__} is in two places, as [[]] * n makes it, so a change to one changes "
                        "both. Make each afresh: [[] for _ in range(n)].",
                    )
                seen[id(container)] = field

    def _look_for_misspelt_fields(self, state: State) -> None:
        declared = list(state.__dataclass_fields__)
        for name in fields_in(state).keys() - declared:
            for meant in get_close_matches(name, declared, n=1, cutoff=0.8):
                self.note(
                    "misspelt field", f"The rules set state.{name}, which is no field. Did you mean state.{meant}?"
                )

    def _look_at_the_rest(self, state: State, moves: list[Any]) -> None:
        game = self.game
        self._look_for_twins(state)
        self._look("standing", state, game.standing, state)
        self._look("label", state, lambda: [game.label(state, move) for move in moves[:20]])
        self._look("board", state, picture_of, game, state)
        try:
            encode([state, moves])
        except FileError as error:
            self.note("cannot be saved", str(error))
        if has_secrets(game, state) and moves:
            self._call("redeal", game.redeal, state.copy(), state.seat, sample_dealer(self.number))

    def _steps(self, state: State, dealer: SeededDealer, trail: Trail, steps: int) -> None:
        game, pick, turn_began = self.game, stream(PICKS, self.seed, self.number), (state.turn, 0)
        phases: list[Any] = []
        self.has_pieces = bool(kinds_in(state))
        pieces = PieceCount(game, state) if self.leaks and self.has_pieces else None
        for step in range(steps):
            moves = self._look("moves", state, legal_moves, game, state)
            try:
                require_hashable(moves)
            except BrokenGameError as error:
                self.note("unhashable move", str(error))
            if self.leaks and (step.bit_count() <= 1 or not moves):
                self._look_at_the_rest(state, moves)
            if not moves or state.turn > game.max_turns or (step and clock.now() > self.deadline):
                break
            if not self.leaks:
                trail.append(("moves", digest(moves)))
            move = moves[pick() * len(moves) >> BITS]
            if self.leaks and (step < _STEPS_WATCHED_FOR_LEAKS or step.bit_count() <= 2) and not self._is_unsound:
                self.leaks.look(state.copy(), move)
            before = state.copy() if pieces else state
            self.seats_asked.add(state.seat)
            phases.append((state.round, state.phase) if isinstance(state, PhasedState) else None)
            self._call("play", game.play, state, move, dealer)
            for slip in pieces.slips(before, move, state) if pieces else ():
                self.note(*slip)
            if not self.leaks:
                trail.append(("play", digest(state)))
            self.decisions += 1
            turn_began = turn_began if turn_began[0] == state.turn else (state.turn, step)
            if step - turn_began[1] >= MOST_STEPS - 1:
                raise endless_turn(game, state, MOST_STEPS)
        self._look_for_misspelt_fields(state)
        if (
            state.outcome is None
            and isinstance(state, PhasedState)
            and phases[-_STUCK_AFTER:] == phases[-1:] * _STUCK_AFTER
        ):
            self.note(
                "never ends",
                f'The phase "{state.phase}" goes on and on. If it lasts until seats pass, the move must be "pass" exactly, or be '
                "named with passing=.",
            )
        if state.outcome is not None:
            check_outcome(state.outcome, game.players)
            self._look("metrics", state, game.metrics, state)
            self.ended += 1

    def count_pieces(self, number: int) -> None:
        """A game that is watched for nothing else, since a slip may lie in a card that seldom comes up."""
        self.number, game, pick = number, self.game, stream(PICKS, self.seed, number)
        try:
            state, dealer = self._deal()
            pieces = PieceCount(game, state)
            for _ in range(MOST_STEPS):
                if not (moves := legal_moves(game, state)) or state.turn > game.max_turns:
                    break
                before, move = state.copy(), moves[pick() * len(moves) >> BITS]
                game.play(state, move, dealer)
                for slip in pieces.slips(before, move, state):
                    self.note(*slip)
        except (Exception, SystemExit) as error:
            self.note("error", explain(error))

    def finish_looking_for_leaks(self) -> None:
        try:
            if self.leaks and not self._is_unsound:
                self.leaks.finish()
        except (Exception, SystemExit) as error:
            self.note("error", explain(error))

    def play(self, number: int, steps: int = MOST_STEPS) -> Trail:
        self.number, trail, waiting, unplayed = number, Trail(), {}, {}
        try:
            # A second game is set up and left alone. If playing the first changes it, they share something.
            waiting = vars(self._deal()[0])
            state, dealer = self._deal()
            unplayed = {field: digest(value) for field, value in waiting.items()}
            trail.append(("setup", digest(state)))
            self._steps(state, dealer, trail, steps)
        except (Exception, SystemExit) as error:
            self.note("error", explain(error))
        if shared := [f"state.{field}" for field, before in unplayed.items() if digest(waiting[field]) != before]:
            self.note(
                "shared state",
                f"Playing one game changes {listed(shared, most=4)} in another, so they are the same object. "
                "Let setup() make everything afresh: list(DECK), not DECK.",
            )
        return trail


def trails(game: Game, seed: int, steps: Sequence[int] = ()) -> list[Trail]:
    """With `steps`, one for each game, they go that far. Otherwise they go as far as they can in a moment."""
    rehearsal, found = Rehearsal(game, seed), []
    for number, most in enumerate(steps or [TRAILED_STEPS] * TRAILED_GAMES):
        rehearsal.deadline = math.inf if steps else clock.now() + _SECONDS_A_TRAIL
        found.append(rehearsal.play(number, most))
    return found


if __name__ == "__main__":
    match = pickle.load(sys.stdin.buffer)
    print("\n" + json.dumps(trails(match.game, match.seed, list(map(int, sys.argv[1:])))))
