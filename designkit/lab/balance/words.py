"""What `balance` and `price` both say of a worth."""

import math

import pandas as pd

from designkit import stats
from designkit.base.words import capital, percent
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import Band
from designkit.results.figures import better_or_worse, gain_in_words, gap_span, probably, signed, size_of
from designkit.rules.game import Game


def who_plays(game: Game) -> str:
    return "team" if game._has_teams else "player"


def worth_in_words(worth: stats.Estimate, is_share: bool, what: str = "it", otherwise: str = "without") -> str:
    doubt = probably(worth, is_share, better_or_worse)
    return f"{gain_in_words(worth.value, is_share)} with {what} than {otherwise} ({doubt})"


def worth_heading(is_share: bool) -> str:
    return "Extra wins in 100 games" if is_share else "Points better with it"


def worth_axis(is_share: bool) -> str:
    return "Extra wins with it" if is_share else "Points better with it"


def fair_in_words(band: Band, is_share: bool) -> str:
    if not is_share:
        loss, gain = (size_of(end, is_share) for end in band)
        return f"A piece counts as fair if a side does at most {gain} points better with it, and at most {loss} worse."
    loss, gain = (f"{round(100 * abs(end), 1):g}" for end in band)  # Rounded further, a mark can contradict the table.
    return f"A piece counts as fair if having it adds at most {gain} wins in 100 games, and loses at most {loss}."


def worth_table(table: pd.DataFrame, heading: str, is_share: bool) -> pd.DataFrame:
    """In the verdict's own units."""
    worths = [stats.Estimate(*ends) for ends in zip(table.worth, table.low, table.high, strict=True)]
    columns = {heading: list(table.index)}
    if "taken" in table:
        columns["Taken when on offer"] = ["" if math.isnan(share) else percent(share) for share in table.taken]
    columns[worth_heading(is_share)] = [
        "" if math.isnan(each.value) else signed(each.value, is_share) for each in worths
    ]
    columns["95% interval"] = [gap_span(each, is_share) if math.isfinite(each.margin) else "" for each in worths]
    columns["Finding"] = [capital(row.finding) + f": {row.note}" * bool(row.note) for row in table.itertuples()]
    return pd.DataFrame(columns)


def nothing_measured(session: Session) -> str:
    if session.is_finished:
        return "The time ran out before anything was measured. Give it longer"
    return "It was stopped before anything was measured" if session.is_stopped else "The bots are learning the game"
