from collections import Counter
from xml.etree import ElementTree

import pypdf
import pytest
from pig import Pig

import designkit as dk
from designkit.export.printing import page_pictures
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn, TicTacToe

PAPERS = {"A4": (210, 297), "Letter": (8.5 * 25.4, 11 * 25.4)}
GAMES = [
    Fridge(players=4),
    OnTheTurn(players=4, width=8),
    Candyland(mode="coop", players=5),
    HotAndFresh(traffic_tiles=1),
]


def windows(page):
    """Each piece's place and size on the page, in millimetres."""
    found = ElementTree.fromstring(page).findall("./{*}g/{*}svg")
    return [tuple(float(window.get(name)) for name in ("x", "y", "width", "height")) for window in found]


def words(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_pieces_keep_apart_and_inside_the_margins_on_true_paper(game, paper, tmp_path):
    width, height = PAPERS[paper]
    for page in pypdf.PdfReader(dk.print_and_play(game, tmp_path / "game.pdf", paper.lower())).pages:
        assert [side * 25.4 / 72 for side in page.mediabox[2:]] == pytest.approx([width, height], abs=0.01)
    for boxes in map(windows, page_pictures(game, paper)):
        for at, (x, y, wide, high) in enumerate(boxes):
            assert min(x, y, width - x - wide, height - y - high) > 9.9
            assert all(x >= a + c or a >= x + wide or y >= b + d or b >= y + high for a, b, c, d in boxes[:at])


def test_tiles_are_the_size_of_the_towns_spaces_and_none_is_missing():
    sizes = Counter(
        box[2:] for page in page_pictures(HotAndFresh(players=2, place_buildings=False), "A4") for box in windows(page)
    )
    assert sizes[20, 20] == 2 * 25 + 15 * 3 + 2 + 8  # route tiles, lights, cars and demerits
    assert sum(wide * high * count for (wide, high), count in sizes.items() if wide > 100) == 23 * 15 * 20 * 20
    assert 60 in sizes.values()


def test_the_rules_sheet_has_the_current_values_and_keeps_text_as_text(tmp_path):
    name = '#panic("x") <b>&'
    recipes = [*OnTheTurn().recipes.as_data(), {"name": name, "ingredients": "Egg", "score": 1}]
    printed = words(dk.print_and_play(OnTheTurn(bin_penalty=7, recipes=recipes), tmp_path / "a.pdf", note=f"*{name}*"))
    assert "less 7 for each of your squares" in printed and f"*{name}*" in printed
    assert printed.count(name) == 4  # Its card, the note, the variant's name and the rule.


@pytest.mark.parametrize(("game", "pages"), [(Pig(goal=55), 1), (TicTacToe(), 2)], ids=str)
def test_any_game_prints_its_rules_and_its_board_if_it_has_one(game, pages, tmp_path):
    assert len(pypdf.PdfReader(dk.print_and_play(game, tmp_path / "a.pdf")).pages) == pages


@pytest.mark.slow
def test_too_many_pages_are_refused(tmp_path):
    recipes = [{"name": f"R{at}", "ingredients": "Leek", "score": 1} for at in range(3000)]
    with pytest.raises(dk.TooLargeError, match="300 pages"):
        dk.print_and_play(OnTheTurn(recipes=recipes), tmp_path / "a.pdf")
