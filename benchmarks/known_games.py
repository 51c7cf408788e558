"""Small two-seat games, made from a seed, and their true figures by arithmetic that uses none of the toolkit.

Cards add points, so taking the most points is best play. Each seat adds a roll of one large die at the end.
"""

import itertools
from collections import Counter
from dataclasses import dataclass
from functools import cache
from random import Random

import designkit as dk

FAMILIES = ("market", "draft", "shared deck", "own deck", "savings")
PLANTS = ("nothing", "nothing", "strong card", "weak card", "pair", "faction", "seat")
NAMES, CLANS = ("Axe", "Bow", "Cog", "Drum"), ("Elks", "Foxes", "Geese")
CARDS = dk.Schema(dk.Column("name", unique=True), dk.Column("cost", int), dk.Column("points", int))


class Position(dk.State):
    deck: list[str] = dk.hidden(of="cards")
    hands: list[list[str]] = dk.private(dealt_from="deck", of="cards")
    played: list[list[str]] = dk.per_seat(of="cards")
    clans: list[str] = dk.per_seat()
    coins: int = 0
    purses: list[int] = dk.per_seat(default=[0, 0])
    incomes: list[int] = dk.per_seat(default=[0, 0])


class WithOwnDecks(Position):
    decks: list[list[str]] = dk.hidden(of="cards")
    hands: list[list[str]] = dk.private(dealt_from="decks", of="cards")


class Known(dk.Game):
    cards = dk.rule([{"name": name, "cost": 1, "points": 10} for name in NAMES], read=CARDS)
    die: int = dk.rule(40, between=(20, 60))
    head_start: int = dk.rule(0, between=(0, 20))
    clan_bonus: int = dk.rule(0, between=(0, 30))
    pair_bonus: int = dk.rule(0, between=(0, 60))
    by_score: bool = dk.rule(False)
    turns = 4

    @property
    def judged_by(self):
        return "score" if self.by_score else "wins"

    def setup(self, dealer):
        state = self.blank(deck=[], hands=[[], []], played=[[], []], clans=[])
        state.clans = [dealer.choose(CLANS), dealer.choose(CLANS)]
        self.deal(state, dealer)
        return state

    def blank(self, **fields):
        return Position(**fields)

    def moves(self, state):
        return [("play", name) for name in sorted(set(state.hands[state.seat]))] + [("pass",)]

    def play(self, state, move, dealer):
        if move[0] == "play":
            state.hands[state.seat].remove(move[1])
        state.played[state.seat] += move[1:]
        if state.turn == self.turns:
            state.outcome = dk.Outcome.highest("end", [each + dealer.roll(self.die) for each in self.standing(state)])
        else:
            self.end_turn(state)
            self.begin_turn(state, dealer)

    def begin_turn(self, state, dealer):
        pass

    def points(self, names):
        bonus = self.pair_bonus * (NAMES[0] in names and NAMES[1] in names)
        return bonus + sum(self.cards[name]["points"] for name in names)

    def standing(self, state):
        return [
            self.points(state.played[seat]) + self.head_start * (seat == 0) + self.clan_bonus * (clan == CLANS[0])
            for seat, clan in enumerate(state.clans)
        ]

    def seat_metrics(self, state, seat):
        return {"clan": state.clans[seat]}


class Market(Known):
    """Twice, roll for one to three coins and buy a card."""

    def deal(self, state, dealer):
        state.coins = dealer.roll(3)

    begin_turn = deal

    def moves(self, state):
        return [("buy", name) for name, cost, _ in self.cards.cells if cost <= state.coins] + [("pass",)]


class Savings(Known):
    """Three times, add your income to your purse, and buy a card. Incomes are 2 or 3, and for one seat in `odds`, 5."""

    odds: int = dk.rule(6, between=(2, 100))
    turns = 6

    def deal(self, state, dealer):
        state.incomes = [5 if dealer.roll(self.odds) == 1 else 1 + dealer.roll(2) for _ in range(2)]
        state.purses = list(state.incomes)

    def moves(self, state):
        return [("buy", name) for name, cost, _ in self.cards.cells if cost <= state.purses[state.seat]] + [("pass",)]

    def play(self, state, move, dealer):
        state.purses[state.seat] += state.incomes[state.seat] - sum(self.cards[name]["cost"] for name in move[1:])
        super().play(state, move, dealer)


class Draft(Known):
    """Pick from a pack of three, swap packs, and pick again."""

    def deal(self, state, dealer):
        state.hands = [dk.piles.deal(dealer, list(NAMES), 3) for _ in range(2)]

    def begin_turn(self, state, dealer):
        if state.turn == 3:
            state.hands.reverse()

    def redeal(self, state, seat, dealer):
        state.hands[1 - seat] = dk.piles.deal(dealer, list(NAMES), len(state.hands[1 - seat]))


class SharedDeck(Known):
    """Hold one card, draw another, and play one of them. The deck has two of each."""

    turns = 2

    def deal(self, state, dealer):
        state.deck = list(NAMES * 2)
        state.hands = [dk.piles.deal(dealer, state.deck, 1) for _ in range(2)]
        self.begin_turn(state, dealer)

    def begin_turn(self, state, dealer):
        state.hands[state.seat].append(dealer.draw(state.deck))


class OwnDeck(Known):
    """Draw three of your own four cards, and play two."""

    def blank(self, **fields):
        return WithOwnDecks(decks=[list(NAMES), list(NAMES)], **fields)

    def deal(self, state, dealer):
        state.hands = [dk.piles.deal(dealer, deck, 3) for deck in state.decks]


# The arithmetic. A model gives each way that a game can go: its chance, both seats' cards, and whether `name` came up
# for `seat`. That seat lacks the cards in `lacks`.


def _best(game, hand, count, keen_on):
    """A seat may pass in place of playing a card that loses points."""
    ways = (way for size in range(count, -1, -1) for way in itertools.combinations(hand, size))
    return max(ways, key=lambda names: (game.points(names), keen_on in names))


def _market(game, seat, name, lacks):
    def bought(coins, barred):
        offers = [[each for each, cost, _ in game.cards.cells if cost <= most and each not in barred] for most in coins]
        ways = itertools.product(*([*offer, None] for offer in offers))
        return max(([each for each in way if each] for way in ways), key=lambda way: (game.points(way), name in way))

    for coins in itertools.product(itertools.product((1, 2, 3), repeat=2), repeat=2):
        cards = [bought(coins[at], lacks * (at == seat)) for at in (0, 1)]
        yield 1 / 81, cards, True


def _savings(game, seat, name, lacks, must_have=False):
    def bought(income, barred, is_bound):
        ways = []
        for way in itertools.product([None, *(each for each in NAMES if each not in barred)], repeat=3):
            spent = itertools.accumulate(game.cards[each]["cost"] if each else 0 for each in way)
            if all(coins <= income * turn for turn, coins in enumerate(spent, 1)) and (name in way or not is_bound):
                ways.append([each for each in way if each])
        return max(ways, key=lambda way: (game.points(way), name in way))

    chances = {5: 1 / game.odds} | dict.fromkeys((2, 3), (1 - 1 / game.odds) / 2)
    for incomes in itertools.product(chances, repeat=2):
        cards = [bought(incomes[at], lacks * (at == seat), must_have and at == seat) for at in (0, 1)]
        yield chances[incomes[0]] * chances[incomes[1]], cards, True


def _draft(game, seat, name, lacks):
    for packs in itertools.product(itertools.combinations(NAMES, 3), repeat=2):
        packs, cards, came_up = list(map(list, packs)), [[], []], False
        for passed, at in itertools.product((0, 1), (0, 1)):
            pack = packs[(at + passed) % 2]
            came_up |= at == seat and name in pack
            for each in _best(game, [each for each in pack if at != seat or each not in lacks], 1, name):
                pack.remove(each)
                cards[at].append(each)
        yield 1 / 16, cards, came_up


def _shared_deck(game, seat, name, lacks):
    def ways(deck, hands, came_up, takers):
        if not takers:
            yield 1, [_best(game, hand, 1, name) for hand in hands], came_up
        for card, copies in Counter(deck).items() if takers else ():
            rest, taker = list(deck), takers[0]
            rest.remove(card)
            given = [each for each in rest if each not in lacks] if taker == seat and card in lacks else [card]
            for got, times in Counter(given).items():
                more = [[*hand, got] if at == taker else hand for at, hand in enumerate(hands)]
                for chance, *end in ways(rest, more, came_up or (taker == seat and card == name), takers[1:]):
                    yield chance * copies / len(deck) * times / len(given), *end

    return ways(NAMES * 2, [[], []], False, (0, 1, 0, 1))


def _own_deck(game, seat, name, lacks):
    hands = list(itertools.combinations(NAMES, 3))
    decks = list(
        itertools.product(*([n for n in NAMES if n not in lacks] if each in lacks else [each] for each in NAMES))
    )
    for deck, own, other in itertools.product(decks, itertools.combinations(range(4), 3), hands):
        cards = [_best(game, [deck[at] for at in own], 2, name), _best(game, other, 2, name)]
        yield 1 / (16 * len(decks)), cards[:: 1 - 2 * seat], NAMES.index(name) in own


MODELS = {Market: _market, Savings: _savings, Draft: _draft, SharedDeck: _shared_deck, OwnDeck: _own_deck}


@cache
def _wins(lead, die):
    gaps = range(1 - die, die)
    return sum((die - abs(gap)) * ((lead + gap > 0) + (lead + gap == 0) / 2) for gap in gaps) / die**2


def _leads(game, seat, name=NAMES[0], lacks=(), own_clans=(1, 0, 0), **more):
    """Each lead that the seat can have before the dice, with its chance."""
    leads = Counter()
    for chance, cards, _ in MODELS[type(game)](game, seat, name, lacks, **more):
        leads[game.points(cards[seat]) - game.points(cards[1 - seat]) + game.head_start * (1 - 2 * seat)] += chance
    clans = [game.clan_bonus * (own - other) for own in own_clans for other in (1, 0, 0)]
    return [(lead + clan, chance / len(clans)) for lead, chance in leads.items() for clan in clans]


def _result(game, leads):
    return sum(chance * (lead if game.by_score else _wins(lead, game.die)) for lead, chance in leads)


def spread(game):
    if not game.by_score:
        return 0.5
    return (sum(chance * lead**2 for lead, chance in _leads(game, 0)) + (game.die**2 - 1) / 6) ** 0.5


def worth(game, name):
    """In standard deviations. None for a card that is chosen, and that best play leaves in most of the games that offer it."""
    ways = [(seat, *way) for seat in (0, 1) for way in MODELS[type(game)](game, seat, name, ())]
    came_up = sum(chance * is_up for _, chance, _, is_up in ways)
    least = {Market: 1 / 3, Draft: 1 / 3, Savings: 1 / 10}.get(type(game), 0)
    if sum(chance * (name in cards[seat]) for seat, chance, cards, _ in ways) < least * came_up:
        return None
    gain = sum(_result(game, _leads(game, s, name)) - _result(game, _leads(game, s, name, (name,))) for s in (0, 1))
    return gain / came_up / spread(game)


def least_loss(game, name):
    """Of taking, just once, a card that best play leaves: it is taken in place of the next worst, or saved up for."""
    if type(game) is Savings:
        having, lacking = _leads(game, 0, name, must_have=True), _leads(game, 0, name, (name,))
        return (_result(game, having) - _result(game, lacking)) / spread(game)
    gap = min(points for each, _, points in game.cards.cells if each != name) - game.cards[name]["points"]
    leads = _leads(game, 0)
    return (_result(game, [(lead - gap, chance) for lead, chance in leads]) - _result(game, leads)) / spread(game)


def edge(game, own_clans=(1, 0, 0)):
    """Of the first seat, or of one clan, in standard deviations of the lead or of the win."""
    seats = (0,) if len(own_clans) > 1 else (0, 1)
    mean = sum(_result(game, _leads(game, seat, own_clans=own_clans)) for seat in seats) / len(seats)
    return (mean - 0.5 * (not game.by_score)) / spread(game)


@dataclass
class Case:
    seed: int
    family: str
    plant: str
    game: Known
    subjects: tuple[str, ...]
    """What was planted."""
    size: float
    """Its truth, in standard deviations: for wins, 0.2 is 10 percentage points."""


def case(seed):
    rng, family, plant = Random(seed), FAMILIES[seed % 5], PLANTS[seed // 5 % len(PLANTS)]
    if plant == "pair" and family not in ("market", "own deck"):
        family = ("market", "own deck")[seed // 2 % 2]  # In the others a seat too seldom has both.
    kind, base = (Market, Draft, SharedDeck, OwnDeck, Savings)[FAMILIES.index(family)], rng.randint(8, 14)
    costs = [1, 1, rng.choice((1, 2)), rng.choice((2, 3))] if family == "market" else [0] * 4
    points = [base + (cost - 1 if cost else rng.randint(0, 1)) for cost in costs]
    rules = {"die": rng.randint(30, 50), "by_score": rng.random() < 0.35}
    at, size = rng.randrange(4), rng.randint(5, 22)
    if family == "savings":  # A coin buys as many points in any card, and what is planted is in the dearest.
        costs, at = [2, 3, rng.choice((2, 3)), 6], 3
        points = [cost * (base // 3) for cost in costs]
        rules["odds"] = 40 if plant == "weak card" else rng.choice((6, 40))
    if plant == "strong card":
        points[at] += size
    elif plant == "weak card":
        points[at] -= size
    elif plant == "pair":
        points[:2], rules["pair_bonus"] = [base - rng.choice((0, 0, base))] * 2, 2 * base + size
    elif plant != "nothing":
        rules["head_start" if plant == "seat" else "clan_bonus"] = size // 2 + size // 2 * (plant == "faction")
    game = kind(
        cards=[{"name": n, "cost": c, "points": p} for n, c, p in zip(NAMES, costs, points, strict=True)], **rules
    )
    if plant in ("strong card", "weak card"):
        truth = worth(game, NAMES[at])
        return Case(seed, family, plant, game, (NAMES[at],), least_loss(game, NAMES[at]) if truth is None else truth)
    if plant == "pair":
        return Case(seed, family, plant, game, NAMES[:2], worth(game, NAMES[0]))
    if plant == "nothing":
        return Case(seed, family, plant, game, (), 0)
    subject, truth = ("Seat", edge(game)) if plant == "seat" else (CLANS[0], edge(game, (1,)))
    return Case(seed, family, plant, game, (subject,), truth)
