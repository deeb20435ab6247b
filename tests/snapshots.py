"""A screen as text that can be read in a diff: its characters, then a letter for each cell's ink.

A letter is the text's colour, and a capital is bold. A blank cell shows its background: a digit is
the tint of that class.
"""

import os
from difflib import unified_diff
from pathlib import Path

from rich.cells import cell_len

from tutor.ui.palette import SHADES

FOLDER = Path(__file__).with_name("screens")
RENEW = "RENEW_SNAPSHOTS"
COLOURS = {"text": "t", "dim": "d", "faint": "f", "border": "b", "accent": "a", "maths": "m"}
COLOURS |= {"line": "l", "good": "g", "bad": "x", "warn": "w"}
COLOURS |= {f"class{label}": "opqrsuvy"[label] for label in range(8)}
PAPERS = {"paper": " ", "bar": "=", "field": "_", "chosen": "#", "reads": "~"}
PAPERS |= {f"shade-{k}-{level}": str(k) for k in range(8) for level in range(1, SHADES + 1)}


def inks_of(me):
    style = me.app.palette.style
    colours = {style(ink).color.get_truecolor(): letter for ink, letter in COLOURS.items()}
    papers = {style(ink).bgcolor.get_truecolor(): mark for ink, mark in PAPERS.items()}

    def letter(character, look):
        if character == " ":
            return papers.get(look.bgcolor and look.bgcolor.get_truecolor(), ".")
        found = colours.get(look.color and look.color.get_truecolor(), "z")
        return (found.upper() if look.bold else found) * cell_len(character)

    return "\n".join(
        "".join(letter(character, look) for text, look, _ in strip for character in text)
        for strip in me.strips
    )


def hold_against_snapshot(name, text):
    path = FOLDER / f"{name}.txt"
    text = "".join(f"{line.rstrip()}\n" for line in text.splitlines())
    if os.environ.get(RENEW):
        path.write_text(text, encoding="utf-8", newline="\n")
    kept = path.read_text(encoding="utf-8") if path.exists() else ""
    difference = "\n".join(unified_diff(kept.splitlines(), text.splitlines(), n=1, lineterm=""))
    assert text == kept, f"If this is meant, run again with {RENEW}=1.\n{difference}"
