"""A game is its rules: an immutable value with three methods."""

import dataclasses
import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from designkit.base.errors import BrokenGameError, PositionError, RuleError, suggest
from designkit.base.words import capital, plain, seat_name, spoken
from designkit.rules.cell_rules import is_cell, tables_with
from designkit.rules.contradictions import scores_contradiction
from designkit.rules.dealer import Dealer, Event
from designkit.rules.knowledge import play_and_remember
from designkit.rules.naming import changes_in, code_of
from designkit.rules.payoff import End, each_alone, payoff_of, seems_a_coop, sign_of, teams_in
from designkit.rules.piece_names import Slot, id_slots, move_in_words, without_secret_names
from designkit.rules.redeal import Plan, plan_for
from designkit.rules.rule import MARKS, Rule
from designkit.rules.sampling import sample_positions
from designkit.rules.secret_moves import public_wording
from designkit.rules.secrets import guess_seat_fields, redeals_undeclared_fields
from designkit.rules.state import State, frozen, whole_position
from designkit.rules.travel import travelled_fields

if TYPE_CHECKING:
    import pandas as pd

S = TypeVar("S", bound=State)
Move = Any
Bot = Callable[[Any, Any, Sequence[Move], Random], Move]
"""`bot(game, state, moves, rng)` returns one of the moves, and leaves the state as it is."""


class View(NamedTuple):
    """How a board is being looked at.

    `seat` is whose eyes, `focus` what the last click picked up, `overlay` one of the game's, and `before` the last
    position, from which `move` led here. `is_still` says that it is only a picture.
    """

    seat: int | None = None
    """Whose eyes; None sees everything."""
    focus: Any = None
    """What the last click picked up, on the way to a move."""
    overlay: str | None = None
    before: Any = None
    """The position one step earlier, for showing what changed."""
    is_still: bool = False
    """Whether it is only a picture, which should not ask to be clicked."""
    move: Any = None
    """The move that led here from `before`. It may be a secret of the seat that made it."""

    def sees(self, seat: int) -> bool:
        return self.seat is None or self.seat == seat


_SETTINGS = ("players", "max_turns", "stuck_after")
"""The names of `Game` that a rule may take, and that then keep their meaning."""


class _Shown(str):
    def __repr__(self) -> str:
        return str(self)


class _RulesAsArguments:
    """A game's `__signature__`, which is what Shift-Tab lists."""

    def __get__(self, _game: object, kind: type["Game[Any]"]) -> inspect.Signature | None:
        if kind.__init__ is not Game.__init__ or not kind.rules:
            return None
        defaults = {
            name: _Shown("its table") if rule.read and not isinstance(rule.default, str | None) else rule.default
            for name, rule in kind.rules.items()
        }
        return inspect.Signature(
            [
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=defaults[name], annotation=rule.sentence or rule.takes
                )
                for name, rule in kind.rules.items()
            ]
        )


class Game(Generic[S]):
    """Subclass it, declare rules with `rule()`, and write `setup`, `moves` and `play`. The rest is optional.

    `class Mine(Game[MyState])` tells a type checker what its state is.
    """

    __signature__ = _RulesAsArguments()

    rules: ClassVar[Mapping[str, Rule]] = {}
    players: int = 2
    max_turns: int = 1000
    stuck_after: float = 30
    """Seconds that one call of a rule or a bot may take in a run, before the game is named as stuck."""
    judged_by: str = "wins"
    """Or "score" or "lowest score", where the points count and not just who won, as in poker and golf."""
    author_note: str = ""
    """The note of the variant file that this game was loaded from."""
    overlays: ClassVar[tuple[str, ...]] = ()
    """Names that `board` understands as `view.overlay`."""
    charted_events: ClassVar[tuple[str, ...]] = ()
    """Kinds of event that a run keeps whole, for `charts`."""

    _story_events: ClassVar[tuple[str, ...]] = ()
    """Further kinds that it keeps for `runs.stories()`, which then also marks where each turn begins."""

    makes: ClassVar[Sequence[Any]] = ()
    """Pieces, or whole kinds, that come into being in play. `check` lets their number grow."""
    destroys: ClassVar[Sequence[Any]] = ()
    """Pieces, or whole kinds, that leave the game altogether. `check` lets their number fall."""

    staples: ClassVar[Sequence[str]] = ()
    """Cards that every seat is meant to want, such as the way to score. `balance` does not call them too strong."""

    charted_games: ClassVar[int] = 1000
    """Of how many games it keeps them, which bounds its memory."""

    _has_teams: ClassVar[bool] = False
    _has_own_payoff: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        rules: dict[str, Rule] = {}
        for base in reversed(cls.__mro__[1:]):
            rules |= base.__dict__.get("_declared", {})
        declared = {}
        for name, value in list(cls.__dict__.items()):
            if isinstance(value, Rule):
                declared[name] = value
            elif name in rules:
                written = rules[name].written if rules[name].mark == "repaired" else value
                declared[name] = dataclasses.replace(rules[name], default=value, written=written)
        for name, declaration in declared.items():
            if hasattr(Game, name) and name not in _SETTINGS:
                raise RuleError(f'A rule cannot be called "{name}": every game uses that name. Try "{name}_rule".')
            if not declaration.read:
                declaration.accept(f"The default of {cls.__name__}'s {name}", declaration.default)
                if declaration.was_added:
                    declaration.accept(f"The before= of {cls.__name__}'s {name}", declaration.before)
            delattr(cls, name)  # A class attribute of the same name makes every read of a rule slower.
        for name, value in vars(cls).items():
            if inspect.isfunction(vars(Game).get(name)) and not (
                callable(value) or hasattr(value, "__get__") or name[0] == "_"
            ):
                raise RuleError(
                    f'{cls.__name__} sets "{name}" to {value!r:.40}, but every game has a method of that name. '
                    f"Write it as def {name}(self, ...), or call your value something else."
                )
        _check_how_it_is_judged(cls)
        cls._has_teams, cls._has_own_payoff = cls.teams is not Game.teams, cls.payoff is not Game.payoff
        cls._declared = declared  # type: ignore[attr-defined]
        cls.rules = rules | declared

    def __init__(self, **values: Any) -> None:
        title = type(self).__name__
        if cells := {name: values.pop(name) for name in list(values) if is_cell(name)}:
            unedited = object.__new__(type(self))
            Game.__init__(unedited, **values)
            values |= tables_with(unedited, cells)
        for name in values.keys() - self.rules.keys():
            raise RuleError(f'{title} has no rule "{name}". {suggest(name, self.rules)}')
        for name, declaration in self.rules.items():
            value = declaration.accept(f"{title}'s {name}", values.get(name, declaration.default))
            object.__setattr__(self, name, value)
        self._watch_play()
        self.check_rules()

    def _watch_play(self) -> None:
        """What seats remember must follow every move, whoever calls `play`."""
        object.__setattr__(self, "play", MethodType(play_and_remember, self))

    # The three methods that make a game.

    def setup(self, dealer: Dealer) -> S:
        """The opening position."""
        raise self._missing("setup(self, dealer)", "returns the opening position")

    def moves(self, state: S) -> Sequence[Move]:
        """What `state.seat` may do. Leaves the state as it is."""
        raise self._missing("moves(self, state)", "returns the moves on offer")

    def play(self, state: S, move: Move, dealer: Dealer) -> None:
        """Changes the state in place. Setting `state.outcome` ends the game."""
        raise self._missing("play(self, state, move, dealer)", "makes a move")

    def end_turn(self, state: S) -> None:
        """The next seat, and the next turn."""
        state.seat = (state.seat + 1) % self.players
        state.turn += 1

    def payoff(self, state: S) -> list[float]:
        """What a finished game is worth to each seat, higher being better. Every bot and every tool goes by it.

        Judged by wins, it is the share of the win that the seat's side took, and a draw is shared by all sides. Judged
        by score, it is the mean score of the side, negated where the lowest wins.
        """
        if (outcome := state.outcome) is None:
            raise PositionError("Only a finished game has a payoff. For one in play, there is standing().")
        return payoff_of(self, End(outcome.winners, outcome.scores, teams_in(self, state)))

    # What a game may add.

    def teams(self, state: S) -> Sequence[Sequence[int]]:
        """The seats that win together, as in `[[0, 2], [1, 3]]`. One team of all the seats is a co-op.

        It is asked of any position, and may read hidden roles from it.
        """
        return each_alone(self.players)

    def check_rules(self) -> None:
        """Raises RuleError if the rules' values do not go together."""

    def tidy(self, state: S) -> None:
        """Fills in, in place, what a poke left unsaid."""

    def faults(self, state: S) -> Iterable[str]:
        """A sentence for each thing that is wrong with a poked position."""
        return ()

    def standing(self, state: S) -> Sequence[float] | None:
        """How well each seat is doing, higher being better."""
        return None

    def metrics(self, state: S) -> Mapping[str, Any]:
        """Figures to record from a finished game."""
        return {}

    def seat_metrics(self, state: S, seat: int) -> Mapping[str, Any]:
        """Figures to record for each seat of a finished game."""
        return {}

    def bots(self) -> Mapping[str, Bot]:
        """The game's own bots by name, the best first."""
        return {}

    def features(self, state: S, move: Move) -> Mapping[str, Any]:
        """Figures by name that help a learning bot to judge a move, such as the distance left to go."""
        return {}

    def label(self, state: S, move: Move) -> str:
        """A move as a button shows it."""
        return capital(move_in_words(self, state, move))

    def public_label(self, state: S, move: Move) -> str:
        """A move as the other seats see it. One that the state's declarations keep secret is not named."""
        return public_wording(self, state, move) or without_secret_names(self, state, move) or self.label(state, move)

    def one_action(self, before: S, moves: Sequence[Move], after: S) -> str | None:
        """The log's one line for several moves in a row by one seat, or None if they are not one action.

        It is called after each move, so it must also describe an action that is not yet finished.
        """
        return None

    def prompt(self, state: S) -> str:
        """What the deciding seat is being asked."""
        return "Choose a move."

    def describe(self, event: Event) -> str | None:
        """An event as a line of the log; None leaves it out."""
        details = ", ".join(f"{spoken(name)} {plain(value)}" for name, value in event.details.items())
        who = "" if event.seat is None else f"{seat_name(event.seat)}: "
        return capital(f"{who}{spoken(event.kind)}{f' ({details})' if details else ''}.")

    def board(self, state: S, view: View) -> str | None:
        """The position as SVG. A game that needs no `view` may leave that parameter out."""
        return None

    def redeal(self, state: S, seat: int, dealer: Dealer) -> None:
        """Deals again, in place, whatever `seat` cannot see. By default that follows from the state's declarations."""
        if state._keeps_secrets:
            (self._redeal_plans.get(type(state)) or plan_for(self, state)).deal_again(state, seat, dealer)

    def position_key(self, state: S) -> Hashable:
        """What makes two positions one node of a move graph: by default, every field but the turn."""
        return whole_position(state)

    def charts(self) -> Mapping[str, Callable[[Any], Any]]:
        """The game's own charts of a run: name to a function from `Runs` to a `designkit.draw.plots` chart."""
        return {}

    def contrasts(self) -> Mapping[str, Callable[[Any, Any], Any]]:
        """The game's own charts of a comparison: functions of both `Runs`."""
        return {}

    def _traffic_map(self) -> Any:
        """A `draw.traffic_map.TrafficMap`, for a game whose `charted_events` say where its players go."""

    def position_charts(self) -> Mapping[str, Callable[[Any, Any, View], Any]]:
        """The game's own charts of a position, shown at the table: functions of game, state and view."""
        return {}

    def scenes(self) -> Mapping[str, Callable[..., Any]]:
        """The game's own pictures to play with, under the table: each makes a `designkit.draw.scenes.Scene`.

        It is given the game, the state, the view and the timeline's states. It takes the place of a position chart of its name.
        """
        return {}

    def how_to_play(self) -> Iterable[str]:
        """The rules in words, with their current values, for the printed rules sheet."""
        return ()

    def printables(self) -> Iterable[Any]:
        """The pieces for print and play, as `designkit.draw.Sheet`s. By default the board is printed."""
        return ()

    def table(self, name: str) -> Any:
        """The component table in force for a rule, for a game that makes one up when none is given."""
        return getattr(self, name)

    # The rules as a value.

    @classmethod
    def as_written(cls, **values: Any) -> Self:
        """The game with every repair undone."""
        return cls(**{name: declaration.written for name, declaration in cls.rules.items()} | values)

    def but(self, *named: Mapping[str, Any], **changes: Any) -> Self:
        """The same game with some rules changed. A cell of a table is a rule too: `but({"cards.Witch.cost": 6})`."""
        for given in named:
            if not isinstance(given, Mapping):
                raise RuleError(f"but takes rules by name, as in but(players=3), not {given!r:.60}.")
            changes = {**given, **changes}
        cells = {name: changes.pop(name) for name in list(changes) if is_cell(name)}
        game = self if cells and not changes else type(self)(**self.rule_values() | changes)
        return game.but(**tables_with(game, cells)) if cells else game

    def rule_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.rules}

    def changed_rules(self) -> dict[str, Any]:
        """The rules that are not at their defaults, such as a table whose default file has been saved again."""
        return {name: value for name, value in self.rule_values().items() if not self.rules[name].is_default(value)}

    def ledger(self) -> "pd.DataFrame":
        """Every rule with its value, how sure we are of it, and why."""
        import pandas as pd

        rows = [
            (name, str(value) if rule.read else value, rule.mark, rule.why or MARKS[rule.mark], rule.sentence)
            for (name, rule), value in zip(self.rules.items(), self.rule_values().values(), strict=True)
        ]
        return pd.DataFrame(rows, columns=["rule", "value", "mark", "why", "meaning"], dtype=object)

    def __repr__(self) -> str:
        return code_of(self)

    def __str__(self) -> str:
        """Like the repr, but a component table is named by what changed in it."""
        return f"{type(self).__name__}({', '.join(changes_in(self).values())})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and type(other) is type(self) and other.rule_values() == self.rule_values()

    def __hash__(self) -> int:
        return hash((type(self), frozen(self.rule_values())))

    def __getstate__(self) -> dict[str, Hashable]:
        cached = {
            name for base in type(self).__mro__ for name, member in vars(base).items() if hasattr(member, "attrname")
        }
        return {name: value for name, value in vars(self).items() if name not in cached and name != "play"}

    def __setstate__(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)
        self._watch_play()

    def __setattr__(self, name: str, value: Any) -> None:
        advice = (
            f"Use game.but({name}={value!r})." if name in self.rules else "What changes in play belongs in the state."
        )
        raise AttributeError(f"A game cannot be changed. {advice}")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("A game cannot be changed.")

    # Worked out once for each game.

    @cached_property
    def _redeal_plans(self) -> dict[type, Plan]:
        return {}

    @cached_property
    def _decks(self) -> list[Any]:
        """For `draw.decks` to fill in."""
        return [None]

    @cached_property
    def _surveys(self) -> list[Any]:
        """For `draw.survey` to fill in."""
        return []

    @cached_property
    def _id_slots(self) -> frozenset[Slot]:
        return id_slots(self)

    @cached_property
    def _seems_a_coop(self) -> bool:
        return seems_a_coop(self)

    @cached_property
    def _numbers_its_rounds(self) -> bool:
        return type(getattr(next(sample_positions(self, 1, 0), None), "round", None)) is int

    @cached_property
    def _travelled_fields(self) -> dict[str, str]:
        return travelled_fields(self)

    @property
    def _has_own_traffic(self) -> bool:
        return type(self)._traffic_map is not Game._traffic_map

    @cached_property
    def _scores_mislead(self) -> bool:
        return bool(scores_contradiction(self))

    @cached_property
    def _seat_fields(self) -> frozenset[str]:
        return guess_seat_fields(self)

    @cached_property
    def _redeals_undeclared_fields(self) -> bool:
        return redeals_undeclared_fields(self)

    @property
    def _has_own_redeal(self) -> bool:
        return type(self).redeal is not Game.redeal

    def _missing(self, signature: str, job: str) -> BrokenGameError:
        return BrokenGameError(f"{type(self).__name__} needs a method {signature} that {job}.")


def _check_how_it_is_judged(kind: type[Game]) -> None:
    title = kind.__name__
    if not hasattr(kind.judged_by, "__get__"):  # A property is checked when it is read.
        sign_of(kind.judged_by, title)
    for name in vars(kind).keys() & {"judge_by", "judges_by", "judgedby", "judgeby"}:
        if vars(kind)[name] in ("score", "lowest score"):
            raise BrokenGameError(f"{title} sets {name}, which has no effect. Did you mean judged_by?")
    for name in ("teams", "payoff"):
        try:
            is_static = isinstance(inspect.getattr_static(kind, name), staticmethod | classmethod)
            inspect.signature(getattr(kind, name)).bind(*["self"] * (not is_static), "state")
        except TypeError:
            raise BrokenGameError(
                f"Every game has a method {name}(self, state). Write {title}'s that way, or call it something else."
            ) from None


def overrides(game: Game, method: str) -> bool:
    return getattr(type(game), method) is not getattr(Game, method)


def has_secrets(game: Game, state: State | None = None) -> bool:
    """Whether its state declares a secret, or it has a `redeal`. With no state to go by, it sets one up."""
    state = next(sample_positions(game, 1, 0), None) if state is None and not game._has_own_redeal else state
    return game._has_own_redeal or getattr(state, "_keeps_secrets", False)
