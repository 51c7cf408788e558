"""Controls over runs that were made beforehand, so that they work with no Python behind them."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from designkit.base.errors import SettingError
from designkit.bots import Lineup
from designkit.bots.kept import adapting
from designkit.engine.job import Job
from designkit.lab.result import Result
from designkit.lab.runs import Runs
from designkit.lab.study import Study, together
from designkit.lab.variants.comparison import Comparison
from designkit.lab.variants.variations import grid_of, is_number, labels_of, rule_named, title_of, value_of, variants_in
from designkit.play.playthrough import fresh_seed
from designkit.results.findings import findings_of, verdict_frame
from designkit.rules.game import Game
from designkit.ui.panel import Panel, module_text, stylesheet
from designkit.ui.result_view import frame_of

_USUAL_CHARTS = ("turns", "wins", "differences", "endings", "scores")


class Explorer(Panel):
    """Plays every combination of `values` now, and compares each with `game`. In a shared file it works offline.

    `charts` names the charts to keep. `results` has each combination's result, by its values.
    `games`, `bots`, `seed`, `workers` and `progress` are as for `simulate`.
    """

    _esm = module_text("explorer.js")
    _css = stylesheet("result.css")

    def __init__(
        self,
        game: Game,
        values: Mapping[str, Iterable[Any]],
        games: int = 1000,
        bots: Lineup = "random",
        seed: int | None = 1,
        *,
        charts: Iterable[str] | None = None,
        workers: Any = None,
        progress: bool = True,
    ) -> None:
        bots = adapting(bots, game)
        grid, base = grid_of(game, values), Job.of(game, games, bots, fresh_seed(seed))
        variants = variants_in(game, grid)
        jobs = {
            places: Job.of(variant, games, bots, base.match.seed)
            for places, variant in variants.items()
            if isinstance(variant, Game) and variant != game
        }
        every = [base, *jobs.values()]
        baseline = Study(lambda session: together(session, every, partial(Runs, base, None)), workers, game).complete(
            progress
        )
        wanted = list(_USUAL_CHARTS if charts is None else [charts] if isinstance(charts, str) else charts)
        self.results: dict[tuple[Any, ...], Result] = {}
        cells, offered = {}, set[str]()
        for places, variant in variants.items():
            cell: dict[str, Any] = {
                "verdict": verdict_frame(findings_of("These rules do not go together.", str(variant)))
            }
            if isinstance(variant, Game):
                result = Comparison(base, jobs[places], baseline.interrupted) if places in jobs else baseline
                self.results[tuple(value_of(variant, name) for name in grid)] = result
                offered |= result.charts().keys()
                cell = frame_of(result, [name for name in wanted if name in result.charts()])
            cells[",".join(map(str, places))] = cell
        if charts is not None and (unknown := [name for name in wanted if name not in offered]):
            raise SettingError(f'There is no chart "{unknown[0]}". Choose from {", ".join(sorted(offered))}.')
        super().__init__()
        self.bring_plotly()
        self.frame = {"controls": [_control(game, name, options) for name, options in grid.items()], "cells": cells}

    def __repr__(self) -> str:
        return f"<Explorer of {len(self.results)} variants>"


def _control(game: Game, name: str, options: list[Any]) -> dict[str, Any]:
    current = value_of(game, name)
    return {
        "name": title_of(game, name),
        "about": rule_named(game, name).sentence,
        "values": labels_of(game, name, options),
        "start": options.index(current) if current in options else 0,
        "slider": len(options) > 5 and all(map(is_number, options)),
    }
