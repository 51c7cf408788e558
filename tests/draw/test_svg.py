from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from pig import Pig

import designkit as dk
from designkit import draw


@given(st.text("<>&\"'/ab=", min_size=1))
def test_text_stays_text_in_content_and_attributes(words):
    root = ElementTree.fromstring(draw.picture(9, 9, draw.text(1, 1, words, fill=words), paper=None))
    assert [(part.text, part.get("fill")) for part in root] == [(words, words)]


def test_a_game_with_no_board_has_its_scores_on_a_track():
    picture = dk.Playthrough(Pig(), 1).poke(pot=17, banked=[23, 42]).picture()
    words = list(ElementTree.fromstring(picture).itertext())
    assert words[: words.index("Seat 1")] == ["Pot", "17", "Banked", *map(str, range(0, 101, 10)), "1", "23", "2", "42"]
