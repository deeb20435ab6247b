"""Where results go, what happens when they cannot, and small files that ask for too much."""

import errno
import json
import os
import re
import subprocess
import sys

import pytest

from tests.driving import tutor
from tests.tables import saved
from tutor.training.labs import lab_names

PRINTING = ["trace xor", "train and --format json", "check --template", "list labs", "progress"]
PRINTING += ["worksheet separable --seed 1 --format latex", "lint xor"]


@pytest.mark.parametrize("command", PRINTING)
def test_output_writes_what_would_be_printed_as_utf8(command, tmp_path):
    arguments = [*command.split(), "--lang", "zh"]
    result = tutor(*arguments, "--output", tmp_path / "结果.txt")
    assert (result.status, result.out) == (0, "")
    assert (tmp_path / "结果.txt").read_bytes() == tutor(*arguments).out.encode()


def test_output_replaces_a_file_only_if_forced_and_only_with_a_whole_result(tmp_path):
    path = saved(tmp_path, "mine")
    assert "--force" in tutor("list", "labs", "--output", path).err
    assert tutor("trace", "no-such-lab", "--output", path, "--force").status == 2
    assert ([file.name for file in tmp_path.iterdir()], path.read_bytes()) == ([path.name], b"mine")
    tutor("list", "labs", "--format", "json", "--output", path, "--force")
    assert [lab["id"] for lab in json.loads(path.read_bytes())] == lab_names()


@pytest.mark.parametrize("name", ["no/such/folder.txt", "."])
def test_an_output_that_cannot_be_written_is_refused(name, tmp_path):
    assert tutor("list", "labs", "--output", tmp_path / name, "--force").status == 2


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="it needs /dev/full")
def test_a_full_disk_is_named():
    full = os.open("/dev/full", os.O_WRONLY)
    command = [sys.executable, "-m", "tutor", "train", "and"]
    result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    os.close(full)
    assert result.returncode == 2
    assert os.strerror(errno.ENOSPC) in result.stderr and "Exception" not in result.stderr


def test_a_reader_that_leaves_early_is_no_fault():
    command = [sys.executable, "-m", "tutor", "trace", "xor", "--steps", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_mistyped_choice_is_quoted_alone():
    assert (
        "“jsno” is not one of the choices. Did you mean “json”"
        in tutor("list", "labs", "--format", "jsno").err
    )


@pytest.mark.parametrize("lab", ["circle", "iris", "gaussian"])
def test_a_long_sum_in_latex_is_never_inside_a_fraction_which_cannot_break(lab):
    text = tutor("trace", lab, "--format", "latex").out
    for start in re.finditer(r"\\frac\{", text):
        depth, end = 1, start.end()
        while depth:
            depth, end = depth + {"{": 1, "}": -1}.get(text[end], 0), end + 1
        assert end - start.end() < 120  # about a line of the page


LARGE = 'model = "network"\ndata = { name = "circle", size = 200000 }\n'
WIDE = "layers = [{ units = 64 }, { units = 64 }, {}]\n"
WHOLE = 'events = [{ step = 1, set = { "train.batch" = "all" } }]'
RESEEDED = "".join(f'[[events]]\nstep = 1\nset."data.seed" = {n + 1}\n' for n in range(300))


@pytest.mark.parametrize(
    ("command", "text", "words"),
    [
        ("lab", LARGE + WIDE + 'train.batch = "all"', "at most 31,250 samples"),
        ("train", LARGE + WIDE + WHOLE, "events.0: train.batch"),
        ("trace --steps 2", LARGE + WHOLE, "2,000,000 terms"),
        ("train", LARGE + RESEEDED, "too many copies"),
    ],
    ids=["a batch", "a batch in an event", "a trace past an event", "many events"],
)
def test_a_small_file_that_asks_for_great_work_is_refused(command, text, words, tmp_path):
    result = tutor(*command.split(), saved(tmp_path, text, "small.toml"))
    assert (result.status, result.out) == (2, "")
    assert words in result.err
