"""What a study found. A verdict is its findings, and it is shown from them: as text, as HTML or in a widget."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from designkit.base.words import listed
from designkit.draw.palette import BASELINE, WARNING

if TYPE_CHECKING:
    from designkit.rules.game import Game

_MOST_DOUBTS = 8
SEVERITIES = {"high": WARNING, "medium": "#e0a11f", "low": BASELINE}
"""Worst first, each with its colour."""
MORE_TIME = "more time"
"""The kind of a finding that a larger budget would settle."""
CARD_CHANGED = "card changed"
"""The kind of a finding that sends the reader on to measure a card."""
REPETITION = "repetition"
"""The kind of a finding that the games were all one game, which is said before the figures."""
LEARNED_BOT = "learned bot"
"""What a line about a bot's strength calls it."""


class Finding(NamedTuple):
    text: str
    kind: str = "detail"
    """Or "answer", "source", "caution", or something narrower, such as a kind of flaw."""
    severity: str | None = None
    example: tuple[int, str] | None = None
    """The arguments of the result's `open`, for a game that shows it."""
    change: "Game | None" = None
    """The variant that it recommends."""

    @property
    def wants_time(self) -> bool:
        return self.kind == MORE_TIME

    def __str__(self) -> str:
        return f"{self.severity.title()} priority: {self.text}" if self.severity else self.text


def findings_of(*lines: str | Finding, source: str = "", cautions: Iterable[str | Finding] = ()) -> list[Finding]:
    """The answer, its details, where the figures came from, and what to doubt; each said once."""
    kinds = [("answer", lines[:1]), ("detail", lines[1:]), ("source", [source]), ("caution", cautions)]
    found = (each if isinstance(each, Finding) else Finding(each, kind) for kind, some in kinds for each in some)
    return list({each.text: each for each in found if each.text}.values())


def doubts_of(runs: Iterable[Any]) -> list[Finding]:
    """Of several runs. Each one's own count of games would only muddle the total."""
    stopped = Finding("It was stopped before all its games were played.", "interrupted")
    doubts = (stopped if doubt.kind == stopped.kind else doubt for each in runs for doubt in each.doubts)
    return list(dict.fromkeys(doubts))[:_MOST_DOUBTS]


def are_repetitions(runs: Iterable[Any]) -> bool:
    """Each is one game played again and again, so nothing can be said of chance."""
    return all(each.repetition for each in runs)


def fairest(best: str, rivals: list[str], change: "Game | None" = None) -> Finding:
    """The `rivals` are the values that the best does not clearly beat. A change is offered only if there are none."""
    if not rivals:
        return Finding(f"The seats are fairest with {best}", "change", change=change)
    others = listed(rivals, "or") if len(rivals) < 3 else f"{len(rivals)} of the other values"
    close = f"The seats look most even with {best}, but may be as even with {others}"
    return Finding(f"No value is clearly the fairest. {close}", MORE_TIME)


class Caption(str):
    """The line under a chart's title. It keeps its parts, since a verdict says them too."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        caption = super().__new__(cls, " · ".join(filter(None, parts)))
        caption.parts = tuple(filter(None, parts))
        return caption

    def in_words(self, joiner: str = ", ") -> str:
        return self.parts[0] + joiner + ", ".join(self.parts[1:])


def _strengths_told(strengths: Sequence[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Those that name their bots. Or else the first weak bot's, or the first bot's, with what was added for other rules."""
    if named := [each for each in strengths if f"{LEARNED_BOT} “" in each[0]]:
        return named
    first = max(strengths, key=lambda each: each[1], default=None)
    return [max(each for each in strengths if each[0].startswith(first[0]))] if first else []


class Verdict:
    questions: tuple[str, ...] = ()
    """What the game seems to leave undeclared."""
    strengths: tuple[tuple[str, bool], ...] = ()
    """How good the learned bots that played are, and whether each is too weak to trust."""

    def found(self) -> list[Finding]:
        """What the study itself found, the answer first."""
        raise NotImplementedError

    def all_findings(self) -> list[Finding]:
        """All the findings of its verdict."""
        told = _strengths_told(self.strengths)
        weak = [Finding(text, "weak bots") for text, is_weak in told if is_weak]
        notes = [Finding(text, "strength") for text, is_weak in told if not is_weak]
        notes += [Finding(text, "question") for text in self.questions]
        found = sorted(self.found(), key=lambda each: each.kind != REPETITION)
        return findings_of(*weak, *found, cautions=notes)

    @property
    def verdict(self) -> str:
        """One finding a line."""
        return "\n".join(map(str, self.all_findings()))

    def verdict_html(self) -> str:
        answer, *rest = self.all_findings()
        lines = [f'<p style="margin:.4em 0;font-size:1.15em;font-weight:600">{escape(str(answer))}</p>']
        for each in rest:
            bar = f"padding:2px 10px;border-left:4px solid {SEVERITIES[each.severity]}" if each.severity else ""
            lines.append(f'<p style="margin:.3em 0;{bar}">{escape(str(each))}</p>')
        # These classes keep MathJax off a designer's dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">{"".join(lines)}</div>'


def verdict_frame(findings: Iterable[Finding], is_live: bool = False, can_change: bool = False) -> list[dict[str, Any]]:
    """For the browser. Only where it `is_live` is there any Python to open a game."""
    return [
        {"text": each.text, "severity": each.severity}
        | ({"example": list(each.example)} if is_live and each.example else {})
        | ({"offer": True} if can_change and each.change else {})
        for each in findings
    ]
