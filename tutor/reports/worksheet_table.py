"""An exercise's small table, in columns."""

from collections.abc import Sequence

from rich.cells import cell_len

from tutor.text.rows import Row, Span, pad


def columns_of(table: Sequence[Sequence[object]]) -> list[Row]:
    """The first cell of each row is its label."""
    cells = [list(map(str, row)) for row in table]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        [
            Span(pad(cell, size, right=bool(index)) + "  ", "maths" if index else "dim")
            for index, (cell, size) in enumerate(zip(row, widths, strict=True))
        ]
        for row in cells
    ]
