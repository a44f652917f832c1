"""Parses `outcome ~ term + term`. The grammar is in docs/spec.md."""

import math
from dataclasses import replace

from reportgen import limits
from reportgen.errors import refusal
from reportgen.formula.terms import TRANSFORMS, Formula, Part, Term
from reportgen.formula.tokens import Tokens

_FORM = (
    "Write the formula like 'y ~ x + ln(z) + a * b'. A column whose name has spaces or signs needs "
    "an entry under 'variables', with 'column'."
)
_INTERCEPT = ("A model always has an intercept, and terms cannot be subtracted.", "Remove '- ...' or '0 +'.")


def parse_formula(source: str) -> Formula:
    tokens = Tokens(source)
    if "|" in source:
        raise refusal(
            "Random effects such as (1 | id) are not supported: reportgen fits no mixed models.",
            "For repeated measures, give the model 'cluster: id' or use 'data.aggregate'.",
        )
    outcome = _part(tokens)
    if outcome.transform not in (None, "ln") or outcome.centered or outcome.power != 1:
        raise refusal(
            f"The outcome cannot be {outcome.key}.",
            "Use y, ln(y) or ln(y + 1), or define another variable with 'compute'.",
        )
    tokens.expect("~", _FORM)
    terms = _sum(tokens, outermost=True)
    if tokens.peek().kind != "end":
        raise tokens.unexpected("'+', '*' or ':'", _FORM)
    formula = Formula(outcome, tuple(terms))
    if outcome.variable in formula.predictors:
        raise refusal(
            f"The outcome '{outcome.variable}' is also among the predictors.",
            "Remove it from the right of the '~'.",
        )
    return formula


def _sum(tokens: Tokens, outermost: bool = False) -> list[Term]:
    terms: list[Term] = []
    while True:
        if tokens.peek().text in ("-", "0"):
            raise refusal(*_INTERCEPT)
        if not (outermost and tokens.accept("1")):
            terms = _distinct(terms + _crossing(tokens))
        if not tokens.accept("+") and tokens.peek().text != "-":
            return terms


def _crossing(tokens: Tokens) -> list[Term]:
    terms = _interaction(tokens)
    while tokens.accept("*"):
        others = _interaction(tokens)
        terms = sorted(_distinct(terms + others + _products(terms, others)), key=lambda term: len(term.parts))
    return terms


def _interaction(tokens: Tokens) -> list[Term]:
    terms = _group(tokens)
    while tokens.accept(":"):
        terms = _distinct(_products(terms, _group(tokens)))
    return terms


def _group(tokens: Tokens) -> list[Term]:
    if not tokens.accept("("):
        return [Term((_part(tokens),))]
    terms = _sum(tokens)
    tokens.expect(")", "Close the bracket.")
    return terms


def _products(left: list[Term], right: list[Term]) -> list[Term]:
    products = []
    for one in left:
        for other in right:
            if shared := sorted(set(one.variables) & set(other.variables)):
                raise refusal(
                    f"'{shared[0]}' cannot interact with itself.", f"For a square, write {shared[0]}^2."
                )
            products.append(Term(one.parts + other.parts))
    return products


def _distinct(terms: list[Term]) -> list[Term]:
    first_typed: dict[frozenset[Part], Term] = {}
    for term in terms:
        first_typed.setdefault(frozenset(term.parts), term)
    if len(first_typed) > limits.FORMULA_TERMS:
        raise refusal(
            f"The formula expands to more than the limit of {limits.FORMULA_TERMS} terms.",
            "Use fewer terms: each '*' doubles their number.",
        )
    return list(first_typed.values())


def _part(tokens: Tokens) -> Part:
    if tokens.peek().kind != "name":
        raise tokens.unexpected("a variable", _FORM)
    name = tokens.take().text
    part = _call(name, tokens) if tokens.accept("(") else Part(name)
    if not tokens.accept("^", "**"):
        return part
    if tokens.peek().text not in [str(power) for power in range(1, limits.POWER + 1)] or part.power != 1:
        raise tokens.unexpected(f"a whole power up to the limit of {limits.POWER}", "Write x^2 or sqrt(x).")
    return replace(part, power=int(tokens.take().text))


def _call(function: str, tokens: Tokens) -> Part:
    if function == "log":
        raise refusal(
            "log() is ambiguous: its base differs between programs.", "Write ln(x), log2(x) or log10(x)."
        )
    if function in ("factor", "as.factor", "C"):
        raise refusal(f"{function}() is not needed.", "Declare the variable with 'type: categorical'.")
    if function not in (*TRANSFORMS, "center", "I"):
        raise refusal(
            f"'{function}' is not a function that formulas have.",
            f"Use {', '.join(TRANSFORMS)} or center, or define a variable with 'compute'.",
        )
    part = _part(tokens)
    if function == "center" and not part.centered and part.power == 1:
        part = replace(part, centered=True)
    elif function in TRANSFORMS and part == Part(part.variable):
        part = replace(part, transform=function, shift=_shift(tokens))
    elif function != "I":
        raise refusal(
            f"{function}() cannot be applied to {part.key}.",
            "Take the logarithm or root first, then centre, then raise to a power, as in center(ln(x))^2.",
        )
    tokens.expect(")", "For other arithmetic, define a variable with 'compute'.")
    return part


def _shift(tokens: Tokens) -> float:
    sign = tokens.accept("+", "-")
    if sign is None:
        return 0.0
    if tokens.peek().kind != "number" or not math.isfinite(float(tokens.peek().text)):
        raise tokens.unexpected("a number", "Write ln(x + 1), or define a variable with 'compute'.")
    return float(sign.text + tokens.take().text)
