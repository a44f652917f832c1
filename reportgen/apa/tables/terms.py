"""The Type II tests of a model's terms."""

from reportgen.apa.notation import TEST_SYMBOLS
from reportgen.apa.subjects import Model, names_of
from reportgen.apa.tables.layout import column, row, stub, table
from reportgen.document.inlines import fill
from reportgen.document.nodes import Table


def needs_term_table(model: Model) -> bool:
    """Only where the Type II tests say more than the coefficients and the model's own test do."""
    design = model.design
    differing = len(design.columns) > len(design.formula.terms) or any(
        map(design.relatives, design.formula.terms)
    )
    return differing and len(design.formula.terms) > 1 and not model.fitted.fit.perfect


def term_table(model: Model) -> Table:
    notation, tests = model.notation, [term.test for term in model.result.terms.values() if term.test]
    name = tests[0].name if tests else "F"
    rows = []
    for term, result in zip(model.design.formula.terms, model.result.terms.values(), strict=True):
        statistic = "" if name == "bootstrap" else notation.number(result.test.value if result.test else None)
        sr2 = "" if result.sr2 is None else notation.bounded(result.sr2)
        df = str(len(model.design.columns_of(term)))
        rows.append(row(model.term_name(term), df, statistic, notation.p(result.test), sr2))
    method = {"profile": "likelihood-ratio ", "bca": "bootstrap "}.get(
        model.result.inference, model.interval_method
    )
    return table(
        fill("Tests of the terms in {}", names_of([model])),
        [stub("Term"), column("*df*"), column(TEST_SYMBOLS.get(name, ())), column("*p*"), column("*sr*^2^")],
        rows,
        f"Type II {method}tests: each term is tested after all terms that do not contain it.",
        "A lower-order term’s test therefore differs from that of its coefficient, which is conditional."
        if any(map(model.design.relatives, model.design.formula.terms))
        else None,
        "With robust errors it tests a precision-weighted average over the interaction, which can differ from a test "
        "in the model without it."
        if any(map(model.design.relatives, model.design.formula.terms))
        and model.result.inference not in ("t", "profile", "wald")
        else None,
        fill("Denominator *df* = {}.", str(tests[0].df[1])) if tests and name == "F" else None,
        fill("*sr*^2^ = the term’s share of the total sum of squares.")
        if model.result.family == "linear"
        else None,
    )
