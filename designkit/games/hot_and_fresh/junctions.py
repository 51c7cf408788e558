"""Where roads join. Only the game's rules say; this keeps those of their answers that no move can change.

The shipped `is_open` reads nothing but what lies on a space, so it is asked once about a main street or bare land. A house rule may
read anything, so it is asked every time.
"""

from itertools import chain
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.grids import HEADINGS, OPPOSITE

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh


class Junctions:
    def __init__(self, game: "HotAndFresh") -> None:
        self.game, town = game, game.map
        self.sites_are_plain = not game.has_house_rule(
            "is_open", "joining_sides", "empty_spaces", "tile_sites", "rotations"
        )
        bare: Any = SimpleNamespace(side_streets={}, buildings={})
        answers = {
            space: {game.is_open(bare, seat, space, side) for seat in range(game.players) for side in HEADINGS}
            for space in (() if game.has_house_rule("is_open") else town.neighbours)
        }
        settled = {space for space, found in answers.items() if all(found)}
        self.bare_land_is_shut = bool(answers) and not any(any(answers[space]) for space in answers.keys() - settled)

        def unless_settled(space: Space, side: str) -> str:
            return "" if space in settled else side

        self.ways = {
            space: {
                heading: [
                    (to, obstacle, way, unless_settled(space, way.heading), unless_settled(to, OPPOSITE[way.heading]))
                    for to, obstacle, way in ways
                ]
                for heading, ways in by_heading.items()
            }
            for space, by_heading in game.clear_ways.items()
        }
        """`clear_ways`, each with the side out and the side in, where `is_open` must be asked about them."""
        self.always_joined = {
            space: None for space in town.neighbourhood if any(to in settled for _, to in town.neighbours[space])
        }
        self.others_beside = {
            space: [
                (side, to)
                for side, to in town.neighbours[space]
                if to in town.neighbourhood and to not in self.always_joined
            ]
            for space in town.neighbourhood
        }

    def joined_spaces(self, state: State, seat: int) -> list[Space]:
        """The empty spaces that join a road: those on a kerb first."""
        game = self.game
        if not self.sites_are_plain:
            joined = [space for space in game.empty_spaces(state) if game.joining_sides(state, seat, space)]
            return [space for space in joined if space in game.map.kerbs] + sorted(set(joined) - game.map.kerbs.keys())
        sites, others, is_open, beside = self.always_joined.copy(), set(), game.is_open, self.others_beside
        tiles, buildings = state.side_streets, state.buildings
        for space in chain(tiles, buildings):
            sites.pop(space, None)
            for side, to in beside[space]:
                if is_open(state, seat, space, side) and to not in tiles and to not in buildings:
                    others.add(to)
        return [*sites, *sorted(others)]

    def sites_for(self, state: State, tile: str) -> list[Space]:
        """The deciding seat's sites at which this tile can be turned some way."""
        game = self.game
        sites = game.tile_sites(state, state.seat)
        return (
            sites if self.sites_are_plain else [site for site in sites if game.rotations(state, state.seat, tile, site)]
        )

    def layable(self, state: State) -> list[str]:
        """The deciding seat's tiles that have a site."""
        game, seat, hand = self.game, state.seat, state.hands[state.seat]
        if self.sites_are_plain and len(state.side_streets) + len(state.buildings) < len(self.always_joined):
            return hand
        sites = game.tile_sites(state, seat) if hand else []
        return [tile for tile in hand if any(game.rotations(state, seat, tile, site) for site in sites)]
