"""The cells sent straight to the terminal must leave it showing exactly the new rows."""

import random
import re

import pytest
from rich.cells import cell_len
from rich.color import ColorSystem

from tutor.text.rows import Span
from tutor.ui.palette import Palette
from tutor.ui.widgets.rows_view import _cells, changes

INKS = ["", "dim", "bold", "chosen", "class1 shade-0-3", "shade-1-8", "accent reverse"]


def obey(screen, sequences):
    """A very small terminal. A cell holds its character, effects, text colour and background."""
    x = y = 0
    effects, text, paper = (), None, None
    for numbers, command, character in re.findall(r"\x1b\[([\d;]+)([HGm])|(.\u0302?)", sequences):
        values = [int(value) for value in numbers.split(";") if value]
        if command in ("H", "G"):
            y, x = values[0] - 1 if command == "H" else y, values[-1] - 1
        while command == "m" and values:
            size = {2: 5, 5: 3}[values[1]] if values[0] in (38, 48) else 1
            code, values = tuple(values[:size]), values[size:]
            if code[0] < 30:
                effects, text, paper = (
                    (*effects, code) if code[0] else (),
                    *((text, paper) if code[0] else (None, None)),
                )
            else:
                text, paper = (code, paper) if code[0] // 10 in (3, 9) else (text, code)
        if character:
            screen[y, x] = character, effects, text if character != " " or effects else None, paper
            if cell_len(character) == 2:
                screen[y, x + 1] = None
            x += cell_len(character)
    return screen


@pytest.mark.parametrize(
    "system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT, ColorSystem.STANDARD, None]
)
def test_a_patch_gives_the_same_screen_as_drawing_afresh(system):
    rng, palette = random.Random(0), Palette(True, system)
    nothing = [[None] * 12] * 3

    def frame():
        spans = (
            Span(rng.choice(["a", " ", "中", "  b", "μ̂", "文字"]), rng.choice(INKS))
            for _ in range(99)
        )
        return [_cells([next(spans) for _ in range(rng.randrange(9))], 12) for _ in range(3)]

    old = frame()
    screen = obey({}, changes(nothing, old, palette))
    for _ in range(150):
        new = frame()
        assert obey(screen, changes(old, new, palette)) == obey({}, changes(nothing, new, palette))
        assert ["".join((screen[y, x] or [""])[0] for x in range(12)) for y in range(3)] == [
            "".join(cell.character for cell in row) for row in new
        ]
        old = new


def test_nothing_is_sent_for_rows_that_have_not_changed():
    old, new = ([_cells([Span("same 中", "dim")], 12)] for _ in range(2))
    assert changes(old, new, Palette(True, ColorSystem.TRUECOLOR)) == ""


def test_without_colour_a_choice_is_still_marked():
    assert Palette(True, None).codes("class1 chosen") == ("0;7", "39", "49")
