"""The command line."""

import io
import sys
import warnings

import typer

from designkit.base.errors import DesignkitError
from designkit.cli import hosting, notebooks, playing, sending
from designkit.cli.guide import guide

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    help="A workbench for tabletop game designers.",
)


app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(notebooks.lab)
for command in (notebooks.new, playing.simulate, playing.learn, hosting.host, sending.share, sending.cards):
    app.command()(command)
app.command()(guide)
app.command("print")(sending.print_and_play)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console that lacks a character should not cost a finished run.
        sys.stdout.reconfigure(errors="replace")
    warnings.formatwarning = lambda message, *_where, **_line: f"designkit: {message}\n"
    try:
        app(prog_name="designkit")
    except DesignkitError as error:
        typer.echo(f"designkit: {error}", err=True)
        sys.exit(1)
