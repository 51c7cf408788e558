"""What a person at the table could say of each move on offer, and of the moment, for telling a bot's habits."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from designkit.base.words import plain, spoken
from designkit.bots.facts import is_number, verb_and_parts
from designkit.bots.playouts import standing_leads
from designkit.bots.reading import Reader
from designkit.bots.values.ladders import Card, Cards
from designkit.bots.values.outline import SIZE, Outline
from designkit.bots.values.spots import Glossary
from designkit.bots.values.stepping import HALTING, Chance, Stepper
from designkit.bots.values.things import traits_of, word
from designkit.learning.values.boards import cells_of
from designkit.learning.values.move_kinds import BOOKKEEPING
from designkit.rules.dealer import in_order
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.secrets import size_of, things_in
from designkit.rules.state import State

_MOST_REPLIES, _FEW_MOVES = 150, 12
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_AROUND = [(way * down, way * on) for down, on in _DIRECTIONS for way in (1, -1)]


class Trait(NamedTuple):
    """What to tell someone who should make the move with the `most` of it, or the `least`; or nothing, if that is never said."""

    most: str
    least: str = ""
    verb: str | None = None
    """It compares only moves of this kind."""


_WINS = Trait("win at once if you can")
_GIVES_A_WIN = Trait("", "never leave your rival a move that wins at once")
_LEAD = Trait("make the move that does most for your lead at once")
_SUIT_LENGTH = Trait("play from your longest suit", "play from your shortest suit")
_LINE = Trait("make your longest line", "keep your marks apart")
_BLOCK = Trait("block your rival's longest line")
_TAKES = Trait("take as many of your rival's pieces as you can", "take as few of your rival's pieces as you can")
_BESIDE_OWN = Trait(*(f"move a piece next to as {some} of your own as you can" for some in ("many", "few")))
_BESIDE_RIVALS = Trait(*(f"move a piece next to as {some} of your rival's as you can" for some in ("many", "few")))
_MIDDLE = Trait("play at the edge of the board", "play near the middle of the board")


def _amount(value: Any) -> float | None:
    return value if is_number(value) else size_of(value)


def is_a_thing(reader: Reader, state: State, move: Move) -> bool:
    """The first word of a card such as "oak 8" is no verb."""
    return type(move) is str and (move in reader.layout.table_facts.rows or move in reader.own_things(state))


class MoveTraits:
    def __init__(self, game: Game, outline: Outline) -> None:
        glossary = Glossary(game, outline)
        self.game, self.outline, self.stepper, self.tables = game, outline, Stepper(game, outline), glossary.tables
        self._is_open, self._cards, self._reader = not has_secrets(game), Cards(glossary), Reader(game)

    def moments(self, state: State, usual_turns: float) -> Iterator[str]:
        yield ""
        yield "early in the game" if state.turn < usual_turns / 2 else "late in the game"
        for name, known in self.outline.fields.items():
            if len(known) == 1 and name in self.outline.ordered and type(pile := getattr(state, name, None)) is list:
                yield f"when the {spoken(name)} is {'not ' * bool(pile)}empty"
        for name, hand, cards in self._tricks(state):
            if cards and all(suit != cards[0][0] for suit, _ in hand):
                yield f"when you cannot follow the suit that began the {spoken(name)}"

    def _tricks(self, state: State) -> Iterator[tuple[str, list[Card], list[Card]]]:
        """Each open pile of ranked cards, with the deciding seat's hand."""
        for plan in self.outline.ladders:
            hand = list(map(self._cards.of, things_in(getattr(state, plan["hands"])[state.seat])))
            for name in plan["piles"]:
                if len(self.outline.fields[name]) == 1 and type(pile := getattr(state, name)) is list:
                    yield name, hand, [card for card in map(self._cards.of, pile) if None not in card]

    def _of_a_card(self, state: State, move: Move) -> Iterator[tuple[Trait, float]]:
        suit, rank = self._cards.of(move)
        for name, hand, cards in self._tricks(state):
            if rank is None or (suit, rank) not in hand:
                continue
            yield _SUIT_LENGTH, sum(each == suit for each, _ in hand)
            if cards:
                top = max(number or 0 for each, number in cards if each == cards[0][0])
                beats, best = suit == cards[0][0] and rank > top, f"the best card in the {spoken(name)}"
                yield Trait(f"beat {best} if you can", f"avoid beating {best}"), beats
                yield Trait(f"play your highest card that does not beat {best}"), 0 if beats else 1 + abs(rank)
                yield Trait(f"play your lowest card that beats {best}"), 1 / (1 + abs(rank)) if beats else 0

    def of(self, world: State, moves: Sequence[Move]) -> list[dict[Trait, float]]:
        """`world` must hold no secret."""
        found = []
        for move in moves:
            traits = dict(self._of_the_move(world, move, len(moves)))
            traits.update(self._of_a_card(world, move))
            is_cut = self.stepper.step(after := world.copy(), move, world)
            with contextlib.suppress(Exception):  # Chance may have left a position that cannot be read.
                traits.update(self._of_its_result(world, after, is_cut or len(moves) ** 2 > _MOST_REPLIES))
            found.append(traits)
        return found

    def verb_and_parts(self, state: State, move: Move) -> tuple[str, tuple[Any, ...]]:
        return ("choose", (move,)) if is_a_thing(self._reader, state, move) else verb_and_parts(move)

    def _of_the_move(self, state: State, move: Move, moves: int) -> Iterator[tuple[Trait, float]]:
        verb, parts = self.verb_and_parts(state, move)
        said = "choose" if verb == "choose" else spoken(verb)
        if verb != "choose" and parts and type(move) is tuple:
            yield Trait(f"{said} whenever you can", f"do not {said} if there is anything else to do"), 1
        if moves <= _FEW_MOVES:
            label = self.game.label(state, move)
            yield Trait(f"choose “{label}” whenever you can", f"keep away from “{label}”"), 1
        # Only moves of one kind are compared, so the advice must not read as a reason to make that kind.
        lead = "" if verb == "choose" else f"when you {said}, "
        for part in parts:
            is_named = not is_number(part) and type(part) is not tuple
            for name, value in traits_of(part, self.tables, self.outline.traits).items():
                if is_number(value) and (len(parts) == 1 or is_named):
                    what = (
                        spoken(name) if name in self.tables.rows.get(part, ()) else "number" if not is_named else "rank"
                    )
                    most, least = (f"{lead}choose the one with the {end} {what}" for end in ("highest", "lowest"))
                    yield Trait(most, least, verb), value
                elif name and not is_number(value):
                    yield Trait(f"{lead}choose {plain(value)} if you can", f"{lead}avoid {plain(value)}", verb), 1

    def _of_its_result(self, before: State, after: State, is_shallow: bool) -> Iterator[tuple[Trait, float]]:
        game, seat = self.game, before.seat
        if after.outcome is not None:
            yield _WINS, self._is_open and after.outcome.winners == (seat,)
        elif self._is_open and not is_shallow and after.seat != seat and game.players == 2:
            yield _GIVES_A_WIN, any(self._wins(after, reply) for reply in in_order(game.moves(after)))
        if (now := standing_leads(game, after)) and (was := standing_leads(game, before)):
            yield _LEAD, round(now[seat] - was[seat], 3)
        for name, known in self.outline.fields.items():
            old, new = getattr(before, name), getattr(after, name)
            if name in self.outline.grids:
                yield from self._on_the_board(
                    self.outline.grids[name]["marks"], seat, cells_of(old)[1], cells_of(new)[1]
                )
            elif len(known) > 1 and name not in BOOKKEEPING and known[0] > SIZE:
                changes = [(_amount(new[each]) or 0) - (_amount(old[each]) or 0) for each in range(game.players)]
                for whose, change in (("your", changes[seat]), ("the others'", sum(changes) - changes[seat])):
                    ends = (f"make the move that leaves {whose} {spoken(name)} {end}" for end in ("highest", "lowest"))
                    yield from [(Trait(*ends), change)] * bool(change)

    def _wins(self, state: State, move: Move) -> bool:
        with contextlib.suppress(Chance):
            self.stepper.play(after := state.copy(), move, HALTING)
            return after.outcome is not None and after.outcome.winners == (state.seat,)
        return False

    def _on_the_board(
        self, marks: Mapping[str, Sequence[int]], seat: int, old: Mapping[Any, Any], new: Mapping[Any, Any]
    ) -> Iterator[tuple[Trait, float]]:
        owners = {cell: marks[word(value)][0] == seat for cell, value in new.items() if word(value) in marks}
        placed = [cell for cell, is_own in owners.items() if is_own and new[cell] != old.get(cell)]

        def run(cell: tuple[int, int], down: int, on: int, is_own: bool) -> int:
            beside = cell[0] + down, cell[1] + on
            return 1 + run(beside, down, on, is_own) if owners.get(beside) is is_own else 0

        before = {cell: marks[word(value)][0] == seat for cell, value in old.items() if word(value) in marks}
        yield _TAKES, list(before.values()).count(False) - list(owners.values()).count(False)
        has_moved = any(is_own and cell not in owners for cell, is_own in before.items())
        for cell in placed if len(placed) == 1 else ():
            around = [owners.get((cell[0] + down, cell[1] + on)) for down, on in _AROUND]
            yield from [(_BESIDE_OWN, around.count(True)), (_BESIDE_RIVALS, around.count(False))] * has_moved
            for trait, is_own in [(_LINE, True), (_BLOCK, False)] * (not has_moved):
                yield (
                    trait,
                    max(run(cell, down, on, is_own) + run(cell, -down, -on, is_own) for down, on in _DIRECTIONS),
                )
            yield (
                _MIDDLE,
                sum(abs(2 * at - min(axis) - max(axis)) for at, axis in zip(cell, zip(*new, strict=True), strict=True)),
            )
