"""Parses `outcome ~ term + term + (effects | unit)`. The grammar is in docs/spec.md."""

from dataclasses import replace
from itertools import count

from reportgen import limits
from reportgen.errors import refusal
from reportgen.formula.parts import FORM, parse_part
from reportgen.formula.terms import Formula, Part, RandomTerm, Term
from reportgen.formula.tokens import Tokens

_INTERCEPT = ("A model always has an intercept, and terms cannot be subtracted.", "Remove '- ...' or '0 +'.")
_RANDOM_FORM = "Write random effects like (1 | id), (1 + x | id), (1 + x || id) or (1 | school/class)."
_MISPLACED = ("Random effects stand in brackets of their own, and are added with '+'.", _RANDOM_FORM)


def parse_formulas(source: str) -> list[Formula]:
    """One formula for each outcome of `y1 + y2 ~ x`."""
    tokens = Tokens(source)
    outcomes = [_outcome(tokens)]
    while tokens.accept("+"):
        outcomes.append(_outcome(tokens))
    tokens.expect("~", FORM)
    terms, random = _right_side(tokens)
    formulas = [Formula(outcome, terms, random) for outcome in dict.fromkeys(outcomes)]
    used = {*formulas[0].predictors, *(name for term in random for name in term.variables)}
    for outcome in outcomes:
        if outcome.variable in used:
            raise refusal(
                f"The outcome '{outcome.variable}' is also among the predictors.",
                "Remove it from the right of the '~'.",
            )
    return formulas


def _outcome(tokens: Tokens) -> Part:
    outcome = parse_part(tokens)
    if outcome.transform not in (None, "ln") or outcome.centered or outcome.power != 1:
        raise refusal(
            f"The outcome cannot be {outcome.key}.",
            "Use y, ln(y) or ln(y + 1), or define another variable with 'compute'.",
        )
    return outcome


def _right_side(tokens: Tokens) -> tuple[tuple[Term, ...], tuple[RandomTerm, ...]]:
    terms: list[Term] = []
    random: list[RandomTerm] = []
    while True:
        if tokens.peek().text in ("-", "0"):
            raise refusal(*_INTERCEPT)
        if _random_term_follows(tokens):
            for term in _random_terms(tokens):
                _add_random(term, random)
        elif not tokens.accept("1"):
            terms = _distinct(terms + _crossing(tokens))
        if not tokens.accept("+") and tokens.peek().text != "-":
            break
    if tokens.peek().text == "|" or (random and tokens.peek().text in ("*", ":")):
        raise refusal(*_MISPLACED)
    if tokens.peek().kind != "end":
        raise tokens.unexpected("'+', '*' or ':'", FORM)
    return tuple(terms), tuple(random)


def _random_term_follows(tokens: Tokens) -> bool:
    """Whether a bracket opens here that holds a bar at its own depth."""
    if tokens.peek().text != "(":
        return False
    depth = 0
    for token in map(tokens.peek, count()):
        depth += (token.text == "(") - (token.text == ")")
        if depth == 0 or token.kind == "end" or (depth == 1 and token.text == "|"):
            break
    return token.text == "|"


def _random_terms(tokens: Tokens) -> list[RandomTerm]:
    """The terms of one bracket: `a/b` stands for the units of a, and those of b within a."""
    tokens.take()
    intercept, terms = _random_effects(tokens)
    tokens.expect("|", _RANDOM_FORM)
    correlated = not tokens.accept("|") or not terms
    groups: list[str] = []
    random = []
    while True:
        if tokens.peek().kind != "name":
            raise tokens.unexpected("the column that names the units", _RANDOM_FORM)
        name = tokens.take().text
        if name in groups or any(name in term.variables for term in terms):
            raise refusal(f"'{name}' names the units, so it cannot also vary within them.", _RANDOM_FORM)
        groups.append(name)
        if tokens.accept(":"):
            continue
        random.append(RandomTerm(tuple(groups), intercept, tuple(terms), correlated))
        if not tokens.accept("/"):
            tokens.expect(")", _RANDOM_FORM)
            return random


def _random_effects(tokens: Tokens) -> tuple[bool, list[Term]]:
    intercept = True
    terms: list[Term] = []
    while True:
        if tokens.accept("-"):
            tokens.expect("1", _RANDOM_FORM)
            intercept = False
        elif tokens.accept("0"):
            intercept = False
        elif not tokens.accept("1"):
            terms = _distinct(terms + _crossing(tokens))
        if not tokens.accept("+") and tokens.peek().text != "-":
            break
    if not intercept and not terms:
        raise refusal("A random term has neither an intercept nor a slope.", _RANDOM_FORM)
    return intercept, terms


def _add_random(term: RandomTerm, random: list[RandomTerm]) -> None:
    signatures = {slope.signature for slope in term.terms}
    for other in random:
        if set(other.groups) != set(term.groups):
            continue
        if replace(other, groups=term.groups) == term:
            return
        if other.intercept and term.intercept:
            raise refusal(
                f"{other} and {term} both give '{term.key}' a random intercept.",
                "Keep one of them, or start the other with '0 +'.",
            )
        if shared := [slope.key for slope in other.terms if slope.signature in signatures]:
            raise refusal(
                f"{other} and {term} both give '{term.key}' a random slope of {shared[0]}.",
                "Keep it in one of them.",
            )
    if len(random) == limits.FORMULA_TERMS:
        raise refusal(
            f"The formula has more than the limit of {limits.FORMULA_TERMS} random terms.", "Use fewer."
        )
    random.append(term)


def _sum(tokens: Tokens) -> list[Term]:
    terms: list[Term] = []
    while True:
        if tokens.peek().text in ("-", "0"):
            raise refusal(*_INTERCEPT)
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
    if _random_term_follows(tokens):
        raise refusal(*_MISPLACED)
    if not tokens.accept("("):
        return [Term((parse_part(tokens),))]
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
