"""`check`: lists the statistics in a manuscript that the specs no longer give."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from reportgen.analyses.serialise import as_plain
from reportgen.apa import numbers
from reportgen.cli.outcome import FLAGGED, Outcome
from reportgen.cli.progress import Progress
from reportgen.cli.reporting import run_with_progress
from reportgen.errors import Place, Problem, Problems
from reportgen.manuscript.claims import find_quotations
from reportgen.manuscript.findings import collect_findings
from reportgen.manuscript.matching import Verdict, judge
from reportgen.manuscript.notation import INTERVALS, P_VALUES, Printed, Statistic
from reportgen.manuscript.paragraphs import read_manuscript
from reportgen.manuscript.readings import Reading

_SMALLEST_P = 0.001


def check(outcome: Outcome, progress: Progress, specs: list[Path]) -> None:
    paragraphs, findings, problems = read_manuscript(outcome.source), [], Problems()
    for spec in specs:
        with problems.collect():
            findings += collect_findings(as_plain(run_with_progress(spec, progress).results), str(spec))
    problems.raise_any()
    progress.stage(f"checking {outcome.source.name}")
    verdicts = judge([each for paragraph in paragraphs for each in find_quotations(paragraph)], findings)
    outcome.problems += [_stale(verdict) for verdict in verdicts if verdict.outdated]
    outcome.warnings += [_unmatched(verdict) for verdict in verdicts if verdict.unmatched]
    if not verdicts:
        remedy = "They are recognised in APA style, such as t(28) = 2.10, p = .045."
        outcome.warnings.append(Problem("No statistics were found.", remedy, Place(str(outcome.source))))
    counts = Counter(verdict.status for verdict in verdicts)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in ("current", "stale", "unmatched"))
    outcome.lines.append(f"{outcome.source}: {tally}")
    if counts["stale"]:
        outcome.code = FLAGGED


def _stale(verdict: Verdict) -> Problem:
    assert verdict.finding
    now = ", ".join(map(_current_value, verdict.outdated))
    remedy = f"Now {now} ({verdict.finding.source}: {'.'.join(verdict.finding.path)})."
    return _problem(verdict, "Stale", [reading.statistic for reading in verdict.outdated], remedy)


def _unmatched(verdict: Verdict) -> Problem:
    remedy = "No result of the specs gives this; check it by hand."
    return _problem(verdict, "Unmatched", verdict.unmatched, remedy)


def _problem(verdict: Verdict, status: str, statistics: Iterable[Statistic], remedy: str) -> Problem:
    paragraph = verdict.quotation.paragraph
    spans = sorted({(statistic.start, statistic.end) for statistic in statistics})
    quoted = " ".join(", ".join(paragraph.text[start:end] for start, end in spans).split())
    where = f"{paragraph.name}: " if paragraph.name else ""
    return Problem(f"{where}{status}: {quoted}.", remedy, paragraph.place(spans[0][0]))


def _current_value(reading: Reading) -> str:
    """At the precision that the author chose."""
    symbol, printed = reading.statistic.symbol, reading.statistic.numbers
    if symbol in P_VALUES:
        return f"{symbol} {_p_value(reading.current[0], printed[0])}"
    spell = numbers.fixed if printed[0].leading_zero else numbers.bounded
    unit = "%" if reading.statistic.percent else ""
    values = ", ".join(
        spell(value, max(number.decimals, 0)) + unit
        for number, value in zip(printed, reading.current, strict=True)
    )
    return f"{symbol} [{values}]" if symbol in INTERVALS else f"{symbol.replace('2', '²')} = {values}"


def _p_value(p: float, printed: Printed) -> str:
    if p < _SMALLEST_P and printed.value >= _SMALLEST_P:
        return "< .001"
    return f"= {numbers.bounded(p, numbers.short_of_zero(p, max(printed.decimals, 3)))}"
