"""Where the learner is in each lesson, and which pages they have done. Keyed by page ids."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from tutor.course.catalogue import Listing, builtin, catalogue, find
from tutor.errors import TutorError
from tutor.progress import unfinished
from tutor.progress.store import Store


@dataclass(frozen=True)
class Standing:
    """Pages that are no longer in the lesson do not count."""

    listing: Listing
    pages: list[str]
    done: set[str]
    place: str | None

    @property
    def is_complete(self) -> bool:
        return len(self.done) == len(self.pages)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def save_place(store: Store, lesson: str, page: str) -> None:
    store.write("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", [lesson, page, _now()])


def save_done(store: Store, lesson: str, page: str) -> None:
    store.write("INSERT OR IGNORE INTO pages VALUES (?, ?, 'done', ?)", [lesson, page, _now()])


def standings(store: Store, listings: list[Listing]) -> list[Standing]:
    places = dict(store.read("SELECT lesson, page FROM places"))
    done: dict[str, set[str]] = defaultdict(set)
    for lesson, page in store.read("SELECT lesson, page FROM pages WHERE status = 'done'"):
        done[lesson].add(page)
    found = []
    for listing in listings:
        pages, place = list(listing.script.pages), places.get(listing.key)
        place = place if place in pages else None
        found.append(Standing(listing, pages, done[listing.key] & set(pages), place))
    return found


def visited(store: Store) -> list[Listing]:
    """The lessons that have been opened and are still there, the latest first."""
    listings = []
    for (key,) in store.read("SELECT lesson FROM places ORDER BY at DESC, rowid DESC"):
        try:
            listing = builtin(str(key)) or find(str(key))
            if listing.script.pages:
                listings.append(listing)
        except TutorError:  # a teacher's folder that has been moved or broken
            continue
    return listings


def up_next(store: Store) -> Standing:
    """The lesson to continue: the latest, or once that is done, the next that is not."""
    latest = standings(store, visited(store)[:1] or [catalogue()[0]])[0]
    course, after = standings(store, list(catalogue())), latest.listing.number
    to_do = (s for s in (latest, *course[after:], *course) if not s.is_complete)
    return next(to_do, latest)


def reset(store: Store) -> None:
    """Forget lessons and practice. The language and the theme stay."""
    with store.transaction():
        for table in ("places", "pages", "attempts", "cards"):
            store.write(f"DELETE FROM {table}")
        unfinished.forget_all(store)
