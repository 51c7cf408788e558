"""Rounds, phases and reactions, kept in the state as plain data: a stack of steps, with `moves` and `play` going by its top."""

import inspect
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar

from designkit.base.errors import BrokenGameError, EndlessTurnError, suggest
from designkit.base.words import spoken
from designkit.rules.dealer import Dealer, in_order
from designkit.rules.declarations import shown
from designkit.rules.game import Game, Move
from designkit.rules.sealing import seal
from designkit.rules.signatures import require_arguments
from designkit.rules.state import State

_REPEATING = ("until all pass", "until all pass in a row", "until one is left")
ORDERS = ("once", "snake", "at once", *_REPEATING)
_MOST_STEPS_WITH_NO_CHOICE = 10_000


@dataclass(frozen=True)
class Phase:
    """A part of a round, with the `name` of its methods and the `order` in which seats take their turns in it.

    That is "once", "snake", "at once", "until all pass", "until all pass in a row" or "until one is left".
    `passing` is the move that passes.
    """

    name: str
    order: str = "once"
    passing: Move = "pass"

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise BrokenGameError(f'The phase "{self.name}" cannot go {self.order!r}. {suggest(self.order, ORDERS)}')


class PhasedState(State):
    """The state of a `PhasedGame`. `round` counts from 1, `first` is the start player, and `out` has the seats that are out.

    The game keeps the rest: `seat`, `turn` and `outcome` as in any state; the `phase`, who has `passed` in it and who is
    `waiting`; the seat that `began_round`; the `steps` to be taken; and the `next_phase`.
    """

    _FLOW: ClassVar[tuple[str, ...]] = (
        "round",
        "phase",
        "first",
        "began_round",
        "passed",
        "waiting",
        "steps",
        "next_phase",
    )

    round: int = shown("nothing", default=0)
    phase: str = shown("nothing", default="")
    first: int = shown("nothing", default=0)
    began_round: int = shown("nothing", default=0)
    out: list[int] = shown("nothing", default=[])
    passed: tuple[int, ...] = shown("nothing", default=())
    waiting: tuple[int, ...] = shown("nothing", default=())
    """The seats whose turns in this phase are still to come."""
    steps: list[tuple[str, int, tuple[Any, ...]]] = shown("nothing", default=[])
    """Each one's name, seat and arguments. The last is the one in hand."""
    next_phase: str | None = shown("nothing", default=None)
    """Set once this phase has been cut short: the phase to go to, or "" for the one that follows."""

    @property
    def _is_setting_up(self) -> bool:
        return not self.round

    def ask(self, step: str, seat: int | None = None, *arguments: Any) -> None:
        """Has that `step` taken before play goes on, by a `seat` or else this one. Its methods also get the `arguments`.

        Steps that one move asks for are taken in the order asked.
        """
        self.steps.append((step, self.seat if seat is None else seat, arguments))

    def cancel(self, step: str) -> None:
        """Calls off the next `step` of that name that is waiting."""
        names = [name for name, _, _ in self.steps]
        if step not in names:
            raise BrokenGameError(f'No step "{step}" is waiting to be cancelled. {suggest(step, names)}')
        del self.steps[len(names) - 1 - names[::-1].index(step)]

    def end_phase(self, then: str = "") -> None:
        """No more turns are taken in this phase. The next one follows, or `then` the one of that name."""
        self.next_phase = then


P = TypeVar("P", bound=PhasedState)


class _Methods(NamedTuple):
    moves: Callable[..., Sequence[Move]] | None
    play: Callable[..., None]


class PhasedGame(Game[P]):
    """A game that lists the `phases` of a round, and has methods for each in place of `moves` and `play`.

    A phase or step called "market" is `play_market(state, move, dealer)`, with `market_moves(state)`. One in which
    nobody chooses is only `play_market(state, dealer)`.
    """

    phases: Sequence[str | Phase] = ()
    first_moves_round: bool = False
    """Whether the next seat is the start player of each new round."""

    def start(self, state: P, dealer: Dealer) -> P:
        """For the end of `setup`: begins the first round of that `state`, with the same `dealer`, and returns it."""
        if not isinstance(state, PhasedState):
            raise BrokenGameError(f"The state of a PhasedGame is written class {type(state).__name__}(dk.PhasedState).")
        state.round, state.phase = 0, ""
        state.steps.reverse()
        self._go_on(state, dealer, is_in_a_turn=False)
        return state

    def still_in(self, state: P) -> list[int]:
        """The seats of a `state` that are not out and have not passed, from the start player round."""
        return [seat for seat in self._from_first(state) if seat not in state.passed]

    def moves(self, state: P) -> Sequence[Move]:
        if not state.steps:
            if state.outcome is not None:
                return ()
            raise BrokenGameError(f"{type(self).__name__}.setup() must end with: return self.start(state, dealer)")
        name, _, arguments = state.steps[-1]
        return self._methods(name).moves(state, *arguments)  # type: ignore[misc]

    def play(self, state: P, move: Move, dealer: Dealer) -> None:
        name, _, arguments = state.steps.pop()
        if phase := self._phase_of_turn(state, name):
            if phase.order == "at once" and state.waiting:
                turn, move = state.turn, seal(self, state, move, state.waiting)
                if move is None:
                    state.steps.append((name, state.seat, ()))
                    return
                state.turn, state.waiting = turn, ()
            self._note_pass(state, phase, move in (phase.passing, (phase.passing,)))
        self._take(state, name, move, dealer, *arguments)
        self._go_on(state, dealer, is_in_a_turn=True)

    def end_turn(self, state: P) -> None:
        raise BrokenGameError("A PhasedGame ends each turn itself, so leave out end_turn(). For more, use state.ask().")

    def _take(self, state: P, name: str, *arguments: Any) -> None:
        earlier, number = state.steps[:], state.round
        play = self._methods(name).play
        try:
            play(state, *arguments)
        except TypeError:
            given = ["move", "dealer"] if self._methods(name).moves else ["dealer"]
            require_arguments(play, "state", *given, *["argument"] * (len(arguments) - len(given)))
            raise
        if state.round != number:
            raise BrokenGameError(
                f"{play.__name__}() changes state.round. A PhasedGame counts its own rounds, so leave that out."
            )
        if (
            len(state.steps) > 1
            and (asked := sum(not any(step is each for each in earlier) for step in state.steps)) > 1
        ):
            state.steps[-asked:] = state.steps[-asked:][::-1]

    def _go_on(self, state: P, dealer: Dealer, is_in_a_turn: bool) -> None:
        """Until a seat has a choice to make, or the game is over."""
        for _ in range(_MOST_STEPS_WITH_NO_CHOICE):
            if state.outcome is not None:
                return
            if not state.steps:
                state.turn += is_in_a_turn
                is_in_a_turn = False
                if not self._begin_turn(state):
                    self._begin_phase(state)
                continue
            name, state.seat, arguments = state.steps[-1]
            if state.seat not in range(self.players):
                raise BrokenGameError(
                    f'The step "{name}" is for seat {state.seat!r}. Seats run from 0 to {self.players - 1}.'
                )
            moves = self._methods(name).moves
            if moves and state.seat not in state.out and self._offers(moves, state, arguments):
                return
            state.steps.pop()
            if not moves:
                self._take(state, name, dealer, *arguments)
            elif phase := self._phase_of_turn(state, name):
                self._note_pass(state, phase, True)
        raise EndlessTurnError(
            f"{type(self).__name__} goes on and on with no seat having a move, and does not end. It is in round "
            f'{state.round:,}, phase "{state.phase}". Set state.outcome when the game is over.'
        )

    @staticmethod
    def _offers(moves: Callable[..., Any], state: P, arguments: tuple[Any, ...]) -> bool:
        try:
            offered = moves(state, *arguments)
        except TypeError:
            require_arguments(moves, "state", *["argument"] * len(arguments))
            raise
        if offered is None:
            raise BrokenGameError(f"{moves.__name__}() returned None. Return a list of moves, or [] to skip that seat.")
        return bool(offered) if isinstance(offered, Sized) else any(True for _ in offered)

    def _phase_of_turn(self, state: P, name: str) -> Phase | None:
        """If the step that was just taken off the stack was a seat's own turn."""
        return self._phases[name] if name == state.phase and not state.steps else None

    @staticmethod
    def _note_pass(state: P, phase: Phase, passes: bool) -> None:
        if passes and state.seat not in state.passed:
            state.passed += (state.seat,)
        elif not passes and phase.order == "until all pass in a row":
            state.passed = ()

    def _begin_turn(self, state: P) -> bool:
        if not state.waiting or state.next_phase is not None:
            return False
        order = self._phases[state.phase].order
        if order in _REPEATING:
            left = tuple(seat for seat in state.waiting if seat not in state.out and seat not in state.passed)
            if len(left) <= (order == "until one is left"):
                return False
            at = state.waiting.index(seat := left[0]) + 1
            state.waiting = state.waiting[at:] + state.waiting[:at]
        else:
            seat, state.waiting = state.waiting[0], state.waiting[order != "at once" :]
        state.steps.append((state.phase, seat, ()))
        return True

    def _begin_phase(self, state: P) -> None:
        names, wanted = list(self._phases), state.next_phase
        for name in (wanted, state.phase):
            if name and name not in names:
                raise BrokenGameError(f'{type(self).__name__} has no phase "{name}". {suggest(name, names)}')
        if state.phase in ("", names[-1]) and not (wanted and state.round):
            if state.round and self.first_moves_round:
                state.first = (state.began_round + 1) % self.players
                state.first = next(iter(self._from_first(state)), state.first)
            state.round, state.began_round = state.round + 1, state.first
        name = wanted or names[(names.index(state.phase) + 1) % len(names) if state.phase else 0]
        state.phase, state.next_phase, state.waiting = name, None, ()
        if not (moves := self._methods(name).moves):
            state.steps.append((name, state.first, ()))
            return
        state.passed, order = (), self._phases[name].order
        seats = in_order(getattr(self, f"{_spelt(name)}_order", self._from_first)(state))
        if order == "at once":
            seats = [
                state.seat for state.seat in seats if state.seat not in state.out and self._offers(moves, state, ())
            ]
        state.waiting = tuple(seats + seats[::-1] if order == "snake" else seats)

    def _from_first(self, state: P) -> list[int]:
        seats = ((state.first + step) % self.players for step in range(self.players))
        return [seat for seat in seats if seat not in state.out]

    @cached_property
    def _phases(self) -> dict[str, Phase]:
        title, listing = type(self).__name__, self.phases
        if (
            not isinstance(listing, list | tuple)
            or not listing
            or not all(isinstance(each, str | Phase) for each in listing)
        ):
            raise BrokenGameError(
                f'{title} needs the phases of a round, as in phases = ["deal", dk.Phase("bid", "snake")].'
            )
        phases = [Phase(each) if isinstance(each, str) else each for each in listing]
        for at, phase in enumerate(phases):
            if any(phase.name == earlier.name for earlier in phases[:at]):
                raise BrokenGameError(
                    f'{title} lists the phase "{phase.name}" twice. Give each its own name, or go back to it with '
                    f'state.end_phase(then="{phase.name}").'
                )
            if not self._methods(phase.name).moves and phase.order != "once":
                raise self._missing(f"{_spelt(phase.name)}_moves(self, state)", "returns the moves on offer")
        return {phase.name: phase for phase in phases}

    @cached_property
    def _found_methods(self) -> dict[str, _Methods]:
        return {}

    def _methods(self, name: str) -> _Methods:
        if name not in self._found_methods:
            word = _spelt(name)
            moves, play = getattr(self, f"{word}_moves", None), getattr(self, f"play_{word}", None)
            if not callable(play):
                known = [each.removeprefix("play_") for each in dir(self) if each.startswith("play_")]
                raise BrokenGameError(
                    f'{type(self).__name__} has no step "{name}". It needs play_{word}(self, state, move, dealer) and '
                    f"{word}_moves(self, state); or if nobody chooses, play_{word}(self, state, dealer). {suggest(word, known)}"
                )
            if not moves and list(inspect.signature(play).parameters)[1:2] == ["move"]:
                raise self._missing(f"{word}_moves(self, state)", f"returns the moves for play_{word}")
            self._found_methods[name] = _Methods(moves, play)
        return self._found_methods[name]


def _spelt(name: str) -> str:
    return str(name).replace(" ", "_").replace("-", "_")


def is_of_a_step(method: str) -> bool:
    return method.startswith("play_") or method.endswith(("_moves", "_order"))


def whereabouts(state: State) -> str:
    """As in "Round 2, market", with any step that has broken in. It is empty for a game that has no phases."""
    if not isinstance(state, PhasedState) or state.outcome is not None:
        return ""
    step = state.steps[-1][0] if state.steps else state.phase
    if not state.round:
        return f"Set-up: {spoken(step)}"
    return f"Round {state.round}, {spoken(state.phase)}{f': {spoken(step)}' * (step != state.phase)}"
