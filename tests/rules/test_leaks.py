import invented
import pytest
import twins
from invented import Auction, LiarsDice, Traitor, Tricks, TrickState

import designkit as dk
import designkit.games
from designkit.games import KuhnPoker, RockPaperScissors
from designkit.play.code_check import Rehearsal
from designkit.play.leaks import LeakFinder

d = dk.draw


def problems(game, games=6):
    """What `dk.check` finds without its other processes."""
    rehearsal = Rehearsal(game, 1)
    rehearsal.leaks = LeakFinder(game, rehearsal.note)
    for number in range(games):
        rehearsal.play(number, 120)
    rehearsal.finish_looking_for_leaks()
    return {kind: message for kind, (message, _) in rehearsal.problems.items()}


class LabelPeeks(KuhnPoker):
    def label(self, state, move):
        return f"{move} against {state.cards[1 - state.seat]}"


class LabelTells(KuhnPoker):
    def label(self, state, move):
        return f"{move} with {state.cards[state.seat]}"


class PublicLabelTells(KuhnPoker):
    def public_label(self, state, move):
        return f"{move} with {state.cards[state.seat]}"


class PromptPeeks(KuhnPoker):
    def prompt(self, state):
        return f"The {state.deck[0]} is out."


class BoardShowsAll(KuhnPoker):
    def board(self, state, view):
        return super().board(state, dk.View())


class MovesPeek(Tricks):
    def moves(self, state):
        return super().moves(state)[: 1 + (12 in state.deck)]


class AnnouncesTheDraw(Tricks):
    def swap(self, state, card, dealer):
        super().swap(state, card, dealer)
        dealer.announce("drew", seat=state.seat, card=state.hands[state.seat][-1])


class AnnouncesButDoesNotWordIt(AnnouncesTheDraw):
    def describe(self, event):
        return "A card is drawn."


class AnnouncesTheRoll(LiarsDice):
    def roll_again(self, state, seat, count, dealer):
        super().roll_again(state, seat, count, dealer)
        dealer.announce("cup", seat=seat, dice=list(state.dice[seat]))


class AnnouncesTheRoles(Traitor):
    def setup(self, dealer):
        state = super().setup(dealer)
        for seat, role in enumerate(state.roles):
            dealer.announce("is", seat=seat, role=role)
        return state


class AnnouncesTheBid(Auction):
    def play(self, state, move, dealer):
        dealer.announce("bid", seat=state.seat, coins=move)
        super().play(state, move, dealer)


class NamesTheBid(Auction):
    def public_label(self, state, move):
        return f"Bids {move}"


class PaysEarly(Auction):
    def play(self, state, move, dealer):
        state.lots[state.seat] += move
        super().play(state, move, dealer)


class ForgetfulState(TrickState):
    hands: list = dk.private()


class ForgetsTheDeck(Tricks):
    def setup(self, dealer):
        return ForgetfulState(**vars(super().setup(dealer)))


class EmptyRedeal(Tricks):
    def redeal(self, state, seat, dealer):
        pass


class OnlyTheBoardHides(Tricks):
    def setup(self, dealer):
        return invented.OpenState(**vars(super().setup(dealer)))

    def board(self, state, view):
        hands = [d.hand(0, 80 * seat, hand, hidden=not view.sees(seat)) for seat, hand in enumerate(state.hands)]
        return d.picture(300, 300, hands)


class ByHandState(dk.State):
    first: object = None
    wins: list[int]


class BidsByHand(dk.Game):
    """Sealed bids, written with nothing to keep them so."""

    def setup(self, dealer):
        return ByHandState(wins=[0, 0])

    def moves(self, state):
        return (1, 2, 3)

    def play(self, state, move, dealer):
        if state.seat == 0:
            state.first = move
        else:
            state.wins[0] += self.beats(state.first, move)
            state.wins[1] += self.beats(move, state.first)
            dealer.announce("shown", first=state.first, second=move)
            state.first = None
        self.end_turn(state)
        if state.turn > 6:
            state.outcome = dk.Outcome.highest("over", state.wins)

    def beats(self, one, other):
        return one > other


class ThrowsByHand(BidsByHand):
    def moves(self, state):
        return ("rock", "paper", "scissors")

    def beats(self, one, other):
        return (one, other) in [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")]


class OnlyPublicLabel(ThrowsByHand):
    def public_label(self, state, move):
        return "Chooses"


class OnlyRedeal(ThrowsByHand):
    def redeal(self, state, seat, dealer):
        if seat == 1 and state.first:
            state.first = dealer.choose(self.moves(state))


class BothByHand(OnlyPublicLabel, OnlyRedeal):
    pass


class OpenBids(BidsByHand):
    def public_label(self, state, move):
        return self.label(state, move)


class DrawsAloud(twins.Duel):
    """Each draw is told in the event's own name."""

    def play(self, state, move, dealer):
        held = [set(hand) for hand in state.hands]
        super().play(state, move, dealer)
        for seat, hand in enumerate(state.hands):
            for card in sorted(set(hand) - held[seat]):
                self.tell(state, seat, card, dealer)

    def tell(self, state, seat, card, dealer):
        dealer.announce(f"draws {card}", seat=seat)


class KeepsTheLastDraw(DrawsAloud):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.last_drawn = None
        return state

    def tell(self, state, seat, card, dealer):
        state.last_drawn = card


class BuriesAloud(twins.Duel):
    def play(self, state, move, dealer):
        hand = state.hands[state.seat]
        hand[hand.index(move)] = dealer.draw(state.deck)
        state.deck.append(move)
        dealer.announce("buries", seat=state.seat, card=move)
        self.end_turn(state)
        if state.turn > 6:
            state.outcome = dk.Outcome("buried")


LEAKY = [
    (DrawsAloud, "leak in an event", 'The event "draws"'),
    (KeepsTheLastDraw, "leak in the position", "state.last_drawn"),
    (BuriesAloud, "leak in an event", 'The event "buries"'),
    (LabelPeeks, "leak in label", "state.cards"),
    (LabelTells, "leak in label", "write a public_label()"),
    (PublicLabelTells, "leak in public_label", "state.cards"),
    (PromptPeeks, "leak in prompt", "state.deck"),
    (BoardShowsAll, "leak in board", "view.sees(seat)"),
    (MovesPeek, "leak in moves", "state.deck"),
    (AnnouncesTheDraw, "leak in an event", '"drew" tells every seat its card, which is still secret in state.hands'),
    (AnnouncesTheRoll, "leak in an event", '"cup" tells every seat its dice'),
    (AnnouncesTheRoles, "leak in an event", '"is" tells every seat its role'),
    (AnnouncesTheBid, "leak in an event", "secret={...}"),
    (NamesTheBid, "leak in the log", "public_label()"),
    (PaysEarly, "error", "changes state.lots before all have chosen"),
    (ForgetsTheDeck, "leak in redeal", 'dealt_from="deck"'),
    (EmptyRedeal, "leak in redeal", "never deals state.hands again"),
    (OnlyTheBoardHides, "undeclared secret", "board()"),
    (OnlyPublicLabel, "leak in the position", "state.first"),
    (OnlyRedeal, "leak in the log", "public_label()"),
    (BidsByHand, "undeclared secret", "dk.seal()"),
]


@pytest.mark.parametrize(("game", "kind", "words"), LEAKY, ids=[game.__name__ for game, *_ in LEAKY])
def test_each_leak_is_found_and_explained(game, kind, words):
    found = problems(game())
    assert list(found) == [kind] and words in found[kind], found


SOUND = [*invented.GAMES, twins.Duel(), twins.Duel(players=4), BothByHand(), OpenBids(), AnnouncesButDoesNotWordIt()]


@pytest.mark.parametrize("game", SOUND, ids=str)
def test_no_false_alarm_on_an_invented_game(game):
    assert problems(game) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [getattr(designkit.games, name)() for name in designkit.games.__all__]
    + [designkit.games.Candyland(mode=mode) for mode in ("coop", "classic")],
    ids=str,
)
def test_no_false_alarm_on_a_shipped_game(game):
    assert problems(game, 3) == {}


@pytest.mark.slow
def test_check_reports_a_leak_and_remarks_on_a_guess():
    assert dk.check(RockPaperScissors(), 3)
    assert list(dk.check(OnlyPublicLabel(), 3).problems.kind) == ["leak in the position"]
    check = dk.check(invented.Codebreaker(), 3)
    assert check and "Bots guess state.code" in check.verdict
