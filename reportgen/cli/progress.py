"""Shows that a command is at work, and how far it has come."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from reportgen.cli.github import inert
from reportgen.cli.terminal import say

_SECONDS_BETWEEN_LINES = 2


class Progress:
    """Shows nothing."""

    def stage(self, name: str) -> None:
        """What the command is doing now."""

    def count(self, task: str, done: int, total: int) -> None:
        """How far a task with countable steps has come."""


class _Lines(Progress):
    """For a log: a plain line now and then, for a stage or task that takes long."""

    def __init__(self) -> None:
        self._last_line: dict[str, tuple[float, int]] = {}
        self._announcement: threading.Timer | None = None

    def stage(self, name: str) -> None:
        self.end_stage()
        self._announcement = threading.Timer(_SECONDS_BETWEEN_LINES, say, (name, sys.stderr))
        self._announcement.start()

    def end_stage(self) -> None:
        if self._announcement:
            self._announcement.cancel()
            self._announcement.join()

    def count(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        then, told = self._last_line.setdefault(task, (now, 0))
        if now - then > _SECONDS_BETWEEN_LINES and done != told:
            self._last_line[task] = now, done
            say(f"{task}: {done:,} of {total:,}", sys.stderr)


class _Bars(Progress):
    """For a terminal: a spinner with the stage and its time, and a bar for each task."""

    def __init__(self) -> None:
        from rich import console, progress

        self.display = progress.Progress(
            progress.SpinnerColumn("line"),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn("{task.completed:,}/{task.total:,}"),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True, soft_wrap=True),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=sys.stdout.isatty(),
        )
        self._stage = self.display.add_task("starting", total=None)
        self._tasks: dict[str, progress.TaskID] = {}

    def stage(self, name: str) -> None:
        self.display.update(self._stage, description=inert(name), refresh=True)

    def count(self, task: str, done: int, total: int) -> None:
        if task not in self._tasks:
            self._tasks[task] = self.display.add_task(inert(task), total=total)
        self.display.update(self._tasks[task], completed=done, visible=done < total)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if sys.stderr.isatty():
        bars = _Bars()
        with bars.display:
            yield bars
    else:
        lines = _Lines()
        try:
            yield lines
        finally:
            lines.end_stage()
