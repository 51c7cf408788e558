"""A game being played: a tree of positions, and a place in it."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple, Self

from designkit.base.errors import PositionError, SettingError, whole_number
from designkit.base.files import PathLike
from designkit.base.words import counted, plain
from designkit.bots import BotChoice, Lineup, ask, one_a_seat, ready_bot, recalls
from designkit.bots.recall import Step
from designkit.draw.position import picture_of
from designkit.draw.svg import Svg
from designkit.play.log import Line, narrate
from designkit.play.match import DEALS
from designkit.play.poke import check_position, poked, rule_changes
from designkit.play.poke_log import poke_line
from designkit.play.saving import save
from designkit.rules.chance import stream
from designkit.rules.dealer import ScriptedDealer
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game, Move, View
from designkit.rules.referee import (
    MOST_DECISIONS_A_TURN,
    check_outcome,
    endless_turn,
    illegal,
    legal_moves,
    opening,
    require_game,
)
from designkit.rules.sealing import picks_in, revealed
from designkit.rules.state import UNFINISHED, Outcome, State, frozen

HUMAN = "human"
Viewer = int | Literal["auto", "all"]


class Seating(NamedTuple):
    """Who sat where, each as "human" or a bot's name, and whose secrets were shown."""

    seats: tuple[str, ...]
    view: Viewer


@dataclass(eq=False, repr=False)
class Position:
    """One node of the tree, with the step that led to it."""

    id: int
    parent: "Position | None"
    game: Game
    state: State
    kind: str
    """One of start, move, poke, force and rules."""
    label: Line
    lines: list[Line] = field(default_factory=list)
    move: Move = None
    drawn: int = 0
    """How many of the dealer's numbers have been used."""
    forced: tuple[Any, ...] = ()
    notes: dict[int | None, str] = field(default_factory=dict)
    """By the seat whose own it is. The one under None is for all to see."""
    seats: tuple[str, ...] = ()
    """Of a move at a table: who sat where, with whoever really made it in the mover's seat."""
    children: "list[Position]" = field(default_factory=list)
    ahead: "Position | None" = None
    """The child that redo goes to."""
    decisions_this_turn: int = 0
    joined: bool = False
    """Made by the same click as the step before."""
    patient: bool = False
    """The forced values wait for a draw that can give them."""

    @property
    def line(self) -> "list[Position]":
        """The positions from set-up to this one."""
        positions = [self]
        while positions[-1].parent:
            positions.append(positions[-1].parent)
        return positions[::-1]

    @property
    def note(self) -> str:
        """Every seat's."""
        return self.note_for(None)

    def note_for(self, viewer: int | None) -> str:
        return "\n".join(note for seat, note in self.notes.items() if viewer is None or seat in (None, viewer))

    def view(self, seat: int | None, overlay: str | None = None, focus: Any = None) -> View:
        before = self.parent.state.copy() if self.parent and self.kind == "move" else None
        return View(seat, focus, overlay, before, move=self.move)

    def pin(self, note: str, seat: int | None) -> None:
        self.notes = {owner: words for owner, words in (self.notes | {seat: note}).items() if words}

    def __repr__(self) -> str:
        return f"<Position {self.id}: {self.label.text}>"


def fresh_seed(seed: int | None) -> int:
    if seed is not None and not hasattr(seed, "__index__"):
        raise SettingError(f"seed must be a whole number, not {seed!r}.")
    return secrets.randbelow(1_000_000) if seed is None else int(seed)


class Playthrough:
    """Step, undo, branch, poke and save. Every method that changes it returns it, so a cell shows the board.

    It is game `number` of the `game` dealt from `seed`, or from a fresh one, and is unfinished after `max_turns`.
    """

    def __init__(self, game: Game, seed: int | None = None, *, number: int = 0, max_turns: int | None = None) -> None:
        """Gets the same deals as game `number` of a run with this seed."""
        self.seed, self.number = fresh_seed(seed), number
        self.max_turns = whole_number("max_turns", require_game(game).max_turns if max_turns is None else max_turns)
        dealer = ScriptedDealer(stream(DEALS, self.seed, number))
        state = opening(game, dealer).copy()
        lines = narrate(game, dealer, with_draws=False)
        self._plant([Position(0, None, game, state, "start", Line("Set-up"), lines, drawn=len(dealer.draws))])

    @classmethod
    def from_positions(cls, positions: list[Position], seed: int, number: int, max_turns: int) -> Self:
        play = cls.__new__(cls)
        play.seed, play.number, play.max_turns = seed, number, max_turns
        play._plant(positions)
        return play

    def copy(self) -> Self:
        """Another tree with the same positions, to play on without changing this one."""
        twins: list[Position] = []
        for position in self.positions:
            parent = position.parent and twins[position.parent.id]
            twins.append(replace(position, parent=parent, children=[], ahead=None))
            if parent:
                parent.children.append(twins[-1])
        for position, twin in zip(self.positions, twins, strict=True):
            twin.ahead = position.ahead and twins[position.ahead.id]
        play = self.from_positions(twins, self.seed, self.number, self.max_turns)
        play.seating, play.saved_seating = self.seating, self.saved_seating
        return play.go_to(self.here.id)

    def _plant(self, positions: list[Position]) -> None:
        self.positions = positions
        self.here = positions[0]
        self.watchers: list[Callable[[], None]] = []
        self.files: dict[Path, bytes] = {}
        """A digest of each file as we last wrote or read it, to tell if someone has changed it since."""
        self.seating: Seating | None = None
        """At the last table that showed it. It is saved with the game."""
        self.saved_seating: Seating | None = None
        """In the file that it was loaded from. A table starts from this."""

    @property
    def game(self) -> Game:
        """The rules in force here."""
        return self.here.game

    @property
    def state(self) -> Any:
        """A copy of the position. Use `poke` to change it."""
        return self.here.state.copy()

    @property
    def moves(self) -> list[Move]:
        return legal_moves(self.game, self.state)

    @property
    def outcome(self) -> Outcome | None:
        return self.here.state.outcome

    @property
    def history(self) -> list[Position]:
        """The positions from set-up to here."""
        return self.here.line

    @property
    def timeline(self) -> list[Position]:
        """The history, and what redo would go through."""
        positions = self.history
        while positions[-1].ahead:
            positions.append(positions[-1].ahead)
        return positions

    @property
    def branches(self) -> list[Position]:
        """The last position of every line that has been tried."""
        return [position for position in self.positions if not position.children]

    @property
    def summary(self) -> str:
        """How far it has got, and how much is in it."""
        branches, notes = len(self.branches), sum(len(position.notes) for position in self.positions)
        pokes = sum(position.kind in ("poke", "force") for position in self.positions)
        parts = [f"{'ended in ' * bool(self.outcome)}turn {self.here.state.turn}"]
        parts += [counted(branches, "branch", "branches")] * (branches > 1) + [counted(notes, "note")] * (notes > 0)
        return ", ".join(parts + [counted(pokes, "poke")] * (pokes > 0))

    def log(self, seat: int | None = None) -> list[str]:
        """What has happened, in words: all of it, or what one seat saw."""
        lines = (line for position in self.history for line in (position.label, *position.lines))
        return [words for line in lines if (words := line.told_to(seat))]

    def picture(self, seat: int | None = None, overlay: str | None = None, focus: Any = None) -> Svg:
        return picture_of(self.game, self.state, self.here.view(seat, overlay, focus))

    def legal(self, move: Move) -> Move:
        """The move on offer that this is, or is the label of."""
        moves, state = self.moves, self.here.state
        if move in moves:
            return moves[moves.index(move)]
        labelled = [one for one in moves if self.game.label(state, one).casefold() == str(move).casefold()]
        if len(labelled) != 1:
            raise illegal(move, moves, state)
        return labelled[0]

    def step(self, move: Move, *, joined: bool = False) -> Self:
        """Makes a move, given as itself or as its label. A new move from an earlier position makes a branch.

        A table's log and its Undo take a `joined` move as one with the move before.
        """
        here, game, move = self.here, self.game, self.legal(move)
        if here.decisions_this_turn >= MOST_DECISIONS_A_TURN:
            raise endless_turn(game, here.state)
        state, numbers = self.state, stream(DEALS, self.seed, self.number, here.drawn)
        dealer = ScriptedDealer(numbers, here.forced, here.patient)
        label = Line.of(game.label(state, move), game.public_label(state, move), state.seat, is_move=True)
        game.play(state, move, dealer)
        if state.outcome is None and state.turn > self.max_turns:
            state.outcome = Outcome(UNFINISHED)
        lines = narrate(game, dealer, state=state)
        if picks_in(here.state):
            moves_made = (step.label for step in self.history if step.kind == "move")
            labels = {line.seat or 0: line.text for line in (*moves_made, label)}
            lines[:0] = [Line(words)] if (words := revealed(here.state, state, labels)) else []
        if isinstance(state, PhasedState) and state.outcome is None and state.round != self.state.round:
            lines.append(Line(f"Round {state.round} begins."))
        if state.outcome is not None:
            check_outcome(state.outcome, game.players)
            lines.append(Line(f"{state.outcome}."))
        for child in here.children:
            if child.kind == "move" and child.move == move and child.lines == lines and _same(child.state, state):
                return self.go_to(child)
        return self._add(
            "move",
            label,
            state.copy(),
            lines=lines,
            move=move,
            joined=joined and here.kind in ("move", "force"),
            drawn=here.drawn + len(dealer.draws),
            forced=tuple(dealer.forced),
            decisions_this_turn=here.decisions_this_turn + 1 if state.turn == here.state.turn else 0,
        )

    def advice(self, bot: BotChoice = "greedy") -> Move:
        """The move that a bot would make here."""
        if self.outcome is not None:
            raise PositionError(f"The game is over. {self.outcome}. Undo to go back.")
        rng = Random(f"{self.seed} {self.number} {self.here.id}")
        found = ready_bot(self.game, bot)
        return ask(found, self.game, self.state, self.moves, rng, self.steps() if recalls(found) else ())

    def steps(self) -> list[Step]:
        """From set-up to here, each with its events. A position keeps only their words, so they are made again."""
        steps = []
        for position in (each for each in self.history if each.kind in ("start", "move")):
            parent = position.parent
            numbers = stream(DEALS, self.seed, self.number, parent.drawn if parent else 0)
            if parent:
                dealer = ScriptedDealer(numbers, parent.forced, parent.patient)
                position.game.play(parent.state.copy(), position.move, dealer)
            else:
                position.game.setup(dealer := ScriptedDealer(numbers))
            steps.append(Step(parent.state if parent else None, position.move, position.state, dealer.events))
        return steps

    def play_on(self, bots: Lineup = "random", steps: int | None = None) -> Self:
        """Lets bots make that many decisions, or finish the game."""
        seats, made = one_a_seat(self.game, bots), 0
        while self.outcome is None and (steps is None or made < steps):
            self.step(self.advice(seats[self.here.state.seat]))
            made += 1
        return self

    def undo(self, steps: int = 1) -> Self:
        """Steps back, and no further than set-up."""
        history = self.history
        return self.go_to(history[max(0, len(history) - 1 - whole_number("steps", steps, 0))])

    def redo(self, steps: int = 1) -> Self:
        timeline = self.timeline
        return self.go_to(timeline[min(len(timeline) - 1, timeline.index(self.here) + whole_number("steps", steps, 0))])

    def go_to(self, position: Position | int) -> Self:
        """Goes to any position of the tree, given as itself or by its id."""
        at = position.id if isinstance(position, Position) else position
        if at not in range(len(self.positions)):
            raise PositionError(f"There is no position {at!r}. Their ids run from 0 to {len(self.positions) - 1}.")
        self.here = step = self.positions[at]
        while step.parent:
            step.parent.ahead = step
            step = step.parent
        return self._changed()

    def poke(self, /, **changes: Any) -> Self:
        """Sets fields of the position, as a step that can be undone. The game checks the result."""
        state = poked(self.game, self.here.state, changes)
        return self._add("poke", poke_line(self.game, self.here.state, state, list(changes)), state)

    def force(self, *values: Any, patient: bool = False) -> Self:
        """Stacks the deck: the next random draws give these values, in order. With none, chance is free again.

        A draw that cannot give its value is an error, unless the value is `patient` and waits for one that can.
        """
        label = Line("The next draw is left to chance")
        if values:
            label = Line.of(f"The next draw will be {', then '.join(map(plain, values))}", "The next draw is forced")
        return self._add("force", label, self.state, forced=values, patient=patient)

    def change_rules(self, game: Game | None = None, /, **changes: Any) -> Self:
        """Carries on from this position under other rules, if it fits them."""
        new = require_game(game or self.game).but(**changes)
        check_position(new, self.here.state, earlier=self.game)
        return self._add("rules", Line(f"Rules changed: {rule_changes(self.game, new)}"), self.state, game=new)

    def pin(self, note: str, seat: int | None = None) -> Self:
        """Pins a note to this position, for all to see, or for one `seat`. It is saved with the game."""
        self.here.pin(str(note), seat)
        return self._changed()

    def credit(self, seats: Sequence[str]) -> None:
        """Records that these players made the moves that are nobody's yet."""
        for position in self.positions:
            if position.kind == "move" and not position.seats:
                position.seats = (*seats, *[HUMAN] * position.game.players)[: position.game.players]

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes the whole tree as JSON. It replaces only its own, unedited file, unless told to overwrite."""
        return save(self, path, overwrite)

    def _add(self, kind: str, label: Line, state: State, **fields: Any) -> Self:
        here = self.here
        carried: dict[str, Any] = {name: getattr(here, name) for name in ("game", "drawn", "forced", "patient")}
        position = Position(len(self.positions), here, state=state, kind=kind, label=label, **carried | fields)
        self.positions.append(position)
        here.children.append(position)
        here.ahead = self.here = position
        return self._changed()

    def _changed(self) -> Self:
        for watcher in self.watchers:
            watcher()
        return self

    def __repr__(self) -> str:
        return f"<Playthrough of {self.game}, turn {self.here.state.turn}: {self.outcome or 'in play'}>"

    def _repr_svg_(self) -> str:
        return str(self.picture())


def _same(state: State, other: State) -> bool:
    return frozen(vars(state)) == frozen(vars(other))
