"""Lists every position that any play can reach, within the time and the memory that there is."""

from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from designkit.base import clock
from designkit.base.errors import TooLargeError
from designkit.base.words import plain, roughly, spoken
from designkit.bots.recall import Step, digest, heard, position_text, view_key
from designkit.bots.search import require_hashable
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.payoff import End, end_of, is_judged_by_score, payoff_of
from designkit.rules.referee import legal_moves
from designkit.rules.secrets import entries, size_of
from designkit.rules.state import State
from designkit.solving.size import numbers_in
from designkit.solving.transitions import Transitions, Way

MOST_BYTES = 2_000_000_000
WIDEST = 100_000
_BYTES_A_POSITION, _BYTES_A_STEP, _BYTES_A_LETTER = 300, 110, 20
"""What listing and solving were measured to take. A position that is held costs by the length of its text."""
_FEWEST_SPARE, _NEGLIGIBLE = 10_000, 1e-7
_BETWEEN_LOOKS = 0.1
Chances = Callable[[State, Sequence[Move]], Sequence[float]]


class OutOfTimeError(TooLargeError):
    """A game that more time might do for."""


def holding_in(state: State, seat: int, is_sorted: bool = False) -> str:
    """What that seat alone can see, in words."""
    own = (name for name, each in state._declared.items() if each.kind == "private" and each.seen_by == "owner")
    held = {name: dict(entries(state, name)).get(seat) for name in own}
    held = {name: part for name, part in held.items() if part is not None and size_of(part) != 0}
    held |= {name: sorted(part, key=plain) for name, part in held.items() if is_sorted and isinstance(part, list)}
    return " and ".join(f"{f'{spoken(name)} ' * (len(held) > 1)}{plain(part)}" for name, part in held.items())


class Listing(Transitions):
    """Where a move wins at once, the others cannot be better. They are followed last, and only so far, since they may
    have no end, as when one may roll on for ever at Pig. Those that `also` gives a chance are always followed.
    """

    def __init__(self, game: Game, with_turn: bool, keeps_states: bool = False, also: Chances | None = None) -> None:
        super().__init__(game, with_turn, WIDEST)
        self.has_secrets, self._also = has_secrets(game), also
        self._stops_at_a_win = not self.has_secrets and not is_judged_by_score(game)
        self.seats, self.found_by = array("h"), array("i")
        """For each position: who decides, or -1 at an end; and the step that first led to it, or -1 for an opening."""
        self.ends: dict[int, tuple[str, End]] = {}
        self.states: dict[int, State] | None = {} if keeps_states else None
        self.views = [array("Q") for _ in range(game.players)] if self.has_secrets else []
        self.news: dict[tuple[str, ...], int] = {}
        self.step_news, self.holding_at = array("i"), array("i")
        self.holdings: dict[str, int] = {}
        """What a deciding seat alone can see, in words; each with the number that `holding_at` has for it."""
        self.starts: list[tuple[int, float, int]] = []
        """Each opening's position, chance and news."""
        self.expanded, self.keys = 0, array("Q")
        self.unfollowed: set[Move] = set()
        """The moves that were somewhere left out, since another won at once."""
        self._waiting: deque[tuple[int, State, float]] = deque()
        self._declined: list[tuple[int, State, list[Move]]] = []

    def key_of(self, state: State) -> int:
        """Ends that are worth the same are one."""
        if state.outcome is None:
            return digest(position_text(state, self.with_turn))
        return digest(repr((state.outcome.ending, end_of(self.game, state))))

    def found(self, state: State, chance: float) -> None:
        number, game = len(self.seats), self.game
        self.seats.append(-1 if state.outcome else state.seat)
        self.found_by.append(len(self.step_to) if self.expanded else -1)
        if state.outcome:
            self.ends[number] = str(state.outcome.ending), end_of(game, state)
        else:
            self._waiting.append((number, state, chance))
            if self.states is not None:
                self.states[number] = state
        if not self.has_secrets:
            return
        moves = legal_moves(game, state)
        holding = "" if state.outcome else holding_in(state, state.seat, is_sorted=True)
        self.holding_at.append(self.holdings.setdefault(holding, len(self.holdings)))
        for seat, views in enumerate(self.views):
            views.append(0 if state.outcome else view_key(game, state, seat, moves, self.with_turn))

    def _news_of(self, before: State | None, move: Move, way: Way) -> int:
        news = () if way.result.outcome else heard(self.game, Step(before, move, way.result, way.events))
        return self.news.setdefault(news, len(self.news))

    def _wins(self, seat: int, ways: list[Way]) -> bool:
        return all(
            way.result.outcome and payoff_of(self.game, end_of(self.game, way.result))[seat] == 1 for way in ways
        )

    def _expand(self, number: int, state: State, weight: float) -> None:
        """`weight` is the chance that a bot declines all the wins on the way here."""
        self.expanded += 1
        moves = legal_moves(self.game, self.as_read(state))
        choices = [(move, self.ways(state, move), 1.0) for move in moves]
        if self._stops_at_a_win and len(moves) > 1:
            wins = [ways[0].result.outcome is not None and self._wins(state.seat, ways) for _, ways, _ in choices]
            if any(wins):
                chances = self._also(self.as_read(state), moves) if self._also else [0.0] * len(moves)
                kept = [wins[at] or weight * chances[at] > _NEGLIGIBLE for at in range(len(moves))]
                choices = [(*choices[at][:2], weight * chances[at]) for at in range(len(moves)) if kept[at]]
                if not all(kept):
                    self._declined.append((number, state, [move for at, move in enumerate(moves) if not kept[at]]))
        for move, ways, chance in choices:
            self._add(number, state, move, ways, chance)

    def _add(self, number: int, state: State, move: Move, ways: list[Way], weight: float) -> None:
        first = len(self._waiting)
        try:
            self.add_choice(number, move, ways)
        except TypeError:
            require_hashable([move])
            raise
        for at in range(first, len(self._waiting)) if self._also else ():
            self._waiting[at] = (*self._waiting[at][:2], weight)
        if self.has_secrets:
            self.step_news.extend([self._news_of(state, move, way) for way in ways])

    def _follow(self, time: Any, most: float) -> Iterator[None]:
        """Until none is waiting, or there are over `most` positions."""
        began, done, look_at = clock.now(), self.expanded, clock.now() + _BETWEEN_LOOKS
        while self._waiting and len(self.seats) <= most:
            self._expand(*self._waiting.popleft())
            if clock.now() > look_at and self._waiting:
                self._require_room(time, (clock.now() - began) / (self.expanded - done))
                yield
                look_at = clock.now() + _BETWEEN_LOOKS

    def _require_room(self, time: Any, seconds_each: float) -> None:
        held = len(self._waiting) + len(self._declined) + len(self.states or ())
        size = _BYTES_A_POSITION + _BYTES_A_LETTER * len(position_text(self._waiting[-1][1], True))
        if _BYTES_A_POSITION * len(self.seats) + _BYTES_A_STEP * len(self.step_to) + held * size > MOST_BYTES:
            raise TooLargeError(f"it has over {roughly(len(self.seats))} positions, which is more than fits in 2 GB")
        if len(self._waiting) * seconds_each > 2 * time.left + 1 or not time.left:
            raise OutOfTimeError(
                f"it has over {roughly(len(self.seats))} positions, which is more than the budget has time for"
            )

    def run(self, time: Any) -> Iterator[None]:
        """Yields several times a second. `time` is a session."""
        for way in self.openings():
            news = self._news_of(None, None, way) if self.has_secrets else 0
            self.starts.append((self.number_of(way.result, 1.0), way.chance, news))
            if len(self.starts) % 1000 == 0 and self._waiting:
                self._require_room(time, 0)
                yield
        yield from self._follow(time, float("inf"))
        most, spare_time = len(self.seats) + max(_FEWEST_SPARE, len(self.seats) // 20), time.part(0.25)
        while self._declined and not self._also and self.states is None:
            sizes = len(self.seats), len(self.choice_from), len(self.step_to)
            declined, self._declined = self._declined, []
            try:
                for number, state, moves in declined:
                    for move in moves if len(self.seats) <= most else ():
                        self._add(number, state, move, self.ways(state, move), 1.0)
                yield from self._follow(spare_time, most)
            except TooLargeError:
                most = 0
            if len(self.seats) > most:
                self._cut_back_to(*sizes)
                self.unfollowed.update(move for *_, moves in declined for move in moves)
        self.keys = array("Q", self.known)[: len(self.seats)]
        self.unfollowed.update(move for *_, moves in self._declined for move in moves)
        self.known, self._recent, self._declined = {}, {}, []

    def _cut_back_to(self, positions: int, choices: int, steps: int) -> None:
        self.forget_choices_from(choices, steps)
        del self.seats[positions:], self.found_by[positions:]
        self.ends = {number: end for number, end in self.ends.items() if number < positions}
        self._waiting.clear()
        self._declined = []

    @cached_property
    def _openings(self) -> dict[int, list[Way]]:
        found = defaultdict(list)
        for way in self.openings():
            found[self.key_of(way.result)].append(way)
        return found

    def way_to(self, number: int) -> list[Step]:
        """The steps by which that position was first reached, from set-up on."""
        path: list[tuple[int, int, int | None]] = []
        while (step := self.found_by[number]) >= 0:
            path.append((self.choice_move[self.step_choice[step]], number, None))
            number = self.choice_from[self.step_choice[step]]
        return self.along([], [(-1, number, None), *reversed(path)])

    def along(self, steps: list[Step], path: Iterable[tuple[int, int, int | None]]) -> list[Step]:
        """Those steps, and then one for each number of a move, the position that it leads to, and its news if that matters."""
        moves, steps = list(self.moves), steps[:]
        for at, number, news in path:
            before, move = (steps[-1].after, moves[at]) if steps else (None, None)
            ways = self.ways(before, move) if before else self._openings[self.keys[number]]
            leading = (way for way in ways if self.key_of(way.result) == self.keys[number])
            way = next(way for way in leading if news is None or self._news_of(before, move, way) == news)
            steps.append(Step(before, move, way.result, way.events))
        return steps

    def largest_numbers(self) -> dict[str, float]:
        """For each field, the largest in the positions that were found last."""
        found: dict[str, float] = {}
        for _, state, _ in islice(reversed(self._waiting), 200):
            for name, number in numbers_in(state):
                found[name] = max(number, found.get(name, 0))
        return found
