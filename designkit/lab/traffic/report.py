"""A run's traffic, or how a change of rules moves it: in words, as a table and on the board."""

import copy
from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, look_up, suggest
from designkit.base.words import capital, counted, listed, number, percent, seat_name
from designkit.draw.traffic_map import USE
from designkit.lab.result import Charts, Result
from designkit.lab.traffic.boards import TRAFFIC, board_names, board_of
from designkit.lab.traffic.counts import PARTS, Counts, Filter, Key
from designkit.lab.traffic.scene import AFTER, BEFORE, DIFFERENCE, TrafficScene
from designkit.play.playthrough import Playthrough
from designkit.results.findings import Finding, findings_of

if TYPE_CHECKING:
    from designkit.lab.runs import Runs


_RARE = 0.05
"""Times a game. The place where something rarer happens most is not worth a sentence."""


class Shift(NamedTuple):
    before: float
    after: float
    low: float
    high: float
    is_clear: bool


class Traffic(Result):
    """What `traffic` returns."""

    _details_in_sight = 0

    def __init__(self, runs: "Runs", baseline: "Runs | None" = None, change: str = "", name: str = TRAFFIC) -> None:
        if not (names := board_names(runs.game)):
            raise SettingError(
                f"{type(runs.game).__name__} declares no map or track. Say which field is one, as in "
                'dk.shown("map", of="routes", ends=("a", "b")) or dk.per_seat(looks="track").'
            )
        field = look_up("board", name, names)
        has_it_too = baseline is not None and board_names(baseline.game).get(name, "") == field
        self.runs, self.change, self.name, self.chosen = runs, change, name, Filter()
        self.sides: dict[str, Any] = {"b": runs} | ({"a": baseline} if has_it_too else {})
        self._field, self._counts = field, dict[str, Counts]()

    def counts(self, side: str = "b") -> Counts:
        if side not in self._counts:
            stories = (story for runs in self.sides.values() for story in runs.stories())
            self._counts[side] = Counts(self.sides[side], board_of(self.sides[side].game, self._field, stories))
        return self._counts[side]

    def only(self, bot: str | None = None, seat: int | None = None, part: str | None = None) -> "Traffic":
        """Of one `bot`, one `seat`, or one `part` of each game: "early", "middle" or "late"."""
        if bot is not None and bot not in self.bots:
            raise SettingError(f'No bot called "{bot}" played these games. {suggest(bot, self.bots)}')
        if seat is not None and seat not in self.seats:
            raise SettingError(f"seat is from 0 to {self.seats[-1]}, not {seat!r}.")
        if part is not None and look_up("part", part, PARTS) and not self.has_turns:
            raise SettingError("These games were saved without their turns. Play them again to see part of a game.")
        narrowed = copy.copy(self)
        for name in ("shifts", "table", "_by_game"):
            vars(narrowed).pop(name, None)
        narrowed.chosen = Filter(bot, seat, part)
        return narrowed

    @property
    def bots(self) -> list[str]:
        return [bot for bot in dict.fromkeys(self.runs.bots) if all(bot in each.bots for each in self.sides.values())]

    @property
    def seats(self) -> range:
        return range(min(each.game.players for each in self.sides.values()))

    @property
    def has_turns(self) -> bool:
        return all(self.counts(side).has_turns for side in self.sides)

    @cached_property
    def _numbers(self) -> list[int]:
        """The games whose traffic every side has kept."""
        return sorted(set.intersection(*(set(self.counts(side).numbers) for side in self.sides)))

    @cached_property
    def _by_game(self) -> dict[str, dict[Key, Any]]:
        found, none = {}, np.zeros(len(self._numbers))
        for side in self.sides:
            counts = self.counts(side)
            shared = np.isin(counts.numbers, self._numbers)
            found[side] = {(USE, way): none for way in counts.board.ways()}
            found[side] |= {key: row[shared] for key, row in counts.by_game(self.chosen).items()}
        return found if self._numbers else {side: {} for side in self.sides}

    def amounts(self, side: str = "b") -> dict[Key, float]:
        """Times a game, the largest first."""
        means = {key: float(row.mean()) for key, row in self._by_game[side].items()}
        return dict(sorted(means.items(), key=lambda each: -each[1]))

    def _estimate(self, values: Any, is_a_difference: bool = False) -> stats.Estimate:
        is_share, runs = self.counts().board.is_used_once, self.runs
        z = runs.z if runs.z == stats.Z else stats.anytime_z(len(values))
        estimate = (stats.mean if not is_share else stats.share_difference if is_a_difference else stats.share)(
            values, z
        )
        groups = None if runs._trainings is None else runs._trainings[self._numbers]
        return stats.across_groups(estimate, values, groups, z)

    @cached_property
    def shifts(self) -> dict[Key, Shift]:
        """The largest first. A shift is clear if it stands after allowing for how many were tested."""
        before, after, none = self._by_game["a"], self._by_game["b"], np.zeros(len(self._numbers))
        pairs = {key: (before.get(key, none), after.get(key, none)) for key in after | before}
        estimates = [self._estimate(new - old, True) for old, new in pairs.values()]
        stands = stats.holm([each.p for each in estimates])
        shifts = {
            key: Shift(float(old.mean()), float(new.mean()), estimate.low, estimate.high, is_clear)
            for (key, (old, new)), estimate, is_clear in zip(pairs.items(), estimates, stands, strict=True)
        }
        return dict(sorted(shifts.items(), key=lambda each: -abs(each[1].after - each[1].before)))

    # In words.

    def place(self, where: Hashable) -> str:
        return self.counts().board.name(where)

    def figure(self, amount: float) -> str:
        return percent(amount) if self.counts().board.is_used_once else number(amount)

    def often(self, amount: float) -> str:
        if self.counts().board.is_used_once:
            return f"in {percent(amount)} of games"
        return "once a game" if amount == 1 else f"{number(amount)} times a game"

    def what(self, kind: str) -> str:
        return kind or capital(self.counts().board.used)

    def _finding(self, words: str, key: Key, side: str) -> Finding:
        example = self.counts(side).example(key, self.chosen)
        return Finding(words, example=example and (example.game, side))

    def of_one_side(self, side: str) -> list[Finding]:
        board, amounts, rows = self.counts(side).board, self.amounts(side), self._by_game[side]
        lines: list[Finding] = []
        for stop in (None, *board.stops):
            keys = [
                key for key in amounts if (key[0] == stop.label if stop else key[0] == USE and board.is_news(key[1]))
            ]
            if not keys or not amounts[top := keys[0]] or (lines and amounts[top] < _RARE):
                continue
            is_alone = len(keys) == 1 or self._estimate(rows[top] - rows[keys[1]], True).low > 0
            name, often = self.place(top[1]), self.often(amounts[top])
            if stop:
                rival = "" if is_alone else f" {capital(self.place(keys[1][1]))} is about level with it."
                words = f"{stop.happens} most often at {name}: {often}.{rival}"
            else:
                rank = "the busiest" if is_alone else "one of the busiest"
                is_ranked = all(board.is_news(where) for kind, where in amounts if kind == USE)
                words = f"{capital(name)} is {f'{rank}: it is ' * is_ranked}{board.used} {often}."
            lines.append(self._finding(words, top, side))
        if lines and (unused := [way for way in board.ways() if not amounts[USE, way]]):
            names = listed(map(self.place, unused), most=3)
            were = f"{counted(len(unused), board.way)} {'was' if len(unused) == 1 else 'were'}"
            lines.insert(1, Finding(f"{were} never {board.used}: {names}."))
        return lines or [Finding("There was no traffic in these games.")]

    def of_the_change(self) -> list[Finding]:
        board, clear = self.counts().board, {key: each for key, each in self.shifts.items() if each.is_clear}
        if not clear:
            if not any(each.before != each.after for each in self.shifts.values()):
                return [Finding(f"With {self.change}, the traffic is just as it was.")]
            return [
                Finding(
                    f"With {self.change}, no {board.way} clearly gains or loses traffic. More games may show a small change."
                )
            ]
        is_on_ways = any(kind == USE for kind, _ in clear)
        moved = [(key, each) for key, each in clear.items() if (key[0] == USE) == is_on_ways]
        ways = {
            "rises": {key[1] for key, each in moved if each.after > each.before},
            "falls": {key[1] for key, each in moved if each.after < each.before},
        }
        noun, at = (board.way, "on") if is_on_ways else ("place", "at")
        lead = listed(f"{verb} {at} {counted(len(some), noun)}" for verb, some in ways.items() if some)
        if not is_on_ways and any(kind == USE for kind, _ in self.shifts):
            first, *rest = self._largest_shifts(clear)
            first = first._replace(text=f"With {self.change}, {first.text[0].lower()}{first.text[1:]}")
            return [first, *rest, Finding(f"No {board.way} clearly gains or loses traffic.")]
        return [Finding(f"With {self.change}, traffic clearly {lead}."), *self._largest_shifts(clear)]

    def _largest_shifts(self, clear: dict[Key, Shift]) -> Iterator[Finding]:
        board = self.counts().board
        stops = {stop.label: stop.happens for stop in board.stops}
        largest: dict[tuple[str, bool], Key] = {}
        for key, each in clear.items():
            largest.setdefault((key[0], each.after > each.before), key)
        for (kind, rises), key in sorted(largest.items(), key=lambda each: each[0][0] != USE)[:4]:
            name, each = self.place(key[1]), clear[key]
            now = f"{self.often(each.after)}, {'up' if rises else 'down'} from {self.figure(each.before)}"
            words = f"{capital(name)} {'gains' if rises else 'loses'} most: it is {board.used} {now}."
            yield self._finding(
                f"At {name}, {stops[kind].lower()} {now}." if kind else words, key, "b" if rises else "a"
            )

    @property
    def source(self) -> str:
        bot, seat, part = self.chosen
        games = f"{'the first ' * (len(self._numbers) < len(self.runs))}{counted(len(self._numbers), 'game')}"
        whose = [f"the bot {bot}"] * (bot is not None) + ([] if seat is None else [seat_name(seat)])
        only = " in ".join([*whose, *([PARTS[part]] if part else [])])
        each_way = " each way, on the same deals," * ("a" in self.sides)
        return f"From {games}{each_way} with {self.runs.lineup}" + f", counting only {only}" * bool(only)

    def found(self) -> list[Finding]:
        if not self._numbers:
            return findings_of("These games were saved without their traffic. Play them again to see it.")
        lines = self.of_the_change() if "a" in self.sides else self.of_one_side("b")
        return findings_of(*lines, source=self.source + ".", cautions=self.runs.doubts)

    @cached_property
    def table(self) -> pd.DataFrame:
        """By what and where: `times` a game, with the `low` and `high` ends of its 95% interval.

        Of a comparison: `before`, `after`, the interval of the difference, and whether that is `clear`.
        """
        if "a" in self.sides:
            columns, rows = ["before", "after", "low", "high", "clear"], dict[Key, Any](self.shifts)
        else:
            estimates = {key: self._estimate(self._by_game["b"][key]) for key in self.amounts()}
            columns = ["times", "low", "high"]
            rows = {key: (each.value, max(0.0, each.low), each.high) for key, each in estimates.items()}
        named = [(self.what(kind), self.place(where), *row) for (kind, where), row in rows.items()]
        return pd.DataFrame(named, columns=["what", "where", *columns]).set_index(["what", "where"])

    def readable(self) -> pd.DataFrame:
        unit = "Share of games" if self.counts().board.is_used_once else "Times a game"
        if "a" in self.sides:
            rows = [
                (capital(where), what, self.figure(old), self.figure(new), _way(old, new, is_clear))
                for (what, where), old, new, _, _, is_clear in self.table.itertuples()
            ]
            return pd.DataFrame(rows, columns=["Where", "What", f"{unit}, before", "After", "Finding"])
        rows = [
            (capital(where), what, self.figure(times), f"{self.figure(low)} to {self.figure(high)}")  # type: ignore[misc]
            for (what, where), times, low, high in self.table.itertuples()
        ]
        return pd.DataFrame(rows, columns=["Where", "What", unit, "95% interval"])

    def charts(self) -> Charts:
        phases = (DIFFERENCE, AFTER, BEFORE) if "a" in self.sides else (AFTER,)
        return {self.name + phase: partial(self._drawn, phase) for phase in phases}

    def _drawn(self, phase: str) -> Any:
        return TrafficScene(self, phase).chart()

    def open(self, game: int, side: str = "b") -> Playthrough:
        return self.sides.get(side, self.runs).replay(game)


def _way(before: float, after: float, is_clear: bool) -> str:
    return "No clear change" if not is_clear else "More" if after > before else "Less"


def traffic_charts(runs: "Runs", baseline: "Runs | None" = None, change: str = "") -> Charts:
    """Nothing is counted until one is drawn."""
    every = (Traffic(runs, baseline, change, name).charts() for name in board_names(runs.game))
    return {name: chart for charts in every for name, chart in charts.items()}
