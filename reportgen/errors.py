"""The exceptions that reportgen raises. Each problem names its place, cause and remedy."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Place:
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Problem:
    cause: str
    remedy: str
    place: Place | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.cause} {self.remedy}" if self.place else f"{self.cause} {self.remedy}"


class ReportgenError(Exception):
    """Base of every error that reportgen raises on purpose."""


class InputError(ReportgenError):
    """The spec, the data or a template is at fault (exit code 2)."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class SetupError(ReportgenError):
    """The machine is at fault: a missing library, a full disk, a read-only folder (exit code 3)."""


def refusal(cause: str, remedy: str, place: Place | None = None) -> InputError:
    """An error with one problem. Cause and remedy are whole sentences."""
    return InputError(Problem(cause, remedy, place))


class Problems:
    """Collects the problems of independent checks, so that the user sees them all at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, cause: str, remedy: str, place: Place | None = None) -> None:
        self.found.append(Problem(cause, remedy, place))

    @contextmanager
    def collect(self, place: Place | None = None) -> Iterator[None]:
        """Keep the input error of a block. Problems that have no place yet get this one."""
        try:
            yield
        except InputError as error:
            self.found += [replace(problem, place=problem.place or place) for problem in error.problems]

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*dict.fromkeys(self.found))


def closest(name: str, known: Iterable[str]) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.casefold()[:200], by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def choices(name: str, known: Iterable[str], noun: str, most: int = 30) -> str:
    """The remedy for an unknown name: the nearest known one, then the list."""
    names = list(known)
    if not names:
        return f"There are no {noun}."
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    listing = f"The {noun} are: {', '.join(known[:60] for known in names[:most])}{rest}."
    match = closest(name, names)
    return f"Did you mean '{match}'? {listing}" if match else listing
