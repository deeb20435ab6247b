"""The lab's settings, and saving it as an experiment file."""

from functools import partial
from typing import Any

from tutor.i18n import Message, t, topic
from tutor.lab.session import Lab
from tutor.lab.settings import Setting, cycle, enter, settings_of
from tutor.plots.boundary import data_plot
from tutor.plots.plot import Frame
from tutor.text.rows import Action, Row, Span, beside, box, pad, wrap
from tutor.training import saving
from tutor.training.samples import INPUTS
from tutor.ui.app import TutorApp
from tutor.ui.lab.saving import ask_to_save
from tutor.ui.pane import Key, Pane
from tutor.ui.widgets.bars import title_bar
from tutor.ui.widgets.scroller import Chooser

LIST_WIDTH, NAME_WIDTH, ABOUT_HEIGHT = 44, 22, 8


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return t("settings.on" if value else "settings.off")
    if value in topic("settings")["value"]:
        return t(f"settings.value.{value}")
    return f"{value:g}" if isinstance(value, float) else str(value)


class SettingsPane(Pane):
    def __init__(self, app: TutorApp, lab: Lab) -> None:
        super().__init__(app)
        self.lab, self.chooser, self.frame = lab, Chooser(), Frame()
        self.group = "training"
        self.files: dict[str, Action] = {
            "save_setup": partial(ask_to_save, app, lab, saving.setup_of),
            "save_weights": partial(ask_to_save, app, lab, saving.trained),
            "open_file": self._pick_file,
        }

    def _groups(self) -> list[str]:
        return [
            *dict.fromkeys(setting.group for setting in settings_of(self.lab.run.setup)),
            "file",
        ]

    def _items(self) -> list[Setting | str]:
        settings = [each for each in settings_of(self.lab.run.setup) if each.group == self.group]
        return [*settings] or [*self.files]

    def _chosen(self) -> Setting | str:
        items = self._items()
        return items[min(self.chooser.chosen, len(items) - 1)]

    def draw(self, width: int, height: int) -> list[Row]:
        run, items = self.lab.run, self._items()
        rows = self.chooser.view(
            len(items), lambda i: self._row(items[i], i), LIST_WIDTH - 2, height - 4, self._enter
        )
        tabs: Row = []
        for group in self._groups():
            words, is_here = t(f"settings.group.{group}"), group == self.group
            tabs.append(
                Span(
                    f"[{words}]" if is_here else f" {words} ",
                    "bold" if is_here else "dim",
                    partial(self._show, group),
                )
            )
        listing = box(
            [[Span(" "), *tabs], *rows], LIST_WIDTH, height - 1, "", self.chooser.footer()
        )
        side, chosen = width - LIST_WIDTH, self._chosen()
        name = chosen if isinstance(chosen, str) else chosen.name.partition(":")[0]
        about = [[Span(" "), *row] for row in wrap(t(f"settings.about.{name}"), side - 4)]
        top = box(
            about,
            side,
            max(ABOUT_HEIGHT, len(about) + 2),
            _name(chosen),
            "" if isinstance(chosen, str) else chosen.key,
        )
        picture, _ = self.frame.draw(
            run.setup.sizes,
            lambda w, h: data_plot(run.setup, run.parameters, w, h),
            side,
            height - 1 - len(top),
        )
        return [
            title_bar(t("settings.title"), t("settings.from_step", step=run.step), width),
            *beside(listing, top + picture),
        ]

    def _row(self, item: Setting | str, index: int) -> Row:
        if isinstance(item, str):
            return [Span(_name(item))]

        def turn(by: int) -> None:
            self.chooser.choose(index)
            self._cycle(by)

        def arrow(text: str, by: int) -> Span:
            return Span(text, "accent", partial(turn, by))

        value = Span(pad(_shown(item.value), LIST_WIDTH - NAME_WIDTH - 8), "bold")
        return [Span(pad(_name(item), NAME_WIDTH - 1)), arrow("‹ ", -1), value, arrow(" ›", 1)]

    def keys(self) -> list[Key]:
        chosen, keys = self._chosen(), self.chooser.keys()
        if isinstance(chosen, Setting):
            keys += [
                Key("left", t("settings.change"), partial(self._cycle, -1)),
                Key("right", t("settings.change"), partial(self._cycle, 1)),
            ]
        is_typed = isinstance(chosen, Setting) and chosen.typed
        return [
            *keys,
            Key(
                "enter space",
                t("settings.type" if is_typed else "keys.ok"),
                self._enter,
                is_typed or isinstance(chosen, str),
            ),
            Key("tab", t("settings.next_group"), partial(self._next_group, 1)),
            Key("shift+tab", t("settings.next_group"), partial(self._next_group, -1), shown=False),
            Key("s", t("keys.back"), self.app.close, shown=False),
        ]

    def _show(self, group: str) -> None:
        self.group, self.chooser = group, Chooser()

    def _next_group(self, by: int) -> None:
        groups = self._groups()
        self._show(groups[(groups.index(self.group) + by) % len(groups)])

    def _cycle(self, by: int) -> None:
        if isinstance(chosen := self._chosen(), Setting):
            cycle(self.lab, chosen, by)
            if chosen.name in ("dataset", "model"):
                self.lab.title = Message("settings.playground")

    def _enter(self) -> None:
        chosen = self._chosen()
        if isinstance(chosen, str):
            self.files[chosen]()
        elif chosen.typed:
            self.app.ask(_name(chosen), partial(enter, self.lab, chosen), str(chosen.value))
        else:
            self._cycle(1)

    def _pick_file(self) -> None:
        from tutor.ui.screens.picker import PickerPane

        self.app.replace(PickerPane(self.app))


def _name(item: Setting | str) -> str:
    name, _, feature = (item if isinstance(item, str) else item.name).partition(":")
    return INPUTS[feature][0] if feature else t(f"settings.name.{name}")
