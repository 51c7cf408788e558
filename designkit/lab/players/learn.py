"""Finding a game's strategies by self-play."""

from typing import Any

from designkit.base.errors import SettingError, whole_number
from designkit.bots import BotChoice, find_bot, ready_bot
from designkit.bots.kept import KeptBot
from designkit.bots.search import require_hashable
from designkit.engine.session import Session
from designkit.lab.players.best_players import try_the_rules
from designkit.lab.players.learn_report import Learned
from designkit.lab.players.strategies import Examination
from designkit.lab.study import Stream, study
from designkit.lab.withheld import contradicted
from designkit.learning import bot_cache
from designkit.learning.league import League
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.rules.game import Game
from designkit.rules.referee import require_game

_MEASURING, _FEWEST_SECONDS_MEASURING, _MOST_SECONDS_MEASURING = 0.15, 2, 30


def _a_bot(game: Game, choice: BotChoice | Learned | None) -> BotChoice | None:
    choice = choice.bot if isinstance(choice, Learned) else choice
    return ready_bot(game, choice) if choice is not None and isinstance(find_bot(game, choice), KeptBot) else choice


@study
def learn(
    session: Session,
    game: Game,
    budget: float | None = None,
    seed: int | None = 1,
    *,
    games: int | None = None,
    start: BotChoice | Learned | None = None,
    against: BotChoice | Learned | None = None,
    workers: Any = None,
    progress: bool = True,
) -> Stream[Learned]:
    """Trains bots by self-play, and says how good the best is and which strategies were found. An interrupt keeps the best so far.

    `budget` is in seconds, 60 by default; or `games` trains on about that many games, and repeats exactly on any workers.
    `start` is an earlier result or a bot, to carry on from. `against` finds the best reply to that bot.
    Unless it is a reply, or an earlier bot had more training, the bot is kept, and is then what `bots="learned"` means for this game.
    `game`, `seed`, `workers` and `progress` are as for `simulate`.
    """
    first, rival, seed = _a_bot(require_game(game), start), _a_bot(game, against), fresh_seed(seed)
    session.limit_unless(games, budget, bot_cache.USUAL_SECONDS)
    others = list(start.dropped) if isinstance(start, Learned) and start.game == game else []
    has_had_heats = not isinstance(start, Learned) or start.has_had_heats
    to_measure = max(_MEASURING * session.left, min(_FEWEST_SECONDS_MEASURING, session.left / 3))
    training = session.within(session.left - min(_MOST_SECONDS_MEASURING, to_measure))
    games = None if games is None else whole_number("games", games)
    try_the_rules(session, game, seed)
    if (yield from contradicted(session, game)):
        return
    require_hashable(Playthrough(game, seed).moves)
    files = bot_cache.files_digest(game)  # Now, since the bot is kept when there is no time left to play.
    league = League(training, game, seed, games, rival, first, others, has_had_heats)
    if rival and league.aim.is_together:
        raise SettingError(f"In {game} all seats win or lose together, so there is nobody to play against. Use start=.")
    examination: Examination | None = None

    def so_far() -> Learned:
        findings, remarks = examination.findings if examination else None, list[str]()
        bot = findings.bot if findings else league.result()
        if (session.is_finished or session.is_stopped) and not rival and league.games:
            bot_cache.keep(game, bot, remarks.append, files)
        return Learned(league, bot, findings, session, remarks)

    yield 0.0, so_far
    for _ in league.train():
        yield league.progress * (1 - _MEASURING), so_far
    examination = Examination(session.part(1), league, league.result(), games)
    for _ in examination.run():
        yield 1 - _MEASURING * (1 - examination.session.progress), so_far
