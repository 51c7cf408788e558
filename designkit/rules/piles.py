"""Decks, discards and hidden hands. A pile is a plain list with no secret order: the dealer draws from it at random."""

from typing import TypeVar

from designkit.base.errors import BrokenGameError
from designkit.rules.dealer import Dealer
from designkit.rules.knowledge import reveal
from designkit.rules.state import State

T = TypeVar("T")


def draw_from(dealer: Dealer, deck: list[T], *refills: list[T]) -> T | None:
    """A card from the deck. An empty deck first takes in the first refill that has any; None if none has.

    The `dealer` draws it from `deck`, and `refills` are piles such as the discards.
    """
    for refill in refills:
        if not deck:
            deck += refill
            refill.clear()
    return dealer.draw(deck) if deck else None


def move(source: list[T], target: list[T], *cards: T) -> None:
    """Takes those `cards` out of `source`, and puts them on `target`."""
    for card in cards:
        if card not in source:
            raise BrokenGameError(f"{card!r} cannot be moved from a pile that does not hold it: {source!r:.80}.")
        source.remove(card)
        target.append(card)


def deal(dealer: Dealer, deck: list[T], count: int) -> list[T]:
    """`count` cards that the `dealer` takes out of `deck`, or as many as there are."""
    return [dealer.draw(deck) for _ in range(min(count, len(deck)))]


def deal_round(dealer: Dealer, deck: list[T], seats: int, keep: int = 0) -> list[list[T]]:
    """The `dealer` deals a `deck` to that many `seats`, a card at a time from seat 0 on, until `keep` are left."""
    draw = dealer.draw
    dealt = [draw(deck) for _ in range(len(deck) - keep)]
    return [dealt[seat::seats] for seat in range(seats)]


def pass_on(state: State, field: str, step: int = 1) -> None:
    """Each seat hands its entry in that `field` of the `state` to the seat `step` places on, and remembers what was in it."""
    hands = getattr(state, field)
    passed = [hands[seat] for seat in range(len(hands))]
    for seat, hand in enumerate(passed):
        hands[(seat + step) % len(passed)] = hand
    if (each := state._declared.get(field)) and each.kind == "private" and each.seen_by == "owner":
        for seat in range(len(passed)):
            reveal(state, field, (seat + step) % len(passed), to=seat)


def deal_again(dealer: Dealer, deck: list[T], *hands: list[T]) -> None:
    """For `redeal`: gathers hidden hands into the deck and deals them afresh, leaving no trace of what they held.

    The `dealer` changes `deck` and `hands` in place.
    """
    deck[:] = sorted([*deck, *(card for hand in hands for card in hand)], key=str)
    for hand in hands:
        hand[:] = sorted(deal(dealer, deck, len(hand)), key=str)
