"""The playtests that have come home, by version of the rules, beside the same game played by bots."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

import designkit.games  # noqa: F401 - defines the shipped games, so that their files open anywhere
from designkit import stats
from designkit.core.errors import DesignkitError, FileError, SettingError
from designkit.core.files import PathLike, user_path
from designkit.core.game import Game
from designkit.core.words import counted, listed, number, percent
from designkit.draw.plots import Plot
from designkit.lab import people
from designkit.lab.competence import best_quick_bot
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.simulate import simulate
from designkit.play.playtest import Sitting, load_playtest
from designkit.play.playthrough import Playthrough
from designkit.tally import charts as run_charts
from designkit.tally.figures import span

_HANDFUL, _BOTS_GAMES, _LONGEST_THOUGHT = 20, 200, 600
FINISHED = "finished"


def _rules_of(sitting: Sitting) -> Game:
    return sitting.line[-1].game


def _status(sitting: Sitting) -> str:
    line = sitting.line
    if any(step.kind != "move" for step in line[1:]):
        return "poked, or its rules changed in play"
    seats = sitting.play.seating.seats if sitting.play.seating else ()
    theirs = [step for step in line[1:] if "human" in seats[step.label.seat or 0 :][:1]]
    if (
        sitting.seconds
        and 2 * sum(step.id in sitting.seconds for step in theirs) < max(1, len(theirs))
        and line[-1].state.outcome
    ):
        return "played by bots"
    return FINISHED if line[-1].state.outcome and len(line) > 1 else "unfinished"


class Playtests(Result):
    """What `playtests` returns. `games` and `seats` are as for a run: the finished games under `rules`, and no others.

    `versions` has each set of rules that was played, by name; `left_out` says why a file was not read.
    """

    def __init__(self, sittings: Sequence[Sitting], rules: Game, left_out: Mapping[str, str]) -> None:
        self.rules, self.left_out = rules, dict(left_out)
        self._counted = [each for each in sittings if _rules_of(each) == rules and _status(each) == FINISHED]
        self.sittings = [*self._counted, *(each for each in sittings if all(each is not one for one in self._counted))]
        self.runs = people.People(rules, self._counted) if self._counted else None

    @cached_property
    def versions(self) -> dict[str, "Playtests"]:
        played = dict.fromkeys(map(_rules_of, self.sittings))
        return {
            str(rules): Playtests([each for each in self.sittings if _rules_of(each) == rules], rules, {})
            for rules in played
        }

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
                str(_rules_of(each)),
                _status(each),
                each.line[-1].state.turn,
                len(each.play.branches) > 1,
                sum(min(_LONGEST_THOUGHT, seconds) for seconds in each.seconds.values()) / 60
                if each.seconds
                else np.nan,
            )
            for each in self.sittings
        ]
        return pd.DataFrame(rows, columns=["player", "rules", "status", "turns", "taken_back", "minutes"]).rename_axis(
            "game"
        )

    @cached_property
    def notes(self) -> pd.DataFrame:
        """Of every version: game, position, turn, player and note. `replay(game, position)` opens one."""
        rows = [
            (at, step.id, step.state.turn, each.player, step.note)
            for at, each in enumerate(self.sittings)
            for step in each.play.positions
            if step.note
        ]
        return pd.DataFrame(rows, columns=["game", "position", "turn", "player", "note"])

    @cached_property
    def answers(self) -> pd.DataFrame:
        rows = [(at, each.player, *answer) for at, each in enumerate(self.sittings) for answer in each.answers.items()]
        return pd.DataFrame(rows, columns=["game", "player", "question", "answer"])

    @property
    def _choices(self) -> list[people.Choice]:
        return [
            (at, step)
            for at, each in enumerate(self.sittings)
            if _rules_of(each) == self.rules
            for step in each.choices
            if step.game == self.rules and not step.joined
        ]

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
            self._choices,
            [bot for bot in dict.fromkeys([*self.rules.bots(), self.bots.bots[0], "greedy"]) if bot != "random"],
        )

    def costly_moves(self, games: int = 200, progress: bool = True) -> pd.DataFrame:
        """Up to 30 moves that the bot would not have made, each with the chance that it `lost`, or score, if bots play on.

        The intervals allow for how many were tried.
        """
        return people.costly_moves(self._choices, self.bots.bots[0], games, progress)

    def replay(self, game: int, position: int | None = None) -> Playthrough:
        if game not in range(len(self.sittings)):
            raise SettingError(f"There is no game {game}. They are numbered 0 to {len(self.sittings) - 1}.")
        play = self.sittings[game].play.copy()
        return play if position is None else play.go_to(int(position))

    def open(self, game: int, side: str = "") -> Playthrough:
        return self.bots.replay(game) if side == "a" else self.replay(game)

    def _beside_bots(self, runs: Runs) -> list[str]:
        turns, seats = runs.estimate("turns"), runs.seats
        interval = f" ({span(turns, False)})" * (len(runs) > 2)
        lines = [
            f"People's games took {number(turns.value)} turns{interval}, "
            f"and those of {self.bots.lineup} {number(self.bots.estimate('turns').value)}."
        ]
        is_person = seats.bot == "human"
        mixed = seats[is_person & (~is_person).groupby(seats.game).transform("any")]
        if len(mixed) and not runs.is_together:
            won = stats.share(mixed.groupby("game").won.mean().to_numpy())
            lines.append(
                f"Against bots, a person won {percent(won.value)} ({span(won, True)}) "
                f"of {counted(mixed.game.nunique(), 'game')}; a fair share is {percent(1 / runs.game.players)}."
            )
        return lines

    def _most_like(self) -> list[str]:
        if len(table := self.likeness) < 2:
            return []
        (first, same, low, _, choices), (second, _, _, high, _) = table[:2].itertuples()
        games = counted(len({game for game, _ in self._choices}), "game")
        doubt = f", though {second} may be as near" * (low <= high)
        return [
            f"People chose most like {first}, at {percent(same)} of {counted(choices, 'choice')} from {games}{doubt}."
        ]

    @cached_property
    def _why_no_bots(self) -> str:
        """The code may have moved on since the page was sent, as when a column is renamed."""
        try:
            _ = self.bots, self.likeness
        except Exception as error:
            return f"{str(error).strip().splitlines()[-1] if str(error).strip() else type(error).__name__}. Has the game changed since?"
        return ""

    @property
    def verdict(self) -> str:
        statuses = Counter(
            _status(each) if _rules_of(each) == self.rules else f"under {_rules_of(each)}" for each in self.sittings
        )
        lines = [
            f"{counted(statuses.pop(FINISHED, 0), 'finished game')} of {self.rules}, and {counted(len(self.notes), 'note')} in all."
        ]
        if self._why_no_bots:
            lines.append(
                f"They are not set beside bots, which fail under the rules that were sent: {self._why_no_bots}"
            )
        else:
            lines += [*(self._beside_bots(self.runs) if self.runs else []), *self._most_like()]
        if 0 < len(self._counted) < _HANDFUL:
            lines.append("So few games can show what is unclear or dull, but not whether the game is balanced.")
        if undone := int(self.table.taken_back[: len(self._counted)].sum()):
            lines.append(f"Moves were taken back in {counted(undone, 'game')}, which flatters the player.")
        lines += [f"Kept apart: {listed(f'{count} {status}' for status, count in statuses.items())}."] * bool(statuses)
        return "\n".join([*lines, *(f"Not read: {reason}" for reason in self.left_out.values())])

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


def playtests(folder: PathLike, rules: Game | None = None) -> Playtests:
    """Reads the files that players sent back: a folder of them, or one. `rules` are by default those that were played most.

    A game that was sent twice counts once, and a file that cannot be read is named. No code is run from them.
    `folder` is where they are.
    """
    source, left_out, found = user_path(folder), {}, dict[str, Sitting]()
    if not source.exists():
        raise FileError(f"There is no folder {folder}.")
    files = (
        [file for file in source.rglob("*") if file.suffix.lower() in (".json", ".txt") and file.is_file()]
        if source.is_dir()
        else [source]
    )
    for file in sorted(files, key=lambda file: (file.stat().st_mtime, file.name)):
        if any(part.startswith(".") for part in file.relative_to(source).parts):
            continue
        try:
            sittings = load_playtest(file)
        except DesignkitError as error:
            left_out[file.name] = str(error).replace(str(file), file.name)
            continue
        for each in sittings:
            found[each.id] = max(
                each, found.get(each.id, each), key=lambda one: (len(one.play.positions), len(one.answers))
            )
    if not found:
        raise FileError(" ".join([f"{folder} holds no playtest that can be read.", *left_out.values()]))
    sittings = list(found.values())
    played = Counter(_rules_of(each) for each in sittings if _status(each) == FINISHED) or Counter(
        map(_rules_of, sittings)
    )
    return Playtests(sittings, rules or played.most_common(1)[0][0], left_out)
