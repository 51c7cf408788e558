"""Every variant that was tried, with its name, its note and its main figures; and its file."""

import contextlib
import math
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from designkit.base.errors import DesignkitError, FileError, SettingError, suggest
from designkit.base.files import MEGABYTE, MOST_MEGABYTES, PathLike, require_ending, write_atomically
from designkit.base.words import capital, counted, spoken
from designkit.draw.plots import Plot, Series
from designkit.files.variant_file import Rows, as_text, line, parsed, rule_lines, rules_in, saved_rule, saved_rules
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.play.saved import opening_file
from designkit.play.variants import find_game, game_from
from designkit.results.figures import figure
from designkit.results.findings import Finding, findings_of
from designkit.rules.game import Game
from designkit.rules.naming import changes_in

FORMAT, VERSION = "designkit history", 3
_FACTS = ("name", "note", "change", "bots", "games", "at_default", "superseded")
_PARTS = ("rules", "tables", "figures", "shares")
_KEYS = _FACTS + _PARTS
_MOST_FIGURES, _MAIN = 30, 3
Figure = tuple[float, float, float]
"""A mean, and the ends of its interval."""


@dataclass(eq=False)
class Entry:
    game: Game | None
    """None if the game's class no longer takes these rules. They are kept all the same."""
    rules: dict[str, Any]
    change: str
    """How it differs from the default, in words."""
    name: str = ""
    note: str = ""
    bots: str = ""
    games: int = 0
    figures: dict[str, Figure] = field(default_factory=dict)
    shares: dict[str, Figure] = field(default_factory=dict)
    at_default: list[str] = field(default_factory=list)
    """Its rules that were at their defaults. The game may drop one of these, and still take the variant."""
    superseded: bool = False
    """Whether the same rules have since given other figures, which a later entry holds."""

    is_old: bool = False
    """Whether its figures were read from a file, and so may be of other code."""

    @property
    def source(self) -> str:
        return self.bots + ", from an earlier time" * self.is_old

    @classmethod
    def of(cls, game: Game) -> "Entry":
        """It holds the defaults too, since the designer will edit those. A table that we ship is left out."""
        changed = changes_in(game)
        rules = saved_rules(game)
        for name, value in game.rule_values().items():
            if name not in rules and not (game.rules[name].read and getattr(value, "file", None)):
                with contextlib.suppress(FileError):  # No file can hold a function.
                    rules[name] = saved_rule(game, name)
        return cls(game, rules, _change(game), at_default=[name for name in rules if name not in changed])

    def is_of(self, other: "Entry") -> bool:
        """Whether they are one row of a history."""
        if self.superseded or other.superseded:
            return self.rules == other.rules and self.measures == other.measures
        return self.game == other.game if other.game else self.rules == other.rules

    def contradicts(self, other: "Entry") -> bool:
        """The same games give the same figures, and more games give near ones, unless the code has changed."""
        both = [(ends, other.measures[name]) for name, ends in self.measures.items() if name in other.measures]
        return self.bots == other.bots and any(
            a[0] != b[0] if self.games == other.games else a[1] > b[2] or b[1] > a[2] for a, b in both
        )

    def measure(self, runs: Runs) -> None:
        self.bots, self.games, self.figures, self.shares = runs.lineup, len(runs), {}, {}
        for metric in runs.metrics[:_MOST_FIGURES]:
            mean, low, high = (float(f"{each:.5g}") for each in runs.estimate(metric)[:3])
            if math.isfinite(mean + low + high):
                (self.shares if runs.measures[metric][1] else self.figures)[str(metric)] = mean, low, high

    @property
    def measures(self) -> dict[str, Figure]:
        return self.figures | self.shares


def _change(game: Game) -> str:
    return ", ".join(changes_in(game).values()) or "the default rules"


class History(Result):
    """`history[0]` is the first variant that was tried, and `history["Roomy"]` the one of that name."""

    def __init__(self, kind: str, entries: list[Entry] | None = None) -> None:
        self.kind, self.entries = kind, entries or []

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, which: int | str) -> Game:
        names = {entry.name: entry for entry in self.entries if entry.name}
        if isinstance(which, str) and which not in names:
            raise SettingError(f'No variant is named "{which}". {suggest(which, names)}')
        entry = names[which] if isinstance(which, str) else self.entries[which]
        if entry.game is None:
            raise SettingError(f"{self.kind} no longer takes the rules of that variant, which were {entry.change}.")
        return entry.game

    def entry(self, game: Game) -> Entry:
        """Its own, which is added if it is new."""
        if not (found := next((each for each in self.entries if each.game == game and not each.superseded), None)):
            self.entries.append(found := Entry.of(game))
        return found

    def measure(self, runs: Runs) -> None:
        """A run that was cut short does not take the place of a longer one, and figures of earlier code keep their row."""
        entry = self.entry(runs.game)
        if len(runs) < min(entry.games, runs.job.wanted) and entry.bots == runs.lineup:
            return
        new = replace(Entry.of(runs.game), name=entry.name) if entry.is_old else entry
        new.measure(runs)
        if entry.is_old and entry.contradicts(new):
            entry.superseded = True
            self.entries.append(new)
        else:
            vars(entry).update(vars(new), note=entry.note)

    def add(self, other: "History") -> None:
        """Where both have a variant, no name or note of either is lost."""
        for entry in other.entries:
            own = next((each for each in self.entries if each.is_of(entry)), None)
            if own is None:
                self.entries.append(replace(entry, is_old=True))
                continue
            renamed = f"Also named {entry.name}." if own.name and entry.name not in ("", own.name) else ""
            notes = [own.note, *(words for words in (entry.note, renamed) if words not in own.note)]
            own.name, own.note = own.name or entry.name, " ".join(filter(None, notes))
            if not own.games:
                own.is_old = True
                own.bots, own.games, own.figures, own.shares = entry.bots, entry.games, entry.figures, entry.shares

    @property
    def metrics(self) -> list[str]:
        """Those that moved most, for the width of their intervals, first."""

        def movement(metric: str) -> float:
            known = [entry.measures[metric] for entry in self.entries if metric in entry.measures]
            means, width = [mean for mean, _, _ in known], max(high - low for _, low, high in known)
            return min(4, (max(means) - min(means)) / (width or 1e-9)) // 2

        names = dict.fromkeys(name for entry in self.entries for name in entry.measures)
        return sorted(names, key=lambda name: (-movement(name), name not in ("turns", "Seat 1 wins", "score")))

    def said(self, entry: Entry, metric: str) -> str:
        return figure(entry.measures[metric][0], metric in entry.shares) if metric in entry.measures else ""

    @property
    def has_many_sources(self) -> bool:
        """Whether its figures are from different bots or times, and so do not all compare."""
        return len({entry.source for entry in self.entries if entry.games}) > 1

    @property
    def main_metrics(self) -> list[str]:
        return self.metrics[:_MAIN]

    @property
    def table(self) -> pd.DataFrame:
        """A row a variant: name, change, note, bots, games, and each metric's mean."""
        facts = ("name", "change", "note", "bots", "games")
        rows = [{name: mean for name, (mean, _, _) in entry.measures.items()} for entry in self.entries]
        basics = pd.DataFrame([[getattr(entry, name) for name in facts] for entry in self.entries], columns=facts)
        return basics.join(pd.DataFrame(rows).rename(columns={name: f"{name} (yours)" for name in facts}))

    def readable(self) -> pd.DataFrame:
        main = self.main_metrics
        rows = [
            (at, each.name, each.change, *(self.said(each, name) for name in main), each.source, each.note)
            for at, each in enumerate(self.entries, 1)
        ]
        heads = ["", "Name", "Rules", *(capital(spoken(name)) for name in main), "Played by", "Note"]
        return pd.DataFrame(rows, columns=heads)

    def found(self) -> list[Finding]:
        return findings_of(
            f"{counted(len(self), 'variant')} of {self.kind}."
            + " Compare only those that were played by the same bots." * self.has_many_sources
        )

    def _course(self, metric: str) -> Plot:
        known = [(at, entry) for at, entry in enumerate(self.entries, 1) if metric in entry.measures]
        series = []
        for bots in dict.fromkeys(entry.source for _, entry in known):
            places, entries = zip(*((at, entry) for at, entry in known if entry.source == bots), strict=True)
            mean, low, high = zip(*(entry.measures[metric] for entry in entries), strict=True)
            notes = [f"{entry.name or entry.change}, in {counted(entry.games, 'game')}" for entry in entries]
            series.append(Series(bots, places, mean, low, high, notes=notes, sides=[str(at - 1) for at in places]))
        alike = [(at, entry) for at, entry in known if entry.source == known[-1][1].source]
        (start, first), (end, last), name = alike[0], alike[-1], capital(spoken(metric))
        title = (
            f"{name}: {self.said(first, metric)} in variant {start}"
            + f", and {self.said(last, metric)} in variant {end}" * (end > start)
        )
        subtitle = (
            f"With {first.source}"
            if len(series) == 1
            else "Compare only points on the same line. The others had different bots, or were played before the cell was run again"
        )
        return Plot(title, subtitle, "lines", series, "Variant, in the order tried", name, metric in first.shares)

    def charts(self) -> Charts:
        charts: Charts = {metric: partial(self._course, metric) for metric in self.metrics}
        return charts or {"turns": lambda: Plot("No variant has been measured yet")}

    def as_text(self) -> str:
        lines = [line("format", FORMAT), line("version", VERSION), line("game", self.kind)]
        for entry in self.entries:
            rules, tables = rule_lines(entry.rules)
            facts = [line(key, value) for key in _FACTS if (value := getattr(entry, key))]
            figures, shares = (
                [line(name, list(ends)) for name, ends in each.items()] for each in (entry.figures, entry.shares)
            )
            lines += ["", "[[variant]]", *facts]
            for title, part in zip(_PARTS, (rules, tables, figures, shares), strict=True):
                lines += [f"[variant.{title}]", *part] * bool(part)
        return as_text(lines)

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes TOML, a line for each fact, that `dk.load` opens again."""
        require_ending(path, "A history", ".toml", ".txt")
        if len(content := self.as_text().encode()) > MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"This history would take more than {MOST_MEGABYTES} MB, and could not be opened again.")
        return write_atomically(path, content, overwrite)


def _entry(data: dict[str, Any], kind: type[Game], place: int) -> Entry:
    for key in data.keys() - set(_KEYS):
        raise FileError(f'variant {place} has "{key}", which is no part of a history. {suggest(key, _KEYS)}')
    rules, game, at_default = rules_in(data), None, list(map(str, data.get("at_default", ())))
    needed = {name: value for name, value in rules.items() if name in kind.rules or name not in at_default}
    with contextlib.suppress(DesignkitError):
        game = game_from(
            {"rules": {name: list(value) if isinstance(value, Rows) else value for name, value in needed.items()}},
            kind,
            True,
        )
    name, note, change, bots = (str(data.get(key, "")) for key in _FACTS[:4])
    figures, shares = (
        {str(name): (float(a), float(b), float(c)) for name, (a, b, c) in data.get(key, {}).items()}
        for key in _PARTS[2:]
    )
    change, games, superseded = (
        _change(game) if game else change,
        int(data.get("games", 0)),
        bool(data.get("superseded")),
    )
    return Entry(game, rules, change, name, note, bots, games, figures, shares, at_default, superseded, superseded)


def load_history(path: PathLike, kind: type[Game] | None = None) -> History:
    data = parsed(path, FORMAT, VERSION)
    with opening_file(path):
        for key in data.keys() - {"format", "version", "game", "variant"}:
            raise FileError(f'a history has no "{key}". Each entry goes under [[variant]].')
        kind = kind or find_game(str(data["game"]))
        entries = [{key.casefold(): value for key, value in each.items()} for each in data.get("variant", [])]
        return History(str(data["game"]), [_entry(each, kind, at) for at, each in enumerate(entries, 1)])
