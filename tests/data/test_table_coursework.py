"""Forms of table that courses, books and their tools hand out, and long tables in one format."""

import numpy as np
import pytest

from tests.tables import HEADER, ROWS, X, lines, read
from tutor.data.table.choices import TableQuestion
from tutor.watching import watched

LONG = [[n * 37 + 1001, n % 2] for n in range(600)]


@pytest.mark.parametrize("comment", ["# name: fruit\n# type: matrix\n# rows: 7\n", "% my data\n"])
def test_a_comment_with_a_word_for_each_column_is_not_a_header(tmp_path, comment):
    data = read(tmp_path, comment + lines(ROWS, " "))
    assert (data.columns, data.x.tolist()) == (("col1", "col2"), X)


def test_a_hash_above_row_numbers_names_them(tmp_path):
    rows = [["#", *HEADER], *([n, *row] for n, row in enumerate(ROWS, 1))]
    data = read(tmp_path, lines(rows, " "))
    assert (data.columns, data.x.tolist()) == (("size", "weight"), X)


def test_a_line_of_sizes_and_class_names_is_not_a_header(tmp_path):
    rows = [[n + 0.5, 2.5, 9.5 - n, 0.25 * n, n % 3] for n in range(9)]
    data = read(tmp_path, "9,4,ash,elm,oak\n" + lines(rows))
    assert (data.label, data.x.shape) == ("col5", (9, 4))


def test_spaces_between_features_and_a_tab_before_the_label(tmp_path):
    data = read(tmp_path, lines([f"{n}.5 -0.{n}5\t{n % 2}"] for n in range(8)))
    assert data.x.tolist() == [[n + 0.5, float(f"-0.{n}5")] for n in range(8)]


def test_the_numbers_above_joined_frames_are_not_taken_for_a_sample(tmp_path):
    table = "0,1,0\n" + lines([n + 0.5, 0.25 - n, n % 2] for n in range(20))
    with pytest.raises(TableQuestion, match=r"data\.header=true"):
        read(tmp_path, table)
    assert len(read(tmp_path, table, header=True).x) == 20


@pytest.mark.parametrize(
    ("words", "choices", "dropped"),
    [("青绿 乌黑 -", {}, 4), ("+ ++ -", {}, 0), ("x x -", {}, 0), ("a b -", {"text": 1}, 0)],
)
def test_a_dash_is_missing_among_words_but_not_among_signs(tmp_path, words, choices, dropped):
    rows = [[word, n % 2] for n, word in enumerate(words.split() * 4)]
    assert read(tmp_path, lines([["look", "y"], *rows]), **choices).dropped_rows == dropped


@pytest.mark.parametrize(
    ("write", "divisor"),
    [
        (lambda n: f"{n / 10}%", 1000),
        (lambda n: f"${n / 4:,.2f}", 4),
        (lambda n: f"{n / 4:_.2f} €".replace(".", ",").replace("_", "."), 4),
        (lambda n: f"{n:,}".replace(",", "\xa0"), 1),
        (lambda n: f"−{n} nm", -1),
        (lambda n: f"({n})", -1),
    ],
)
def test_a_long_column_in_one_format_is_read_exactly(tmp_path, write, divisor):
    rows = [["x", "y"], *([write(n), y] for n, y in LONG), ["NA", 0]]
    data = read(tmp_path, lines(rows, ";"))
    assert data.x[:, 0].tolist() == [n / divisor for n, _ in LONG] and data.dropped_rows == 1


def test_a_long_column_is_questioned_like_a_short_one(tmp_path):
    table = lines([["x", "y"], *([f"{n:,}", y] for n, y in LONG)], "\t")
    with pytest.raises(TableQuestion, match=r"data\.decimal"):
        read(tmp_path, table)
    assert np.array_equal(read(tmp_path, table, decimal=".").x[:, 0], [n for n, _ in LONG])
    with pytest.raises(TableQuestion, match="row 602"):
        read(tmp_path, table + "lost\t1\n", decimal=".")


def test_a_percentage_can_be_named_as_missing_in_a_long_column(tmp_path):
    table = lines([["x", "y"], *([f"{n}%", y] for n, y in LONG), ["-999%", 0]])
    data = read(tmp_path, table, missing="-999%")
    assert data.dropped_rows == 1


def test_too_many_words_are_refused_before_the_whole_file_is_read(tmp_path):
    table = lines([f"{'a' * 30}{n % 150}", f"{'b' * 30}{n % 61}", n % 2] for n in range(35_000))
    shares = []
    with watched(shares.append), pytest.raises(TableQuestion, match="211 columns"):
        read(tmp_path, table)
    assert not shares
    assert read(tmp_path, table, ignore=1).x.shape == (35_000, 61)


def test_only_a_comment_directly_above_the_samples_can_name_them(tmp_path):
    table = "% by length, by weight, by eye\n@relation r\n@data\n" + lines(ROWS)
    data = read(tmp_path, table)
    assert (data.columns, data.x.tolist()) == (("col1", "col2"), X)


def test_a_separator_inside_cells_does_not_outweigh_the_true_one(tmp_path):
    rows = [["|".join(["red", "big", "ripe"][: 1 + n % 3]), n / 4, n % 2] for n in range(12)]
    assert read(tmp_path, lines([["tags", "size", "y"], *rows])).sources == ("tags", "size")
