"""A shared page's table, with the comparison that a moved rule starts. Pyodide has no threads, so the page asks for a stretch at a time."""

import json
from typing import Any, NamedTuple

from designkit import stats
from designkit.base import clock
from designkit.base.errors import explain
from designkit.base.words import capital, spoken
from designkit.bots import Lineup, find_bot, one_a_seat, ready_bot, seat_names
from designkit.bots.kept import KeptBot
from designkit.charts import figure_data
from designkit.draw import photos
from designkit.play.batch import Batch, play_batch
from designkit.play.match import Match
from designkit.play.replay import explain_failure, replay
from designkit.results.change import Change
from designkit.results.charts import minor_charts
from designkit.results.findings import verdict_frame
from designkit.results.records import Records
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.table import unpacking
from designkit.table.page_table import PageTable

_STRETCH, _BETWEEN_FRAMES = 0.05, 0.8
"""Seconds. A click at the table waits for the stretch in hand."""


class Trial(NamedTuple):
    """How the reader's rules are compared."""

    baseline: Game
    bots: Lineup
    games: int
    seed: int


class LiveComparison:
    def __init__(self, trial: Trial, game: Game) -> None:
        self.trial, self.game, self.played, self.is_stopped = trial, game, 0, False
        self._batches: dict[str, list[Batch]] = {"a": [], "b": []}
        self._size, self._shown_at = 1, clock.now() - _BETWEEN_FRAMES / 2

    def match(self, side: str) -> Match:
        game = self.trial.baseline if side == "a" else self.game
        return Match(
            game, [ready_bot(game, bot) for bot in one_a_seat(game, self.trial.bots)], self.trial.seed, game.max_turns
        )

    @property
    def is_over(self) -> bool:
        return self.is_stopped or self.played == self.trial.games

    def play_a_stretch(self) -> bool:
        """Whether it is time to show the result again."""
        stop = min(self.trial.games, self.played + self._size)
        batches = {side: play_batch(self.match(side), self.played, stop) for side in self._batches}
        for side, batch in batches.items():
            if batch.failure:
                raise explain_failure(self.match(side), self.played + len(batch), batch.failure, batch.fate)
            self._batches[side].append(batch)
        seconds = max(0.001, sum(batch.seconds for batch in batches.values()))
        self.played, self._size = stop, max(1, min(4 * self._size, int(self._size * _STRETCH / seconds)))
        return self.is_over or (self.played > 1 and clock.now() > self._shown_at + _BETWEEN_FRAMES)

    def change(self) -> Change[Records]:
        sides = []
        for side, batches in self._batches.items():
            match = self.match(side)
            sides.append(
                records := Records(match, seat_names(one_a_seat(match.game, self.trial.bots)), batches, self.played)
            )
            records.z = stats.anytime_z(self.played) if self.played < self.trial.games else stats.Z
        change = Change(*sides)
        if any(isinstance(find_bot(self.game, bot), KeptBot) for bot in one_a_seat(self.game, self.trial.bots)):
            change.remarks.append(
                "The learned bots have not adapted to this change. They play as they did under the rules that were sent."
            )
        return change

    def frame(self, chart: str) -> dict[str, Any]:
        progress = None if self.is_over else self.played / self.trial.games
        if self.played < 2:
            return {
                "verdict": [],
                "empty": "Stopped." if self.is_over else "Playing the first games…",
                "progress": progress,
            }
        charts = (change := self.change()).charts()
        chosen = chart if chart in charts else next(iter(charts))
        frame = {
            "verdict": verdict_frame(change.found()),
            "charts": [[name, capital(spoken(name))] for name in charts],
            "minor": minor_charts(list(charts), change.metrics),
            "chart": chosen,
            "figures": {chosen: figure_data(charts[chosen]())},
            "table": change.in_words(),
            "progress": progress,
        }
        self._shown_at = clock.now()
        return frame


class ComparingPageTable(PageTable):
    """Messages with "to": "result" are the comparison's."""

    def __init__(self, packed: dict[str, Any], seed: int, reader: str) -> None:
        game, seats, learned, self._trial, pictures = unpacking.value_of(packed["table"])
        photos.carried.update(pictures)
        self._comparison: LiveComparison | None = None
        self._chart = ""
        super().__init__(game, seats, learned, packed["questions"], seed, reader, packed.get("code", ""))

    def _compared(self) -> LiveComparison | None:
        game = self.host.rules or self._sent
        if game in (self._trial.baseline, self._sent):  # The page holds the sender's own comparison already.
            self._comparison = None
        elif self._comparison is None or self._comparison.game != game:
            self._comparison = LiveComparison(self._trial, game)
        return self._comparison

    def answer(self, text: str) -> str:
        if (message := json.loads(text)).get("to") != "result":
            return super().answer(text)
        before, reply = self._comparison, dict[str, Any]()
        if (comparison := self._compared()) is None:
            return json.dumps({"result": {"frame": None, "error": ""}})
        self._chart = message.get("name", self._chart)
        comparison.is_stopped |= message["do"] == "stop"
        try:
            if (
                message["do"] != "more"
                or comparison is not before
                or (not comparison.is_over and comparison.play_a_stretch())
            ):
                reply = {"frame": comparison.frame(self._chart), "error": ""}
        except Exception as failure:
            comparison.is_stopped, reply = True, {"frame": {"verdict": [], "progress": None}, "error": explain(failure)}
        return json.dumps({"result": reply | {"more": not comparison.is_over}})

    def on_open(self, game: int, side: str) -> None:
        if comparison := self._compared():
            play = replay(comparison.match(side), game)[0]
            play.credit(seat_names(one_a_seat(play.game, self._trial.bots)))
            self.show(
                play,
                f"This is game {game} of {game_in_words(play.game)}, played by bots. Drag the timeline to go through it.",
            )


def open_table(text: str, seed: int, reader: str, records: str) -> PageTable:
    packed = json.loads(text)
    unpacking.define(packed["steps"])
    table = ComparingPageTable(packed, seed, reader)
    if json.loads(records):
        table.catch_up(records)
    return table
