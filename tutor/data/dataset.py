"""What every source of data becomes."""

from dataclasses import dataclass, field

from tutor.i18n import Message
from tutor.models import Array
from tutor.text.numbers import subscript

MAX_ROWS = 200_000
MAX_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Array
    """A row for each sample, and a column for each name in `columns`."""
    y: Array
    """A row for each sample. With `classes`, one column that holds an index into them."""
    columns: tuple[str, ...]
    label: str = "y"
    classes: tuple[str, ...] = ()
    """Of two classes, the positive one is second. Empty where y holds plain numbers."""
    sources: tuple[str, ...] = ()
    """A table's feature columns, before text columns were expanded."""
    ignored: dict[str, Message] = field(default_factory=dict)
    """A table's columns that were left out, and why."""
    dropped_rows: int = 0
    encoding: str | None = None
    notes: tuple[Message, ...] = ()
    """Anything else that the learner should know of how a table was read."""
    warnings: tuple[Message, ...] = ()
    """What they must not miss, such as that most rows were left out."""

    def source_of(self, column: int) -> str:
        """The name that a column had before it was expanded: sex, for sex=F."""
        name = self.columns[column]
        return name if name in self.sources else name.partition("=")[0]


def numbered_columns(count: int) -> tuple[str, ...]:
    return tuple(f"x{subscript(i + 1)}" for i in range(count))
