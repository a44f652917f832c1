"""`build`: one spec with helper processes, or a batch across all cores."""

from concurrent.futures import Executor, wait
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from reportgen.cli import terminal
from reportgen.cli.outcome import ENVIRONMENT, Outcome, attempt
from reportgen.cli.progress import Progress, shown_progress
from reportgen.errors import Place, Problems
from reportgen.output import background
from reportgen.output.origin import refuse_another_specs_folder

_INDEX = "index.html"


def build(specs: list[Path], out: Path, formats: list[str] | None, strict: bool) -> list[Outcome]:
    folders = attempt(specs[0], lambda _: check_folders(specs, out))
    if folders.code:
        return [terminal.show(folders)]
    if len(specs) > 1:
        return _batch(specs, out, formats, strict)
    with ExitStack() as stack:
        helpers = None
        if formats != ["json"]:
            helpers = stack.enter_context(background.drawing_helpers(formats or []))
        progress = stack.enter_context(shown_progress())
        outcome = attempt(specs[0], _build_one, out, formats, strict, progress, helpers)
    return [terminal.show(outcome)]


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
        else:
            with problems.collect(), suppress(OSError):  # publishing says what is wrong with the folder
                refuse_another_specs_folder(out / spec.stem, spec)
        owners.setdefault(folder, spec)
    problems.raise_any()


def _build_one(
    outcome: Outcome,
    out: Path,
    formats: list[str] | None,
    strict: bool,
    progress: Progress,
    helpers: Executor | None,
) -> None:
    from reportgen.cli.reporting import run_with_progress, write_report
    from reportgen.pipeline import Renderer

    if helpers:
        background.start_other_helpers(helpers)
    analysis = run_with_progress(outcome.source, progress)
    progress.stage(f"{outcome.source.stem}: writing the report")
    renderer = Renderer(analysis, helpers, partial(progress.count, f"{outcome.source.stem}: figures"))
    write_report(outcome, renderer, out, formats, strict)


class _ProgressToParent(Progress):
    """A worker's counts go through the batch's queue."""

    queue: Any

    @classmethod
    def connect(cls, queue: Any) -> None:
        cls.queue = queue

    def count(self, task: str, done: int, total: int) -> None:
        self.queue.put((task, done, total))


def _batch(specs: list[Path], out: Path, formats: list[str] | None, strict: bool) -> list[Outcome]:
    counts, outcomes = background.CONTEXT.SimpleQueue(), []
    with (
        shown_progress() as progress,
        background.workers(min(len(specs), background.cores()), _ProgressToParent.connect, counts) as pool,
    ):
        progress.stage("building")
        jobs = [
            pool.submit(attempt, spec, _build_one, out, formats, strict, _ProgressToParent(), None)
            for spec in specs
        ]
        for spec, job in zip(specs, jobs, strict=True):  # in the order given, so that logs can be compared
            while not wait([job], timeout=0.05).done:
                while not counts.empty():
                    progress.count(*counts.get())
                progress.count("specs", sum(each.done() for each in jobs), len(jobs))
            outcome = _build_alone(spec, out, formats, strict) if job.exception() else job.result()
            outcomes.append(terminal.show(outcome))
    return [*outcomes, terminal.show(attempt(out / _INDEX, _write_index, outcomes))]


def _build_alone(spec: Path, out: Path, formats: list[str] | None, strict: bool) -> Outcome:
    """A worker that dies takes the pool's other jobs with it. Alone, only the spec at fault fails again."""
    with background.workers(1) as pool:
        # It shows no progress, since the worker that died may have left the queue locked.
        job = pool.submit(attempt, spec, _build_one, out, formats, strict, Progress(), None)
        if not job.exception():
            return job.result()
    outcome = Outcome(spec)
    outcome.fail(
        ENVIRONMENT,
        "Its process was killed, probably for lack of memory.",
        "Use less data, or a larger machine.",
    )
    return outcome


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
