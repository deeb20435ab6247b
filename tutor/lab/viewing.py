"""How the learner is looking at a lab: which picture, along which axes, and how much of a step."""

from tutor.lab.session import Lab
from tutor.plots.boundary import telling_axes
from tutor.plots.pictures import views_of
from tutor.plots.plane import Axes
from tutor.worked.names import PHASE_OF, Name, Role

MOST_REVEALED = 40  # lines; a longer step is shown whole


class Viewing:
    def __init__(self, lab: Lab, view: str, will_reveal: bool = False) -> None:
        """With `will_reveal`, the first step is uncovered a line at a time."""
        self.lab, self.view, self.will_reveal = lab, view, will_reveal
        self.revealed: int | None = None
        """While a step is being uncovered, how many lines show."""
        self.axes: Axes = telling_axes(lab.run.setup)
        self.surface: list[Name] = []
        """The two parameters along which the loss surface is drawn."""
        self._columns, self._sizes = lab.run.setup.data.columns, lab.run.setup.sizes
        self.follow_setup()

    def follow_setup(self) -> None:
        """Drop the choices that a change of model or data has made meaningless."""
        setup = self.lab.run.setup
        if self.view not in views_of(setup):
            self.view = "boundary"
        if setup.data.columns != self._columns:
            self.axes, self._columns = telling_axes(setup), setup.data.columns
        if setup.sizes != self._sizes or not self.surface:
            self._sizes, inputs = setup.sizes, setup.sizes[0]
            places = [(1, 1), (1, 2 % (inputs + 1))] if inputs else [(1, 0), (setup.sizes[1], 0)]
            self.surface = [Name(Role.OLD, 1, *place) for place in places]

    def next_view(self, by: int) -> None:
        views = views_of(self.lab.run.setup)
        self.view = views[(views.index(self.view) + by) % len(views)]

    def next_axis(self, which: int) -> None:
        """The next feature that is not an axis already."""
        setup = self.lab.run.setup
        axes, count = list(self.axes or telling_axes(setup)), setup.data.x.shape[1]
        following = ((axes[which] + by) % count for by in (1, 2))
        axes[which] = next(column for column in following if column not in axes)
        self.axes = axes[0], axes[1]

    def toggle_components(self) -> None:
        self.axes = None if self.axes else telling_axes(self.lab.run.setup)

    def advance(self) -> int | None:
        """Take a step, or uncover more of one. Returns the line that has been uncovered."""
        lab = self.lab
        if self.revealed is None or not lab.has_stepped:
            lab.step()
            is_short = lab.has_stepped and len(lab.sheet.shown) <= MOST_REVEALED
            self.revealed = 0 if self.will_reveal and is_short else None
            self.will_reveal = False
        if (line := self.revealed) is not None:
            # A change and the new value that it gives are one idea, and come together.
            shown = line + (2 if lab.sheet.shown[line].role is Role.CHANGE else 1)
            self.revealed = shown if shown < len(lab.sheet.shown) else None
        return line

    @property
    def known_lines(self) -> int:
        if not self.lab.has_stepped:
            return 0
        return len(self.lab.sheet.shown) if self.revealed is None else self.revealed

    def is_known(self, name: Name) -> bool:
        if name.role not in PHASE_OF:
            return True
        if self.revealed is None:
            return self.lab.has_stepped
        return name not in self.lab.sheet.shown[self.revealed :]
