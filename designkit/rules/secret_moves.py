"""Whether a move is secret, which follows from what it does to the fields that are declared so."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from designkit.base.words import capital, spoken
from designkit.rules.dealer import AvoidingDealer
from designkit.rules.memory import store
from designkit.rules.parts import parts_of, walk
from designkit.rules.pieces import name_of, names_within
from designkit.rules.sampling import sample_dealer
from designkit.rules.sealing import picks_in
from designkit.rules.secrets import entries, is_same, open_fields, secret_places, size_of
from designkit.rules.state import State, frozen

if TYPE_CHECKING:
    from designkit.rules.game import Game

Tally = Counter[Hashable]


def verb_of(move: Any) -> str | None:
    return move[0] if isinstance(move, tuple) and len(move) > 1 and isinstance(move[0], str) else None


def named_by(move: Any) -> set[Hashable]:
    """The move itself, its parts, and all that follows its verb: ("place", 3, 4) names the square (3, 4)."""
    return {name_of(part) for part in walk(move)} | ({frozen(move[1:])} if verb_of(move) else set())


def _changes(old: Any, new: Any) -> Iterator[Hashable]:
    """What anyone can see to have changed: the things, the keys that they lie under, and by how much numbers moved."""
    if is_same(old, new):
        return
    if isinstance(old, int | float) and isinstance(new, int | float):
        yield abs(new - old)
    were, are = dict(parts_of(old) or ()), dict(parts_of(new) or ())
    if type(old) is type(new) and (isinstance(new, dict) or (were and were.keys() == are.keys())):
        for key in were.keys() | are.keys():
            if within := list(_changes(were.get(key), are.get(key))):
                yield from (*within, *named_by(key))
    was, now = names_within(old), names_within(new)
    yield from (part for name in (was - now) + (now - was) for part in named_by(name))


class _Noting:
    """A seat may write the very bid that it made last time, which changes nothing. So a trial notes what is written."""

    written: list[Any]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.written.extend([value] * (value is not None and size_of(value) is None))
        super().__setitem__(key, value)  # type: ignore[misc]


_NOTING = {kind: type(kind.__name__, (_Noting, kind), {}) for kind in (list, dict)}


class _Trial:
    """A move made on a copy, in which chance gives nothing that the move names."""

    def __init__(self, game: "Game", state: State, move: Any) -> None:
        self.named, self.after = named_by(move), (after := state.copy())
        store(after, ())
        self.written: list[Any] = []
        for (name, _), pile in secret_places(after).items():
            if type(pile) is list and state._declared[name].kind == "hidden":  # It may be drawn from either end.
                rest = [card for card in pile if name_of(card) not in self.named]
                half = len(rest) // 2
                pile[:] = rest[:half] + [card for card in pile if name_of(card) in self.named] + rest[half:]
        for name, each in state._declared.items():
            if each.kind == "private" and type(value := getattr(after, name)) in _NOTING:
                setattr(after, name, noting := _NOTING[type(value)](value))
                noting.written = self.written
        dealer = AvoidingDealer(sample_dealer().numbers, lambda card: name_of(card) in self.named)
        game.play(after, move, dealer)
        self.by_chance = Counter(map(name_of, dealer.given))


def _is_secret(game: "Game", state: State, move: Any) -> bool:
    trial = _Trial(game, state, move)
    named, after = trial.named, trial.after
    if picks_in(after) != picks_in(state):
        return True
    old, new = secret_places(state), secret_places(after)
    gained, given_up, from_rivals = Tally(), Tally(), Tally()
    for name, key in old.keys() | new.keys():
        was, now = names_within(old.get((name, key))), names_within(new.get((name, key)))
        gained += now - was
        (from_rivals if state._declared[name].kind == "private" and key != state.seat else given_up).update(was - now)
    if not (gained or given_up or trial.written):
        return False
    before, since = open_fields(state), open_fields(after)
    asked = (
        [step[2] for step in vars(each)["steps"] if step[2]] if hasattr(each, "_FLOW") else []
        for each in (state, after)
    )
    shown = {*_changes(before, since), *_changes(*asked)}
    was, now = names_within(list(before.values())), names_within(list(since.values()))
    chosen = (gained | names_within(trial.written)) - trial.by_chance - from_rivals
    was.update(
        part for name in was - now if type(name) is tuple for part in name[1:] if part in gained
    )  # A seat's card.
    if gained & (was - now) and not (chosen - (was - now) - given_up).keys() & named:
        return False  # It takes from the table, or is gathered up with what lay there, as the last card of a trick is.
    if chosen.keys() & named:
        return True
    if not (chosen - given_up or given_up.keys() & named):
        return False
    details = {frozen(part) for part in move[bool(verb_of(move)) :]} if isinstance(move, tuple) and move[1:] else set()
    return not shown or bool(chosen - given_up and details - shown)


def may_be_secret(game: "Game", before: State, move: Any, after: State) -> bool:
    """A quick look at a move that has been made. If it is false, the move is surely open."""
    if not before._keeps_secrets or game.players == 1:
        return False
    for name, each in before._declared.items():
        value = getattr(after, name)
        if each.is_secret and not is_same(getattr(before, name), value):
            return True
        own = dict(entries(after, name)).get(before.seat) if each.kind == "private" else None
        if (
            own is not None and size_of(own) is None and name_of(own) in named_by(move)
        ):  # It may have been written again, the same.
            return True
    return False


def public_wording(game: "Game", state: State, move: Any) -> str | None:
    """What the others are told of a secret move; None for a move that is made in the open."""
    if not state._keeps_secrets or game.players == 1:
        return None
    try:
        if not _is_secret(game, state, move):
            return None
    except Exception:  # The fault is reported when the move is really made. Until then, nothing is given away.
        return "Chooses in secret"
    verb = verb_of(move)
    # In a move such as ("hearts", 7), the first word is part of the secret.
    is_card = any(frozen(move) == frozen(part) for part in walk(vars(state)))
    is_sealed = bool(state._sealed_field) and picks_in(_Trial(game, state, move).after) != picks_in(state)
    return f"{capital(spoken(verb))}, in secret" if verb and not is_card and not is_sealed else "Chooses in secret"
