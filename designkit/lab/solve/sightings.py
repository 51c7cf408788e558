"""What a seat has seen, in as few words as tell one situation from the others."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from designkit.base.words import plain, quoted, spoken
from designkit.bots.recall import Step, told_of
from designkit.rules.game import Game
from designkit.rules.parts import parts_of
from designkit.rules.secrets import Hidden, seen_by
from designkit.solving.listing import Listing, holding_in

_MOST_MOVES_TOLD = 8


class Sighting(NamedTuple):
    seat: int
    holding: str
    in_any_order: str
    """The same holding, sorted."""
    heard: str
    fields: dict[str, str]
    """What else it sees, and what it saw earlier."""
    is_from_the_start: bool
    """Whether what it has heard goes back to set-up, so that most fields go without saying."""
    is_the_first_turn: bool

    def words(self, telling: list[str], is_sorted: bool = False) -> str:
        """As in "holding Jack, after Check". `telling` are the fields that set it apart."""
        names = [
            name for name in self.fields if name in telling or not (self.is_from_the_start or name.endswith(" was"))
        ]
        shown = "; ".join(f"{spoken(name)} {self.fields[name]}" for name in names if self.fields[name] != plain(None))
        holding = self.in_any_order if is_sorted else self.holding
        parts = holding and f"holding {holding}", self.heard and f"after {self.heard}", shown and f"at {shown}"
        return ", ".join(filter(None, parts)) or (
            "at the start" if self.is_the_first_turn else "in the opening position"
        )


def _log(game: Game, steps: list[Step], seat: int) -> Iterator[str]:
    for before, move, after, events in steps:
        if before and (secret := before.seat != seat and told_of(game, before, move, after)) != "Chooses in secret":
            yield quoted(secret or str(game.label(before, move)))
        yield from (f'"{words.rstrip(".")}"' for each in events if (words := game.describe(each.seen_by(seat))))


def _fields(game: Game, state: Any, seat: int) -> dict[str, str]:
    """Apart from its own holding."""
    found, skipped = dict[str, str](), {"seat", "outcome", "turn", *getattr(state, "_FLOW", ())} - {"round", "phase"}
    for name, value in seen_by(game, state, seat).items():
        each = state._declared.get(name)
        if each and each.kind in ("private", "sealed") and each.seen_by == "owner":
            theirs = (getattr(part, "known", part) for key, part in parts_of(value) or () if key != seat)
            found |= (
                {f"{name} seen": plain(known)}
                if (known := [part for part in theirs if part not in (None, (), [])])
                else {}
            )
        elif name not in skipped and (not isinstance(value, Hidden) or value.known):
            found[name] = plain(value)
    return found


def sighting(listing: Listing, steps: list[Step], since: int) -> Sighting:
    """The steps before `since` lead to a position in which nothing was secret, so they need not be told."""
    game, state = listing.game, steps[-1].after
    is_short = len(steps) <= _MOST_MOVES_TOLD + 1 and len(listing.starts) == 1 and not listing.has_secrets
    is_from_the_start = since == 1
    told = steps[since - is_from_the_start :]
    if is_short and all(len(listing.ways(before, move)) == 1 for before, move, *_ in steps if before):
        told, is_from_the_start = [step._replace(events=()) for step in steps], True  # The moves tell all.
    first, fields = (_fields(game, each, state.seat) for each in (steps[0].after, state))
    fields = {name: words for name, words in fields.items() if len(listing.starts) > 1 or words != first.get(name)}
    earlier = [
        _fields(game, step.after, state.seat) | {"own": holding_in(step.after, state.seat)} for step in told[:-1]
    ]
    now = fields | {"own": holding_in(state, state.seat)}
    for name in dict.fromkeys(name for each in earlier for name in each) if listing.has_secrets else ():
        if were := [
            words
            for words in dict.fromkeys(each.get(name, "") for each in earlier)
            if words not in (now.get(name), "", plain(None))
        ]:
            fields[f"{'the hand' if name == 'own' else name} was"] = ", then ".join(were)
    holdings = holding_in(state, state.seat), holding_in(state, state.seat, is_sorted=True)
    heard = ", then ".join(_log(game, told, state.seat))
    return Sighting(state.seat, *holdings, heard, fields, is_from_the_start, state.turn == steps[0].after.turn)


def telling(sightings: list[Sighting]) -> list[str]:
    """The fewest fields that tell apart the situations which would otherwise read alike."""

    def distinct(names: list[str]) -> int:
        return len({(each.seat, each.words(names)) for each in sightings})

    def length(name: str) -> int:
        return sum(len(each.fields.get(name, "")) for each in sightings)

    every, names = list(dict.fromkeys(name for each in sightings for name in each.fields)), list[str]()
    while distinct(names) < distinct(every):
        rest = (name for name in every if name not in names)
        names.append(max(rest, key=lambda name: (distinct([*names, name]), -length(name))))
    return names
