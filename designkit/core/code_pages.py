"""Text that is not Unicode: which of the old code pages it is in."""

import re
import unicodedata
from itertools import pairwise

from designkit.core.cautions import caution
from designkit.core.errors import FileError

_PAGES = {
    "cp1252": "Windows-1252 (Western)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB 18030 (Chinese)",
    "cp950": "Big5 (Chinese)",
    "cp949": "Windows-949 (Korean)",
    "cp874": "Windows-874 (Thai)",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850 (Western)",
    "koi8_r": "KOI8-R (Cyrillic)",
}
_WESTERN_ALPHABETS = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúüºª", "àáâãçéêíóôõú", "àèéìòù", "åäöé", "æøåé", "àçèéíïòóú")
_NOT_WESTERN = re.compile(
    r"[a-z][À-ÖØ-ÞŠŽŒŸ]"  # a capital inside a word
    r"|(?<![^\W\d])[À-ÖØ-öø-ÿ]{2,}(?![^\W\d])|[À-ÖØ-öø-ÿ]{4}"  # a word with no plain letters
    r"|[^\W\d][¡£¥§©±³¹¼¾¿‰†‡„][^\W\d]|[¤¦¨¬¯¶¸ƒˆ˜‚][^\W\d]|[^\W\d][¤¦¨¬¯¶¸ƒˆ˜‚¹]|[£¥³¼¾][a-zà-ÿ]{2}|[a-z]{2}³"
)
_RARELY_WESTERN = re.compile(r"[ðþýšžÐÞÝŠŽ]|[ìù][a-z]|\b[èÈœŒ][b-df-hj-np-qstv-z]|[ñæ]\b|ê\b")
_SAMPLE = 50_000
_ADVICE = "Save it again as UTF-8 (in Excel, CSV UTF-8)."


def _surely_western(text: str) -> bool:
    words = {frozenset(re.sub("[ -~]", "", word.lower())) for word in re.findall(r"[^\W\d]{2,}", text)}
    in_one_language = all(any(letters <= set(alphabet) for alphabet in _WESTERN_ALPHABETS) for letters in words)
    return in_one_language and not _RARELY_WESTERN.search(text)


def _refuse_broken_utf8(content: bytes, name: str) -> None:
    text = content.decode(errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * broken and not re.search("\ufffd{2}", text):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise FileError(f"{name}, line {line}: this line is not UTF-8, though other text in the file is. {_ADVICE}")


def _reads_as(content: bytes, page: str) -> str | None:
    try:
        return content.decode(page)
    except UnicodeDecodeError:
        return None


def _oddities(text: str) -> int:
    """Words that mix scripts, turn to capitals midway, or hold a stray sign."""
    count = 0
    for word in re.findall(r"[A-Za-z\x80-\u2012\u201a\u201e\u2020-\u2025\u2027-\uffff]{2,}", text[:3000]):
        if not word.isascii():
            scripts = {unicodedata.name(letter, "?").split()[0] for letter in word if letter.isalpha()}
            signs = not word.strip("¡¿«»\xa0").replace("\xa0", "").isalpha()
            mixed = len(scripts) > 1 and not scripts & {"CJK", "HIRAGANA", "KATAKANA", "HANGUL"}
            midway = any(a.islower() and b.isupper() for a, b in pairwise(word))
            all_accents = scripts == {"LATIN"} and not re.search("[A-Za-z]", word)
            count += (
                (signs and not scripts & {"CJK", "THAI"}) or mixed or midway or all_accents or "HALFWIDTH" in scripts
            )
    return count


def _likeliest_page(sample: bytes) -> str | None:
    """A few words give a detector little to go on, so spelling comes first, and the commoner page wins a near tie."""
    from charset_normalizer import from_bytes

    scores = {}
    for rank, page in enumerate(_PAGES):
        if (text := _reads_as(sample, page)) is not None:
            match = from_bytes(sample, cp_isolation=[page], preemptive_behaviour=False).best()
            mess = match.chaos - match.coherence / 4 if match else 1
            familiar = _surely_western(text) and re.search("[a-z][à-ÿ]", text) is not None
            if match or page == "cp1252":
                scores[page] = (_oddities(text), mess + rank / 100 - familiar / 5)
    return min(scores, key=scores.__getitem__, default=None)


def from_code_page(content: bytes, name: str) -> str:
    """Western text is known by its spelling. Anything else is a guess, and is said to be one."""
    sample = b"\n".join(line for line in content.splitlines() if not line.isascii())
    sample = sample if len(sample) < _SAMPLE else sample[:_SAMPLE].rpartition(b"\n")[0] or sample[:_SAMPLE]
    western, spelt = _reads_as(content, "cp1252"), sample.decode("cp1252", "replace")
    if western and not _NOT_WESTERN.search(spelt) and _surely_western(spelt):
        return western
    _refuse_broken_utf8(content, name)
    page = _likeliest_page(sample)
    if page is None or (text := _reads_as(content, page)) is None:
        raise FileError(f"{name} is not text in an encoding that designkit knows. {_ADVICE}")
    example = next((word for word in re.split('[ \t\r\n,;|"]', text) if not word.isascii()), "")
    caution(
        f'{name} does not say what its encoding is. It was read as {_PAGES[page]}, which gives "{example:.30}". '
        f"That is a guess. {_ADVICE}"
    )
    return text
