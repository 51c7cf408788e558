"""Leaks of a secret move: by the log, by an event, or by what it leaves in the position."""

from collections import Counter
from collections.abc import Iterator

from designkit.play.leaks.findings import DECLARE, Leak, field_names, things_named, words_in
from designkit.play.leaks.lookalikes import lookalike, tried
from designkit.rules.dealer import ScriptedDealer
from designkit.rules.game import Game, Move, has_secrets, overrides
from designkit.rules.pieces import names_within
from designkit.rules.referee import legal_moves
from designkit.rules.sealing import picks_in
from designkit.rules.secret_moves import named_by, verb_of
from designkit.rules.secrets import differing, seen_by, unseen_by
from designkit.rules.state import State, frozen

_MOST_ALTERNATIVES = 4


def _said(game: Game, dealer: ScriptedDealer, seat: int) -> Counter[tuple[str, str]]:
    """The kind and the words of each event that the seat reads."""
    told = ((event.kind.partition(" ")[0], game.describe(event.seen_by(seat))) for event in dealer.events)
    return Counter((kind, words) for kind, words in told if words)


def _tells_what_it_hides(game: Game, state: State, move: Move, public: str) -> list[str]:
    """The fields that keep from a rival something which the move put there, and which its public label names.

    A card that is played for all to see may well go back into a hidden deck, so those do not count.
    """
    (after, dealer), others = tried(game, state, move), legal_moves(game, state)[:_MOST_ALTERNATIVES]
    told = {thing for thing in named_by(move) - {verb_of(move)} if words_in(thing) <= words_in(public)}
    if not (told := told - {frozen(draw.value) for draw in dealer.draws}):
        return []
    fields = {name for name, _ in unseen_by(game, after, (state.seat + 1) % game.players)}
    fields -= {name for name, each in state._declared.items() if each.kind == "hidden"}
    gains = {name: names_within(getattr(after, name)) - names_within(getattr(state, name)) for name in sorted(fields)}
    holders = [name for name, gained in gains.items() if told & gained.keys()]
    is_telling = holders and any(game.public_label(state, other) != public for other in others)
    return holders if is_telling and lookalike(game, state, move, with_events=False) is not None else []


def leaks_in_a_move(game: Game, state: State, move: Move, is_first: bool) -> Iterator[Leak]:
    """A game's first secret move cannot be the one that reveals a round. Without `dk.seal`, any later one might."""
    label, public = game.label(state, move), game.public_label(state, move)
    (after, dealer), rival = tried(game, state, move), (state.seat + 1) % game.players
    is_sealed = len(picks_in(after)) > len(picks_in(state))
    is_worded = overrides(game, "public_label") and has_secrets(game, state) and not is_sealed and not after.outcome
    if is_worded and public != label and (fields := _tells_what_it_hides(game, state, move, public)):
        told = f'public_label() tells every seat "{public}", though {field_names(fields)} keeps that from them and from bots.'
        yield "leak in the log", f"{told} Leave it out of the label, or put it in an open field."
    if public == label:
        told = f'The log shows every seat "{label}", though that choice is secret.'
        if is_sealed:
            yield "leak in the log", f"{told} Remove public_label(), or word it so that it does not."
        elif is_worded and state._keeps_secrets and _tells_what_it_hides(game, state, move, public):
            yield "leak in the log", f"{told} Remove public_label(), or put it in an open field."
        elif not state._keeps_secrets and has_secrets(game, state) and lookalike(game, state, move) is not None:
            yield "leak in the log", f"{told} {DECLARE} Or write a public_label()."
        return
    if after.outcome is not None or not (is_sealed or (is_first and not picks_in(state))):
        return
    others = [
        each for each in legal_moves(game, state) if each != move and (is_sealed or verb_of(each) == verb_of(move))
    ]
    for other in others[:_MOST_ALTERNATIVES]:
        if game.public_label(state, other) != public:
            if is_sealed:
                yield "leak in the log", f'public_label() tells "{label}" from other sealed picks. Remove the method.'
            continue
        result, other_dealer = tried(game, state, other)
        shown = differing(seen_by(game, after, rival), seen_by(game, result, rival))
        said, otherwise = _said(game, dealer, rival), _said(game, other_dealer, rival)
        for kind, _ in (said - otherwise) + (otherwise - said) if not shown else ():
            advice = "Put what is secret under secret={...} in dealer.announce()."
            yield "leak in an event", f'The event "{kind}" tells the other seats of the secret move "{label}". {advice}'
        telling = things_named(move) - things_named(other)
        if holders := [
            name for name in shown if name not in ("seat", "turn") and telling & things_named(getattr(after, name))
        ]:
            told = f'"{label}" is a secret move, and yet {field_names(holders)} shows it to every seat and bot.'
            yield "leak in the position", f"{told} {DECLARE}"
