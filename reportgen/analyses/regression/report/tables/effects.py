"""Tables of what follows from a model: the tests of its effects, its simple slopes and its contrasts."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.cells import (
    Cells,
    Digits,
    difference_cells,
    difference_fields,
    key_note,
    star_note,
)
from reportgen.analyses.regression.report.tables.entries import random_note
from reportgen.analyses.regression.results import Breakdown, Coefficient, Contrast, ContrastSet, Effect
from reportgen.apa import group_names, level_names, wording
from reportgen.apa.notation import TEST_SYMBOLS, degrees_of_freedom
from reportgen.apa.table_parts import Field, Line, column, interval_column, table_of
from reportgen.document.inlines import Content, fill, series
from reportgen.document.nodes import Inlines, Table
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Test

MOST_CONTRASTS = 16  # in a table of the main text
_ADJUSTMENTS = {
    "tukey": "The *p* values and intervals are adjusted by Tukey’s method",
    "holm": "The *p* values, but not the intervals, are adjusted by Holm’s method",
    "none": "Nothing is adjusted for the number of contrasts",
}


def in_model(model: Model) -> str:
    """Tells apart the exhibits of several models of one outcome."""
    return (
        ""
        if model.name == f"the model of {model.outcome.label}" or len(model.context.results.models) == 1
        else f" in {model.name}"
    )


def _as_joint(test: Test | None) -> Test | None:
    """A t or z as the F or χ² of the lines around it."""
    if test and test.name == "bootstrap" and not test.df:
        return replace(test, value=test.value**2, df=(1,))
    if test and test.name in ("t", "z"):
        return Test("F" if test.df else "chi2", test.value**2, (1, *test.df), test.p)
    return test


def _test_fields(model: Model, lines: list[Line[Effect]]) -> list[Field[Effect]]:
    """Empty if nothing could be tested."""
    notation = model.notation
    effects = [line.item for line in lines if line.item]
    kind = next((effect.test.name for effect in effects if effect.test), None)
    if kind is None:
        return []
    with_eta2 = bool(_eta2_note(model, lines))
    return [
        Field[Effect](
            column(TEST_SYMBOLS.get(kind, "Wald χ^2^")),
            lambda each: notation.number(each.test.value if each.test else None),
        ),
        Field[Effect](
            interval_column(fill("*df*")), lambda each: degrees_of_freedom(each.test) if each.test else ""
        ),
        Field[Effect](column("*p*"), lambda each: notation.p(each.test)),
        Field[Effect](
            column(sizes.PARTIAL_ETA2),
            lambda each: notation.explained(each.partial_eta2) if with_eta2 else "",
        ),
    ]


def _method_note(model: Model) -> str | None:
    if model.result.inference == "bca":
        return "These are bootstrap tests. A test of one contrast follows its interval, and not the Wald statistic."
    method = "likelihood-ratio " if model.result.inference == "profile" else model.interval_method
    return f"These are {method}tests." if method else None


def _eta2_note(model: Model, lines: list[Line[Effect]]) -> Inlines:
    has_eta2 = any(line.item and line.item.partial_eta2 is not None for line in lines)
    return (
        fill("{} = partial eta squared.", sizes.PARTIAL_ETA2)
        if has_eta2 and not model.result.clusters
        else ()
    )


def term_table(*models: Model) -> Table | None:
    """Of one model, or of one for each of several outcomes."""
    first = models[0]
    lines: list[Line[Effect]] = []
    for model in models:
        lines += [Line(model.outcome.label)] if len(models) > 1 else []
        for key, term in model.outline.effect_terms.items():
            name = model.term_name(Term(tuple(Part(part.variable, power=part.power) for part in term.parts)))
            effect = model.result.effects[key]
            lines.append(Line(name, replace(effect, test=_as_joint(effect.test)), int(len(models) > 1)))
    if not (fields := _test_fields(first, lines)):
        return None
    weights = (
        "with equal weights for the levels of each factor, as in Type III tests"
        if first.spec.averaging == "equal"
        else "as they occur in the sample"
    )
    counts = sorted({model.result.n for model in models})
    return table_of(
        f"tests of the effects for {'each outcome' if len(models) > 1 else first.outcome.label + in_model(first)}",
        "Effect",
        fields,
        lines,
        fill("*N* = {}.", " to ".join(f"{count:,}" for count in dict.fromkeys([counts[0], counts[-1]]))),
        _method_note(first),
        f"Each effect is averaged over the other predictors, {weights}."
        if any(map(first.is_averaged, first.design.formula.terms))
        else None,
        _eta2_note(first, lines),
        random_note(first) if len(models) == 1 else None,
    )


def versus(model: Model, name: str, level: str, other: str) -> str:
    variable = model.variable(name)
    return " vs. ".join(level_names.level_label(variable, model.level(name, key)) for key in (level, other))


def _slope_lines(model: Model, breakdown: Breakdown) -> Iterator[Line[Coefficient]]:
    name, label = breakdown.of, model.variable(breakdown.of).label
    effects: list[Effect] = [model.own(probe.effect) for probe in breakdown.probes]
    equation = f"{model.heading}: " if model.equation else ""
    moderators = [model.variable(each).label for each in breakdown.by if each != name]
    is_repeated = moderators and sum(each.of == name for each in model.result.breakdowns) > 1
    by = f", by {' and '.join(moderators)}" if is_repeated else ""
    for level in effects[0].differences or [""]:
        if level:
            yield Line(
                f"{equation}{label}: {versus(model, name, level, model.design.reference(name).key)}{by}"
            )
        else:
            yield Line(f"{equation}{label} (per {sizes.step_words(model, name, effects[0].step or 1)}){by}")
        for probe, effect in zip(breakdown.probes, effects, strict=True):
            yield Line(
                conditions.probe_name(model, probe),
                (effect.differences or {}).get(level) or sizes.single(effect),
                1,
            )


def _estimate_table(
    model: Model,
    title: str,
    stub: str,
    lines: list[Line[Coefficient]],
    header: Content,
    *notes: Content | None,
) -> Table:
    estimates = [line.item for line in lines if line.item]
    digits = Digits.of(model, estimates)

    def cells(found: Coefficient) -> Cells:
        return difference_cells(model, found, digits)

    unit = model.outcome.unit if model.outline.vocabulary.in_outcome_units and not model.log_outcome else None
    degrees = {degrees_of_freedom(each.test) for each in estimates if each.test and each.test.name == "t"}
    within = "cell" if model.result.cell_means else "group"
    with_d = any(cells(found).d for found in estimates)
    return table_of(
        title + in_model(model),
        stub,
        difference_fields(model, header),
        [Line(line.label, cells(line.item) if line.item else None, line.indent) for line in lines],
        key_note([model]),
        "Estimates are ratios of geometric means." if model.log_outcome else None,
        f"Values of {model.outcome.label} are {wording.measured_in(unit)}." if unit else None,
        fill("For *t*, *df* = {}.", degrees.pop()) if len(degrees) == 1 and not model.result.random else None,
        *notes,
        fill("*d* = difference divided by the pooled within-{} *SD*.", within) if with_d else None,
        probability_note=star_note(model, estimates),
    )


def _simple_tests_table(model: Model) -> Table | None:
    """In an experiment, no level is a natural reference for the others."""
    lines: list[Line[Effect]] = []
    for breakdown in model.result.breakdowns:
        lines.append(Line(model.variable(breakdown.of).label))
        lines += (Line(conditions.where(model, probe), probe.effect, 1) for probe in breakdown.probes)
    fields = _test_fields(model, lines)
    return (
        table_of(
            f"simple effects for {model.outcome.label}{in_model(model)}",
            "Effect",
            fields,
            lines,
            _method_note(model),
            "Nothing is adjusted for the number of tests.",
            _eta2_note(model, lines),
        )
        if fields
        else None
    )


def slope_table(model: Model) -> Table | None:
    breakdowns = model.result.breakdowns
    if not breakdowns:
        return None
    are_of_factors = all(len(model.variable(each.of).levels) > 2 for each in breakdowns)
    if (
        are_of_factors
        and model.outline.is_experiment
        and not (model.spec.simple_slopes or model.result.equations)
    ):
        return _simple_tests_table(model)
    lines = [
        line for part in model.equations for breakdown in breakdowns for line in _slope_lines(part, breakdown)
    ]
    curved = any(each.is_curve for each in breakdowns)
    shown = {name for each in breakdowns for name in (each.of, *each.by)}
    others = [model.variable(name).label for name in model.design.formula.predictors if name not in shown]
    return _estimate_table(
        model,
        f"simple effects for {model.outcome.label}",
        "Effect",
        lines,
        "*b*",
        conditions.probing_note(model, (name for each in breakdowns for name in each.by if name != each.of)),
        "The estimate for a stretch of a curve is its mean slope." if curved else None,
        fill("Estimates are adjusted for {}.", series(others) if len(others) < 4 else "the other predictors")
        if others
        else None,
        "No correction was made for the number of estimates.",
    )


def contrast_lines(
    model: Model, described: ContrastSet, found: dict[str, Contrast], headed: bool
) -> Iterator[Line[Coefficient]]:
    if headed:
        within = (
            group_names.in_group(model.variable(described.by), model.level(described.by, described.level))
            if described.by and described.level
            else ""
        )
        equation = next(
            (
                f"({part.heading})"
                for part in model.equations
                if described.equation and part.equation == described.equation
            ),
            "",
        )
        yield Line(" ".join(filter(None, [model.variable(described.of).label, within, equation])))
    for name, contrast in found.items():
        weights = described.weights[name]
        pair = max(weights, key=weights.__getitem__), min(weights, key=weights.__getitem__)
        yield Line(
            name if described.compare == "weights" else versus(model, described.of, *pair),
            contrast,
            int(headed),
        )


def contrast_table(model: Model) -> Table | None:
    sets = model.result.contrast_sets
    if not sets:
        return None
    lines = [
        line
        for key, each in sets.items()
        for line in contrast_lines(model, each, model.result.contrasts[key], len(sets) > 1)
    ]
    factors = " and ".join(dict.fromkeys(model.variable(each.of).label for each in sets.values()))
    header = "Difference" if model.outline.vocabulary.in_outcome_units else "*b*"
    return _estimate_table(
        model,
        f"contrasts of {model.outcome.label} by {factors}",
        "Contrast",
        lines,
        header,
        *adjustment_notes(model),
    )


def adjustment_notes(model: Model) -> list[Inlines]:
    found = model.result.contrasts
    sets = {key: each for key, each in model.result.contrast_sets.items() if len(found[key]) > 1}
    notes = []
    for each in sets.values():
        factor = (
            f" for {model.variable(each.of).label}"
            if len(sets) < len(found) or len({other.p_adjust for other in sets.values()}) > 1
            else ""
        )
        within = (
            f", within each level of {model.variable(each.by).label}"
            if each.by and each.p_adjust != "none"
            else ""
        )
        notes.append(fill(_ADJUSTMENTS[each.p_adjust] + "{}{}.", factor, within))
    if model.result.resamples:
        printed = (sizes.printed_p(model, each) for own in found.values() for each in own.values())
        bound = (
            "; one with “<” is the smallest that this number of resamples allows"
            if any(p[0] == "<" for p in printed)
            else ""
        )
        notes.append(fill("The *p* values are from the bootstrap{}.", bound))
    return notes
