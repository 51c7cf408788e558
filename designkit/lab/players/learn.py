"""Finding a game's strategies by self-play."""

import threading
import time
from numbers import Real
from typing import Any

from designkit.base.errors import SettingError, whole_number
from designkit.bots import BotChoice, find_bot
from designkit.bots.kept import KeptBot
from designkit.bots.search import require_hashable
from designkit.engine.job import Job
from designkit.engine.scheduler import advance
from designkit.lab.players.learn_report import Learned
from designkit.lab.players.strategies import Examination, Findings
from designkit.lab.study import Stream, Study, complete
from designkit.lab.withheld import unless_contradicted
from designkit.learning import bot_cache
from designkit.learning.league import League
from designkit.learning.practice import Effort
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.rules.game import Game
from designkit.rules.referee import require_game

_MEASURING, _MOST_SECONDS_MEASURING, _MOST_SECONDS = 0.15, 30, 7 * 24 * 3600


def _effort(budget: float | None, games: int | None) -> Effort:
    if games is not None and budget is not None:
        raise SettingError("Give budget= in seconds, or games=, and not both.")
    if games is not None:
        return Effort(whole_number("games", games), False)
    budget = bot_cache.USUAL_SECONDS if budget is None else budget
    if not isinstance(budget, Real) or isinstance(budget, bool) or not 0 < budget <= _MOST_SECONDS:
        raise SettingError(f"budget is in seconds, above 0 and up to a week, not {budget!r}.")
    return Effort(float(budget), True)


def _a_bot(game: Game, choice: BotChoice | Learned | None) -> BotChoice | None:
    choice = choice.bot if isinstance(choice, Learned) else choice
    if choice is not None and isinstance(bot := find_bot(game, choice), KeptBot):
        return bot_cache.at_a_table(bot, game)
    return choice


def stream_learn(
    game: Game,
    budget: float | None = None,
    seed: int | None = 1,
    games: int | None = None,
    start: BotChoice | Learned | None = None,
    against: BotChoice | Learned | None = None,
    workers: Any = None,
) -> Study[Learned]:
    effort, seed = _effort(budget, games), fresh_seed(seed)
    others = list(start.dropped) if isinstance(start, Learned) and start.game == require_game(game) else []
    has_had_heats = not isinstance(start, Learned) or start.has_had_heats
    measuring = (
        effort._replace(amount=min(_MOST_SECONDS_MEASURING, _MEASURING * effort.amount)) if effort.is_timed else effort
    )

    def study(stop: threading.Event) -> Stream[Learned]:
        first, rival = _a_bot(require_game(game), start), _a_bot(game, against)
        began = time.perf_counter()
        for _ in advance([Job.of(game, 4, "random", seed)], 1, stop):  # A fault in the rules is best met here.
            pass
        require_hashable(Playthrough(game, seed).moves)
        training = effort._replace(amount=effort.amount - measuring.amount) if effort.is_timed else effort
        league, remarks = League(game, seed, training, rival, first, others, has_had_heats), list[str]()
        findings: Findings | None = None
        league.began, seconds = began, 0.0
        if rival and league.aim.is_together:
            raise SettingError(
                f"In {game} all seats win or lose together, so there is nobody to play against. Use start=."
            )

        def so_far() -> Learned:
            bot = findings.bot if findings else league.result(seconds if effort.is_timed else None)
            if (findings or stop.is_set()) and not rival and league.games:
                remarks.clear()
                bot_cache.keep(game, bot, remarks.append)
            return Learned(league, bot, findings, stop.is_set(), workers, remarks)

        yield 0.0, so_far
        for _ in league.train(workers, stop):
            seconds = min(effort.amount, time.perf_counter() - began)
            yield min(1, league.progress) * (1 - _MEASURING), so_far
        if not stop.is_set():
            seconds = effort.amount
            examining, since = Examination(league, so_far().bot, measuring, workers, stop).run(), time.perf_counter()
            try:
                while True:
                    next(examining)
                    yield 1 - _MEASURING * 0.5 ** ((time.perf_counter() - since) / 4), so_far
            except StopIteration as end:
                findings = end.value
        if stop.is_set():
            so_far()  # A widget that has moved on does not ask for it, and the bot must be kept all the same.
        yield 1.0, so_far

    return unless_contradicted(require_game(game), study)


def learn(
    game: Game,
    budget: float | None = None,
    seed: int | None = 1,
    *,
    games: int | None = None,
    start: BotChoice | Learned | None = None,
    against: BotChoice | Learned | None = None,
    workers: Any = None,
    progress: bool = True,
) -> Learned:
    """Trains bots by self-play, and says how good the best is and which strategies were found. An interrupt keeps the best so far.

    `budget` is in seconds, 60 by default; or `games` trains on about that many games, and repeats exactly on any workers.
    `start` is an earlier result or a bot, to carry on from. `against` finds the best reply to that bot.
    Unless it is a reply, or an earlier bot had more training, the bot is kept, and is then what `bots="learned"` means for this game.
    `game`, `seed`, `workers` and `progress` are as for `simulate`.
    """
    return complete(stream_learn(game, budget, seed, games, start, against, workers), progress)
