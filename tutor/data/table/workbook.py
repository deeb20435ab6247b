"""The rows of one sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tutor.data.dataset import MAX_COLUMNS, MAX_ROWS
from tutor.data.table.cells import fold
from tutor.data.table.choices import Option, TableQuestion
from tutor.data.table.raw_rows import END, TALLEST, Numbered
from tutor.errors import TutorError, suggestion
from tutor.files import MEGABYTE
from tutor.i18n import Message
from tutor.watching import report

MAX_UNPACKED = 500 * MEGABYTE
MAX_STRINGS = 100 * MEGABYTE
MAX_CELLS = 12_000_000
LONGEST_ROW = 8 * MEGABYTE
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)
XLSX_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"')
ODS_REPEAT = {
    kind: re.compile(rb'number-%s-repeated="(\d{1,12})"' % kind) for kind in (b"rows", b"columns")
}


def sheet_rows(
    data: bytes, chosen: int | str | None, notes: list[Message]
) -> tuple[Iterator[Numbered], int]:
    """The sheet's numbered rows, and how many there are."""
    try:
        has_merges = not data.startswith(b"PK") or _survey(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = partial(book.get_sheet_by_name, load_merged_cells=has_merges)
        sheet = _only_table(book, load) if chosen is None else load(_sheet_name(book, chosen))
    except PasswordError:
        raise TutorError("table.password") from None
    except BaseException as error:
        # A panic in Rust arrives as an exception that is no Exception, and cannot be imported.
        if isinstance(error, DAMAGE) or type(error).__name__ == "PanicException":
            raise TutorError("table.bad_workbook") from None
        raise
    if len(book.sheet_names) > 1:
        notes.append(Message("table.sheet", name=sheet.name))
    if not sheet.height:
        raise TutorError("table.empty")
    return _rows(sheet, has_merges), sheet.total_height + 1


def _rows(sheet: CalamineSheet, has_merges: bool) -> Iterator[Numbered]:
    """A cell that is merged down a column holds for each of its rows."""
    merges = sheet.merged_cell_ranges if has_merges else []
    left = sheet.start[1] if sheet.start else 0
    starting: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, column), (bottom, right) in merges:
        if column == right and 0 <= column - left < sheet.width:
            starting[top].append((column - left, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        cells = [
            f"{cell:.15g}"  # as many digits as a spreadsheet keeps
            if type(cell) is float
            else str(cell).replace(END, "").strip()
            for cell in row
        ]
        carried |= {column: (cells[column], end) for column, end in starting.get(index, ())}
        for column, (value, end) in carried.items():
            cells[column] = value if index <= end else cells[column]
        yield index + 1, cells


def _sheet_name(book: CalamineWorkbook, chosen: int | str) -> str:
    names = book.sheet_names
    by_name = (name for name in names if fold(name) == fold(str(chosen)))
    by_number = (name for number, name in enumerate(names, 1) if number == chosen)
    if (name := next(by_name, None) or next(by_number, None)) is None:
        remedy = suggestion(str(chosen), names)
        raise TutorError("table.no_sheet", place="data.sheet", name=chosen, remedy=remedy)
    return name


def _only_table(book: CalamineWorkbook, load: Callable[[str], CalamineSheet]) -> CalamineSheet:
    """Sheets that are hidden, empty or hold only a column of notes do not count."""
    sheets = [
        load(about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1]
    if len(tables) > 1:
        options = (
            Option(Message("table.answer.sheet", name=s.name, rows=s.height), "sheet", s.name)
            for s in tables
        )
        raise TableQuestion("table.which_sheet", options)
    if not sheets:
        raise TutorError("table.empty")
    return tables[0] if tables else max(sheets, key=lambda sheet: sheet.height)


def _survey(archive: zipfile.ZipFile) -> bool:
    """Refuse a workbook that is vast when opened. Says whether it has merged cells to load.

    Calamine sets aside 32 bytes for every cell up to the farthest one that holds a value, and
    aborts the process if it cannot have them. So the farthest cell is looked for first.
    """
    parts = archive.infolist()
    strings = sum(part.file_size for part in parts if "sharedstrings" in part.filename.lower())
    if sum(part.file_size for part in parts) > MAX_UNPACKED or strings > MAX_STRINGS:
        raise TutorError("table.expands")
    cells, has_merges = 0, False
    for part in parts:
        is_ods = part.filename == "content.xml"
        if is_ods or re.search(r"worksheets/[^/]+\.xml$", part.filename):
            with archive.open(part) as stream:
                rows = _xml_rows(stream, part.file_size, after := bytearray())
                cells += _area(_ods_ends(rows) if is_ods else _xlsx_ends(rows), MAX_CELLS - cells)
            has_merges |= not is_ods and b"mergeCell" in after
    return has_merges


def _area(ends: Iterator[tuple[int, int]], most: int) -> int:
    width = area = 0
    for row, column in ends:
        width = max(width, column)
        area = max(area, row * width)
        if row > TALLEST or area > most:
            limits = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
            raise TutorError("table.far_cell", row=row, column=width, **limits)
    return area


def _xml_rows(stream: IO[bytes], size: int, after: bytearray) -> Iterator[bytes]:
    """The XML of each row. What follows the last one is left in `after`."""
    rest = b""
    while chunk := stream.read(MEGABYTE):
        *rows, rest = (rest + chunk).split(b"row>")
        if len(rest) > LONGEST_ROW:  # formatted rows that are empty close themselves
            if b"v>" in rest:
                raise TutorError("table.expands")
            rest = rest[-MEGABYTE:]
        yield from rows
        report(0.1 * stream.tell() / size)
    after += rest


def _xlsx_ends(rows: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """The row and column of each row's last value. Cells with only a format close themselves."""
    for xml in rows:
        end = max(xml.rfind(b"v>"), xml.rfind(b"is>"))
        if end >= 0 and (cell := XLSX_CELL.match(xml, max(0, xml.rfind(b' r="', 0, end)))):
            column = 0
            for letter in cell[1]:
                column = 26 * column + letter - ord("A") + 1
            yield int(cell[2]), column


def _ods_ends(rows: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """The same for ods, where cells have no address and may be marked as repeated."""
    row = 0
    for xml in rows:
        if (start := xml.rfind(b"<table:table ")) >= 0:
            row, xml = 0, xml[start:]
        row += 1 + sum(int(times) - 1 for times in ODS_REPEAT[b"rows"].findall(xml))
        if (last := xml.rfind(b"value-type=")) >= 0:
            cells = xml[xml.rfind(b"<table:table-row") : xml.find(b">", last)]
            repeats = sum(int(times) - 1 for times in ODS_REPEAT[b"columns"].findall(cells))
            yield row, cells.count(b"<table:table-cell") + repeats
