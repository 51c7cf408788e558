"""The path as a sandbox: a space and a hand, where each card leads, and the battle there."""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.errors import FileError, SettingError
from designkit.base.words import capital, counted, listed, percent
from designkit.draw.plots import Control, Drawing
from designkit.draw.scenes import Scene, acting
from designkit.games.candyland import art, board, charts
from designkit.games.candyland.jumps import Jump, Jumps
from designkit.games.candyland.land import Ruler
from designkit.games.candyland.state import CandylandState as State
from designkit.rules.game import View

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland

_BATTLES, _ROW, _NO_CARD = 300, 62, ""


class PathScene(Scene):
    def __init__(self, game: "Candyland", state: State, view: View, _timeline: Sequence[State] = ()) -> None:
        seat = view.seat if view.seat is not None and 0 <= view.seat < game.players else state.seat
        self.game, self.jumps, self.space, self.gained = game, Jumps(game), state.pawns[seat], state.slots_gained[seat]
        self.hand = (
            list(state.hands[seat])
            if view.sees(seat) and state.hands[seat]
            else list(dict.fromkeys(game.land.deck))[:3]
        )
        self._battles: dict[Any, list[int]] = {}

    def carry_on(self, earlier: "PathScene") -> None:
        """Only across a change of rules, which leaves the pawn and the hand at the table as they were."""
        if (
            earlier.game != self.game
            and earlier.space <= self.game.land.castle
            and set(earlier.hand) <= set(self.game.land.deck)
        ):
            self.space, self.hand = earlier.space, earlier.hand

    def on_space(self, space: int) -> None:
        self.space = space

    def act(self, name: str, value: Any) -> None:
        if not name.isdecimal():
            super().act(name, value)
            return
        hand = [*self.hand[: int(name)], value, *self.hand[int(name) + 1 :]]
        if hand.count(value) > (copies := self.game.all_cards.count(value)) > 0:
            raise SettingError(f"The deck has only {counted(copies, 'card')} of {value}.")
        self.hand = [card for card in hand if card != _NO_CARD]

    def on_ruler(self, move: Sequence[Any]) -> None:
        (name, space), land = move, self.game.land
        where = land.shows[space] if land.shows[space] in land.pictures else str(space)
        rows = [dict(row) | ({"space": where} if row["ruler"] == name else {}) for row in self.game.rulers]
        try:
            self.variant = self.game.but(rulers=rows)
        except FileError as error:
            raise SettingError(f"{name} cannot stand at space {space}: {str(error).rpartition(': ')[2]}") from None

    def _odds(self, ruler: Ruler, card: str) -> str:
        rest = list(self.hand)
        rest.remove(card)
        if (key := (ruler, *sorted(rest))) not in self._battles:
            self._battles[key] = charts.battle_turns(
                self.game, rest, ruler, self.game.slots_of(ruler), self.gained, _BATTLES, True
            )
        turns = self._battles[key]
        quick = percent(sum(each <= 2 for each in turns) / len(turns))
        ally = ", or ally" * (self.game.ally_card(ruler) in self.hand)
        return f"Battle: {fmean(turns):.1f} ± {1.97 * stdev(turns) / len(turns) ** 0.5:.1f} turns, {quick} within two{ally}"

    def _fate(self, card: str, jumps: list[Jump]) -> tuple[str, str]:
        game, (*earlier, last) = self.game, jumps
        way = f"To {jumps[0].end}, then a shortcut to {last.end}" if earlier else f"To {last.end}"
        if last.ruler and last.is_alliance:
            return f"To {last.end}, {last.ruler.name}", "An alliance, with no battle"
        if last.ruler:
            return f"{last.ruler.name} stops it at {last.end}", self._odds(last.ruler, card)
        if (
            last.end in game.land.licorice
            and last.end != self.space
            and game.land.licorice_levels
            and game.mode != "classic"
        ):
            lord = game.land.licorice_levels[0]
            if game.licorice_levels == "space":
                lord = game.land.licorice_levels[
                    min(game.land.licorice.index(last.end), len(game.land.licorice_levels) - 1)
                ]
            return f"{way}, {lord.name}", self._odds(lord._replace(space=last.end), card)
        gain = last.end - self.space
        hazard = f", {game.land.hazards[last.end]}" if last.end in game.land.hazards else ""
        return way, f"{counted(abs(gain), 'space')} {'back' if gain < 0 else 'on'}{hazard}"

    def _trails(self, leads: dict[str, list[Jump]]) -> Iterator[d.Svg]:
        """Along the path itself, so that nothing crosses a ruler's name."""
        castle, ends = self.game.land.castle, dict[int, list[int]]()
        for place, jumps in enumerate(leads.values(), 1):
            way = [
                art.centre(space, castle)
                for space in range(min(self.space, jumps[0].end), max(self.space, jumps[0].end) + 1)
            ]
            yield d.polyline(
                way + [art.centre(jump.end, castle) for jump in jumps[1:]] * (jumps[0].end > self.space),
                d.INK,
                stroke_width=5,
                stroke_dasharray="1 9",
            )
            ends.setdefault(jumps[-1].end, []).append(place)
        for space, places in ends.items():
            x, y = art.centre(space, castle)
            yield d.circle(x, y, 17, fill="none", stroke=d.INK, stroke_width=4)
            yield d.badge(x, y - 24, " ".join(chr(64 + place) for place in places), d.INK, 11)
        yield d.pawn(*art.centre(self.space, castle), 0, 34)

    def _rows(self, leads: dict[str, list[Jump]]) -> Iterator[d.Svg]:
        for place, (card, jumps) in enumerate(leads.items()):
            x, y, (where, what) = (
                10 + art.WIDTH / 2 * (place % 2),
                art.HEIGHT + 6 + _ROW * (place // 2),
                self._fate(card, jumps),
            )
            face = d.group(
                d.card(0, 0, 52, 72, art.card_face(card, self.game.land.cards[card])), at=(26, 0), scale=0.75
            )
            words = [
                d.text(74, 17, where, 16, anchor="start", bold=True, fit=316),
                d.text(74, 38, what, 14, anchor="start", fit=316),
            ]
            yield d.group(d.badge(10, 27, chr(65 + place), d.INK, 11), face, words, at=(x, y))

    def _handles(self) -> Iterator[d.Svg]:
        land = self.game.land
        for space in range(land.castle + 1):
            spot = d.circle(*art.centre(space, land.castle), art.trail(land.castle)[1] * 0.6, fill="transparent")
            yield acting(spot, name="space", value=space, tip=f"Space {space}")
        for ruler in land.gates if self.game.mode != "classic" else ():
            plate = board.name_plate(land, ruler)
            can_move = ruler.space != land.castle
            yield (
                acting(plate, name="ruler", value=ruler.name, tip=f"Drag {ruler.name}", is_dragged=True)
                if can_move
                else plate
            )

    def chart(self) -> Drawing:
        game, land = self.game, self.game.land
        leads = {
            card: self.jumps.in_full(self.space, card) for card in dict.fromkeys(self.hand) if self.space < land.castle
        }
        high = art.HEIGHT + 12 + _ROW * -(-len(leads) // 2)
        svg = d.picture(
            art.WIDTH + 10,
            high,
            board.scenery(land, False),
            self._trails(leads),
            self._handles(),
            self._rows(leads),
            title="The path",
        )
        stopped = (
            sum(bool(self.jumps.in_full(self.space, card)[-1].ruler) for card in land.deck)
            if self.space < land.castle
            else 0
        )
        title = f"From space {self.space}, this hand leads to {listed(sorted({jumps[-1].end for jumps in leads.values()})) or 'no space'}"
        title += f"; {percent(stopped / len(land.deck))} of the deck reaches a ruler" * (game.mode != "classic")
        subtitle = "Click a space to stand there"
        if game.mode != "classic":
            subtitle += ", and drag a ruler's name to move him"
            subtitle += f" · odds are from {_BATTLES} battles with the rest of the hand, by the planner bot"
        cards = [(_NO_CARD, "No card"), *((card, capital(card)) for card in dict.fromkeys(land.deck))]
        controls = [
            Control(str(at), f"Card {at + 1}" if at else "Your hand:", cards, card, True)
            for at, card in enumerate([*self.hand, _NO_CARD][:8])
        ]
        return Drawing(title, subtitle, svg, controls=controls, scene=self)
