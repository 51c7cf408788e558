"""The town round by round, for a player to run through: of one game, or of a whole run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.words import counted, percent
from designkit.draw.plots import Drawing
from designkit.draw.scenes import Scene
from designkit.games.hot_and_fresh import board, scenery
from designkit.games.hot_and_fresh.board import at, square
from designkit.games.hot_and_fresh.scenery import CELL
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.dealer import NEW_TURN
from designkit.rules.game import View

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

Drive = tuple[Space, Space]
_FLOW, _SIDE, _BUILT, _CHANGED, _FOOT = "#2fe0c8", "#8e5bc7", "#c9705a", "#ffd23f", 46


def _flow(drives: Mapping[Drive, float], colour: str, window: board.Window, lane: float = 7) -> d.Svg:
    """`drives` are widths. Each keeps to its right, and its dashes run the way that it goes."""
    by_width = defaultdict[float, str](str)
    for ((x, y), (to_x, to_y)), width in drives.items():
        if window.holds((x, y)) and window.holds((to_x, to_y)) and width >= 0.75:
            dx, dy = to_x - x, to_y - y
            by_width[round(width * 2) / 2] += (
                f"M{x * CELL - dy * lane:g} {y * CELL + dx * lane:g}l{dx * CELL} {dy * CELL}"
            )
    moving = d.element(
        "animate", attributeName="stroke-dashoffset", values="17;0", dur="0.6s", repeatCount="indefinite"
    )
    lines = [d.path(steps, stroke_width=width) for width, steps in by_width.items()]
    return d.group(moving, lines, stroke=colour, stroke_dasharray="13 4", fill="none")


def _ring(space: Space, strength: float = 1) -> d.Svg:
    return at(
        space,
        d.circle(0, 0, 21, fill="none", stroke=_CHANGED, stroke_width=1 + 4 * strength, opacity=0.6 + 0.4 * strength),
    )


def _key(window: board.Window, *entries: tuple[str, str]) -> Iterator[d.Svg]:
    x, y = 24.0, len(window.rows) * CELL + 48
    for colour, words in entries:
        yield d.group(d.rect(x, y - 7, 22, 14, rx=4, fill=colour), d.text(x + 29, y, words, 14, anchor="start"))
        x += 48 + 7.6 * len(words)


def _round(game: "HotAndFresh", turn: int) -> int:
    return (turn - 1) // game.players + 1


class OneGame(Scene):
    def __init__(self, game: "HotAndFresh", state: State, view: View, timeline: Sequence[State]) -> None:
        self.game, self.timeline = game, [each for each in timeline if len(each.lights) == len(state.lights)]

    def _frame(self, states: list[State], window: board.Window) -> d.Svg:
        town, first, last = self.game.map, states[0], states[-1]
        drives = defaultdict[int, dict[Drive, float]](dict)
        for before, after in zip(states, states[1:], strict=False):
            start, end = before.cars[before.seat], after.cars[before.seat]
            if abs(start[0] - end[0]) + abs(start[1] - end[1]) == 1:
                drives[before.seat][start, end] = 5
        flows = [
            _flow(each, d.mix(d.seat_colour(seat), "#ffffff", 0.35), window, 3 + 3 * seat)
            for seat, each in drives.items()
        ]
        rings = [
            _ring(space)
            for space, light in town.lights.items()
            if first.lights[light] != last.lights[light] and window.holds(space)
        ]
        return board.placed(
            window, board.pieces(self.game, last, View(), window), flows, rings, board.cars(last, window)
        )

    def chart(self) -> Drawing:
        game, window, rounds = self.game, board.window_on(self.game.map, self.game.map.shop), dict[int, list[State]]()
        for before, after in zip(self.timeline, self.timeline[1:], strict=False):
            rounds.setdefault(_round(game, before.turn), [before]).append(after)
        frames = [("Set-up", self._frame(self.timeline[:1], window))]
        frames += [(f"Round {number}", self._frame(states, window)) for number, states in rounds.items()]
        key = _key(window, (d.seat_colour(0), "Each driver's route, in its colour"), (_CHANGED, "A light that changed"))
        last = self.timeline[-1]
        built = f"{counted(len(last.side_streets), 'side street')} and {counted(len(last.buildings), 'building')}"
        title = (
            f"This game, round by round: {built} in {counted(len(rounds), 'round')}"
            if rounds
            else "Play a round, and it shows here"
        )
        return Drawing(
            title,
            "Press Play, or drag the slider" * bool(rounds),
            board.framed(window, board.ground(game.map, window), _FOOT, key),
            frames,
        )


def of_a_run(runs: Any) -> Drawing:
    game, town = runs.game, runs.game.map
    window, tallies, games = board.window_on(town, town.shop), defaultdict[tuple[str, int], Counter[Any]](Counter), 0
    for story in runs.stories():
        games, turn = games + any(kind == NEW_TURN for kind, _, _ in story[:1]), 0
        for kind, _, facts in story:
            if kind == NEW_TURN:
                turn = facts["turn"]
            elif turn:
                key = (facts["start"], facts["end"]) if kind == "drive" else facts.get("space", facts.get("number"))
                tallies[kind, _round(game, turn)][key] += 1
    if not games:
        return Drawing("This run was saved without its rounds. Play it again to see them")
    numbers = range(1, max((number for _, number in tallies), default=1) + 1)
    busiest = max(
        (count for number in numbers[len(numbers) > 1 :] for count in tallies["drive", number].values()), default=1
    )
    frames, standing = [], {"lay": Counter[Space](), "build": Counter[Space]()}
    for number in numbers:
        marks = []
        for (kind, so_far), colour in zip(standing.items(), (_SIDE, _BUILT), strict=True):
            so_far.update(tallies[kind, number])
            sizes = {space: (count / games) ** 0.5 for space, count in so_far.items() if window.holds(space)}
            marks += [
                square(space, CELL / 2 * (1 - size), rx=3, fill=colour, opacity=0.85)
                for space, size in sizes.items()
                if size > 0.14
            ]
        changes, widths = (
            tallies["light", number],
            {drive: 13 * min(1, count / busiest) ** 0.7 for drive, count in tallies["drive", number].items()},
        )
        marks += [
            _ring(space, min(1, changes[light + 1] / games))
            for space, light in town.lights.items()
            if changes[light + 1] and window.holds(space)
        ]
        frames.append((f"Round {number}", board.placed(window, marks, _flow(widths, _FLOW, window))))
    lights = [at(space, scenery.light("", light + 1)) for space, light in town.lights.items() if window.holds(space)]
    key = _key(
        window,
        (_FLOW, "Traffic"),
        (_SIDE, "Side streets so far"),
        (_BUILT, "Buildings so far"),
        (_CHANGED, "Lights changing"),
    )

    def off_main(number: int) -> str:
        drives = tallies["drive", number]
        return percent(
            sum(count for (_, end), count in drives.items() if end not in town.streets) / (drives.total() or 1)
        )

    title = f"Driving off the main streets goes from {off_main(1)} in round 1 to {off_main(numbers[-1])} in round {numbers[-1]}"
    subtitle = f"{runs.charted_caption} · a wider or larger mark is in more of the games"
    return Drawing(title, subtitle, board.framed(window, [board.ground(town, window), lights], _FOOT, key), frames)
