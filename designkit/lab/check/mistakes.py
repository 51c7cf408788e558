"""A first look at a new game's code."""

import contextlib
import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import pandas as pd

from designkit.base.errors import EndlessTurnError, whole_number
from designkit.base.words import counted, listed, seat_name
from designkit.engine.caches import empty_caches
from designkit.engine.packing import PackedMatches, Unfit
from designkit.engine.session import Session
from designkit.engine.watchdog import Watch
from designkit.play.code_check import Rehearsal, Trail, trails
from designkit.play.leaks import LeakFinder
from designkit.play.match import Match
from designkit.play.playthrough import fresh_seed
from designkit.results.findings import Finding, Verdict, findings_of
from designkit.rules.contradictions import contradiction, questions
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.rules.payoff import end_of, trial_ends
from designkit.rules.referee import require_game

_HASH_SEEDS, _SECONDS, _PLAYING, _COUNTING = range(1, 7), 10, 0.3, 0.25
_DECISIONS_A_SEAT = 10
"""After this many, it is no longer luck that a seat has had none."""


class Check(Verdict):
    """What `check` returns. It is true if the game has no `problems`, a DataFrame of kind, message and game."""

    def __init__(self, rehearsal: Rehearsal, games: int, remarks: list[str]) -> None:
        rows = [(kind, message, number) for kind, (message, number) in rehearsal.problems.items()]
        self.problems = pd.DataFrame(
            sorted(rows, key=lambda row: row[0] == "error"), columns=["kind", "message", "game"]
        )
        found = f"has {counted(len(rows), 'problem')}" if rows else "shows none of the usual mistakes"
        problems = (Finding(each.message, each.kind) for each in self.problems.itertuples())
        extent = counted(games, "random game") if games else "the start of one random game"
        lead = f"The code of {game_in_words(rehearsal.game)} {found}, in {extent}."
        scope = "That does not show that it follows your rulebook, or is balanced. Play a game of it next."
        self._found = findings_of(lead, *problems, scope * (not rows), cautions=remarks)

    def found(self) -> list[Finding]:
        return self._found

    def __bool__(self) -> bool:
        return self.problems.empty

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        return self.verdict_html()


def _parting(ours: list[Trail], theirs: list[Trail]) -> tuple[str, int] | None:
    """The method, and the game, in which two sets of trails first differ."""
    for number, pair in enumerate(zip(ours, theirs, strict=True)):
        for one, other in zip(*pair, strict=False):
            if tuple(one) != tuple(other):
                return one[0], number
    return None


def _trails_elsewhere(packed_match: bytes, steps: list[int], hash_seed: int) -> list[Trail]:
    """Each Python process puts a set of text in an order of its own."""
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "designkit.play.code_check", *map(str, steps)]
    done = subprocess.run(command, input=packed_match, capture_output=True, env=environment, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _look_for_unrepeatable_play(session: Session, rehearsal: Rehearsal, remarks: list[str]) -> None:
    game, seed, again = rehearsal.game, rehearsal.seed, None
    with Watch(game, session.is_cut_off, math.inf):
        if session.left:
            ours = trails(game, seed)
            steps = [len(trail) // 2 for trail in ours]
            again = trails(game, seed, steps)
    if again is None:
        remarks.append("There was no time to test whether its games repeat.")
        return
    if parting := _parting(ours, again):
        rehearsal.problems["does not repeat"] = (
            f"The same seed gives another game: {parting[0]}() is the first to differ. It takes chance from somewhere "
            "other than the dealer, or keeps something between games. All that changes belongs in the state.",
            parting[1],
        )
        return
    try:
        (packed := PackedMatches()).add([match := Match(game, [], seed, game.max_turns)])
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            others = list(threads.map(partial(_trails_elsewhere, packed[match].content, steps), _HASH_SEEDS))
    except Exception as error:  # Pickling raises whatever it trips over.
        why = f": {error}" if isinstance(error, Unfit) else ""
        remarks.append(f"It runs on one core, and its sets were not tested, since it cannot go to workers{why}.")
        return
    parting = next(filter(None, (_parting(ours, theirs) for theirs in others)), None)
    if parting and all(theirs == others[0] for theirs in others):  # Sets would have set them apart from each other.
        rehearsal.problems["differs on workers"] = (
            f"{parting[0]}() goes otherwise in another Python process, so workers would play other games. It may read "
            "something that only this process has, or loop over a small set. Until that is found, pass workers=1.",
            parting[1],
        )
    elif parting:
        rehearsal.problems["set order"] = (
            f"{parting[0]}() depends on the order of a set, which differs from one Python process to the next, so "
            "results will not repeat. Write sorted(the_set) wherever a set is looped over or made into a list.",
            parting[1],
        )


def _look_at_the_payoff(session: Session, rehearsal: Rehearsal, remarks: list[str]) -> None:
    try:
        with contextlib.suppress(EndlessTurnError), Watch(rehearsal.game, session.part(0.25).is_cut_off, math.inf):
            for state in islice(trial_ends(rehearsal.game), 1):
                end_of(rehearsal.game, state)
            if line := contradiction(rehearsal.game):
                rehearsal.note("contradiction", line)
            else:
                remarks += questions(rehearsal.game)
    except Exception as error:
        rehearsal.note("error", f"What a finished game is worth cannot be worked out. {error}")


def check(game: Game, games: int = 30, seed: int | None = 1) -> Check:
    """Plays up to that many random `games` of a `game`, for a few seconds, and explains the usual mistakes in its code.

    `seed` fixes the deals.
    """
    rehearsal, remarks = Rehearsal(require_game(game), fresh_seed(seed)), list[str]()
    most = whole_number("games", games)
    empty_caches([Match(game, [], rehearsal.seed, game.max_turns)])
    rehearsal.leaks = leaks = LeakFinder(game, rehearsal.note)
    (session := Session(1)).limit(_SECONDS)
    playing = session.part(_PLAYING)
    rehearsal.deadline, played, has_looked = playing.deadline, 0, False
    with Watch(game, playing.is_cut_off, math.inf):
        while played < most and playing.left and "error" not in rehearsal.problems:
            rehearsal.play(played)
            played += bool(playing.left) or rehearsal.ended > played
    counting = session.part(_COUNTING)
    with Watch(game, counting.is_cut_off, math.inf):
        while rehearsal.has_pieces and played < most and counting.left and "error" not in rehearsal.problems:
            rehearsal.count_pieces(played)
            played += 1
    with Watch(game, session.part(0.7).is_cut_off, math.inf):
        if "error" not in rehearsal.problems and session.left:
            rehearsal.finish_looking_for_leaks()
        has_looked = bool(session.left)
    if rehearsal.ended and "error" not in rehearsal.problems and session.left:
        _look_at_the_payoff(session, rehearsal, remarks)
    if not played and "error" not in rehearsal.problems:
        remarks.append("There was no time to finish a game. It is very slow, or is stuck in a loop.")
    if not has_looked:
        remarks.append("There was no time to finish looking for leaks.")
    if leaks.guessed:
        remarks.append(
            f"Bots guess {listed(f'state.{name}' for name in sorted(leaks.guessed))} from what random play puts there. "
            "For better guesses, declare it with dealt_from= or among=, or write a redeal()."
        )
    if played and not rehearsal.ended and "error" not in rehearsal.problems:
        rehearsal.note("never ends", "No random game came to an end. Does play() ever set state.outcome?")
    idle = [seat_name(seat) for seat in range(game.players) if seat not in rehearsal.seats_asked]
    if idle and rehearsal.ended and rehearsal.decisions >= _DECISIONS_A_SEAT * game.players:
        rehearsal.note("seat skipped", f"No move ever falls to {listed(idle)}. Look at how the next seat is chosen.")
    if not {"outside chance", "shared state"} & rehearsal.problems.keys():
        _look_for_unrepeatable_play(session, rehearsal, remarks)
    if {"outside chance", "shared state", "does not repeat"} & rehearsal.problems.keys():  # These only seem to leak.
        rehearsal.problems = {kind: found for kind, found in rehearsal.problems.items() if not kind.startswith("leak")}
    return Check(rehearsal, played, remarks)
