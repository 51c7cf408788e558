"""The manual's page on writing a game, for a terminal."""

import re

import typer

from designkit.base.assets import asset


def guide() -> None:
    """Prints how to write a game, for you or for an assistant who drafts your rules."""
    page = asset("docs", "writing-a-game.md").read_text(encoding="utf-8")
    typer.echo(re.sub(r"\[([^\]]+)\]\((?:#|[\w./-]+\.(?:md|ipynb))[^)]*\)", r"\1", page), nl=False)
