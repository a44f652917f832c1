"""Turn a short YAML spec into an APA 7 results section. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reportgen.errors import InputError, ReportgenError, SetupError
from reportgen.support.version import VERSION as __version__

if TYPE_CHECKING:
    from reportgen.api import Report, build

__all__ = ["InputError", "Report", "ReportgenError", "SetupError", "__version__", "build"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts without the numeric libraries."""
    if name in ("Report", "build"):
        return getattr(import_module("reportgen.api"), name)
    raise AttributeError(f"module 'reportgen' has no attribute '{name}'")
