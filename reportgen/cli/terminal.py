"""Prints outcomes and progress."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from reportgen.cli import github
from reportgen.cli.outcome import Outcome

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_SECONDS_BETWEEN_LINES = 2

Show = Callable[[str, int, int], None]  # a task, how much is done, of how much


def say(line: str, stream: TextIO | None = None) -> None:
    """Users' text is printed without control characters, and cannot pass for a CI runner's command."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)
    print(re.sub(r"^(\s*):(?=:)|#(?=#\[)", r"\g<0> ", line), file=stream or sys.stdout)


def show(outcome: Outcome) -> int:
    for path in outcome.written:
        say(f"wrote {path}")
    for line in outcome.lines:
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
        github.annotate(outcome)
        try:
            github.add_to_summary(outcome)
        except OSError as error:
            say(f"warning: The job summary cannot be written: {error.strerror}.", sys.stderr)
    return outcome.code


@contextmanager
def progress() -> Iterator[Show]:
    """Bars on a terminal. Elsewhere, a plain line now and then for a task that takes long."""
    display = _Bars() if sys.stderr.isatty() else _Lines()
    try:
        yield display.update
    finally:
        display.close()


class _Lines:
    def __init__(self) -> None:
        self._last_line: dict[str, tuple[float, int]] = {}

    def update(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        then, told = self._last_line.setdefault(task, (now, 0))
        if now - then > _SECONDS_BETWEEN_LINES and done != told:
            self._last_line[task] = now, done
            say(f"{task}: {done:,} of {total:,}", sys.stderr)

    def close(self) -> None:
        self._last_line.clear()


class _Bars:
    """rich is imported at the first update, so a quick build never pays for it."""

    def __init__(self) -> None:
        self._tasks: dict[str, TaskID] = {}
        self._bars: Progress | None = None

    def update(self, task: str, done: int, total: int) -> None:
        if self._bars is None:
            from rich import console, progress

            columns = (
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
            )
            self._bars = progress.Progress(
                *columns,
                console=console.Console(stderr=True, soft_wrap=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._bars.start()
        if task not in self._tasks:
            self._tasks[task] = self._bars.add_task(task, total=total)
        self._bars.update(self._tasks[task], completed=done, visible=done < total)

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
