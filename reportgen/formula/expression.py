"""Parses the expressions of `when` and `compute` into a tree. The grammar is in docs/data.md."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from reportgen.errors import choices, refusal
from reportgen.formula.terms import TRANSFORMS
from reportgen.formula.tokens import Tokens

FUNCTIONS = (*TRANSFORMS, "exp", "abs", "center", "z", "missing", "if", "cut")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_FORM = (
    """Write it like: age < 18 or group == "pilot". A column whose name has spaces or signs needs """
    "an entry under 'variables', with 'column'."
)
_HINTS = {
    "=": "Write == to compare.",
    "&": "Write 'and'.",
    "|": "Write 'or'.",
    "!": "Write 'not'.",
    "−": "Write a plain minus sign: -.",
    ",": "Write numbers with a decimal point. Only if() and cut() take several values.",
    **dict.fromkeys("\"'“”‘’„", 'Put text between a pair of straight quotes: "pilot".'),
}


@dataclass(frozen=True)
class Node:
    """A chain holds operands of one precedence side by side, so a long sum is not a deep tree."""

    kind: Literal["number", "text", "name", "call", "chain", "in"]
    text: str = ""
    operands: tuple["Node", ...] = ()
    operators: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        if self.kind == "name":
            return (self.text,)
        return tuple(dict.fromkeys(name for operand in self.operands for name in operand.names))


def parse_expression(source: str) -> Node:
    tokens = Tokens(source)
    node = _either(tokens)
    if tokens.peek().kind != "end":
        raise tokens.unexpected("an operator", _HINTS.get(tokens.peek().text, _FORM))
    return node


def _chain(tokens: Tokens, operand: Callable[[Tokens], Node], *symbols: str) -> Node:
    operands, operators = [operand(tokens)], []
    while operator := tokens.accept(*symbols):
        operators.append(operator.text)
        operands.append(operand(tokens))
    return Node("chain", "", tuple(operands), tuple(operators)) if operators else operands[0]


def _either(tokens: Tokens) -> Node:
    return _chain(tokens, _both, "or")


def _both(tokens: Tokens) -> Node:
    return _chain(tokens, _negation, "and")


def _negation(tokens: Tokens) -> Node:
    return Node("call", "not", (_comparison(tokens),)) if tokens.accept("not") else _comparison(tokens)


def _comparison(tokens: Tokens) -> Node:
    node = _chain(tokens, _sum, *COMPARISONS)
    if node.operators[1:] and node.operators[0] in COMPARISONS and {"==", "!="} & set(node.operators):
        raise refusal("A run of comparisons with == or != is ambiguous.", "Join them with 'and' or 'or'.")
    negated = tokens.peek(1).text == "in" and tokens.accept("not")
    if not tokens.accept("in"):
        return node
    remedy = 'Write it like: site in ["north", "east"].'
    tokens.expect("[", remedy)
    members = [_signed(tokens)]
    while tokens.accept(","):
        members.append(_signed(tokens))
    tokens.expect("]", remedy)
    membership = Node("in", "", (node, *members))
    return Node("call", "not", (membership,)) if negated else membership


def _sum(tokens: Tokens) -> Node:
    return _chain(tokens, _product, "+", "-")


def _product(tokens: Tokens) -> Node:
    return _chain(tokens, _signed, "*", "/")


def _signed(tokens: Tokens) -> Node:
    sign = tokens.accept("-", "+")
    node = _atom(tokens)
    if tokens.accept("^", "**"):
        exponent = Node("call", "-", (_atom(tokens),)) if tokens.accept("-") else _atom(tokens)
        if tokens.accept("^", "**"):
            raise refusal("A power of a power is ambiguous.", "Write (a^b)^c or a^(b^c).")
        node = Node("chain", "", (node, exponent), ("^",))
    return Node("call", "-", (node,)) if sign and sign.text == "-" else node


def _atom(tokens: Tokens) -> Node:
    if tokens.accept("("):
        return _bracketed(tokens)
    token = tokens.peek()
    if token.kind in ("symbol", "end") or token.text in ("and", "or", "not", "in"):
        raise tokens.unexpected("a value", _HINTS.get(token.text, _FORM))
    tokens.take()
    if token.kind == "text":
        return Node("text", token.text[1:-1])
    if token.kind == "number":
        if not math.isfinite(float(token.text)):
            raise refusal(f"The number {token.text[:40]} is too large.", "Stay below 1e308.")
        return Node("number", token.text)
    if not tokens.accept("("):
        return Node("name", token.text)
    if token.text == "log":
        raise refusal(
            "log() is ambiguous: its base differs between programs.", "Write ln(x), log2(x) or log10(x)."
        )
    if token.text not in FUNCTIONS:
        raise refusal(
            f"'{token.text[:60]}' is not a function that expressions have.",
            choices(token.text, FUNCTIONS, "functions"),
        )
    if token.text == "if":
        return _conditional(tokens)
    if token.text == "cut":
        return _bands(tokens)
    return Node("call", token.text, (_bracketed(tokens),))


def _conditional(tokens: Tokens) -> Node:
    operands, remedy = [], 'Write it like: if(age < 18, "minor", "adult").'
    for closing in ",,)":
        operands.append(_either(tokens))
        tokens.expect(closing, _HINTS["="] if tokens.peek().text == "=" else remedy)
    return Node("call", "if", tuple(operands))


def _bands(tokens: Tokens) -> Node:
    remedy = "Write it like: cut(age, [30, 45])."
    subject = _either(tokens)
    tokens.expect(",", remedy)
    tokens.expect("[", remedy)
    cuts: list[float] = []
    while not cuts or tokens.accept(","):
        sign = -1 if tokens.accept("-") else 1
        if tokens.peek().kind != "number":
            raise tokens.unexpected("a number", remedy)
        cuts.append(sign * float(_atom(tokens).text))
    tokens.expect("]", remedy)
    tokens.expect(")", remedy)
    if any(later <= earlier for earlier, later in pairwise(cuts)):
        raise refusal(
            "The limits of cut() do not rise.", "List each once, from low to high, with decimal points."
        )
    return Node("call", "cut", (subject, *(Node("number", repr(cut)) for cut in cuts)))


def _bracketed(tokens: Tokens) -> Node:
    node = _either(tokens)
    tokens.expect(")", _HINTS.get(tokens.peek().text, "Close the bracket."))
    return node
