"""Worker processes, and the jobs that they take. This module imports nothing heavy, so a worker starts early."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from reportgen.errors import SetupError

if TYPE_CHECKING:
    from reportgen.document.nodes import Picture
    from reportgen.figures.plot import Diagram, Plot
    from reportgen.figures.theme import Theme

# Spawned, not forked: the only start method that is safe on macOS and exists on Windows.
CONTEXT = multiprocessing.get_context("spawn")
_MOST_HELPERS = 2  # each costs memory
_LARGE_BLOCK_BYTES = 30_000_000


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(count: int, prepare: Callable[..., None] | None = None, *arguments: Any) -> Iterator[Executor]:
    """A process starts with the first job. On leaving, what is still running is no longer wanted."""
    with ProcessPoolExecutor(count, CONTEXT, _start_worker, (prepare, arguments)) as pool:
        try:
            yield pool
        finally:
            for child in multiprocessing.active_children():
                child.kill()


def _start_worker(prepare: Callable[..., None] | None, arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl+C means
    threading.Thread(target=_end_with_parent, daemon=True).start()
    configure_process()
    if prepare:
        prepare(*arguments)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def configure_process() -> None:
    """For a process that is ours alone, which a caller of the API's is not."""
    gc.set_threshold(200_000)  # at the default, a sixth of a small build goes to collecting nothing
    # Once it has freed a block this large, glibc reuses the memory of smaller arrays instead of returning it.
    bytes(_LARGE_BLOCK_BYTES)
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it announces building its font cache


@contextmanager
def drawing_helpers(formats: Collection[str]) -> Iterator[Executor]:
    """One loads matplotlib while this process loads the analyses."""
    with workers(min(cores(), _MOST_HELPERS), _warm_up, formats) as pool:
        pool.submit(os.getpid)  # any job starts a process
        yield pool


def start_other_helpers(pool: Executor) -> None:
    """Called once the first has loaded, so that they take its core while this process fits the models."""
    for _ in range(_MOST_HELPERS):
        pool.submit(os.getpid)


def _warm_up(formats: Collection[str]) -> None:
    with suppress(Exception):  # any error is met again on drawing
        import_module("reportgen.figures.draw")
        import_module("matplotlib.backends.backend_svg")
        if "tex" in formats:
            import_module("matplotlib.backends.backend_pdf")
    gc.freeze()  # the collections that drawing sets off need not walk what was imported


def draw(
    plot: "Plot | Diagram", suffixes: Collection[str], theme: "Theme"
) -> "tuple[Picture, SetupError | None]":
    """For want of a font, the picture is only an SVG, and the error says why."""
    from reportgen.figures import draw as drawing

    try:
        return drawing.draw(plot, suffixes, theme), None
    except SetupError as failure:
        return drawing.draw(plot, ["svg"], theme), failure
