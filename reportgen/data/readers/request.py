"""What a reader is given."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reportgen.errors import InputError, Place, Problem, refusal
from reportgen.spec.data_keys import DataSpec


@dataclass(frozen=True)
class Request:
    path: Path
    format: str
    spec: DataSpec
    expected: frozenset[str]  # column names that the spec uses, case folded
    place: Callable[..., Place]  # the line of a key in the spec

    @cached_property
    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def bad_key(self, key: str, cause: str, remedy: str) -> InputError:
        return refusal(cause, remedy, self.place("data", key))

    def bad_file(self, cause: str, remedy: str, line: int | None = None) -> InputError:
        return refusal(cause, remedy, Place(str(self.path), line))


class SeveralSheets(InputError):
    """The spec has to name a sheet, or a data frame of a workspace."""

    largest: str

    @classmethod
    def among(cls, sizes: Mapping[str, int], noun: str, request: Request) -> "SeveralSheets":
        largest = max(sizes, key=sizes.__getitem__)
        cause = f"{request.path.name} has several {noun}: {', '.join(sizes)}."
        error = cls(
            Problem(cause, f"Name one under 'data', as in 'sheet: {largest}'.", request.place("data"))
        )
        error.largest = largest
        return error
