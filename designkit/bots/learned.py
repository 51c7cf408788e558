"""A learned bot at play: weights by the names of features, and nothing else. It needs the standard library alone."""

import dataclasses
import threading
from collections.abc import Callable, Mapping, Sequence, Sized
from functools import cached_property, partial
from math import exp
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple

from designkit.base.cache import Answers
from designkit.base.errors import BrokenGameError, FileError, SettingError
from designkit.base.files import PathLike, require_ending, write_atomically
from designkit.bots import packed_rows, ready_bot
from designkit.bots.effects import add_effects, lead_of
from designkit.bots.facts import is_number
from designkit.bots.reading import Reader, identity, rounded
from designkit.bots.saved import bot_text, rows_in
from designkit.bots.search import require_hashable
from designkit.bots.second_thoughts import MOST_PLAYOUTS, Checks, after_playouts
from designkit.bots.simple import scratch_dealer
from designkit.bots.solved import SolvedBot, solved_bot_from
from designkit.bots.values.foresight import Foresight, foresight_from
from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import State

GAIN = 0.25
"""Of the network's output."""
ADVICE = "its guide would make the move"
SHARE = 256
"""A feature's value is rounded to so many parts, and a weight to UNIT / SHARE."""
_MOST_CODES = 200_000


class Senses(NamedTuple):
    """What a bot looks at, besides the position and the moves themselves."""

    effects: bool = False
    """It tries each move out, as far as its first random draw."""
    clock: bool = False
    """It weighs each move by the turn, as a plan does."""


def read(
    reader: Reader, state: State, moves: Sequence[Move], rng: Random, senses: Senses, guide: Bot | None
) -> tuple[list[int], list[list[int]]]:
    """The codes of the position and of each move, which depend on nothing that the deciding seat cannot see."""
    game, layout, seat = reader.game, reader.layout, state.seat
    has_features = layout.has_features and not senses.clock
    runs_rules = senses.effects or has_features
    if layout.needs_redeal or (layout.has_secrets and (runs_rules or guide)):
        state = state.copy()
        game.redeal(state, seat, scratch_dealer(rng))
    position, bags = reader.position(state)
    codes = reader.moves(moves, bags, seat)
    lead = lead_of(reader, state, seat) if runs_rules or not layout.has_secrets else None
    if lead is not None:
        position.append(reader.amounts["its lead", rounded(float(round(lead, 1)))])
    if senses.clock:
        for move, found in zip(moves, codes, strict=True):
            found.append(reader.timed[move, state.turn])
    if senses.effects:
        add_effects(reader, state, moves, codes, lead)
    if has_features:
        for found, more in zip(codes, own_features(reader, state, moves), strict=True):
            found += more
    if guide and (advised := guide(game, state, moves, rng)) in moves:
        codes[moves.index(advised)].append(reader.flags[ADVICE])
    return position, codes


def own_features(reader: Reader, state: State, moves: Sequence[Move]) -> list[list[int]]:
    """The codes of what the game says of each move. `state` must hold no secret."""
    features = reader.game.features
    return [_coded(reader, features(state, move)) for move in moves]


def _coded(reader: Reader, features: Mapping[str, Any]) -> list[int]:
    if not hasattr(features, "items"):
        raise BrokenGameError(f"features() must return a dict of names and numbers, not {features!r:.60}.")
    return [
        reader.amounts[name, rounded(value)] if is_number(value) else reader.flags[f"{name} is {value}"]
        for name, value in features.items()
    ]


class Rows(Answers[int, int]):
    """Each code's row of the network, made when it is first asked for."""

    @classmethod
    def of(cls, reader: Reader, weights: Mapping[str, int]) -> "Rows":
        def row(code: int) -> int:
            return sum(weights.get(name, 0) * round(value * SHARE) for name, value in reader.features(code))

        return cls(row)


def likings(rows: Rows, position: list[int], moves: list[list[int]], temperature: float) -> list[float]:
    """The logarithm of each move's odds beside the best one's."""
    row = rows.__getitem__
    scores = packed_rows.scores(sum(map(row, position)), [sum(map(row, codes)) for codes in moves])
    most, scale = max(scores), GAIN / packed_rows.UNIT / temperature
    return [(score - most) * scale for score in scores]


def chosen(liked: list[float], rng: Random) -> int:
    return scratch_dealer(rng).pick("got", range(len(liked)), list(map(exp, liked)))


class Training(NamedTuple):
    """What more training needs to know of a bot. Playing needs none of it."""

    game: str = ""
    games: int = 0
    seconds: float | None = None
    """None if it was trained for a number of games."""
    shaped: bool = False
    critic: Mapping[str, int] = {}
    strength: str = ""
    """How good it was found to be, in a sentence."""
    is_weak: bool = False
    code: str = ""
    """A digest of the code of the game's rules, if that was noted."""


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class LearnedBot:
    """What `dk.learn` makes. It plays any variant of its game, and ignores what it has never seen."""

    weights: Mapping[str, int]
    """A packed row for each feature."""
    senses: Senses = Senses()
    guide: Bot | str | None = None
    """A bot, or its name, whose choice it takes as advice."""
    temperature: float = 1.0
    """How freely it strays from the move that it likes best."""
    name: str = "learned"
    training: Training = Training()
    foresight: Foresight | None = None
    """With this, its weights are those of a network that values positions."""
    solution: SolvedBot | None = None
    """Best play, for every position that it lists."""
    playouts: Checks = Checks()
    """With these, it checks its favourite moves by playing them out."""
    never_peeks: ClassVar[bool] = True

    @property
    def __name__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<The bot {self.name}, from {self.training.games:,} games of {self.training.game}>"

    @property
    def is_only_advised(self) -> bool:
        """Training did not better its guide, so it plays just as that does."""
        return bool(self.guide and not self.training.critic and not self.solution and not self.playouts.quick)

    def thinking(self) -> "LearnedBot":
        """The same bot at its strongest, for a table. It then takes about 50 ms a move, if thinking helps it."""
        if playouts := self.playouts.thinking:
            return dataclasses.replace(self, playouts=Checks(playouts, playouts), name=f"{self.name}:hard")
        foresight = self.foresight and self.foresight._replace(looks=max(self.foresight.thinking, self.foresight.looks))
        return dataclasses.replace(self, foresight=foresight, name=f"{self.name}:hard")

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes JSON, with no code in it, that `dk.load` opens again."""
        require_ending(path, "A bot", ".json", ".txt")
        return write_atomically(path, bot_text(self).encode(), overwrite)

    @cached_property
    def _this_thread(self) -> threading.local:
        return threading.local()

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        ready: Any = getattr(self._this_thread, "ready", None)
        if ready is None or ready.game is not game or len(ready.meanings) > _MOST_CODES:
            ready = self._this_thread.ready = self._made_ready(game, moves)
        if (solution := ready.solution) and solution.mix_for(solution.view_of(game, state, moves)):
            return solution(game, state, moves, rng)
        liked = ready.likings(state, moves, rng)
        if self.playouts.quick:
            return after_playouts(game, state, dict(zip(moves, liked, strict=True)), rng, self.playouts.quick)
        return moves[chosen(liked, rng)]

    @cached_property
    def _is_a_plan(self) -> bool:
        """Then nothing in the position has a weight, and reading it would be most of the time."""
        return self.senses.clock and not self.guide and "always" not in self.weights

    def likings(
        self, reader: Reader, rows: Rows, guide: Bot | None, state: State, moves: Sequence[Move], rng: Random
    ) -> list[float]:
        if self._is_a_plan and not reader.layout.needs_redeal:
            return likings(rows, [], reader.for_a_plan(state, moves), self.temperature)
        return likings(rows, *read(reader, state, moves, rng, self.senses, guide), self.temperature)

    def _made_ready(self, game: Game, moves: Sequence[Move]) -> "_Ready":
        require_hashable(moves)
        is_its_own = self.training.game.partition("(")[0] in ("", *(kind.__name__ for kind in type(game).__mro__))
        if not is_its_own and not self.guide and not any(identity(move) in self.weights for move in moves):
            raise SettingError(
                f"The bot {self.name} learnt {self.training.game}, and knows none of {type(game).__name__}'s moves."
            )
        solution = self.solution if self.solution and self.solution.game == str(game) else None
        if foresight := self.foresight:
            judge = foresight.judge(game, self.weights)
            return _Ready(
                game, judge.sight.network.meanings, solution, partial(foresight.likings, judge, self.temperature)
            )
        reader, guide = Reader(game), ready_bot(game, self.guide) if self.guide else None
        return _Ready(
            game, reader.meanings, solution, partial(self.likings, reader, Rows.of(reader, self.weights), guide)
        )


class _Ready(NamedTuple):
    game: Game
    meanings: Sized
    solution: SolvedBot | None
    likings: Callable[[State, Sequence[Move], Random], list[float]]


def bot_from(data: Mapping[str, Any], guide: Bot | None = None) -> LearnedBot:
    if data["guide_is_yours"] and not callable(guide):
        name = f"{data['guide']!s:.60}"
        raise FileError(f"it takes advice from your bot {name}, whose code is not saved. Load it with bots={name}")
    if not (temperature := float(data["temperature"])) > 0:
        raise ValueError("its temperature is not above 0")
    playouts = Checks(**{name: int(count) for name, count in dict(data.get("playouts", {})).items()})
    if not 0 <= playouts.quick <= playouts.thinking <= MOST_PLAYOUTS:
        raise ValueError("its playouts are out of range")
    facts = data["schooling"]
    training = Training(
        str(facts["game"]),
        int(facts["games"]),
        facts["seconds"] and float(facts["seconds"]),
        bool(facts["shaped"]),
        rows_in(data["critic"]),
        str(facts.get("strength", "")),
        bool(facts.get("is_weak")),
        str(facts.get("code", "")),
    )
    adviser = guide if data["guide_is_yours"] else data["guide"] and str(data["guide"])
    return LearnedBot(
        rows_in(data["weights"]),
        Senses(bool(data["effects"]), bool(data["clock"])),
        adviser,
        temperature,
        str(data["name"]),
        training,
        foresight_from(data["foresight"]) if data.get("foresight") else None,
        solved_bot_from(data["solution"]) if data.get("solution") else None,
        playouts,
    )
