"""How a table was read, in words."""

from tutor.data.dataset import Dataset
from tutor.data.table.choices import Some, brief
from tutor.i18n import t


def describe(dataset: Dataset) -> list[str]:
    """A line for each fact, with any warning first."""
    return [*warnings(dataset), *summary(dataset), *map(str, dataset.notes)]


def warnings(dataset: Dataset) -> list[str]:
    return [t("table.warning", text=warning) for warning in dataset.warnings]


def summary(dataset: Dataset) -> list[str]:
    features = dataset.sources or dataset.columns
    size = t("table.size", rows=len(dataset.x), count=len(features), names=Some(features, 12))
    by_reason: dict[str, list[str]] = {}
    for name, reason in dataset.ignored.items():
        by_reason.setdefault(str(reason), []).append(name)
    left_out = (t("table.left_out", names=Some(n, 12), why=why) for why, n in by_reason.items())
    return [size, _label(dataset), *left_out]


def _label(dataset: Dataset) -> str:
    name, classes = dataset.label, dataset.classes
    if not classes:
        return t("table.label_values", name=name, low=dataset.y.min(), high=dataset.y.max())
    counts = [int((dataset.y == index).sum()) for index in range(len(classes))]
    if len(classes) > 2:
        sizes = Some((f"{brief(c, 28)} ({n:,})" for c, n in zip(classes, counts, strict=True)), 10)
        return t("table.label_classes", name=name, count=len(classes), classes=sizes)
    negative, positive = map(brief, classes)
    return t(
        "table.label_two", name=name, yes=positive, no=negative, yeses=counts[1], noes=counts[0]
    )
