"""Evaluates an expression for every row, with SQL's three-valued logic: NaN is unknown."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from reportgen.errors import refusal
from reportgen.formula.expression import COMPARISONS, Node
from reportgen.formula.expression_categories import bands, chosen
from reportgen.formula.expression_comparison import compare
from reportgen.formula.expression_values import UNNAMED, RowFault, Values
from reportgen.support.arrays import Floats, Mask

_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_FUNCTIONS = {
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "-": np.negative,
}


def evaluate(node: Node, lookup: Callable[[str], Values], kept: Mask, owner: str) -> Values:
    """`kept` marks the rows that z() and center() refer to. `owner` names the expression in faults."""
    evaluation = _Evaluation(lookup, kept, owner)
    with np.errstate(all="ignore"):
        result = evaluation.operand(node)
    unknown = np.isnan(result.numbers)
    # A failed step does no harm where the result is known without it: x > 0 and ln(x) < 2.
    own = [replace(fault, rows=fault.rows & unknown) for fault in evaluation.faults]
    inherited = [fault for name in node.names for fault in lookup(name).faults]
    return replace(result, faults=tuple(dict.fromkeys([*inherited, *own])))


def truth(values: Values, kept: Mask) -> Floats:
    numbers = values.as_numbers()
    if (other := numbers[kept & (numbers != 0) & (numbers != 1) & ~np.isnan(numbers)]).size:
        subject = "A number" if values.name == UNNAMED else f"'{values.name}'"
        raise refusal(
            f"{subject} is used as a condition, but it can be {other[0]:g}, not just true or false.",
            "Write a whole comparison, as in: x == 1 or x == 2.",
        )
    return numbers


@dataclass
class _Evaluation:
    lookup: Callable[[str], Values]
    kept: Mask
    owner: str
    faults: list[RowFault] = field(default_factory=list)

    def operand(self, node: Node) -> Values:
        if node.kind == "name":
            return self.lookup(node.text)
        if node.kind == "text":
            raise refusal(
                f'The text "{node.text[:60]}" stands where a number or a condition is needed.',
                "Write variables without quotes. A column whose name has spaces needs an entry under "
                "'variables', with 'column'.",
            )
        if node.kind == "number":
            return Values(UNNAMED, np.full(len(self.kept), float(node.text)))
        if node.kind == "call" and node.text == "if":
            return self._conditional(node)
        if node.kind == "call" and node.text == "cut":
            return bands(self.operand(node.operands[0]), [float(cut.text) for cut in node.operands[1:]])
        return Values(UNNAMED, self._call(node) if node.kind == "call" else self._combine(node))

    def _conditional(self, node: Node) -> Values:
        condition = truth(self.operand(node.operands[0]), self.kept)
        branches = []
        for operand, taken in zip(node.operands[1:], (condition == 1, condition == 0), strict=True):
            earlier = len(self.faults)
            branches.append(self._comparand(operand))
            self.faults[earlier:] = [
                replace(fault, rows=fault.rows & taken) for fault in self.faults[earlier:]
            ]
        return chosen(condition, *branches)

    def _comparand(self, node: Node) -> Values | str:
        return node.text if node.kind == "text" else self.operand(node)

    def _combine(self, node: Node) -> Floats:
        first, *rest = node.operands
        if node.kind == "in":
            subject = self._comparand(first)
            return reduce(_or, (compare(subject, "==", self._comparand(member)) for member in rest))
        if node.operators[0] in ("and", "or"):
            conditions = (truth(self.operand(operand), self.kept) for operand in node.operands)
            return reduce(_and if node.operators[0] == "and" else _or, conditions)
        if node.operators[0] in COMPARISONS:
            left, result = self._comparand(first), np.ones(len(self.kept))
            for symbol, operand in zip(node.operators, rest, strict=True):
                right = self._comparand(operand)
                left, result = right, _and(result, compare(left, symbol, right))
            return result
        result = self.operand(first).as_numbers()
        for symbol, operand in zip(node.operators, rest, strict=True):
            other = self.operand(operand).as_numbers()
            result = self._checked(
                _ARITHMETIC[symbol](result, other), f"{{:g}} {symbol} {{:g}}", result, other
            )
        return result

    def _call(self, node: Node) -> Floats:
        earlier = len(self.faults)
        argument = self.operand(node.operands[0])
        if node.text == "not":
            return 1 - truth(argument, self.kept)
        if node.text == "missing":
            absent = np.isnan(argument.numbers)
            result = absent.astype(float)
            # A cell that could not be read is not missing, and must not be dropped as if it were.
            inherited = [fault for name in node.names for fault in self.lookup(name).faults]
            for fault in (*inherited, *self.faults[earlier:]):
                result[absent & fault.rows] = np.nan
            return result
        numbers = argument.as_numbers()
        if node.text in _FUNCTIONS:
            return self._checked(_FUNCTIONS[node.text](numbers), f"{node.text}({{:g}})", numbers)
        sample = numbers[self.kept & ~np.isnan(numbers)]
        if not sample.size:
            return np.full(len(numbers), np.nan)
        if node.text == "center":
            return self._checked(numbers - sample.mean(), "center({:g})", numbers)
        if sample.min() == sample.max() or not np.isfinite(spread := sample.std(ddof=1)):
            raise refusal(
                f"z() needs a standard deviation, and {argument.name} does not vary or is too large.",
                "Check the variable and the exclusions before it.",
            )
        return self._checked((numbers - sample.mean()) / spread, "z({:g})", numbers)

    def _checked(self, result: Floats, step: str, *inputs: Floats) -> Floats:
        known = ~reduce(np.logical_or, map(np.isnan, inputs))
        failed = known & ~np.isfinite(result)
        if failed.any():
            owner, rows, culprits = self.owner, np.flatnonzero(failed), [each[failed] for each in inputs]

            def explain(row: int) -> tuple[str, str]:
                shown = step.format(*(culprit[np.searchsorted(rows, row)] for culprit in culprits))
                return (
                    f"{owner} needs {shown} here, which is undefined or too large (overflow).",
                    "Change the expression, or drop such rows with 'exclude'.",
                )

            self.faults.append(RowFault(failed, explain))
        return np.where(known & ~failed, result, np.nan)


def _and(one: Floats, other: Floats) -> Floats:
    return np.where((one == 0) | (other == 0), 0.0, one * other)


def _or(one: Floats, other: Floats) -> Floats:
    return np.where((one == 1) | (other == 1), 1.0, one + other)
