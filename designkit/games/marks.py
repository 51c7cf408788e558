"""What the four designs share: how a guess is declared, and how a recommendation is made."""

from collections.abc import Mapping
from typing import Any, TypeVar

from designkit.rules.game import Game
from designkit.rules.rule import rule

G = TypeVar("G", bound=Game[Any])
Advice = Mapping[str, tuple[Any, str]]
"""By rule: the value that we recommend, and why."""


def assumed(default: Any, sentence: str, why: str, group: str, mark: str = "assumed", **more: Any) -> Any:
    """A reading of ours, where the write-up is silent or can be read two ways."""
    return rule(default, sentence, why=why, group=group, mark=mark, **more)


def guess(default: Any, sentence: str, why: str, group: str, **more: Any) -> Any:
    """One that older files lack. Unless `before` says otherwise, they were played by the default."""
    return assumed(default, sentence, why, group, **{"before": default} | more)


def advised(kind: type[G], advice: Advice, values: Mapping[str, Any]) -> G:
    """Its note, which a page and the printed rules show, gives the reasons."""
    game = kind(**{name: value for name, (value, _) in advice.items()} | dict(values))
    object.__setattr__(game, "author_note", " ".join(why for name, (_, why) in advice.items() if name not in values))
    return game
