"""Games with no board of their own."""

import designkit as dk
from designkit.games import Allotment, KuhnPoker


class BareAllotment(Allotment):
    board = dk.Game.board


class BareKuhn(KuhnPoker):
    board = dk.Game.board


class CupsState(dk.State):
    dice: list[int]
    kept: list[int] = dk.shown("dice", default=[])
    cups: list[list[int]] = dk.private(among=range(1, 7))
    scores: list[int] = dk.per_seat()
    goods: list[dict] = dk.per_seat()


class Cups(dk.Game):
    goal = dk.rule(40)

    def setup(self, dealer):
        cups = [[dealer.roll(6), dealer.roll(6)] for _ in range(2)]
        goods = [{"wood": 1, "stone": 0} for _ in range(2)]
        return CupsState(dice=[dealer.roll(6) for _ in range(5)], cups=cups, scores=[0, 0], goods=goods)

    def moves(self, state):
        return [("keep", die) for die in sorted(set(state.dice))] + ["bank"] * bool(state.kept)

    def play(self, state, move, dealer):
        if move != "bank":
            state.dice.remove(move[1])
            state.kept.append(move[1])
            return
        state.scores[state.seat] += sum(state.kept)
        state.dice, state.kept = [dealer.roll(6) for _ in range(5)], []
        if state.scores[state.seat] >= self.goal:
            state.outcome = dk.Outcome.highest("goal", state.scores)
        self.end_turn(state)


class TilesState(dk.State):
    land: dict
    bag: list[str] = dk.hidden()
    hands: list[list[str]] = dk.private(dealt_from="bag")
    points: list[int] = dk.per_seat()


class Tiles(dk.Game):
    def setup(self, dealer):
        bag = ["forest", "lake", "field", "mountain"] * 5
        return TilesState(
            land={(0, 0): "field"}, hands=[dk.piles.deal(dealer, bag, 2) for _ in range(2)], bag=bag, points=[0, 0]
        )

    def moves(self, state):
        edge = sorted(
            {dk.grids.towards(space, way) for space in state.land for way in dk.grids.HEADINGS} - set(state.land)
        )
        return [("lay", tile, space) for tile in sorted(set(state.hands[state.seat])) for space in edge]

    def play(self, state, move, dealer):
        _, tile, space = move
        state.points[state.seat] += sum(state.land.get(near) == tile for near in dk.grids.around(space))
        state.land[space] = tile
        state.hands[state.seat].remove(tile)
        state.hands[state.seat] += dk.piles.deal(dealer, state.bag, 1)
        if not state.bag:
            state.outcome = dk.Outcome.highest("no tiles", state.points)
        self.end_turn(state)
