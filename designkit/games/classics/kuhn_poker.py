"""Kuhn poker: three cards, one each, and one round of betting. Chips are what count."""

from collections.abc import Mapping, Sequence
from random import Random

from designkit import draw as d
from designkit.base.words import counted, listed, seat_name
from designkit.rules.dealer import Dealer, Event
from designkit.rules.declarations import hidden, per_seat, private
from designkit.rules.game import Bot, Game, View
from designkit.rules.state import Outcome, State

CARDS = ("Jack", "Queen", "King")


class KuhnState(State):
    cards: list[str] = private(dealt_from="deck", of="cards")
    deck: list[str] = hidden(of="cards")
    stakes: list[int] = per_seat()


def equilibrium(game: "KuhnPoker", state: KuhnState, moves: Sequence[str], rng: Random) -> str:
    """One of the best strategies that Harold Kuhn found in 1950: the one whose first seat never bets first."""
    card, is_called_on = CARDS.index(state.cards[state.seat]), "call" in moves
    thirds = (0, 1, 3) if is_called_on else (1, 0, 3) if state.seat else (0, 0, 0)
    return rng.choices(moves, [3 - thirds[card], thirds[card]])[0]


class KuhnPoker(Game[KuhnState]):
    """Each antes a chip and gets one of three cards. Either may bet a second chip, and the higher card takes the pot."""

    judged_by = "score"

    def setup(self, dealer: Dealer) -> KuhnState:
        deck = list(CARDS)
        return KuhnState(cards=[dealer.draw(deck), dealer.draw(deck)], deck=deck, stakes=[1, 1])

    def moves(self, state: KuhnState) -> Sequence[str]:
        return ("fold", "call") if state.stakes[0] != state.stakes[1] else ("check", "bet")

    def play(self, state: KuhnState, move: str, dealer: Dealer) -> None:
        state.stakes[state.seat] += move in ("bet", "call")
        if move == "fold":
            self.pay(state, 1 - state.seat, "fold")
        elif move == "call" or (move == "check" and state.seat == 1):
            dealer.announce("showdown", cards=list(state.cards))
            self.pay(state, max((0, 1), key=lambda seat: CARDS.index(state.cards[seat])), "showdown")
        else:
            self.end_turn(state)

    def pay(self, state: KuhnState, winner: int, ending: str) -> None:
        won = state.stakes[1 - winner]
        state.outcome = Outcome(ending, [winner], [won if seat == winner else -won for seat in (0, 1)])

    def bots(self) -> Mapping[str, Bot]:
        return {"equilibrium": equilibrium}

    def describe(self, event: Event) -> str | None:
        if event.kind != "showdown":
            return super().describe(event)
        return "Showdown: {} against {}.".format(*event.details["cards"])

    def board(self, state: KuhnState, view: View) -> str:
        shown_down, seats = state.outcome is not None and state.outcome.ending == "showdown", []
        for seat, card in enumerate(state.cards):
            face_up = view.sees(seat) or shown_down
            face = [d.text(42, 50, card[0], 52, bold=True), d.text(42, 96, card, 15, fill=d.FAINT)]
            back = [d.rect(7, 7, 70, 104, rx=5, fill="#55708a"), d.symbol(42, 59, "diamond", 36)]
            chips = [d.badge(160 + 46 * at, 104, 1, "#e0a11f", 19) for at in range(state.stakes[seat])]
            active = seat in state.outcome.winners if state.outcome else seat == state.seat
            note = f"{counted(state.stakes[seat], 'chip')} staked"
            held = d.card(20, 44, 84, 118, face if face_up else back)
            seats.append(d.seat_panel(16 + 308 * seat, 16, 292, 180, seat, note, active, held, chips))
        buttons = [
            d.clickable(d.button(188 + 132 * at, 212, 124, move.title(), height=38), move=move, tip=move.title())
            for at, move in enumerate(self.moves(state) if view.sees(state.seat) and not state.outcome else ())
        ]
        news = f"{seat_name(state.seat)} may {' or '.join(self.moves(state))}"
        if state.outcome:
            news = f"{listed(map(seat_name, state.outcome.winners)) or 'Nobody'} takes the pot of {sum(state.stakes)}"
        return d.picture(632, 266, seats, buttons or d.text(316, 231, news, 18, bold=True), title="Kuhn poker")
