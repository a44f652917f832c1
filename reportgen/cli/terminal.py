"""Prints outcomes."""

import sys
from typing import TextIO

from reportgen.cli import github
from reportgen.cli.outcome import Outcome


def say(line: str, stream: TextIO | None = None) -> None:
    print(github.inert(line), file=stream or sys.stdout)


def show(outcome: Outcome) -> Outcome:
    for path in outcome.written:
        say(f"wrote {path}")
    for line in outcome.lines + _aligned(outcome.table):
        say(line)
    for notice in outcome.merged_notices():
        say(f"{notice.place}: {'acknowledged' if notice.acknowledged else 'notice'} [{notice.code}] {notice}")
    for warning in outcome.warnings:
        say(f"warning: {warning}", sys.stderr)
    for line in (outcome.traceback or "").splitlines():
        say(line, sys.stderr)
    for problem in outcome.problems:
        for line in f"error: {problem}".strip().split("\n"):
            say(line, sys.stderr)
    if github.is_running():
        try:
            github.add_to_summary(outcome)
        except OSError as error:
            say(f"warning: The job summary cannot be written: {error.strerror}.", sys.stderr)
    return outcome


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    """The first and last columns hold words, and those between them numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), last]).rstrip()
        for first, *numbers, last in rows
    ]
