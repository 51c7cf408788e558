"""Looking for what tells a seat more than it may know, by setting a position beside a twin that looks the same to it."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from designkit.core.game import Game, Move, View, has_secrets, overrides
from designkit.core.parts import walk
from designkit.core.redeal import plan_for
from designkit.core.referee import legal_moves
from designkit.core.sampling import sample_dealer
from designkit.core.secret_moves import lookalike, picks_in, tried, verb_of
from designkit.core.secrets import is_counts, seen_by, unseen_by
from designkit.core.state import State, frozen
from designkit.core.words import listed, seat_name
from designkit.draw.position import picture_of

_TWINS, _ALTERNATIVES, _SURE_AFTER = 2, 4, 6
_WORDS = re.compile(r">([^<]+)</text>")
_DECLARE = "Declare the secret on the state's field, with dk.sealed(), dk.private() or dk.hidden()."


def _fields(names: Any) -> str:
    return listed(f"state.{name}" for name in sorted(names)) or "the state"


def _differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    return [name for name, value in one.items() if frozen(value) != frozen(other.get(name))]


def _leaves(value: Any) -> Counter[Hashable]:
    return Counter(frozen(part) for part in walk(value) if not isinstance(part, list | dict | set))


def _lacking(picture: str, other: str) -> Counter[str]:
    """The texts of one picture that are not in another."""
    return Counter(_WORDS.findall(picture)) - Counter(_WORDS.findall(other))


class LeakFinder:
    """`note` takes a kind of problem and its message."""

    def __init__(self, game: Game, note: Callable[[str, str], None]) -> None:
        self.game, self.note, self.looks = game, note, 0
        self.guessed: set[str] = set()
        self._told: dict[tuple[str, str], list[bool]] = defaultdict(list)
        """For each detail of an event that depended on a secret: whether what it named was still secret after."""
        self._unmoved: dict[str, int] = {}
        """For each declared secret: how often the game's own redeal left it, where ours would have changed it."""
        self._met_a_secret_move = False

    def look(self, state: State, move: Move) -> None:
        """At a position, and the move that is about to be made in it."""
        game, self.looks = self.game, self.looks + 1
        if game.players > 1:
            self._look_at_the_move(state, move)
        if not has_secrets(game, state):
            self._look_for_undeclared_secrets(state, move)
            return
        self.guessed |= set() if overrides(game, "redeal") else set(plan_for(game, state).guessed)
        for seat in dict.fromkeys(
            [state.seat, (state.seat + 1 + self.looks % max(1, game.players - 1)) % game.players]
        ):
            for attempt in range(_TWINS):
                twin = state.copy()
                game.redeal(twin, seat, sample_dealer(self.looks * _TWINS + attempt))
                self._look_at_the_redeal(state, twin, seat)
                if _differing(vars(state), vars(twin)):
                    self._compare(state, twin, seat, move)
                    break

    def _blame(self, state: State, twin: State, show: Callable[[State], Any]) -> str:
        """The fields that, each on its own, change what is shown."""
        changed, guilty = _differing(vars(state), vars(twin)), []
        for name in changed:
            mixed = state.copy()
            setattr(mixed, name, getattr(twin.copy(), name))
            with contextlib.suppress(Exception):  # Half a redeal may be no position at all.
                guilty += [name] * (show(mixed) != show(state.copy()))
        return _fields(guilty or changed)

    def _shown(self, state: State, seat: int, move: Move, twin: State) -> Iterator[tuple[str, str, Callable[..., Any]]]:
        game = self.game
        if overrides(game, "board"):
            for overlay in (None, *game.overlays):
                advice = "Draw a seat's secrets only if view.sees(seat)."
                yield "board", advice, lambda at, overlay=overlay: picture_of(game, at, View(seat, None, overlay))
        if seat == state.seat:
            advice = "Word it from what that seat can see."
            yield "prompt", advice, game.prompt
            yield "label", advice, lambda at: [game.label(at, each) for each in legal_moves(game, state)[:20]]
        elif move in legal_moves(game, twin) and overrides(game, "public_label"):
            yield "public_label", "Word it from what all can see.", lambda at: game.public_label(at, move)
        elif move in legal_moves(game, twin) and game.public_label(state, move) == game.label(state, move):
            advice = "The log shows a move's label to all; write a public_label() for the other seats."
            yield "label", advice, lambda at: game.label(at, move)

    def _compare(self, state: State, twin: State, seat: int, move: Move) -> None:
        game = self.game
        if seat == state.seat and sorted(map(repr, legal_moves(game, twin))) != sorted(
            map(repr, legal_moves(game, state))
        ):
            if overrides(game, "redeal"):
                self.note("redeal", "redeal() changes the moves of the seat that is looking. Leave what it can see.")
            else:
                fields = self._blame(state, twin, lambda at: sorted(map(repr, legal_moves(game, at))))
                self.note("leak in moves", f"moves() depends on a part of {fields} that the deciding seat cannot see.")
            return
        for method, advice, show in self._shown(state, seat, move, twin):
            if show(state.copy()) != show(twin.copy()):
                fields = self._blame(state, twin, show)
                self.note(
                    f"leak in {method}",
                    f"{method}() shows {seat_name(seat)} a part of {fields} that it may not know. {advice}",
                )
        if move in legal_moves(game, twin):
            self._compare_events(state, twin, seat, move)

    def _held_in_secret(self, state: State, seat: int) -> Counter[Hashable]:
        """Leaving out the piles that hands are dealt from, in which a copy of almost any card lies."""
        piles = {each.dealt_from for each in state._declared.values()}
        parts = [
            getattr(state, name) if key is None else getattr(state, name)[key]
            for name, key in unseen_by(self.game, state, seat)
            if name not in piles and (key is not None or name in state._declared)
        ]
        return _leaves([list(Counter(part).elements()) if is_counts(part) else part for part in parts])

    def _compare_events(self, state: State, twin: State, seat: int, move: Move) -> None:
        (after, dealer), (_, other) = tried(self.game, state, move), tried(self.game, twin, move)
        for ours, theirs in zip(dealer.events, other.events, strict=False):
            ours, theirs = ours.seen_by(seat), theirs.seen_by(seat)
            if after.outcome or ours.kind != theirs.kind or self.game.describe(ours) == self.game.describe(theirs):
                continue
            before, now = self._held_in_secret(state, seat), self._held_in_secret(after, seat)
            for detail in _differing(ours.details, theirs.details):
                named = _leaves(ours.details[detail])
                told = self._told[ours.kind, detail]
                told.append(bool(named) and all(now[thing] >= max(1, before[thing]) for thing in named))

    def _look_at_the_redeal(self, state: State, twin: State, seat: int) -> None:
        if overrides(self.game, "redeal") and state._keeps_secrets:
            ours = state.copy()
            Game.redeal(self.game, ours, seat, sample_dealer(self.looks))
            own = _differing(vars(state), vars(twin))
            for name in {*own, *_differing(vars(state), vars(ours))}:
                if name in state._declared and state._declared[name].kind != "hidden":
                    self._unmoved[name] = -(10**9) if name in own else self._unmoved.get(name, 0) + 1

    def _look_at_the_move(self, state: State, move: Move) -> None:
        game, other_seat = self.game, (state.seat + 1) % self.game.players
        label, public = game.label(state, move), game.public_label(state, move)
        after, dealer = tried(game, state, move)
        if public == label:
            is_sealed = picks_in(after) and picks_in(after) != picks_in(state)
            if is_sealed or (
                not state._keeps_secrets and has_secrets(game, state) and lookalike(game, state, move) is not None
            ):
                advice = (
                    "Remove public_label(), or word it so that it does not."
                    if is_sealed
                    else f"Write a public_label(). Or: {_DECLARE}"
                )
                self.note(
                    "leak in the log", f'The log shows every seat "{label}", though that choice is secret. {advice}'
                )
            return
        first, self._met_a_secret_move = not self._met_a_secret_move, True
        rivals = [each for each in legal_moves(game, state) if each != move and verb_of(each) == verb_of(move)]
        for other in [each for each in rivals[:_ALTERNATIVES] if game.public_label(state, each) == public]:
            result, other_dealer = tried(game, state, other)
            shown = _differing(seen_by(game, after, other_seat), seen_by(game, result, other_seat))
            said = [
                [game.describe(event.seen_by(other_seat)) for event in each.events] for each in (dealer, other_dealer)
            ]
            is_resolved = after.outcome is not None or (bool(picks_in(state)) and not picks_in(after))
            if not shown and said[0] != said[1] and not is_resolved and (picks_in(after) or first):
                self.note(
                    "leak in an event",
                    f'An event tells the other seats of the secret move "{label}". '
                    "Put what is secret under secret={...} in dealer.announce().",
                )
            only_ours = _leaves(move) - _leaves(other)
            holders = [name for name in shown if only_ours & _leaves(getattr(after, name))]
            if holders and not is_resolved and (first or picks_in(after)):
                self.note(
                    "leak in the position",
                    f'"{label}" is a secret move, and yet {_fields(holders)} shows it to every seat and bot. {_DECLARE}',
                )

    def _look_for_undeclared_secrets(self, state: State, move: Move) -> None:
        game, sources = self.game, []
        if any("secret" in event.details for event in tried(game, state, move)[1].events):
            sources.append("An event")
        if overrides(game, "board"):
            # The deciding seat's board is the one to ask, since another's may only lack the buttons.
            whole, own = (picture_of(game, state.copy(), View(seat)) for seat in (None, state.seat))
            sources += ["board()"] * bool({words for words in _lacking(whole, own) if "Seat" not in words})
        for source in sources:
            self.note(
                "undeclared secret",
                f"{source} keeps something from a seat, but nothing in the state is secret, so bots see it all. {_DECLARE}",
            )

    def finish(self) -> None:
        for (kind, detail), told in self._told.items():
            if len(told) >= _SURE_AFTER and all(told):
                self.note(
                    "leak in an event",
                    f'The event "{kind}" tells every seat its {detail}, which is still secret. Write '
                    f'dealer.announce("{kind}", seat=..., secret={{"{detail}": ...}}), and only that seat sees it.',
                )
        if names := [name for name, times in self._unmoved.items() if times >= _SURE_AFTER]:
            self.note(
                "leak in redeal",
                f"redeal() never deals {_fields(names)} again, so bots see it. Call super().redeal(...), or remove it.",
            )
