"""Skips a test whose external program is absent, or fails it if REPORTGEN_REQUIRE_PROGRAMS=1, as in CI."""

import os
import shutil
from typing import NoReturn

import pytest

from reportgen.errors import SetupError
from reportgen.writers import WRITERS


def require(program: str) -> str:
    """The program's path."""
    return shutil.which(program) or _absent(program)


def require_pango() -> None:
    try:
        WRITERS["pdf"].load()
    except SetupError:
        _absent("Pango")


def _absent(name: str) -> NoReturn:
    if os.environ.get("REPORTGEN_REQUIRE_PROGRAMS") == "1":
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")
