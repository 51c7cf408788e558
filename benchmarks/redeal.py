"""What it costs to declare a game's secrets, against writing its redeal by hand."""

import sys
import time
from pathlib import Path

from measure import Rate, report, side_by_side

import designkit as dk
from designkit.games import Candyland, HotAndFresh
from designkit.rules.sampling import sample_dealer

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from invented import FromTheTop, HandsInADict  # noqa: E402
from twins import Duel, positions  # noqa: E402


class CandylandByHand(Candyland):
    def redeal(self, state, seat, dealer):
        dk.piles.deal_again(dealer, state.deck, *(hand for other, hand in enumerate(state.hands) if other != seat))


class HotAndFreshByHand(HotAndFresh):
    def redeal(self, state, seat, dealer):
        for other, hand in enumerate(state.hands):
            if other != seat:
                state.tile_piles[other] = pile = sorted(state.tile_piles[other] + hand)
                is_laying = other == state.seat and state.phase in ("site", "rotate")
                shown = [state.holding] if is_laying else []
                for tile in shown:
                    pile.remove(tile)
                hand[:] = sorted(shown + [dealer.draw(pile) for _ in hand[len(shown) :]])


class DuelByHand(Duel):
    def redeal(self, state, seat, dealer):
        dk.piles.deal_again(dealer, state.deck, *(hand for other, hand in enumerate(state.hands) if other != seat))
        for other in state.picks:
            if other != seat:
                state.picks[other] = dealer.choose(state.hands[other])


class HandsInADictByHand(HandsInADict):
    def redeal(self, state, seat, dealer):
        dk.piles.deal_again(dealer, state.deck, *(hand for other, hand in state.hands.items() if other != seat))


class FromTheTopByHand(FromTheTop):
    def redeal(self, state, seat, dealer):
        dk.piles.deal_again(dealer, state.deck, *(hand for other, hand in enumerate(state.hands) if other != seat))
        state.deck = dealer.shuffled(state.deck)


def microseconds(game: dk.Game) -> Rate:
    """Of processor time for one redeal, without the copy of the state that comes before it."""
    states = [state for seed in range(10) for state in positions(game, seed)]
    game.redeal(states[0].copy(), 0, sample_dealer())

    def cost() -> float:
        guesses, dealer = [state.copy() for state in states * 50], sample_dealer()
        began = time.process_time()
        for guess in guesses:
            game.redeal(guess, guess.seat, dealer)
        return 1e6 * (time.process_time() - began) / len(guesses)

    return cost


def main() -> None:
    for name, declared, by_hand in [
        ("Candyland", Candyland(), CandylandByHand()),
        ("Hot & Fresh", HotAndFresh(), HotAndFreshByHand()),
        ("Duel, with 12 cards and sealed picks", Duel(), DuelByHand()),
        ("12 cards, with hands in a dict", HandsInADict(), HandsInADictByHand()),
        ("12 cards, dealt from the top", FromTheTop(), FromTheTopByHand()),
    ]:
        ratio, ours, theirs = side_by_side(microseconds(declared), microseconds(by_hand))
        report(f"{name}, times as long", ratio, 1.5, f"{ours:.1f} against {theirs:.1f} µs", at_most=True)


if __name__ == "__main__":
    main()
