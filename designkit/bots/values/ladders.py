"""Reading a hand of ranked cards beside the cards that are still unseen, and beside the piles on the table."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from designkit.base.cache import Answers
from designkit.bots.facts import is_number
from designkit.bots.values.network import EVERY, MAIN, Block, View, amount, flag
from designkit.bots.values.spots import Glossary, main_view
from designkit.bots.values.things import word
from designkit.rules.secrets import things_in
from designkit.rules.state import frozen

Fields = Mapping[str, Any]
Suit = Block | None
Card = tuple[Suit, float | None]
"""Its suit and its rank."""
Ranks = dict[Suit, tuple[float, ...]]
Fact = tuple[Any, str, str, float]
"""The suit that it is told to, where it holds, what it is, and its figure."""
_MOST_KEPT, _ENDS = 20_000, 2


class _Piles(NamedTuple):
    suits: dict[Suit, tuple[tuple[str, float | None, float], ...]]
    """Each pile's name, its last card of the suit, and their total."""
    tricks: list[tuple[str, Suit, float, int]]
    """Each pile of mixed suits: its name, the first card's suit, the top card of that, and how many came after it."""


class Cards:
    def __init__(self, glossary: Glossary) -> None:
        self.glossary, self._known = glossary, dict[Hashable, Card]()

    def of(self, thing: Any) -> Card:
        try:
            return self._known[thing]
        except (KeyError, TypeError):
            if (key := frozen(thing)) in self._known:
                return self._known[key]
        traits = self.glossary.traits(key, thing).values()
        card = next(filter(None, map(self.glossary.blocks.get, traits)), None), next(filter(is_number, traits), None)
        # A card may be named beside a seat, or a verb.
        within = (each for each in map(self.of, thing if type(thing) is tuple else ()) if None not in each)
        return self._known.setdefault(key, next(within, card))


class Ladders:
    """`plan` names the field of the seats' `hands`, the `decks` that they draw from, and the `piles` whose order matters."""

    def __init__(self, glossary: Glossary, plan: Mapping[str, Any], viewer: int) -> None:
        self.glossary, self.plan, self.viewer, self.network = glossary, plan, viewer, glossary.network
        self._rank = Cards(glossary).of
        self._suits = Answers[Any, Suit](lambda key: glossary.blocks.get(word(key)))
        self._facts, self._codes = Answers(self._fact), Answers(self._coded)
        self._rows = Answers[Any, int](lambda key: sum(map(self.network.rows.__getitem__, self._codes[key])))
        self.network.caches.append(self._rows)
        self._places: list[tuple[str, str, int | None]] = []
        for name in plan["piles"]:
            seats = [(f"{name} of +{at}", name, (viewer + at) % glossary.players) for at in range(2)]
            self._places += seats if len(glossary.outline.fields[name]) > 1 else [(name, name, None)]

    def _by_suit(self, cards: Any) -> Ranks:
        numbers: dict[Suit, list[float]] = {}
        for suit, number in map(self._rank, things_in(cards)):
            if number is not None:
                numbers.setdefault(suit, []).append(number)
        return {suit: tuple(sorted(each)) for suit, each in numbers.items()}

    def _add(self, piles: _Piles, name: str, value: Any, own: Suit = None) -> _Piles:
        if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], list)):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                suit = self._suits[key]
                self._add(piles, name if suit else f"{name} {word(key)}", part, suit or own)
            return piles
        cards = [each for each in map(self._rank, value if isinstance(value, list) else ()) if each[1] is not None]
        found: dict[Suit, Any] = {own: (name, None, 0)} if own else {}
        for suit, number in cards:
            found[suit or own] = name, number, found.get(suit or own, (0, 0, 0))[2] + number
        for suit, pile in found.items():
            piles.suits[suit] = (*piles.suits.get(suit, ()), pile)
        if cards and not own:
            top: Any = max((number, at) for at, (suit, number) in enumerate(cards) if suit == cards[0][0])
            piles.tricks.append((name, cards[0][0], top[0], len(cards) - 1 - top[1]))
        return piles

    def _keys_near(self, base: Fields) -> Callable[[Fields], list[Hashable]]:
        """For positions a move away from `base`, most of whose piles are as they were. No card is turned up by then."""
        viewer, players, hands = self.viewer, self.glossary.players, self.plan["hands"]
        decks = [card for name in self.plan.get("decks", ()) for card in things_in(base[name])]
        others = [card for seat in range(players) if seat != viewer for card in things_in(base[hands][seat])]
        unseen, held = self._by_suit(decks + others), self._by_suit(base[hands][viewer])
        share = round(len(decks) / players / (len(decks) + len(others) or 1), 1)
        values = [base[field] if seat is None else base[field][seat] for _, field, seat in self._places]
        read = [self._add(_Piles({}, []), place[0], value) for place, value in zip(self._places, values, strict=True)]
        suits = list(dict.fromkeys([*held, *unseen, *(suit for piles in read for suit in piles.suits)]))

        def keys(fields: Fields) -> list[Hashable]:
            hand = held if fields[hands][viewer] == base[hands][viewer] else self._by_suit(fields[hands][viewer])
            found: list[Hashable] = [(_of_a_hand, suit, hand.get(suit, ()), unseen.get(suit, ())) for suit in suits]
            for (name, field, seat), old, piles in zip(self._places, values, read, strict=True):
                if (new := fields[field] if seat is None else fields[field][seat]) != old:
                    piles = self._add(_Piles({}, []), name, new)
                found += [
                    (_of_piles, suit, hand.get(suit, ()), unseen.get(suit, ()), at, share)
                    for suit, at in piles.suits.items()
                ]
                found += [(_of_a_trick, trick, unseen.get(trick[1], ())) for trick in piles.tricks]
            return found

        if len(self._codes) > _MOST_KEPT:
            self._codes.clear()
            self._rows.clear()
        return keys

    def codes(self, fields: Fields) -> list[int]:
        return [code for key in self._keys_near(fields)(fields) for code in self._codes[key]]

    def rows_near(self, base: Fields) -> Callable[[Fields], int]:
        keys, row = self._keys_near(base), self._rows.__getitem__
        return lambda fields: sum(map(row, keys(fields)))

    def _coded(self, key: Any) -> list[int]:
        facts_of, *cards = key
        return [self._facts[fact] for fact in facts_of(*cards) if fact[-1]]

    def _fact(self, fact: Fact) -> int:
        suit, where, what, figure = fact
        everywhere = [main_view(where), *(View(Block(kind, EVERY), where) for kind in self.network.kinds[1:])]
        if suit == EVERY:
            return self.network.code(amount(everywhere, what, figure))
        features = [*amount([View(suit or Block(MAIN), where)], what, figure)]
        if what == "cards above":  # Summed over the suits, this is how many there are still to play.
            features += flag(everywhere, "in all suits, cards above", figure / 4)
        return self.network.code(features)


def _of_a_hand(suit: Suit, hand: tuple[float, ...], unseen: tuple[float, ...]) -> Iterator[Fact]:
    yield suit, "unseen", "cards", len(unseen)
    for at, (low, high) in enumerate(zip(hand[:_ENDS], hand[::-1], strict=False)):
        yield suit, "unseen", f"below low card {at + 1}", bisect_left(unseen, low)
        yield suit, "unseen", f"above high card {at + 1}", len(unseen) - bisect_right(unseen, high)


def _of_a_trick(trick: tuple[str, Suit, float, int], unseen: tuple[float, ...]) -> Iterator[Fact]:
    name, _, top, since = trick
    where, beaters = f"top of {name}, {since} cards ago,", len(unseen) - bisect_right(unseen, top)
    yield EVERY, where, "is there", 1
    yield EVERY, where, "unseen above", beaters
    yield EVERY, where, "unseen below", len(unseen) - beaters
    yield EVERY, where, "cannot be beaten", not beaters


def _of_piles(suit: Suit, hand: Any, unseen: Any, piles: Any, share: float) -> Iterator[Fact]:
    """`share` is how much of what is unseen the seat may yet draw."""
    for name, top, total in piles:
        where = f"beside {name}," if top is not None else f"beside empty {name},"
        above, to_come = (each if top is None else each[bisect_left(each, top) :] for each in (hand, unseen))
        yield suit, where, "cards above", len(above)
        yield suit, where, "total above", sum(above)
        yield suit, where, "cards below", len(hand) - len(above)
        yield suit, where, "step up", above[0] - top if above and top is not None else 0
        yield suit, where, "unseen total above", round(share * sum(to_come))
        yield suit, where, "total in reach", round(total + sum(above) + share * sum(to_come))
