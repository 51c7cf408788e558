"""Cards as image files, for a print shop or a virtual tabletop."""

import io
import json
import os
import re
import struct
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from designkit import draw as d
from designkit.base.errors import FileError, SettingError, suggest
from designkit.base.files import SHARING, PathLike, user_path, writing
from designkit.base.words import capital, spoken
from designkit.draw import faces, photos
from designkit.draw.decks import Deck, decks_of
from designkit.export import tabletop
from designkit.export.card_list import Wanted, bleed_in_units, fronts, wanted_from
from designkit.export.typesetting import doubt_the_letters, pngs
from designkit.rules.game import Game
from designkit.rules.referee import require_game

DPI, _WIDEST_SHEET = 300, 4096
SAVED_OBJECT = "tabletop-simulator.json"


def _with_its_dpi(png: bytes) -> bytes:
    """The chunk that says how large to print it goes after the header."""
    chunk = b"pHYs" + struct.pack(">IIB", *[round(DPI / 0.0254)] * 2, 1)
    return png[:33] + struct.pack(">I", 9) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]


def _photographed(deck: Deck, drawings: Sequence[d.Svg], bleed: float) -> list[bytes]:
    over, (width, height) = bleed_in_units(bleed), faces.extent(deck)
    pictures = [
        d.picture(width + 2 * over, height + 2 * over, d.group(each, at=(over, over)), paper=None) for each in drawings
    ]
    return list(map(_with_its_dpi, pngs(pictures, (deck.size[0] + 2 * bleed, deck.size[1] + 2 * bleed), DPI)))


def _trimmed(png: bytes, bleed: float, width: int) -> Image.Image:
    with Image.open(io.BytesIO(png)) as image:
        cut = bleed * DPI / 25.4
        box = (cut, cut, image.width - cut, image.height - cut)
        height = round(width * (box[3] - cut) / (box[2] - cut))
        return image.convert("RGB").resize((width, height), Image.Resampling.HAMMING, box)


def _sheet(deck: Deck, cards: Sequence[bytes], bleed: float) -> Image.Image:
    across, down = tabletop.sheet_shape(len(cards))
    width = int(
        min(_WIDEST_SHEET / across, (_WIDEST_SHEET / down - 1) * deck.size[0] / deck.size[1], deck.size[0] * DPI / 25.4)
    )
    images = [_trimmed(png, bleed, width) for png in cards]
    sheet = Image.new("RGB", (across * width, down * images[0].height))
    for at, image in enumerate(images):
        sheet.paste(image, (at % across * width, at // across * image.height))
    return sheet


def _saved(image: Image.Image, folder: Path, stem: str) -> str:
    """Its name, which changes with its content: Tabletop Simulator keeps what it once fetched from an address."""
    image.save(png := io.BytesIO(), "png", compress_level=3)
    name = f"{stem}-{sha256(png.getvalue()).hexdigest()[:8]}.png"
    (folder / name).write_bytes(png.getvalue())
    return quote(name)


def _file_name(words: str) -> str:
    return re.sub(r"[^\w]+", "-", words.lower()).strip("-")[:50]


def _write_deck(
    deck: Deck, cards: list[Wanted], bleed: float, folder: Path, home: str
) -> tuple[list[tabletop.DeckSheet], str]:
    """A sheet's worth at a time, so that memory stays level. Returns the sheets, and the back's address."""
    stem, size, digits = _file_name(deck.rule), tabletop.ACROSS * tabletop.DOWN, max(3, len(str(len(deck.rows))))
    numbers, drawn = {name: at for at, name in enumerate(deck.rows, 1)}, iter(fronts(deck, cards, bleed))
    (folder / stem).mkdir()
    (folder / stem / "back.png").write_bytes(
        back := _photographed(deck, [faces.back(deck, photos.IN_PRINT, bleed_in_units(bleed))], bleed)[0]
    )
    back_name = _saved(_trimmed(back, bleed, round(deck.size[0] * DPI / 25.4)), folder, f"{stem}-back")

    def write(start: int, drawings: list[d.Svg]) -> tabletop.DeckSheet:
        batch, images = cards[start : start + size], _photographed(deck, drawings, bleed)
        for card, png in zip(batch, images, strict=True):
            (folder / stem / f"{numbers[card.name]:0{digits}}-{_file_name(card.title)}.png").write_bytes(png)
        name = _saved(_sheet(deck, images, bleed), folder, f"{stem}-sheet-{start // size + 1}")
        listing = [(face.name, face.text, card.copies) for card in batch for face in [deck.card(card.row)]]
        return tabletop.DeckSheet(home + name, *tabletop.sheet_shape(len(batch)), listing)

    sheets: list[tabletop.DeckSheet] = []
    with ThreadPoolExecutor(2) as pool:
        for first in range(0, len(cards), 2 * size):
            starts = range(first, min(len(cards), first + 2 * size), size)
            sheets += pool.map(write, starts, [list(islice(drawn, size)) for _ in starts])
    next(drawn, None)  # It warns of tiny words at its end.
    return sheets, home + back_name


def _chosen(game: Game, table: str | None) -> list[Deck]:
    decks = {deck.rule: deck for deck in decks_of(require_game(game))}
    if not decks:
        raise SettingError(
            f"{type(game).__name__} has no table of cards. Declare one with dk.rule(FILE, read=dk.Schema.of(FILE))."
        )
    if table is not None and table not in decks:
        raise SettingError(f'There is no table of cards called "{table}". {suggest(table, decks)}')
    return [deck for name, deck in decks.items() if table in (None, name)]


def _earlier_files(folder: Path, decks: Sequence[Deck]) -> Iterator[Path]:
    """Those with names that an export gives."""
    for stem in (_file_name(deck.rule) for deck in decks):
        yield from (file for file in folder.glob(f"{stem}/*.png") if re.fullmatch(r"back|\d{3,}-.*", file.stem))
        yield from (
            file
            for file in folder.glob(f"{stem}-*.png")
            if re.fullmatch(rf"{stem}-(back|sheet-\d+)(-[0-9a-f]{{8}})?", file.stem)
        )
    yield from folder.glob(SAVED_OBJECT)


def export_cards(
    game: Game,
    folder: PathLike,
    table: str | None = None,
    *,
    bleed: float = 0,
    address: PathLike | None = None,
    overwrite: bool = False,
) -> Path:
    """Writes a PNG a card at 300 dpi, deck sheets of up to 10 by 7, and a saved object for Tabletop Simulator.

    Args:
        game: The variant whose cards they are.
        folder: Where they go. It is made if need be, and is returned.
        table: One table's name; by default, every table of cards.
        bleed: Millimetres to add round each single card. The sheets have none.
        address: Where Tabletop Simulator will find the sheets: the web folder to which you will upload them, or
            `folder` itself, to play on this computer. Without it, the saved object has only their names.
        overwrite: Whether to replace an earlier export, taking away cards that are no longer in the table.
    """
    decks, target = _chosen(game, table), user_path(folder)
    bleed_in_units(bleed)
    if (earlier := list(_earlier_files(target, decks))) and not overwrite:
        if SHARING in os.environ:
            return target
        raise FileError(
            f"{target} already holds {earlier[0].name}. Choose another folder, or use overwrite=True to replace those cards."
        )
    wanted = {deck: cards for deck in decks if (cards := wanted_from(deck))}
    if not wanted:
        raise SettingError("Every card has a count of 0, so there is nothing to make.")
    doubt_the_letters(str([(deck.back, [deck.card(card.row) for card in cards]) for deck, cards in wanted.items()]))
    home = address and (str(address) if "://" in str(address) else user_path(address).absolute().as_uri())
    home, objects = f"{str(home).rstrip('/')}/" if home else "", list[dict[str, object]]()
    with writing(target):
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target, prefix=".") as draft:  # Nothing is replaced until all is made.
            for place, (deck, cards) in enumerate(wanted.items()):
                sheets, back = _write_deck(deck, cards, bleed, Path(draft), home)
                objects.append(tabletop.deck_object(capital(spoken(deck.rule)), sheets, back, 1 + 1000 * place, place))
            Path(draft, SAVED_OBJECT).write_text(
                json.dumps({"SaveName": "", "ObjectStates": objects}, indent=1), encoding="utf-8"
            )
            for file in earlier:
                file.unlink()
            for made in sorted(Path(draft).rglob("*")):
                place_for_it = target / made.relative_to(draft)
                place_for_it.mkdir(exist_ok=True) if made.is_dir() else made.replace(place_for_it)
    return target
