"""The label, the features and the questions."""

import os
import shlex

import pytest

from tests.driving import tutor
from tests.tables import HEADER, ROWS, X, Y, lines, read, saved, xlsx
from tutor.data.table.choices import TableQuestion
from tutor.data.table.reading import read_table
from tutor.errors import TutorError
from tutor.i18n import set_language
from tutor.reports.reading import describe

CLEAN = lines([HEADER, *ROWS])
WORDS = [["red", "big", "yes"], ["red", "small", "no"], ["blue", "big", "no"]] * 2


def labelled(labels):
    return lines([HEADER, *[[*x, label] for x, label in zip(X, labels, strict=True)]])


@pytest.mark.parametrize(
    ("no", "yes"),
    [("-1", "+1"), ("2", "10"), ("否", "是"), ("No", "Yes"), ("FALSE", "TRUE"), ("retake", "pass"),
     ("benign", "Malignant"), ("+", "-"), ("<=50K", ">50K"), ("none", "soft")],
)  # fmt: skip
def test_the_positive_class(tmp_path, no, yes):
    data = read(tmp_path, labelled([yes if y else no for y in Y]))
    assert (data.y[:, 0].tolist(), data.classes) == (Y, (no, yes.replace("+1", "1")))


def test_spellings_of_one_class_are_merged_and_the_report_says_so(tmp_path):
    data = read(tmp_path, labelled(["yes", "no", "YES", " No ", "no.", "yes", "no"]))
    assert (data.y[:, 0].tolist(), data.classes) == (Y, ("no", "yes"))
    assert "YES = yes" in " ".join(describe(data))


def test_a_column_given_as_text_keeps_its_letter_case(tmp_path):
    table = lines([["gene", "y"], *zip(["AA", "Aa", "aa"] * 2, Y, strict=False)])
    assert read(tmp_path, table, text="gene").columns == ("gene=AA", "gene=Aa", "gene=aa")


@pytest.mark.parametrize("given", [0, 0.0, "0"])
def test_the_positive_class_can_be_chosen(tmp_path, given):
    data = read(tmp_path, CLEAN, positive=given)
    assert (data.y[:, 0].tolist(), data.classes) == ([1 - y for y in Y], ("1", "0"))


def test_one_of_three_classes_can_be_set_against_the_rest(tmp_path):
    data = read(tmp_path, labelled("abcabca"), positive="B")
    assert (data.y[:, 0].tolist(), data.classes) == ([0, 1, 0, 0, 1, 0, 0], ("≠b", "b"))


@pytest.mark.parametrize(("count", "classes"), [(10, 10), (11, 0)])
def test_a_label_of_over_ten_numbers_is_a_measurement(tmp_path, count, classes):
    data = read(tmp_path, lines([[i * 0.3, i % count] for i in range(30)]))
    assert len(data.classes) == classes


@pytest.mark.parametrize("values", [[1.5, 2.5, 3.1, 4.7, 5.2, 6.0, 6.0], [2, 4, 6, 8, 10, 12, 15]])
def test_a_short_label_that_hardly_repeats_is_a_measurement(tmp_path, values):
    data = read(tmp_path, labelled(values))
    assert (data.classes, data.y[:, 0].tolist()) == ((), values)


@pytest.mark.parametrize("header", [[], [["colour", "size", "ripe"]]])
def test_a_table_of_words_is_one_hot_with_or_without_a_header(tmp_path, header):
    data = read(tmp_path, lines(header + WORDS))
    assert data.x.tolist() == [[0, 1, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]] * 2
    assert [name.partition("=")[2] for name in data.columns] == ["blue", "red", "big", "small"]


@pytest.mark.parametrize(
    "values",
    [
        ["2", "4", "5more"],
        ["1班", "2班", "3班"],
        ["Poor", "Good", "Average"],
        ["#f00", "#0f0", "red"],
    ],
)
def test_categories_are_not_taken_for_numbers_or_totals(tmp_path, values):
    data = read(
        tmp_path, lines([["kind", "x", "y"]] + [[values[i % 3], i / 7, i % 2] for i in range(9)])
    )
    assert data.x[:, :3].sum(axis=0).tolist() == [3, 3, 3]


@pytest.mark.parametrize("mark", ["", "NA", "?", "？", "n/a", "NaN", "null", "#DIV/0!", "-", " "])
@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize("row", [0, 3, 6])
def test_a_row_with_a_missing_cell_is_counted(tmp_path, mark, header, row):
    rows = [[mark, *cells[1:]] if index == row else cells for index, cells in enumerate(ROWS)]
    data = read(tmp_path, lines(header + rows))
    assert (data.x.tolist(), data.dropped_rows) == (X[:row] + X[row + 1 :], 1)


def test_a_number_can_be_named_as_missing(tmp_path):
    assert read(tmp_path, CLEAN.replace("950", "-999.0"), missing=-999).dropped_rows == 1


def test_losing_most_rows_is_the_first_thing_said(tmp_path):
    table = lines([HEADER, *ROWS[:3], *[[a, "?", y] for a, _, y in ROWS[3:]]])
    report = describe(read(tmp_path, table))
    assert report[0].startswith("WARNING") and "4 of its 7 rows" in report[0]
    assert "--set data.ignore=weight" in report[-1]


def test_a_count_of_the_rows_stays_if_it_is_the_only_feature(tmp_path):
    data = read(tmp_path, lines([["hours", "pass"], *enumerate(Y, 1)]))
    assert (data.x[:, 0].tolist(), data.ignored) == ([1, 2, 3, 4, 5, 6, 7], {})


@pytest.mark.parametrize("name", ["age", "paid", "body mass index", "acid"])
def test_whole_numbers_that_all_differ_are_not_an_id(tmp_path, name):
    table = lines([[name, *HEADER], *[[20 + 3 * i, *row] for i, row in enumerate(ROWS)]])
    assert read(tmp_path, table).columns[0] == name


def test_percent_in_the_name_keeps_the_numbers_as_written(tmp_path):
    assert read(tmp_path, "fat (%),y\n45%,1\n2.5%,0\n").x.tolist() == [[45], [2.5]]


def test_years_can_name_columns(tmp_path):
    rows = [[i / 7, i / 3, i / 9, "ab"[i % 2]] for i in range(6)]
    data = read(tmp_path, lines([[2021, 2022, 2023, "grew"], *rows]))
    assert (data.columns, len(data.x)) == (("2021", "2022", "2023"), 6)


def test_names_are_left_out_and_the_report_says_so(tmp_path):
    data = read(
        tmp_path, lines([["who", *HEADER], *[[n, *r] for n, r in zip(NAMES, ROWS, strict=True)]])
    )
    assert data.x.tolist() == X
    assert "Left out: who (names" in " ".join(describe(data))


def test_columns_of_one_name_stay_apart(tmp_path):
    assert read(tmp_path, lines([["x", "x", "y"], *ROWS])).columns == ("x", "x_2")


@pytest.mark.parametrize("features", [("weight",), "WEIGHT", 2, "2", "[weight]"])
def test_a_column_is_named_in_any_case_or_by_number(tmp_path, features):
    data = read(tmp_path, CLEAN, features=features)
    assert (data.columns, list(data.ignored)) == (("weight",), ["size"])


NAMES = ["Ann Lee", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
QUESTIONS = {
    "two labels": (
        lines([["is ripe", "size", "weight"], *[[y, *x] for *x, y in ROWS]]),
        ["is ripe (0, 1)", '--set "data.label=is ripe"'],
    ),
    "a label with an awkward name": (
        lines([["$ok?", "size", "weight"], *[[y, *x] for *x, y in ROWS]]),
        ["--set data.label=1"],
    ),
    "sideways": (lines(zip(HEADER, *ROWS, strict=True)), ["sideways", "data.transpose=true"]),
    "sideways with words": (
        lines(zip(HEADER, *[[*x, "ab"[y]] for *x, y in ROWS], strict=True)),
        ["sideways"],
    ),
    "sideways without names": (lines(zip(*ROWS, strict=True)), ["sideways"]),
    "sideways gate": ("x1,0,0,1,1\nx2,0,1,0,1\ny,0,1,1,0\n", ["sideways"]),
    "stray word": (CLEAN.replace("1430", "heavy"), ["row 4", "weight", "heavy"]),
    "stray word in the first row": (CLEAN.replace("1200", "heavy"), ["row 2", "heavy"]),
    "stray word in the last row": (CLEAN.replace("1650", "heavy"), ["row 8", "heavy"]),
    "stray word beside a class": (
        lines(
            [["age", "y"], ["old", "no"], *[[b, "ab"[y].replace("a", "no")] for _, b, y in ROWS]]
        ),
        ["row 2", "“age”", "“old”"],
    ),
    "stray letter": (CLEAN.replace("1430", "143O"), ["row 4", "143O"]),
    "spaces and tabs": (lines([f"{a} {b}\t{y}"] for a, b, y in ROWS), ["data.separator=space"]),
    "stray label": (labelled([1, 0, "x", 0, 0, 1, 0]), ["row 4", "ripe"]),
    "infinity": (CLEAN.replace("1430", "inf"), ["row 4", "inf"]),
    "classes in front": (
        lines([["Kind", "a", "b"], *[[1 + i % 3, i / 7, 700 + i * 9] for i in range(30)]]),
        ["Kind (1, 2, 3)", "--set data.label=Kind"],
    ),
    "y in front": (
        lines([["y", "x1", "x2"], *[[i / 3, i / 7, i * i] for i in range(12)]]),
        ["data.label=y"],
    ),
    "a feature's name last": (
        lines([["bought", "spent", "sex"], *[[i % 2, i / 7, "MF"[i % 3 > 0]] for i in range(12)]]),
        ["data.label=bought"],
    ),
    "few values": (labelled([1, 2, 3, 5, 5, 8, 8]), ["measurement", "data.task=values"]),
    "a class mistyped": (
        labelled(["yes", "no", "yse", "no", "no", "yes", "yes"]),
        ["row 4", "yse"],
    ),
    "a class far off": (labelled([1, 0, 11, 0, 0, 1, 1]), ["row 4", "“11”"]),
    "two rows": ("0.7,0.6,0.3,0.2,0.4,0.587\n0.1,0.3,0.2,0.5,0.9,0.429\n", ["sideways"]),
    "points that may be thousands": (
        "rent;ok\n800;0\n950;0\n1.200;1\n2.500;1\n",
        ["row 4", "1.200 is 1200", "data.decimal=,"],
    ),
    "points beside hundreds": ("rent,ok\n800,0\n950,0\n1.200,1\n2.500,1\n", ["1.200"]),
    "a unit on some cells": (
        CLEAN.replace("1430", "1.43kg"),
        ["row 4", "1.43kg", "data.units=same"],
    ),
    "letters that may be multiples": (CLEAN.replace("1430", "1.43K"), ["data.units=multiples"]),
    "two units": (
        lines([HEADER, *[[a, f"{b}{'kg' if a < 0 else 'g'}", y] for a, b, y in ROWS]]),
        ["1430kg"],
    ),
    "a long code": (
        lines([1_000_003 + i * 7919 % 5000, i % 5, i % 3, i % 2] for i in range(20)),
        ["col1", "code", "data.ignore=col1", "data.keep=col1"],
    ),
    "a named count": (
        lines([["hours", *HEADER], *[[i, *row] for i, row in enumerate(ROWS, 1)]]),
        ["hours (1, 2, 3)", "data.keep=hours"],
    ),
    "dates": (
        lines([["day", *HEADER], *[[f"2024-06-0{i + 1}", *r] for i, r in enumerate(ROWS)]]),
        ["day", "dates"],
    ),
    "one class": (
        lines([[*HEADER, "farm"], *[[*row, "east"] for row in ROWS]]),
        ["one class only", "east", "--set data.label=ripe"],
    ),
    "comma": ("a\ty\n1,200\t0\n3,450\t1\n7,125\t0\n", ["row 2", "1,200", "data.decimal=,"]),
    "header": (lines([["size", 2024, 2025], *ROWS]), ["row 1", "data.header=true"]),
    "numbers for names": (
        lines([[400, 450, 500, "kind"], *[[i / 7, i / 3, i / 9, "abc"[i % 3]] for i in range(18)]]),
        ["row 1", "data.header=true"],
    ),
    "sheets": (xlsx(May=[HEADER, *ROWS], June=[HEADER, *ROWS[:5]]), ["data.sheet=June"]),
}


@pytest.mark.parametrize("kind", QUESTIONS)
def test_a_question_names_its_cause_and_its_first_answer_settles_it(tmp_path, kind):
    content, words = QUESTIONS[kind]
    path = saved(tmp_path, content)
    asked = tutor("train", path)
    assert asked.status == 2 and all(word in asked.err for word in [path.name, *words]), asked.err
    answer = shlex.split(asked.err.split("\n")[1].strip().split("   ")[0])
    assert tutor("train", path, *answer, "--format", "json").json["data"]["rows"] > 2


def test_a_question_follows_the_language(tmp_path):
    with pytest.raises(TableQuestion) as asked:
        read(tmp_path, CLEAN.replace("1430", "heavy"))
    set_language("zh")
    assert "第4行" in str(asked.value) and "缺失值" in str(asked.value)


@pytest.mark.parametrize(
    ("content", "choices", "words"),
    [
        (CLEAN.replace("1430", "1,430"), {}, "row 4: this row has 4 cells"),
        (CLEAN.replace("-0.75", '"-0.75'), {}, "row 4: a quotation mark"),
        ("a,b,y\n0,5,1,25,1\n1,5,2,75,0\n2,5,3,5,1\n", {}, "decimal commas"),
        (labelled([1] * 7), {}, "one class only"),
        (CLEAN, {"label": "rip"}, "Did you mean “ripe”"),
        (CLEAN, {"label": 4}, "from 1 to 3"),
        (CLEAN, {"positive": 2}, "no class “2”"),
        (CLEAN, {"ignore": "size,weight"}, "no column is left"),
        (labelled("abababa"), {"task": "values"}, "holds words"),
        (xlsx(May=ROWS), {"sheet": "Mai"}, "no sheet"),
    ],
)
def test_a_fault_is_named(tmp_path, content, choices, words):
    with pytest.raises(TutorError, match=words):
        read(tmp_path, content, **choices)


def test_a_table_is_read_once_until_it_changes_and_is_never_written(tmp_path):
    path = saved(tmp_path, CLEAN)
    os.utime(path, (1, 1))
    assert read_table(path) is read_table(path)
    assert (path.stat().st_mtime, path.read_bytes()) == (1, CLEAN.encode())
    saved(tmp_path, CLEAN.replace("1200", "1300"))
    assert read_table(path).x[0, 1] == 1300


def test_names_lose_what_a_terminal_would_obey(tmp_path):
    data = read(tmp_path, lines([["\x1b[31m[/b]", "a\x07\u202eb", "{y}"], *ROWS]))
    assert (data.columns, data.label) == (("[/b]", "a b"), "{y}")
    assert "Label: {y}." in describe(data)[1]


@pytest.mark.parametrize(
    ("cells", "choices", "values"),
    [
        ("3500 9000 1.2万 10万", {}, [3500, 9000, 12_000, 100_000]),
        ("3500元 1.2万元 2千元 0.3亿元", {}, [3500, 12_000, 2000, 30_000_000]),
        ("800 900 1.2k 25k", {}, [800, 900, 1200, 25_000]),
        ("$800 $1.5K $2M $1B", {"units": "multiples"}, [800, 1500, 2e6, 1e9]),
        ("8 9 12cm 25cm", {"units": "same"}, [8, 9, 12, 25]),
        ("0 9km 12km 25km", {}, [0, 9, 12, 25]),
        ("800 950 1.200 2.500", {"decimal": ","}, [800, 950, 1200, 2500]),
        ("1.125 2 1.200 2.500", {}, [1.125, 2, 1.2, 2.5]),
    ],
)
def test_multiples_and_units_keep_a_numbers_size(tmp_path, cells, choices, values):
    table = lines([["sales", "hit"], *zip(cells.split(), [0, 0, 1, 1], strict=True)])
    assert read(tmp_path, table, **choices).x[:, 0].tolist() == values


def test_x1_is_a_feature_even_if_it_counts_the_rows(tmp_path):
    table = lines([["x1", "x2", "y"], *[[i, b, y] for i, (_, b, y) in enumerate(ROWS, 1)]])
    assert read(tmp_path, table).columns == ("x1", "x2")


def test_every_question_comes_in_one_round_and_their_answers_add_up(tmp_path):
    rows = [
        [
            i + 1,
            i % 2,
            f"traveller {chr(97 + i)}",
            f"2024-06-{i + 1:02}",
            20.5 + i,
            7.25 * i,
            "SCQ"[i % 3],
        ]
        for i in range(24)
    ]
    rows[5][4] = "old"
    path = saved(
        tmp_path, lines([["TripId", "Arrived", "Name", "Day", "Age", "Fare", "Port"], *rows])
    )
    asked = tutor("train", path).err
    answers = ["data.label=Arrived", "data.ignore=Age", "data.ignore=Day"]
    assert all(f"--set {answer} " in asked for answer in answers), asked
    options = [part for answer in answers for part in ("--set", answer)]
    data = tutor("train", path, *options, "--format", "json").json["data"]
    assert (data["features"], data["ignored"]) == (
        ["Fare", "Port"],
        ["TripId", "Name", "Day", "Age"],
    )


@pytest.mark.parametrize("in_front", [True, False])
@pytest.mark.parametrize("label", [[], ["--set", "data.label=3"]])
def test_a_label_in_several_columns_is_offered_as_one(tmp_path, in_front, label):
    rows = [([int(n % 3 == k) for k in range(3)], [n * 0.37 % 2, n / 7]) for n in range(21)]
    path = saved(tmp_path, lines(flags + x if in_front else x + flags for flags, x in rows))
    setting = "data.label=1,2,3" if in_front else "data.label=3,4,5"
    assert f"--set {setting} " in tutor("train", path, *label).err
    data = tutor("train", path, "--set", setting, "--format", "json").json["data"]
    assert (len(data["classes"]), len(data["features"])) == (3, 2)


def test_a_copy_of_the_label_is_pointed_out(tmp_path):
    rows = [[n / 7, n % 3 + 5, "abc"[n % 3]] for n in range(18)]
    assert (
        "--set data.ignore=code"
        in describe(read(tmp_path, lines([["x", "code", "kind"], *rows])))[0]
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("x,y\n1,录取\n2,未录取\n3,录取\n", "gbk"), ("Temp °C,rain\n10,1\n12,0\n9,1\n", "cp1252")],
)
def test_the_report_names_the_encoding_and_a_key_settles_it(tmp_path, text, encoding):
    guessed = read(tmp_path, text.encode(encoding))
    assert f"read as {guessed.encoding.upper()}" in " ".join(describe(guessed))
    assert f"--set data.encoding={encoding}" in " ".join(describe(guessed))
    data, clean = read(tmp_path, text.encode(encoding), encoding=encoding), read(tmp_path, text)
    assert (data.columns, data.classes) == (clean.columns, clean.classes)


@pytest.mark.parametrize("encoding", ["gbk", "GB2312", "latin-1", "windows-1252", "UTF8", "big5"])
def test_plain_text_is_the_same_in_any_named_encoding(tmp_path, encoding):
    assert read(tmp_path, CLEAN, encoding=encoding).x.tolist() == X


@pytest.mark.parametrize("encoding", ["ascii", "rot13", "no such"])
def test_an_encoding_that_does_not_fit_is_refused(tmp_path, encoding):
    with pytest.raises(TutorError, match="not text in the encoding"):
        read(tmp_path, CLEAN.replace("size", "größe"), encoding=encoding)
