"""The playtests that have come home, by version of the rules, beside the same game played by bots."""

import contextlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

import designkit.games  # noqa: F401 - defines the shipped games, so that their files open anywhere
from designkit.base.errors import FileError, SettingError
from designkit.base.files import PathLike, user_path
from designkit.base.words import counted, number, percent
from designkit.draw.plots import Plot
from designkit.engine.rules_code import code_digest
from designkit.lab.players import people
from designkit.lab.players.competence import best_quick_bot
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.variants.simulate import simulate
from designkit.play.outgoing import name_in_play
from designkit.play.playtest import FINISHED, Sitting, load_playtest, plays_alike
from designkit.play.playthrough import HUMAN, Playthrough
from designkit.play.variants import same_rules
from designkit.results import charts as run_charts
from designkit.results.figures import span, with_span
from designkit.results.findings import Finding, findings_of
from designkit.rules.game import Game

_HANDFUL, _BOTS_GAMES, _LONGEST_THOUGHT = 20, 200, 600


class Version(NamedTuple):
    """Games are counted together only if they have the same one."""

    rules: Game
    refused: str = ""
    code: str = ""
    """Empty for today's."""

    @property
    def is_todays(self) -> bool:
        return not (self.refused or self.code)

    @property
    def _differences(self) -> str:
        refused = f" with {self.refused}, which it no longer takes" * bool(self.refused)
        return f" with other code ({self.code})" * bool(self.code) + refused

    @property
    def in_words(self) -> str:
        return name_in_play(self.rules, in_words=True) + self._differences

    def __str__(self) -> str:
        return name_in_play(self.rules) + self._differences


Played = tuple[Version, Sitting]


def _measured(rules: Game, sittings: Sequence[Sitting]) -> people.People:
    runs = people.People(rules, sittings)
    _ = runs.games, runs.seats
    return runs


class Playtests(Result):
    """What `playtests` returns. `games` and `seats` are as for a run: the finished games under `rules`, and no others.

    `versions` has each set of rules and code that was played, by name; `left_out` says why a file was not read.
    """

    def __init__(self, played: Sequence[Played], version: Version, left_out: Mapping[str, str]) -> None:
        self.rules, self.left_out, self._version = version.rules, dict(left_out), version
        self._played = sorted(played, key=lambda each: (each[0], each[1].status) != (version, FINISHED))
        self.sittings = [sitting for _, sitting in self._played]
        self._counted = [each for its, each in self._played if (its, each.status) == (version, FINISHED)]
        self.runs: people.People | None = None
        with contextlib.suppress(*[] if version.is_todays else [Exception]):  # Today's metrics may not fit its states.
            self.runs = _measured(self.rules, self._counted) if self._counted else None

    @cached_property
    def versions(self) -> dict[str, "Playtests"]:
        return {
            str(version): Playtests([each for each in self._played if each[0] == version], version, {})
            for version in dict(self._played)
        }

    @property
    def _deals(self) -> list[tuple[int, Sitting]]:
        """Each once, with its first game's number: one that was finished under two sets of rules is two games."""
        return sorted({each.id: (at, each) for at, each in reversed(list(enumerate(self.sittings)))}.values())

    @property
    def games(self) -> pd.DataFrame:
        return self.runs.games if self.runs else pd.DataFrame(columns=["game", "turns", "ending", "winner"])

    @property
    def seats(self) -> pd.DataFrame:
        return self.runs.seats if self.runs else pd.DataFrame(columns=["game", "seat", "bot", "score", "won"])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every game that came back: player, rules, status, turns, whether a move was `taken_back` for another, and minutes of thought."""
        rows = [
            (
                each.player,
                str(version),
                each.status,
                each.line[-2 if each.line[-1].state.outcome and len(each.line) > 1 else -1].state.turn,
                len(each.play.branches) > 1,
                sum(min(_LONGEST_THOUGHT, seconds) for seconds in each.seconds.values()) / 60
                if each.seconds
                else np.nan,
            )
            for version, each in self._played
        ]
        return pd.DataFrame(rows, columns=["player", "rules", "status", "turns", "taken_back", "minutes"]).rename_axis(
            "game"
        )

    @cached_property
    def notes(self) -> pd.DataFrame:
        """Of every version: game, position, turn, player and note. `replay(game, position)` opens one."""
        rows = [
            (at, step.id, step.state.turn, each.player_at(seat), note)
            for at, each in self._deals
            for step in each.play.positions
            for seat, note in step.notes.items()
        ]
        return pd.DataFrame(rows, columns=["game", "position", "turn", "player", "note"])

    @cached_property
    def answers(self) -> pd.DataFrame:
        rows = [(at, *answer) for at, each in self._deals for answer in each.all_answers]
        return pd.DataFrame(rows, columns=["game", "player", "question", "answer"])

    @property
    def _choices(self) -> list[people.Choice]:
        ours = {each.id for version, each in self._played if version == self._version}
        return [
            (at, step)
            for at, each in self._deals
            if each.id in ours
            for step in each.choices
            if (step.game, each.refused.get(step.id, "")) == self._version[:2] and not step.joined
        ]

    @property
    def _choosers(self) -> list[str]:
        return [self.sittings[game].person_at(step.label.seat) for game, step in self._choices]

    @cached_property
    def pauses(self) -> pd.DataFrame:
        """Where people thought longest: game, position, turn, seconds, and the move that they then made."""
        rows = [
            (at, step.parent.id, step.parent.state.turn, self.sittings[at].seconds[step.id], step.label.text)
            for at, step in self._choices
            if step.parent and step.id in self.sittings[at].seconds
        ]
        return pd.DataFrame(rows, columns=["game", "position", "turn", "seconds", "move"]).sort_values(
            "seconds", ascending=False, ignore_index=True
        )

    @cached_property
    def bots(self) -> Runs:
        """The same rules, played by the best bot that is quick enough."""
        return simulate(self.rules, _BOTS_GAMES, best_quick_bot(self.rules), progress=False)

    @cached_property
    def likeness(self) -> pd.DataFrame:
        """By bot: how often it makes the `same` move as a person did, with `low` and `high`."""
        return people.likeness(
            [(at, step) for at, (_, step) in enumerate(self._choices)],
            [bot for bot in dict.fromkeys([*self.rules.bots(), self.bots.bots[0], "greedy"]) if bot != "random"],
            self._choosers,
        )

    def costly_moves(self, games: int = 200, progress: bool = True) -> pd.DataFrame:
        """Up to 30 moves that the bot would not have made, each with the chance that it `lost`, or score, if bots play on.

        The intervals allow for how many were tried.
        """
        return people.costly_moves(self._choices, self.bots.bots[0], games, progress)

    def replay(self, game: int, position: int | None = None) -> Playthrough:
        if game not in range(len(self.sittings)):
            raise SettingError(f"There is no game {game}. They are numbered 0 to {len(self.sittings) - 1}.")
        sitting = self.sittings[game]
        return sitting.play.copy().go_to(sitting.line[-1].id if position is None else int(position))

    def open(self, game: int, side: str = "") -> Playthrough:
        return self.bots.replay(game) if side == "a" else self.replay(game)

    def _beside_bots(self, runs: Runs) -> list[str]:
        turns, seats, persons = runs.estimate("turns"), runs.seats, [each.person for each in self._counted]
        interval = f" (probably {span(turns, False)})" * (len(set(persons)) > 2)
        lines = [
            f"Their games took {number(turns.value)} turns on average{interval}; "
            f"those of {self.bots.lineup} take {number(self.bots.estimate('turns').value)}."
        ]
        is_person = seats.bot == HUMAN
        mixed = seats[is_person & (~is_person).groupby(seats.game).transform("any")].groupby("game").won.mean()
        if len(mixed):
            won = people.by_people(mixed.to_numpy(), [persons[game] for game in mixed.index], True)
            fair = f"a fair share is {percent(runs.fair_share)}"
            if runs.is_together:
                fair = "all seats win or lose together"
            lines.append(f"In {counted(len(mixed), 'game')} against bots, a person won {with_span(won, True)}; {fair}.")
        return lines

    def _most_like(self) -> list[str]:
        if len(table := self.likeness) < 2:
            return []
        (first, same, low, _, choices), (second, _, _, high, _) = table[:2].itertuples()
        persons = counted(len(set(self._choosers)), "person", "people")
        doubt = f" It is too close to call between {first} and {second}." * (low <= high)
        return [
            f"The bot that plays most like them is {first}, which makes the same move in {percent(same)} of "
            f"{counted(choices, 'choice')} by {persons}.{doubt}"
        ]

    @cached_property
    def _why_no_bots(self) -> str:
        if not self._version.is_todays:
            return "would play today's game, and not the one that was sent."
        try:
            _ = self.bots, self.likeness
        except Exception as error:
            return f"fail under these rules: {_last_line(error)}"
        return ""

    def found(self) -> list[Finding]:
        statuses = Counter(
            each.status if its == self._version else f"played under {its.in_words}" for its, each in self._played
        )
        finished, notes = counted(statuses.pop(FINISHED, 0), "finished game"), counted(len(self.notes), "note")
        lines = [
            f"Players sent back {finished} of {self._version.in_words}{f', and {notes} in all' * bool(len(self.notes))}."
        ]
        if self._why_no_bots:
            lines.append(f"They are not set beside bots, which {self._why_no_bots}")
        else:
            lines += [*(self._beside_bots(self.runs) if self.runs else []), *self._most_like()]
        if 0 < len(self._counted) < _HANDFUL:
            lines.append("These are too few games to judge balance by, but they can show what is unclear or dull.")
        if self._version.is_todays and (unsure := sum(not each.code for each in self._counted)):
            lines.append(
                f"The code was not recorded for {counted(unsure, 'game')}, but the same moves give the same game today."
            )
        if undone := int(self.table.taken_back[: len(self._counted)].sum()):
            lines.append(f"Moves were taken back in {counted(undone, 'game')}, which flatters the player.")
        lines += [
            f"Games left out of these figures: {'; '.join(f'{count} {status}' for status, count in statuses.items())}."
        ] * bool(statuses)
        return findings_of(*lines, cautions=(f"Not read: {reason}" for reason in self.left_out.values()))

    def readable(self) -> pd.DataFrame:
        notes = [(row.game, row.player, f"Note at turn {row.turn}", row.note) for row in self.notes.itertuples()]
        return pd.DataFrame(
            [*notes, *self.answers.itertuples(index=False, name=None)],
            columns=["Game", "Player", "About", "Their words"],
        )

    def charts(self) -> Charts:
        if not self.runs:
            return {"turns": lambda: Plot("No game has been finished under these rules")}
        sides = {"": self.runs} if self._why_no_bots else {"a": self.bots, "b": self.runs}
        charts = run_charts.standard(sides, {side: runs.lineup for side, runs in sides.items()})
        if len({turns for runs in sides.values() for turns in runs.games.turns}) == 1:  # That chart is one block.
            first = "scores" if "scores" in charts else "wins" if "wins" in charts else "turns"
            return {first: charts.pop(first), **charts}
        return charts


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2] or type(error).__name__


def _version_of(sitting: Sitting, todays_code: Callable[[Game], str]) -> Version:
    """Where the code was not recorded, playing the moves again is the only evidence."""
    end = sitting.line[-1]
    version = Version(end.game, sitting.refused.get(end.id, ""))
    if sitting.code:
        return version if sitting.code == todays_code(end.game) else version._replace(code=sitting.code[:6])
    return version if version.refused or plays_alike(sitting.play, end) else version._replace(code="not recorded")


def _games_in(file: Path, todays_code: Callable[[Game], str]) -> dict[str, list[Played]]:
    """By deal. Each is measured here, so that damage is blamed on its file."""
    deals = {}
    for sitting in load_playtest(file):
        sitting.person = sitting.person or str(file)
        deals[sitting.id] = [(_version_of(each, todays_code), each) for each in sitting.games]
        for version, each in deals[sitting.id]:
            if version.is_todays and each.status == FINISHED:
                _measured(version.rules, [each])
    return deals


def _count_circles_as_one(sittings: Sequence[Sitting]) -> None:
    """Games that share a player are not independent, so all who are linked by a live table count as one person."""
    met = nx.Graph()
    for each in sittings:
        nx.add_path(met, list(map(each.person_at, each.names)))
    circles = {person: min(circle) for circle in nx.connected_components(met) for person in circle}
    for each in sittings:
        each.person = circles.get(each.person_at(min(each.names, default=None)), each.person)


def _fullness(deal: list[Played]) -> tuple[int, int]:
    sitting = deal[0][1]
    words = [
        sitting.player,
        *(words for *_, words in sitting.all_answers),
        *(step.note for step in sitting.play.positions),
    ]
    return len(sitting.play.positions), sum(map(len, words))


def playtests(folder: PathLike, rules: Game | None = None) -> Playtests:
    """Reads the files that players sent back: a folder of them, or one. `rules` are by default those that were played most.

    A game that was sent twice counts once, and a file that cannot be read is named. No code is run from them.
    Games that were played under other code are kept apart. `folder` is where they are.
    """
    source, left_out, found, todays_code = user_path(folder), {}, dict[str, list[Played]](), cache(code_digest)
    if not source.exists():
        raise FileError(f"There is no folder {folder}.")
    files = {source.name: source}
    if source.is_dir():
        named = {file.relative_to(source).as_posix(): file for file in source.rglob("*") if file.is_file()}
        files = {
            name: file
            for name, file in named.items()
            if file.suffix.lower() in (".json", ".txt") and "/." not in f"/{name}"
        }
    for name, file in sorted(files.items(), key=lambda each: (each[1].stat().st_mtime, each[0])):
        try:
            deals = _games_in(file, todays_code)
        except Exception as error:  # Whatever is wrong with one file, the rest are read.
            reason = _last_line(error).replace(str(file), name)
            left_out[name] = reason if name in reason else f"{name}: {reason}"
            continue
        found |= {key: max(deal, found.get(key, deal), key=_fullness) for key, deal in deals.items()}
    if not found:
        raise FileError(" ".join([f"{folder} holds no playtest that can be read.", *left_out.values()]))
    played = [each for deal in found.values() for each in deal]
    _count_circles_as_one([each for _, each in played])
    counts = Counter(its for its, each in played if each.status == FINISHED) or Counter(its for its, _ in played)
    most_played = max(counts, key=lambda version: (version.is_todays, counts[version]))
    if rules:  # A playtest has none of its tables' notes.
        alike = (its for its, _ in played if its.is_todays and same_rules(its.rules, rules))
        most_played = next(alike, Version(rules))
    return Playtests(played, most_played, left_out)
