"""Annotations and the job summary, under GitHub Actions."""

import os
import re
from pathlib import Path

from reportgen.cli.outcome import Outcome
from reportgen.errors import Place


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def annotate(outcome: Outcome) -> None:
    for level, problems in (("error", outcome.problems), ("warning", outcome.warnings)):
        for problem in problems:
            print(annotation(level, "reportgen", f"{problem.cause} {problem.remedy}".strip(), problem.place))
    for notice in outcome.notices:
        level = "notice" if notice.acknowledged else "warning"
        print(annotation(level, notice.code, str(notice), notice.place))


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
    listed = ",".join(f"{name}=" + _escaped(value, "%\r\n:,") for name, value in properties.items())
    return f"::{level} {listed}::" + _escaped(message, "%\r\n")


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(character):02X}" if character in special else character for character in text)


def summary(outcome: Outcome) -> str:
    lines = [f"### {_markdown(outcome.title or outcome.source.name)}", ""]
    if outcome.key_results:
        lines += ["| Result | Value |", "|---|---|"]
        lines += [f"| {_markdown(name)} | {_markdown(value)} |" for name, value in outcome.key_results]
        lines.append("")
    lines += [f"- **Error:** {_markdown(str(problem))}" for problem in outcome.problems]
    lines += [f"- **{notice.code}:** {_markdown(str(notice))}" for notice in outcome.merged_notices()]
    return "\n".join(lines) + "\n\n"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~#&$@!:]", r"\\\g<0>", " ".join(text.split()))
