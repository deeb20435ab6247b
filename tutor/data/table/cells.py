"""What one cell says: nothing, a number or a word."""

import math
import re
import unicodedata
from typing import NamedTuple

MISSING = {"", "?", "na", "n/a", "n.a", "nan", "null", "<na>", "nat", "\\n", "缺失"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
DASHES = {"-", "--", "—", "——", "–"}
NO_NUMBER = DASHES | {"/", ".", "none", "missing", "无", "空"}
"""Missing among numbers. Among words these are values, though a dash seldom is."""

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
BARE = re.compile(r"(-?[0-9]+(\.(?![0-9]{3}%?$)[0-9]+)?)(%?)")
SHAPE = re.compile(
    r"(?P<open>\()?(?P<sign>[-+])? ?(?P<money>[$€£¥])? ?(?P<inner>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '’](?=\d{3}))*)(?P<power>[eE][-+]?\d+)?"
    r" ?(?P<unit>[%$€£¥]|°?[^\W\d_]{1,6}[23]?(?:/[^\W\d_]{1,3}[23]?)?|°)?(?(open)\)|(?P<after>-)?)"
)
ZEROS = {"k": 3, "千": 3, "万": 4, "萬": 4, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万亿": 12}
MULTIPLE = re.compile("万亿|[百千]万|[万萬亿億]|千(?=元|$)|k$")
LETTER_ZEROS = {"K": 3, "w": 4, "W": 4, "m": 6, "M": 6, "B": 9, "bn": 9}
"""These may be multiples, or units such as kelvins, watts and metres."""
DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:(?:{group}\d\d)*{group}\d{{3}}|(?:[{group} '’]\d{{3}})+))"
        rf"(?:{point}\d*)?"
    )
    for mark, point, group in ((".", r"\.", ","), (",", ",", r"\."))
}


class ParsedNumber(NamedTuple):
    """A number as written: its value if the decimal mark is a point, and if it is a comma."""

    by_point: float | None
    by_comma: float | None
    unit: str = ""
    is_multiplied: bool = False

    def value(self, mark: str) -> float | None:
        return self.by_point if mark == "." else self.by_comma


def tidy(cell: str) -> str:
    """The cell as it looks: on one line, with nothing invisible in it or around it."""
    text = " ".join(CONTROL.sub(" ", INVISIBLE.sub("", cell)).split())
    if len(text) > 1 and text[0] + text[-1] in ("''", '""', "“”"):
        text = text[1:-1].strip()
    return unicodedata.normalize("NFC", text)


def fold(cell: str) -> str:
    """Equal for spellings of one word: Yes, yes., ＹＥＳ."""
    text = unicodedata.normalize("NFKC", tidy(cell)).casefold().replace("’", "'")
    return text.rstrip(".。") or text


def is_blank(cell: str) -> bool:
    """Whether the cell is missing, should its column hold numbers."""
    return (word := fold(cell)) in MISSING or word in NO_NUMBER


def parse_number(cell: str) -> ParsedNumber | None:
    """The number in cells such as 1,234.5, (3), −2, 45%, $7 and 5 cm."""
    if len(cell) > 300:
        return None
    if found := BARE.fullmatch(cell):  # the usual case, for speed
        return ParsedNumber(value := float(found[1]), None if found[2] else value, found[3])
    if not (found := SHAPE.fullmatch(cell)):
        plain = unicodedata.normalize("NFKC", tidy(cell)).removeprefix("'")
        if not (found := SHAPE.fullmatch(re.sub("[−–]", "-", plain).replace("。", "."))):
            return None
    bracket, sign, money, inner, digits, power, unit, after = found.groups("")
    minus = "-" if bracket or inner or after or sign == "-" else ""
    zeros = 0
    if multiple := MULTIPLE.match(unit):
        zeros, unit = ZEROS[multiple[0]], unit[multiple.end() :]
    values: list[float | None] = [None, None]
    for side, (mark, pattern) in enumerate(DIGITS.items()):
        if pattern.fullmatch(digits):
            whole, _, fraction = digits.partition(mark)
            whole = whole if whole.isdecimal() else re.sub(r"\D", "", whole)
            value = float(f"{minus}{whole}.{fraction}e{int(power[1:] or 0) + zeros}")
            values[side] = value if math.isfinite(value) else None
    return (
        None
        if values == [None, None]
        else ParsedNumber(values[0], values[1], money + unit, bool(zeros))
    )


def multiplied(number: ParsedNumber) -> ParsedNumber:
    """With a letter such as K or M taken for a multiple."""
    letter = number.unit.lstrip("$€£¥")
    if letter not in LETTER_ZEROS:
        return number
    point, comma = (value and value * 10 ** LETTER_ZEROS[letter] for value in number[:2])
    return ParsedNumber(point, comma, number.unit.removesuffix(letter), is_multiplied=True)


def written(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")
