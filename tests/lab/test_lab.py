import pytest

from tests.experiments import run_of
from tutor.data.builtin import DATASETS
from tutor.errors import TutorError
from tutor.i18n import t
from tutor.lab.points import PointEditor
from tutor.lab.session import Lab
from tutor.lab.settings import cycle, enter, settings_of
from tutor.training.causes import warning_signs
from tutor.training.labs import lab_names
from tutor.training.opening import open_run


def lab_of(name, **train):
    return Lab(open_run(name, {f"train.{key}": value for key, value in train.items()}))


def arrive(lab):
    while lab.playback:
        lab.tick(0.05)


def setting(lab, name):
    return next(each for each in settings_of(lab.run.setup) if each.name == name)


def test_the_next_mistake_of_and_is_its_second_sample():
    lab = lab_of("and")  # 0.3 × 1 − 0.1 ≥ 0, but the label is 0
    lab.until_mistake()
    assert (lab.run.step, lab.notice.key) == (2, "lab.at_mistake")


def test_a_stop_pauses_once_and_then_lets_the_learner_go_on():
    lab = lab_of("and")
    lab.run_to_end()
    assert (lab.run.step, lab.notice.stop.key) == (24, "stops.no_mistakes")
    lab.next_epoch()
    assert (lab.run.step, lab.notice) == (28, None)
    lab.until_mistake()
    assert lab.notice.key == "lab.no_mistake"


def test_loss_breakpoints_stop_at_the_first_step_that_meets_them():
    plain, losses = open_run("xor"), []
    for _ in range(400):
        losses.append(plain.rules.evaluator.loss(plain.parameters))
        plain.advance()
    lab = lab_of("xor")
    lab.until_loss_rises()
    arrive(lab)
    assert lab.run.step == next(k for k in range(1, 400) if losses[k] > losses[k - 1])
    lab.until_loss_below(0.03)
    arrive(lab)
    assert lab.run.step == next(k for k, loss in enumerate(losses) if loss < 0.03)


def test_play_keeps_to_the_chosen_speed():
    lab = lab_of("xor-cloud")
    lab.shift(1)  # 15 a second
    lab.play()
    for _ in range(40):
        lab.tick(0.05)
    assert 29 <= lab.run.step <= 31


def test_a_pinned_curve_outlives_a_restart_with_new_settings():
    lab = lab_of("xor")
    lab.goto(50)
    arrive(lab)
    lab.pin()
    lab.edit({"train.rate": 3})
    lab.restart()
    assert [(curve.kind, curve.steps[-1]) for curve in lab.curves()] == [
        ("train", 0),
        ("pinned", 50),
    ]
    assert lab.run.setup.train.rate == 3


def test_samples_are_added_moved_relabelled_and_deleted_and_it_all_rewinds():
    lab = lab_of("and")
    editor = PointEditor(lab)
    editor.add(0.50001, 0.25)
    editor.relabel(0)
    editor.held = 1
    editor.drop(2, 3)
    editor.delete(2)
    data = lab.run.setup.data
    assert (data.x.tolist(), data.y[:, 0].tolist()) == (
        [[0, 0], [2, 3], [1, 1], [0.5, 0.25]],
        [1, 0, 1, 0],
    )
    for _ in range(4):
        lab.back()
    assert lab.run.setup.data.x.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("name", ["and", "watermelon", "xor", "spiral", "iris", "sine"])
def test_any_dataset_can_follow_any_other(name):
    for dataset in DATASETS:
        lab = lab_of(name)
        lab.edit(setting(lab, "dataset").overrides(dataset))
        lab.step()
        assert (lab.run.step, lab.run.setup.experiment.data.name) == (1, dataset)


@pytest.mark.parametrize("name", lab_names())
def test_every_setting_is_explained_and_either_changes_or_says_why_not(name):
    for each in settings_of(open_run(name).setup):
        lab = lab_of(name)
        assert t(f"settings.about.{each.name.partition(':')[0]}")
        try:
            cycle(lab, each, 1 if each.neighbours(1) else -1)
        except TutorError as error:
            assert (each.name in ("model", "loss", "output", "input:x1"), lab.run.events) == (
                True,
                [],
            ), error
        else:
            assert setting(lab, each.name).value != each.value


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("train_rate", "-1", "> 0"),
        ("data_test", "0.95", "≤ 0.9"),
        ("hidden", "8 65", "1 to 64"),
        ("train_l2", "much", "Type numbers"),
    ],
)
def test_a_value_out_of_range_is_refused_with_the_range(name, text, words):
    lab = lab_of("moons")
    with pytest.raises(TutorError, match=words):
        enter(lab, setting(lab, name), text)


def notes_on(run):
    return [found.cause for found in warning_signs(run, Lab(run).curves())]


def test_notes_name_what_holds_a_run_back():
    x, y = [[1], [2]], [0, 1]
    assert "saturated" in notes_on(run_of("network", x, y, [{"weights": [[20]]}, {}]))
    assert "dead" in notes_on(
        run_of("network", x, y, [{"activation": "relu", "weights": [[-1]]}, {}])
    )
    assert "vanishing" in notes_on(run_of("network", x, y, [{"units": 3}] * 6 + [{}]))
    assert notes_on(open_run("watermelon", {"train.rate": 3})) == ["rate-high"]
    overfit = open_run("overfit")
    overfit.finish()
    assert "overfitting" in notes_on(overfit)


@pytest.mark.parametrize("name", ["xor", "xor-cloud", "watermelon", "moons", "iris", "and"])
def test_a_healthy_run_gets_no_note(name):
    run = open_run(name)
    run.advance(40)
    assert notes_on(run) == []
