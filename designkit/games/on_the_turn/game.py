"""The rules of On the Turn.

Moves are ("buy", ingredient), then with `rotate` ("turn", quarter turns); ("cook", recipe), then ("take", ingredient,
owner) wherever there is a choice of copies; ("recipe", name) after finishing one; and ("pass",) with nothing to do.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from designkit.base.assets import asset
from designkit.base.cache import Answers, remembered
from designkit.base.errors import RuleError
from designkit.games.marks import Advice, advised, assumed, guess
from designkit.games.on_the_turn import board, bots, charts, checks, pantry, printed, wording
from designkit.games.on_the_turn.state import OnTheTurnState as State
from designkit.games.on_the_turn.state import Tile
from designkit.rules import grids
from designkit.rules.dealer import Dealer, Event
from designkit.rules.game import Bot, Game, Move, View
from designkit.rules.grids import Grid, Squares
from designkit.rules.piles import deal, draw_from
from designkit.rules.rule import rule
from designkit.rules.state import Outcome
from designkit.sheets.components import Components

if TYPE_CHECKING:
    import networkx as nx

_DATA = asset("data", "on_the_turn")
ADVICE: Advice = {
    "ends_with_shops": (
        True,
        "End with the round in which the shops run out: the rounds after it are mostly empty turns.",
    ),
    "recipes": (
        str(_DATA / "hearty-recipes.csv"),
        "Score dishes higher, the long ones most: with our first cards, waste outweighed cooking.",
    ),
}


class OnTheTurn(Game[State]):
    """Cooks share a fridge whose contents sink a shelf each round, from fresh to off to the bin."""

    players: int = rule(2, "Cooks", between=(2, 4), group="The game")
    bin_penalty: int = rule(3, "Points lost for each of one's squares in the bin", between=(0, 8), group="The game")
    spoil_chance: float = rule(
        0.5, "The chance that a tile taken on the turn is off", between=(0.0, 1.0), group="Cooking"
    )
    shop_reach: int = rule(3, "Tiles to choose from in the shop", between=(1, 6), group="Shopping")
    shop_wraps: bool = assumed(
        True,
        "The shop row is a loop, so skipped tiles come round again",
        "The write-up does not say what becomes of skipped tiles.",
        "Shopping",
    )
    take_any_colour: bool = assumed(
        True,
        "A cook may take anyone's tiles",
        "The designers speak of ingredients going astray in a shared house.",
        "Cooking",
    )
    rotate: bool = assumed(
        False,
        "The shopper chooses which way a tile is turned",
        "The write-up gives a tile's place, and no choice in it.",
        "Shopping",
    )
    unfinished_score: int = assumed(
        0,
        "Points for each recipe begun and not finished",
        "The write-up does not score them; their off tiles cost nothing.",
        "The game",
        between=(-10, 10),
    )
    sold_out_ends: bool = rule(
        True,
        "The game is scored when nobody can shop and the fridge is empty",
        mark="repaired",
        written=False,
        why="As written only a full bin ends it, and careful cooks often do not fill it.",
        group="The game",
    )
    ends_with_shops: bool = guess(
        False,
        "The game ends with the round in which the shops run out, and what is left in the fridge counts as binned",
        "The write-up has no such ending. It is ours.",
        "The game",
        mark="stated",
    )
    bin_is_full: str = guess(
        "blocked",
        "The bin is full when it blocks a tile's fall, or only when the tile fits nowhere in it",
        "The write-up says only that there is no more space.",
        "The fridge",
        among=("blocked", "no_room"),
    )
    skip_empty_turns: bool = guess(
        False,
        "A cook with nothing to buy or take is passed over",
        "The write-up does not foresee such a turn.",
        "Cooking",
    )
    recipes_in_hand: int = rule(3, "Recipes that each cook holds", between=(1, 5), group="Cooking")
    recipes_on_offer: int = rule(3, "Recipes to choose from", between=(1, 5), group="Cooking")
    width: int = rule(5, "Spaces on a shelf, and across the bin", between=(2, 8), group="The fridge")
    fresh_shelves: int = rule(3, "Fresh shelves", between=(1, 5), group="The fridge")
    turning_shelves: int = rule(1, "Shelves on the turn", between=(0, 3), group="The fridge")
    off_shelves: int = rule(3, "Off shelves", between=(0, 5), group="The fridge")
    bin_depth: int = rule(5, "Rows of the bin", between=(1, 8), group="The fridge")
    stocked_shelves: int = rule(2, "Shelves filled in set-up", between=(0, 4), group="The fridge")
    stocking_stops_early: bool = guess(
        True,
        "Set-up also stops once a tile has had to go below those shelves",
        "Shapes can leave a hole that takes many tiles to fill, or that none fits.",
        "The fridge",
    )
    ingredients: Components = rule(
        _DATA / "ingredients.csv",
        "Each cook's tiles",
        mark="assumed",
        why="Their number and sizes are stated; the list is ours.",
        read=pantry.INGREDIENTS,
        group="Shopping",
    )
    recipes: Components = rule(
        _DATA / "recipes.csv",
        "The recipe cards",
        mark="assumed",
        why="Their number and sizes are stated; the list is ours.",
        read=pantry.RECIPES,
        group="Cooking",
    )

    charted_events = ("buy", "take", "bin", "offer", "recipe", "finish", "sink")
    charted_games = 600

    @classmethod
    def recommended(cls, **values: Any) -> Self:
        """The version that we would hand back to its designer. `values` are further rules, such as `players`."""
        two = {"bin_penalty": (2, "With two cooks, take 2 points a square: there are fewer mouths to save the food.")}
        return advised(cls, {**ADVICE, **two} if cls(**values).players == 2 else ADVICE, values)

    def check_rules(self) -> None:
        if len(self.cookbook) < self.players:
            raise RuleError(f"{len(self.cookbook)} recipes are too few for {self.players} cooks.")

    @cached_property
    def shelves(self) -> int:
        return self.fresh_shelves + self.turning_shelves + self.off_shelves

    @cached_property
    def larder(self) -> dict[str, pantry.Ingredient]:
        return pantry.ingredients_in(self.ingredients, self.shelves, self.width, self.rotate)

    @cached_property
    def cookbook(self) -> dict[str, pantry.Recipe]:
        return pantry.recipes_in(self.recipes, self.larder)

    # Where tiles lie. The bin is directly under the last shelf, so both are one grid.

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.width)

    def top_rows(self, rows: int) -> Squares:
        return self._grid.top_rows(rows)

    def mask(self, tile: Tile) -> Squares:
        """The squares that a tile covers."""
        return self._grid.squares(self.larder[tile.name].shapes[tile.turned], tile.shelf - 1, tile.column - 1)

    def filled(self, tiles: Iterable[Tile]) -> Squares:
        return sum(map(self._mask, tiles))

    def one_row_down(self, tile: Tile) -> Tile:
        return tile._replace(shelf=tile.shelf + 1, off=tile.off or self.is_past_it(tile.shelf + 1))

    def is_past_it(self, shelf: int) -> bool:
        """Whether a tile whose top is on this shelf lies wholly below the fresh shelves and the turn."""
        return shelf > self.fresh_shelves + self.turning_shelves

    @cached_property
    def turning_squares(self) -> Squares:
        return self.top_rows(self.fresh_shelves + self.turning_shelves) & self._grid.below(self.fresh_shelves)

    def is_on_the_turn(self, tile: Tile) -> bool:
        return bool(self._mask(tile) & self.turning_squares)

    def spots_for(self, name: str) -> list[Squares]:
        """All places in the fridge for an ingredient, in any way round that is allowed."""
        shapes = self.larder[name].shapes[: None if self.rotate else 1]
        return [squares for shape in shapes for squares, _, _ in grids.placements(shape, self.shelves, self.width)]

    def landing(self, filled: Squares, name: str, seat: int, turned: int = 0) -> Tile | None:
        """The highest place where a tile fits, and the leftmost of those."""
        for squares, tile in self._places[name][seat][turned]:
            if not squares & filled:
                return tile
        return None

    def landings(self, filled: Squares, name: str, seat: int) -> list[Tile]:
        if not self.rotate:
            return [tile] if (tile := self.landing(filled, name, seat)) else []
        turns = range(len(self.larder[name].shapes))
        return [tile for turned in turns if (tile := self.landing(filled, name, seat, turned))]

    # The same things are asked of those rules millions of times, so their answers are kept.

    @cached_property
    def _mask(self) -> Callable[[Tile], Squares]:
        return remembered(self.mask)

    @cached_property
    def _one_row_down(self) -> Callable[[Tile], Tile]:
        return remembered(self.one_row_down)

    @cached_property
    def _places(self) -> dict[str, list[list[list[tuple[Squares, Tile]]]]]:
        """By ingredient, seat and way round: the tile in each of its spots, in reading order."""
        return Answers(lambda name: [self._places_of(name, seat) for seat in range(self.players)])

    def _places_of(self, name: str, seat: int) -> list[list[tuple[Squares, Tile]]]:
        spots, ways_round = set(self.spots_for(name)), []
        for turned, shape in enumerate(self.larder[name].shapes):
            tiles = [
                Tile(name, seat, row + 1, column + 1, self.is_past_it(row + 1), turned)
                for squares, row, column in grids.placements(shape, self.shelves, self.width)
                if squares in spots or (turned and not self.rotate)  # `landing` answers for any way round.
            ]
            ways_round.append([(self._mask(tile), tile) for tile in tiles])
        return ways_round

    def setup(self, dealer: Dealer) -> State:
        seats, deck = range(self.players), list(self.cookbook)
        each = min(self.recipes_in_hand, len(deck) // self.players)
        state = State(
            shops=[dealer.shuffled(self.larder) for _ in seats],
            trolleys=[0] * self.players,
            hands=[{name: [] for name in deal(dealer, deck, each)} for _ in seats],
            cooked=[{} for _ in seats],
            offer=deal(dealer, deck, self.recipes_on_offer),
            next_recipe=draw_from(dealer, deck),
            deck=deck,
        )
        for seat, hand in enumerate(state.hands):
            for name in hand:
                dealer.announce("recipe", seat=seat, recipe=name, dealt=True)
        for name in state.offer:
            dealer.announce("offer", recipe=name)
        self.stock_the_fridge(state, dealer)
        self.begin_turn(state)
        return state

    def stock_the_fridge(self, state: State, dealer: Dealer) -> None:
        top, filled = self.top_rows(self.stocked_shelves), 0
        too_low = self._grid.below(self.stocked_shelves) if self.stocking_stops_early else 0
        while filled & top != top and not filled & too_low and all(state.shops):
            for seat, shop in enumerate(state.shops):
                if not (tiles := self.landings(filled, shop[0], seat)):
                    return
                shop.pop(0)
                state.fridge.append(tiles[0])
                filled |= self.mask(tiles[0])
                dealer.announce("buy", seat=seat, ingredient=tiles[0].name)

    # A turn.

    def within_reach(self, state: State, seat: int) -> list[str]:
        shop, trolley = state.shops[seat], state.trolleys[seat]
        ahead = shop[trolley : trolley + self.shop_reach]
        return ahead + shop[: min(trolley, self.shop_reach - len(ahead))] if self.shop_wraps else ahead

    def purchases(self, state: State, seat: int) -> Iterator[str]:
        filled = self.filled(state.fridge)
        for name in self.within_reach(state, seat):
            if self.landings(filled, name, seat):
                yield name

    def lacking(self, recipe: str, sockets: list[Tile]) -> list[str]:
        needs = list(self.cookbook[recipe].needs)
        for tile in sockets:
            needs.remove(tile.name)
        return needs

    def copies(self, state: State, name: str) -> list[Tile]:
        """The tiles of an ingredient that the deciding seat may take."""
        tiles = []
        for tile in state.fridge:
            if tile.name == name and (self.take_any_colour or tile.seat == state.seat):
                tiles.append(tile)
        return tiles

    def moves(self, state: State) -> list[Move]:
        seat, hand = state.seat, state.hands[state.seat]
        if state.phase == "shop":
            return [("buy", name) for name in self.purchases(state, seat)]
        if state.phase == "cook":
            return [("cook", name) for name in hand] or [("pass",)]
        if state.phase == "take" and state.cooking:
            choices = (self.copies(state, name) for name in self.lacking(state.cooking, hand[state.cooking]))
            return [("take", tile.name, tile.seat) for tile in next(filter(None, choices), ())]
        if state.phase == "rotate" and state.buying:
            return [("turn", tile.turned) for tile in self.landings(self.filled(state.fridge), state.buying, seat)]
        return [("recipe", name) for name in state.offer]

    def play(self, state: State, move: Move, dealer: Dealer) -> None:
        match move:
            case ("buy", name):
                tiles = self.landings(self.filled(state.fridge), name, state.seat)
                if len(tiles) == 1:
                    self.buy(state, tiles[0], dealer)
                else:
                    state.phase, state.buying = "rotate", name
            case ("cook", recipe):
                state.phase, state.cooking = "take", recipe
                self.gather(state, recipe, dealer)
            case ("take", name, owner) if state.cooking:
                self.take(
                    state, state.cooking, next(tile for tile in self.copies(state, name) if tile.seat == owner), dealer
                )
                self.gather(state, state.cooking, dealer)
            case ("turn", turned) if state.buying:
                tiles = self.landings(self.filled(state.fridge), state.buying, state.seat)
                self.buy(state, next(tile for tile in tiles if tile.turned == turned), dealer)
            case ("recipe", name):
                self.take_recipe(state, name, dealer)
                self.finish_turn(state, dealer)
            case _:
                self.finish_turn(state, dealer)

    def buy(self, state: State, tile: Tile, dealer: Dealer) -> None:
        shop = state.shops[state.seat]
        state.trolleys[state.seat] = gap = shop.index(tile.name)
        del shop[gap]
        state.fridge.append(tile)
        state.phase, state.buying = "cook", None
        dealer.announce("buy", seat=state.seat, ingredient=tile.name)

    def gather(self, state: State, recipe: str, dealer: Dealer) -> None:
        """Takes all that leaves no choice, and stops where the cook must choose between copies."""
        sockets = state.hands[state.seat][recipe]
        lacking, had, must_choose = self.lacking(recipe, sockets), len(sockets), False
        for name in dict.fromkeys(lacking):
            if not (tiles := self.copies(state, name)):
                continue
            if len(tiles) > lacking.count(name):
                must_choose = True
            else:
                for tile in tiles:
                    self.take(state, recipe, tile, dealer)
        if len(sockets) > had:
            lacking = self.lacking(recipe, sockets)
            must_choose = must_choose and any(self.copies(state, name) for name in lacking)
        if must_choose:
            return
        state.cooking = None
        if lacking:
            self.finish_turn(state, dealer)
        else:
            self.complete(state, recipe, dealer)

    def take(self, state: State, recipe: str, tile: Tile, dealer: Dealer) -> None:
        state.fridge.remove(tile)
        if flipped := self.is_on_the_turn(tile):
            tile = tile._replace(off=self.flip(dealer))
        state.hands[state.seat][recipe].append(tile)
        dealer.announce("take", seat=state.seat, ingredient=tile.name, owner=tile.seat, off=tile.off, flipped=flipped)

    def flip(self, dealer: Dealer) -> bool:
        return dealer.choose(("off", "fresh"), (self.spoil_chance, 1 - self.spoil_chance)) == "off"

    def complete(self, state: State, recipe: str, dealer: Dealer) -> None:
        state.cooked[state.seat][recipe] = tiles = state.hands[state.seat].pop(recipe)
        dealer.announce("finish", seat=state.seat, recipe=recipe, points=self.dish_score(recipe, tiles))
        if state.offer:
            state.phase = "recipe"
        else:
            self.finish_turn(state, dealer)

    def take_recipe(self, state: State, name: str, dealer: Dealer) -> None:
        state.hands[state.seat][name] = []
        at = state.offer.index(name)
        state.offer[at : at + 1] = [state.next_recipe] if state.next_recipe else []
        if state.next_recipe:
            dealer.announce("offer", recipe=state.next_recipe)
        state.next_recipe = draw_from(dealer, state.deck)
        dealer.announce("recipe", seat=state.seat, recipe=name, dealt=False)

    def finish_turn(self, state: State, dealer: Dealer) -> None:
        self.pass_the_turn(state, dealer)
        while self.skip_empty_turns and state.outcome is None and self.has_nothing_to_do(state):
            self.pass_the_turn(state, dealer)

    def has_nothing_to_do(self, state: State) -> bool:
        needs = (name for recipe, sockets in state.hands[state.seat].items() for name in self.lacking(recipe, sockets))
        return state.phase == "cook" and not any(self.copies(state, name) for name in needs)

    def pass_the_turn(self, state: State, dealer: Dealer) -> None:
        following = (state.seat + 1) % self.players
        if following == state.wok:
            state.wok = following = (state.wok + 1) % self.players
            has_room = self.sink(state, dealer)
            is_last = self.ends_with_shops and self.shops_are_bare(state)
            for tile in state.fridge if is_last else ():
                dealer.announce("bin", seat=tile.seat, ingredient=tile.name)
            if not has_room:
                state.outcome = Outcome.highest("bin full", self.scores(state))
                return
            if is_last:
                state.outcome = Outcome.highest("shops bare", self.scores(state))
                return
        if self.is_sold_out(state) and not self.ends_with_shops:
            scores = self.scores(state)
            state.outcome = (
                Outcome.highest("sold out", scores) if self.sold_out_ends else Outcome("stalemate", scores=scores)
            )
            return
        state.seat, state.turn = following, state.turn + 1
        self.begin_turn(state)

    def begin_turn(self, state: State) -> None:
        state.phase = "shop" if any(self.purchases(state, state.seat)) else "cook"

    def shops_are_bare(self, state: State) -> bool:
        return not any(self.within_reach(state, seat) for seat in range(self.players))

    def is_sold_out(self, state: State) -> bool:
        return not state.fridge and not any(any(self.purchases(state, seat)) for seat in range(self.players))

    # The end of a round.

    def sink(self, state: State, dealer: Dealer) -> bool:
        """Moves every tile down a row. False if the bin held any back."""
        if self.bin_is_full == "no_room":
            self.squeeze_in(state, dealer)
        binned = self.filled(state.bin)
        solid, free = binned | self._grid.below(self.shelves + self.bin_depth), state.fridge
        stuck: list[Tile] = []
        while (held := self.filled(moved := list(map(self._one_row_down, free)))) & solid:
            stuck += [tile for tile in free if self._rests_on(tile, solid)]
            free, solid = [tile for tile in free if tile not in stuck], solid | self.filled(stuck)
        state.fridge = stuck + [tile for tile in moved if tile.shelf <= self.shelves]
        if stuck or len(state.fridge) < len(moved):
            held = self.filled(state.fridge)
            if leaving := [tile for tile in moved if tile.shelf > self.shelves]:
                self.fall(state, leaving, solid | held, dealer)
                binned = self.filled(state.bin)
        dealer.announce("sink", squares=held | binned, stuck=len(stuck))
        return not stuck

    def squeeze_in(self, state: State, dealer: Dealer) -> None:
        """A tile that the bin would stop goes to the lowest place in it that is free, now and after the sinking."""
        rows = self.shelves + self.bin_depth
        for tile in sorted(state.fridge, key=lambda tile: -self._grid.depth(self._mask(tile))):
            if not self._rests_on(tile, binned := self.filled(state.bin) | self._grid.below(rows)):
                continue
            others = [other for other in state.fridge if other != tile]
            taken = (
                binned
                | self.top_rows(self.shelves)
                | self.filled(others)
                | self.filled(map(self._one_row_down, others))
            )
            places = grids.placements(self.larder[tile.name].shapes[tile.turned], rows, self.width)
            if free := [(row, -column) for squares, row, column in places if not squares & taken]:
                row, column = max(free)
                state.fridge = others
                state.bin.append(tile._replace(shelf=row + 1, column=1 - column, off=True))
                dealer.announce("bin", seat=tile.seat, ingredient=tile.name)

    def fall(self, state: State, tiles: list[Tile], solid: Squares, dealer: Dealer) -> None:
        """Straight down, as far as each can, lowest first."""
        tiles.sort(key=lambda tile: -self._grid.depth(self._mask(tile)))
        while tiles:
            if resting := [tile for tile in tiles if self._rests_on(tile, solid)]:
                solid |= self.filled(resting)
                tiles = [tile for tile in tiles if tile not in resting]
            else:
                tiles = list(map(self._one_row_down, tiles))
            for tile in resting:
                state.bin.append(tile)
                dealer.announce("bin", seat=tile.seat, ingredient=tile.name)

    def _rests_on(self, tile: Tile, solid: Squares) -> bool:
        return bool(self._mask(self._one_row_down(tile)) & solid)

    # Scoring.

    def dish_score(self, recipe: str, tiles: list[Tile]) -> int:
        return self.cookbook[recipe].score - sum(self.larder[tile.name].penalty for tile in tiles if tile.off)

    def cooking_points(self, state: State, seat: int) -> int:
        begun = sum(bool(tiles) for tiles in state.hands[seat].values())
        return sum(self.dish_score(*dish) for dish in state.cooked[seat].items()) + begun * self.unfinished_score

    def bin_squares(self, state: State, seat: int) -> int:
        """A tile that is part of the way in counts for that part."""
        own = self.filled([tile for tile in (*state.bin, *state.fridge) if tile.seat == seat])
        is_all_waste = self.ends_with_shops and self.shops_are_bare(state)
        return self._grid.count(own if is_all_waste else own & self._grid.below(self.shelves))

    def bin_loss(self, state: State, seat: int) -> int:
        return self.bin_penalty * self.bin_squares(state, seat)

    def scores(self, state: State) -> list[int]:
        return [self.cooking_points(state, seat) - self.bin_loss(state, seat) for seat in range(self.players)]

    # What the tools ask of a game.

    def standing(self, state: State) -> list[float]:
        """The score, and a point for each socket filled."""
        return [
            score + sum(map(len, hand.values())) for score, hand in zip(self.scores(state), state.hands, strict=True)
        ]

    def metrics(self, state: State) -> dict[str, int]:
        return {"bin_squares_filled": sum(self.bin_squares(state, seat) for seat in range(self.players))}

    def seat_metrics(self, state: State, seat: int) -> dict[str, int]:
        others = (
            cards for cook in range(self.players) if cook != seat for cards in (state.hands[cook], state.cooked[cook])
        )
        return {
            "recipes_cooked": len(state.cooked[seat]),
            "cooking_points": self.cooking_points(state, seat),
            "bin_points_lost": self.bin_loss(state, seat),
            "taken_by_housemates": sum(
                tile.seat == seat for cards in others for tiles in cards.values() for tile in tiles
            ),
        }

    def bots(self) -> Mapping[str, Bot]:
        return {"gourmet": bots.gourmet, "chef": bots.chef}

    def tidy(self, state: State) -> None:
        checks.tidy(self, state)

    def faults(self, state: State) -> Iterator[str]:
        return checks.faults(self, state)

    def label(self, state: State, move: Move) -> str:
        return wording.label(self, state, move)

    def one_action(self, before: State, moves: Sequence[Move], after: State) -> str | None:
        return wording.one_action(self, before, moves, after)

    def prompt(self, state: State) -> str:
        return wording.PROMPTS[state.phase]

    def describe(self, event: Event) -> str | None:
        return wording.describe(event) if event.kind in OnTheTurn.charted_events else super().describe(event)

    def board(self, state: State, view: View) -> str:
        return board.draw(self, state, view)

    def how_to_play(self) -> Iterable[str]:
        return printed.steps(self)

    def printables(self) -> Iterable[Any]:
        return printed.sheets(self)

    def charts(self) -> Mapping[str, Callable[..., Any]]:
        return {
            "ingredient_life": charts.ingredient_life,
            "rot": charts.rot,
            "fridge_heat": charts.fridge_heat,
            "recipes": charts.recipes,
            "recipe_worth": charts.recipe_worth,
            "contested": charts.contested,
        }

    def recipe_graph(self) -> "nx.Graph":
        """Nodes are ("recipe", name) and ("ingredient", name); an edge joins a recipe to what it needs."""
        return charts.recipe_graph(self)
