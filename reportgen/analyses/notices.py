"""Cautions about a result, and what a spec says to them."""

from dataclasses import dataclass, replace

from reportgen.errors import Place, Problems
from reportgen.spec.study import Study

LARGE_SAMPLE = 200  # rows; from here on, neither one row nor the shape of the residuals is likely to matter
HIGH_VIF = 10
SMALL_SAMPLE = 20
# With these the reported inference would be wrong, so the build stops unless the spec acknowledges them.
_STOPPING = ("unused-weights", "repeated-ids", "serial-correlation")


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
    model: str | None = None
    correlation: str | None = None
    variables: tuple[str, ...] = ()  # or terms, items or columns
    cases: tuple[int, ...] = ()
    value: float | None = None  # the measure that passed its threshold
    acknowledged: str | None = None  # the reason given in the spec
    mediation: str | None = None
    lag: int | None = None  # of an autocorrelation


def written_id(name: str) -> str:
    """The id in the spec, which m[y1] and m[y2] share."""
    return name.partition("[")[0]


def acknowledged(study: Study, notice: Notice) -> Notice:
    for entry in study.spec.acknowledge:
        if entry.notice == notice.code and entry.model in (None, written_id(notice.model or "")):
            return replace(notice, acknowledged=entry.reason)
    return notice


def stop_unless_acknowledged(study: Study, notices: tuple[Notice, ...]) -> None:
    problems = Problems()
    for notice in notices:
        if notice.code in _STOPPING and notice.acknowledged is None:
            remedy = f"To go on as it is, list the notice '{notice.code}' under 'acknowledge', with a reason."
            problems.add(notice.message, remedy, place_of(study, notice))
    problems.raise_any()


def place_of(study: Study, notice: Notice) -> Place:
    owners = {"models": notice.model, "correlations": notice.correlation, "mediations": notice.mediation}
    for section, name in owners.items():
        if name:
            return study.place(section, written_id(name))
    if notice.variables and notice.variables[0] in study.spec.variables:
        return study.place("variables", notice.variables[0])
    return study.place("data")
