"""Any game as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from designkit.base.errors import BrokenGameError, IllegalMoveError, SettingError
from designkit.export.features import Vocabulary
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.rules.contradictions import contradiction
from designkit.rules.game import Game, Move
from designkit.rules.payoff import end_of, is_paid_in_points, sides_of
from designkit.rules.state import UNFINISHED, State

_FAR = 1e9


def _rewards(game: Game, state: State) -> list[float]:
    """The payoff. A share of the win is put on PettingZoo's usual scale: 1 for a win, 0 for a draw, -1 for a loss."""
    payoff, sides = list(map(float, game.payoff(state))), len(sides_of(game, end_of(game, state)))
    if sides == 1 or is_paid_in_points(game, state.outcome):
        return payoff
    return [(share - 1 / sides) / (1 - 1 / sides) if share else -1.0 for share in payoff]


class GameEnv(AECEnv):
    """`play` is the game under way, `legal` maps each action on offer to its move, and `vocabulary` names them all."""

    def __init__(self, game: Game, render_mode: str | None, spare_actions: int) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise SettingError(
                f'render_mode is None or "ansi", not {render_mode!r}. For a board, use dk.Table(env.play).'
            )
        if line := contradiction(game):
            raise BrokenGameError(line)
        self.game, self.render_mode, self.vocabulary = game, render_mode, Vocabulary(game)
        self.vocabulary.actions += spare_actions
        self.metadata = {
            "name": f"designkit_{type(game).__name__.lower()}_v0",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        size, actions = self.vocabulary.size, self.vocabulary.actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_FAR, _FAR, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.legal: dict[int, Move] = {}
        self._seed, self._number = fresh_seed(None), -1

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """With no seed, the next game of the last seed."""
        self._seed, self._number = (self._seed, self._number + 1) if seed is None else (fresh_seed(seed), 0)
        self.play = Playthrough(self.game, self._seed, number=self._number)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._arrive()

    def _arrive(self) -> None:
        self.legal = self.vocabulary.numbered(self.play.moves)
        self.agent_selection = self.possible_agents[self.play.here.state.seat % self.game.players]
        if outcome := self.play.outcome:
            is_cut_off = outcome.ending == UNFINISHED
            (self.truncations if is_cut_off else self.terminations).update(dict.fromkeys(self.possible_agents, True))
            if not is_cut_off:
                self.rewards.update(zip(self.possible_agents, _rewards(self.game, self.play.here.state), strict=True))
            self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        mask, seat = np.zeros(self.vocabulary.actions, np.int8), self.possible_agents.index(agent)
        if seat == self.play.here.state.seat:
            mask[list(self.legal)] = 1
        return {
            "observation": self.vocabulary.vector(self.play.here.state, seat).clip(-_FAR, _FAR),
            "action_mask": mask,
        }

    def step(self, action: Any) -> None:
        if self.play.outcome is not None:
            self._was_dead_step(action)
            return
        if action is None or int(action) not in self.legal:
            raise IllegalMoveError(
                f"Action {action} is masked out for {self.agent_selection}. Legal: {sorted(self.legal)[:20]}."
            )
        self.play.step(self.legal[int(action)])
        self._arrive()

    def render(self) -> str | None:
        return "\n".join(self.play.log()) if self.render_mode else None

    def close(self) -> None:
        """There is no window or file to let go of."""
