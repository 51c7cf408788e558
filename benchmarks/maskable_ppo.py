"""What a designer would do without dk.learn: sb3-contrib's MaskablePPO, with its defaults, through dk.to_pettingzoo.

It is given an easier task than ours: it trains against the very bot that it is then measured against.
"""

import time
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

import designkit as dk


class OneSeat(gymnasium.Env):
    """The learner takes each seat in turn, and `rival` the rest."""

    def __init__(self, game: dk.Game, rival: dk.Bot, seed: int) -> None:
        self.table, self.rival, self.number = dk.to_pettingzoo(game, spare_actions=8), rival, seed
        self.action_space = self.table.action_space("player_0")
        self.observation_space = self.table.observation_space("player_0")["observation"]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.number += 1
        self.table.reset(self.number)
        self.agent = f"player_{self.number % 2}"
        return self._when_it_decides(), {}

    def _when_it_decides(self) -> Any:
        table = self.table
        while table.play.outcome is None and table.agent_selection != self.agent:
            move = table.play.advice(self.rival)
            table.step(next(action for action, legal in table.legal.items() if legal == move))
        self.seen = table.observe(self.agent)
        return self.seen["observation"]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.table.step(action)
        observation, is_over = self._when_it_decides(), self.table.play.outcome is not None
        return observation, self.table.rewards[self.agent] * is_over, is_over, False, {}

    def action_masks(self) -> Any:
        return self.seen["action_mask"].astype(bool)


class Until(BaseCallback):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.end = time.process_time() + seconds

    def _on_step(self) -> bool:
        return time.process_time() < self.end


def share_after_training(game: dk.Game, rival: dk.Bot, games: int, seconds: float) -> tuple[float, int]:
    """Its share of the wins on fresh deals, after that much processor time; and the steps that it took."""
    torch.set_num_threads(1)
    model = MaskablePPO("MlpPolicy", OneSeat(game, rival, 0), seed=1).learn(10**9, Until(seconds))
    table, won = OneSeat(game, rival, 10**8), 0.0
    for _ in range(games):
        observation, is_over = table.reset()[0], False
        while not is_over:
            action = model.predict(observation, action_masks=table.action_masks(), deterministic=True)[0]
            observation, _, is_over, _, _ = table.step(action)
        winners = table.table.play.outcome.winners
        won += (table.number % 2 in winners) / len(winners) if winners else 0.5
    return won / games, model.num_timesteps
