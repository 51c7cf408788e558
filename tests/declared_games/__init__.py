"""Small games whose boards come from their declarations alone."""

from dataclasses import dataclass

import designkit as dk

SUITS = ("clubs", "cups", "stars")


class TricksState(dk.State):
    stock: list = dk.hidden(of="cards")
    hands: list = dk.private(dealt_from="stock", of="cards")
    trick: list = dk.shown(of="cards")
    gone: list = dk.shown("pile", of="cards")


class Tricks(dk.Game):
    """Play any card, or draw one. Three cards make a trick."""

    players = 3

    def setup(self, dealer):
        stock = [(rank, suit) for suit in SUITS for rank in ("7", "8", "9", "10", "queen", "king")]
        hands = [dk.piles.deal(dealer, stock, 4) for _ in range(3)]
        return TricksState(stock=stock, hands=hands, trick=[], gone=[])

    def moves(self, state):
        return [*state.hands[state.seat], *["take one"] * bool(state.stock), "wait"]

    def play(self, state, move, dealer):
        hand = state.hands[state.seat]
        if move == "take one":
            hand.append(dealer.draw(state.stock))
        elif move != "wait":
            hand.remove(move)
            state.trick.append(move)
        if len(state.trick) == 3:
            state.gone, state.trick = state.gone + state.trick, []
        if len(state.gone) >= 12:
            state.outcome = dk.Outcome("four tricks", [state.seat])
        self.end_turn(state)


@dataclass
class Beast:
    id: int
    name: str
    health: int
    asleep: bool = False


class BrawlState(dk.State):
    beasts: list = dk.per_seat(of="cards")
    coins: list = dk.per_seat(of="coins")


class Brawl(dk.Game):
    """Bite a rival's beast, or pay. Beasts 1 and 2 are never bitten to death, so a payment always looks like an id."""

    cards = dk.rule(
        [{"name": "Boar", "health": 47}, {"name": "Wolf", "health": 31}],
        read=dk.Schema(dk.Column("name"), dk.Column("health", int)),
    )

    def setup(self, dealer):
        beasts = [[Beast(1, "Boar", 47), Beast(2, "Wolf", 31)], [Beast(3, "Wolf", 31)]]
        return BrawlState(beasts=beasts, coins=[90, 90])

    def moves(self, state):
        prey = [*(beast.id for beast in state.beasts[1 - state.seat]), "keeper"]
        return [("bite", beast.id, each) for beast in state.beasts[state.seat] for each in prey] + [
            ("pay", 1),
            ("pay", 2),
        ]

    def play(self, state, move, dealer):
        if move[0] == "pay":
            state.coins[state.seat] -= move[1]
        for beast in state.beasts[1 - state.seat]:
            if move[0] == "bite" and beast.id == move[2]:
                beast.health, beast.asleep = beast.health - 2, True
        if state.turn == 20:
            state.outcome = dk.Outcome.highest("dusk", state.coins)
        self.end_turn(state)


ROADS = [
    {"name": "High road", "from": "Ayr", "to": "Bute", "length": 3, "colour": "red"},
    {"name": "Low road", "from": "Bute", "to": "Ayr", "length": 3, "colour": "blue"},
    {"name": "Ferry", "from": "Bute", "to": "Coll", "length": 2, "colour": "green"},
    {"name": "Long way", "from": "Coll", "to": "Ayr", "length": 14, "colour": "grey"},
]


class RoadsState(dk.State):
    built: dict = dk.shown("map", of="roads", ends=("from", "to"))


class Roads(dk.Game):
    roads = dk.rule(
        ROADS, read=dk.Schema(*(dk.Column(name, type(value)) for name, value in ROADS[0].items())), face=False
    )

    def setup(self, dealer):
        return RoadsState(built={})

    def moves(self, state):
        return [("build", name) for name in self.roads.names if name not in state.built]

    def play(self, state, move, dealer):
        state.built[move[1]] = state.seat
        if len(state.built) == len(self.roads):
            state.outcome = dk.Outcome("built", [state.seat])
        self.end_turn(state)


class MosaicState(dk.State):
    trays: list = dk.shown(of="tiles")
    rows: list = dk.per_seat(of="tiles")


class Mosaic(dk.Game):
    """A move is (tray, colour, row)."""

    def setup(self, dealer):
        return MosaicState(trays=[["red", "red", "blue"] for _ in range(4)], rows=[[[], [], []], [[], [], []]])

    def moves(self, state):
        return [
            (at, tile, row) for at, tray in enumerate(state.trays) for tile in sorted(set(tray)) for row in range(3)
        ]

    def play(self, state, move, dealer):
        tray, tile, row = move
        state.trays[tray].remove(tile)
        state.rows[state.seat][row].append(tile)
        if not any(state.trays):
            state.outcome = dk.Outcome("no tiles", [state.seat])
        self.end_turn(state)


class VoteState(dk.State):
    votes: dict = dk.sealed()


class Vote(dk.Game):
    """The second seat has no vote."""

    players = 4

    def setup(self, dealer):
        return VoteState()

    def moves(self, state):
        return ["aye", "nay"]

    def play(self, state, move, dealer):
        if dk.seal(self, state, move, seats=[0, 2, 3]):
            state.outcome = dk.Outcome("counted", [0])


class FairState(dk.PhasedState):
    coins: list[int] = dk.per_seat(of="coins")


class Fair(dk.PhasedGame):
    """Haggle with the next seat, which must answer."""

    players = 3
    phases = [dk.Phase("market", "until all pass")]

    def setup(self, dealer):
        return self.start(FairState(coins=[0, 0, 0]), dealer)

    def market_moves(self, state):
        return ["haggle", "pass"]

    def play_market(self, state, move, dealer):
        if move == "haggle":
            state.ask("answer", (state.seat + 1) % 3, state.seat)

    def answer_moves(self, state, asker):
        return ["yes", "no"]

    def play_answer(self, state, move, dealer, asker):
        state.coins[asker] += move == "yes"
        if state.coins[asker] == 9:
            state.outcome = dk.Outcome("rich", [asker])


def showing(value, declaration=None, name="things", players=2):
    """A playthrough of a game that has this one field."""
    members = {"__annotations__": {name: object}} | ({name: declaration} if declaration else {})
    kind = type("OneField", (dk.State,), members)

    class Still(dk.Game):
        def setup(self, dealer):
            return kind(**{name: value})

        def moves(self, state):
            return ["wait"]

        def play(self, state, move, dealer):
            self.end_turn(state)

    Still.players = players
    return dk.Playthrough(Still(), 1)
