"""`init`, `validate` and `verify`, which write no report."""

from pathlib import Path

from reportgen.analyses.serialise import as_plain
from reportgen.cli.outcome import FLAGGED, Outcome
from reportgen.cli.progress import Progress
from reportgen.cli.reporting import record_notices, run_with_progress
from reportgen.cli.starter import write_starter
from reportgen.output.drift import find_drift
from reportgen.output.stored_results import read_results
from reportgen.pipeline import Renderer
from reportgen.spec.style import load_style

_MOST_MOVES = 60


def init(outcome: Outcome, progress: Progress, *more: Path) -> None:
    progress.stage(f"reading {outcome.source.name}")
    spec = write_starter(outcome.source, *more)
    outcome.written.append(spec)
    outcome.lines.append(f"Add your analyses to it, then run: reportgen build {spec}")


def validate(outcome: Outcome, progress: Progress) -> None:
    analysis = run_with_progress(outcome.source, progress)
    Renderer(analysis).draft()
    outcome.lines.append(f"{outcome.source}: valid")
    record_notices(outcome, analysis)


def verify(outcome: Outcome, progress: Progress, stored_at: str) -> None:
    spec = outcome.source
    against = Path(stored_at.replace("{dir}", str(spec.parent)).replace("{name}", spec.stem))
    stored, analysis = read_results(against), run_with_progress(spec, progress)
    drift = find_drift(stored, as_plain(analysis.results), load_style(analysis.study).decimals)
    if drift.data_changed:
        outcome.lines.append("The data file's checksum has changed.")
    if drift.newer_fields:
        fields = ", ".join(drift.newer_fields)
        outcome.lines.append(f"Not compared, since {against} lacks these fields: {fields}.")
    if not drift.moves:
        outcome.lines.append(f"{spec}: the results match {against}")
        return
    outcome.table = [("Result", "Stored", "Now", "Changed")]
    outcome.table += [(m.path, m.before, m.after, ", ".join(m.flags)) for m in drift.moves[:_MOST_MOVES]]
    if len(drift.moves) > _MOST_MOVES:
        outcome.table.append((f"... and {len(drift.moves) - _MOST_MOVES:,} more", "", "", ""))
    count = f"{len(drift.moves):,} results differ" if len(drift.moves) > 1 else "1 result differs"
    outcome.fail(
        FLAGGED, f"{count} from {against}.", "If that is intended, build and store the new results.json."
    )
