"""Whether a fixed list of moves, which takes no notice of the position, does as well as the best play that was found."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from designkit import stats
from designkit.engine.session import Session
from designkit.lab.balance.bench import AS_IT_IS, Bench
from designkit.lab.balance.orders import Trial
from designkit.lab.diagnosis.probe_bots import ByRote, Shunning
from designkit.play.match import DEALS, play_out
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Bot, Move
from designkit.rules.referee import legal_moves

_MOST_MOVES, _DECISIONS, _MOST_GAMES, _LEAST_SHARE = 8, 600, 150, 0.01
AS_GOOD, NO_OTHER_WAY = 0.1, 0.2
"""In standard deviations of a seat's result: for two seats, 5 and 10 percentage points."""


class Recipe(NamedTuple):
    bench: Bench
    rote: ByRote
    labels: list[str]
    """Of its moves, in order."""
    shunning: Shunning

    def against_the_best(self, z: float = stats.Z) -> stats.Estimate:
        return self.bench.gain(Trial(self.rote), AS_IT_IS, z)

    def of_another_way(self, z: float = stats.Z) -> stats.Estimate:
        return self.bench.gain(Trial(self.shunning), AS_IT_IS, z)

    @property
    def is_ruled_out(self) -> bool:
        spread = self.bench.spread
        return self.against_the_best().high < -AS_GOOD * spread or self.of_another_way().low > -NO_OTHER_WAY * spread

    def is_the_only_way(self, z: float) -> bool:
        spread = self.bench.spread
        return self.against_the_best(z).low > -AS_GOOD * spread and self.of_another_way(z).high < -NO_OTHER_WAY * spread

    def play(self, session: Session, most: int, z: float) -> Iterator[None]:
        deals, most = 25, most // len(self.bench.sides)
        trials = [AS_IT_IS, Trial(self.rote), Trial(self.shunning)]
        while session.left and deals < 2 * most and not (self.is_ruled_out or self.is_the_only_way(z)):
            yield from self.bench.play(session, dict.fromkeys(trials, min(deals, most)))
            deals *= 2


def recipe_of(bench: Bench) -> Recipe | None:
    """The order of preference that is nearest to how the bench's bot plays; None if it has no choices."""
    game, match, choices, labels = bench.game, bench.match, list[tuple[Any, Move]](), dict[Move, str]()

    def watch(state: Any, move: Move, dealer: Dealer) -> None:
        if len(moves := legal_moves(game, state)) > 1:
            choices.append((moves, move))
            labels.setdefault(move, str(game.label(state, move)))
        game.play(state, move, dealer)

    bots: list[Bot | None] = [bench.bot] * game.players
    for number in range(_MOST_GAMES):
        if len(choices) < _DECISIONS:
            play_out(match, number, SeededDealer(stream(DEALS, match.seed + 1, number)), bots, watch)
    order, left, uses = list[Move](), choices, Counter[Move]()
    while left and len(order) < _MOST_MOVES:
        taken, offered = Counter(move for _, move in left), Counter(move for moves, _ in left for move in moves)
        if not (common := [move for move, times in taken.items() if times >= _LEAST_SHARE * len(choices)]):
            break
        order.append(best := max(common, key=lambda move: taken[move] / (offered[move] + 2)))
        uses[best], left = taken[best], [choice for choice in left if best not in choice[0]]
    if not order:
        return None
    staple = max(order[:3], key=uses.__getitem__)
    return Recipe(bench, ByRote(tuple(order)), [labels[move] for move in order], Shunning(bench.bot, staple))
