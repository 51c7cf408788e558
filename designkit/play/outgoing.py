"""The part of a game's component tables that may leave the designer's computer.

A column goes if the cards show it or the rules read it, and a row if it is in play. The rules read what their code
names, and whatever else seeded games go differently without.
"""

import contextlib
import dataclasses
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import DesignkitError
from designkit.base.folders import as_file_name, without_folders
from designkit.base.words import counted, listed, spoken
from designkit.draw.decks import Deck, decks_of
from designkit.draw.maps import columns_on_maps
from designkit.draw.photos import is_a_picture
from designkit.draw.position import picture_of
from designkit.play.code_words import words_in_code
from designkit.play.codec import Decoder, encode
from designkit.rules.cell_rules import tables_of
from designkit.rules.chance import BITS
from designkit.rules.dealer import ScriptedDealer
from designkit.rules.game import Game, overrides
from designkit.rules.naming import change_in, changes_in, game_in_words, rule_in_words, usual_table
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer
from designkit.rules.state import State
from designkit.sheets.components import Components, folded

_SEEDS, _STEPS, _LOOK_EVERY, _FEW_VALUES = 4, 300, 50, 8
STAND_INS = {str: "-", int: 0, float: 0.0, bool: False}


class Withheld(NamedTuple):
    """What stays behind of one table."""

    columns: frozenset[str] = frozenset()
    blanked: frozenset[str] = frozenset()
    """Columns that must be there for the table to be read, though nothing asks what they hold."""
    rows: frozenset[int] = frozenset()

    def plus(self, other: "Withheld") -> "Withheld":
        return Withheld(self.columns | other.columns, self.blanked | other.blanked, self.rows | other.rows)


def _sent(cell: Any) -> Any:
    return without_folders(cell) if isinstance(cell, str) and is_a_picture(cell) else cell


def cut(table: Components, withheld: Withheld) -> Components:
    """A new table, which knows nothing of the sheet."""
    cells = tuple(
        tuple(
            STAND_INS.get(type(cell)) if column in withheld.blanked else _sent(cell)
            for column, cell in zip(table.header, row, strict=True)
        )
        for row in table.cells
    )
    rows = [row for row in range(len(table)) if row not in withheld.rows]
    return dataclasses.replace(table, cells=cells).only(set(table.header) - withheld.columns, rows)


def _settings(game: Game) -> Iterator[Game]:
    """It, and what a reader gets by moving one control."""
    yield game
    for name, rule in game.rules.items():
        values, now = rule.choices or (), getattr(game, name)
        if not values and rule.between and rule.is_whole:
            every = range(int(rule.between[0]), int(rule.between[1]) + 1)
            values = tuple(every) if len(every) <= _FEW_VALUES else (now - 1, now + 1)
        for value in values:
            if value != now:
                with contextlib.suppress(DesignkitError):
                    yield game.but(**{name: value})


def blanked_in(data: Any, cells: Mapping[str, set[Any]]) -> Any:
    """Encoded data, such as a state that holds copies of whole rows, with none of those cells under their headings."""
    if isinstance(data, list):
        return [blanked_in(item, cells) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: STAND_INS[type(item)]
        if type(item) in STAND_INS and item in cells.get(key, ())
        else blanked_in(item, cells)
        for key, item in data.items()
    }


def _unnamed(data: Any, columns: frozenset[str]) -> Any:
    if isinstance(data, dict):
        return {key: _unnamed(item, columns) for key, item in data.items() if key not in columns}
    return [_unnamed(item, columns) for item in data] if isinstance(data, list) else data


def _course(game: Game, seed: int, ignored: frozenset[str]) -> Any:
    """All that can be seen of one game of random play, its failure included."""
    dealer, seen = ScriptedDealer(sample_dealer(seed).numbers), list[Any]()
    try:
        state = game.setup(dealer)
        for step in range(_STEPS + 1):
            is_last = state.outcome is not None or step == _STEPS
            if is_last or not step % _LOOK_EVERY:
                with contextlib.suppress(DesignkitError):  # A state need not be one that can be saved.
                    seen.append(_unnamed(encode(state), ignored))
                seen += [game.standing(state), overrides(game, "board") and picture_of(game, state.copy())]
            if is_last:
                break
            moves = legal_moves(game, state)
            move = moves[dealer.numbers() * len(moves) >> BITS]
            seen += [len(moves), game.label(state, move)]
            game.play(state, move, dealer)
        ending = state.outcome and (state.outcome, game.metrics(state))
        return [*seen, ending, *(game.describe(event.seen_by(None)) for event in dealer.events), *game.how_to_play()]
    except Exception as error:
        return type(error)


def _deck_of(game: Game, name: str) -> Deck | None:
    return next((deck for deck in decks_of(game) if deck.rule == name), None)


def count_column(game: Game, name: str) -> str:
    return deck.columns["count"] if (deck := _deck_of(game, name)) else ""


def _candidates(game: Game, name: str, words: set[str]) -> list[Withheld]:
    """The columns that no card shows and no code names, and the rows of which there are no copies."""
    table, deck = game.table(name), _deck_of(game, name)
    shown = {table.name_column, *(deck.shown_columns if deck else ()), *columns_on_maps(game, name)}
    unseen = [column for column in table.header if column not in shown and folded(column) not in words]
    count = count_column(game, name)
    spare = {at: row for at, row in enumerate(table) if count and row[count] == 0 and row.text(count)}
    texts = " ".join(
        folded(cell)
        for other, each in tables_of(game).items()
        for at, row in enumerate(each)
        for column, cell in row.items()
        if isinstance(cell, str) and not (other == name and (at in spare or column in unseen))
    )
    # A token has no copies in the deck, but another card or the code brings it in by name.
    rows = [
        at
        for at, row in spare.items()
        if (title := folded(str(row[table.name_column]))) not in words and title not in texts
    ]
    return [Withheld(frozenset([column])) for column in unseen] + [Withheld(rows=frozenset([at])) for at in rows]


def _withheld_of(game: Game, name: str, candidates: list[Withheld]) -> Withheld:
    table, ignored = game.table(name), frozenset(column for each in candidates for column in each.columns)
    trials = [(each, seed) for each in _settings(game) for seed in range(_SEEDS if each is game else 1)]

    def courses(rows: Components) -> Iterator[Any]:
        read = dataclasses.replace(game.rules[name].accept(name, rows.as_written()), row_numbers=rows.row_numbers)
        return (_course(each.but(**{name: read}), seed, ignored) for each, seed in trials)

    def is_unread(withheld: Withheld) -> bool:
        try:
            return all(repr(ours) == theirs for ours, theirs in zip(courses(cut(table, withheld)), whole, strict=True))
        except Exception:  # The designer's own reader or check misses it.
            return False

    def most_of(group: list[Withheld], known: Withheld) -> Withheld:
        together = known
        for each in group:
            together = together.plus(each)
        if is_unread(together):
            return together
        if len(group) > 1:
            return most_of(group[len(group) // 2 :], most_of(group[: len(group) // 2], known))
        blanked = known.plus(Withheld(blanked=group[0].columns))
        return blanked if group[0].columns and is_unread(blanked) else known

    whole = [repr(course) for course in courses(cut(table, Withheld()))]
    return most_of(candidates, Withheld())


def withheld(game: Game) -> dict[str, Withheld]:
    """For each table that the game was given."""
    return _withheld(game, tuple(table.hidden_columns for table in tables_of(game).values()))


@lru_cache(maxsize=64)
def _withheld(game: Game, _hidden: object) -> dict[str, Withheld]:
    names = [name for name in game.rules if isinstance(getattr(game, name), Components)]
    words = words_in_code([type(game)]) if names else set()
    with gathered_cautions():
        candidates = {name: _candidates(game, name, words) for name in names}
        return {name: _withheld_of(game, name, each) if each else Withheld() for name, each in candidates.items()}


def outgoing_tables(game: Game) -> dict[str, Components]:
    return {name: cut(getattr(game, name), each) for name, each in withheld(game).items()}


def withheld_cells(*games: Game) -> dict[str, set[Any]]:
    """By column."""
    cells: dict[str, set[Any]] = {}
    for game in games:
        for name, each in withheld(game).items():
            for column in each.columns | each.blanked:
                cells.setdefault(column, set()).update(row[column] for row in getattr(game, name))
    return cells


def state_that_goes(game: Game, state: State) -> State:
    """A copy, for drawing. The default board would show all of any row that the state holds."""
    if private := withheld_cells(game):
        with contextlib.suppress(DesignkitError):  # A state need not be one that can be saved.
            return Decoder(type(game), [state])(blanked_in(encode(state), private))
    return state.copy()


def changes_told(game: Game) -> dict[str, str]:
    """For each rule that is not at its default, in words that name no folder, and no row or column that stays behind."""
    tables, told = outgoing_tables(game), changes_in(game)
    for name in told:
        if name not in tables:
            is_read = game.rules[name].read and not isinstance(getattr(game, name), str)
            told[name] = (
                f"{spoken(name)} changed" if is_read else rule_in_words(name, as_file_name(getattr(game, name)))
            )
            continue
        table, usual, edits = tables[name], usual_table(game, name), None
        if isinstance(usual, Components) and set(table.header) <= set(usual.header):
            going = set(table.names)
            if same := [at for at, row in enumerate(usual.names) if row in going]:
                edits = table.changes_from(
                    cut(usual, withheld(game)[name]._replace(rows=frozenset())).only(table.header, same), name
                )
        told[name] = edits or f"{name} changed"
    return told


def name_in_play(game: Game, in_words: bool = False) -> str:
    """Like `str`, but a table that came home without its notes and spare rows is not called changed for that.

    It is for the designer, so unlike `changes_told` it names the rows that a variant lacks.
    """
    changes = changes_in(game)
    for name, table in outgoing_tables(game).items():
        if name in changes and isinstance(usual := usual_table(game, name), Components):
            with contextlib.suppress(DesignkitError):
                ours = outgoing_tables(game.but(**{name: usual}))[name]
                changes[name] = "" if ours == table else change_in(name, table, ours, True)
    if in_words:
        return game_in_words(game, {name: words for name, words in changes.items() if game.rules[name].read})
    return f"{type(game).__name__}({', '.join(filter(None, changes.values()))})"


def account_of(game: Game, names: Container[str] | None = None) -> list[str]:
    """For the sender, a sentence or two a table."""
    lines = []
    for name, each in withheld(game).items():
        if names is None or name in names:
            table, private = getattr(game, name), each.columns | each.blanked
            going = [column for column in table.header if column not in private]
            left = [f'the column "{column}"' for column in table.header if column in private]
            left += [f"{listed((table.names[at] for at in sorted(each.rows)), most=8)} (no copies)"] * bool(each.rows)
            used = [f'"{column}"' for column in going if column in (*table.hidden_columns, *table.notes_columns)]
            lines.append(
                f"Of {name} it holds {counted(len(table) - len(each.rows), 'row')}, with {listed(going)}."
                + f" Left out: {listed(left)}." * bool(left)
                + f" The rules or the cards use {listed(used)}, so a reader can find what is there." * bool(used)
            )
    return lines
