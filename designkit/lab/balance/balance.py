"""The worth of every row of a table."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

from designkit.base.errors import SettingError, whole_number
from designkit.bots import BotChoice
from designkit.engine.session import Session
from designkit.lab.balance.experiment import Experiment, Limit
from designkit.lab.balance.having import Having
from designkit.lab.balance.pairs import PairSearch
from designkit.lab.balance.panel import Trainees
from designkit.lab.balance.report import Balance
from designkit.lab.balance.survey import having_in
from designkit.lab.players.best_players import Players, try_the_rules
from designkit.lab.study import Stream, study
from designkit.lab.withheld import Withheld, contradicted
from designkit.play.playthrough import fresh_seed
from designkit.rules.cell_rules import table_named, tables_of
from designkit.rules.game import Game
from designkit.rules.referee import require_game

BUDGET, MOST_GAMES, TRAINING_GAMES = 60, 16_000, 5
TRAINING = 0.4
"""Its share of the time."""


def limit_of(games: int | None) -> Limit:
    return Limit(MOST_GAMES, None) if games is None else Limit(whole_number("games", games, 20), TRAINING_GAMES * games)


def prepared(
    session: Session, players: Players, rules: list[str]
) -> Generator[Any, None, tuple[str, Having, Trainees] | None]:
    """The best of those tables to weigh; or None, after yielding the result that says why there can be no figures."""
    game, seed = players.game, players.seed
    try_the_rules(session, game, seed)
    if (yield from contradicted(session, game)):
        return None
    if not rules:
        raise SettingError(
            f"{type(game).__name__} has no component table. Declare one as a rule, as in "
            'cards = dk.rule("cards.csv", read=dk.Schema.of("cards.csv")).'
        )
    havings = {rule: having_in(game, rule) for rule in rules}
    rule, having = max(havings.items(), key=lambda each: (not each[1].question, each[1].is_chosen))
    if having.question:
        yield 1.0, partial(Withheld, having.question, "question")
        return None
    return rule, having, Trainees(game, players if having.has_choices else Players(game, "random", seed), seed)


def weigh(session: Session, experiment: Experiment, pairs: PairSearch) -> Iterator[None]:
    """Time that the pairs do not need goes back to the rows, and what those show may point to another pair."""
    for share in (0.55, 0.6):
        yield from experiment.run(session.part(share))
        yield from pairs.run(session.part(0.7)) if session.left else ()
    yield from experiment.run(session)


@study
def balance(
    session: Session,
    game: Game,
    table: str | None = None,
    budget: float | None = None,
    seed: int | None = 1,
    *,
    games: int | None = None,
    bots: BotChoice | None = None,
    workers: Any = None,
    progress: bool = True,
) -> Stream[Balance]:
    """What each row of a component table is worth: how much better a side does with it than without.

    `budget` is in seconds, 60 by default; or `games` is the most for each trial, which repeats exactly. The players are
    four bots that learn the game apart in the first 40% of the budget, unless `bots` names another.
    `table` is the name of one of the `game`'s tables, if it has several. `seed`, `workers` and `progress` are as for
    `simulate`.
    """
    session.limit_unless(games, budget, BUDGET)
    limit, players = limit_of(games), Players(require_game(game), bots, fresh_seed(seed))
    rules = list(tables_of(game)) if table is None else [table_named(game, table)[0]]
    if not (ready := (yield from prepared(session, players, rules))):
        return
    (rule, having, trainees), experiment, pairs = ready, None, None

    def so_far() -> Balance:
        return Balance(game, rule, session, experiment, pairs, not session.is_finished)

    yield 0.0, so_far
    for _ in trainees.train(session.part(TRAINING), limit.training):
        yield session.progress, so_far
    experiment = Experiment(rule, having, trainees, limit)
    for _ in weigh(session, experiment, pairs := PairSearch(experiment)):
        yield session.progress, so_far
