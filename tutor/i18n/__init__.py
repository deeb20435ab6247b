"""Interface text in English and Chinese.

Each TOML file here is one topic and each entry is ``name = ["English", "中文"]``, so
``t("lab.weights")`` reads ``weights`` from ``lab.toml``. Entries are format strings, and
``{n:|step|steps}`` picks a word by number.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LANGUAGES = ("en", "zh")
_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


@cache
def topic(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _entry(key: str) -> list[str]:
    name, *path = key.split(".")
    entry: Any = topic(name)
    for part in path:
        entry = entry[part]
    return list(entry)


class _PluralFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("|"):
            return format_spec.split("|")[1 if value == 1 else 2]
        return format(value, format_spec)


def t(key: str, /, **values: object) -> str:
    """The text for `key` in the current language."""
    text = _entry(key)[LANGUAGES.index(_current)]
    return _PluralFormatter().format(text, **values) if ":|" in text else text.format(**values)


def listed(items: Any) -> str:
    """Items joined with the current language's comma."""
    return t("common.comma").join(map(str, items))


class Message:
    """Text that is put into words only when shown, so that it follows a change of language."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def __str__(self) -> str:
        return t(self.key, **self.values)

    def __repr__(self) -> str:
        return f"Message({self.key!r}, {self.values!r})"


class Sentences:
    """Several messages as one."""

    def __init__(self, parts: Iterable[object]) -> None:
        self.parts = list(parts)

    def __str__(self) -> str:
        return t("common.space").join(map(str, self.parts))
