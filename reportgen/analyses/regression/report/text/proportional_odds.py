"""What is said when an ordinal model's odds are not proportional."""

import math
from collections.abc import Iterator

from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.apa import level_names, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined, run
from reportgen.formula.terms import Term

_CLEAR = 0.25  # a log odds ratio


def proportional_odds(model: Model, several: bool) -> Iterator[Sentence]:
    """Every rejection is told, since a reader can find it in the appendix. The notice needs a large one."""
    tests, where = model.result.diagnostics.proportional_odds or {}, f"in {model.name}" if several else ""
    if tests and not any(tests.values()):
        units = model.units(model.spec.cluster).plural if model.spec.cluster else ""
        yield Sentence("cautions.unchecked_odds", where=where, units=units)
    if rejected := model.rejected_odds:
        terms = {term.key: term for term in model.design.formula.terms}
        names = {
            key: run(model.variable(terms[key].variables[0]).label) if key in terms else key
            for key in rejected
        }
        parts = [joined(", ", [names[key], model.notation.test(test)]) for key, test in rejected.items()]
        alpha = model.notation.alpha / len(tests)
        columns = {key: len(model.design.columns_of(terms[key])) for key in rejected if key in terms}
        partly = any(
            rejected[key].df[0] < size * (len(model.result.thresholds) - 1) for key, size in columns.items()
        )
        yield Sentence(
            "cautions.proportional_odds",
            where=where,
            predictors=parts,
            partly=partly,
            corrected=len(tests) > 1 and numbers.bounded(alpha, numbers.decimals_for(alpha, 3)),
        )
        hidden = [
            names[key]
            for key in rejected
            if key in terms
            and (found := model.result.effects.get(effect_key(terms[key])))
            and not sizes.is_directed(model, found)
        ]
        if hidden:
            yield Sentence("cautions.hidden_by_odds", predictors=hidden)
        ranges = [each for key in rejected if key in terms and (each := _by_threshold(model, terms[key]))]
        if ranges:
            yield Sentence(
                "cautions.by_threshold",
                ranges=ranges,
                partly=partly,
                reversed=[each["name"] for each in ranges if each["reverses"]],
            )


def _by_threshold(model: Model, term: Term) -> dict[str, object] | None:
    """The lowest and highest odds ratio of a focal predictor, for the step that the text gives."""
    name, slopes = term.variables[0], (model.result.diagnostics.threshold_slopes or {}).get(term.key)
    if not slopes or name not in model.outline.focus:
        return None
    step = model.result.effects[name].step or 1
    low, high = (
        f"{model.notation.estimate(math.exp(slopes[key] * step), None, null=1).value} "
        f"(above “{model.level(model.outcome.id, key).label}”)"
        for key in (end(slopes, key=slopes.__getitem__) for end in (min, max))
    )
    variable = model.variable(name)
    label = level_names.directed_label(variable, model.design.reference(name) if variable.levels else None)
    return {
        "name": wording.in_sentence(label),
        "low": low,
        "high": high,
        "reverses": min(-min(slopes.values()), max(slopes.values())) * step > _CLEAR,
    }
