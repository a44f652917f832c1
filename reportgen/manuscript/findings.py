"""Collects what a manuscript could quote. Results are read in their JSON form, by shape and not by path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeGuard

_SYMBOLS = {
    "r2": "R2",
    "adj_r2": "adjusted R2",
    "delta_r2": "ΔR2",
    "r2_marginal": "marginal R2",
    "r2_conditional": "conditional R2",
    "sr2": "sr2",
    "partial_eta2": "ηp2",
    "beta": "β",
    "d": "d",
    "icc": "ICC",
    "se": "SE",
    "mean": "M",
    "sd": "SD",
    "geometric_sd": "SD",
    "median": "Mdn",
    "p_adjusted": "adjusted p",
}
# Authors use these symbols loosely. A value that fits confirms the number, and one that does not says nothing.
_LOOSE_SYMBOLS = {
    "estimate": ("M", "β"),
    **dict.fromkeys(["adj_r2", "r2_marginal", "r2_conditional", "r2_original"], ("R2",)),
    **dict.fromkeys(["mcfadden", "nagelkerke", "tjur"], ("R2",)),
}
_CORRELATIONS = {"spearman": "rs", "kendall": "τ"}
_PATHS = {"a": "a", "direct": "c′", "total": "c"}  # of a mediation, which may also be quoted as b

Result = dict[str, Any]


@dataclass(frozen=True)
class Interval:
    of: str  # the symbol of its estimate
    kind: str
    level: float | None
    limits: tuple[float, float]
    estimate: float


@dataclass(eq=False)
class Finding:
    """The numbers of one result, by the symbols that they are printed with."""

    source: str
    path: tuple[str, ...]
    values: dict[str, tuple[float, ...]] = field(default_factory=dict)
    loose: dict[str, list[float]] = field(default_factory=dict)
    intervals: list[Interval] = field(default_factory=list)

    @property
    def mediation_part(self) -> str | None:
        """Its key within the results of a mediation."""
        parts = self.path[self.path.index("mediations") + 2 :] if "mediations" in self.path else ()
        return parts[0] if parts else None

    @property
    def is_indirect(self) -> bool:
        return self.mediation_part in ("indirect", "total_indirect", "conditional", "index")

    @cached_property
    def names(self) -> list[str]:
        """The ids in its own key, which a sentence about it may well contain."""
        return re.findall(r"[^\W_]{3,}", "".join(self.path[-1:]).casefold())


def collect_findings(results: Result, source: str) -> list[Finding]:
    """Those nearest the top come first, so a main result goes before its refits."""
    found = (each for each in _walk(results, source, (), {}) if each.values)
    return sorted(found, key=lambda finding: len(finding.path))


def _walk(node: Any, source: str, path: tuple[str, ...], inherited: Result) -> Iterator[Finding]:
    if isinstance(node, list):
        for index, entry in enumerate(node):
            yield from _walk(entry, source, (*path, str(index)), inherited)
    if not isinstance(node, dict):
        return
    settings = ("n", "method", "confidence")
    inherited = inherited | {
        key: node[key] for key in settings if isinstance(node.get(key), str | int | float)
    }
    finding = Finding(source, path)
    _add_named_values(finding, node)
    _add_estimate(finding, node, inherited)
    for key, child in node.items():
        if key == "test" and _is_test(child):
            _add_test(finding, child, inherited)
        elif key == "ratio" and isinstance(child, dict) and _is_number(child.get("estimate")):
            finding.values["OR"] = (child["estimate"],)
            _add_interval(finding, "OR", "CI", {"level": inherited.get("confidence")} | child)
        elif key == "fit" and isinstance(child, dict) and "estimate" not in child and "test" not in child:
            _add_named_values(finding, child)  # R² is quoted with its model's test
        else:
            yield from _walk(child, source, (*path, key), inherited)
    if _is_test(node):
        _add_test(finding, node, inherited)
    yield finding


def _is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_test(node: Any) -> bool:
    return isinstance(node, dict) and isinstance(node.get("name"), str) and _is_number(node.get("p"))


def _add_named_values(finding: Finding, node: Result) -> None:
    for key, value in node.items():
        if _is_number(value):
            for symbol in _LOOSE_SYMBOLS.get(key, ()):
                finding.loose.setdefault(symbol, []).append(value)
            if key in _SYMBOLS:
                finding.values[_SYMBOLS[key]] = (value,)
                _add_interval(finding, _SYMBOLS[key], "CI", node.get(f"{key}_ci"))


def _add_estimate(finding: Finding, node: Result, inherited: Result) -> None:
    if not _is_number(estimate := node.get("estimate")):
        return
    # A coefficient takes its n from its model. A correlation has its own.
    symbol = "b"
    if "n" in node and abs(estimate) <= 1:
        symbol = _CORRELATIONS.get(str(inherited.get("method")), "r")
        finding.loose |= {"r": [estimate], "R2": [estimate**2]}
    finding.values[symbol] = (estimate,)
    _add_interval(finding, symbol, "CI", node.get("ci") or node)
    _add_interval(finding, symbol, "PI", node.get("prediction_interval"))
    if own := _PATHS.get(finding.mediation_part or ""):
        finding.values[own] = (estimate,)
        _add_interval(finding, own, "CI", node.get("ci"))


def _add_interval(finding: Finding, of: str, kind: str, node: Any) -> None:
    if isinstance(node, dict) and _is_number(node.get("low")) and _is_number(node.get("high")):
        limits = node["low"], node["high"]
        finding.intervals.append(Interval(of, kind, node.get("level"), limits, finding.values[of][0]))


def _add_test(finding: Finding, test: Result, inherited: Result) -> None:
    finding.values["p"] = (test["p"],)
    if _is_number(test.get("value")):
        finding.values[test["name"].replace("chi2", "χ2").replace("bootstrap", "χ2")] = (test["value"],)
    if test.get("df") and all(map(_is_number, test["df"])):
        finding.values["df"] = tuple(test["df"])
    if _is_number(inherited.get("n")):
        finding.values["N"] = (inherited["n"],)
