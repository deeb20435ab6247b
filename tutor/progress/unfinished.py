"""Exercises that were left halfway: what was drawn, and each move that was made on it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from tutor.progress.store import Store

PREFIX = "unfinished "


@dataclass
class Attempt:
    slot: str
    """Where it belongs: a skill's practice, or a lesson's page."""
    skill: str
    level: int
    seed: int
    favour: list[str] = field(default_factory=list)
    solutions: list[str] = field(default_factory=list)
    """If the exercise is no longer drawn with these, the moves are not for it."""
    moves: list[list[str]] = field(default_factory=list)


def save(store: Store, attempt: Attempt) -> None:
    store.set_preference(PREFIX + attempt.slot, json.dumps(asdict(attempt)))


def forget(store: Store, slot: str) -> None:
    if store.preference(PREFIX + slot):
        store.write("DELETE FROM preferences WHERE name = ?", [PREFIX + slot])


def forget_all(store: Store) -> None:
    store.write("DELETE FROM preferences WHERE name LIKE ?", [f"{PREFIX}%"])


def latest(store: Store, slots: list[str]) -> Attempt | None:
    import msgspec

    saved = "SELECT value FROM preferences WHERE name LIKE ? ORDER BY rowid DESC"
    for (text,) in store.read(saved, [f"{PREFIX}%"]):
        with suppress(msgspec.DecodeError):
            if (attempt := msgspec.json.decode(text, type=Attempt)).slot in slots:
                return attempt
    return None
