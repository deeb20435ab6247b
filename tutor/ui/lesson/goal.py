"""The words and keys of a page that has a goal."""

from typing import Any

from tutor.course.page import GoalActivity
from tutor.i18n import t
from tutor.text.prose import hanging
from tutor.text.rows import Action, Row, Span
from tutor.ui.keys import Key
from tutor.ui.lesson.page import PageView

GoalView = PageView[GoalActivity[Any]]


def goal_text(view: GoalView, width: int) -> list[Row]:
    """Prose, then the task and its latest hint, or once it is done the closing words."""
    activity, rows = view.activity, [*view.opening(width), []]
    if activity.is_done:
        closing = activity.closing_words() or activity.words("task")
        return rows + view.marked(Span("✓ ", "good bold"), closing, width)
    task = view.words(activity.words("task"), width - 2, "bold")
    return [*rows, *hanging(Span("▶ ", "warn bold"), task), *view.hint(width)]


def goal_keys(view: GoalView, show_solution: Action) -> list[Key]:
    if view.activity.is_done or not view.activity.goal:
        return []
    return view.hint_keys() or [Key("h", t("lesson.show_me"), show_solution)]
