"""A table, a Workbench or a result, as the parts of a page or of a notebook with pictures."""

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

import plotly.io

from designkit.base.errors import BrokenGameError
from designkit.base.folders import as_file_name, without_folders
from designkit.base.words import capital, listed, spoken, title_of
from designkit.lab.players.competence import best_quick_bot
from designkit.lab.result import Result
from designkit.lab.variants.variations import shown
from designkit.play.outgoing import account_of, changes_told
from designkit.play.playthrough import Playthrough
from designkit.rules.game import Game
from designkit.table.frames import rules_in_words
from designkit.ui.result_view import frame_of
from designkit.ui.table import Table
from designkit.web.document import Part
from designkit.web.in_page import Trial
from designkit.web.playable import packed
from designkit.web.replay import replay_of
from designkit.web.values import CannotTravel

if TYPE_CHECKING:
    from designkit.ui.workbench import Workbench

_MOST_GAMES = 2000


def table_parts(table: Table, live: bool, play: bool, trial: Trial | None = None) -> Iterator[Part]:
    _require_working(table)
    if live:
        yield "replay", without_folders(replay_of(table)) | (_playable(table, trial) if play else {})
        return
    yield "svg", table.frame["board"]
    yield "html", "<p><small><i>This is a picture. To play, choose Run ▸ Run All Cells.</i></small></p>"
    yield from _notes(table.play, table.viewer)


def bench_parts(bench: "Workbench", live: bool, play: bool, wait: bool = True) -> Iterator[Part]:
    """Without `wait`, results are taken as they stand."""
    views = (bench.charts, *(tool.view for tool in bench.tools.values()))
    for view in views if wait else ():
        view.work.wait()
    trial = Trial(bench.baseline, bench.lineup, min(bench.games.value, _MOST_GAMES), bench.seed)
    yield from table_parts(bench.table, live, play, trial)
    yield "html", _rules(bench.game, bench.baseline)
    for view in views:
        _require_working(view)
        yield from () if view.result is None else result_parts(view.result, live)


def _playable(table: Table, trial: Trial | None) -> dict[str, Any]:
    game = table.host.rules or table.game
    trial = trial or Trial(game, best_quick_bot(game), _MOST_GAMES, 1)
    try:
        playable = packed(game, (table.seats * game.players)[: game.players], trial)
    except CannotTravel as reason:
        return {"caution": f"{type(game).__name__} is only a replay in this page, since {reason}."}
    name, code = type(game).__name__, [step[2] for step in playable["steps"] if step[0] == "source"]
    constants = playable.pop("constants")
    held = [f"the code of {listed(code, most=12)}"] * bool(code)
    held += [f"the values of {listed(constants, most=12)}"] * bool(constants)
    account = [f"{name} can be played in it." + f" A reader can find {', and '.join(held)}." * bool(held)]
    about = {"has_rules": bool(game.rules), "game": name, "how_to_play": rules_in_words(game)}
    return about | {"playable": playable, "account": account + account_of(game)}


def _require_working(panel: Any) -> None:
    if panel.error:
        raise BrokenGameError(panel.error)


def _notes(play: Playthrough, viewer: int | None) -> Iterator[Part]:
    for position in play.positions:
        if note := position.note_for(viewer):
            yield "html", f"<p><b>Note, turn {position.state.turn}:</b> {escape(note)}</p>"


def result_parts(result: Result, live: bool) -> Iterator[Part]:
    if live:
        yield "explorer", {"controls": [], "cells": {"": frame_of(result, result.charts())}}
    else:
        yield "html", result.verdict_html()
        yield "figure", plotly.io.json.from_json_plotly(result.plot().to_json())


def _rules(game: Game, baseline: Game) -> str:
    rows = []
    for name, rule in game.rules.items():
        value, before = getattr(game, name), getattr(baseline, name)
        was = f" (was {escape(shown(as_file_name(before)))})" * (value != before)
        if rule.read:  # A table is named by its file, or by the rows that it lacks.
            value, was = "a table", " (changed)" * (value != before)
        cells = (
            escape(capital(spoken(name))),
            f"<b>{escape(shown(as_file_name(value)))}</b>{was}",
            rule.mark,
            escape(f"{rule.sentence}. {rule.why}"),
        )
        rows.append("<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>")
    table = f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'
    changes = listed(changes_told(game).values())
    title = escape(title_of(type(game).__name__) + f", with {changes}" * bool(changes))
    return without_folders(f'<details class="rules"><summary>The rules of {title}</summary>{table}</details>')
