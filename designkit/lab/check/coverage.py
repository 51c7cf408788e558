"""The lines, endings and cards of a game that never came up in play."""

import traceback
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

import pandas as pd

from designkit.base.errors import SettingError, file_name, whole_number
from designkit.base.words import counted, listed, percent, plain, seat_name
from designkit.bots import Lineup, bot_name, one_a_seat, ready_bot
from designkit.engine.caches import empty_caches
from designkit.engine.session import Session
from designkit.engine.watchdog import Watch
from designkit.lab.check.rules_code import RulesCode
from designkit.lab.result import html_of
from designkit.play.batch import Stuck
from designkit.play.match import DEALS, Match, play_out
from designkit.play.playthrough import fresh_seed
from designkit.play.replay import explain_failure
from designkit.results.findings import Finding, Verdict, findings_of
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Game, Move
from designkit.rules.naming import game_in_words
from designkit.rules.pieces import is_counted, kinds_in, names_within, pieces_in, table_of
from designkit.rules.referee import legal_moves, opening, require_game
from designkit.rules.secret_moves import named_by, verb_of
from designkit.rules.state import State, fields_in

_MOST_LISTED = 8


class _Sightings:
    """What has come up, in the real moves of real games. What a bot only imagines does not count."""

    def __init__(self, game: Game) -> None:
        self.game, self.code = game, RulesCode(game)
        self.endings, self.decisions, self.bots = Counter[str](), Counter[int](), Counter[str]()
        self.lost_turns = Counter[str]()
        """By the kind of move after which the turn went on by more than one."""
        self._awaited: set[Hashable] = set()
        self.offered: set[Move] = set()
        self.in_play: set[Hashable] = set()
        self.at_the_start: dict[str, dict[Hashable, None]] = {name: {} for name in game.rules if table_of(game, name)}

    def start(self, game: Game, dealer: Dealer) -> State:
        state: State = self.code.traced(opening, game, dealer)
        for kind, fields in kinds_in(state).items():
            if table_of(game, kind) or not is_counted(state, kind):
                pieces = (name for field in fields for name in pieces_in(state, field))
                self.at_the_start.setdefault(kind, {}).update(dict.fromkeys(pieces))
        self._awaited = {piece for kind in self.at_the_start for piece in self._pieces(kind)} - self.in_play
        self._look(state)
        return state

    def play(self, state: State, move: Move, dealer: Dealer) -> None:
        seat, turn = state.seat, state.turn
        self.decisions[seat] += 1
        self.code.traced(self.game.play, state, move, dealer)
        if state.turn > turn + 1 and state.outcome is None:
            self.lost_turns[verb_of(move) or plain(move)] += 1
        self._look(state)

    def _look(self, state: State) -> None:
        self.offered.update(self.code.traced(legal_moves, self.game, state))
        if self._awaited:
            hidden = {name for name, each in state._declared.items() if each.kind == "hidden"}
            self.in_play.update(+names_within([part for name, part in fields_in(state).items() if name not in hidden]))
            self._awaited -= self.in_play

    def _pieces(self, kind: str) -> list[Any]:
        table = table_of(self.game, kind)
        if not table:
            return list(self.at_the_start[kind])
        column, met = table.name_column, self.at_the_start[kind].keys() | self.in_play
        # A row may go by its cell or, like one of two namesakes, by the name that the table gives it.
        return list(
            dict.fromkeys(name if name in met else row[column] for name, row in zip(table.names, table, strict=True))
        )

    def run_what_is_kept(self) -> None:
        """A cached property runs only once, and that may have been for a bot."""
        for name in list(vars(self.game)):
            if isinstance(member := getattr(type(self.game), name, None), cached_property) and not hasattr(Game, name):
                self.code.traced(member.func, self.game)

    def unused(self) -> Iterator[tuple[str, Any, str]]:
        """Each kind, piece and reason. A table that the state never names, such as one of prices, is left out."""
        named = {name for move in self.offered for name in named_by(move)}
        for kind, present in self.at_the_start.items():
            pieces = self._pieces(kind)
            for piece in pieces if (named | self.in_play).intersection(pieces) else ():
                if piece not in named and piece not in self.in_play:
                    yield kind, piece, "never came into play"
                elif piece not in named and piece in present and not named.isdisjoint(pieces):
                    yield kind, piece, "could never be chosen"


class Coverage(Verdict):
    """What `coverage` returns, as DataFrames.

    `never_ran` has the file, line and code of each statement that no game reached. `endings` has the games that ended in
    each way, with 0 for one that the code names and no game had. `unused` has the kind, piece and reason for each piece
    that never came up. `seats` has each seat's share of the decisions.
    """

    def __init__(self, seen: _Sightings) -> None:
        self._game, self._bots, self._statements = seen.game, seen.bots, seen.code.statements()
        self._lost_turns = seen.lost_turns
        self.games = seen.endings.total()
        missed = [(file_name(each.file), each.lines[0], each.code) for each, ran in self._statements.items() if not ran]
        self.never_ran = pd.DataFrame(missed, columns=["file", "line", "code"])
        endings = dict(seen.endings.most_common()) | {name: 0 for name in seen.code.endings() if not seen.endings[name]}
        self.endings = pd.DataFrame(endings.items(), columns=["ending", "games"])
        self.unused = pd.DataFrame(seen.unused(), columns=["kind", "piece", "reason"])
        shares = [(seat, seen.decisions[seat] / max(1, seen.decisions.total())) for seat in range(seen.game.players)]
        self.seats = pd.DataFrame(shares, columns=["seat", "share"])

    def found(self) -> list[Finding]:
        endings = [f'"{name}"' for name in self.endings.ending[self.endings.games == 0]]
        counts = [
            (len(endings), "ending", ""),
            (len(self.unused), "piece", ""),
            (len(self.never_ran), "line", " of code"),
        ]
        missed = listed(counted(count, what) + of for count, what, of in counts if count)
        answer = f"{missed} never came up" if missed else "every ending, piece and line of code came up"
        lines = [f"In {counted(self.games, 'game')} of {game_in_words(self._game)}, {answer}."]
        lines += [f"No game had the ending {listed(endings, 'or')}."] * bool(endings)
        for (kind, reason), rows in self.unused.groupby(["kind", "reason"], sort=False):
            lines.append(f"Of the {kind}, {listed(map(plain, rows.piece), most=_MOST_LISTED)} {reason}.")
        stretches = [
            next(group)[0] for ran, group in groupby(self._statements.items(), lambda each: each[1]) if not ran
        ]
        for each in stretches[:_MOST_LISTED]:
            lines.append(f"No game reached line {each.lines[0]} of {file_name(each.file)}: {each.code}")
        if self._lost_turns:
            moves = listed((f'"{name}"' for name, _ in self._lost_turns.most_common()), "or", most=4)
            lines.append(f"A seat's turn is skipped after {moves}. If that is no rule, the turn is being ended twice.")
        if self.seats.share.max() > 1.25 * self.seats.share.min():
            shares = listed(f"{seat_name(seat)} {percent(share)}" for seat, share in enumerate(self.seats.share))
            lines.append(f"The seats do not get equal shares of the decisions: {shares}.")
        lines += ["Each is a slip in the code, or is rare, or needs better players. Check that it can happen."] * bool(
            missed
        )
        source = (
            f"From {listed(f'''{counted(games, 'game')} with {name} bots''' for name, games in self._bots.items())}."
        )
        no_source = "The source of its code could not be found, so its lines and endings were not looked at."
        return findings_of(*lines, source=source, cautions=[no_source] * (not self._statements))

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        return self.verdict_html() + (html_of(self.never_ran) if len(self.never_ran) else "")


def coverage(
    game: Game, games: int = 1000, bots: Lineup | None = None, seed: int | None = 1, *, budget: float = 10
) -> Coverage:
    """Plays up to that many `games` of a `game`, within a `budget` of seconds, and lists what never came up.

    By default, random `bots` have half of the time, and the game's own best bot, or else "greedy", has the rest.
    `seed` fixes the deals.
    """
    game, seed, most = require_game(game).but(), fresh_seed(seed), whole_number("games", games)  # With nothing cached.
    lineups = ["random", next(iter(game.bots()), "greedy")] if bots is None else [bots]
    seen, session = _Sightings(game), Session(1)
    session.limit(budget)
    for at, lineup in enumerate(lineups):
        seats, part = one_a_seat(game, lineup), session.part(1 / (len(lineups) - at))
        match = Match(game, [ready_bot(game, each) for each in seats], seed, game.max_turns, rotate=True)
        empty_caches([match])
        first = seen.endings.total()
        with Watch(game, part.is_cut_off):
            for number in range(first, first + (most - first + len(lineups) - at - 1) // (len(lineups) - at)):
                if not part.left:
                    break
                seen.endings[_ending(match, number, seen)] += 1
                seen.bots[listed(dict.fromkeys(map(bot_name, seats)))] += 1
    if not seen.endings:
        raise SettingError(f"There was no time to finish a game in {budget:g} seconds. Give it a larger budget.")
    seen.run_what_is_kept()
    return Coverage(seen)


def _ending(match: Match, number: int, seen: _Sightings) -> str:
    dealer, watched = SeededDealer(stream(DEALS, match.seed, number)), replace(match, start=seen.start)
    try:
        end: Any = play_out(watched, number, dealer, match.thinkers(number), seen.play)[0]
    except (Exception, Stuck) as error:
        fate: Any = "stuck" * isinstance(error, Stuck)
        raise explain_failure(match, number, traceback.format_exc(), fate) from None
    return str(end.outcome.ending)
