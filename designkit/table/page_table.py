"""The table in a shared page. It answers JSON with JSON, and gives back what the page must keep to bring it back after a reload."""

import json
from typing import Any

from designkit.base.errors import SettingError, explain
from designkit.base.words import capital, spoken
from designkit.bots import BotChoice, bot_name, kept
from designkit.play.playtest import Sitting, playtest_text
from designkit.play.playthrough import Playthrough, Position
from designkit.rules.game import Bot, Game
from designkit.table.frames import rules_in_words
from designkit.table.host import DESIGNER, HUMAN, Host
from designkit.table.screen import Screen

RULES = "Rules"
_ONLY_LOOKS = ("tab", "focus", "overlay", "earlier", "draft", "uncover")


class _CarriedBots:
    """In place of the cache of learned bots, since a page cannot train."""

    def __init__(self, bots: dict[str, Bot]) -> None:
        self.bots = bots

    def at_a_table(self, wanted: kept.KeptBot, _game: Game) -> Bot:
        return self.bots[wanted.name]


class PageTable(Screen):
    def __init__(
        self,
        game: Game,
        seats: list[BotChoice],
        learned: dict[str, Bot],
        questions: list[str],
        seed: int,
        reader: str,
        code: str = "",
    ) -> None:
        """`reader` tells this browser's games from all others, and `code` this game's code from any other."""
        self._learned, self._reader, self._player, self._questions = learned, reader, "", questions
        self._sent, self._code = game, code
        self._pinned: list[tuple[int, int | None, str]] = []
        kept.source = lambda: _CarriedBots(learned)
        self._sittings: dict[Playthrough, Sitting] = {}
        self._shows_rules, self._is_catching_up = True, False
        self._frame: dict[str, Any] = {}
        super().__init__(Host(game, seed, seats))
        self.host.keeps_rules = True
        self._draw()

    @property
    def _sitting(self) -> Sitting:
        return self._sittings.setdefault(
            self.play, Sitting(f"{self._reader}-{len(self._sittings)}", self.play, code=self._code)
        )

    def answer(self, text: str) -> str:
        message, error, record = json.loads(text), "", None
        action = message.pop("do")
        if action == "glance":
            words = self.prospects(message.get("index"), message.get("written")) if message["on"] == self._drawn else ""
            return json.dumps({"message": {"glance": words, "asked": message["asked"]}})
        if action == "send_back":
            return json.dumps(
                {
                    "message": {
                        "file": playtest_text(self._player, self._sittings.values()),
                        "quietly": message.get("quietly", False),
                    }
                }
            )
        if message.pop("on", self._drawn) == self._drawn and action != "hello":
            record, before = None if action in _ONLY_LOOKS else {"do": action, **message}, self.play.here
            self._pinned = []
            try:
                self._do(action, message)
            except (Exception, SystemExit) as failure:
                error = explain(failure)
            if action in ("jot", "pin", "unpin"):  # Where a note goes depends on more than is recorded.
                record = {"do": "noted", "notes": self._pinned} if self._pinned else None
            elif action == "rule" and error and self._shows_rules:
                self._frame["side"]["refused"] = self._drawn  # So that its control is drawn again, as it was.
            elif action in ("tick", "step"):  # Kept as where it led, so that no bot need think again after a reload.
                here = self.play.here
                record = (
                    {"do": "bot", "written": repr(here.move), "by": here.seats[here.label.seat or 0]}
                    if here.kind == "move"
                    else {"do": "go", "position": here.id}
                )
                record = None if here is before else record
        frame: dict[str, Any] = dict(self._frame)
        return json.dumps({"error": frame.pop("failure", error), "frame": frame, "record": record})

    def _do(self, action: str, arguments: dict[str, Any]) -> None:
        seconds, sitting, before = arguments.pop("seconds", None), self._sitting, self.play.here
        self.act(action, arguments)
        if action in ("move", "choose"):
            sitting.thought(before, float(seconds or 0))

    def catch_up(self, text: str) -> None:
        """Does again what was recorded. What failed then fails again, and may have done part of its work."""
        self._is_catching_up = True
        for record in json.loads(text):
            try:
                self._do(record.pop("do"), record)
            except (Exception, SystemExit):
                continue
        self._is_catching_up = False
        self.host.run(DESIGNER, self.play.here.ahead is None and HUMAN in self.seats)

    def on_bot(self, written: str, by: str) -> None:
        self.host.move_as_written(DESIGNER, [written], by)

    def on_noted(self, notes: list[tuple[int, int | None, str]]) -> None:
        for position, seat, note in notes:
            self.play.positions[position].pin(note, seat)

    def _pin(self, position: Position, seat: int | None, note: str) -> None:
        super()._pin(position, seat, note)
        self._pinned.append((position.id, seat, note))

    def on_tab(self, tab: str) -> None:
        self._shows_rules = tab == RULES
        super().on_tab("Log" if self._shows_rules else tab)

    def on_rule(self, name: str, text: str) -> None:
        rules = self.host.rules or self.game
        self.change_rules(rules.but(**{name: rules.rules[name].from_text(text)}))

    def on_sent_rules(self) -> None:
        self.change_rules(self._sent)

    def on_answer(self, question: str | None, words: str) -> None:
        """With no question, it is the player's name."""
        if question is None:
            self._player = words
        else:
            self._sitting.answers[question] = words

    def on_save(self, path: str, overwrite: bool) -> None:
        raise SettingError("A page has no files. Use Send back.")

    def _rules(self) -> dict[str, Any]:
        game = self.host.rules or self.game
        controls = [
            {
                "name": name,
                "title": capital(spoken(name)),
                "about": rule.sentence,
                "choices": rule.choices and list(map(_typed, rule.choices)),
                "between": rule.between,
                "step": 1 if rule.is_whole else "any",
                "value": _typed(getattr(game, name)),
                "sent": _typed(getattr(self._sent, name)),
            }
            for name, rule in game.rules.items()
            if not rule.read
        ]
        return {"words": rules_in_words(game), "controls": controls}

    def _draw(self) -> None:
        if self._is_catching_up:
            return
        frame: Any = self.draw()
        if self._shows_rules:
            frame |= {"tab": RULES, "side": self._rules()}
        elif self.sight.tab == "Game" and "side" in frame:
            seated = list(map(bot_name, self.seats))
            choices = [
                name
                for name in frame["side"]["choices"]
                if name not in kept.STRENGTHS or name in (*self._learned, *seated)
            ]
            frame["side"] |= {"choices": choices, "file": None}
        answers = [[question, self._sitting.answers.get(question, "")] for question in self._questions]
        self._frame = frame | {
            "playtest": {"player": self._player, "answers": answers, "over": bool(self.play.outcome)}
        }


def _typed(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
