"""Reading a `Having` from a game's declarations and a few games under fixed luck."""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from designkit.base.words import listed, spoken
from designkit.lab.balance.display import Offer, Place, display_of
from designkit.lab.balance.having import Auction, Having, Holdings, Noting, is_bidding
from designkit.lab.balance.names import Names
from designkit.rules.chance import BITS
from designkit.rules.flow import PhasedGame
from designkit.rules.game import Game, Move
from designkit.rules.parts import parts_of, walk
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.sealing import picks_in
from designkit.rules.secrets import has_entry_a_seat, is_counts, is_piles, seat_fields, size_of
from designkit.rules.state import State, fields_in

_GAMES, _STEPS, _OPENINGS = 10, 150, 24


class Step(NamedTuple):
    before: State
    moves: list[Move]
    move: Move
    dealer: Noting
    after: State


def _sample(game: Game, names: Names, number: int) -> list[Step]:
    dealer, steps = sample_dealer(number), list[Step]()
    state = game.setup(dealer)
    while state.outcome is None and len(steps) < _STEPS:
        moves, noting, after = legal_moves(game, state), Noting(dealer, names), state.copy()
        game.play(after, move := moves[dealer.numbers() * len(moves) >> BITS], noting)
        steps.append(Step(state, moves, move, noting, after))
        state = after
    return steps


def _is_passed(field: str, names: Names, step: Step) -> bool:
    """Whether every seat's entry has come from one neighbour's."""
    was, now = (
        [Counter(names.within(part)) for _, part in parts_of(getattr(state, field)) or ()]
        for state in (step.before, step.after)
    )
    if step.dealer.given or len(was) != len(now) or not all(now):
        return False
    fits = [all(hand <= was[seat - shift] for seat, hand in enumerate(now)) for shift in range(len(now))]
    return any(fits) and not fits[0]


def _with_fields(game: Game, kind: str, names: Names, samples: list[list[Step]]) -> Having:
    """With no `of=`, a seat's field counts only if it lists rows by name, since counts may be of anything."""
    states = [state for steps in samples for step in steps[::5] + steps[-1:] for state in (step.before, step.after)]
    first, fields = states[0], states[0]._fields
    holders = [
        field
        for field in fields_in(first)
        if field not in ("outcome", first._sealed_field)
        and any(names.within(getattr(state, field, None)) for state in states)
    ]
    declared = [field for field in holders if field in fields and fields[field].of == kind]
    holders = declared or [field for field in holders if field not in fields or not fields[field].of]
    by_seat = seat_fields(game, first)

    def has_counts(field: str) -> bool:
        return any(part and is_counts(part) for state in states for part in walk(getattr(state, field)))

    def seems_by_seat(field: str) -> bool:
        values = [getattr(state, field) for state in states]
        return field in by_seat or all(has_entry_a_seat(each, game.players) and is_piles(each) for each in values)

    seats = [field for field in holders if field in by_seat and field in first._declared]
    seats = [field for field in seats if declared or not has_counts(field)]
    packs = [
        field
        for field in seats
        if fmean(any(_is_passed(field, names, step) for step in steps) for steps in samples) > 0.5
    ]
    own = tuple(field for field in seats if field not in packs)
    piles = tuple(
        field for field in holders if field not in seats and field in fields and fields[field].kind == "hidden"
    )
    unclear = [field for field in holders if field not in seats and seems_by_seat(field)]
    question = ""
    if unclear and (not own or set(unclear) & set(piles)):
        is_a_deck = unclear[0] in piles
        line = f'dk.private(dealt_from="{unclear[0]}", of="{kind}")' if is_a_deck else f'dk.per_seat(of="{kind}")'
        question = (
            f"It is not clear whose {spoken(kind)} are in {listed(f'state.{field}' for field in unclear)}. If they are "
            f"each seat's own, declare {'the hands' if is_a_deck else 'that'} as {line}. If they are shared, as "
            "the tiers of a market are, keep them in a dict by name."
        )
    decks = tuple(field for field in own if first._declared[field].kind == "hidden")
    return Having(names, own, piles, decks, question=question)


def _gain(names: Names, steps: list[Step], held: list[Holdings], at: int) -> Counter[str]:
    """How the mover's holdings have changed once its move is done: it may be sealed, or be paid for in a further move."""
    before, end = steps[at].before, at
    while end + 1 < len(steps) and held[end + 1][before.seat] == held[at][before.seat]:
        after = steps[end].after
        goes_on = (after.seat, after.turn) == (before.seat, before.turn) and not names.in_move(steps[end + 1].move)[1]
        if not (picks_in(after) or (goes_on and names.in_move(steps[at].move)[1])):
            break
        end += 1
    change = held[end + 1][before.seat].copy()
    change.subtract(held[at][before.seat])
    return change


def _drawn(having: Having, step: Step, before: Holdings, after: Holdings) -> dict[str, set[str]]:
    """The rows that chance gave, each with those that it could have given. A seat's draw from its own deck gives it nothing new."""
    piles = having.in_piles(step.before)
    drawn = dict.fromkeys(piles - having.in_piles(step.after), set(piles))
    for name, options in step.dealer.given.items():
        pile = Counter(filter(None, map(having.names.of_piece, options)))
        if not any(pile <= was | now for was, now in zip(before, after, strict=True)):
            drawn[name] = set(pile)
    return drawn


def _with_auctions(game: Game, having: Having, samples: list[list[Step]], holdings: list[list[Holdings]]) -> Having:
    """The lot is at the one end of a face-up field that, in every sale seen, held just what a seat then got."""
    first, auctions = samples[0][0].before, []
    fields = [
        field
        for field in fields_in(first)
        if field not in having.own
        and (field not in first._fields or first._fields[field].kind not in ("hidden", "private"))
    ]
    for phase in game._phases.values() if isinstance(game, PhasedGame) else ():
        sales = [
            (step.before, sum((now - was for was, now in zip(held[at], held[at + 1], strict=True)), Counter()))
            for steps, held in zip(samples, holdings, strict=True)
            for at, step in enumerate(steps)
            if phase.order == "until one is left" and is_bidding(phase, step.before)
        ]
        if sales := [(state, got) for state, got in sales if got]:
            places = (Auction(phase, field, place) for field in fields for place in (0, -1))
            auctions += [each for each in places if all(Counter(each.lot(having.names, s)) == got for s, got in sales)][
                :1
            ]
    return replace(having, auctions=tuple(auctions))


def _with_verbs(having: Having, samples: list[list[Step]], holdings: list[list[Holdings]]) -> Having:
    """A verb takes a row if it mostly leaves the mover with one more, and not by chance.

    Where seats keep none, there is nothing to a row but the moves that name it.
    """
    gains = defaultdict[tuple[str, int], list[int]](list)
    for steps, held in zip(samples, holdings, strict=True):
        for at, step in enumerate(steps):
            if len(step.moves) > 1 and not having.lot(step.before):
                (verb, named), change = having.names.in_move(step.move), _gain(having.names, steps, held, at)
                for place, name in enumerate(named):
                    gains[verb, place].append(max(-1, min(1, change[name])) if having.own else 1)
                if not named:
                    drawn = _drawn(having, step, held[at], held[at + 1]) if +change else {}
                    gains[verb, -1].append(bool((+change).keys() - drawn.keys()))
    verbs = tuple(key for key, each in gains.items() if fmean(each) > 0.5)
    uses = {verb for (verb, place), each in gains.items() if place == 0 and abs(fmean(each)) <= 0.5}
    return replace(having, verbs=verbs, uses=tuple(sorted(uses - {verb for verb, _ in verbs})))


def _restocks(having: Having, place: Place, step: Step) -> bool:
    was, now = (Counter(place.rows(having.names, state)) for state in (step.before, step.after))
    drawn = having.in_piles(step.before) - having.in_piles(step.after) if now - was else Counter()
    return not place.is_by_seat and bool(drawn & (now - was))


def _decks(having: Having, states: list[State]) -> tuple[frozenset[str], ...]:
    """Rows that ever lay in one face-down pile are of one deck."""
    decks = list[frozenset[str]]()
    for pile in (pile for state in states for pile in having.shared_piles(state)):
        rows = frozenset(having.names.within(pile))
        decks = [*(deck for deck in decks if not deck & rows), rows.union(*(deck for deck in decks if deck & rows))]
    return tuple(filter(None, decks))


def _with_display(
    game: Game, kind: str, having: Having, samples: list[list[Step]], holdings: list[list[Holdings]]
) -> Having:
    """One that the mover already has may be on offer from its own hand, and says nothing of where the rest lie."""
    first = samples[0][0].before
    by_seat = seat_fields(game, first)
    places = [
        Place(field, field in by_seat, field in first._fields and first._fields[field].kind == "hidden")
        for field in fields_in(first)
        if field not in (*having.own, "outcome", first._sealed_field)
    ]
    states = [step.before for steps in samples for step in steps[::5]]
    seen = {row for place in places for state in states for row in place.rows(having.names, state)}
    offers = [
        Offer(step.before, step.moves, rows - held[at][step.before.seat].keys())
        for steps, held in zip(samples, holdings, strict=True)
        for at, step in enumerate(steps)
        if not having.lot(step.before) and (rows := having.offered(game, step.before, step.moves))
    ]
    display = display_of(having.names, places, offers, seen)
    is_restocked = first._sealed_field is None and any(
        _restocks(having, place, step) for place in display.places for steps in samples for step in steps
    )
    unread = [place.field for place in places if place.is_hidden and place.field not in having.piles]
    unread = [field for field in unread if any(size_of(getattr(state, field)) != 0 for state in states)]
    may_hide = bool(display.always) and any(first._fields[field].of in (None, kind) for field in unread)
    decks = _decks(having, states) if is_restocked else ()
    return replace(having, display=display._replace(decks=decks, may_hide=may_hide))


def _with_deals(game: Game, having: Having, samples: list[list[Step]], holdings: list[list[Holdings]]) -> Having:
    """Where rows are bought, the deck that every seat starts with is part of the rules, and is not dealt."""
    openings = [having.held(game, state) for state in sample_positions(game, _OPENINGS, 0)]
    pairs = [pair for held in openings for pair in zip(held, openings[0], strict=True)]
    varying = {name for one, other in pairs for name in (one - other) + (other - one)}
    starting = frozenset(name for one, _ in pairs for name in one)
    dealt = varying if having.is_chosen else set(starting)
    plainly, otherwise, is_in_play = Counter[str](), Counter[str](), False
    for steps, held in zip(samples, holdings, strict=True):
        plainly.update(name for own in held[0] for name in own.elements())
        chosen = Counter[tuple[int, str]]()
        for at, step in enumerate(steps):
            chosen.update((step.before.seat, name) for name in having.taken_by(game, step.before, step.move))
            for seat, (was, now) in enumerate(zip(held[at], held[at + 1], strict=True)):
                for name in (now - was).elements():
                    if name in having.lot(step.before):
                        plainly[name] += 1
                    elif chosen[seat, name] > 0:
                        chosen[seat, name] -= 1
                        plainly[name] += 1
                    elif name in (drawn := _drawn(having, step, held[at], held[at + 1])):
                        dealt |= drawn[name]
                        plainly[name] += 1
                        is_in_play = True
                    else:
                        otherwise[name] += 1
    if varying or is_in_play:
        dealt |= {name for steps in samples for name in having.in_piles(steps[0].before)}
    mostly = frozenset(name for name, times in otherwise.items() if times > 2 * plainly[name])
    return replace(having, dealt=frozenset(dealt), starting=starting, is_dealt_in_play=is_in_play, otherwise=mostly)


def _with_plays(game: Game, having: Having, samples: list[list[Step]]) -> Having:
    """A verb that always goes with every row of one field, as discarding does, is none."""
    whole_fields: dict[str, set[str]] = {}
    for step in (step for steps in samples for step in steps):
        offers = defaultdict[str, set[str]](set)
        for verb, named in (each for each in map(having.names.in_move, step.moves) if each[1]):
            offers[verb].add(named[0])
        held = {field: set(having.held(game, step.before, (field,))[step.before.seat]) for field in having.own}
        for verb, rows in offers.items():
            whole_fields[verb] = {field for field in whole_fields.get(verb, having.own) if held[field] == rows}
    return replace(having, plays=tuple(sorted(verb for verb, fields in whole_fields.items() if not fields)))


def having_in(game: Game, kind: str) -> Having:
    """Of the table of that name."""
    names = Names.of(game.table(kind))
    samples = [steps for number in range(_GAMES) if (steps := _sample(game, names, number))]
    having = _with_fields(game, kind, names, samples) if samples else Having(names)
    if having.question:
        return having
    holdings = [
        [having.held(game, state) for state in (steps[0].before, *(s.after for s in steps))] for steps in samples
    ]
    having = _with_auctions(game, having, samples, holdings) if samples else having
    having = _with_deals(game, _with_verbs(having, samples, holdings), samples, holdings)
    having = _with_display(game, kind, having, samples, holdings) if having.verbs else having
    having = replace(having, has_choices=any(len(step.moves) > 1 for steps in samples for step in steps))
    if having.is_chosen or having.dealt:
        return having if having.is_chosen else _with_plays(game, having, samples)
    question = (
        f"No seat was seen to choose any of the {spoken(kind)}, or to be dealt one. If seats can, keep each one's by name in "
        f'a field that is declared as dk.per_seat(of="{kind}"). If they are auctioned, the bidding must be a phase that goes '
        '"until one is left", with the lot lying face up.'
    )
    return replace(having, question=question)
