"""A house rule for each documented rule method of the four games."""

from itertools import islice

from designkit.games import Candyland as C
from designkit.games import Fridge as F
from designkit.games import HotAndFresh as H
from designkit.games import OnTheTurn as O


def nothing(*_):
    pass


def always(answer):
    return lambda *_, **__: answer


def twice(method):
    return lambda *arguments: (method(*arguments), method(*arguments))[0]


def then(method, change):
    """The shipped rule, and then a change to the position."""

    def rule(game, state, *rest):
        answer = method(game, state, *rest)
        change(state)
        return answer

    return rule


def more(field):
    def change(state):
        getattr(state, field)[state.seat] += 1

    return change


def eat_one_more(state):
    state.eaten += 1


FRIDGE = {
    "barred": always([]),
    "swaps": lambda game, fridge, bowl: F.swaps(game, fridge, bowl)[:1],
    "exchanges": always([]),
    "eat_colour": then(F.eat_colour, eat_one_more),
    "replace": then(F.replace, eat_one_more),
    "exchange": nothing,
    "bite": nothing,
    "is_winning_bowl": lambda game, bowl: sum(bowl.values()) <= 5,
    "tend_the_fridge": nothing,
    "round_is_over": always(True),
    "end_round": nothing,
    "eat_leftovers": nothing,
    "refill": nothing,
    "add_blind": always(None),
    "is_stalemate": lambda game, state: state.turn >= 3,
    "end_turn": twice(F.end_turn),
}


def only_small_tiles_land(game, filled, name, seat, turned=0):
    return O.landing(game, filled, name, seat, turned) if game.larder[name].size < 3 else None


ON_THE_TURN = {
    "stock_the_fridge": nothing,
    "within_reach": lambda game, state, seat: state.shops[seat][-2:],
    "spots_for": lambda game, name: O.spots_for(game, name)[::2],
    "landing": only_small_tiles_land,
    "purchases": lambda game, state, seat: islice(O.purchases(game, state, seat), 1),
    "lacking": lambda game, recipe, sockets: O.lacking(game, recipe, sockets) if len(sockets) < 2 else [],
    "copies": lambda game, state, name: [tile for tile in O.copies(game, state, name) if not tile.off],
    "is_on_the_turn": always(True),
    "flip": always(True),
    "take_recipe": then(O.take_recipe, lambda state: state.offer.reverse()),
    "sink": always(False),
    "one_row_down": lambda game, tile: O.one_row_down(game, O.one_row_down(game, tile)),
    "is_past_it": lambda game, shelf: shelf > 2,
    "is_sold_out": lambda game, state: state.turn >= 6,
    "dish_score": always(100),
    "cooking_points": always(100),
    "bin_squares": always(100),
    "bin_loss": always(100),
    "scores": lambda game, state: [-score for score in O.scores(game, state)],
}


def backwards(game, state):
    state.seat, state.turn = state.order[state.order.index(state.seat) - 1], state.turn + 1


IN_EVERY_MODE = {
    "destination": lambda game, space, card: min(game.land.castle, space + 5),
    "shortcut_from": lambda game, space: space + 2 if space % 10 == 3 and space < 130 else space,
    "turn_up": lambda game, state, dealer: dealer.choose(["red", "double blue"]),
    "draw_card": lambda game, state, dealer: state.deck.pop(0) if state.deck else C.draw_card(game, state, dealer),
    "lose_a_turn": nothing,
    "is_home": lambda game, state, seat: state.pawns[seat] >= 100 and not game.battle_of(state, seat),
    "reach_the_castle": then(C.reach_the_castle, more("alliances")),
    "end_turn": backwards,
}
WITH_RULERS = {
    "order_of_play": lambda game, dealer: list(range(game.players)),
    "hand_limit": always(1),
    "draw_limit": always(3),
    "discard": lambda game, state, card: state.deck.append(card),
    "gate_before": always(None),
    "ally_card": always("red"),
    "licorice_ruler": lambda game, state: C.licorice_ruler(game, state)._replace(slots=("red",)),
    "yield_to_licorice": lambda game, state, dealer: game.finish_turn(state, dealer),
    "slots_of": lambda game, ruler: ["red"],
    "card_beats": always(True),
    "second_targets": always([]),
    "gain_slot": nothing,
}
IN_COOP = {"candy_master": nothing, "move_usurper": nothing}


HOT_AND_FRESH = {
    "is_open": lambda game, state, seat, space, side: (
        space in state.side_streets or H.is_open(game, state, seat, space, side)
    ),
    "exits": lambda game, *where: [way for way in H.exits(game, *where) if not way.wrong_way],
    "light_seen": always("green"),
    "penalty": always((1, 1)),
    "building_delay": always(2),
    "payments": lambda game, way, points: H.payments(game, way, points)[:1],
    "is_offence": always(False),
    "risk": always((3, 3)),
    "is_bust": lambda game, danger_drawn: danger_drawn >= 2,
    "bust": nothing,
    "demerit_cost": always(20),
    "empty_spaces": lambda game, state: (space for space in H.empty_spaces(game, state) if space[0] % 2),
    "tile_sites": always([]),
    "rotations": lambda game, *placing: [openings for openings in H.rotations(game, *placing) if "n" not in openings],
    "traffic_sites": lambda game, state: islice(H.traffic_sites(game, state), 3),
    "errands": lambda game, state: H.errands(game, state)[:1],
    "advance_lights": nothing,
    "cooled": lambda game, tips: tips,
    "begin_turn": then(H.begin_turn, more("tips")),
    "is_closing_time": lambda game, state: state.turn >= 3,
    "no_orders_left": lambda game, state: len(state.deck) < 55,
    "scores": lambda game, state: list(state.infractions),
}

PAGES = {
    "fridge": [(F(candies_per_bag=12), FRIDGE)],
    "on-the-turn": [(O(), ON_THE_TURN)],
    "candyland": [
        (C(mode="classic"), IN_EVERY_MODE),
        (C(), IN_EVERY_MODE | WITH_RULERS),
        (C(mode="coop", usurper_race=True), IN_COOP),
        (C(mode="coop"), IN_EVERY_MODE | WITH_RULERS),
    ],
    "hot-and-fresh": [(H(players=2, rounds=8, traffic_tiles=1), HOT_AND_FRESH)],
}
"""For each page of the manual, games and the house rules to try on them."""
