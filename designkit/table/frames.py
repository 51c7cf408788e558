"""What one viewer is shown of a table, as plain data. Nothing in it depends on what that viewer may not know."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

from designkit.base.errors import explain
from designkit.base.words import listed, plain, seat_name
from designkit.bots import bot_name, named_bots
from designkit.bots.kept import STRENGTHS
from designkit.draw.clicks import rivals_named
from designkit.draw.palette import seat_colour
from designkit.draw.position import pictures_of
from designkit.draw.svg import picture, text
from designkit.draw.whereabouts import whereabouts_of
from designkit.play.playthrough import Position, Viewer
from designkit.rules.game import Game, Move
from designkit.rules.sealing import picks_in
from designkit.rules.secrets import NOBODY
from designkit.rules.state import State
from designkit.table import history, poke_form
from designkit.table.draws import what_may_come
from designkit.table.host import HUMAN, Host


class Jotting(NamedTuple):
    """A note that is being typed. It stays where it was begun, though bots move on."""

    position: Position
    seat: int | None
    before: str


@dataclass
class Sight:
    """How one screen is looking at the table."""

    tab: str = "Log"
    overlay: str | None = None
    focus: Any = None
    """What the last click picked up, on the way to a move."""
    log_length: int = history.LOG_PAGE
    draft: dict[str, Any] = field(default_factory=dict)
    """The fields that the poke form has changed, and not yet applied."""
    jotting: Jotting | None = None
    poke_form: int = 0
    note_box: int = 0
    """The browser holds what is typed in each of these, until its number changes."""
    view: Viewer = "auto"
    curtain: bool = False
    """Whether the viewer has yet to take the screen over from another person."""


class Mark(TypedDict):
    at: int
    id: int
    note: str


class Decision(TypedDict):
    prompt: str
    moves: list[str]


class Frame(TypedDict):
    title: str
    turn: int
    who: str
    where: str
    colour: str | None
    timeline: list[int]
    at: int
    marks: list[Mark]
    running: bool
    note: str
    overlays: list[str]
    overlay: str
    tab: str
    earlier: bool
    curtain: str | None
    # Each of these is drawn on its own: a board that fails must leave the way back open.
    board: NotRequired[str]
    narrow: NotRequired[str]
    """The board as it is laid out for a phone, if it can be."""
    prompt: NotRequired[str]
    moves: NotRequired[list[str]]
    side: NotRequired[Any]
    failure: NotRequired[str]
    # A screen adds these.
    drawn: NotRequired[int]
    notice: NotRequired[str]
    offer: NotRequired[str]


def heading(position: Position) -> dict[str, Any]:
    """A game ends in the turn of its last move, even if the rules then counted another."""
    state, parent = position.state, position.parent
    turn = parent.state.turn if state.outcome and parent and position.kind == "move" else state.turn
    colour = None if state.outcome else seat_colour(state.seat)
    who, where = str(state.outcome or seat_name(state.seat)), whereabouts_of(position.game, state)
    return {"turn": turn, "who": who, "where": where, "colour": colour}


def frame_for(host: Host, viewer: int | None, sight: Sight | None = None) -> Frame:
    """`viewer` is a seat, or None for one who sees everything."""
    sight, play = sight or Sight(), host.play
    timeline, head = play.timeline, heading(play.here)
    reader = NOBODY if sight.curtain else viewer
    frame: Frame = {
        "title": type(host.game).__name__,
        "turn": head["turn"],
        "who": head["who"],
        "where": whereabouts_of(host.game, host.early.state_at(play.here)) if host.is_live else head["where"],
        "colour": head["colour"],
        "timeline": [position.id for position in timeline],
        "at": timeline.index(play.here),
        "marks": [
            {"at": at, "id": step.id, "note": note}
            for at, step in enumerate(timeline)
            if (note := step.note_for(reader))
        ],
        "running": host.running,
        "note": play.here.note_for(reader),
        "overlays": list(host.game.overlays),
        "overlay": sight.overlay or "",
        "tab": sight.tab,
        "earlier": bool(host.earlier),
        "curtain": seat_name(viewer or 0) if sight.curtain else None,
    }
    parts: list[Callable[[], Any]] = [
        partial(_boards, host, viewer, sight),
        partial(_decision, host, viewer, sight),
        lambda: {"side": _TABS[sight.tab](host, reader, sight)},
    ]
    for part in parts:
        try:
            frame.update(part())
        except (Exception, SystemExit) as error:
            frame["failure"] = explain(error)
    return frame


def _boards(host: Host, viewer: int | None, sight: Sight) -> dict[str, str]:
    if sight.curtain:
        words = text(320, 120, f"Waiting for {seat_name(viewer or 0)}", 24, bold=True)
        return {"board": str(picture(640, 240, words, title="Curtain"))}
    here = host.play.here
    wide, narrow = pictures_of(here.game, host.early.state_at(here), here.view(viewer, sight.overlay, sight.focus))
    return {"board": wide, "narrow": narrow}


def _decision(host: Host, viewer: int | None, sight: Sight) -> Decision:
    state, game = host.early.state_at(host.play.here), host.game
    if state.outcome is not None:
        return {"prompt": "The game is over.", "moves": []}
    picks = picks_in(state)
    chosen = f"{listed(map(seat_name, picks))} {'has' if len(picks) == 1 else 'have'} chosen. " * bool(picks)
    if sight.curtain:
        return {"prompt": f"{chosen}Pass the screen to {seat_name(viewer or 0)}.", "moves": []}
    bot = None if host.humans_turn else bot_name(host.seats[state.seat])
    if bot and host.running:
        return {"prompt": f"The bot {bot} is playing.", "moves": []}
    paused = f"The bot {bot} is paused. Press Play or Step"
    if viewer != state.seat and not host.sees_everything(viewer):
        return {"prompt": f"{paused}." if bot else "Their choices are hidden from this view.", "moves": []}
    prompt = f"{paused}, or move for it." if bot else f"{chosen}{game.prompt(state)}"
    return {"prompt": prompt, "moves": move_labels(game, state, host.play.moves)}


def move_labels(game: Game, state: State, moves: Sequence[Move]) -> list[str]:
    return [f"{game.label(state, move)}{rivals_named(game, state, move)}" for move in moves]


def rules_in_words(game: Game) -> list[str]:
    words = [inspect.cleandoc(vars(type(game)).get("__doc__") or ""), *map(str, game.how_to_play())]
    return list(filter(None, words))


def seat_choices(host: Host) -> list[str]:
    return list(dict.fromkeys([HUMAN, *host.own_bots, *named_bots(host.game), *STRENGTHS, *map(bot_name, host.seats)]))


def note_writer(viewer: int | None) -> int | None:
    """Whoever types in the public view is the designer."""
    return None if viewer == NOBODY else viewer


def drafted(host: Host, sight: Sight) -> State:
    state = host.play.state
    vars(state).update(sight.draft)
    return state


def _poke_tab(host: Host, viewer: int | None, sight: Sight) -> dict[str, Any]:
    tab: dict[str, Any] = {"boxes": [], "drafted": bool(sight.draft), "draws": None, "form": sight.poke_form}
    if not sight.curtain:
        tab["boxes"] = poke_form.form(host.game, drafted(host, sight), viewer, host.vocabulary)
    if host.sees_everything(viewer):  # What is left to draw would give hidden hands away.
        values, about = what_may_come(host.game, host.play.state)
        tab |= {"draws": list(map(plain, values)), "about": about, "forced": list(map(plain, host.play.here.forced))}
    return tab


def _file_name(host: Host, with_seed: bool) -> str:
    if not host.play.files:
        return f"{type(host.game).__name__.lower()}{f'-{host.play.seed}' * with_seed}.json"
    file, folder = list(host.play.files)[-1], Path.cwd().resolve()
    return os.fspath(file.relative_to(folder) if file.is_relative_to(folder) else file)


def _game_tab(host: Host, viewer: int | None, sight: Sight) -> dict[str, Any]:
    with_seed = host.sees_everything(viewer)  # The seed would tell every card.
    writer = note_writer(viewer)
    seats = [
        {"name": seat_name(at), "colour": seat_colour(at), "choice": bot_name(seat)}
        for at, seat in enumerate(host.seats)
    ]
    return {
        "seats": seats,
        "choices": seat_choices(host),
        "view": sight.view if host.has_secrets else None,
        "note": sight.jotting.before if sight.jotting else host.play.here.notes.get(writer, ""),
        "box": None if sight.curtain else sight.note_box,
        "readers": "no other seat sees" if writer is not None else "no phone sees" if host.is_live else "all seats see",
        "file": _file_name(host, with_seed),
        "rules": f"{host.game}{f', seed {host.play.seed}' * with_seed}",
        "games": [f"{play.game}: {play.summary}" for play in host.earlier],
    }


_TABS: dict[str, Callable[[Host, int | None, Sight], Any]] = {
    "Log": lambda host, viewer, sight: history.log(host.play, viewer, sight.log_length),
    "Branches": lambda host, viewer, _: history.branches(host.play, viewer),
    "Poke": _poke_tab,
    "Game": _game_tab,
}
