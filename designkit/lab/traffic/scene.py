"""Traffic drawn on its board, with a legend. A click on a way or a place opens a game that used it."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from designkit.base.errors import SettingError
from designkit.base.words import capital, listed, seat_name
from designkit.draw.lettering import breadth
from designkit.draw.map_layout import Point
from designkit.draw.palette import CARD, INK, mix
from designkit.draw.plots import Control, Drawing
from designkit.draw.scenes import Scene, acting
from designkit.draw.svg import Svg, circle, group, path, picture, polyline, text
from designkit.draw.traffic_map import USE
from designkit.lab.traffic.counts import PARTS, Key
from designkit.play.playthrough import Playthrough

if TYPE_CHECKING:
    from designkit.lab.traffic.report import Traffic

AFTER, BEFORE, DIFFERENCE = "", " before", " difference"
_QUIET, _BUSY, _GAINED, _LOST, _UNSURE = "#6cc5bd", "#064b57", "#0b7fc2", "#e0561f", "#9aa0ab"
_TAB_STOPS, _SLIVER, _ROW, _LETTERS = 12, 0.01, 32, 15
"""The keyboard visits only the busiest marks, and a way with a sliver of the busiest one's traffic is not drawn."""


def _pie(centre: Point, radius: float, slices: Sequence[tuple[float, str]]) -> Svg:
    (x, y), total, turned = centre, sum(amount for amount, _ in slices), 0.0
    parts = [circle(x, y, radius + 1.2, fill=CARD, stroke=INK, stroke_width=0.8)]
    for amount, colour in slices:
        if (share := amount / total) > 0.999:
            parts.append(circle(x, y, radius, fill=colour))
            continue
        (x1, y1), (x2, y2) = (
            (x + radius * math.sin(math.tau * at), y - radius * math.cos(math.tau * at))
            for at in (turned, turned + share)
        )
        arc = f"A{radius:.1f} {radius:.1f} 0 {int(share > 0.5)} 1 {x2:.1f} {y2:.1f}"
        parts.append(path(f"M{x:.1f} {y:.1f}L{x1:.1f} {y1:.1f}{arc}Z", fill=colour))
        turned += share
    return group(parts)


def _signed(centre: Point, radius: float, colour: str, rises: bool) -> Svg:
    (x, y), arm = centre, radius * 0.55
    sign = f"M{x - arm:.1f} {y:.1f}h{2 * arm:.1f}" + f"M{x:.1f} {y - arm:.1f}v{2 * arm:.1f}" * rises
    return group(
        circle(x, y, radius, fill=colour, stroke=CARD, stroke_width=1.5), path(sign, stroke=CARD, stroke_width=2.2)
    )


class TrafficScene(Scene):
    wanted: Playthrough | None = None
    """A game for the table, and its `notice`."""
    notice = ""

    def __init__(self, traffic: "Traffic", phase: str) -> None:
        self.traffic, self.phase = traffic, phase
        self.side = "a" if phase == BEFORE else "b"
        self.board = traffic.counts(self.side).board

    def narrowing(self, other: "Traffic") -> "Traffic":
        """Other traffic, with as much of this scene's filter as fits it."""
        bot, seat, part = self.traffic.chosen
        return other.only(
            bot if bot in other.bots else None, seat if seat in other.seats else None, part if other.has_turns else None
        )

    def on_whose(self, whose: str | int | None) -> None:
        bot, seat = (whose, None) if isinstance(whose, str) else (None, whose)
        self.traffic = self.traffic.only(bot, seat, self.traffic.chosen.part)

    def on_part(self, part: str | None) -> None:
        self.traffic = self.traffic.only(*self.traffic.chosen[:2], part)

    def on_open(self, mark: Sequence[str]) -> None:
        """A mark goes by name, since the picture may have been drawn again since the click."""
        traffic, (kind, where, side) = self.traffic, mark
        counts = traffic.counts(side)
        key = next((key for key in counts.keys if (key[0], repr(key[1])) == (kind, where)), None)
        if key is None or (example := counts.example(key, traffic.chosen)) is None:
            raise SettingError("None of these games has that, so there is no game to open.")
        play = traffic.open(example.game, side)
        self.notice = f"This is game {example.game} of {play.game}."
        if example.turn:
            play.go_to(next((each for each in play.history if each.state.turn == example.turn), play.here))
            who, place = "a player" if example.seat is None else seat_name(example.seat), traffic.place(key[1])
            what = f"{who} {kind.lower()} at {place}" if kind else f"{place} was {self.board.used} by {who}"
            self.notice += f" In this turn, {what}. Press Redo to step through it."
        self.wanted = play

    def _clickable(self, drawn: Any, key: Key, side: str, tip: str, rank: int) -> Svg:
        value = [key[0], repr(key[1]), side]
        return acting(drawn, name="open", value=value, tip=capital(tip), tabindex=0 if rank < _TAB_STOPS else None)

    def _line(self, points: Sequence[Point], share: float, colour: str | None = None, **style: Any) -> Svg:
        width = max(1.5, self.board.widest * share**0.8)
        return polyline(points, colour or mix(_QUIET, _BUSY, share), stroke_width=width, **style)

    def _radius(self, share: float) -> float:
        return max(2.5, self.board.largest * share**0.5)

    def _one_side(self) -> tuple[list[Svg], list[Svg], list[tuple[Svg, str]]]:
        """The ways, the places and the legend. Before and after share a scale."""
        traffic, board, amounts = self.traffic, self.board, self.traffic.amounts(self.side)
        every = [traffic.amounts(side) for side in traffic.sides]
        most = max((amount for each in every for key, amount in each.items() if key[0] == USE), default=0)
        ways, places, legend = list[Svg](), list[Svg](), list[tuple[Svg, str]]()
        for rank, (key, amount) in enumerate(each for each in amounts.items() if each[0][0] == USE):
            if amount and (board.is_used_once or amount >= _SLIVER * most) and (points := board.points(key[1])):
                target = polyline(points, "transparent", stroke_width=board.widest)
                tip = f"{traffic.place(key[1])}: {board.used} {traffic.often(amount)}"
                ways.insert(0, self._clickable([target, self._line(points, amount / most)], key, self.side, tip, rank))
        for share in (1, 0.5, 0.1) if most else ():
            words = f"{capital(board.used)} {traffic.often(most)}" if share == 1 else traffic.figure(most * share)
            legend.append((self._line([(8, 0), (20, 0)], share), words))
        colours = {stop.label: stop.colour for stop in board.stops}
        busiest = max((sum(stops.values()) for each in every for stops in _by_place(each).values()), default=0)
        shown = sorted(_by_place(amounts).items(), key=lambda each: -sum(each[1].values()))
        for rank, (where, stops) in enumerate(shown):
            if (total := sum(stops.values())) >= _SLIVER * busiest and (points := board.points(where)):
                pie = _pie(
                    points[0],
                    self._radius(total / busiest),
                    [(stops[kind], colours[kind]) for kind in colours if kind in stops],
                )
                tip = listed(f"{kind.lower()} {traffic.often(amount)}" for kind, amount in stops.items())
                places.append(
                    self._clickable(pie, (next(iter(stops)), where), self.side, f"{traffic.place(where)}: {tip}", rank)
                )
        kinds = [kind for kind in colours if any(kind in stops for _, stops in shown)]
        legend += [(circle(15, 0, 8, fill=colours[kind]), kind) for kind in kinds]
        if kinds:
            ring = circle(15, 0, min(15, self._radius(1)), fill="none", stroke=INK)
            legend.append((ring, f"The largest is {traffic.often(busiest)}"))
        return ways, places, legend

    def _difference(self) -> tuple[list[Svg], list[Svg], list[tuple[Svg, str]]]:
        traffic, board = self.traffic, self.board
        shifts = {key: each for key, each in traffic.shifts.items() if board.points(key[1])}
        sizes = {key: abs(each.after - each.before) for key, each in shifts.items()}
        most, busiest = (
            max((size for key, size in sizes.items() if (key[0] == USE) == on_ways), default=0)
            for on_ways in (True, False)
        )
        colours, beside = {stop.label: stop.colour for stop in board.stops}, dict[Hashable, float]()
        ways, places, kinds = list[Svg](), list[Svg](), dict[str, None]()
        for rank, (key, each) in enumerate(shifts.items()):
            rises, points = each.after > each.before, board.points(key[1])
            tip = f"{traffic.place(key[1])}: {traffic.what(key[0]).lower()} {traffic.often(each.after)}"
            tip += f", {'up' if rises else 'down'} from {traffic.figure(each.before)}" + ", which could be chance" * (
                not each.is_clear
            )
            if key[0] == USE and sizes[key] and (each.is_clear or sizes[key] > 0.1 * most):
                colour = _UNSURE if not each.is_clear else _GAINED if rises else _LOST
                line = self._line(points, sizes[key] / most, colour, opacity=None if each.is_clear else 0.55)
                target = polyline(points, "transparent", stroke_width=board.widest)
                ways.insert(
                    len(ways) * each.is_clear, self._clickable([target, line], key, "b" if rises else "a", tip, rank)
                )
            elif key[0] != USE and each.is_clear:
                radius = max(6.0, 0.8 * self._radius(sizes[key] / busiest))
                across = beside[key[1]] + radius if key[1] in beside else 0
                beside[key[1]], kinds[key[0]] = across + radius, None
                mark = _signed((points[0][0] + across, points[0][1]), radius, colours[key[0]], rises)
                places.append(self._clickable(mark, key, "b" if rises else "a", tip, rank))
        legend = []
        if most:
            size = f"{100 * most:.0f} games in 100" if board.is_used_once else traffic.often(most)
            named = (
                (_GAINED, f"{capital(board.used)} more"),
                (_LOST, f"{capital(board.used)} less"),
                (_UNSURE, "Could be chance"),
            )
            legend += [(self._line([(4, 0), (26, 0)], 0.5, colour), words) for colour, words in named]
            legend.append((self._line([(8, 0), (20, 0)], 1, INK), f"The widest is a change of {size}"))
        legend += [(_signed((15, 0), 8, colours[kind], True), f"{kind}: more (+) or less (−)") for kind in kinds]
        return ways, places, legend

    def _controls(self) -> Iterator[Control]:
        traffic, (bot, seat, part) = self.traffic, self.traffic.chosen
        bots = [(name, f"The bot {name}") for name in traffic.bots if len(set(traffic.runs.bots)) > 1]
        whose = [(None, "Everyone"), *bots, *((each, seat_name(each)) for each in traffic.seats)]
        if len(traffic.seats) > 1:
            yield Control("whose", "Whose:", whose, bot or seat, True)
        if traffic.has_turns:
            yield Control("part", "When", [(None, "Whole game"), *((name, capital(name)) for name in PARTS)], part)

    def chart(self) -> Drawing:
        traffic, ground, is_a_difference = self.traffic, self.board.ground(), self.phase == DIFFERENCE
        if not traffic.counts().numbers or not traffic.counts(self.side).numbers:
            return Drawing(traffic.found()[0].text.rstrip("."))
        ways, places, legend = self._difference() if is_a_difference else self._one_side()
        width, x, y, entries = max(ground.width, 520), 14.0, ground.height + 20, []
        for sample, words in legend:
            wide = 50 + _LETTERS * breadth(words, False)
            x, y = (14.0, y + _ROW) if x + wide > width else (x, y)
            entries.append(group(sample, text(36, 0, words, _LETTERS, anchor="start"), at=(x, y)))
            x += wide
        signs = group(self.board.signs(), pointer_events="none")
        svg = picture(round(width), round(y + 22), ground, ways, signs, places, entries, title="Traffic on the board")
        lead = (traffic.of_the_change() if is_a_difference else traffic.of_one_side(self.side))[0].text
        side = (
            ""
            if "a" not in traffic.sides or is_a_difference
            else "Before the change · "
            if self.side == "a"
            else f"With {traffic.change} · "
        )
        subtitle = f"{side}{traffic.source} · click a {self.board.way} to open a game"
        return Drawing(lead.rstrip("."), subtitle, svg, controls=list(self._controls()), scene=self)


def _by_place(amounts: dict[Key, float]) -> dict[Hashable, dict[str, float]]:
    places: dict[Hashable, dict[str, float]] = {}
    for (kind, where), amount in amounts.items():
        if kind != USE and amount:
            places.setdefault(where, {})[kind] = amount
    return places
