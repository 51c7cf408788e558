"""Whether a move is secret, which follows from what it does to the fields that are declared so."""

from collections import Counter
from collections.abc import Container, Hashable, Iterator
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


def put_out_of_reach(state: State, names: Container[Hashable]) -> None:
    """Moves those cards to the middle of each hidden pile, since the rules may take from either end."""
    for (name, _), pile in secret_places(state).items():
        if type(pile) is list and state._declared[name].kind == "hidden":
            rest = [card for card in pile if name_of(card) not in names]
            half = len(rest) // 2
            pile[:] = rest[:half] + [card for card in pile if name_of(card) in names] + rest[half:]


class _Trial:
    """A move made on a copy, in which chance gives nothing that the move names."""

    def __init__(self, game: "Game", state: State, move: Any) -> None:
        self.named, self.after = named_by(move), (after := state.copy())
        store(after, ())
        self.written: list[Any] = []
        put_out_of_reach(after, self.named)
        for name, each in state._declared.items():
            if each.kind == "private" and type(value := getattr(after, name)) in _NOTING:
                setattr(after, name, noting := _NOTING[type(value)](value))
                noting.written = self.written
        dealer = AvoidingDealer(sample_dealer().numbers, lambda card: name_of(card) in self.named)
        game.play(after, move, dealer)
        self.by_chance = Counter(map(name_of, dealer.given))


def _asked_for(state: State) -> list[Any]:
    """The arguments of a phased game's steps, which all may see."""
    return [step[2] for step in vars(state)["steps"] if step[2]] if hasattr(state, "_FLOW") else []


def _is_secret(state: State, move: Any, trial: _Trial) -> bool:
    named, after = trial.named, trial.after
    old, new = secret_places(state), secret_places(after)
    gains, given_up, from_rivals = list[Tally](), Tally(), Tally()
    for name, key in old.keys() | new.keys():
        was, now = names_within(old.get((name, key))), names_within(new.get((name, key)))
        gains.append(now - was)
        (from_rivals if state._declared[name].kind == "private" and key != state.seat else given_up).update(was - now)
    if not (any(gains) or given_up or trial.written):
        return False
    before, since = open_fields(state), open_fields(after)
    taken = names_within(list(before.values())) - names_within(list(since.values()))
    taken.update(
        part for name in list(taken) if type(name) is tuple for part in name[1:]
    )  # A card paired with its seat.
    # A card that is gathered up with those on the table, as the last of a trick is, was played in the open.
    apart = sum((each for each in gains if not each & taken), Tally())
    written = names_within(trial.written)
    chosen = (apart | written) - trial.by_chance - from_rivals
    if named & (chosen | (written - taken)).keys():
        return True
    is_new, has_gone = bool(chosen - given_up), bool(named & given_up.keys()) and not taken
    if not (is_new or has_gone):
        return False
    shown = {*_changes(before, since), *_changes(_asked_for(state), _asked_for(after))}
    details = {frozen(part) for part in move[bool(verb_of(move)) :]} if isinstance(move, tuple) and move[1:] else set()
    return not shown or (is_new and not details <= shown)


def may_be_secret(game: "Game", before: State, move: Any, after: State) -> bool:
    """A quick look at a move that has been made. If it is false, the move is surely open."""
    if not before._keeps_secrets or game.players == 1:
        return False
    for name, each in before._declared.items():
        own = dict(entries(after, name)).get(before.seat) if each.kind == "private" else None
        may_be_written_again = own is not None and size_of(own) is None and name_of(own) in named_by(move)
        if may_be_written_again or (each.is_secret and not is_same(getattr(before, name), getattr(after, name))):
            return True
    return False


def public_wording(game: "Game", state: State, move: Any) -> str | None:
    """What the others are told of a secret move; None for a move that is made in the open."""
    if not state._keeps_secrets or game.players == 1:
        return None
    try:
        trial = _Trial(game, state, move)
        is_sealed = picks_in(trial.after) != picks_in(state)
        if not is_sealed and not _is_secret(state, move, trial):
            return None
    except Exception:  # The fault is reported when the move is really made. Until then, nothing is given away.
        return "Chooses in secret"
    verb = verb_of(move)
    # In a move such as ("hearts", 7), the first word is part of the secret.
    is_card = any(frozen(move) == frozen(part) for part in walk(vars(state)))
    return f"{capital(spoken(verb))}, in secret" if verb and not is_card and not is_sealed else "Chooses in secret"
