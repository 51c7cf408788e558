"""How likely a bot is to make each move, found by listing every way that its own chance can fall."""

import contextlib
import random
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from designkit import bots as stock
from designkit.base.errors import SettingError
from designkit.rules.branching import branches
from designkit.rules.dealer import Dealer
from designkit.rules.game import Bot, Game, Move
from designkit.rules.secrets import declared_unseen
from designkit.rules.state import State
from designkit.solving.tripwires import SecretWasRead, Tripwire


class UnlistableError(SettingError):
    """A bot whose use of chance cannot be listed."""


def _refuse(*_: Any) -> NoReturn:
    raise UnlistableError(
        "The values of rng.random() cannot be listed. Let the bot only compare it with a number, or use rng.choice() "
        "or rng.choices()."
    )


class _Uniform:
    """What `rng.random()` gives. Each comparison narrows down where it lies."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.low, self.high = dealer, 0.0, 1.0

    def __lt__(self, limit: Any) -> bool:
        limit = min(self.high, max(self.low, limit)) if isinstance(limit, int | float) else _refuse()
        is_below = self.dealer.choose([True, False], [limit - self.low, self.high - limit])
        self.low, self.high = (self.low, limit) if is_below else (limit, self.high)
        return is_below

    def __gt__(self, limit: Any) -> bool:
        return not self < limit

    __le__, __ge__ = __lt__, __gt__
    __float__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __pow__ = __neg__ = _refuse


class _ListedRandom(random.Random):
    """A bot's rng whose every choice goes through the exhaustive dealer."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer

    def _randbelow(self, n: int) -> int:  # choice, randint, randrange, sample and shuffle all come here
        return self.dealer.roll(n) - 1

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        return _refuse() if cum_weights else [self.dealer.choose(population, weights) for _ in range(k)]

    def random(self) -> Any:
        return _Uniform(self.dealer)

    getrandbits = _refuse


def _wired(state: State) -> State:
    twin = state.copy()
    for name, key in declared_unseen(state, state.seat):
        (vars(twin) if key is None else getattr(twin, name))[name if key is None else key] = Tripwire()
    return twin


def bot_chances(bot: Bot, game: Game, state: State, moves: Sequence[Move], widest: int) -> tuple[list[float], int]:
    """The chance of each move, and how many ways there were. It raises TooLargeError beyond `widest` of them."""
    if bot is stock.random or len(moves) == 1:
        return [1 / len(moves)] * len(moves), 0

    def listed(choose: Callable[[Dealer], Move]) -> tuple[list[float], int]:
        chances, ways = [0.0] * len(moves), list(branches(choose, widest))
        for way in ways:
            chances[moves.index(way.result)] += way.probability
        return chances, len(ways)

    if not hasattr(bot, "never_peeks") and state._keeps_secrets and not game._has_own_redeal:
        # If it never looks at a secret, there is no need to list the ways of dealing them again.
        with contextlib.suppress(SecretWasRead, Exception):
            return listed(lambda dealer: bot(game, _wired(state), moves, _ListedRandom(dealer)))
    return listed(lambda dealer: stock.ask(bot, game, state.copy(), moves, _ListedRandom(dealer)))
