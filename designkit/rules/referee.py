"""The checks that every way of playing shares, so that a mistake gets the same message everywhere."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from designkit.base.errors import BrokenGameError, EndlessTurnError, IllegalMoveError, NoMovesError, SettingError
from designkit.base.words import listed, seat_name
from designkit.rules.dealer import Dealer, in_order
from designkit.rules.game import Game, Move
from designkit.rules.signatures import require_fitting_methods
from designkit.rules.state import Outcome, State

MOST_DECISIONS_A_TURN = 10_000


def require_game(game: Any) -> Game:
    if isinstance(game, type) and issubclass(game, Game):
        raise SettingError(f"{game.__name__} is the class; the game is {game.__name__}(), with brackets.")
    if not isinstance(game, Game):
        raise SettingError(f"A game is needed here, made from a subclass of dk.Game, not a {type(game).__name__}.")
    kind: type = type(game)
    require_fitting_methods(kind, Game)
    return game


def opening(game: Game, dealer: Dealer) -> State:
    state = game.setup(dealer)
    if not isinstance(state, State):
        raise BrokenGameError(f"{type(game).__name__}.setup() must return a dk.State, but returned {state!r}.")
    return state


def legal_moves(game: Game, state: State) -> list[Move]:
    if state.outcome is not None:
        return []
    if not 0 <= state.seat < game.players:
        raise BrokenGameError(f"state.seat is {state.seat}, but seats run from 0 to {game.players - 1}.")
    offered = game.moves(state)
    if isinstance(offered, str):
        raise BrokenGameError(f"{type(game).__name__}.moves() returned one string. Return a list: [{offered!r}].")
    moves = [] if offered is None else in_order(offered)
    if not moves:
        raise NoMovesError(
            f"{type(game).__name__} offers {seat_name(state.seat)} no move on turn {state.turn}, and has not ended. "
            'Offer a move such as "pass", or set state.outcome = dk.Outcome(...) in play().'
        )
    return moves


def illegal(move: Move, moves: Sequence[Move], state: State, chooser: str = "") -> IllegalMoveError:
    if state.outcome is not None:
        return IllegalMoveError(f"{move!r} cannot be played: the game is over. {state.outcome}. Undo to go back.")
    subject = f"The bot {chooser} chose {move!r}, which" if chooser else repr(move)
    return IllegalMoveError(
        f"{subject} is not a legal move for {seat_name(state.seat)} on turn {state.turn}. "
        f"The legal moves are {listed(map(repr, moves), most=12)}."
    )


def endless_turn(game: Game, state: State, decisions: int = MOST_DECISIONS_A_TURN) -> EndlessTurnError:
    return EndlessTurnError(
        f"Turn {state.turn} of {type(game).__name__} never ends: it has taken {decisions:,} decisions. "
        "Call self.end_turn(state) in play() when a turn is over, or set state.outcome."
    )


def stuck_message(game: Game | None) -> str:
    return (
        f"It is stuck in a loop: one call has not returned in {(game or Game).stuck_after:g} seconds. "
        "If it only needs longer, set stuck_after in the game's class."
    )


def check_outcome(outcome: Any, players: int) -> None:
    if type(outcome) is not Outcome:
        raise BrokenGameError(f'state.outcome must be a dk.Outcome("reason", winners=[...]), not {outcome!r}.')
    for seat in outcome.winners:
        if type(seat) is not int and not isinstance(seat, Integral) or type(seat) is bool:
            raise BrokenGameError(f"winners lists the seats that won, as in winners=[0], not {list(outcome.winners)}.")
        if seat not in range(players) or outcome.winners.count(seat) > 1:
            raise BrokenGameError(f"The winners {outcome.winners} must be different seats from 0 to {players - 1}.")
    if outcome.scores is not None and len(outcome.scores) != players:
        raise BrokenGameError(f"The outcome has {len(outcome.scores)} scores for {players} seats. Give one a seat.")
    for score in outcome.scores or ():
        if type(score) is not int and score is not None and (isinstance(score, str) or not hasattr(score, "__float__")):
            raise BrokenGameError(f"An outcome's scores must be numbers, not {list(outcome.scores or ())}.")
