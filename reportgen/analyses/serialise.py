"""Results as strict JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from reportgen.analyses.results import PaperResults, Results


def as_plain(value: Any) -> Any:
    if is_dataclass(value):
        return {entry.name: as_plain(getattr(value, entry.name)) for entry in fields(value)}
    if isinstance(value, Mapping):
        return {key: as_plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain(entry) for entry in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


def as_json(results: Results | PaperResults) -> bytes:
    return (json.dumps(as_plain(results), indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()
