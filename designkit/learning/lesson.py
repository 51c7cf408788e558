"""One stretch of one bot's training, in a worker."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import log2
from random import Random
from typing import Any, NamedTuple

import numpy as np

from designkit.bots.learned import LearnedBot, Senses, Training, chosen, likings, read
from designkit.bots.second_thoughts import Checks
from designkit.bots.values.foresight import THINKING, Foresight
from designkit.bots.values.judge import Units
from designkit.learning.feature_plans import FeatureBreed
from designkit.learning.network import Experience, Network, Trainer, matrix
from designkit.learning.plans import Breed
from designkit.learning.practice import Effort, Player, Practice, Tally, task
from designkit.learning.values.fitting import Weights
from designkit.learning.values.self_play import taught
from designkit.learning.values.survey import outline_of
from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import State

_DECISIONS_AN_UPDATE, _FEWEST_GAMES, _MOST_GAMES = 300, 4, 20
_MEMORY = 0.7
"""How far back a surprise is credited: GAE's lambda."""
_SHARP, _ENOUGH_GAMES = 0.25, 150


@dataclass
class Learner:
    """One start. Each goes about learning in its own way, since no one way suits all games."""

    name: str
    network: Network
    senses: Senses = Senses()
    guided: bool = False
    shaped: bool = False
    """Whether it is credited with each gain in `standing` at once."""
    plan: str | None = None
    """It is bred as a plan, which began from "rare" moves or from "any", or goes by the game's "features"."""
    by_values: bool = False
    """It learns what positions are worth, in `values`, and its `network` is not used."""
    values: Weights | None = None
    looks: int = 0
    thinking: int = THINKING
    playouts: Checks = field(default_factory=Checks)
    games: int = 0
    scale: float = 0.0
    """How much a final lead varies."""
    curve: list[tuple[int, Tally]] = field(default_factory=list)
    """After each lesson: the games so far, and how it did against the yardstick."""

    def bot(self, mixes: bool) -> LearnedBot:
        return replace(self._unchecked(mixes), playouts=self.playouts)

    def _unchecked(self, mixes: bool) -> LearnedBot:
        if values := self.values:
            foresight, training = (
                Foresight(values.outline, values.units, self.looks, self.thinking),
                Training(games=self.games),
            )
            return LearnedBot(values.packed(), Senses(effects=True), None, _SHARP, self.name, training, foresight)
        weights, critic = self.network.packed()
        training = Training(games=self.games, shaped=self.shaped, critic=critic)
        return LearnedBot(
            weights, self.senses, "guide" if self.guided else None, 1 if mixes else _SHARP, self.name, training
        )

    @classmethod
    def continuing(cls, bot: LearnedBot, name: str, seed: int, plan: str | None = None) -> "Learner":
        past: dict[str, Any] = {"games": max(1, bot.training.games), "playouts": bot.playouts}
        if foresight := bot.foresight:
            values = Weights.unpacked(foresight.outline, foresight.units, bot.weights)
            past |= {"looks": foresight.looks, "thinking": foresight.thinking}
            return cls(name, Network(seed), by_values=True, values=values, **past)
        network = Network.unpacked(seed, bot.weights, bot.training.critic)
        return cls(name, network, bot.senses, bool(bot.guide), bot.training.shaped, plan, **past)

    def room(self, growth: float) -> float:
        """From -1 to 1: how much more than other starts it stands to gain, from so many times its games.

        Values gain the most, unless games are so slow that they will never have enough of them.
        """
        return max(-1, min(1, log2(growth * max(1, self.games) / _ENOUGH_GAMES))) if self.by_values else 0


class _Choice(NamedTuple):
    position: list[int]
    moves: list[list[int]]
    taken: int
    lead: float


class _Line(NamedTuple):
    """One seat's choices in one game, and how it ended for that seat."""

    choices: list[_Choice]
    win: float
    lead: float


class Classroom:
    """A learner at play, with a note of each choice that it makes."""

    never_peeks = True

    def __init__(self, practice: Practice, learner: Learner) -> None:
        self.practice, self.learner, self.trainer = practice, learner, Trainer(learner.network, practice.reader)
        self.guide = practice.guide if learner.guided else None
        self.rng = np.random.default_rng(practice.match.seed)
        self.rows = self.trainer.rows()
        self.choices: list[list[_Choice]] = []

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        position, codes = read(self.practice.reader, state, moves, rng, self.learner.senses, self.guide)
        taken = chosen(likings(self.rows, position, codes, 1), rng)
        lead = self.practice.aim.lead(game, state, state.seat) if self.learner.shaped else 0.0
        self.choices[state.seat].append(_Choice(position, codes, taken, lead))
        return moves[taken]

    def train(self, effort: Effort, rivals: Sequence[Bot | None], stage: tuple[float, float]) -> None:
        """`rivals` are played in turn, None being itself. `stage` is how far through all its training this begins and ends."""
        practice, aim, game = self.practice, self.practice.aim, self.practice.game
        lines, games, decisions = list[_Line](), 0, 0
        for spent in practice.meter(effort):
            self.choices = [[] for _ in range(game.players)]
            end = practice.play(practice.seats_for(self, rivals[practice.played // game.players % len(rivals)])[1])
            lines += [
                _Line(made, aim.win(game, end, seat), aim.lead(game, end, seat))
                for seat, made in enumerate(self.choices)
                if made
            ]
            games, decisions = games + 1, decisions + sum(map(len, self.choices))
            if lines and games >= _FEWEST_GAMES and (decisions >= _DECISIONS_AN_UPDATE or games >= _MOST_GAMES):
                self._update(lines, stage[0] + spent * (stage[1] - stage[0]))
                lines, games, decisions = [], 0, 0
        if lines and (games >= _FEWEST_GAMES or not self.learner.network.steps):
            self._update(lines, stage[1])

    def _update(self, lines: list[_Line], progress: float) -> None:
        learner, aim, width = self.learner, self.practice.aim, len(self.practice.reader.meanings)
        choices = [choice for line in lines for choice in line.choices]
        seen = Experience(
            matrix([choice.position for choice in choices], width),
            matrix([codes for choice in choices for codes in choice.moves], width),
            np.array([len(choice.moves) for choice in choices]),
            np.array([choice.taken for choice in choices]),
        )
        leads = [line.lead for line in lines]
        learner.scale = float(0.9 * learner.scale + 0.1 * np.std(leads) if learner.scale else np.std(leads))
        # A lead tells a beginner more than a win does; in the end, it is winning that counts.
        weight = 1 if aim.by_score else 0.9 - 0.4 * progress
        a_point = weight / learner.scale if learner.scale else 0.0
        centre = float(np.mean(leads)) * (aim.is_together and not learner.shaped)
        guesses = self.trainer.values(seen)
        values = (guesses + a_point * np.array([choice.lead for choice in choices])).tolist()
        gains, at = [0.0] * len(choices), 0
        for made, win, lead in lines:
            following, gain = (1 - weight) * (2 * win - 1) + a_point * (lead - centre), 0.0
            for step in reversed(range(at, at := at + len(made))):
                gains[step] = gain = following - values[step] + _MEMORY * gain
                following = values[step]
        surprises = np.array(gains, np.float32)
        advantages = (surprises - surprises.mean()) / (surprises.std() + 1e-6)
        curiosity = 0.06 if aim.mixes else 0.02 * (1 - 0.7 * progress)
        self.trainer.improve(seen, advantages, guesses + surprises, 1 - 0.8 * progress, curiosity, self.rng)
        self.rows = self.trainer.rows()


def teach(
    practice: Practice, learner: Learner, rivals: Sequence[Player | None], effort: Effort, stage: tuple[float, float]
) -> Learner:
    learner, first = copy.deepcopy(learner), practice.played
    seated = [None if rival is None else practice.seat(rival) for rival in rivals]
    if learner.by_values:
        values = learner.values or Weights(outline_of(practice.game), Units(0, 1, practice.aim.is_together))
        learner.values = taught(practice, values, effort, seated, stage)
    elif learner.plan == "features":
        FeatureBreed(practice, learner.network).evolve(effort, seated, stage)
    elif learner.plan:
        Breed(practice, learner.network, learner.plan == "rare").evolve(effort, seated, stage)
    else:
        Classroom(practice, learner).train(effort, seated, stage)
    learner.games += practice.played - first
    return learner


@task
def lesson(
    practice: Practice,
    learner: Learner,
    rivals: Sequence[Player | None],
    yardstick: Player,
    effort: Effort,
    stage: tuple[float, float],
) -> Learner:
    learner = teach(practice, learner, rivals, effort.times(0.94), stage)
    bot = replace(learner, looks=0)._unchecked(practice.aim.mixes)
    learner.curve.append((learner.games, practice.duel(bot, yardstick, effort.times(0.06))))
    return learner
