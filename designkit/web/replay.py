"""A table's game as a recording, which a page shows at once."""

from typing import Any

from designkit.base.errors import TooLargeError
from designkit.base.words import listed
from designkit.draw.position import pictures_of
from designkit.lab.chance.chances import quick_bot
from designkit.play.outgoing import changes_told, state_that_goes
from designkit.play.playthrough import Playthrough
from designkit.rules.game import View
from designkit.table import history
from designkit.table.frames import heading
from designkit.table.host import HUMAN
from designkit.table.screen import Screen

MOST_POSITIONS = 10_000
_SAMPLE_STEPS = 1500


def _with_a_game_in_it(table: Screen) -> tuple[Playthrough, str]:
    """A table at which nobody has moved would be a replay of nothing, so bots play on a copy."""
    play = table.play
    if play.outcome is not None or any(position.kind == "move" for position in play.positions):
        return play, ""
    sample, stand_in = play.copy(), quick_bot(play.game)
    bots = [stand_in if seat in (HUMAN, "search") else seat for seat in table.seats]
    sample.play_on(bots, _SAMPLE_STEPS).go_to(play.here.id)
    return sample, "A sample game, played by bots."


def _steps(board: str, pieces: dict[str, int]) -> list[int]:
    places = [pieces.setdefault(piece, len(pieces)) for piece in board.split("><")] if board else []
    return [place - last for last, place in zip([0, *places], places, strict=False)]


def replay_of(table: Screen) -> dict[str, Any]:
    """Only what the table's viewer may see goes into the file."""
    (play, notice), viewer = _with_a_game_in_it(table), table.viewer
    if len(play.positions) > MOST_POSITIONS:
        raise TooLargeError(f"A replay holds at most {MOST_POSITIONS:,} positions, not {len(play.positions):,}.")
    pieces: dict[str, int] = {}
    positions = []
    for position in play.positions:
        state, parent = state_that_goes(position.game, position.state), position.parent
        before = state_that_goes(parent.game, parent.state) if parent and position.kind == "move" else None
        wide, narrow = pictures_of(position.game, state, View(viewer, None, table.overlay, before, True, position.move))
        positions.append(
            {
                "parent": parent and parent.id,
                "ahead": position.ahead and position.ahead.id,
                "note": position.note_for(viewer),
                "entry": history.action_entry(position, viewer),
                **heading(position),
                "steps": _steps(wide, pieces),
                "narrow": _steps(narrow, pieces),
            }
        )
    tree = history.branches(play, viewer)
    # The end would give the story away.
    opens_at = 0 if play.outcome and not play.here.note_for(viewer) else play.here.id
    if changes := changes_told(play.game):
        notice = f"{notice} It is played with {listed(changes.values())}.".strip()
    return {"positions": positions, "pieces": list(pieces), "branches": tree, "here": opens_at, "notice": notice}
