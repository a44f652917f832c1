"""What a reader is given."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reportgen.errors import InputError, Place, refusal
from reportgen.spec.data_keys import DataSpec


@dataclass(frozen=True)
class Request:
    path: Path
    format: str
    spec: DataSpec
    expected: frozenset[str]  # column names that the spec uses, case folded
    place: Callable[..., Place]  # the line of a key in the spec

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def bad_key(self, key: str, cause: str, remedy: str) -> InputError:
        return refusal(cause, remedy, self.place("data", key))

    def bad_file(self, cause: str, remedy: str, line: int | None = None) -> InputError:
        return refusal(cause, remedy, Place(str(self.path), line))
