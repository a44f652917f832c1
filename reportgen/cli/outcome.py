"""What came of a command for one file. It is plain data, so a worker can send it back."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, Place, Problem, SetupError

DONE, FLAGGED, BAD_INPUT, ENVIRONMENT = range(4)


@dataclass(frozen=True)
class PlacedNotice:
    code: str
    about: tuple[str, ...]  # ids of models or correlations
    message: str
    place: Place
    acknowledged: bool

    def __str__(self) -> str:
        return f"{', '.join(self.about)}: {self.message}" if self.about else self.message


@dataclass
class Outcome:
    source: Path
    code: int = DONE
    title: str | None = None
    written: list[Path] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    table: list[tuple[str, ...]] = field(default_factory=list)  # the first row holds the headings
    notices: list[PlacedNotice] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)  # they leave the exit code alone
    problems: list[Problem] = field(default_factory=list)
    key_results: list[tuple[str, str]] = field(default_factory=list)
    traceback: str | None = None

    def fail(self, code: int, cause: str, remedy: str = "") -> None:
        self.code = max(self.code, code)
        self.problems.append(Problem(cause, remedy, Place(str(self.source))))

    def merged_notices(self) -> list[PlacedNotice]:
        """Notices that say the same of several analyses become one, at the place of the first."""
        merged: dict[tuple[str, str, bool], PlacedNotice] = {}
        for notice in self.notices:
            first = merged.setdefault(key := (notice.code, notice.message, notice.acknowledged), notice)
            merged[key] = replace(first, about=tuple(dict.fromkeys(first.about + notice.about)))
        return list(merged.values())


def attempt(source: Path, action: Callable[..., None], *arguments: Any) -> Outcome:
    """Runs action(outcome, *arguments), and records whatever goes wrong."""
    outcome = Outcome(source)
    try:
        action(outcome, *arguments)
    except InputError as error:
        outcome.code = BAD_INPUT
        outcome.problems += error.problems
    except SetupError as error:
        outcome.fail(ENVIRONMENT, str(error))
    except MemoryError:
        outcome.fail(
            ENVIRONMENT, "The machine ran out of memory.", "Use fewer rows or terms, or a larger machine."
        )
    except Exception as error:
        outcome.fail(
            ENVIRONMENT, f"reportgen failed unexpectedly ({error!r}).", "Please report this as a bug."
        )
        outcome.traceback = traceback.format_exc()
    return outcome
