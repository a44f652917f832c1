"""Compares stored results with fresh ones, within a tolerance that absorbs platform noise.

Both are in their JSON form and are read by shape, so a new kind of analysis needs nothing here.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from reportgen.apa import numbers

_RELATIVE = 1e-6
_SCALE_FREE_FLOOR = 1e-9
_IN_UNITS = {"estimate", "low", "high", "se", "mean", "sd", "median", "min", "max", "sigma", "loo_rmse"}
_P_VALUES = ("p", "p_adjusted")
_FLAGS = ("significance", "sign", "printed")
_ABSENT = object()


@dataclass(frozen=True)
class Move:
    path: str
    before: str
    after: str
    flags: tuple[str, ...]


@dataclass
class Drift:
    moves: list[Move] = field(default_factory=list)  # those that matter most come first
    newer_fields: list[str] = field(default_factory=list)  # which an earlier release did not store
    data_changed: bool = False


def find_drift(stored: dict[str, Any], fresh: dict[str, Any], decimals: int) -> Drift:
    drift = Drift()
    comparison = _Comparison(drift, decimals, _alpha(fresh, 0.05))
    moves = comparison.walk(_without_wording(stored), _without_wording(fresh), (), ({}, {}))
    drift.moves = sorted(moves, key=lambda move: [flag not in move.flags for flag in _FLAGS])
    return drift


def _alpha(results: dict[str, Any], otherwise: float) -> float:
    return round(1 - results["confidence"], 12) if _is_number(results.get("confidence")) else otherwise


def _without_wording(results: Any) -> Any:
    """Software versions and how a file was read are not results. Which notices there are is; their wording is not."""
    if not isinstance(results, dict):
        return results
    kept = {key: value for key, value in results.items() if key != "software"}
    if isinstance(data := kept.get("data"), dict):
        kept["data"] = {key: value for key, value in data.items() if key != "reading"}
    if isinstance(notices := kept.get("notices"), list):
        kept["notices"] = {_notice_name(notice): {} for notice in notices if isinstance(notice, dict)}
    if isinstance(studies := kept.get("studies"), dict):
        kept["studies"] = {heading: _without_wording(study) for heading, study in studies.items()}
    return kept


def _notice_name(notice: dict[str, Any]) -> str:
    texts = (value for key, value in notice.items() if key not in ("code", "message", "acknowledged"))
    return f"{notice.get('code')} ({next((text for text in texts if isinstance(text, str)), 'data')})"


def _is_collection(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether the keys are names, as of models or terms, and not the fields of one result."""
    return not old or all(isinstance(entry, dict) for entry in new.values())


def _limits(result: dict[str, Any]) -> tuple[float, ...]:
    ends = result["ci"] if isinstance(result.get("ci"), dict) else result
    return tuple(ends[end] for end in ("low", "high") if _is_number(ends.get(end)))


def _scale(result: dict[str, Any]) -> float:
    """A size in the result's own units, beside which a value can be all but zero."""
    limits = _limits(result) or (0,)
    return next((result[key] for key in ("se", "sd") if _is_number(result.get(key))), limits[-1] - limits[0])


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


@dataclass(frozen=True)
class _Comparison:
    drift: Drift
    decimals: int
    alpha: float

    def walk(self, old: Any, new: Any, path: tuple[str, ...], owners: tuple[Any, Any]) -> Iterator[Move]:
        """`owners` are the nearest enclosing results that have an estimate, which sets the scale and digits."""
        if path[-2:] == ("data", "sha256"):
            self.drift.data_changed |= old != new
        elif isinstance(old, list) and isinstance(new, list):
            for index, pair in enumerate(zip_longest(old, new, fillvalue=_ABSENT)):
                yield from self.walk(*pair, (*path, str(index)), owners)
        elif isinstance(old, dict) and isinstance(new, dict):
            owners = (old, new) if _is_number(new.get("estimate", new.get("sd"))) else owners
            inner, is_collection = replace(self, alpha=_alpha(new, self.alpha)), _is_collection(old, new)
            for key in dict.fromkeys([*new, *old]):
                if key in old or is_collection:
                    yield from inner.walk(old.get(key, _ABSENT), new.get(key, _ABSENT), (*path, key), owners)
                elif new[key] not in (None, {}, []) and key not in self.drift.newer_fields:
                    self.drift.newer_fields.append(key)
        elif _is_number(old) and _is_number(new):
            yield from self._numbers(old, new, path, owners)
        elif old != new:
            yield Move(".".join(path), _shown(old), _shown(new), ("printed",))

    def _numbers(
        self, old: float, new: float, path: tuple[str, ...], owners: tuple[Any, Any]
    ) -> Iterator[Move]:
        key, alpha = path[-1], self.alpha
        is_p = key in _P_VALUES
        floor = _RELATIVE * _scale(owners[1]) if key in _IN_UNITS else _SCALE_FREE_FLOOR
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
        key, decimals = path[-1], self.decimals
        if key in _P_VALUES:
            return numbers.p_value(value, self.alpha)
        if key == "weight":
            return numbers.weight(value)
        if _is_number(owner.get("sd")):
            decimals = numbers.decimals_for(owner["sd"], decimals)
        if key in _IN_UNITS and _is_number(owner.get("estimate")):
            null = int("ratio" in path)
            decimals = numbers.shared_decimals(owner["estimate"], _limits(owner), decimals, null)
            return numbers.telling(value, decimals, null)
        return numbers.fixed(value, decimals)


def _shown(value: Any) -> str:
    if value is _ABSENT or isinstance(value, dict | list):
        return "absent" if value is _ABSENT else "present"
    return f"{value:.8g}" if isinstance(value, float) else "none" if value is None else str(value)[:40]
