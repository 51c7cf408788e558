"""The picture of On the Turn: the fridge over its bin, the recipes on offer, and each cook's shop row and cards."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.words import counted, number
from designkit.games.on_the_turn import art
from designkit.games.on_the_turn.state import OnTheTurnState as State
from designkit.games.on_the_turn.state import Tile
from designkit.rules import grids
from designkit.rules.game import Move, View
from designkit.rules.referee import legal_moves

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn

SQUARE, LEFT, RIGHT_WIDTH = 40, 330, 690
CARD_WIDTH, CARD_HEIGHT, _SHOP_SHOWN = 162, 62, 18
_ZONES = (("Fresh", "#e6f6fb"), ("On the turn", "#fdeeb8"), ("Off", "#e2e4cb"))


def tile_face(game: "OnTheTurn", tile: Tile) -> d.Svg:
    kind = game.larder[tile.name]
    return d.group(
        d.element("title", tile.name), art.tile(kind.shapes[tile.turned], kind.icon, tile.seat, tile.off, kind.penalty)
    )


def _placed(tile: Tile, *parts: Any, **style: Any) -> d.Svg:
    return d.group(parts, at=((tile.column - 1) * SQUARE, (tile.shelf - 1) * SQUARE), **style)


def cabinet(game: "OnTheTurn") -> d.Svg:
    """The empty fridge and bin, with the first square's corner at the origin."""
    wide, floor, deep = game.width * SQUARE, game.shelves * SQUARE, game.bin_depth * SQUARE
    parts, top = [], 0
    for (name, paint), rows in zip(_ZONES, (game.fresh_shelves, game.turning_shelves, game.off_shelves), strict=True):
        parts.append(d.rect(0, top, wide, rows * SQUARE, fill=paint))
        parts += [d.paragraph(-26, top + rows * SQUARE / 2 - 6 * (" " in name), name, 42, 11, bold=True)] * bool(rows)
        top += rows * SQUARE
    lines = "".join(f"M{x} 0V{floor + deep}" for x in range(SQUARE, wide, SQUARE)) + "".join(
        f"M0 {floor + y}H{wide}" for y in range(SQUARE, deep, SQUARE)
    )
    return d.group(
        d.path(
            f"M-20 {floor}H{wide + 20}L{wide + 8} {floor + deep + 12}H-8Z",
            fill="#79828f",
            stroke="#79828f",
            stroke_width=6,
            stroke_linejoin="round",
        ),
        d.rect(0, floor, wide, deep, fill="#a7afba"),
        d.rect(-52, -30, wide + 74, floor + 34, rx=18, fill="#bfe0dc", stroke="#7fb0ac", stroke_width=2),
        d.rect(wide + 8, 20, 7, 70, rx=3.5, fill="#7fb0ac"),
        d.text(wide / 2, -15, "The fridge", 15, bold=True),
        parts,
        d.rect(0, floor - 1, wide, 7, fill="#a7afba"),
        d.path(lines, stroke=d.INK, opacity=0.1),
        d.path("".join(f"M0 {y}H{wide}" for y in range(SQUARE, floor, SQUARE)), stroke="#8fb7c7", stroke_width=2),
        d.text(-34, floor + deep / 2, "Bin", 12, bold=True),
    )


def _contents(game: "OnTheTurn", state: State, before: State | None, moves: Sequence[Move]) -> Iterator[Any]:
    """A tile that has just sunk slides down from where it was, and leaves a trail there."""
    was = {(tile.name, tile.seat): tile.shelf for tile in before.fridge} if before else {}
    drops = [
        (tile, (tile.shelf - was.get((tile.name, tile.seat), tile.shelf)) * SQUARE)
        for tile in (*state.bin, *state.fridge)
    ]
    for tile, drop in drops:
        if drop > 0:
            x = 20 + SQUARE * game.larder[tile.name].shapes[tile.turned][0][1]
            yield _placed(
                tile,
                d.path(f"M{x} {12 - drop}V-6m-5-6l5 6 5-6", fill="none", stroke=d.FAINT, stroke_width=2, opacity=0.6),
            )
    for tile, drop in drops:
        slide = drop > 0 and d.element(
            "animateTransform", attributeName="transform", type="translate", from_=f"0 {-drop}", to="0 0", dur="0.9s"
        )
        drawn, move = _placed(tile, d.group(slide, tile_face(game, tile))), ("take", tile.name, tile.seat)
        if move in moves:
            yield d.clickable(_ring(game, tile), drawn, move=move, tip=game.label(state, move))
        else:
            yield drawn
    filled = game.filled(state.fridge)
    for move in moves:
        if move[0] == "cook":
            takeable = [
                tile
                for name in game.lacking(move[1], state.hands[state.seat][move[1]])
                for tile in game.copies(state, name)
            ]
            yield d.preview(
                repr(move), [[_ring(game, tile), _placed(tile, tile_face(game, tile))] for tile in takeable]
            )
        elif move[0] in ("buy", "turn"):
            tiles = game.landings(filled, state.buying or move[1], state.seat)
            tile = next(tile for tile in tiles if move[0] == "buy" or tile.turned == move[1])
            yield d.preview(repr(move), _ring(game, tile), _placed(tile, tile_face(game, tile)))


def _ring(game: "OnTheTurn", tile: Tile) -> d.Svg:
    return _placed(tile, art.outline(game.larder[tile.name].shapes[tile.turned], SQUARE, -4, fill="#ffc61a"))


def recipe_face(game: "OnTheTurn", name: str, tiles: Sequence[Tile] = ()) -> list[Any]:
    """Drawn for a card of CARD_WIDTH by CARD_HEIGHT."""
    card, spare, sockets = game.cookbook[name], list(tiles), []
    pitch = min(30.0, (CARD_WIDTH - 10) / len(card.needs))
    for at, need in enumerate(card.needs):
        kind, tile = game.larder[need], next((tile for tile in spare if tile.name == need), None)
        if tile:
            spare.remove(tile)
            face = art.tile(((0, 0),), kind.icon, tile.seat, tile.off, kind.penalty)
        else:
            face = d.group(
                d.rect(2, 2, 36, 36, rx=7, fill=d.PAPER, stroke=d.FAINT, stroke_dasharray="4 3"),
                d.group(art.icon(kind.icon), at=(20, 20), opacity=0.6),
            )
        sockets.append(d.group(d.element("title", need), face, at=(6 + at * pitch, 27), scale=pitch / 41))
    return [
        d.text(8, 14, name, 12, anchor="start", bold=True, fit=CARD_WIDTH - 38),
        d.badge(CARD_WIDTH - 15, 14, card.score, "#f5c518", 10),
        sockets,
    ]


def _recipe(
    game: "OnTheTurn", state: State, name: str, tiles: Sequence[Tile], move: Move, at: tuple[float, float], scale: float
) -> d.Svg:
    """`move` is None if the card cannot be clicked."""
    card = d.group(
        d.card(0, 0, CARD_WIDTH, CARD_HEIGHT, recipe_face(game, name, tiles), lit=bool(move) or name == state.cooking),
        at=at,
        scale=scale,
    )
    return d.clickable(card, move=move, tip=game.label(state, move), shows=repr(move)) if move else card


def _shop(game: "OnTheTurn", state: State, seat: int, moves: Sequence[Move]) -> Iterator[Any]:
    """The row from the trolley on. Where it is a loop, the skipped tiles follow."""
    shop, trolley = state.shops[seat], state.trolleys[seat]
    reach = game.within_reach(state, seat)
    row = reach + [name for name in shop[trolley:] + shop[:trolley] * game.shop_wraps if name not in reach]
    yield d.group(art.trolley(seat), at=(22, 56))
    choices: list[tuple[Tile, Move]] = [(Tile(name, seat), ("buy", name)) for name in row[:_SHOP_SHOWN]]
    if state.buying and seat == state.seat:
        choices = [(Tile(state.buying, seat, turned=move[1]), move) for move in moves]
    x = 42.0
    for tile, move in choices:
        near = tile.name in reach
        high, wide = grids.extent(game.larder[tile.name].shapes[tile.turned])
        scale = min(0.72 if near else 0.46, 1.15 / max(high, wide * 0.6))
        if x + wide * SQUARE * scale > RIGHT_WIDTH - 22:
            yield d.text(x + 6, 56, "…", 14)
            break
        width = max(58 * near, wide * SQUARE * scale)
        playable = seat == state.seat and move in moves
        drawn = d.group(
            near
            and d.rect(
                x - 3,
                29,
                width + 6,
                62,
                rx=7,
                fill="#d2f1ec" if playable else d.PAPER,
                stroke=d.ACCENT if playable else None,
                stroke_width=2,
            ),
            d.group(
                tile_face(game, tile),
                at=(x + (width - wide * SQUARE * scale) / 2, 55 - high * SQUARE * scale / 2),
                scale=scale,
            ),
            near and d.text(x + width / 2, 84.5, tile.name, 9.5, fit=width + 4),
        )
        yield d.clickable(drawn, move=move, tip=game.label(state, move), shows=repr(move)) if playable else drawn
        x += width + (10 if near else 4)


def _cook(game: "OnTheTurn", state: State, seat: int, moves: Sequence[Move]) -> list[Any]:
    hand, mine = state.hands[seat], seat == state.seat
    pitch = min(CARD_WIDTH + 8.0, (RIGHT_WIDTH - 150) / max(1, len(hand)))
    cards = [
        _recipe(
            game,
            state,
            name,
            tiles,
            ("cook", name) if mine and ("cook", name) in moves else None,
            (10 + at * pitch, 96),
            pitch / (CARD_WIDTH + 8),
        )
        for at, (name, tiles) in enumerate(hand.items())
    ]
    lines = (
        f"{counted(len(state.cooked[seat]), 'dish', 'dishes')}: {game.cooking_points(state, seat):+}",
        f"{game.bin_squares(state, seat)} in the bin: {number(-game.bin_loss(state, seat))}",
    )
    tally = [d.text(RIGHT_WIDTH - 12, 116 + 20 * at, line, 13, anchor="end") for at, line in enumerate(lines)]
    passing = mine and ("pass",) in moves and d.clickable(d.button(10, 110, 90, "Pass"), move=("pass",), tip="Pass")
    return [
        seat == state.wok and d.group(art.wok(), at=(108, 16)),
        *_shop(game, state, seat, moves),
        cards,
        tally,
        passing,
    ]


def draw(game: "OnTheTurn", state: State, view: View) -> d.Svg:
    moves, height = legal_moves(game, state), max(600, 118 + 174 * game.players)
    wide, high = game.width * SQUARE + 74, (game.shelves + game.bin_depth) * SQUARE + 48
    scale = min((LEFT - 22) / wide, (height - 24) / high)
    fridge = d.group(
        cabinet(game), _contents(game, state, view.before, moves), at=(10 + 52 * scale, 12 + 30 * scale), scale=scale
    )
    pitch = min(CARD_WIDTH + 10.0, RIGHT_WIDTH / (game.recipes_on_offer + 1))
    size = pitch / (CARD_WIDTH + 10)
    offer = [
        d.text(0, 8, "Recipes on offer", 14, anchor="start", bold=True),
        [
            _recipe(
                game, state, name, (), ("recipe", name) if ("recipe", name) in moves else None, (at * pitch, 24), size
            )
            for at, name in enumerate(state.offer)
        ],
        state.next_recipe
        and d.text(
            game.recipes_on_offer * pitch, 8, f"Next, and {len(state.deck)} under it", 12, anchor="start", fill=d.FAINT
        ),
        state.next_recipe
        and d.group(
            _recipe(game, state, state.next_recipe, (), None, (game.recipes_on_offer * pitch, 24), size), opacity=0.6
        ),
    ]
    cooks = []
    for seat, score in enumerate(game.scores(state)):
        active = seat in state.outcome.winners if state.outcome else seat == state.seat
        cooks.append(
            d.seat_panel(
                LEFT,
                114 + 174 * seat,
                RIGHT_WIDTH,
                166,
                seat,
                f"Score {number(score)}",
                active,
                _cook(game, state, seat, moves),
            )
        )
    return d.picture(LEFT + RIGHT_WIDTH + 12, height, fridge, d.group(offer, at=(LEFT, 14)), cooks, title="On the Turn")
