"""Numbers as people type them, and as a spreadsheet's formats show them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

CURRENCY = re.compile("[$£¥฿\u20a0-\u20bf]")
_PLAIN_SIGNS = {0x2212: "-", 0x2013: "-", 0x202F: " "} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_AMOUNT = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,3})?%?")
_FRACTION = re.compile(r"([+-]?) ?(?:(\d{1,9}) +)?(\d{1,9}) ?/ ?(\d{1,9})")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_FORMAT_PART = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:General)|[#0?]* ?[#0?]+/[\d?]+|[#0?.][#0?.,]*|.')


def _digits(text: str) -> str:
    digits = CURRENCY.sub("", text.translate(_PLAIN_SIGNS).removeprefix("'"), count=1)
    digits = re.sub(r"(?<!\d) | (?!\d)", "", digits)
    return re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", digits)


def is_ambiguous(text: str) -> bool:
    """1,250 may be a thousand and more, or one and a quarter. Money has no third decimal place."""
    return bool(re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", _digits(text))) and not CURRENCY.search(text)


def amount_in(text: str, decimal_mark: str = ".") -> Decimal | None:
    """The number that a cell spells. `decimal_mark` settles an ambiguous one."""
    if text.isascii() and text.isdigit() and len(text) <= 30:
        return Decimal(text)
    digits = _digits(text)
    if re.search(rf"[\d.,]{CURRENCY.pattern}[\d.,]", text):
        return None
    if (grouped := _THOUSANDS.fullmatch(digits)) and not (is_ambiguous(text) and grouped[1] == decimal_mark):
        digits = digits.replace(grouped[1], "")
    if not _AMOUNT.fullmatch(digits):
        return None
    return Decimal(digits.rstrip("%").replace(",", ".")) / (100 if digits.endswith("%") else 1)


def fraction_in(text: str) -> Decimal | None:
    """As in 1/2, 1 1/2 and 1½."""
    spelt = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    found = _FRACTION.fullmatch(spelt.translate(_PLAIN_SIGNS).removeprefix("'").replace("\u2044", "/").strip())
    if not found or not int(found[4]):
        return None
    return (int(found[2] or 0) + Decimal(found[3]) / Decimal(found[4])) * (-1 if found[1] == "-" else 1)


def decimal_mark(texts: Iterable[str]) -> str:
    """The one that a column's unambiguous numbers agree on, if they show any."""
    marks: set[str] = set()
    for text in texts:
        if ("." in text or "," in text) and not is_ambiguous(text) and amount_in(text) is not None:
            grouped = _THOUSANDS.fullmatch(_digits(text))
            marks |= {".", ","} - {grouped[1]} if grouped and grouped[1] in ".," else set(text) & {".", ","}
    return marks.pop() if len(marks) == 1 else ""


def plain_text(value: object) -> str:
    """As a cell with no format shows it: whole numbers in full, others to ten figures, and never an exponent."""
    if not isinstance(value, float):
        return str(value)
    return str(int(value)) if value.is_integer() else f"{Decimal(f'{value:.10g}'):f}"


def _figures(amount: Decimal, pattern: str) -> str:
    if "/" in pattern:
        under = pattern.partition("/")[2]
        part = Fraction(amount).limit_denominator(int(under) if under.isdigit() else 10 ** len(under) - 1)
        whole = int(part) if " " in pattern else 0
        return f"{whole or ''} {part - whole or ''}".strip() or "0"
    amount /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    before, _, after = pattern.rstrip(",").partition(".")
    rounded = amount.quantize(Decimal(10) ** -len(after), ROUND_HALF_UP)
    whole_part, _, places = f"{rounded:{',' * (',' in before)}f}".partition(".")
    places = places.rstrip("0").ljust(after.count("0"), "0")
    return whole_part.lstrip("0").rjust(before.count("0"), "0") + f".{places}" * bool(places)


def formatted(value: float, code: str) -> str | None:
    """What a number format such as +0;-0 or $#,##0.00 shows. None for one with conditions or an exponent."""
    sections = re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)', code)
    at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    parts = _FORMAT_PART.findall(sections[at])
    figures = [part for part in parts if part.lower() == "general" or re.match("[#0?.]", part) and part != "."]
    if len(figures) > 1 or "@" in parts or re.search(r"\[[<>=]", code) or abs(value) >= 1e15 or len(code) > 255:
        return None
    amount, shown = Decimal(f"{abs(value):.15g}") * 100 ** parts.count("%"), "-" * (value < 0 and at == 0)
    for part in parts:
        if part in figures:
            shown += plain_text(float(amount)) if part.isalpha() else _figures(amount, part[:12])
        elif part[0] == "[":  # A currency, as in [$€-407]; or a colour.
            shown += part[2:-1].partition("-")[0] * part.startswith("[$")
        elif part[0] not in "_*":  # Those two only pad.
            shown += part.strip('"') if part[0] == '"' else part[-1]
    return shown.strip()


def format_like(text: str) -> str:
    """A number format that writes other numbers in the style of this one: 25%, +2, $2 or 1,250,000."""
    if not (found := re.fullmatch(r'([+-]?)([^\d"()+-]*)(\d[\d,]*)(\.\d+)?(%?)([^\d"()]*)', text)):
        return "General"
    sign, before, whole, places, percent, after = found.groups("")
    figures = ("#,##0" if re.search(r",\d{3}$", whole) else "0") + re.sub(r"\d", "0", places) + percent
    code = f'"{before}"{figures}"{after}"'.replace('""', "")
    return f"+{code};-{code};{code}" if sign == "+" else code
