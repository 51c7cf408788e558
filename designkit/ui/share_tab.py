"""The Workbench's variant as a file: to send, to open, to play in a browser, and to print."""

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING

import ipywidgets as widgets

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import FileError, SettingError, explain
from designkit.base.files import PathLike, require_writable
from designkit.export.printing import PAPERS, print_and_play
from designkit.files.variant_file import load_variant, save_variant
from designkit.ui.calls import Call
from designkit.ui.page_parts import bench_parts
from designkit.ui.panel import REPLACE
from designkit.web.document import Playing, page_path, write_game_page

if TYPE_CHECKING:
    from designkit.ui.workbench import Workbench

_BLEED = 3


class ShareTab(widgets.VBox):
    def __init__(self, bench: "Workbench") -> None:
        self.bench, stem = bench, f"my-{type(bench.game).__name__.lower()}"
        self.note = widgets.Textarea(bench.game.author_note, description="Your note", placeholder="What is it for?")
        self.variant_file = widgets.Text(f"{stem}.toml", description="Variant file")
        self.print_file = widgets.Text(f"{stem}.pdf", description="Print and play")
        self.page_file = widgets.Text(f"{stem}.html", description="Page to play")
        self.paper = widgets.Dropdown(options=list(PAPERS), description="Paper")
        self.backs, self.bleed, self.only_changes = (
            widgets.Checkbox(description=words, indent=False)
            for words in ("Card backs", f"{_BLEED} mm of bleed", "Only cards changed from the baseline")
        )
        self.overwrite = widgets.Checkbox(description="Replace a file of that name", indent=False)
        self.status = widgets.HTML().add_class("mathjax_ignore").add_class("tex2jax_ignore")
        self.buttons = {
            label: self._button(label, action)
            for label, action in {
                "Make page": self._page,
                "Invite phones": self._invite,
                "Make PDF": self._print,
                "Save variant": self._save,
                "Open variant": self._open,
            }.items()
        }
        page, invite, pdf, save, load = self.buttons.values()
        page.button_style = "primary"
        ways = {
            (
                "Send a page",
                "One file that a friend opens in a browser, to play against bots and send their games back.",
            ): [
                [self.note],
                [self.page_file, page],
            ],
            ("Play together now", "Friends on your network scan a code, and each plays a seat from their phone."): [
                [invite]
            ],
            ("Print it", "Cards, board and rules, to cut out."): [
                [self.print_file, self.paper, pdf],
                [self.backs, self.bleed, self.only_changes],
            ],
            ("Keep these rules", "A small file for you, or for a co-designer who has designkit."): [
                [self.variant_file, save, load]
            ],
        }
        parts: list[widgets.Widget] = [self.status]
        for (title, about), rows in ways.items():
            parts.append(widgets.HTML(f"<b>{title}.</b> {about}").add_class("dk-way"))
            parts += [widgets.HBox(row).add_class("dk-settings") for row in rows]
        super().__init__([*parts, widgets.HBox([self.overwrite]).add_class("dk-settings").add_class("dk-way")])

    @property
    def python(self) -> str:
        game, note = self.bench.game, self.note.value or None
        printing = {"backs": self.backs.value or None, "bleed": _BLEED * self.bleed.value or None}
        since = self.bench.baseline if self.only_changes.value else None
        calls = [
            Call("share_game", game, self.page_file.value, note=note),
            f"{Call('Table', game, seats=self.bench.seats_for_a_call)}.invite()",
            Call("print_and_play", game, self.print_file.value, self.paper.value, note=note, since=since, **printing),
            Call("save", game, self.variant_file.value, note=note),
        ]
        return "\n".join(map(str, calls))

    def _invite(self) -> str:
        self.bench.table.receive({"do": "invite"})
        self.bench.show_tab("Play")
        return self.bench.table.error or "The codes to scan are under Play."

    def _button(self, label: str, action: Callable[[], str | None]) -> widgets.Button:
        def clicked(_button: object) -> None:
            self.status.value = '<div class="dk-notice" role="status">Working…</div>'
            try:
                with gathered_cautions() as doubts:
                    said = "\n".join(filter(None, [action(), *doubts]))
                self.status.value = f'<div class="dk-notice" role="status">{escape(said)}</div>'
            except Exception as error:
                self.status.value = f'<div class="dk-error" role="alert">{escape(explain(error))}</div>'

        button = widgets.Button(description=label)
        button.on_click(clicked)
        return button

    def _free(self, path: PathLike) -> PathLike:
        require_writable(path, self.overwrite.value, REPLACE)
        return path

    def _save(self) -> None:
        save_variant(
            self.bench.game, self._free(self.variant_file.value.strip()), self.note.value, self.overwrite.value
        )

    def _open(self) -> str:
        path, kind = self.variant_file.value.strip(), type(self.bench.game)
        game = load_variant(path)
        if type(game).__name__ != kind.__name__:
            raise FileError(f"{path} is a variant of {type(game).__name__}. Open it with dk.Workbench(dk.load(...)).")
        self.bench.game, self.note.value = kind(**game.rule_values()), game.author_note
        return f"Opened {path}."

    def _page(self) -> str:
        bench, path = self.bench, page_path(self.page_file.value.strip())
        self._free(path)
        for name in bench.tables.unapplied:
            raise SettingError(
                f"Your edits to {name} are not applied, and would be left out. Apply or discard them first."
            )
        parts = list(bench_parts(bench, True, True, wait=False))
        write_game_page(path, bench.game, self.note.value, parts, Playing(), self.overwrite.value)
        return "The table and the results go as they stand."

    def _print(self) -> None:
        path, paper = self._free(self.print_file.value.strip()), self.paper.value
        print_and_play(
            self.bench.game,
            path,
            paper,
            note=self.note.value,
            overwrite=self.overwrite.value,
            backs=self.backs.value,
            bleed=_BLEED * self.bleed.value,
            since=self.bench.baseline if self.only_changes.value else None,
        )
