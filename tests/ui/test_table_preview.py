import random
from threading import Event

from tests.driving import learner, on_screen
from tests.tables import HEADER, ROWS, Y, lines, saved
from tutor.lab import preview as control
from tutor.ui.lab.pane import LabPane
from tutor.ui.screens.picker import PickerScreen
from tutor.ui.screens.table import TableScreen
from tutor.watching import report

CLEAN = lines([HEADER, *ROWS])


def previewing(folder, content):
    path = str(saved(folder, content))
    return learner(lambda app: TableScreen(app, path))


def data_in_lab(me):
    assert isinstance(me.pane, LabPane)
    return me.pane.lab.run.setup.samples.data


@on_screen
async def test_the_lab_opens_on_the_features_and_class_that_were_chosen(tmp_path):
    async with previewing(tmp_path, CLEAN) as me:
        await me.settle()
        assert "7 rows with 2 features" in me.text and "positive class is 1" in me.text
        await me.press("space", "p")
        assert "--set data.ignore=size" in me.text
        await me.press("enter")
        data = data_in_lab(me)
        assert (data.columns, data.y[:, 0].tolist()) == (("weight",), [1 - y for y in Y])


@on_screen
async def test_a_question_is_answered_by_a_click_and_undone_by_a_key(tmp_path):
    async with previewing(tmp_path, lines([HEADER[::-1], *[row[::-1] for row in ROWS]])) as me:
        await me.press("enter")
        assert "may not be the label" in me.text
        await me.pilot.click(offset=(6, 4))  # the first answer
        await me.settle()
        assert "Label: ripe" in me.text
        await me.press("u")
        assert "may not be the label" in me.text
        await me.press("down", "y", "t", "enter")
        assert (data_in_lab(me).label, len(data_in_lab(me).classes)) == ("weight", 7)


@on_screen
async def test_an_id_can_be_taken_back_and_numbers_made_categories(tmp_path):
    table = lines([["id", "deck", "y"], *[[i, i % 3, y] for i, y in enumerate(Y)]])
    async with previewing(tmp_path, table) as me:
        await me.press("space", "down", "t", "enter")
        assert data_in_lab(me).columns == ("id", "deck=0", "deck=1", "deck=2")


@on_screen
async def test_each_of_three_classes_is_positive_in_turn(tmp_path):
    async with previewing(tmp_path, lines([[i / 7, "abc"[i % 3]] for i in range(9)])) as me:
        for words in ("class is a", "class is b", "class is c", "with 3 classes"):
            await me.press("p")
            assert words in me.text


@on_screen
async def test_a_corrected_file_is_read_again_and_names_stay_text(tmp_path):
    table = lines([["[/b]", "[red]x", "y"], *ROWS])
    async with previewing(tmp_path, table.replace("1430", "[/]")) as me:
        await me.settle()
        assert "Row 4" in me.text and "“[/]”" in me.text
        saved(tmp_path, table)
        await me.press("r", "l")
        assert "2个属性：[/b]、[red]x" in me.text


@on_screen
async def test_a_slow_table_shows_its_progress(tmp_path, monkeypatch):
    may_finish, real = Event(), control.table_columns

    def slowly(*arguments):
        report(0.4)
        may_finish.wait(20)
        return real(*arguments)

    monkeypatch.setattr(control, "table_columns", slowly)
    name = str(saved(tmp_path, CLEAN))
    async with learner(lambda app: TableScreen(app, name), waits=False) as me:
        assert "40%" in me.text and "esc cancel" in me.text
        may_finish.set()
        me.waits = True
        await me.settle()
        assert "7 rows" in me.text


@on_screen
async def test_the_picker_walks_folders_and_opens_a_table(tmp_path):
    (folder := tmp_path / "my data").mkdir()
    for name in ("week10.csv", "week2.CSV", "photo.png", "~$week2.xlsx"):
        saved(folder, CLEAN, name)
    async with learner(lambda app: PickerScreen(app, tmp_path)) as me:
        await me.press("t")
        await me.type("my\\ data ")
        assert "photo" not in me.text and "~$" not in me.text
        assert me.text.index("week2") < me.text.index("week10")
        await me.press("left", "enter", "enter")
        assert "week2.CSV" in me.text and "7 rows" in me.text
        await me.press("escape", "a")
        assert "photo.png" in me.text


@on_screen
async def test_the_picker_opens_an_experiment_or_says_what_is_wrong(tmp_path):
    saved(tmp_path, "model = “neuron”\n", "bad.toml")
    good = saved(tmp_path, 'model = "perceptron"\n[data]\nname = "or"\n', "good.toml")
    async with learner(lambda app: PickerScreen(app, tmp_path)) as me:
        await me.press("t")
        await me.type("bad.toml")
        assert "U+201C" in me.text
        await me.type(f'"{good}"')
        assert data_in_lab(me).y[:, 0].tolist() == [0, 1, 1, 1]


@on_screen
async def test_no_run_of_keys_breaks_the_preview(tmp_path):
    rng = random.Random(1)
    table = lines(
        [
            ["id", "a,b", "kind", 7, "y"],
            *[[i, *r[:1], "ab"[i % 2], *r[1:]] for i, r in enumerate(ROWS)],
        ],
        ";",
    )
    async with previewing(tmp_path, table.replace("950", "?")) as me:
        seen = set()
        for _ in range(250):
            await me.press(rng.choice([*"yptuuuhx12", "space", "down", "down", "up"]))
            seen.add(me.text.split("\n")[1])
        assert "How it was read" in "".join(seen) and "to settle" in "".join(seen)
