"""What was asked of a model or a group of them, and what a reader needs before the findings."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from reportgen.analyses.regression.report.groups import Group, by_variable
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.apa import group_names, level_names, nouns, numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.nouns import Noun
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count, Phrase
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines
from reportgen.formula.expression import parse_expression
from reportgen.formula.terms import Part, Term

_POWERS = {2: "quadratic", 3: "cubic"}
_MOST_NAMED = 8  # predictors
_MOST_GROUPS = _MOST_PRODUCTS = 4
_SMALL_CELL = 5  # rows
_MANY_ZEROS = 0.3  # of the counts
_KINDS = ("state", "country", "region", "site", "school", "species", "group", "year", "study")


def analysis_name(model: Model) -> str:
    """Such as one-way ANOVA, or logistic regression."""
    outline, result = model.outline, model.result
    if model.is_paired:
        return "paired-samples *t* test"
    if (
        not outline.is_experiment
        or result.effects[next(iter(result.effects))].partial_eta2 is None
        or result.clusters
        or not all(
            model.variable(name).levels for term in outline.focal_terms.values() for name in term.variables
        )
    ):
        return outline.vocabulary.model
    shape = [len(model.variable(name).levels) for name in model.design.formula.predictors]
    factors = [size for size in shape if size]
    if shape == [2]:
        return "bootstrap test" if result.inference == "bca" else "independent-samples *t* test"
    if len(outline.focal_terms) == 1 and len(shape) > 1:
        return "analysis of variance" if all(shape) else "one-way analysis of covariance"
    crossed = any(len(term.parts) == len(factors) for term in model.design.formula.terms)
    design = "one-way" if len(factors) == 1 else " × ".join(map(str, factors)) if crossed else "main-effects"
    if not crossed and any(len(term.parts) > 1 for term in model.design.formula.terms):
        design = "factorial"
    return f"{design} analysis of {'variance' if all(shape) else 'covariance'}"


def part_in_words(model: Model, part: Part, highest_power: int = 1) -> str:
    variable, details = model.variable(part.variable), []
    is_count = variable is model.outcome and model.outline.outcome_kind == "count"
    label = wording.in_sentence(wording.as_count(variable) if is_count else variable.label)
    if part.transform:
        shifted = f" after {'adding' if part.shift > 0 else 'subtracting'} {model.shift(part)}"
        details.append(
            f"{'square-root' if part.transform == 'sqrt' else 'log'}-transformed{shifted if part.shift else ''}"
        )
    if highest_power > 1:
        details.append(f"as a {_POWERS.get(highest_power, f'degree-{highest_power}')} curve")
    return f"{label} ({', '.join(details)})" if details else label


def predictor_names(model: Model, names: Iterable[str]) -> list[Inlines]:
    """Each with how it entered the model."""
    parts = [bases[0] if len(bases := model.design.bases(name)) == 1 else Part(name) for name in names]
    are_logged = len(parts) > 2 and all(
        part.is_unshifted_log and not model.is_curved(part.variable) for part in parts
    )
    named = [
        run(
            part_in_words(
                model, Part(part.variable) if are_logged else part, _highest_power(model, part.variable)
            )
        )
        for part in parts
    ]
    return [*named[:-1], run(named[-1], " (each log-transformed)")] if are_logged else named


def _highest_power(model: Model, name: str) -> int:
    return max(part.power for part in model.design.formula.parts if part.variable == name)


def _predictors(model: Model, analysis: str) -> dict[str, object]:
    terms = model.outline.focal_terms.values()
    focal = list(dict.fromkeys(name for term in terms for name in term.variables))
    covariates = [name for name in model.design.formula.predictors if name not in focal]
    # The products of a curve's powers with one moderator are one interaction.
    products = list(
        {
            frozenset(term.variables): Term(tuple(map(Part, term.variables)))
            for term in terms
            if len(term.parts) > 1
        }.values()
    )
    whole = len(products) == 2 ** len(focal) - len(focal) - 1
    extras: list[Inlines] = []
    if products and whole:
        if " × " not in analysis:  # a factorial design has them by name
            crossed = (part for term in terms if len(term.parts) > 1 for part in term.parts)
            is_linear = any(map(model.is_curved, focal)) and all(part.power == 1 for part in crossed)
            name = "their interactions" if len(products) > 1 else "their interaction"
            extras.append(run(name, " (a product of the linear terms only)" if is_linear else ""))
    elif len(products) == math.comb(len(focal), 2) > 2 and all(len(term.parts) == 2 for term in products):
        extras.append(run("their two-way interactions"))
    elif len(products) == 1:
        extras.append(model.effect_name(products[0]))
    elif 0 < len(products) <= _MOST_PRODUCTS:
        extras.append(fill("the {} interactions", series(map(model.term_name, products))))
    elif products:
        extras.append(run(f"{numbers.count_in_words(len(products))} interactions"))

    def named(names: list[str], noun: str) -> list[Inlines]:
        return (
            predictor_names(model, names)
            if len(names) <= _MOST_NAMED
            else [run(f"{numbers.count_in_words(len(names))} {noun}")]
        )

    return {
        "predictors": [*named(focal, "predictors"), *extras],
        "covariates": [*named(covariates, "other variables"), *_terms_of_covariates(model)],
        "mutual": len(focal) > 1 and not products,
    }


def _terms_of_covariates(model: Model) -> list[Inlines]:
    terms = (term for key, term in model.outline.effect_terms.items() if key not in model.outline.focal_terms)
    return [model.effect_name(term) for term in terms if len(term.parts) > 1]


def question(group: Group) -> Sentence:
    model, context = group.first, group.context
    # Other models that are reported together have a table of coefficients, and are named for it.
    has_means = group.tie == "alone" or group.is_of_experiments or group.is_paired_test
    name = analysis_name(model) if has_means else model.outline.vocabulary.model
    name = f"bootstrapped {name}" if model.result.resamples and "analysis" in name else name  # it has no F
    outcomes = [part_in_words(each, each.design.formula.outcome) for each in group.models]
    common = {
        "analysis": fill(wording.with_article(name)),
        "compares": name != model.outline.vocabulary.model,
        "outcome": outcomes[0],
        "size": _size(group),
    }
    if group.tie in ("steps", "compared"):
        count, rows = numbers.count_in_words(len(group.models)), context.row.counted(model.result.n)
        outcome = outcomes[0] if len(set(outcomes)) == 1 else wording.in_sentence(model.outcome.label)
        return Sentence(
            f"model.{group.tie}",
            count=count,
            outcome=outcome,
            plural=nouns.is_plural(outcome),
            rows=rows,
            size=common["size"],
        )
    parts = common | _predictors(model, name)
    if all_logged := _is_all_logged(group):
        labels = {
            key: run(part_in_words(model, Part(key), _highest_power(model, key)))
            for key in model.design.formula.predictors
        }
        outcomes = [wording.in_sentence(each.outcome.label) for each in group.models]
        parts |= {
            "outcome": outcomes[0],
            "predictors": [label for key, label in labels.items() if key in model.outline.focus],
            "covariates": [label for key, label in labels.items() if key not in model.outline.focus],
        }
    if group.tie == "outcomes":
        if not all_logged and all(each.design.formula.outcome.is_unshifted_log for each in group.models):
            outcomes = [wording.in_sentence(each.outcome.label) for each in group.models]
            outcomes[-1] += " (each log-transformed)"
        plural = name.replace("analysis", "analyses") if "analysis" in name else Noun(name).plural
        return Sentence(
            "model.outcomes", outcomes=outcomes, all_logged=all_logged, **parts | {"analysis": fill(plural)}
        )
    by: Inlines = ()
    if model.spec.by:
        factor = by_variable(context, model.spec.by)
        levels = [each.outline.plan.level for each in group.models if each.outline.plan.level]
        few = len(levels) <= _MOST_GROUPS and not level_names.is_yes_no(factor)
        by = (
            group_names.groups_name(factor, levels)
            if few
            else run(f"each {factor.label}" if factor.label in _KINDS else f"each level of {factor.label}")
        )
    return Sentence("model.question", by=by, all_logged=all_logged, **parts)


def _is_all_logged(group: Group) -> bool:
    formulas = [model.design.formula for model in group.models]
    bases = {part.base for formula in formulas for part in (formula.outcome, *formula.parts)}
    has_products = any(len(term.parts) > 1 for term in formulas[0].terms)
    return len(bases) > 2 and all(part.is_unshifted_log for part in bases) and not has_products


def _size(group: Group) -> Inlines:
    """Only if it is not the size of the sample."""
    counts = {model.result.n for model in group.models}
    if group.tie == "levels" or len(counts) > 1 or counts == {group.context.results.data.rows_analysed}:
        return ()
    return equals(fill("*n*"), f"{counts.pop():,}")


def details(group: Group) -> Iterator[Sentence]:
    """What a reader needs before the findings."""
    model, context = group.described[0], group.context
    result = model.result
    yield from _what_differs(group)
    if group.tie != "compared" and not group.is_paired_test:
        final = group.described[-1]
        subject = {"alone": "it", "steps": "the final model"}.get(group.tie, "each model")
        yield from random_effects(final, subject, with_counts=group.tie in ("alone", "steps"))
    if (outcome := model.design.formula.outcome).shift and not context.results.comparisons:
        yield Sentence("model.shifted", constant=model.shift(outcome), added=outcome.shift > 0)
    yield from _signed_difference(model) if group.tie != "outcomes" else ()
    if model.spec.exposure:
        exposure_name = wording.as_count(model.variable(model.spec.exposure))
        yield Sentence(
            "model.exposure",
            exposure=wording.in_sentence(exposure_name),
            unit=model.rate_unit,
        )
    if result.total and result.total.exposure and group.tie not in ("outcomes", "levels"):
        counted = wording.as_count(model.outcome).partition("number of ")[2]
        rate = (result.total.events or 0) / result.total.exposure * model.outline.rate_step
        yield Sentence(
            "model.totals",
            events=f"{result.total.events:,} {counted or 'events'}",
            rate=None
            if _shares_exposure(model)
            else numbers.fixed(rate, numbers.decimals_for(rate, model.notation.decimals)),
            unit=model.rate_unit,
            exposure=wording.total(result.total.exposure, _in_plural(model.exposure_unit))
            if model.is_exposure_time or _is_summable(model)
            else None,
        )
    if model.outline.outcome_kind == "count" and group.tie not in ("outcomes", "levels"):
        zeros = int((model.arrays.values(model.outcome.id) == 0).sum())
        if zeros > _MANY_ZEROS * result.n and not model.arrays.happens_once:
            yield Sentence("model.zeros", zeros=Count(zeros, result.n), rows=context.row.counted(result.n))
    yield from _analyzed_groups(model) if group.tie == "alone" else ()
    crossed = [key for key in result.groups if "," in key]
    sizes = [each.n for key in crossed for each in result.groups[key].values()]
    is_uneven = len(crossed) == 1 and len(set(sizes)) > 1 and min(sizes) < _SMALL_CELL
    if model.is_measure and group.tie == "alone" and is_uneven:
        factors = " × ".join(model.variable(name).label for name in crossed[0].split(","))
        yield Sentence(
            "model.cells", factors=factors, least=min(sizes), most=f"{max(sizes):,}", rows=context.row.plural
        )
    told = (
        context.spec.descriptives.by == [model.outcome.id] and result.n == context.results.data.rows_analysed
    )
    if result.events is not None and group.tie not in ("outcomes", "levels") and not told:
        total, noun = (
            result.trials or result.n,
            model.trials_noun if model.spec.trials else context.row.plural,
        )
        yes_no = model.event == model.outcome.label
        cases = {"cases": f"{result.events:,}", "controls": f"{total - result.events:,}"}
        yield (
            Sentence("model.cases", **cases)
            if any(each.spec.case_control for each in group.models)
            else Sentence(
                "model.events",
                outcome=model.event,
                subset=result.n < context.results.data.rows_analysed,
                level=None if yes_no else model.outcome.levels[1].label,
                events=f"{result.events:,}",
                total=f"{total:,} {noun}",
                share=numbers.rate(result.events / total),
            )
        )
    ends = [level.label.casefold() for level in model.outcome.levels[:1] + model.outcome.levels[-1:]]
    is_evident = ends == ["low", "high"] or not any(each.isalpha() for each in "".join(ends))
    if result.thresholds and not is_evident:
        yield Sentence(
            "model.order",
            outcome=model.outcome.label,
            lowest=model.outcome.levels[0].label,
            highest=model.outcome.levels[-1].label,
        )
    if result.thresholds and not context.described[model.outcome.id].counts:
        counts = np.bincount(model.arrays.values(model.outcome.id).astype(int)).tolist()
        yield Sentence(
            "model.categories",
            lowest=model.outcome.levels[0].label,
            highest=model.outcome.levels[-1].label,
            labels=[level.label for level in model.outcome.levels],
            counts=[Count(each) for each in counts],
            rows=context.row.plural,
        )


def _shares_exposure(model: Model) -> bool:
    """Whether the levels of some factor have the same exposures, as causes of death share their populations."""
    exposure = model.arrays.values(model.spec.exposure or "")
    for factor in (each for each in map(model.variable, model.design.formula.predictors) if each.levels):
        codes = model.arrays.values(factor.id)
        by_level = {np.sort(exposure[codes == index]).tobytes() for index in range(len(factor.levels))}
        if len(by_level) == 1 and np.ptp(exposure):
            return True
    return False


def _analyzed_groups(model: Model) -> Iterator[Sentence]:
    """A t test has no table, and that of the sample counts incomplete rows too."""
    is_t_test = model.outline.is_experiment and len(model.design.columns) == 1 and not model.result.random
    if is_t_test and model.result.n < model.context.results.data.rows_analysed:
        name = model.outline.focus[0]
        sizes = [
            f"{each.n:,} ({level_names.level_name(model.variable(name), model.level(name, key))})"
            for key, each in model.result.groups[name].items()
        ]
        yield Sentence("model.group_sizes", sizes=sizes)


def _signed_difference(model: Model) -> Iterator[Sentence]:
    """Of an error or a change that is mostly negative, "lower" would be read as smaller."""
    declared = model.context.spec.variables.get(model.outcome.id)
    is_difference = declared and declared.compute and parse_expression(declared.compute).operators == ("-",)
    is_difference = is_difference or model.outcome.label.casefold().startswith(("change ", "difference "))
    if is_difference and (model.arrays.values(model.outcome.id) < 0).mean() > 1 / 2:
        label = wording.in_sentence(model.outcome.label)
        yield Sentence("model.signed", outcome=label, plural=nouns.is_plural(label))


def _what_differs(group: Group) -> Iterator[Sentence]:
    """The predictors that compared models share, and the terms that they do not."""
    models, first = group.models, group.first
    names = dict.fromkeys(name for each in models for name in each.design.formula.predictors)
    if group.tie != "compared" or len(models) > _MOST_GROUPS:
        return
    forms = {(each.design.formula.outcome, each.design.formula.terms) for each in models}
    if len(names) == 1 and len(forms) == len(models) and all(each.design.columns for each in models):
        yield Sentence("model.forms", models=[_form(each) for each in models])
        return

    def terms_of(model: Model, name: str) -> set[object]:
        return {term.signature for term in model.design.formula.terms if name in term.variables}

    crossed = {name for term in first.design.formula.terms if len(term.parts) > 1 for name in term.variables}
    alike = (name for name in names if all(terms_of(each, name) == terms_of(first, name) for each in models))
    shared = [name for name in alike if name not in crossed]
    own = [
        [each.term_name(term) for term in each.design.formula.terms if not set(term.variables) <= set(shared)]
        for each in models
    ]
    common = [name for name in own[0] if all(name in others for others in own)]
    own = [[name for name in each if name not in common] for each in own]
    if 0 < len(shared) + len(common) <= _MOST_NAMED:
        yield Sentence(
            "model.shared_terms", terms=[*predictor_names(first, shared), *common], two=len(models) == 2
        )
    if 0 < max(map(len, own)) <= _MOST_PRODUCTS:
        parts = [
            fill("{} had {}", each.name, series(terms))
            for each, terms in zip(models, own, strict=True)
            if terms
        ]
        yield Sentence("model.own_terms", models=parts, has_shared=bool(shared or common))
    if 0 < len(logged := [each for each in models if each.log_outcome]) < len(models):
        yield Sentence("model.logged_in", models=names_of(logged))


def _form(model: Model) -> dict[str, object]:
    terms = model.design.formula.terms
    return {
        "name": model.name,
        "outcome": model.transformed_label(model.design.formula.outcome),
        "terms": [Phrase(model.term_name(term)) for term in terms],
    }


def _in_plural(unit: str) -> str:
    """A symbol, such as km or m², has no plural."""
    return unit if re.fullmatch(r"\w{1,2}[²³]?|.*[/·].*", unit) else Noun(unit).plural


def _is_summable(model: Model) -> bool:
    """A total of the exposure would count a population again in every year."""
    unit = model.exposure_unit
    is_population = nouns.is_person(unit) or unit in ("inhabitant", "household") or unit.startswith("unit of")
    return not (is_population or model.context.results.data.units)


def random_effects(model: Model, subject: str, with_counts: bool = True) -> Iterator[Sentence]:
    """Groupings with the same effects are named together."""
    alike: dict[tuple[bool, tuple[Inlines, ...], bool], list[str]] = {}
    for key, found in model.result.random.items():
        if key in model.row_level:
            continue
        slopes = tuple(
            run(model.variable(term.variables[0]).label) if term.is_main else model.term_name(term)
            for each in model.design.formula.random
            if each.key == key
            for term in each.terms
        )
        noun = model.units(key)
        units = f"the {noun.counted(found.n)}" if with_counts else noun.plural
        alike.setdefault(("intercept" in found.sd, slopes, bool(found.correlations)), []).append(units)
    parts = [
        Sentence(
            "model.random_part",
            intercepts=intercepts,
            slopes=list(slopes),
            units=units,
            correlated=correlated,
        )
        for (intercepts, slopes, correlated), units in alike.items()
    ]
    if parts:
        yield Sentence("model.random", subject=subject, parts=parts)
    for key in model.row_level:
        sd = model.notation.number(model.result.random[key].sd["intercept"])
        scale = "log-odds" if model.outline.vocabulary.is_probability else "log"
        yield Sentence("model.row_level", row=model.context.row.singular, sd=sd, scale=scale)
