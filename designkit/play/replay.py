"""From a game of a run to a Playthrough of it."""

import traceback
from typing import Any

from designkit.base.errors import EndlessTurnError, SimulationError, explain, place_of
from designkit.base.words import seat_name
from designkit.bots import bot_name
from designkit.play.batch import Fate, Stuck, measure
from designkit.play.match import DEALS, Match, play_out
from designkit.play.playthrough import Playthrough
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Move
from designkit.rules.payoff import end_of
from designkit.rules.referee import opening, stuck_message

_LOOP_SHOWN = 200


class _Recorder:
    def __init__(self, match: Match, number: int) -> None:
        self.match, self.number = match, number
        self.moves: list[Move] = []
        self.in_hand: list[Move] = []
        """The move that is being made, if any."""

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        self.in_hand.append(move)
        self.match.game.play(state, move, dealer)
        self.moves.append(self.in_hand.pop())

    def run(self) -> tuple[int, int]:
        dealer = SeededDealer(stream(DEALS, self.match.seed, self.number))
        state, turns, decisions = play_out(self.match, self.number, dealer, self.match.thinkers(self.number), self.play)
        measure(self.match.game, state)
        end_of(self.match.game, state)
        return turns, decisions

    def playthrough(self) -> Playthrough:
        play = Playthrough(self.match.game, self.match.seed, number=self.number, max_turns=self.match.max_turns)
        for move in self.moves:
            play.step(move)
        return play


def replay(match: Match, number: int) -> tuple[Playthrough, tuple[int, int]]:
    """The game at its last position, with its turns and decisions."""
    recorder = _Recorder(match, number)
    length = recorder.run()
    return recorder.playthrough(), length


def explain_failure(match: Match, number: int, trace: str, fate: Fate = "") -> SimulationError:
    """Plays the failed game again here, if that is safe, for an error with the position and the real traceback."""
    recorder = _Recorder(match, number)
    if fate == "fatal":
        return SimulationError(
            f"Game {number} of {match.game}, with seed {match.seed}, ended its worker process twice. Look for "
            "os._exit(), a list that grows until memory runs out, or a crash in a compiled library.",
            number,
        )
    if fate == "frozen":
        return SimulationError(
            f"Game {number} of {match.game}, with seed {match.seed}, failed. {stuck_message(match.game)}", number
        )
    trace = f"{stuck_message(match.game)}\n{trace}" if fate else trace
    if match.start is not opening:
        return SimulationError(f"A game of {match.game} failed when played on from that position.\n{trace}", number)
    try:
        recorder.run()
    except (Exception, SystemExit, Stuck) as error:
        return _explained(recorder, error)
    if match.observer:
        return SimulationError(f"{match.game} failed while other moves were tried in game {number}.\n{trace}", number)
    return SimulationError(
        f"Game {number} of {match.game} failed, but not when it was played again. Do the rules or a bot take "
        f"chance from somewhere other than the dealer and rng, or keep something between games?\n{trace}",
        number,
    )


def _explained(recorder: _Recorder, error: BaseException) -> SimulationError:
    match, number = recorder.match, recorder.number
    if isinstance(error, EndlessTurnError) and not recorder.in_hand:
        del recorder.moves[_LOOP_SHOWN:]
    reason = explain(error)
    if isinstance(error, Stuck):
        reason = stuck_message(match.game) + place_of(error)
    elif isinstance(error, SystemExit):
        reason = f"It called sys.exit(). To end a game, set state.outcome.{place_of(error)}"
    move = recorder.in_hand[0] if recorder.in_hand else None
    play: Any
    try:
        play = recorder.playthrough()
    except (Exception, SystemExit, Stuck):
        play, moment = None, f"at move {len(recorder.moves) + 1}" if recorder.moves else "in set-up"
    else:
        moment = f"at move {len(recorder.moves) + 1} (turn {play.state.turn})"
        if recorder.in_hand:
            moment += f", when {seat_name(play.state.seat)} played {move!r}"
        elif any(frame.name == "ask" for frame in traceback.extract_tb(error.__traceback__)):
            moment += f", while the bot {bot_name(match.seated(number)[play.state.seat])} was choosing"
    message = f"Game {number} of {match.game} failed {moment}. {reason}"
    if play:
        message += "\nThe error's .playthrough stops just before that. To look: dk.Table(sys.last_value.playthrough)"
    failure = SimulationError(message, number, move, play)
    failure.__cause__ = error
    return failure
