"""Reading piles that a seat builds from its hand by what they stand to score, where `standing` is the sum of such piles.

A pile that begins at a loss pays only many turns later, which is more than a short training can find out for itself.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from operator import mul
from statistics import fmean
from typing import Any, NamedTuple

from designkit.base.cache import Answers
from designkit.bots.values.laying import Laid, Pile, laying_of
from designkit.bots.values.network import EVERY, Block, View, amount, flag
from designkit.bots.values.spots import Glossary, main_view
from designkit.bots.values.things import word
from designkit.rules.secrets import is_piles, things_in

Fields = Mapping[str, Any]
PILES = "piles"
"""The kind of block that each of a seat's piles has."""
_IN_TIME = 0.5
"""Of the cards that a seat will draw and could use now, those that are guessed to come in time. Training corrects it."""
_FINENESS, _MOST_KEPT = 8, 5000


class Suit(NamedTuple):
    """All that bears on one of the viewer's piles, as the items that would be laid on it."""

    at: int
    piles: tuple[Pile, ...]
    """Each seat's, from the viewer round."""
    held: Pile
    on_offer: Pile
    """The tops of nobody's piles."""
    unseen: Pile
    our_share: float
    """Of the unseen cards, how many will come to the viewer."""
    their_share: float


class Reading(NamedTuple):
    codes: list[int]
    lead: float
    promise: float
    """What the lead in this pile may yet gain."""
    waiting: int
    """Cards in hand that would score on it, each of which takes a turn."""


class Prospects:
    """`plan` names the fields of the `hands`, the `decks`, the seats' `built` piles, and other `piles` of such cards."""

    def __init__(self, glossary: Glossary, plan: Mapping[str, Any], viewer: int) -> None:
        self.plan, self.viewer, self.network = plan, viewer, glossary.network
        self.laying = laying = laying_of(glossary.game, plan["hands"], plan["built"], tuple(plan["decks"]))
        self._seats = [(viewer + at) % glossary.players for at in range(glossary.players)]
        self._facts, self._readings, self._gains = Answers(self._fact), Answers(self._reading), Answers(self._gain)
        self._weighed = Answers[Any, Any](self._weigh)
        self.network.caches.append(self._weighed)
        self._slack = Answers[int, int](
            lambda turns: self.network.code(
                amount([main_view("turns"), View(Block(PILES, EVERY), "turns")], "to spare", turns)
            )
        )
        self._place = Answers[Laid, Any](lambda laid: (-laying.room[laid], word(laid.item)))
        alone = [[laying.score[at, (item,)] for item in items] for at, items in enumerate(laying.items)]
        self._least = [min(scores, default=0) for scores in alone]
        self._unit = fmean([score - min(scores) for scores in alone for score in scores] or [0]) or 1

    def _sorted(self, cards: Any) -> list[Pile]:
        """By pile, in the order in which they would be laid."""
        found: list[Pile] = [()] * len(self.laying.keys)
        for at, item in sorted(filter(None, map(self.laying.laid.__getitem__, cards)), key=self._place.__getitem__):
            found[at] += (item,)
        return found

    def _tops(self, fields: Fields) -> list[Pile]:
        laying, found = self.laying, [tuple[Any, ...]()] * len(self.laying.keys)
        for piles in map(fields.__getitem__, self.plan["piles"]):
            for at, pile in enumerate(map(piles.__getitem__, laying.keys) if is_piles(piles) else [piles]):
                if pile and (laid := (at, pile[-1]) if (at, pile[-1]) in laying.known else laying.laid[pile[-1]]):
                    found[laid[0]] += (laid[1],)
        return found

    def _built(self, fields: Fields) -> list[tuple[Pile, ...]]:
        parts = [fields[self.plan["built"]][seat] for seat in self._seats]
        return [tuple([tuple(part[key]) for part in parts]) for key in self.laying.keys]

    def _suits(self, fields: Fields) -> tuple[list[Suit], int]:
        """With the turns that the decks will last."""
        hands, players = fields[self.plan["hands"]], len(self._seats)
        decks = [card for name in self.plan["decks"] for card in things_in(fields[name])]
        others = [card for seat in self._seats[1:] for card in things_in(hands[seat])]
        ours, unseen = len(decks) / players, len(decks) + len(others) or 1
        theirs = ours + _IN_TIME * len(others) / (players - 1 or 1)
        shares = round(ours / unseen, 1), round(theirs / unseen, 1)  # So that most readings last for several turns.
        parts = self._built(fields), self._sorted(things_in(hands[self.viewer])), self._tops(fields)
        each = zip(*parts, self._sorted(decks + others), strict=True)
        for cache in self._readings, self._weighed, self._gains:
            if len(cache) > _MOST_KEPT:
                cache.clear()
        return [Suit(at, *part, *shares) for at, part in enumerate(each)], len(decks) // players

    def read(self, fields: Fields) -> tuple[list[int], list[Reading]]:
        suits, turns = self._suits(fields)
        readings = list(map(self._readings.__getitem__, suits))
        slack = self._slack[turns - sum(each.waiting for each in readings)]
        return [slack, *(code for each in readings for code in each.codes)], readings

    def near(self, base: Fields) -> Callable[[Fields], tuple[int, float]]:
        """The row, and the lead with its promise, of positions a move away from `base`. No card is turned up by then."""
        (suits, turns), rows, weighed = self._suits(base), self.network.rows, self._weighed
        hands, built, others, viewer = self.plan["hands"], self.plan["built"], self.plan["piles"], self.viewer
        before, parts = list(map(weighed.__getitem__, suits)), [suit[1:4] for suit in suits]
        whole = [sum(each[at] for each in before) for at in range(3)]
        all_piles, all_held, all_tops = ([each[at] for each in parts] for at in range(3))
        hand, on_offer = base[hands][viewer], [base[name] for name in others]

        def read(fields: Fields) -> tuple[int, float]:
            row, lead, waiting = whole
            piles = all_piles if fields[built] == base[built] else self._built(fields)
            held = all_held if fields[hands][viewer] == hand else self._sorted(things_in(fields[hands][viewer]))
            tops = all_tops if list(map(fields.__getitem__, others)) == on_offer else self._tops(fields)
            for at, now in enumerate(zip(piles, held, tops, strict=True)):
                if now != parts[at]:
                    old, new = before[at], weighed[at, *now, *suits[at][4:]]
                    row, lead, waiting = row + new[0] - old[0], lead + new[1] - old[1], waiting + new[2] - old[2]
            return row + rows[self._slack[turns - waiting]], lead

        return read

    def _weigh(self, suit: tuple[Any, ...]) -> tuple[int, float, int]:
        codes, lead, promise, waiting = self._readings[Suit(*suit)]
        return sum(map(self.network.rows.__getitem__, codes)), lead + promise, waiting

    def _gain(self, place: tuple[int, Pile]) -> Mapping[Hashable, float]:
        """What each item would add to a pile that is begun; nothing, if it may not follow or would be a loss."""
        (at, pile), follows, score = place, self.laying.follows, self.laying.score
        return Answers[Hashable, float](
            lambda item: max(0, score[at, (*pile, item)] - score[place]) if pile and follows[at, pile[-1], item] else 0
        )

    def _reach(self, suit: Suit, pile: Pile, held: Pile) -> float:
        """The score of a pile with what is held for it, and some of what is unseen. An empty one is begun in the best way."""
        at, grown = suit.at, pile
        if not pile:
            ways = [self._reach(suit, (item,), held[place + 1 :]) for place, item in enumerate(held)]
            return max(ways, default=self._least[at])
        for item in held:
            grown += (item,) if self._gains[at, grown][item] else ()
        to_come = sum(map(self._gains[at, pile].__getitem__, suit.unseen))
        return self.laying.score[at, grown] + _IN_TIME * suit.our_share * to_come

    def _reading(self, suit: Suit) -> Reading:
        at, (pile, *others), signs = suit.at, suit.piles, self.network.signs
        scores = [self.laying.score[at, each] for each in suit.piles]
        gains, reach = self._gains[at, pile].__getitem__, self._reach(suit, pile, suit.held)
        theirs = [suit.their_share * sum(map(self._gains[at, each].__getitem__, suit.unseen)) for each in others]
        state, in_hand = "begun" if pile else "empty", list(map(gains, suit.held))
        points = [
            (f"{state}, may gain", reach - scores[0]),
            ("may gain from the hand", sum(in_hand)),
            ("may gain from the unseen", suit.our_share * sum(map(gains, suit.unseen))),
            *((f"of +{seat} may gain", gain) for seat, gain in enumerate(theirs, 1)),
            *(fact for item in suit.on_offer for fact in self._offer(suit, item, reach)),
        ]
        facts = [(name, round(_FINENESS * figure / self._unit), False) for name, figure in points if figure]
        facts += [(f"of +{seat}", len(each), True) for seat, each in enumerate(suit.piles)]
        return Reading(
            [self._facts[at, *fact] for fact in (*facts, ("held", len(suit.held), True))],
            sum(map(mul, signs, scores)),
            sum(map(mul, signs, [reach - scores[0] if pile else 0, *theirs])),
            sum(map(bool, in_hand)),
        )

    def _offer(self, suit: Suit, item: Hashable, reach: float) -> Iterator[tuple[str, float]]:
        at, (pile, *others) = suit.at, suit.piles
        held = tuple(sorted((*suit.held, item), key=lambda each: self._place[Laid(at, each)]))
        yield f"{'begun' if pile else 'empty'}, may gain by what is on offer", self._reach(suit, pile, held) - reach
        for seat, theirs in enumerate(others, 1):
            gain = self._gains[at, theirs][item] if theirs else self.laying.score[at, (item,)] - self._least[at]
            yield f"of +{seat}, {'begun' if theirs else 'empty'}, may gain by what is on offer", gain

    def _fact(self, fact: tuple[int, str, int, bool]) -> int:
        at, name, figure, is_a_count = fact
        views = [View(Block(PILES, word(self.laying.keys[at])), "pile")]
        if is_a_count:
            return self.network.code(amount(views, f"{name}, size", figure) if figure else flag(views, f"{name}, none"))
        return self.network.code(flag(views, name, max(-16, min(16, figure / _FINENESS))))
