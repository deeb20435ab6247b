"""A small table, and ways to save it."""

import io
import zipfile
from xml.sax.saxutils import escape

from tutor.data.table.reading import Choices, read_table

HEADER = ["size", "weight", "ripe"]
X = [[0.5, 1200], [1.25, 950], [-0.75, 1430], [2.5, 1010], [0.125, 2200], [3.0, 870], [1.5, 1650]]
Y = [1, 0, 1, 0, 0, 1, 0]
ROWS = [[*x, y] for x, y in zip(X, Y, strict=True)]


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def saved(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, **choices):
    return read_table(saved(folder, content), Choices(**choices))


def _zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _xlsx_cell(address, value):
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' * bool(value)
    kind = ' t="b"' * isinstance(value, bool)
    return f'<c r="{address}"{kind}><v>{value + 0}</v></c>'


def xlsx(extra="", after="", **sheets):
    """The least that a workbook needs. `extra` is XML to put among the rows, `after` below."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    parts, listed, related = {}, "", ""
    for number, (name, rows) in enumerate(sheets.items(), 1):
        body = "".join(
            f'<row r="{r}">'
            + "".join(_xlsx_cell(f"{chr(65 + c)}{r}", value) for c, value in enumerate(row))
            + "</row>"
            for r, row in enumerate(rows, 1)
        )
        target = f"worksheets/sheet{number}.xml"
        parts[f"xl/{target}"] = (
            f'<worksheet xmlns="{main}"><sheetData>{body}{extra}</sheetData>{after}</worksheet>'
        )
        listed += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
        related += f'<Relationship Id="r{number}" Type="{links}/worksheet" Target="{target}"/>'
    book = f'<Relationship Id="r" Type="{links}/officeDocument" Target="xl/workbook.xml"/>'
    parts["_rels/.rels"] = f'<Relationships xmlns="{package}">{book}</Relationships>'
    parts["xl/_rels/workbook.xml.rels"] = (
        f'<Relationships xmlns="{package}">{related}</Relationships>'
    )
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>{listed}</sheets></workbook>'
    )
    return _zipped(parts)


def ods_row(row, times=1, indent=0):
    cells = f'<table:table-cell table:number-columns-repeated="{indent}"/>' * bool(indent)
    for value in row:
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{value}</text:p>"
        cells += f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"
    rest = '<table:table-cell table:number-columns-repeated="1000"/>'
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}{rest}</table:table-row>'


def ods(rows, extra=""):
    """With the million empty rows that LibreOffice writes below a formatted table."""
    body = "".join(map(ods_row, rows)) + extra + ods_row([], 1_000_000)
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": content,
        }
    )
