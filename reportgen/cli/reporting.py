"""Writes one report, and records what the user should hear about it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from reportgen.analyses.notices import place_of, written_id
from reportgen.analyses.paper import PaperAnalysis, analyses_of
from reportgen.analyses.report.compose import key_results
from reportgen.analyses.run import Analysis
from reportgen.cli import github
from reportgen.cli.outcome import ENVIRONMENT, FLAGGED, Outcome, PlacedNotice
from reportgen.cli.progress import Progress
from reportgen.data.dataset import Dataset
from reportgen.errors import Problem
from reportgen.output.publishing import publish
from reportgen.pipeline import Renderer, run_spec

_RESAMPLES_BETWEEN_COUNTS = 50
_FEW_STEPS = 1000
_MOST_LINES = 10


def run_with_progress(spec: Path, progress: Progress) -> Analysis | PaperAnalysis:
    def count(subject: str, done: int, total: int) -> None:
        if done % _RESAMPLES_BETWEEN_COUNTS == 0 or done == total or total < _FEW_STEPS:
            progress.count(f"{spec.stem}: bootstrap of {subject}", done, total)

    progress.stage(f"{spec.stem}: reading and analysing the data")
    return run_spec(spec, None, count)


def record_notices(outcome: Outcome, analysis: Analysis | PaperAnalysis) -> None:
    outcome.title = analysis.study.spec.title
    for _, each in analyses_of(analysis):
        _record_study(outcome, each)


def _record_study(outcome: Outcome, analysis: Analysis) -> None:
    outcome.lines += [f"{analysis.study.place().file}: {remark}" for remark in analysis.dataset.remarks]
    for notice in analysis.results.notices:
        about, place = (
            tuple(filter(None, [notice.model or notice.correlation or notice.mediation])),
            place_of(analysis.study, notice),
        )
        message = notice.message + _lines_of(analysis.dataset, notice.cases)
        outcome.notices.append(PlacedNotice(notice.code, about, message, place, bool(notice.acknowledged)))
    outcome.warnings += [*_idle_acknowledgements(analysis), *_doubtful_rows(analysis)]


def _lines_of(dataset: Dataset, cases: Sequence[int]) -> str:
    """A data row is counted without headers and blank rows, and after stacking and `long`, so it is no line."""
    origins = (dataset.origin(case - 1) for case in cases[:_MOST_LINES])
    places = dict.fromkeys(f"line {each.line} of {Path(each.file).name}" for each in origins if each.line)
    return f" See {', '.join(places)}." if places else ""


def _doubtful_rows(analysis: Analysis) -> Iterator[Problem]:
    study, dataset = analysis.study, analysis.dataset
    for index, exclusion in enumerate(dataset.exclusions):
        if not exclusion.n:
            remedy = "If it should, check its values; a code for missing is matched by missing(x)."
            yield Problem("This exclusion drops no row.", remedy, study.place("exclude", index, "when"))
    if (ids := dataset.participants) and (cases := dataset.cases[ids.codes < 0].tolist()):
        yield Problem(
            f"'{ids.column}' is missing in {len(cases):,} of the analysed rows, from data row {cases[0]:,}."
            + _lines_of(dataset, cases[:1]),
            f"If they are not cases, drop them under 'exclude' with 'when: missing({ids.column})'.",
            study.place("data", "id"),
        )


def _idle_acknowledgements(analysis: Analysis) -> Iterator[Problem]:
    """Not an error, since new data can make a notice go away."""
    waiting = list(analysis.results.notices)
    for index, entry in enumerate(analysis.study.spec.acknowledge):
        left = [
            n
            for n in waiting
            if n.code != entry.notice or entry.model not in (None, written_id(n.model or ""))
        ]
        if len(left) == len(waiting):
            scope = f" for model '{entry.model}'" if entry.model else ""
            yield Problem(
                f"This entry has no effect: there is no '{entry.notice}' notice{scope} left to acknowledge.",
                "Correct or remove it.",
                analysis.study.place("acknowledge", index),
            )
        waiting = left


def write_report(
    outcome: Outcome, renderer: Renderer, out: Path, formats: list[str] | None, strict: bool
) -> None:
    analysis, folder = renderer.analysis, out / outcome.source.stem
    rendered = renderer.render(formats or analysis.study.spec.report.formats)
    earlier = sorted(folder.glob("report.*"))
    outcome.lines += publish(folder, rendered.files, outcome.source)
    outcome.lines += [f"removed {path}, from an earlier build" for path in earlier if not path.exists()]
    outcome.written = [folder / name for name in sorted({name.split("/")[0] for name in rendered.files})]
    record_notices(outcome, analysis)
    if github.is_running():
        outcome.key_results = key_results(analysis)
    if rendered.failure:
        outcome.fail(ENVIRONMENT, str(rendered.failure))
    if strict and (
        codes := dict.fromkeys(notice.code for notice in outcome.notices if not notice.acknowledged)
    ):
        outcome.fail(
            FLAGGED,
            f"--strict: these notices are not acknowledged: {', '.join(codes)}.",
            "Apply their remedies, or list each under 'acknowledge' with 'notice' and 'reason'.",
        )
