"""Widgets as plain data, for a file that has no Python behind it. This runs in the kernel of the notebook being shared."""

from collections.abc import Iterator
from html import escape
from typing import Any

import ipywidgets as widgets
import plotly.io
from IPython import get_ipython
from IPython.display import display

from designkit.bots import bot_name
from designkit.core.errors import BrokenGameError, TooLargeError
from designkit.core.game import Game, View
from designkit.core.words import listed
from designkit.draw.position import picture_of
from designkit.host import history
from designkit.host.frames import heading
from designkit.lab.chances import quick_bot
from designkit.lab.result import Result
from designkit.lab.variations import shown
from designkit.play.playthrough import Playthrough
from designkit.share.execution import PARTS, WIDGET
from designkit.share.playable import packed
from designkit.share.slicing import CannotTravel
from designkit.ui.explorer import Explorer
from designkit.ui.graph_view import GraphView
from designkit.ui.result_view import frame_of
from designkit.ui.table import HUMAN, Table
from designkit.ui.workbench import Workbench

Part = tuple[str, Any]
"""One of "html", "svg", "figure", "replay" and "explorer", and its data."""
MOST_POSITIONS = 10_000
_SAMPLE_STEPS = 1500
_displayed: list[Any] = []


def begin() -> None:
    """From now on, a widget shows as its number in a list."""

    def numbered(widget: Any) -> dict[str, Any]:
        _displayed.append(widget)
        return {WIDGET: len(_displayed) - 1, "text/plain": ""}

    plotly.io.renderers.default = "plotly_mimetype"
    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(widgets.Widget, numbered)


def finish(live: bool, play: bool = False) -> None:
    """Each widget as the last cell leaves it, which is how a reader would find it after Run All."""
    for widget in _displayed:
        try:
            parts = list(parts_of(widget, live, play))
        except Exception as error:
            parts = [("failure", f"{type(error).__name__}: {error}")]
        display({PARTS: parts}, raw=True)


def parts_of(widget: Any, live: bool, play: bool = False) -> Iterator[Part]:
    if isinstance(widget, Table):
        _require_working(widget)
        yield (
            ("replay", replay_of(widget) | (_playable(widget) if play else {}))
            if live
            else ("svg", widget.frame["board"])
        )
        if not live:
            yield "html", "<p><small><i>This is a picture. To play, choose Run ▸ Run All Cells.</i></small></p>"
            yield from _notes(widget.play)
    elif isinstance(widget, Workbench):
        widget.charts.work.wait()
        yield from parts_of(widget.table, live, play)
        yield "html", _rules(widget.game, widget.baseline)
        for view in (widget.charts, *(tool.view for tool in widget.tools.values())):
            view.work.wait()
            _require_working(view)
            yield from () if view.result is None else _result(view.result, live)
    elif isinstance(widget, GraphView):
        yield from _result(widget.graph, live)
    elif isinstance(widget, Explorer):
        controls = widget.frame["controls"]
        if live:
            yield "explorer", widget.frame
        else:
            yield (
                "html",
                f"<p><i>When run, this has controls for {escape(listed(c['name'] for c in controls))}.</i></p>",
            )
            yield from _result(list(widget.results.values())[-1], live)
    elif widget.comm is None or type(widget).__name__ == "TqdmHBox":
        return
    elif isinstance(widget, widgets.Box):
        for child in widget.children:
            yield from parts_of(child, live, play)
    elif hasattr(widget, "to_plotly_json"):
        yield "figure", plotly.io.json.from_json_plotly(widget.to_json())
    elif isinstance(widget, widgets.HTML):
        yield "html", widget.value
    else:
        setting = f"{getattr(widget, 'description', '')} {getattr(widget, 'value', '')!s:.200}".strip()
        yield "html", f"<p>{escape(setting)} <i>(works when the notebook is run)</i></p>"


def _playable(table: Table) -> dict[str, Any]:
    game = table.host.rules or table.game
    try:
        return {"playable": packed(game, (table.seats * game.players)[: game.players])}
    except CannotTravel as reason:
        return {"refusal": f"{type(game).__name__} is only a replay in this page, since {reason}."}


def _require_working(panel: Any) -> None:
    if panel.error:
        raise BrokenGameError(panel.error)


def _notes(play: Playthrough) -> Iterator[Part]:
    for position in play.positions:
        if position.note:
            yield "html", f"<p><b>Note, turn {position.state.turn}:</b> {escape(position.note)}</p>"


def _result(result: Result, live: bool) -> Iterator[Part]:
    if live:
        yield "explorer", {"controls": [], "cells": {"": frame_of(result, result.charts())}}
    else:
        yield "html", result.verdict_html()
        yield "figure", plotly.io.json.from_json_plotly(result.plot().to_json())


def _rules(game: Game, baseline: Game) -> str:
    rows = []
    for name, rule in game.rules.items():
        value, before = getattr(game, name), getattr(baseline, name)
        was = f" (was {escape(shown(before))})" * (value != before)
        cells = (escape(name), f"<b>{escape(shown(value))}</b>{was}", rule.mark, escape(f"{rule.sentence}. {rule.why}"))
        rows.append("<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>")
    table = f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'
    return f'<details class="rules"><summary>The rules of {escape(str(game))}</summary>{table}</details>'


def _with_a_game_in_it(table: Table) -> tuple[Playthrough, str]:
    """A table at which nobody has moved would be a replay of nothing, so bots play on a copy."""
    play = table.play
    if play.outcome is not None or any(position.kind == "move" for position in play.positions):
        return play, ""
    sample, stand_in = play.copy(), quick_bot(play.game)
    bots = [stand_in if seat in (HUMAN, "search") else seat for seat in table.seats]
    sample.play_on(bots, _SAMPLE_STEPS).go_to(play.here.id)
    return sample, f"A sample game, played by bots: {listed(dict.fromkeys(map(bot_name, bots)))}."


def replay_of(table: Table) -> dict[str, Any]:
    """Only what the table's viewer may see goes into the file."""
    (play, notice), viewer = _with_a_game_in_it(table), table.viewer
    if len(play.positions) > MOST_POSITIONS:
        raise TooLargeError(f"A replay holds at most {MOST_POSITIONS:,} positions, not {len(play.positions):,}.")
    pieces: dict[str, int] = {}
    positions = []
    for position in play.positions:
        state, parent = position.state, position.parent
        before = parent.state.copy() if parent and position.kind == "move" else None
        board = picture_of(position.game, state.copy(), View(viewer, None, table.overlay, before))
        places = [pieces.setdefault(piece, len(pieces)) for piece in board.split("><")]
        positions.append(
            {
                "parent": parent and parent.id,
                "ahead": position.ahead and position.ahead.id,
                "note": position.note,
                "entry": history.action_entry(position, viewer),
                **heading(position),
                "steps": [place - last for last, place in zip([0, *places], places, strict=False)],
            }
        )
    tree = history.branches(play, viewer)
    return {"positions": positions, "pieces": list(pieces), "branches": tree, "here": play.here.id, "notice": notice}
