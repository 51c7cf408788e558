"""The ways of learning that are tried on a game, since no one way suits all."""

from collections import Counter
from collections.abc import Hashable
from itertools import islice
from typing import Any

from designkit.base import clock
from designkit.base.errors import TooLargeError
from designkit.bots.learned import Senses
from designkit.bots.solved import SolvedBot
from designkit.engine.session import Session
from designkit.learning.aim import Aim
from designkit.learning.lesson import Learner
from designkit.learning.network import Network
from designkit.learning.practice import Effort
from designkit.rules.game import Game, overrides
from designkit.rules.sampling import sample_positions
from designkit.rules.state import whole_position
from designkit.solving.listing import Listing
from designkit.solving.solution import Solution, solving

MOST_STARTS = 4
_PROBED, _SECONDS_A_LOOK, _SURVEY_STEPS, _FEWEST_GAMES, _MOST_LOOKS_A_GAME = 60, 1e-4, 10_000, 12, 20_000
_SAMPLED, _MOSTLY_NEW, _MOST_POSITIONS, _SAMPLING = 1500, 0.6, 40_000, 0.1


def can_try_moves(game: Game, aim: Aim, lesson: Effort) -> bool:
    """Whether a first `lesson` has time for games in which every move on offer is tried."""
    began, offered = clock.now(), list[int]()
    for state in islice(sample_positions(game, _PROBED, _PROBED), _PROBED):
        offered += [len(list(game.moves(state.copy())))] if state.outcome is None else []
        if lesson.is_timed and (clock.now() - began) * _SURVEY_STEPS / _PROBED > lesson.amount:
            return False
    step = (clock.now() - began) / _PROBED
    looks = aim.decisions * (2 + sum(offered) / max(1, len(offered)))
    if not lesson.is_timed:
        return looks < _MOST_LOOKS_A_GAME
    return _SURVEY_STEPS * step + _FEWEST_GAMES * looks * (_SECONDS_A_LOOK + step) < lesson.amount


def starts_for(game: Game, aim: Aim, seed: int, has_a_guide: bool, is_a_reply: bool, may_try: bool) -> list[Learner]:
    looking = {"senses": Senses(effects=True), "shaped": overrides(game, "standing")}
    ways: dict[str, dict[str, Any]] = {}
    # One that always makes the move it likes best is easily read, which is fatal in a game of bluff.
    may_be_read = is_a_reply or not aim.mixes
    if may_be_read and overrides(game, "features"):
        ways["a plan from its features"] = {"plan": "features"}
    if (is_a_reply or not aim.is_a_bluffing_game) and may_try:
        ways["by values"] = {"by_values": True}
    if has_a_guide:
        ways |= {"from a guide": {"guided": True}, "from a guide, looking ahead": looking | {"guided": True}}
    if may_be_read:
        ways["a plan from rare moves"] = {"senses": Senses(clock=True), "plan": "rare"}
    ways["looking ahead"] = looking
    if may_be_read:
        ways["a plan from nothing"] = {"senses": Senses(clock=True), "plan": "any"}
    ways["by trial"] = {}
    chosen = list(ways.items())[:MOST_STARTS]
    return [Learner(name, Network(seed % 2**32 + at), **way) for at, (name, way) in enumerate(chosen)]


def _seems_small(game: Game, session: Session) -> bool:
    """Random play keeps meeting the same positions. Rules too slow to show that are too slow to list."""
    met = Counter[Hashable]()
    for done, state in enumerate(islice(sample_positions(game, _SAMPLED, _SAMPLED), _SAMPLED)):
        if session.progress > 0.2 + 0.8 * done / _SAMPLED:
            return False
        met[whole_position(state)] += 1
    return sum(times == 1 for times in met.values()) < _MOSTLY_NEW * met.total()


def best_play(game: Game, aim: Aim, session: Session) -> SolvedBot | None:
    """If the game can be solved in the session's time, by a bot that needs only the position."""
    if aim.decisions > _SAMPLED / 10 or not _seems_small(game, session.part(_SAMPLING)):
        return None
    found: Any = None
    listing: Any = None
    try:
        for found in session.run(solving(game, session), game):
            listing = found if isinstance(found, Listing) else listing
            if not session.left or (listing and len(listing.seats) > _MOST_POSITIONS):
                break
    except TooLargeError:
        return None
    return found.bot if isinstance(found, Solution) and found.is_final and not found.bot.recalls else None
