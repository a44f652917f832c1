"""Annotations and the job summary, under GitHub Actions."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from reportgen.cli.outcome import Outcome
from reportgen.errors import Place

_MOST_ANNOTATIONS = 10  # of each level, in one step; GitHub drops the rest
_MOST_CHARACTERS = 4000  # in one annotation


class _Note(NamedTuple):
    title: str
    message: str
    place: Place | None


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(line: str) -> str:
    """Users' text without control characters, and unable to pass for a runner's command."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)
    return re.sub(r"^(\s*):(?=:)|#(?=#\[)", r"\g<0> ", line)


def annotate(outcomes: list[Outcome]) -> None:
    """Takes all the outcomes of a command at once, since they share the step's allowance."""
    by_level: dict[str, list[_Note]] = {"error": [], "warning": [], "notice": []}
    for outcome in outcomes:
        for level, problems in (("error", outcome.problems), ("warning", outcome.warnings)):
            for problem in problems:
                message = f"{problem.cause} {problem.remedy}".strip()
                by_level[level].append(_Note("reportgen", message, problem.place))
        for notice in outcome.merged_notices():
            level = "notice" if notice.acknowledged else "warning"
            by_level[level].append(_Note(notice.code, str(notice), notice.place))
    for level, notes in by_level.items():
        if len(notes) > _MOST_ANNOTATIONS:
            notes[_MOST_ANNOTATIONS - 1 :] = [_as_one(notes[_MOST_ANNOTATIONS - 1 :])]
        for note in notes:
            print(annotation(level, *note))


def _as_one(notes: list[_Note]) -> _Note:
    message = "\n".join(f"{note.place}: {note.message}" if note.place else note.message for note in notes)
    if len(message) > _MOST_CHARACTERS:
        message = message[:_MOST_CHARACTERS] + "...\nThe log has them all."
    return _Note(f"reportgen ({len(notes):,} more)", message, notes[0].place)


def add_to_summary(outcome: Outcome) -> None:
    if (path := os.environ.get("GITHUB_STEP_SUMMARY")) and (outcome.key_results or outcome.problems):
        with Path(path).open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(summary(outcome))


def annotation(level: str, title: str, message: str, place: Place | None) -> str:
    properties = {"title": title}
    if place:
        path, workspace = (
            Path(os.path.realpath(name)) for name in (place.file, os.environ.get("GITHUB_WORKSPACE", "."))
        )
        file = path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else place.file
        properties = {"file": file, "line": str(place.line or 1), **properties}
    listed = ",".join(f"{name}=" + _escaped(inert(value), "%:,") for name, value in properties.items())
    return f"::{level} {listed}::" + _escaped("\n".join(map(inert, message.splitlines())), "%\n")


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(character):02X}" if character in special else character for character in text)


def summary(outcome: Outcome) -> str:
    lines = [f"### {_markdown(outcome.title or outcome.source.name)}", ""]
    if outcome.key_results:
        lines += _table([("Result", "Value"), *outcome.key_results])
    if outcome.table:
        lines += _table(outcome.table)
    lines += [f"- **Error:** {_markdown(str(problem))}" for problem in outcome.problems]
    lines += [f"- **{notice.code}:** {_markdown(str(notice))}" for notice in outcome.merged_notices()]
    return "\n".join(lines) + "\n\n"


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    headings, *body = ("| " + " | ".join(map(_markdown, row)) + " |" for row in rows)
    return [headings, "|---" * len(rows[0]) + "|", *body, ""]


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~#&$@!:]", r"\\\g<0>", " ".join(inert(text).split()))
