"""`build`: one spec with a helper process, or a batch across all cores."""

import os
from collections.abc import Callable
from concurrent.futures import Executor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from reportgen.cli import terminal
from reportgen.cli.outcome import ENVIRONMENT, Outcome, attempt
from reportgen.errors import Place, Problems
from reportgen.output import background

_INDEX = "index.html"


def build(specs: list[Path], out: Path, formats: list[str] | None, strict: bool) -> int:
    if code := terminal.show(attempt(specs[0], lambda _: check_folders(specs, out))):
        return code
    if len(specs) > 1:
        return _batch(specs, out, formats, strict)
    with terminal.progress() as show, ExitStack() as stack:
        helper = None
        if formats != ["json"]:
            # It imports the drawing and PDF libraries while this process imports the numeric ones.
            helper = stack.enter_context(background.workers(1))
            helper.submit(background.warm_up, formats or ["pdf"])
        outcome = attempt(specs[0], _build_one, out, formats, strict, show, helper)
    return terminal.show(outcome)


def check_folders(specs: list[Path], out: Path) -> None:
    problems, owners = Problems(), dict[str, Path]()
    for spec in specs:
        folder = spec.stem.casefold()  # macOS and Windows do not tell the cases apart
        if folder.startswith(".") or folder in ("", _INDEX):
            problems.add(
                f"'{spec.stem}' cannot name a report's folder.", "Rename the spec.", Place(str(spec))
            )
        elif folder in owners:
            problems.add(
                f"This spec and {owners[folder]} would both write to {out / spec.stem}.",
                "Rename one, or build them apart with different --out folders.",
                Place(str(spec)),
            )
        owners.setdefault(folder, spec)
    problems.raise_any()


def _build_one(
    outcome: Outcome,
    out: Path,
    formats: list[str] | None,
    strict: bool,
    show: terminal.Show,
    helper: Executor | None,
) -> None:
    from reportgen.cli.reporting import write_report
    from reportgen.pipeline import Renderer, run_spec

    def progress(subject: str, done: int, total: int) -> None:
        if done % 50 == 0 or done == total or total < 1000:
            show(f"{outcome.source.stem}: bootstrap of {subject}", done, total)

    write_report(outcome, Renderer(run_spec(outcome.source, None, progress), helper), out, formats, strict)


_worker_progress: list[Callable[[tuple[str, int, int]], None]] = []


def _listen_to(updates: Any) -> None:
    _worker_progress.append(updates.put)


def _build_in_worker(spec: Path, out: Path, formats: list[str] | None, strict: bool) -> Outcome:
    return attempt(spec, _build_one, out, formats, strict, lambda *update: _worker_progress[0](update), None)


def _batch(specs: list[Path], out: Path, formats: list[str] | None, strict: bool) -> int:
    updates, outcomes = background.CONTEXT.SimpleQueue(), []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with terminal.progress() as show, background.workers(min(len(specs), cores), _listen_to, updates) as pool:
        jobs = [pool.submit(_build_in_worker, spec, out, formats, strict) for spec in specs]
        for spec, job in zip(specs, jobs, strict=True):  # in the order given, so that logs can be compared
            while not wait([job], timeout=0.05).done:
                while not updates.empty():
                    show(*updates.get())
                show("specs", sum(each.done() for each in jobs), len(jobs))
            outcome = _build_alone(spec, out, formats, strict) if job.exception() else job.result()
            outcomes.append(outcome)
            terminal.show(outcome)
    index = attempt(out / _INDEX, _write_index, outcomes)
    return max(terminal.show(index), *(outcome.code for outcome in outcomes))


def _build_alone(spec: Path, out: Path, formats: list[str] | None, strict: bool) -> Outcome:
    """A worker that dies takes the pool's other jobs with it. Alone, only the spec at fault fails again."""
    with background.workers(1) as pool:
        job = pool.submit(attempt, spec, _build_one, out, formats, strict, _show_nothing, None)
        if not job.exception():
            return job.result()
    outcome = Outcome(spec)
    outcome.fail(
        ENVIRONMENT,
        "Its process was killed, probably for lack of memory.",
        "Use less data, or a larger machine.",
    )
    return outcome


def _show_nothing(task: str, done: int, total: int) -> None:
    """The batch's queue may have been left locked by the worker that died."""


def _write_index(index: Outcome, outcomes: list[Outcome]) -> None:
    from reportgen.document.templating import Templates
    from reportgen.output.publishing import publish_file

    def status(outcome: Outcome) -> str:
        codes = ", ".join(dict.fromkeys(notice.code for notice in outcome.notices))
        if not outcome.written:
            return "Not built: the build's log gives the cause."
        return f"Notices: {codes}." if codes else "No notices."

    built = sum(bool(outcome.written) for outcome in outcomes)
    if built:
        entries = [
            {
                "name": outcome.source.stem,
                "title": outcome.title or outcome.source.stem,
                "files": [path.name for path in outcome.written if path.suffix],
                "status": status(outcome),
            }
            for outcome in outcomes
        ]
        page = Templates().render("index.html.jinja", {"entries": entries}, autoescape=True)
        index.lines += publish_file(index.source, page.encode()) or [f"wrote {index.source}"]
    index.lines.append(f"{built} of {len(outcomes)} reports built")
