"""A lesson's words in one language: a Markdown file, cut into pages and their parts."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tutor.errors import TutorError
from tutor.i18n import Message

ID = r"[\w-]+"
HEADING = re.compile(r"(#{2,})(.*)")
PAGE_ID = re.compile(rf"\{{ *# *({ID}) *\}}$")
PART = re.compile(r"[@＠]([A-Za-z]+)[:：]?\s*(.*)")
BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+(.*)")
PLACEHOLDER = re.compile(r"\{\{ *([\w.]+)(?::(\d))? *\}\}")
LINK = re.compile(r"\]\(([^()\s]*)\)")


@dataclass
class PageText:
    title: str
    line: int
    lines: list[str] = field(default_factory=list)
    marks: list[tuple[str, int]] = field(default_factory=list)
    """Each part's name, and its first line."""

    def begin_part(self, name: str, words: str) -> None:
        self.marks.append((name, len(self.lines)))
        self.lines.append(words)

    @cached_property
    def parts(self) -> list[tuple[str, str]]:
        marks = [("prose", 0), *self.marks]
        ends = [*(start for _, start in self.marks), None]
        spans = zip(marks, ends, strict=True)
        return [(name, "\n".join(self.lines[a:b]).strip()) for (name, a), b in spans]

    def all(self, name: str) -> list[str]:
        return [text for part, text in self.parts if part == name]

    def one(self, name: str) -> str:
        return "\n\n".join(self.all(name))


@dataclass(frozen=True)
class Script:
    title: str
    summary: str
    outcomes: list[str]
    """What the learner will be able to do."""
    pages: dict[str, PageText]


def read_script(path: Path) -> Script:
    from tutor.files import read_text

    return parse_script(read_text(path), path)


def parse_script(text: str, file: object) -> Script:
    head = page = PageText("", 1)
    pages: dict[str, PageText] = {}
    fence = 0  # the line on which the present fenced block began
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if line.startswith("```"):
            fence = 0 if fence else number
        try:
            if fence or not line.lstrip().startswith(("##", "@", "＠")):
                page.lines.append(line)
            elif heading := _heading(line.lstrip()):
                name, title = heading
                if name in pages:
                    raise TutorError("course.page_twice", id=name)
                page = pages[name] = PageText(title, number)
            elif part := PART.fullmatch(line.lstrip()):
                if page is head:
                    raise TutorError("course.stray_part", part=part[1])
                page.begin_part(part[1].lower(), part[2])
            else:
                page.lines.append(line)
        except TutorError as error:
            error.place = Message("files.line", number=number)
            raise error.in_file(file) from None
    if fence:
        raise TutorError("course.open_fence", file=file, place=Message("files.line", number=fence))
    title, *rest = [line.strip() for line in head.lines if line.strip()] or [""]
    if not re.match(r"#\s*[^#\s]", title):
        raise TutorError("course.no_title", file=file, place=Message("files.line", number=1))
    outcomes = [bullet[1] for line in rest if (bullet := BULLET.match(line))]
    summary = " ".join(line for line in rest if not BULLET.match(line))
    return Script(title[1:].strip(), summary, outcomes, pages)


def _heading(line: str) -> tuple[str, str] | None:
    """A page's id and title. A deeper heading with no id is part of the prose."""
    if not (heading := HEADING.fullmatch(line)):
        return None
    if found := PAGE_ID.search(heading[2]):
        return found[1], heading[2][: found.start()].strip()
    if heading[1] == "##":
        raise TutorError("course.no_id")
    return None
