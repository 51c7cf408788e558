"""The commands that play many games."""

import contextlib
import os
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import designkit
from designkit.base.errors import FileError, SimulationError, explain
from designkit.base.files import require_ending, require_writable
from designkit.base.words import counted
from designkit.cli.arguments import AsWritten, Force, GameName, OwnClass, Settings, bot_from, configured

if TYPE_CHECKING:
    from designkit.lab.runs import Runs


def _rescue(runs: "Runs") -> str:
    """Saves a run whose own file cannot be written, and says where."""
    for folder in (Path(), Path(tempfile.gettempdir())):
        with contextlib.suppress(FileError):
            saved = runs.save(folder / f"designkit-run-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.parquet")
            return f"The games are kept in {saved.absolute()}, which dk.load opens."
    return "Nor could the games be kept anywhere else."


def _write(runs: "Runs", out: Path, by_seat: bool, force: bool) -> Path:
    try:
        if out.suffix.lower() == ".parquet":
            return runs.save(out, force)
        return runs.export(out, "seats" if by_seat else "games", force)
    except FileError as error:
        raise FileError(f"{str(error).replace('overwrite=True', '--force')} {_rescue(runs)}") from None


def simulate(
    game: GameName,
    games: Annotated[int, typer.Option(help="How many games to play.")] = 2000,
    settings: Settings = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A .csv, .tsv, .xlsx or .parquet file, with a row a game.")
    ] = None,
    bots: Annotated[str, typer.Option(help="One bot for all seats, or one a seat with commas between.")] = "random",
    seed: int = 1,
    workers: Annotated[int | None, typer.Option(help="Processes; all cores by default.")] = None,
    max_turns: int | None = None,
    rotate: Annotated[bool, typer.Option("--rotate", help="Move the bots round the seats.")] = False,
    as_written: AsWritten = False,
    by_seat: Annotated[bool, typer.Option("--by-seat", help="Write a row for each seat of each game.")] = False,
    force: Force = False,
    own_class: OwnClass = None,
) -> None:
    """Play many games, say what happened, and write the records."""
    variant = configured(game, settings or [], as_written, own_class)
    if out:
        require_ending(out, "A run", ".csv", ".tsv", ".xlsx", ".parquet", ".txt", ".tab")
        require_writable(out, force, "--force")
    lineup = [bot_from(name.strip()) for name in bots.split(",")] if "," in bots else bot_from(bots)
    try:
        runs = designkit.simulate(variant, games, lineup, seed, workers=workers, max_turns=max_turns, rotate=rotate)
    except SimulationError as error:
        typer.echo(f"designkit: {explain(error)}", err=True)
        if out and (before := error.result) is not None:
            typer.echo(f"Wrote the {counted(len(before), 'game')} before it to {_write(before, out, by_seat, force)}.")
        raise typer.Exit(1) from None
    try:
        typer.echo(runs.verdict)
    finally:  # A closed pipe is no reason to lose the run.
        written = out and _write(runs, out, by_seat, force)
    if written:
        typer.echo(f"Wrote {written}.")


def learn(
    game: GameName,
    budget: Annotated[float | None, typer.Option(help="Seconds; 60 by default.")] = None,
    games: Annotated[
        int | None, typer.Option(help="Train on about this many games instead, which repeats exactly.")
    ] = None,
    settings: Settings = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="A .json file for the bot.")] = None,
    start: Annotated[str | None, typer.Option(help="A bot's name or file, to carry on from.")] = None,
    against: Annotated[str | None, typer.Option(help="A bot's name or file, to find the best reply to.")] = None,
    seed: int = 1,
    workers: Annotated[int | None, typer.Option(help="Processes; all cores by default.")] = None,
    as_written: AsWritten = False,
    force: Force = False,
    own_class: OwnClass = None,
) -> None:
    """Find a game's strategies by self-play. The best is kept, as the bot "learned"."""
    variant = configured(game, settings or [], as_written, own_class)
    if out:
        require_ending(out, "A bot", ".json", ".txt")
        require_writable(out, force, "--force")
    learned = designkit.learn(
        variant, budget, seed, games=games, start=bot_from(start), against=bot_from(against), workers=workers
    )
    written = out and learned.save(out, force)
    typer.echo(
        f"{learned.verdict}\n\n{learned.readable().to_string(index=False)}"
        if len(learned.readable())
        else learned.verdict
    )
    if written:
        typer.echo(f"Wrote {written}.")
