"""Cards on pages, edge to edge and centred, so that backs printed on the other side meet them. Lengths are in millimetres."""

from collections.abc import Iterator, Sequence

from designkit import draw as d
from designkit.draw import faces, photos
from designkit.draw.decks import Deck
from designkit.draw.svg import FONT
from designkit.export.card_list import Wanted, bleed_in_units, fronts

_MARGIN, _TICK = 7.0, 4.0
Size = tuple[float, float]


def _page(
    paper: Size, deck: Deck, bleed: float, shape: tuple[int, int], cards: Sequence[d.Svg], footer: str, is_back: bool
) -> d.Svg:
    (across, down), (wide, tall) = shape, (side + 2 * bleed for side in deck.size)
    left, top = (paper[0] - across * wide) / 2, (paper[1] - down * tall) / 2
    placed = []
    for at, card in enumerate(cards):
        column = across - 1 - at % across if is_back else at % across
        corner = f"{left + column * wide + bleed:.3f} {top + at // across * tall + bleed:.3f}"
        placed.append(d.element("g", card, transform=f"translate({corner}) scale({1 / faces.UNITS_A_MILLIMETRE})"))
    xs = {left + at * wide + cut for at in range(across) for cut in (bleed, wide - bleed)}
    ys = {top + at * tall + cut for at in range(down) for cut in (bleed, tall - bleed)}
    to_footer = min(7.0, top - 2)
    ends = ((top - 0.5, -_TICK), (paper[1] - top + 0.5, min(_TICK, to_footer - 2.5)))
    ticks = [f"M{x:.2f} {y:.2f}v{length:.2f}" for x in sorted(xs) for y, length in ends]
    ticks += [
        f"M{x:.2f} {y:.2f}h{way * _TICK}"
        for y in sorted(ys)
        for x, way in ((left - 0.5, -1), (paper[0] - left + 0.5, 1))
    ]
    return d.element(
        "svg",
        placed,
        not is_back and d.path("".join(ticks), stroke="#000000", stroke_width=0.15, fill="none"),
        d.text(paper[0] / 2, paper[1] - top + to_footer, footer, 2.4, fill=d.FAINT, fit=paper[0] - 30),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {paper[0]} {paper[1]}",
        width=f"{paper[0]}mm",
        height=f"{paper[1]}mm",
        font_family=FONT,
    )


def card_pages(deck: Deck, cards: Sequence[Wanted], paper: Size, bleed: float, backs: bool) -> Iterator[d.Svg]:
    """With `backs`, each page is followed by its other side, for a printer that turns on the long edge."""
    back = faces.back(deck, photos.IN_PRINT, bleed_in_units(bleed)) if backs else None
    across, down = (int((room - 2 * _MARGIN) / (side + 2 * bleed)) for room, side in zip(paper, deck.size, strict=True))
    every = [face for face, card in zip(fronts(deck, cards, bleed), cards, strict=True) for _ in range(card.copies)]
    about = f"{deck.rule} · {deck.size[0]:g} by {deck.size[1]:g} mm, if printed at 100%"
    for start in range(0, len(every), across * down):
        batch = every[start : start + across * down]
        yield _page(
            paper,
            deck,
            bleed,
            (across, down),
            batch,
            f"{about} · cards {start + 1} to {start + len(batch)} of {len(every)}",
            False,
        )
        if back:
            yield _page(paper, deck, bleed, (across, down), [back] * len(batch), "", True)
