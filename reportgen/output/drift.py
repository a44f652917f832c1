"""Compares stored results with fresh ones, within a tolerance that absorbs platform noise."""

import json
import math
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

from reportgen.analyses.results import FORMAT_VERSION, Results
from reportgen.analyses.serialise import as_plain
from reportgen.apa import numbers
from reportgen.apa.notation import Notation
from reportgen.errors import Place, refusal

_RELATIVE = 1e-6
_SCALE_FREE_FLOOR = 1e-9
_IN_UNITS = {
    "estimate",
    "low",
    "high",
    "se",
    "mean",
    "sd",
    "median",
    "min",
    "max",
    "covariance",
    "sigma",
    "loo_rmse",
}
_NOT_RESULTS = {("software",), ("data", "sha256"), ("data", "reading")}
_SECTIONS = ("data", "descriptives", "scales", "correlations", "models", "comparisons")  # in every release
_FLAGS = ("significance", "sign", "printed")
_MOST_ROWS = 60
_ABSENT = object()


@dataclass(frozen=True)
class Move:
    path: str
    before: str
    after: str
    flags: tuple[str, ...]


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
    if "notices" not in stored or not all(isinstance(stored.get(name), dict) for name in _SECTIONS):
        raise refusal("This is not a whole results file.", remedy, place)
    return stored


def newer_fields(stored: Any, fresh: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Fields of the result types that an earlier release did not store. A new model or term is not one."""
    if is_dataclass(fresh) and isinstance(stored, dict):
        entries = {field.name: getattr(fresh, field.name) for field in fields(fresh)}
        yield from ((*path, name) for name in entries if name not in stored)
        yield from newer_fields(stored, entries, path)
    elif isinstance(fresh, Mapping) and isinstance(stored, dict):
        for key in filter(stored.__contains__, fresh):
            yield from newer_fields(stored[key], fresh[key], (*path, key))
    elif isinstance(fresh, tuple) and isinstance(stored, list):
        for index, (old, new) in enumerate(zip(stored, fresh, strict=False)):
            yield from newer_fields(old, new, (*path, str(index)))


def find_drift(stored: dict[str, Any], fresh: Results, decimals: int) -> list[Move]:
    """The moves that matter most come first."""
    comparison = _Comparison(
        Notation(fresh.confidence, decimals), {*_NOT_RESULTS, *newer_fields(stored, fresh)}
    )
    moves = comparison.walk(_with_notice_keys(stored), _with_notice_keys(as_plain(fresh)), (), ({}, {}))
    return sorted(moves, key=lambda move: [flag not in move.flags for flag in _FLAGS])


def _with_notice_keys(results: dict[str, Any]) -> dict[str, Any]:
    """Which notices there are is a result; their wording is not."""
    notices = results.get("notices")
    listed = [notice for notice in notices if isinstance(notice, dict)] if isinstance(notices, list) else []
    keys = (f"{n.get('code')} ({n.get('model') or n.get('correlation') or 'data'})" for n in listed)
    return results | {"notices": dict.fromkeys(keys, "present")}


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


@dataclass(frozen=True)
class _Comparison:
    notation: Notation
    skipped: set[tuple[str, ...]]

    def walk(self, old: Any, new: Any, path: tuple[str, ...], owners: tuple[Any, Any]) -> Iterator[Move]:
        """`owners` are the nearest enclosing results that have an estimate, which sets the scale and digits."""
        if path in self.skipped:
            return
        if isinstance(old, list) and isinstance(new, list):
            old, new = ({str(index): entry for index, entry in enumerate(entries)} for entries in (old, new))
        if isinstance(old, dict) and isinstance(new, dict):
            owners = (old, new) if _is_number(new.get("estimate", new.get("sd"))) else owners
            for key in dict.fromkeys([*new, *old]):
                yield from self.walk(old.get(key, _ABSENT), new.get(key, _ABSENT), (*path, key), owners)
        elif _is_number(old) and _is_number(new):
            yield from self._numbers(old, new, path, owners)
        elif old != new:
            yield Move(".".join(path), _shown(old), _shown(new), ("printed",))

    def _numbers(
        self, old: float, new: float, path: tuple[str, ...], owners: tuple[Any, Any]
    ) -> Iterator[Move]:
        key, alpha = path[-1], self.notation.alpha
        is_p = key in ("p", "p_adjusted")
        scale = owners[1].get("se") or owners[1].get("sd") or 0
        floor = _RELATIVE * scale if key in _IN_UNITS and path[0] != "correlations" else _SCALE_FREE_FLOOR
        crossed = is_p and (old < alpha) != (new < alpha)
        exact = isinstance(old, int) and isinstance(new, int)
        if not crossed and (
            old == new if exact else math.isclose(old, new, rel_tol=_RELATIVE, abs_tol=floor)
        ):
            return
        before, after = (
            self._printed(value, path, owner) for value, owner in zip((old, new), owners, strict=True)
        )
        flags = [crossed, old * new < 0, before != after]
        yield Move(
            ".".join(path),
            _shown(old),
            _shown(new),
            tuple(f for f, on in zip(_FLAGS, flags, strict=True) if on),
        )

    def _printed(self, value: float, path: tuple[str, ...], owner: Any) -> str:
        key, decimals = path[-1], self.notation.decimals
        if key in ("p", "p_adjusted"):
            return numbers.p_value(value, self.notation.alpha)
        if key == "weight":
            return numbers.weight(value)
        if path[0] == "descriptives" and _is_number(owner.get("sd")):
            decimals = numbers.decimals_for(owner["sd"], decimals)
        if path[0] == "models" and key in _IN_UNITS and _is_number(owner.get("estimate")):
            null, ends = int("ratio" in path), owner.get("ci") or owner
            limits = tuple(
                ends[end] for end in ("low", "high") if isinstance(ends, dict) and _is_number(ends.get(end))
            )
            return numbers.telling(
                value, numbers.shared_decimals(owner["estimate"], limits, decimals, null), null
            )
        return numbers.fixed(value, decimals)


def _shown(value: Any) -> str:
    if value is _ABSENT or isinstance(value, dict | list):
        return "absent" if value is _ABSENT else "present"
    return f"{value:.8g}" if isinstance(value, float) else "none" if value is None else str(value)[:40]


def drift_table(moves: list[Move]) -> list[str]:
    rows = [("Result", "Stored", "Now", "Changed")]
    rows += [(move.path, move.before, move.after, ", ".join(move.flags)) for move in moves[:_MOST_ROWS]]
    widths = [max(len(row[index]) for row in rows) for index in range(3)]
    lines = [
        f"{a:<{widths[0]}}  {b:>{widths[1]}}  {c:>{widths[2]}}  {flags}".rstrip() for a, b, c, flags in rows
    ]
    return lines + [f"... and {len(moves) - _MOST_ROWS:,} more"] * (len(moves) > _MOST_ROWS)
