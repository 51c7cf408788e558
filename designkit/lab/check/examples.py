"""Saved games kept as examples, played again by today's code."""

import warnings
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from designkit.base.errors import FileError, IllegalMoveError, explain
from designkit.base.files import MOST_MEGABYTES, PathLike, read_bytes, user_path
from designkit.base.words import counted
from designkit.play.playthrough import Playthrough, Position
from designkit.play.poke import rule_changes
from designkit.play.poke_log import changes_between
from designkit.play.saved import playthrough_in, read_json
from designkit.play.saving import FORMAT
from designkit.results.findings import Finding, Verdict, findings_of
from designkit.rules.flow import whereabouts
from designkit.rules.game import Game
from designkit.rules.secrets import differing, seat_fields
from designkit.rules.state import fields_in


class Example(NamedTuple):
    """`then` and `now` stand at the first position that differs. `difference` says how, or is empty if none does."""

    file: str
    difference: str = ""
    then: Playthrough | None = None
    now: Playthrough | None = None


def _take_again(now: Playthrough, step: Position, parent: Position, fields: list[str]) -> None:
    if step.kind == "move":
        now.step(step.move)
    elif step.kind == "force":
        now.force(*step.forced, patient=step.patient)
    elif step.kind == "rules":
        old, new = parent.game.rule_values(), step.game.rule_values()
        now.change_rules(**{name: value for name, value in new.items() if value != old.get(name)})
    else:
        changed = [name for name in differing(fields_in(step.state), fields_in(parent.state)) if name in fields]
        now.poke(**{name: getattr(step.state, name) for name in changed or ["seat"]})


def _where(step: Position) -> str:
    return f'at "{step.label.told_to(None)}" on turn {step.parent.state.turn}' if step.parent else "at set-up"


def _replayed(file: str, then: Playthrough, saved_fields: list[str], game: Game | None) -> Example:
    """Every branch, nearest to set-up first. A field that the state has since gained or lost is no difference."""
    saved = then.positions[0].game
    rules = saved if game is None else game.but(players=saved.players) if "players" in game.rules else game
    other_rules = f" It was saved with {rule_changes(rules, saved)}." * (rules != saved)
    now, twins = Playthrough(rules, then.seed, number=then.number, max_turns=then.max_turns), {0: 0}
    fields, depths = [name for name in fields_in(now.state) if name in saved_fields], {0: 0}
    for step in then.positions[1:]:
        depths[step.id] = depths[step.parent.id] + 1  # type: ignore[union-attr]
    for step in sorted(then.positions, key=lambda step: depths[step.id]):
        try:
            if step.parent:
                _take_again(now.go_to(twins[step.parent.id]), step, step.parent, fields)
        except IllegalMoveError:
            how = "that move is no longer on offer."
        except Exception as error:
            how = f"it now fails. {explain(error)}"
        else:
            twins[step.id], old, new = now.here.id, fields_in(step.state), fields_in(now.state)
            if not (names := [name for name in differing(new, old) if name in fields]):
                continue
            how = f"the order of play is another. It stood at {whereabouts(step.state)}, and now at {whereabouts(now.state)}."
            if own := [name for name in names if name not in getattr(step.state, "_FLOW", ())]:
                how = f"today's rules change {changes_between(old, new, own, seat_fields(rules, now.state))}."
        return Example(file, f"{file} first differs {_where(step)}: {how}{other_rules}", then.go_to(step), now)
    return Example(file, "", then, now)


def _example(path: Path, name: str, game: Game | type[Game] | None) -> Example | None:
    """None for a file that is something else."""
    try:
        data = read_json(name, content := read_bytes(path, MOST_MEGABYTES))
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            return None
        with warnings.catch_warnings(action="ignore"):  # Of fields and rules that the game has gained since.
            then = playthrough_in(name, content, type(game) if isinstance(game, Game) else game)
        fields = list(data["positions"][0]["state"]["fields"])
        return _replayed(name, then, fields, game if isinstance(game, Game) else None)
    except Exception as error:
        is_the_files = isinstance(error, FileError)
        return Example(name, str(error) if is_the_files else f"{name} now fails at set-up. {explain(error)}")


def _board(play: Playthrough | None) -> str:
    """As an image, so that nothing in a saved file can run."""
    try:
        picture = b64encode(str(play.picture() if play else "").encode()).decode()
    except Exception as error:  # Today's board may not be able to draw an old position.
        return escape(explain(error))
    return f'<img style="max-width:100%" alt="The board" src="data:image/svg+xml;base64,{picture}">'


class Examples(Verdict):
    """What `check_examples` returns. It is true if every example still plays alike.

    `table` has each file and its difference. `differing` has those that differ, each with the playthroughs `then` and `now`.
    """

    def __init__(self, examples: list[Example]) -> None:
        self.table = pd.DataFrame([each[:2] for each in examples], columns=["file", "difference"])
        self.differing = [each for each in examples if each.difference]

    def found(self) -> list[Finding]:
        total, changed = len(self.table), len(self.differing)
        answer = f"{changed:,} of {counted(total, 'example')} no longer play{'s' * (changed == 1)} as saved."
        same = "The example still plays as saved." if total == 1 else f"All {total:,} examples still play as saved."
        return findings_of(answer if changed else same, *(each.difference for each in self.differing))

    def __bool__(self) -> bool:
        return not self.differing

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        first = next((each for each in self.differing if each.then and each.now), None)
        boards = (
            [
                f'<figure style="flex:1 1 22em;margin:0"><figcaption>{escape(first.file)}, {when}</figcaption>'
                f"{_board(play)}</figure>"
                for when, play in (("as saved", first.then), ("today", first.now))
            ]
            if first
            else []
        )
        return f'{self.verdict_html()}<div style="display:flex;flex-wrap:wrap;gap:1em">{"".join(boards)}</div>'


def check_examples(folder: PathLike, game: Game | type[Game] | None = None) -> Examples:
    """Plays the saved games in a `folder` again, and shows the first position in each that is no longer the same.

    Each is played by today's code, with the rule values that it was saved with. Given a `game`, it is played with that
    game's values and tables, and its own number of seats.
    """
    home = user_path(folder)
    if not home.exists():
        raise FileError(f"There is no folder {folder}. Save a game into it first, with play.save(...).")
    paths = [home] if home.is_file() else sorted(each for each in home.glob("*") if each.suffix.lower() == ".json")
    if not (examples := [found for path in paths if (found := _example(path, path.name, game))]):
        raise FileError(f"{folder} has no saved games. Save one there with play.save(...), or with Save at the table.")
    return Examples(examples)
