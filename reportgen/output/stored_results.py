"""Opens the results.json of an earlier build, by this release or an older one."""

import json
from pathlib import Path
from typing import Any

from reportgen.analyses.results import FORMAT_VERSION
from reportgen.errors import Place, refusal

# Every release has written these, so a file without one is damaged rather than old.
_FIRST_SECTIONS = {"data", "descriptives", "scales", "correlations", "models", "comparisons", "notices"}


def read_results(path: Path) -> dict[str, Any]:
    place, remedy = Place(str(path)), "Give the results.json of an earlier build."
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.", remedy, place) from None
    except (ValueError, RecursionError) as error:
        raise refusal(
            "This is not valid JSON.", remedy, Place(str(path), getattr(error, "lineno", None))
        ) from None
    if not isinstance(stored, dict) or "version" not in stored:
        raise refusal("This is not a results file.", remedy, place)
    if stored["version"] != FORMAT_VERSION:
        raise refusal(
            f"This release cannot read results format {stored['version']}.", "Upgrade reportgen.", place
        )
    if not (stored.get("studies") or stored.keys() >= _FIRST_SECTIONS):
        raise refusal("This is not a whole results file.", remedy, place)
    return stored
