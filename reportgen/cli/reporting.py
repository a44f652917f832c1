"""Writes one report, and records what the user should hear about it."""

from pathlib import Path

from reportgen.analysis.run import Analysis
from reportgen.analysis.study_notices import place_of
from reportgen.apa.key_results import key_results
from reportgen.cli import github
from reportgen.cli.outcome import ENVIRONMENT, FLAGGED, Outcome, Remark
from reportgen.output import publish
from reportgen.pipeline import Renderer


def record_notices(outcome: Outcome, analysis: Analysis) -> None:
    outcome.title = analysis.study.spec.title
    for notice in analysis.results.notices:
        about = notice.model or notice.correlation
        message = f"{about}: {notice.message}" if about else notice.message
        outcome.notices.append(
            Remark(notice.code, message, place_of(analysis.study, notice), bool(notice.acknowledged))
        )


def write_report(
    outcome: Outcome, renderer: Renderer, out: Path, formats: list[str] | None, strict: bool
) -> None:
    analysis, folder = renderer.analysis, out / outcome.source.stem
    rendered = renderer.render(formats or analysis.study.spec.report.formats)
    outcome.lines += publish(folder, rendered.files)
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
