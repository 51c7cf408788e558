"""Hot & Fresh on paper: its rules in words, the town, the orders and all the tiles."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.words import capital, counted, listed
from designkit.games.hot_and_fresh import board, panels, scenery
from designkit.games.hot_and_fresh.parts import HOUSE, Order
from designkit.games.hot_and_fresh.scenery import CELL

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

MILLIMETRES = 20 / CELL


def steps(game: "HotAndFresh") -> Iterator[str]:
    yield (
        f"Start at the shop with {counted(game.hand_size, 'route tile')} and a bag of {game.safe_cubes} safe cubes. "
        f"Set the lights at random, and lay out {game.players + game.extra_orders} orders with their tips. "
        f"Keep your tiles {'face up' if game.open_hands else 'hidden'}. Seat 1 starts, and play passes left."
    )
    if game.head_start:
        yield f"Each seat starts with {counted(game.head_start, 'point')} more than the seat before."
    cold = "One with none left stays in your car" if game.cold_orders_stay else "Throw away any with none left"
    yield f"On your turn, take a tip off each of your orders. {cold}. Then spend up to {game.movement_points} points, in any order."
    yield (
        f"Drive a space for 1 point. Delays, and the danger cubes for paying less: crosswalk {game.crosswalk_delay} and "
        f"{game.crosswalk_cubes}, stop sign {game.stop_sign_delay} and {game.stop_sign_cubes}, yellow light "
        f"{game.yellow_delay} and {game.yellow_cubes}, red light {game.red_delay} and {game.red_cubes}. Against an arrow "
        f"counts as {game.wrong_way_draws} unpaid, and adds {counted(game.wrong_way_cubes, 'cube')}."
        + " North-south streets see red on green or yellow, and green on red."
        * game.cross_traffic
    )
    yield (
        "A delay is on entering its space. Pay as much of it as you like; for paying less than all, put its danger cubes in your bag. "
        + (
            f"Entering a space where another car stands costs {counted(game.car_delay, 'point')} more, but not at the shop. "
            if game.car_delay
            else "Cars never block each other. "
        )
        + (
            "Once the danger cubes run out, add none."
            if game.supply_limits_danger
            else "If the danger cubes run out, use stand-ins."
        )
    )
    joining = ", joined to a road that you may use" if game.tiles_must_connect else ""
    yield (
        f"For {game.tile_cost} points, lay a route tile on an empty green space{joining}, and draw another. "
        "Only you may use it, by its openings."
    )
    if game.traffic_tiles:
        yield f"For {game.tile_cost} points, lay a traffic tile on a main street. Every driver must pay {game.traffic_delay} more there."
    price = f"{counted(game.errand_cost, 'point')} an order" if game.errand_cost else "no points"
    card = "the card that replaces it" if game.lights_from == "revealed" else "the card that you took"
    yield (
        f"{'At the shop' if game.pick_up_at == 'shop' else 'Anywhere'}, pick up orders for {price}, to hold at most {game.carry_limit}, "
        f"and replace each from the deck. The lights on {card} go one step: green to yellow, yellow to red, red to green."
    )
    building = (
        " You may place its building on an empty green space; it is a road for all." if game.place_buildings else ""
    )
    yield f"At an order's address, deliver it for {price} and keep its tips.{building}"
    for name, row in game.building_kinds.items() if game.place_buildings else ():
        if slowed := [
            f"{obstacle}s by {row[obstacle]}" for obstacle in ("crosswalk", "stop sign", "light") if row[obstacle]
        ]:
            yield f"A {name} delays the {listed(slowed)}, on the {'eight' if game.buildings_reach_corners else 'four'} spaces round it."
    if game.place_buildings:
        green = (
            "A green light stays free."
            if game.green_is_free
            else "A green light is delayed too, with a yellow light's cubes."
        )
        yield f"The delays of several buildings add up, on anyone's tiles too. {green}"
    after = " You lose your orders too." * game.bust_expires_orders
    after += {
        "never": " Danger cubes stay in your bag.",
        "after_bust": " Your danger cubes then go back to the supply.",
        "when_drawn": " Those that you drew go to the supply, and not back into your bag.",
    }[game.danger_clears]
    yield (
        "End your turn by drawing from your bag, all at once, a cube for each point unpaid. Then put them back. "
        f"Any danger cube earns one demerit.{after}"
    )
    yield (
        f"After {counted(game.rounds, 'round')}, or the last order, score your tips less your demerits. "
        f"These cost {listed(game.demerit_costs)} in turn, and any more as the last. The highest score wins, and a tie is shared."
    )


def _square(face: Any, count: int = 1, fill: str = scenery.KERB) -> d.Piece:
    return d.Piece([d.rect(0, 0, CELL, CELL, fill=fill), d.group(face, at=(CELL / 2, CELL / 2))], CELL, CELL, count)


def _order(card: Order) -> d.Piece:
    lights = [d.group(scenery.light("red", None), at=(16, 90), scale=0.55)] * bool(card.lights)
    face = [
        d.rect(0, 0, 72, 104, fill=d.CARD, stroke=d.LINE, stroke_width=0.5),
        d.group(scenery.address(card.address), at=(21, 21), scale=1.3),
        len(card.address) > 1 and d.text(21, 39, card.address, 6, fit=38),
        panels.tips_coin(54, 21, card.tips),
        d.group(scenery.building(card.building), at=(36, 56)),
        d.text(36, 74, capital(card.building), 8, fit=66),
        lights,
        d.text(23, 90, ", ".join(str(light + 1) for light in card.lights), 10, anchor="start", bold=True, fit=46),
    ]
    return d.Piece(face, 72, 104)


def sheets(game: "HotAndFresh") -> Iterator[d.Sheet]:
    town, (columns, rows) = game.map, game.map.size
    numbers = [
        board.at(space, d.circle(0, 0, 12, fill=d.INK), d.text(0, 0, light + 1, 12, fill="#ffffff", bold=True))
        for space, light in town.lights.items()
    ]
    ground = board.ground(town, board.Window(range(1, columns + 1), range(1, rows + 1)))
    whole = d.Piece(d.group(ground, numbers, at=(-CELL / 2, -CELL / 2)), columns * CELL, rows * CELL)
    yield d.Sheet("The town", [whole], MILLIMETRES)
    yield d.Sheet("Orders", [_order(card) for card in game.cards.values()], MILLIMETRES)
    kinds = Counter(game.tile_set).items()
    tiles = [
        _square(panels.tile_face(seat, name), count, d.CARD) for seat in range(game.players) for name, count in kinds
    ]
    yield d.Sheet("Route tiles", tiles, MILLIMETRES)
    lamps = [
        _square(scenery.light(lamp, light + 1), 1, scenery.ASPHALT)
        for light in town.lights.values()
        for lamp in scenery.LAMPS
    ]
    yield d.Sheet(
        "Lights", lamps, MILLIMETRES, "Stack each light's three tiles on its number, with the lit one on top."
    )
    counts = {name: row["count"] for name, row in game.building_kinds.items()}
    asked = Counter(card.building for card in game.cards.values())
    counts[HOUSE] = max(
        counts[HOUSE], len(game.cards) - sum(min(asked[name], counts[name]) for name in counts if name != HOUSE)
    )
    if game.place_buildings:
        buildings = [_square(scenery.building(name), count) for name, count in counts.items()]
        yield d.Sheet("Buildings", buildings, MILLIMETRES, "When a kind runs out, place a house.")
    rest = [_square(scenery.car(seat), 1, d.CARD) for seat in range(game.players)]
    rest += [
        _square(scenery.cone(), game.traffic_tiles * game.players),
        _square(d.badge(0, 0, "!", "#d1495b", 12), 4 * game.players, d.CARD),
    ]
    cubes = f"{game.safe_cubes * game.players} safe cubes, {game.danger_supply} danger cubes"
    yield d.Sheet("Cars and demerits", rest, MILLIMETRES, f"You also need a bag each, {cubes}, and coins for tips.")
