"""`init`, `validate` and `verify`, which write no report."""

from pathlib import Path

from reportgen.cli.outcome import FLAGGED, Outcome
from reportgen.cli.reporting import record_notices
from reportgen.cli.starter import write_starter
from reportgen.output.drift import drift_table, find_drift, newer_fields, read_results
from reportgen.pipeline import Renderer, run_spec
from reportgen.spec.style import load_style


def init(outcome: Outcome) -> None:
    spec = write_starter(outcome.source)
    outcome.written.append(spec)
    outcome.lines.append(f"Add your analyses to it, then run: reportgen build {spec}")


def validate(outcome: Outcome) -> None:
    analysis = run_spec(outcome.source)
    Renderer(analysis).draft()
    outcome.lines.append(f"{outcome.source}: valid")
    record_notices(outcome, analysis)


def verify(outcome: Outcome, against: Path) -> None:
    stored, analysis = read_results(against), run_spec(outcome.source)
    moved = find_drift(stored, analysis.results, load_style(analysis.study).decimals)
    if stored["data"].get("sha256") != analysis.results.data.sha256:
        outcome.lines.append("The data file's checksum has changed.")
    if newer := dict.fromkeys(path[-1] for path in newer_fields(stored, analysis.results)):
        outcome.lines.append(f"Not compared, since {against} lacks these fields: {', '.join(newer)}.")
    if moved:
        outcome.lines += drift_table(moved)
        count = f"{len(moved):,} results differ" if len(moved) > 1 else "1 result differs"
        outcome.fail(
            FLAGGED, f"{count} from {against}.", "If that is intended, build and store the new results.json."
        )
    else:
        outcome.lines.append(f"{outcome.source}: the results match {against}")
