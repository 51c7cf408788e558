"""That no move makes or loses a declared piece, unless the game says that it does."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from designkit.base.words import listed, plain, seat_name
from designkit.rules.game import Game, Move
from designkit.rules.pieces import census, kinds_in, names_within, pieces_in
from designkit.rules.secrets import open_fields, secret_places
from designkit.rules.state import State, fields_in


def _worded(pieces: Counter[Hashable]) -> str:
    return listed((f"{count} × {plain(name)}" for name, count in pieces.items()), most=4)


def _not_allowed(change: Counter[Hashable], kind: str, allowed: Sequence[Any]) -> Counter[Hashable]:
    names = [allowed] if isinstance(allowed, str) else list(allowed)
    return Counter({name: count for name, count in change.items() if name not in names and kind not in names})


class PieceCount:
    """Follows one game from its opening."""

    def __init__(self, game: Game, state: State) -> None:
        self.game, self.known = game, {name for pieces in census(state).values() for name in pieces}
        self.totals = census(state, self.known)

    def slips(self, before: State, move: Move, after: State) -> Iterator[tuple[str, str]]:
        """Each kind of problem that the move shows, with its message."""
        old, self.totals = self.totals, census(after, self.known)
        for kind, now in self.totals.items():
            was, fields = old.get(kind, now), kinds_in(after)[kind]
            made = _not_allowed(now - was, kind, self.game.makes)
            lost = _not_allowed(was - now, kind, self.game.destroys)
            owed = {name: short for name in fields if (short := -pieces_in(after, name, self.known))}
            if not (made or lost or owed):
                continue
            blame = f'On turn {before.turn}, {seat_name(before.seat)}\'s move "{self.game.label(before, move)}"'
            for name, short in owed.items():
                yield "too few pieces", f"{blame} takes {_worded(short)} more than state.{name} has."
            for problem, verb, pieces in (
                ("piece made", "makes {} out of nothing", made),
                ("piece lost", "loses {}", lost),
            ):
                if pieces:
                    count = f"{was.total():,} {kind} become {now.total():,}. " * (was.total() != now.total())
                    advice = self._advice(before, after, kind, pieces, "makes" if pieces is made else "destroys")
                    yield problem, f"{blame} {verb.format(_worded(pieces))}. {count}{advice}"

    def _advice(self, before: State, after: State, kind: str, pieces: Counter[Hashable], setting: str) -> str:
        def changes(name: str) -> tuple[Counter[Hashable], Counter[Hashable]]:
            was, now = (names_within([getattr(state, name, None)]) for state in (before, after))
            return now - was, was - now

        fields, is_made = kinds_in(after)[kind], setting == "makes"
        places = [name for name in fields if changes(name)[not is_made].keys() & {*pieces, kind}]
        where = f"Look at how it changes {listed(f'state.{name}' for name in places)}. " * bool(places)
        own = {*open_fields(after), *(name for name, _ in secret_places(after))}
        for name in (name for name in fields_in(after) if name in own and name not in fields):
            if not isinstance(getattr(after, name), int) and not pieces - changes(name)[is_made]:
                return f'If state.{name} holds {kind} too, declare it with of="{kind}".'
        first = next(iter(pieces))
        every = f", or {setting} = [{kind!r}] for all {kind}" * (first != kind)
        return f"{where}If the rules mean that, write {setting} = [{first!r}] in the game's class{every}."
