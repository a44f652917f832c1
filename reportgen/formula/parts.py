"""Parses one variable of a formula, with its transformation, centring and power."""

import math
from dataclasses import replace

from reportgen import limits
from reportgen.errors import refusal
from reportgen.formula.terms import TRANSFORMS, Part
from reportgen.formula.tokens import Tokens

FORM = (
    "Write the formula like 'y ~ x + ln(z) + a * b'. A column whose name has spaces or signs needs "
    "an entry under 'variables', with 'column'."
)


def parse_part(tokens: Tokens) -> Part:
    if tokens.peek().kind != "name":
        raise tokens.unexpected("a variable", FORM)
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
    part = parse_part(tokens)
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
