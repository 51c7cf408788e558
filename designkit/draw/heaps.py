"""The pieces in one place, drawn as cards, tiles, dice, piles or a market."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from designkit.base.words import listed, plain, seat_name
from designkit.draw import flow, plain_cards, spaces, things
from designkit.draw.decks import Deck, deck_with, decks_of
from designkit.draw.holdings import Place, heaps_in, is_many, pieces_of, played_by
from designkit.draw.palette import FAINT, seat_colour
from designkit.draw.plain_cards import RANKED, TILE, words_for
from designkit.draw.sight import Sight
from designkit.draw.svg import Box, group
from designkit.rules.parts import parts_of
from designkit.rules.piece_names import id_of, own_fields
from designkit.rules.secrets import Hidden, is_counts
from designkit.rules.state import frozen

MOST_PIECES = 150


class Heaps:
    """A `heap` argument is the key of one of the place's several piles, or None for the place as a whole."""

    def __init__(self, sight: Sight, place: Place, width: float) -> None:
        self.sight, self.place, self.width = sight, place, width
        self.game, self.clicks, self.look, self.kind = sight.game, sight.clicks, sight.looks[place], sight.kind(place)

    @property
    def size(self) -> tuple[float, float]:
        return self.sight.size(self.place)

    def _deck(self) -> Deck | None:
        decks = decks_of(self.game)
        return next((deck for deck in decks if deck.rule == self.kind), next(iter(decks), None))

    def piece(self, piece: Any, heap: Hashable = None) -> Box:
        look, size = self.look, self.size
        if look == "dice":
            return things.a_die(None if isinstance(piece, Hidden) else piece or 0)
        if piece is None:
            return things.vacancy(size)
        if isinstance(piece, Hidden):
            return things.card_back(self._deck(), size)
        if (played := played_by(piece)) and played[0] < self.game.players:
            return flow.column(self.piece(played[1]), self._caption(played[0], True), gap=4)
        if type(piece) is int and isinstance(heap, str) and (heap in self.sight.paints or spaces.named_paint(heap)):
            piece = (heap, piece)  # A 5 that lies under "red" is the red 5.
        own = {name: value for name, value in own_fields(piece).items() if name not in ("name", "id")}
        if look == "tiles":
            return things.with_state(plain_cards.tile(piece, self.sight.paints), own)
        if found := deck_with(self.game, piece, self.kind):
            card, own = things.card_of(*found, own)
        else:
            card = plain_cards.plain_card(piece, size, self.sight.paints)
        has_namesakes = self.sight.names.get(id_of(piece), "").endswith(f" #{id_of(piece)}")
        return things.with_state(card, own, f"#{id_of(piece)}" * has_namesakes)

    def _offered(self, drawn: Box, heap: Hashable = None, piece: Any = None) -> Box:
        target = self.clicks.target(self.place, heap, piece)
        if self.clicks.is_lit(target):
            drawn = things.lit(drawn, target in self.clicks.picked)
        return self.clicks.on(target, drawn)

    def _caption(self, key: Any, is_a_seat: bool) -> Box:
        if is_a_seat:
            return flow.label(seat_name(key), 12, True, seat_colour(key))
        return flow.label(plain(key), 12, colour=FAINT, width=110)

    def _backs(self, hidden: Hidden, heap: Hashable) -> Box:
        known = [self._offered(self.piece(card), heap, card) for card in hidden.known[:MOST_PIECES]]
        count = hidden.size and hidden.size - len(known)
        if self.look == "dice":
            dice = [things.a_die(None)] * min(MOST_PIECES, 1 if count is None else count)
            return flow.wrap(known, dice, flow.left_out(count or 0, MOST_PIECES), width=self.width, gap=8)
        size = self.size if known or self.look == "tiles" else RANKED
        backs = count != 0 and things.fan(things.card_back(self._deck(), size), count, Hidden(count))
        return flow.wrap(known, backs, width=self.width, gap=8)

    def _pile(self, value: Any, heap: Hashable) -> Box:
        back = things.card_back(self._deck())
        if isinstance(value, Hidden):
            known = [self.piece(card) for card in value.known[:MOST_PIECES]]
            pile = things.stack(back, value.size or 1, str(value))
            return flow.wrap(pile, known and flow.note("with"), known, width=self.width) if known else pile
        cards = pieces_of(value)
        counts = Counter(value) if is_counts(value) else Counter(map(words_for, cards))
        within = listed((f"{count} × {words_for(card)}" for card, count in counts.most_common() if count), most=60)
        if self.look == "deck":
            return things.stack(back, counts.total(), within)
        if any(self.clicks.target(self.place, heap, card) for card in cards if frozen(card) != frozen(cards[-1])):
            return self._spread(value, heap)
        top = things.stack(self.piece(cards[-1], heap), counts.total(), within)
        return self._offered(top, heap, cards[-1])

    def _spread(self, value: Any, heap: Hashable) -> Box:
        pieces = [part for _, part in parts_of(value) or ()] if is_many(value) else [value]
        counts, kinds = Counter(map(frozen, pieces)), {frozen(piece): piece for piece in pieces}
        is_large = self.size[0] > RANKED[0]
        is_crowded = len(pieces) > (4 if is_large else 30) and self.look != "dice" and None not in kinds
        shown = [(each, counts[key]) for key, each in kinds.items()] if is_crowded else [(each, 1) for each in pieces]
        drawn = [
            (card if piece is None else self._offered(card, heap, piece), count)
            for piece, count in shown[:MOST_PIECES]
            for card in [self.piece(piece, heap)]
        ]
        parts = [things.with_count(card, f"× {count}") if count > 1 else card for card, count in drawn]
        if isinstance(heap, str) and self.size == RANKED and self.look == "cards" and len(parts) < 20:
            return things.cascade(parts)
        left_out = sum(count for _, count in shown[MOST_PIECES:])
        return flow.wrap(parts, flow.left_out(left_out, 0), width=self.width, gap=7 if self.look == "tiles" else 8)

    def _market(self, counts: dict[Any, Any], heap: Hashable) -> Box:
        stalls = [
            things.with_count(self._offered(self.piece(name), heap, name), count, not count)
            if deck_with(self.game, name, self.kind) or self.look in ("cards", "tiles")
            else self._offered(things.token(name, count, self.sight.paints), heap, name)
            for name, count in list(counts.items())[:MOST_PIECES]
        ]
        return flow.wrap(stalls, flow.left_out(len(counts), MOST_PIECES), width=self.width, gap=8)

    def heap(self, value: Any, heap: Hashable = None) -> Box:
        """It can be clicked as a whole, as a deck is, or as a row that tiles go to."""
        look = self.look
        is_a_pile = look in ("pile", "deck")
        if (heaps := heaps_in(value)) is not None:
            drawn = self._heaps(heaps, isinstance(value, dict), heap)
        elif value == Hidden(0) or (not isinstance(value, Hidden) and not pieces_of(value)):
            if look == "dice" and value is None:
                drawn = things.a_die(0)
            elif heap is None and not is_a_pile and look != "tiles" and not self.clicks.target(self.place):
                drawn = flow.note("none")
            else:
                paint = self.sight.paints.get(heap) or spaces.named_paint(heap) if isinstance(heap, str) else None
                drawn = things.vacancy(TILE if look == "tiles" else RANKED, "empty" * is_a_pile, paint)
        elif is_a_pile and not (look == "pile" and isinstance(value, dict)):
            drawn = self._pile(value, heap)
        elif isinstance(value, Hidden):
            drawn = self._backs(value, heap)
        elif isinstance(value, dict) and is_many(value):
            drawn = self._market(value, heap)
        else:
            drawn = self._spread(value, heap)
        return self._offered(drawn, heap)

    def _heaps(self, heaps: dict[Any, Any], is_keyed: bool, within: Hashable) -> Box:
        """Those with names stand side by side. Those in a list are a seat's rows, or the table's trays."""
        width, shown, look = self.width, dict(list(heaps.items())[:MOST_PIECES]), self.look
        are_rows = not is_keyed and self.place[1] is not None and look not in ("pile", "deck")
        are_trays = not is_keyed and not are_rows and look not in ("pile", "deck")
        is_small = look == "tiles" and are_trays and all(len(pieces_of(each)) < 7 for each in shown.values())
        room = 2 * TILE[0] + 7 if is_small else width - 22
        inner = Heaps(self.sight, self.place, room)
        drawn = [inner.heap(value, key if within is None else (within, key)) for key, value in shown.items()]
        rest = flow.left_out(len(heaps), MOST_PIECES)
        are_seats = is_keyed and all(type(key) is int and 0 <= key < self.game.players for key in heaps)
        captions = [self._caption(key, are_seats) for key in shown]
        if are_rows:
            numbers = [Box(group(each, at=(0, 9)), 12, each.height) for each in captions]
            return flow.column((flow.row(*pair, gap=6) for pair in zip(numbers, drawn, strict=True)), rest, gap=8)
        if are_trays:
            is_bare = [each == [] and not self.clicks.target(self.place, key) for key, each in shown.items()]
            held = [
                Box(None, each.width, each.height) if bare else each for each, bare in zip(drawn, is_bare, strict=True)
            ]
            drawn = [things.tray(each, room * is_small) for each in held]
        columns = [flow.column(*pair, gap=4) for pair in zip(captions, drawn, strict=True)]
        return flow.wrap(columns, rest, width=width, gap=10)
