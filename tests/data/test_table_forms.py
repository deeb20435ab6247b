"""However it was saved, the same table gives the same numbers."""

from pathlib import Path

import pytest

from tests.tables import HEADER, ROWS, X, Y, lines, ods, read, xlsx

CLEAN = lines([HEADER, *ROWS])
TOTAL = [sum(column) for column in zip(*ROWS, strict=True)]


def each(change, header=HEADER, separator=","):
    return lines([header] * bool(header) + [change(i, *r) for i, r in enumerate(ROWS)], separator)


def comma(number):
    return str(number).replace(".", ",")


NAMED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "misread bom": "ï»¿" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "csv.writer on Windows": CLEAN.replace("\n", "\r\r\n"),
    "ctrl+z": CLEAN + "\x1a",
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("\t950", "\t\t950"),
    "semicolons": CLEAN.replace(",", ";"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "full-width commas": CLEAN.replace(",", "，"),
    "some full-width commas": CLEAN.replace(",", "，", 3),
    "comma and space": CLEAN.replace(",", ", "),
    "spaces round commas": CLEAN.replace(",", " , "),
    "aligned": each(lambda i, a, b, y: [f"{a:8}", f"{b:6}", f"{y:3} "], separator=" "),
    "one decimal comma": CLEAN.replace(",", ";").replace("1.25", "1,25"),
    "aligned with a tab": lines([["size weight ripe"], *[[f"{a}  {b}\t{y}"] for a, b, y in ROWS]]),
    "enumeration commas": CLEAN.replace(",", "、"),
    "long preface": "A line about the data, and more of it\n" * 12 + "\n" + CLEAN,
    "captions below": CLEAN + "\ncounted,7,\nSource:,market,2024\n",
    "mean named at its side": lines(
        [[*HEADER, ""], *[[*r, ""] for r in ROWS], [1.2, 1330, 0.4, "mean"]]
    ),
    "figures at the side": each(
        lambda i, *r: [*r, "", *(["sd", 4] if i < 2 else ["", ""])], [*HEADER, "", "what", "value"]
    ),
    "days numbered": each(lambda i, *row: [f"D{i + 1}", *row], ["Day", *HEADER]),
    "ideographic spaces": CLEAN.replace(",", "\u3000"),
    "markdown": lines([["", *r, ""] for r in [HEADER, ["---"] * 3, *ROWS]], " | "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "quoted": lines([[f'"{cell}"' for cell in row] for row in [HEADER, *ROWS]]),
    "rows quoted whole": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "single quotes": lines([[f"'{cell}'" for cell in row] for row in [HEADER, *ROWS]]),
    "trailing separators": CLEAN.replace("\n", ",,\n") + ",,,,\n,,,,\n",
    "trailing separators under the header": each(lambda i, *row: [*row, ""]),
    "empty columns": each(lambda i, a, b, y: ["", a, "", b, y], ["", "size", "", "weight", "ripe"]),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n  \n"),
    "title": "Melons of 2024, by size\n\n" + CLEAN,
    "title with as many cells": "Melons, by size, 2024\n" + CLEAN,
    "padded title": "Melons,,\n,,\n" + CLEAN,
    "sentence above spaces": "Melons that were picked in the autumn\n" + CLEAN.replace(",", " "),
    "metadata": "Rows,7\nYear,2024\n\n" + CLEAN,
    "comments": "# a, b, c\n" + CLEAN.replace("2.5,", "# checked, twice\n2.5,") + "# end\n",
    "numpy header": "# " + CLEAN,
    "numpy header with spaces": "# " + CLEAN.replace(",", " "),
    "units row": lines([HEADER, ["(cm)", "g", ""], *ROWS]),
    "groups above": lines([["Measured", "", "Judged"], HEADER, *ROWS]),
    "merged header": lines([["Measured", "", "ripe"], ["size", "weight", ""], *ROWS]),
    "header again": lines([HEADER, *ROWS[:4], HEADER, *ROWS[4:]]),
    "total": CLEAN + lines([["Total", *TOTAL[1:]]]),
    "total with no word": CLEAN + lines([TOTAL]),
    "total and mean under ids": each(lambda i, *row: [i + 1, *row], ["编号", *HEADER])
    + lines([["合计", *TOTAL], ["平均值", 1.2, 1330, 0.43]]),
    "footnotes": CLEAN + "\nSource: the market, June\nAll weights in grams\n",
    "note at the side": each(lambda i, *row: [*row, "", "check" * (i == 2)], [*HEADER, "", ""]),
    "remarks": each(lambda i, *row: [*row, "大，甜" * (i == 2)], [*HEADER, "备注"]),
    "remarks left off": each(lambda i, *row: [*row] + ["soft"] * (i == 2), [*HEADER, "Notes"]),
    "remark of two lines": each(lambda i, *r: [*r, '"a,\nb"' * (i == 2)], [*HEADER, "Notes"]),
    "decimal commas": each(lambda i, a, b, y: [comma(a), b, y], separator=";"),
    "quoted decimal commas": each(lambda i, a, b, y: [f'"{comma(a)}"', b, y]),
    "thousands": each(lambda i, a, b, y: [a, f'"{b:,}"', y]),
    "thousands between tabs": each(lambda i, a, b, y: [a, f"{b:,}", y], separator="\t"),
    "thousands points": each(
        lambda i, a, b, y: [comma(a), f"{b:,}".replace(",", "."), y], separator=";"
    ),
    "thousands spaces": each(
        lambda i, a, b, y: [comma(a), f"{b:,}".replace(",", "\xa0"), y], separator=";"
    ),
    "percent": each(lambda i, a, b, y: [f"{a * 100:g}%", b, y]),
    "money and units": each(lambda i, a, b, y: [f"{a} cm", f'"${b:,.2f}"', y]),
    "exponents": each(lambda i, *row: [f"{value:.18e}" for value in row]),
    "true minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-0.75", "(0.75)"),
    "full-width digits": CLEAN.replace("1.25", "１．２５"),
    "row numbers": each(lambda i, *row: [i + 1, *row], ["n", *HEADER]),
    "pandas index": each(lambda i, *row: [i, *row], ["", *HEADER]),
    "shuffled pandas index": each(lambda i, *row: [i * 37 % 101, *row], ["", *HEADER]),
    "pandas index twice": each(lambda i, *row: [i, i + 40, *row], ["", "Unnamed: 0", *HEADER]),
    "named id": each(lambda i, *row: [f"LP{i * 7}", *row], ["Loan_ID", *HEADER]),
    "id at the end": each(lambda i, *row: [*row, 900 - i], [*HEADER, "CustomerId"]),
    "write.table": each(lambda i, *r: [f'"{i + 1}"', *r], [f'"{n}"' for n in HEADER], " "),
    "write.table with names": each(lambda i, *r: [f'"Fiat {"ABCDEFG"[i]}"', *r], HEADER, "\t"),
    "write.csv": each(lambda i, *r: [f'"{i * 2 + 3}"', *r], [f'"{n}"' for n in ["", *HEADER]]),
    "printed data frame": each(lambda i, *r: [i, *r], ["", *HEADER], "   "),
    "xlsx": xlsx(data=[HEADER, *ROWS]),
    "xlsx with numbers as text": xlsx(data=[HEADER, *[list(map(str, row)) for row in ROWS]]),
    "xlsx report": xlsx(
        about=[["Made in June"], ["by the market"]],
        data=[[], ["", "Melons"], ["", "Year", 2024], [], ["", *HEADER]]
        + [["", *row] for row in ROWS]
        + [["Total", *TOTAL], [], ["", "Weights are in grams"]],
        spare=[],
    ),
    "xlsx formatted far down": xlsx(
        '<row r="999999"><c r="XFD999999" s="0"/></row>', a=[HEADER, *ROWS]
    ),
    "xls": Path(__file__).with_name("melons.xls").read_bytes(),
    "ods": ods([HEADER, *ROWS]),
}
UNNAMED = {
    "commas": lines(ROWS),
    "bom": lines(ROWS).encode("utf-8-sig"),
    "decimal commas": each(lambda i, a, b, y: [comma(a), b, y], None, ";"),
    "spaces": lines(ROWS, "  "),
    "ids": each(lambda i, *row: [i, *row], None),
    "title": "Melons\n" + lines(ROWS),
    "title above spaces": "Melons of the autumn of 2024\n" + lines(ROWS, " "),
    "comments": "% a, b\n% made, by, hand\n\n" + lines(ROWS),
    "arff": "@relation melons\n@attribute a real\n@attribute y {0,1}\n@data\n" + lines(ROWS),
    "pandas numbers the columns": lines([[0, 1, 2], *ROWS]),
    "pandas numbers both": each(lambda i, *row: [i, *row], ["", 0, 1, 2]),
    "xlsx": xlsx(data=ROWS),
}


@pytest.mark.parametrize("form", NAMED)
def test_a_table_with_a_header_reads_the_same_in_every_form(tmp_path, form):
    data = read(tmp_path, NAMED[form])
    assert (data.x.tolist(), data.y[:, 0].tolist(), data.dropped_rows) == (X, Y, 0)
    assert [*data.columns, data.label, *data.classes] == [*HEADER, "0", "1"]


@pytest.mark.parametrize("form", UNNAMED)
def test_a_table_without_names_keeps_its_first_sample(tmp_path, form):
    data = read(tmp_path, UNNAMED[form])
    assert (data.x.tolist(), data.y[:, 0].tolist(), data.dropped_rows) == (X, Y, 0)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["密度", "含糖率", "好瓜"]),
        ("utf-8", ["密度", "含糖率", "好瓜"]),
        ("utf-16", ["密度", "含糖率", "好瓜"]),
        ("utf-8", ["θ₂", "∂E/∂w", "ŷ"]),
        ("cp1252", ["Größe", "Température", "mûr"]),
    ],
)
def test_names_survive_their_encoding(tmp_path, encoding, names):
    data = read(tmp_path, lines([names, *ROWS]).encode(encoding))
    assert [*data.columns, data.label] == names


def test_a_table_that_lies_sideways_can_be_turned(tmp_path):
    data = read(tmp_path, lines(zip(HEADER, *ROWS, strict=True)), transpose=True)
    assert (data.x.tolist(), data.y[:, 0].tolist(), data.label) == (X, Y, "ripe")


def test_a_label_merged_down_its_rows_holds_for_each(tmp_path):
    rows = [["", *x, {0: "a", 3: "b"}.get(i, "")] for i, x in enumerate(X)]
    merges = '<mergeCells><mergeCell ref="D3:D5"/><mergeCell ref="D6:D9"/></mergeCells>'
    data = read(tmp_path, xlsx(after=merges, data=[[], ["", *HEADER], *rows]))
    assert (data.x.tolist(), data.y[:, 0].tolist()) == (X, [0, 0, 0, 1, 1, 1, 1])
