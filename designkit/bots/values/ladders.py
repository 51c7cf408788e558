"""Reading a hand beside the piles on the table: how much of it is above, or below, the last card of its kind in each."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.facts import is_number
from designkit.bots.values.network import MAIN, Block, Feature, View, amount
from designkit.bots.values.spots import Glossary
from designkit.bots.values.things import word
from designkit.rules.state import copied, frozen


class Ladders:
    """`plan` names the field of the seats' `hands`, and the fields of `piles` whose order matters."""

    def __init__(self, glossary: Glossary, plan: Mapping[str, Any], viewer: int) -> None:
        self.glossary, self.plan, self.viewer, self._facts = glossary, plan, viewer, Answers(self._fact)
        self._ranks: dict[Hashable, tuple[Block | None, float | None]] = {}
        self._last: dict[str, tuple[Any, Any]] = {}

    def _rank(self, thing: Any) -> tuple[Block | None, float | None]:
        if (key := frozen(thing)) not in self._ranks:
            traits = self.glossary.traits(key, thing).values()
            block = next(filter(None, map(self.glossary.blocks.get, traits)), None)
            self._ranks[key] = block, next(filter(is_number, traits), None)
        return self._ranks[key]

    def _hand(self, hand: Any) -> dict[Block | None, tuple[float, ...]]:
        numbers: dict[Block | None, tuple[float, ...]] = {}
        for block, number in map(self._rank, hand):
            if number is not None:
                numbers[block] = (*numbers.get(block, ()), number)
        return numbers

    def _tops(self, name: str, value: Any, block: Block | None = None) -> dict[tuple[str, Block | None], float]:
        if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], list)):
            tops: dict[tuple[str, Block | None], float] = {}
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                own = self.glossary.blocks.get(word(key))
                tops |= self._tops(name if own else f"{name} {word(key)}", part, own or block)
            return tops
        ranks = map(self._rank, value if isinstance(value, list) else ())
        return {(name, own or block): number for own, number in ranks if number is not None}

    def _once(self, name: str, value: Any) -> Any:
        """Most moves leave most piles as they were."""
        if (last := self._last.get(name)) is None or last[0] != value:
            last = self._last[name] = copied(value), self._tops(name, value) if name else self._hand(value)
        return last[1]

    def codes(self, fields: Mapping[str, Any]) -> list[int]:
        glossary, viewer, facts, codes = self.glossary, self.viewer, self._facts, []
        hand = self._once("", fields[self.plan["hands"]][viewer])
        for name in self.plan["piles"]:
            piles = [(name, fields[name])]
            if len(glossary.outline.fields[name]) > 1:
                piles = [(f"{name} of +{at}", fields[name][(viewer + at) % glossary.players]) for at in range(2)]
            for pile in piles:
                tops = self._once(*pile)
                codes += [facts[place, top, hand[place[1]]] for place, top in tops.items() if place[1] in hand]
        return codes

    def _fact(self, fact: tuple[tuple[str, Block | None], float, Any]) -> int:
        (name, block), top, numbers = fact
        return self.glossary.network.code(self._features([View(block or Block(MAIN), f"beside {name},")], top, numbers))

    def _features(self, views: list[View], top: float, numbers: tuple[float, ...]) -> Iterator[Feature]:
        above, below = [number for number in numbers if number >= top], [number for number in numbers if number < top]
        yield from amount(views, "cards above", len(above))
        yield from amount(views, "total above", sum(above))
        yield from amount(views, "cards below", len(below))
        yield from amount(views, "step up", min(above, default=top) - top)
