"""The rules of Candyland with rulers, of its co-op game, and of the classic game.

Moves are ("draw",) and ("play", card); at a ruler ("ally",) or ("fight",); at Lord Licorice ("yield",), ("wait",) or
("fight",); in a battle ("beat", card, slot), ("also", slot) for a double's second, ("discard", card) and ("done",).
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from designkit.base.assets import asset
from designkit.base.cache import Answers
from designkit.base.errors import RuleError
from designkit.games.candyland import board, bots, charts, checks, jumps, land, meetings, pathfinder, printed, wording
from designkit.games.candyland.land import COLOURS, RANK, STICKY, Land, Ruler
from designkit.games.candyland.path_scene import PathScene
from designkit.games.candyland.state import Battle, OpenHandsState
from designkit.games.candyland.state import CandylandState as State
from designkit.games.candyland.traffic import PathTraffic
from designkit.games.marks import Advice, advised, assumed, guess
from designkit.rules.dealer import Dealer, Event
from designkit.rules.game import Bot, Game, Move, View
from designkit.rules.piles import deal, draw_from
from designkit.rules.rule import rule
from designkit.rules.state import Outcome
from designkit.sheets.components import Components, folded

if TYPE_CHECKING:
    import networkx as nx

    from designkit.draw.plots import Plot

_DATA = asset("data", "candyland")
_SEATS = {"rulers": (2, 4), "coop": (2, 8), "classic": (1, 4)}
_DRAW = (("draw",),)
ADVICE: Advice = {
    "shortcuts_skip_rulers": (
        False,
        "Let rulers stop a shortcut: otherwise one orange card at the start skips three battles.",
    ),
    "licorice_stops": (
        "passing",
        "Let Lord Licorice stop those who pass: with a hand of cards, hardly anyone lands on him.",
    ),
}


class Candyland(Game[State]):
    """Candy Land with a hand of cards, and a battle against the ruler of each domain."""

    mode: str = rule(
        "rulers", "The rulers game, its co-op, or the children's game", among=tuple(_SEATS), group="The game"
    )
    players: int = assumed(
        4,
        "Pawns: 2 to 4 against rulers, up to 8 in co-op, 1 to 4 in classic",
        "Only co-op's five or more is stated.",
        "The game",
        between=(1, 8),
    )
    hand_size: int = rule(3, "Cards in a starting hand", between=(1, 8), group="Cards")
    shortcuts_skip_rulers: bool = assumed(
        True, "A shortcut passes the rulers that it jumps", "The write-up never mentions shortcuts.", "The path"
    )
    pictures_skip_rulers: bool = assumed(
        False,
        "A picture card passes the rulers on its way",
        "Whoever passes a ruler must battle, and we count this as passing.",
        "The path",
    )
    double_second_slot: str = assumed(
        "any",
        "A double's second slot: any that its colour beats, or one lower than the first",
        "The rule says two slots; its example takes a lesser one.",
        "Rulers",
        among=("any", "lower"),
    )
    licorice_levels: str = assumed(
        "encounter",
        "Lord Licorice grows with each meeting, or by which space he is on",
        "The write-up ties his second level both to the second meeting and to the second space.",
        "Rulers",
        among=("encounter", "space"),
    )
    own_card_forces_alliance: bool = rule(
        False,
        "Whoever arrives by a ruler's own card must ally",
        why="The write-up only offers the alliance.",
        before=True,
        group="Rulers",
    )
    licorice_stops: str = guess(
        "landing",
        "Lord Licorice stops those who land on his space, or also those who pass it",
        "The write-up has you land on him, and stop for other rulers as you pass.",
        "Rulers",
        among=("landing", "passing"),
    )
    battle_starts: str = guess(
        "next_turn",
        "When the first cards are played on a ruler",
        "The write-up says only that landing begins it.",
        "Rulers",
        among=("next_turn", "at_once"),
    )
    battle_refills_hand: bool = guess(
        False,
        "In battle, a turn's draw fills every open slot",
        "The write-up ties drawing both to open slots and to slots gained.",
        "Cards",
    )
    must_move: bool = guess(
        True,
        "A player must move, even backwards, and may not discard instead",
        "The write-up says that they can play a card.",
        "Cards",
    )
    open_hands: bool = guess(False, "Hands lie face up", "The write-up does not say who sees them.", "Cards")
    alliance_spends_card: bool = guess(
        True,
        "An alliance uses up the ruler's card",
        "The write-up discards that card in a battle, and is silent about an alliance.",
        "Rulers",
    )
    alliance_carries_on: bool = guess(
        True,
        "After an alliance, the move that was stopped is finished",
        "The write-up has you continue without battling, which could be on your next turn.",
        "Rulers",
    )
    rulers_stop_again: bool = guess(
        False,
        "A pawn that is sent back must meet again the rulers whom it had passed",
        "The write-up never speaks of going back.",
        "Rulers",
    )
    shared_battles: bool = guess(
        True,
        "In co-op, those at one ruler share a battle, and beat him for all",
        "The write-up does not say how a team fights.",
        "Co-op",
    )
    licorice_fought_alone: bool = guess(
        True, "In co-op, Lord Licorice is still fought singly", "His level goes by each player's own meetings.", "Co-op"
    )
    restores_slots: bool = guess(
        True,
        "The Candy Master's card restores a beaten slot of its colour",
        "The write-up has him draw, to no stated end.",
        "Co-op",
    )
    players_a_deck: int = guess(
        4,
        "With more players than this, a second deck is shuffled in",
        "One deck is too few for large hands.",
        "Co-op",
        between=(1, 8),
    )
    king_slots: Any = assumed(
        None,
        "King Candy's slots, such as G B P; with none there is no fight",
        "The write-up has him both defeated and won over without a fight.",
        "Rulers",
    )
    usurper_race: bool = assumed(
        False,
        "In co-op, Lord Licorice races the team to the castle",
        "The write-up gives the team no way to lose.",
        "Co-op",
    )
    reshuffle: str = assumed(
        "when_empty",
        "When used cards go back into the deck",
        "Putting each straight back makes the classic game exactly solvable.",
        "Cards",
        among=("when_empty", "always"),
    )
    edition: str = assumed(
        "licorice",
        "Which edition's path",
        "The write-up's rulers fit the edition with three licorice spaces.",
        "The path",
        among=("licorice", "older"),
    )
    path: Components | None = rule(
        None,
        "The spaces; with none, the edition's",
        mark="assumed",
        why="The write-up gives no path.",
        read=land.read_path,
        face=False,
        group="The path",
    )
    deck: Components = rule(
        _DATA / "deck.csv",
        "The cards",
        mark="assumed",
        why="The write-up gives no deck.",
        read=land.DECK,
        group="Cards",
    )
    rulers: Components = rule(
        _DATA / "rulers.csv",
        "The rulers and their slots",
        mark="assumed",
        why="All are stated but Nanna Nut's, which are ours.",
        read=land.RULERS,
        group="Rulers",
    )
    personas: Components = rule(
        _DATA / "personas.csv",
        "What the Candy Master says for each ruler",
        mark="assumed",
        why="The write-up leaves them to the table.",
        read=land.PERSONAS,
        face=False,
        group="Rulers",
    )

    charted_events = ("move", "shortcut", "reach", "ally", "battle", "battle turn", "victory", "yield", "wait")
    charted_games = 500

    @classmethod
    def recommended(cls, **values: Any) -> Self:
        """The version that we would hand back to its designer. `values` are further rules, such as `players`."""
        return advised(cls, ADVICE, values)

    def check_rules(self) -> None:
        fewest, most = _SEATS[self.mode]
        if not fewest <= self.players <= most:
            raise RuleError(f'In mode "{self.mode}", players must be from {fewest} to {most}, not {self.players}.')
        if self.mode != "classic" and len(self.all_cards) <= self.players * self.hand_size:
            raise RuleError(
                f"{len(self.all_cards)} cards are too few to deal {self.players} hands of {self.hand_size}."
            )
        _ = self.land  # Reading it checks it.

    def table(self, name: str) -> Any:
        if name == "path" and not self.path:
            return land.PATH(_DATA / ("older-path.csv" if self.edition == "older" else "path.csv"))
        return super().table(name)

    @cached_property
    def land(self) -> Land:
        try:
            king = land.slots_in(self.king_slots) if self.king_slots else ()
        except (ValueError, TypeError) as error:
            raise RuleError(f'king_slots must be colours, such as "G B P", not {self.king_slots!r}: {error}') from None
        return Land(self.table("path"), self.deck, self.rulers, king)

    @property
    def all_cards(self) -> list[str]:
        return self.land.deck * (2 if self.players > self.players_a_deck else 1)

    def setup(self, dealer: Dealer) -> State:
        seats, deck, classic = range(self.players), self.all_cards, self.mode == "classic"
        order = list(seats) if classic else self.order_of_play(dealer)
        return (OpenHandsState if self.open_hands else State)(
            seat=order[0],
            order=order,
            hands=[[] if classic else sorted(deal(dealer, deck, self.hand_size)) for _ in seats],
            deck=deck,
            met=[[] for _ in seats],
            waiting=[False] * self.players,
            pawns=[0] * self.players,
            slots_gained=[0] * self.players,
            licorice_met=[0] * self.players,
            alliances=[0] * self.players,
            battle_turns=[0] * self.players,
        )

    def order_of_play(self, dealer: Dealer) -> list[int]:
        """Red first and purple last, a double before a single, and then rock-paper-scissors."""
        cards = self.land.cards
        coloured = [card for card in self.all_cards if cards[card].colour] * (
            self.players if len(self.all_cards) < 20 else 1
        )
        drawn = [dealer.draw(coloured) if len(coloured) > 1 else coloured[0] for _ in range(self.players)]
        order = sorted(
            dealer.shuffled(range(self.players)),
            key=lambda seat: (RANK[cards[drawn[seat]].colour or ""], not cards[drawn[seat]].double),
        )
        dealer.announce("order", order=order, cards=drawn)
        return order

    def moves(self, state: State) -> Sequence[Move]:
        hand = state.hands[state.seat]
        if state.phase == "turn":
            if state.battles and (battle := self.battle_of(state, state.seat)):
                cards = dict.fromkeys(hand)
                strikes = [("beat", card, slot) for card in cards for slot in self.targets(battle, card)]
                return [*strikes, *(("discard", card) for card in cards), ("done",)]
            if not hand:
                return _DRAW
            plays = [("play", card) for card in dict.fromkeys(hand)]
            return plays if self.must_move else [*plays, *(("discard", card) for card in dict.fromkeys(hand))]
        if state.phase == "ruler":  # Always asked, or being asked would give the card away.
            return [("ally",), ("fight",)] if self.may_ally(state) else [("fight",)]
        if state.phase == "licorice":
            return [("yield",), ("wait",), ("fight",)][self.hand_limit(state, state.seat) == 1 :]
        return [("also", slot) for slot in self.second_targets(state)]

    def play(self, state: State, move: Move, dealer: Dealer) -> None:
        if self.mode == "classic":
            self.classic_turn(state, dealer)
            return
        match move:
            case ("play", card):
                state.hands[state.seat].remove(card)
                self.discard(state, card)
                self.move_by(state, card, dealer)
            case ("beat", card, slot):
                self.strike(state, card, slot, dealer)
            case ("also", slot):
                self.beat_slot(state, slot, dealer)
            case ("discard", card) if self.battle_of(state, state.seat):
                self.spend(state, card)
            case ("discard", card):
                state.hands[state.seat].remove(card)
                self.discard(state, card)
                self.finish_turn(state, dealer)
            case ("ally",):
                self.ally(state, dealer)
            case ("fight",):
                self.start_battle(state, dealer)
            case ("yield",):
                self.yield_to_licorice(state, dealer)
            case ("wait",):
                self.lose_a_turn(state, dealer)
                self.finish_turn(state, dealer)
            case _:
                self.count_battle_turn(state, dealer)
                self.finish_turn(state, dealer)

    # Cards.

    def draw_card(self, state: State, dealer: Dealer) -> str | None:
        """An empty deck is refilled from the discards, and if need be from running battles."""
        if state.deck:
            return dealer.draw(state.deck)
        return draw_from(dealer, state.deck, state.discards, *(battle.cards for battle in state.battles))

    def discard(self, state: State, card: str) -> None:
        (state.deck if self.reshuffle == "always" else state.discards).append(card)

    def turn_up(self, state: State, dealer: Dealer) -> str | None:
        """A card that is seen by all and goes into no hand."""
        if self.reshuffle == "always" and state.deck:
            return dealer.choose(state.deck)
        if card := self.draw_card(state, dealer):
            state.discards.append(card)
        return card

    def hand_limit(self, state: State, seat: int) -> int:
        return max(1, self.hand_size + state.slots_gained[seat])

    def draw_limit(self, state: State, seat: int) -> int:
        """The most cards drawn at the end of a turn."""
        gained = state.slots_gained[seat]
        return 1 + gained if gained > 0 else 1

    def draw_up(self, state: State, dealer: Dealer) -> None:
        seat, hand = state.seat, state.hands[state.seat]
        wanted = self.hand_limit(state, seat) - len(hand)
        if not (self.battle_refills_hand and self.battle_of(state, seat)):
            wanted = min(self.draw_limit(state, seat), wanted)
        if drawn := [card for _ in range(wanted) if (card := self.draw_card(state, dealer))]:
            hand += drawn
            hand.sort()
            if self.open_hands:
                dealer.announce("draw", seat=seat, count=len(drawn), cards=drawn)
            else:
                dealer.announce("draw", seat=seat, count=len(drawn), secret={"cards": drawn})

    # Moving.

    def destination(self, space: int, card: str) -> int:
        """Where a card leads, before rulers and shortcuts. A sticky space holds until its colour comes."""
        way = self.land
        if space in way.hazards and way.hazards[space] == STICKY and way.cards[card].colour != way.shows[space]:
            return space
        return way.jumps[card][space]

    @cached_property
    def _destinations(self) -> dict[str, dict[int, int]]:
        """The answers of `destination`, by card and space."""
        return Answers(lambda card: Answers(lambda space: self.destination(space, card)))

    def shortcut_from(self, space: int) -> int:
        """Where a pawn that lands on a space goes on to: the same space, if it has no shortcut."""
        return self.land.shortcuts.get(space, space)

    @cached_property
    def shortcut_ends(self) -> dict[int, int]:
        """The answers of `shortcut_from` that lead somewhere."""
        return {space: end for space in range(self.land.castle + 1) if (end := self.shortcut_from(space)) != space}

    def lose_a_turn(self, state: State, dealer: Dealer) -> None:
        state.waiting[state.seat] = True
        dealer.announce("wait", seat=state.seat)

    def classic_turn(self, state: State, dealer: Dealer) -> None:
        seat, card = state.seat, self.turn_up(state, dealer)
        start = state.pawns[seat]
        end = self._destinations[card][start] if card else start
        dealer.announce("move", seat=seat, card=card, start=start, end=end)
        if end in self.shortcut_ends:
            dealer.announce("shortcut", seat=seat, start=end, end=self.shortcut_ends[end])
            end = self.shortcut_ends[end]
        state.pawns[seat] = end
        if self.is_home(state, seat):
            self.reach_the_castle(state)
        elif end in self.land.licorice:
            self.lose_a_turn(state, dealer)
        self._move_on(state, dealer)

    def gate_before(self, state: State, start: int, end: int, card: str | None) -> Ruler | None:
        """The first ruler not yet met that a move reaches or passes. Nobody stops a move backwards."""
        met, flies = state.met[state.seat], self.pictures_skip_rulers and card in self.land.pictures
        for ruler in self._stops:
            if (ruler.space == end != start or (start < ruler.space < end and not flies)) and ruler.name not in met:
                return ruler
        return None

    @cached_property
    def _stops(self) -> list[Ruler]:
        """Lord Licorice is never among those met, so he stops a pawn each time."""
        way = self.land
        spaces = way.licorice if self.licorice_stops == "passing" else []
        levels = [
            way.licorice_levels[min(at, len(way.licorice_levels) - 1)]
            for at in range(len(spaces))
            if way.licorice_levels
        ]
        lords = [level._replace(space=space) for level, space in zip(levels, spaces, strict=False)]
        return sorted([*way.gates, *lords], key=lambda ruler: ruler.space)

    def move_by(self, state: State, card: str, dealer: Dealer) -> None:
        state.played = card
        self.travel(state, self.destination(state.pawns[state.seat], card), dealer)

    def travel(self, state: State, end: int, dealer: Dealer) -> None:
        seat, start = state.seat, state.pawns[state.seat]
        if end < start and self.rulers_stop_again:
            ahead_again = {gate.name for gate in self.land.gates if end < gate.space <= start}
            state.met[seat] = [name for name in state.met[seat] if name not in ahead_again]
        ruler = self.gate_before(state, start, end, state.played)
        state.pawns[seat] = ruler.space if ruler else end
        dealer.announce("move", seat=seat, card=None, start=start, end=state.pawns[seat])
        if ruler:
            self.meet(state, ruler, end, dealer)
        else:
            self.arrive(state, start != end, dealer)

    def arrive(self, state: State, moved: bool, dealer: Dealer) -> None:
        seat, way, space = state.seat, self.land, state.pawns[state.seat]
        if moved and space in self.shortcut_ends:
            end = self.shortcut_ends[space]
            dealer.announce("shortcut", seat=seat, start=space, end=end)
            ruler = self.gate_before(state, end - 1 if self.shortcuts_skip_rulers else space, end, None)
            state.pawns[seat], state.played = ruler.space if ruler else end, None
            if ruler:
                self.meet(state, ruler, end, dealer)
            else:
                self.arrive(state, True, dealer)
        elif moved and space in way.licorice and way.licorice_levels:
            state.phase = "licorice"
            state.licorice_met[seat] += 1
            dealer.announce("reach", seat=seat, ruler=self.licorice_ruler(state).name, space=space)
        else:
            self.finish_turn(state, dealer)

    def meet(self, state: State, ruler: Ruler, heading_for: int, dealer: Dealer) -> None:
        if ruler.space in self.land.licorice:
            self.arrive(state, True, dealer)
            return
        state.met[state.seat].append(ruler.name)
        dealer.announce("reach", seat=state.seat, ruler=ruler.name, space=ruler.space)
        if self.own_card_forces_alliance and state.played and state.played == self.ally_card(ruler):
            self.forge_alliance(state, ruler, dealer)
            self.finish_turn(state, dealer)
        else:
            state.phase, state.heading_for = "ruler", heading_for

    def ally_card(self, ruler: Ruler) -> str | None:
        """The card that wins a ruler over without a battle."""
        return ruler.picture

    def may_ally(self, state: State) -> bool:
        """By holding the ruler's card, or by having come with it."""
        card = self.ally_card(self.facing(state))
        return card is not None and (card == state.played or card in state.hands[state.seat])

    def forge_alliance(self, state: State, ruler: Ruler, dealer: Dealer) -> None:
        state.alliances[state.seat] += 1
        dealer.announce("ally", seat=state.seat, ruler=ruler.name)

    def ally(self, state: State, dealer: Dealer) -> None:
        ruler = self.land.gate_at[state.pawns[state.seat]]
        card = self.ally_card(ruler) or ""
        if card != state.played and self.alliance_spends_card:
            state.hands[state.seat].remove(card)
            self.discard(state, card)
        self.forge_alliance(state, ruler, dealer)
        if self.alliance_carries_on:
            self.travel(state, state.heading_for, dealer)
        else:
            self.finish_turn(state, dealer)

    def licorice_ruler(self, state: State) -> Ruler:
        way, space = self.land, state.pawns[state.seat]
        level = way.licorice.index(space) if self.licorice_levels == "space" else state.licorice_met[state.seat] - 1
        return way.licorice_levels[min(max(0, level), len(way.licorice_levels) - 1)]._replace(space=space)

    def yield_to_licorice(self, state: State, dealer: Dealer) -> None:
        state.slots_gained[state.seat] -= 1
        card = self.turn_up(state, dealer)
        dealer.announce("yield", seat=state.seat, card=card)
        if card:
            self.move_by(state, card, dealer)
        else:
            self.finish_turn(state, dealer)

    # Battles.

    def battle_of(self, state: State, seat: int) -> Battle | None:
        for battle in state.battles:
            if seat in battle.seats:
                return battle
        return None

    def facing(self, state: State) -> Ruler:
        """The ruler that the deciding seat has just come upon."""
        return self.licorice_ruler(state) if state.phase == "licorice" else self.land.gate_at[state.pawns[state.seat]]

    def slots_of(self, ruler: Ruler) -> list[str]:
        return [slot for slot in ruler.slots for _ in range(2 if self.mode == "coop" else 1)]

    def start_battle(self, state: State, dealer: Dealer) -> None:
        ruler, shared = self.facing(state), self.mode == "coop" and self.shared_battles
        shared &= state.phase == "ruler" or not self.licorice_fought_alone
        running = next((battle for battle in state.battles if battle.space == ruler.space), None) if shared else None
        if running:
            running.seats.append(state.seat)
        else:
            state.battles.append(Battle(ruler.name, ruler.space, self.slots_of(ruler), [], [], [state.seat]))
        dealer.announce("battle", seat=state.seat, ruler=ruler.name)
        if self.battle_starts == "at_once":
            state.phase, state.played, state.heading_for = "turn", None, 0
        else:
            self.finish_turn(state, dealer)

    def card_beats(self, card: str, slot: str) -> bool:
        return self.land.cards[card].beats(slot)

    @cached_property
    def beaten_by(self) -> dict[str, frozenset[str]]:
        """The answers of `card_beats`: for each card, the slots."""
        return {card: frozenset(slot for slot in COLOURS if self.card_beats(card, slot)) for card in self.land.cards}

    def targets(self, battle: Battle, card: str) -> list[str]:
        return list(filter(self.beaten_by[card].__contains__, dict.fromkeys(battle.standing)))

    def second_targets(self, state: State) -> list[str]:
        battle = self.battle_of(state, state.seat)
        slots = self.targets(battle, state.played) if battle and state.played and state.first_slot else []
        return [
            slot for slot in slots if self.double_second_slot == "any" or RANK[slot] < RANK[state.first_slot or slot]
        ]

    def spend(self, state: State, card: str) -> None:
        battle = self.battle_of(state, state.seat)
        assert battle
        state.hands[state.seat].remove(card)
        battle.cards.append(card)

    def strike(self, state: State, card: str, slot: str, dealer: Dealer) -> None:
        self.spend(state, card)
        state.played = card
        self.beat_slot(state, slot, dealer, opens_double=self.land.cards[card].double)

    def beat_slot(self, state: State, slot: str, dealer: Dealer, opens_double: bool = False) -> None:
        battle = self.battle_of(state, state.seat)
        assert battle
        battle.standing.remove(slot)
        battle.beaten.append(slot)
        state.first_slot = slot if opens_double else None
        if not battle.standing:
            self.win_battle(state, battle, dealer)
        elif self.second_targets(state):
            state.phase = "second slot"
        else:
            state.phase, state.played, state.first_slot = "turn", None, None

    def count_battle_turn(self, state: State, dealer: Dealer) -> None:
        if battle := self.battle_of(state, state.seat):
            state.battle_turns[state.seat] += 1
            dealer.announce("battle turn", seat=state.seat, ruler=battle.ruler)

    def win_battle(self, state: State, battle: Battle, dealer: Dealer) -> None:
        self.count_battle_turn(state, dealer)
        state.battles.remove(battle)
        state.deck += battle.cards
        for seat in battle.seats:
            self.gain_slot(state, seat)
        if self.mode == "coop" and self.shared_battles and battle.space in self.land.gate_at:
            for met in state.met:
                met += [battle.ruler] * (battle.ruler not in met)
        dealer.announce("victory", seat=state.seat, ruler=battle.ruler)
        self.finish_turn(state, dealer)

    def gain_slot(self, state: State, seat: int) -> None:
        state.slots_gained[seat] += 1

    # The end of a turn and of a round.

    def is_home(self, state: State, seat: int) -> bool:
        return state.pawns[seat] == self.land.castle and not self.battle_of(state, seat)

    def finish_turn(self, state: State, dealer: Dealer) -> None:
        state.phase, state.played, state.heading_for, state.first_slot = "turn", None, 0, None
        if self.is_home(state, state.seat):
            self.reach_the_castle(state)
        else:
            self.draw_up(state, dealer)
        self._move_on(state, dealer)

    def reach_the_castle(self, state: State) -> None:
        if self.mode == "coop":
            self.come_home(state)
        else:
            state.outcome = Outcome("castle", [state.seat], state.pawns)

    def _move_on(self, state: State, dealer: Dealer) -> None:
        """To the next seat that has not lost its turn."""
        while state.outcome is None:
            if self.mode == "classic":
                self.end_turn(state)
            else:
                self.pass_the_turn(state, dealer)
            if not state.waiting[state.seat]:
                break
            state.waiting[state.seat] = False

    def come_home(self, state: State) -> None:
        home = [seat for seat in range(self.players) if self.is_home(state, seat)]
        for seat in home:
            while state.hands[seat]:
                self.discard(state, state.hands[seat].pop())
        if len(home) == self.players:
            state.outcome = Outcome("castle", home, state.pawns)

    def pass_the_turn(self, state: State, dealer: Dealer) -> None:
        """Those at the castle take no more turns."""
        while True:
            if self.mode == "coop" and state.seat == state.order[-1]:
                self.candy_master(state, dealer)
            self.end_turn(state)
            if not self.is_home(state, state.seat):
                return
            state.turn -= 1

    def end_turn(self, state: State) -> None:
        """The next seat in the order of play."""
        order = state.order
        state.seat = order[order.index(state.seat) + 1 - self.players]
        state.turn += 1

    def candy_master(self, state: State, dealer: Dealer) -> None:
        for battle in state.battles if self.restores_slots else ():
            if card := self.turn_up(state, dealer):
                colour, double = self.land.cards[card]
                restored = [slot for slot in battle.beaten if slot == colour][: 1 + double]
                for slot in restored:
                    battle.beaten.remove(slot)
                    battle.standing.append(slot)
                battle.standing.sort(key=RANK.__getitem__)
                dealer.announce("restore", ruler=battle.ruler, card=card, slots=len(restored))
        if self.usurper_race:
            self.move_usurper(state, dealer)

    def move_usurper(self, state: State, dealer: Dealer) -> None:
        if state.usurper_waits:
            state.usurper_waits = False
        elif card := self.turn_up(state, dealer):
            end = self.destination(state.usurper, card)
            state.usurper = self.shortcut_from(end)
            state.usurper_waits = state.usurper in self.land.licorice
            dealer.announce("usurper", card=card, end=state.usurper)
            if state.usurper == self.land.castle:
                state.outcome = Outcome("usurped", scores=state.pawns)

    # What the tools ask of a game.

    def position_key(self, state: State) -> Hashable:
        """In the classic game, only where the pawns are. With rulers, the cards decide the moves."""
        if self.mode != "classic":
            return super().position_key(state)
        return (*state.pawns, state.seat, state.phase, *state.waiting)

    def standing(self, state: State) -> list[float]:
        standing = [space + 2.0 * gained for space, gained in zip(state.pawns, state.slots_gained, strict=True)]
        for battle in state.battles:
            for seat in battle.seats:
                standing[seat] -= len(battle.standing) / 4
        return [sum(standing) / self.players] * self.players if self.mode == "coop" else standing

    def metrics(self, state: State) -> dict[str, str]:
        winners = state.outcome.winners if state.outcome and self.mode != "coop" and self.players > 1 else ()
        return {"winner_played": ("1st", "2nd", "3rd", "4th")[state.order.index(winners[0])]} if winners else {}

    def seat_metrics(self, state: State, seat: int) -> dict[str, int]:
        if self.mode == "classic":
            return {"place_in_order": seat + 1}
        return {
            "place_in_order": state.order.index(seat) + 1,
            "slots_gained": state.slots_gained[seat],
            "alliances": state.alliances[seat],
            "battle_turns": state.battle_turns[seat],
        }

    def bots(self) -> Mapping[str, Bot]:
        return (
            {"planner": bots.planner}
            if self.mode == "classic"
            else {"pathfinder": pathfinder.pathfinder, "planner": bots.planner}
        )

    def tidy(self, state: State) -> None:
        checks.take_hands_from_the_deck(self, state)

    def faults(self, state: State) -> Iterator[str]:
        return checks.faults(self, state)

    def label(self, state: State, move: Move) -> str:
        return wording.label(self, state, move)

    def public_label(self, state: State, move: Move) -> str:
        """Every move is made in the open."""
        return self.label(state, move)

    def one_action(self, before: State, moves: Sequence[Move], after: State) -> str | None:
        return wording.one_action(self, before, moves, after)

    def prompt(self, state: State) -> str:
        return wording.prompt(self, state)

    @cached_property
    def cast(self) -> dict[str, Mapping[str, str]]:
        """Each ruler's persona, by folded name. Only co-op has a Candy Master to voice them."""
        return {folded(row["ruler"]): row for row in self.personas} if self.mode == "coop" else {}

    def describe(self, event: Event) -> str | None:
        return wording.describe(self, event) if event.kind in wording.EVENTS else super().describe(event)

    def board(self, state: State, view: View) -> str:
        return board.draw(self, state, view)

    def how_to_play(self) -> Iterable[str]:
        return printed.steps(self)

    def printables(self) -> Iterable[Any]:
        return printed.sheets(self)

    def charts(self) -> Mapping[str, Callable[..., Any]]:
        return {} if self.mode == "classic" else {"encounters": charts.encounters, "walls": charts.walls}

    def _traffic_map(self) -> PathTraffic:
        return PathTraffic(self)

    def position_charts(self) -> Mapping[str, Callable[..., Any]]:
        return {} if self.mode == "classic" else {"next_battle": charts.next_battle}

    def path_graph(self) -> "nx.MultiDiGraph":
        """A node a space, with x, y, what it shows and any ruler; an edge for each card's jump and each shortcut.

        A jump ends at the first ruler beyond its start who would stop it. It then has `gates`, his name, and `heading_for`.
        """
        return jumps.path_graph(self)

    def encounters(self, runs: Any) -> "nx.DiGraph":
        """How pawns went from "Met Mr. Mint" to "Fought Mr. Mint" and on, in a run.

        `weight` is times a game, and an edge has its `share` of what came before it.
        """
        return meetings.encounter_graph(self, runs)

    def scenes(self) -> Mapping[str, Callable[..., Any]]:
        return {"path_map": PathScene}

    def battle_lengths(self, hand: Sequence[str], ruler: str, slots_gained: int = 0, battles: int = 2000) -> "Plot":
        """How many turns the planner needs against a ruler, starting with this hand. Show it with `dk.plot`."""
        return charts.battle_lengths(self, hand, ruler, slots_gained, battles)
