"""`designkit host`: a live table with a terminal for the designer's screen."""

import contextlib
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import segno
import typer

from designkit.base.errors import SettingError, explain
from designkit.base.words import seat_name
from designkit.bots import ready_bot
from designkit.cli.arguments import AsWritten, GameName, OwnClass, Settings, bot_from, configured
from designkit.live import addresses
from designkit.live.live_table import QUESTIONS, LiveTable
from designkit.rules.game import Game
from designkit.table.host import HUMAN, Host
from designkit.table.recovery import COPIES
from designkit.table.screen import Screen

_COMMANDS = """Type a command, and press Enter:
  new [RULE=VALUE ...]  Deal again. The game's file is read afresh, and these rules are changed.
  undo                  Go back to before the last move that a person made.
  seat 2 greedy         Give a seat to a bot. With "human", give it back.
  replace 2             Make a new link for a seat, or with "watch" for watchers.
  links                 Show the codes again.
  recover               Carry on with the game that was left on this table.
  quit                  Close the table, and end its links. After Ctrl-C, they work again when you next host."""


def _show_link(title: str, link: str) -> None:
    typer.echo(f"\n{title}: {link}")
    segno.make_qr(link).terminal(compact=True, border=2)


def _show_links(live: LiveTable) -> None:
    for seat, link in live.links.items():
        _show_link(seat_name(seat), link)
    _show_link("To watch", live.watch_link)


def _seat_number(word: str, players: int) -> int:
    if word not in [str(seat + 1) for seat in range(players)]:
        raise SettingError(f'A seat is a number from 1 to {players}, not "{word}".')
    return int(word) - 1


class _Console:
    def __init__(self, screen: Screen, live: LiveTable, read_game: Callable[[list[str]], Game]) -> None:
        self.screen, self.live, self._read_game = screen, live, read_game
        self._settings: list[str] = []
        self._news: list[str] = []
        live.watchers.append(self.tell_news)
        self.tell_news()

    def tell_news(self) -> None:
        status = self.live.status()
        seats = [
            f"{seat_name(at)} {seat['name']}".strip() for at, seat in enumerate(status["seats"]) if seat["is_here"]
        ]
        news = [f"Here: {', '.join(seats) or 'nobody'}.", *status["warnings"]]
        for line in news:
            if line not in self._news:
                typer.echo(line)
        self._news = news

    def obey(self, words: list[str]) -> None:
        live, players = self.live, self.screen.game.players
        match words:
            case ["new", *settings]:
                live.new_game(self._read_game([*self._settings, *settings]))
                self._settings += settings
                typer.echo(f"Dealt {self.screen.game}.")
            case ["undo"]:
                live.undo()
                typer.echo(f"Back in turn {self.screen.state.turn}.")
            case ["seat", number, choice]:
                live.seat(seat := _seat_number(number, players), bot_from(choice))
                if choice == HUMAN:
                    _show_link(seat_name(seat), live.links[seat])
                else:
                    typer.echo(f"{choice} has {seat_name(seat)}.")
            case ["replace", "watch"]:
                _show_link("To watch", live.replace_link(None))
            case ["replace", number]:
                _show_link(seat_name(seat := _seat_number(number, players)), live.replace_link(seat))
            case ["links"]:
                _show_links(live)
            case ["recover"]:
                self.screen.act("recover", {})
                typer.echo(self.screen.draw()["notice"])
            case ["quit"]:
                live.close()
            case _:
                typer.echo(_COMMANDS)

    def run(self) -> None:
        for line in sys.stdin:
            try:
                self.obey(shlex.split(line))
            except Exception as error:  # A slip of the designer's must not end everyone's game.
                typer.echo(f"designkit: {explain(error)}", err=True)
            if not self.live.is_open:
                return
        while True:  # With no keyboard, it serves until it is interrupted.
            time.sleep(1)


def host(
    game: GameName,
    seats: Annotated[str, typer.Option(help='"human" or a bot for each seat, with commas between.')] = HUMAN,
    settings: Settings = None,
    host: Annotated[str | None, typer.Option(help="Which of this computer's addresses to listen on.")] = None,
    port: Annotated[int | None, typer.Option(help="Any free one by default.")] = None,
    tunnel: Annotated[str | None, typer.Option(help="The address of your own tunnel, for the links.")] = None,
    folder: Annotated[Path, typer.Option(help="Where each game is kept as a playtest.")] = Path("playtests"),
    ask: Annotated[list[str] | None, typer.Option(help="A question for the end of a game; may be repeated.")] = None,
    seed: int | None = None,
    as_written: AsWritten = False,
    own_class: OwnClass = None,
) -> None:
    """Start a table that friends join from their phones."""

    def read_game(more: list[str]) -> Game:
        return configured(game, [*(settings or []), *more], as_written, own_class)

    lineup = [bot_from(name.strip()) for name in seats.split(",")] if "," in seats else bot_from(seats)
    screen = Screen(table := Host(read_game([]), seed, lineup))
    for choice in table.seats:
        if choice != HUMAN:
            ready_bot(table.game, choice)
    screen.keep_copies(Path.cwd() / COPIES, "host")
    live = LiveTable(table, host, port, tunnel, folder, ask or QUESTIONS, place=f"designkit host {game}")
    try:
        _show_links(live)
        others = [str(each) for each in addresses.addresses() if each.host != live.status()["host"]]
        lines = [live.reach, *[f"--host chooses another address: {'; '.join(others)}."] * bool(others)]
        lines += [f"Each game is kept in {live.folder}.", _COMMANDS]
        lines += [f'{offer} Type "recover" to carry on with it.'] if (offer := screen.draw()["offer"]) else []
        typer.echo("\n" + "\n".join(lines))
        with contextlib.suppress(KeyboardInterrupt):
            _Console(screen, live, read_game).run()
    finally:
        live.stop()
        screen.leave()
