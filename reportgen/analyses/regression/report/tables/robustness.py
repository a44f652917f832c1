"""The effects of a model beside those of its refits."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.steps import tabulated_name
from reportgen.analyses.regression.report.tables.effects import versus
from reportgen.analyses.regression.report.text.changes import all_changes
from reportgen.analyses.regression.report.text.checks import telling
from reportgen.analyses.regression.results import Effect, Refit
from reportgen.apa import numbers
from reportgen.apa.level_names import directed_label
from reportgen.apa.table_parts import Field, Line, column, table_of
from reportgen.document.inlines import Content, fill, run, series
from reportgen.document.nodes import Inlines, Table

_MOST_NAMED = 5  # units, or levels beside the reference
_REMEDIES = {
    "classical": "Classical errors",
    "hc3": "HC3 errors",
    "jackknife": "Cluster jackknife",
    "negative_binomial": "Negative binomial",
    "random_slopes": "Added random slopes",
    "within_units": "Added unit means",
    "higher_powers": "Added powers",
    "without_influential": "Influential cases left out",
    "without_outliers": "Outliers left out",
    "without_most_influential": "Most influential left out",
    "without_decisive": "Decisive case left out",
}


_Cells = dict[str, tuple[str, str, str]]  # b, SE and p, by remedy; as reported under ""


def _effect_lines(model: Model, decimals: int, indent: int) -> Iterator[Line[_Cells]]:
    def cells(key: str, effects: dict[str, Effect] | None, level: str = "") -> tuple[str, str, str]:
        if not effects:
            return (numbers.DASH,) * 3
        difference = (effects[key].differences or {}).get(level)
        found = difference or sizes.single(
            sizes.in_steps(model, model.outline.effect_terms[key], effects[key])
        )
        p = model.notation.p((difference or effects[key]).test)
        if not found:
            return "", "", p
        return numbers.telling(found.estimate, decimals), numbers.telling(found.se, decimals), p

    fits = {"": model.result.effects} | {name: each.effects for name, each in telling(model).items()}
    for key, term in model.outline.effect_terms.items():
        if term.is_main and key in model.outline.focal_terms and key not in model.reported_terms:
            continue  # the average of a rise and a fall
        effect, name = model.result.effects[key], term.variables[0]
        label: Content = model.term_name(term)
        if effect.step and (effect.step != 1 or term.parts[0].transform):
            label = sizes.row_name(model, name, effect.step)
        elif key not in model.design.variables:
            label = tabulated_name(model, term, model.term_name(term))
        elif len(term.parts) == 1 and effect.differences:
            label = directed_label(model.variable(name), model.design.reference(name))
        label = run(label, ", on average" if model.is_averaged(term) else "")
        yield Line(label, {remedy: cells(key, effects) for remedy, effects in fits.items()}, indent)
        # These are the comparisons of the text only if it has no adjusted contrasts.
        is_told = not (model.outline.is_experiment or model.result.contrast_sets)
        levels = (effect.differences or {}) if is_told else {}
        for level in (
            levels if key in model.reported_terms and term.is_main and 1 < len(levels) <= _MOST_NAMED else ()
        ):
            pair = versus(model, name, level, model.design.reference(name).key)
            yield Line(
                pair, {remedy: cells(key, effects, level) for remedy, effects in fits.items()}, indent + 1
            )


def _follow_up_lines(model: Model, indent: int) -> Iterator[Line[_Cells]]:
    lines: dict[Inlines, _Cells] = {}
    for remedy in telling(model):
        for each in (each for each in all_changes(model, remedy) if each.subject != "effect"):
            own = lines.setdefault(each.name, {})
            for name, p in (("", each.p_before), (remedy, each.p_after)):
                own[name] = "", "", numbers.DASH if p is None else numbers.p_value(p, model.notation.alpha)
    if lines:
        yield Line("Other tests whose significance changed", indent=indent)
        yield from (Line(name, cells, indent + 1) for name, cells in lines.items())


def robustness_table(models: list[Model]) -> Table | None:
    models = [model for model in models if telling(model)]
    if not models:
        return None
    remedies = list(dict.fromkeys(name for model in models for name in telling(model)))
    singles = [
        (model, one)
        for model in models
        for key, effect in model.result.effects.items()
        if (one := sizes.single(sizes.in_steps(model, model.outline.effect_terms[key], effect)))
    ]
    decimals = min(
        max((sizes.printed(*each).decimals for each in singles), default=2), models[0].notation.decimals + 2
    )

    def field(remedy: str, index: int, header: str) -> Field[_Cells]:
        spanner = _REMEDIES.get(remedy, remedy) if remedy else "As reported"
        return Field(column(header, spanner), lambda cells: cells[remedy][index] if remedy in cells else "")

    several, lines = len(models) > 1, list[Line[_Cells]]()
    for model in models:
        lines += [Line(model.heading)] if several else []
        lines += [*_effect_lines(model, decimals, int(several)), *_follow_up_lines(model, int(several))]
    outcomes = series(dict.fromkeys(model.outcome.label for model in models))
    return table_of(
        fill("robustness checks for {}", fill("the models of {}", outcomes) if several else models[0].name),
        "Effect",
        [field(remedy, *each) for remedy in ("", *remedies) for each in enumerate(("*b*", "*SE*", "*p*"))],
        lines,
        *_robustness_notes(models, remedies),
    )


def _robustness_notes(models: list[Model], remedies: list[str]) -> Iterator[Content]:
    if (
        not models[0].outline.vocabulary.in_outcome_units
        and not models[0].result.equations
        and len({m.scale_name for m in models}) == 1
        and any(sizes.single(effect) for model in models for effect in model.result.effects.values())
    ):
        yield fill("*b* is a difference in {}.", models[0].scale_name)
    if any(model.is_averaged(term) for model in models for term in model.design.formula.terms):
        yield "Effects are averaged over the other terms."
    if any(effect.estimate is None for model in models for effect in model.result.effects.values()):
        yield "An effect with several coefficients has a joint test."
    if "hc3" in remedies:
        yield "HC3 = heteroscedasticity-consistent standard errors."
    if "within_units" in remedies:
        yield "With a predictor’s mean in each unit added, its effect rests on differences within units alone."
    if "higher_powers" in remedies:
        yield "With the next power of a predictor added, its own effects are averages along that curve."
    if "without_influential" in remedies:
        is_scaled = any(
            each.result.fit.dispersion and each.result.inference in ("hc3", "cluster jackknife", "bca")
            for each in models
        )
        yield fill(
            "Influential means Cook’s *D* > 1{} or a leverage of 1.",
            " after division by the dispersion," if is_scaled else "",
        )
    if "without_most_influential" in remedies:
        yield fill(
            "The most influential case has the largest Cook’s *D*; leaving out another could tip a result near α."
        )
    if "without_decisive" in remedies:
        yield "A decisive case is the one whose removal most weakens a significant effect."
    if "without_outliers" in remedies:
        yield fill(
            "An outlier has a studentized residual that is significant at .05 after Bonferroni’s correction."
        )
    if any(len(telling(model)) < len(remedies) for model in models):
        yield "Cells are empty where a check does not apply, or would repeat another."
    removals: dict[tuple[str, tuple[int, ...]], list[Model]] = {}
    for model in models:
        for name, refit in telling(model).items():
            if refit.cases_removed:
                removals.setdefault((name, refit.cases_removed), []).append(model)
            if 0 < len(refit.unit_cases) <= _MOST_NAMED:
                yield _units_left_out(model, refit)
            if refit.effects is None:
                yield "A dash marks a refit that could not be estimated."
    for (name, cases), own in removals.items():
        kind = "outlier" if name == "without_outliers" else "influence"
        if name != "without_outliers" and len({each for each, _ in removals} - {"without_outliers"}) > 1:
            kind = f"“{_REMEDIES[name]}”"
        yield fill(
            "The {} refit of {} leaves out {}.", kind, names_of(own), own[0].context.observations(cases)
        )


def _units_left_out(model: Model, refit: Refit) -> Inlines:
    """By their place in the data, since an id must not reach a report."""
    noun, several = model.units(next(iter(refit.units_removed or ()))), len(refit.unit_cases) > 1
    return fill(
        "The influence refit of {} leaves out the {} of data {} {}.",
        model.name,
        noun.plural if several else noun.singular,
        "rows" if several else "row",
        series(model.context.data_row(case, with_occasion=False) for case in refit.unit_cases),
    )
