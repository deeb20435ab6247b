"""What is refused, and that nothing else ever escapes the reader."""

import csv
import io
import random
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables import HEADER, ROWS, lines, ods, ods_row, read, saved, xlsx
from tutor.data.table.reading import read_table
from tutor.errors import TutorError
from tutor.i18n import LANGUAGES, set_language
from tutor.reports.reading import describe
from tutor.watching import watched

TABLE = [HEADER, *ROWS]


def far_cell(column, row):
    return xlsx(f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>', data=TABLE)


def archive(name, megabytes):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr(name, b" " * (megabytes << 20))
    return buffer.getvalue()


def wide(features, rows=210):
    return lines([[(r * c) % 7 + 0.5 for c in range(features)] + [r % 2] for r in range(rows)])


REFUSED = {
    "empty": (lambda: b"", "empty"),
    "only separators": (lambda: ",,\n,,\n", "empty"),
    "only a header": (lambda: lines([HEADER]), "fewer than two rows"),
    "one column": (lambda: "1\n2\n3\n", "one column"),
    "binary": (lambda: random.Random(0).randbytes(5000), "neither a text table"),
    "web page": (lambda: "<!DOCTYPE html>\n<p>1,2</p>\n<p>3,4</p>", "web page"),
    "json": (lambda: '[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
    "experiment": (lambda: 'model = "neuron"\n[data]\nname = "and"\n', ".toml"),
    "prose": (lambda: "".join(f"{'so on ' * (i % 9)}it goes\n" for i in range(40)), "not a table"),
    "zip": (lambda: archive("table.csv", 0), "zip archive"),
    "half a workbook": (lambda: xlsx(data=TABLE)[:300], "damaged"),
    "huge strings": (lambda: archive("xl/sharedStrings.xml", 101), "unpacked"),
    "cell far down": (lambda: far_cell("AD", 1_048_576), "row 1,048,576"),
    "cell far across": (lambda: far_cell("ALL", 60_000), "column 1,000"),
    "ods cell far off": (
        lambda: ods(TABLE, ods_row([], 60_000) + ods_row([1], 1, 999)),
        "column 1,000",
    ),
    "ods row repeated": (lambda: ods(TABLE, ods_row([1, 2, 3], 900_000)), "row 900,008"),
    "one long line": (lambda: "1," * 3_000_000, "too long"),
    "one long cell": (lambda: lines(TABLE) + "x" * 200_000, "too long"),
    "a row too many": (lambda: "x,y\n" + "5,0\n7,1\n" * 100_000 + "6,1\n", "200,000 rows"),
    "far too many rows": (lambda: "5,0\n7,1\n" * 150_000, "200,000 rows"),
    "a column too many": (lambda: wide(201), "200 feature columns"),
    "a column too many, and long": (lambda: wide(201, 600), "200 feature columns"),
    "far too many columns": (lambda: wide(500), "200 feature columns"),
    "too many words": (
        lambda: lines([f"a{r % 150}", f"b{r % 60}", r % 2] for r in range(900)),
        "210 columns",
    ),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_is_no_table_or_too_large_is_refused_with_its_cause(tmp_path, kind):
    content, words = REFUSED[kind]
    with pytest.raises(TutorError, match=words) as refusal:
        read(tmp_path, content())
    assert "table.csv" in str(refusal.value)


def test_a_file_over_50_megabytes_is_refused(tmp_path):
    path = saved(tmp_path, "")
    with path.open("wb") as file:
        file.truncate(50 * 1024 * 1024 + 1)
    with pytest.raises(TutorError, match="50 MB"):
        read_table(path)


def test_a_table_at_the_limits_is_read_and_its_progress_is_told(tmp_path):
    assert read(tmp_path, wide(200)).x.shape == (210, 200)
    numbered = lines(enumerate(wide(200, 600).split()))
    assert read(tmp_path, numbered).x.shape == (600, 200)
    shares = []
    with watched(shares.append):
        data = read(tmp_path, "Title\nx,y\n" + "5,0\n7,1\n" * 100_000)
    assert data.x.shape == (200_000, 1)
    assert shares == sorted(shares) and len(shares) > 20 and shares[-1] == 1


PIECES = [
    *",,;\t  \n\n\n\"'#%-.|",
    "\r",
    "\0",
    "，",
    "1",
    "0",
    "2.5",
    "1,200",
    "1e999",
    "NA",
    "是",
    "Total",
    "id",
]


def test_a_damaged_table_is_read_soundly_or_refused_in_words(tmp_path):
    rng, outcomes = random.Random(6), set()
    keys = {"header": [True, False], "transpose": [True], "decimal": [","], "label": [1, -2]}
    keys |= {"text": [1], "missing": [0], "positive": [1], "separator": ["space"], "ignore": [2]}
    for _ in range(1200):
        rows = rng.choice([TABLE, ROWS, TABLE[:3], [], [[i, "ab"[i % 2]] for i in range(5)]])
        text = list(lines(rows, rng.choice(",;\t ")))
        for _ in range(rng.choice([1, 3, 30])):
            at = rng.randint(0, len(text))
            text[at : at + rng.choice([0, 0, 1, 9])] = [rng.choice(PIECES)]
        content = "".join(text)
        if rng.random() < 0.1:
            content = bytearray(rng.choice([xlsx(data=rows), ods(rows)]))
            content[rng.randrange(len(content))] = rng.randrange(256)
        choices = {key: rng.choice(values) for key, values in keys.items() if rng.random() < 0.07}
        set_language(rng.choice(LANGUAGES))
        try:
            data = read(tmp_path, content, **choices)
        except TutorError as error:
            assert "table.csv" in str(error)
            outcomes.add(error.message.key)
        else:
            assert np.isfinite(data.x).all() and np.isfinite(data.y).all(), content
            assert data.x.shape == (len(data.y), len(data.columns)) and describe(data)
            outcomes.add("read")
    assert "read" in outcomes and len(outcomes) > 12


@settings(max_examples=150)
@given(st.data())
def test_any_table_written_by_the_csv_module_comes_back_exactly(tmp_path_factory, data):
    width, separator = data.draw(st.integers(1, 4)), data.draw(st.sampled_from(",;\t |"))
    number = st.floats(-1e9, 1e9).filter(lambda value: value % 1)
    x = data.draw(st.lists(st.tuples(*[number] * width), min_size=6, max_size=12))
    no, yes = data.draw(st.sampled_from([("0", "1"), ("a, b", "it's c; d"), ("否", "是")]))
    names = data.draw(st.sampled_from([[], ["a", "b c", "d,e", "密度", "f"]]))[: width + 1]
    text = io.StringIO()
    rows = [[*row, (no, yes)[index % 2]] for index, row in enumerate(x)]
    csv.writer(text, delimiter=separator).writerows([names] * bool(names) + rows)
    table = read(tmp_path_factory.mktemp("table"), text.getvalue())
    assert (table.x.tolist(), table.classes) == ([list(row) for row in x], (no, yes))
