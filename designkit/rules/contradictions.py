"""Where games end otherwise than `judged_by` and `teams` say. Each check gives the line to write, or ""."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from designkit.rules.payoff import End, end_of, is_judged_by_score, score_sign, side_means, side_name, trial_ends
from designkit.rules.state import State

if TYPE_CHECKING:
    from designkit.rules.game import Game

Ends = Mapping[End, int]
"""Games that some seats won and others did not, each with how often it came."""
Check = Callable[["Game", Ends], str]
_A_GLANCE, _FEWEST_GAMES, _NEARLY_ALWAYS = 3, 5, 0.9


def _decided(game: "Game", ends: Iterable[End]) -> Counter[End]:
    return Counter(end for end in ends if 0 < len(end.winners) < game.players)


def _trials(game: "Game", most: int | None = None) -> Counter[End]:
    return _decided(game, (end_of(game, state) for state in islice(trial_ends(game), most)))


def _wrong_way(game: "Game", ends: Ends) -> str:
    sign, told, against = score_sign(game), 0, 0
    for end, count in ends.items():
        if end.scores and None not in end.scores:
            scores = side_means([sign * score for score in end.scores], end.teams or ())
            if min(scores) < max(scores):
                told += count
                against += count * all(scores[seat] == min(scores) for seat in end.winners)
    if not told or against < _NEARLY_ALWAYS * told or game._has_own_payoff:
        return ""
    way, line = ("lowest", "lowest score") if sign > 0 else ("highest", "score")
    return (
        f'The {way} score wins these games, but the game is judged by "{game.judged_by}". '
        f'If a {way[:-3]} score is the aim, write judged_by = "{line}" in its class.'
    )


def _unsaid_teams(game: "Game", ends: Ends) -> str:
    fates: dict[frozenset[tuple[int, ...]], list[int]] = {}
    winners = {end.winners for end in ends}
    for seat in range(game.players):
        fates.setdefault(frozenset(each for each in winners if seat in each), []).append(seat)
    partners = next((seats for wins, seats in fates.items() if wins and len(seats) > 1), None)
    if not partners:
        return ""
    return (
        f"{side_name(partners)} always win together. If they are a team, add to the game's class: "
        f"def teams(self, state): return {list(fates.values())}"
    )


def _split_team(_game: "Game", ends: Ends) -> str:
    for end in ends:
        for team in end.teams or ():
            if 0 < len(won := [seat for seat in team if seat in end.winners]) < len(team):
                return (
                    f"{side_name(team)} are a team, but {side_name(won)} won without the rest. "
                    f"List the whole team in the outcome, as in winners={list(team)}, or change teams()."
                )
    return ""


def _confirmed(check: Check, game: "Game", ends: Iterable[End] | None) -> str:
    """Bots that repeat one game, or a start near the end, can show anything. So random games have the last word."""
    if ends is None:
        line, games = any(check(game, {end: 1}) for end in _trials(game, _A_GLANCE)), 0
    else:
        line, games = check(game, decided := _decided(game, ends)), decided.total()  # type: ignore[assignment]
    if line and (trials := _trials(game)).total() >= _FEWEST_GAMES:
        return check(game, trials)
    return str(line) if games >= _FEWEST_GAMES else ""


def scores_contradiction(game: "Game", ends: Iterable[End] | None = None) -> str:
    """Of those games; or with none, of random ones. In a game that is judged by wins, it leaves the payoffs sound."""
    return _confirmed(_wrong_way, game, ends) if game.players > 1 else ""


def _unexplained_sharing(game: "Game", ends: list[End]) -> str:
    shared = [end for end in ends if 1 < len(end.winners) < game.players]
    untied = [end for end in shared if not end.scores or len({end.scores[seat] for seat in end.winners}) > 1]
    return (
        "Some games are won by several seats, and each is credited with a part of the win. "
        "If they win as a team, even one that changes from game to game, give the game a method teams(self, state)."
    ) * (bool(untied) and not game._has_teams)


def _scores_without_winners(game: "Game", ends: list[End]) -> str:
    is_unranked = not any(end.winners for end in ends) and any(len(set(end.scores or ())) > 1 for end in ends)
    return (
        "These games have scores and no winners, so a higher score is taken to be better. "
        'Say what counts, with judged_by = "score" or judged_by = "lowest score" in the game\'s class.'
    ) * (is_unranked and not game._has_teams)


def _backward_standing(game: "Game", states: list[State]) -> str:
    standings = [(state.outcome.winners, game.standing(state)) for state in states if state.outcome]
    told = [(won, each) for won, each in standings if won and each is not None and min(each) < max(each)]
    against = sum(all(each[seat] == min(each) for seat in won) for won, each in told)
    return (
        "The winners have the lowest standing(), but bots take a higher one to be better, and so play to lose. "
        "If fewer points are better, return them negated."
    ) * (len(told) >= _FEWEST_GAMES and against >= _NEARLY_ALWAYS * len(told))


def questions(game: "Game") -> list[str]:
    """What random games suggest that the designer has left unsaid. The figures follow the game as it is written."""
    states = list(trial_ends(game)) if game.players > 1 else []
    ends, asked = [end_of(game, state) for state in states], [_backward_standing(game, states)]
    if states and not is_judged_by_score(game):
        decided = _decided(game, ends)
        asked += [_wrong_way(game, decided) if decided.total() >= _FEWEST_GAMES else ""]
        asked += [_unexplained_sharing(game, ends), _scores_without_winners(game, ends)]
    return list(filter(None, asked))


def contradiction(game: "Game", ends: Callable[[], Iterable[End]] | None = None) -> str:
    """Why the payoffs of those games, or else of random ones, cannot be trusted."""
    line = ""
    if is_judged_by_score(game):
        line = scores_contradiction(game, ends and ends())
    elif game._has_teams:
        line = _split_team(game, _decided(game, ends()) if ends else _trials(game, _A_GLANCE))
    if not line and game.players > 2 and not game._has_teams and not game._has_own_payoff:
        line = _confirmed(_unsaid_teams, game, ends and ends())
    return line
