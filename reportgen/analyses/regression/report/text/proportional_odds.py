"""What is said when an ordinal model's odds are not proportional."""

import math
from collections.abc import Collection, Iterator
from functools import partial

from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.thresholds import by_threshold, threshold_table
from reportgen.analyses.regression.report.text.fragility import VAST
from reportgen.analyses.regression.results import Coefficient
from reportgen.apa import numbers
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run
from reportgen.formula.terms import Term


def proportional_odds(model: Model, several: bool) -> Iterator[Sentence]:
    """Every rejection is told, since a reader can find it in the appendix. The notice needs a large one."""
    tests, where = model.result.diagnostics.proportional_odds or {}, f"in {model.name}" if several else ""
    alpha = model.notation.alpha / max(len(tests), 1)
    corrected = len(tests) > 1 and numbers.bounded(alpha, numbers.decimals_for(alpha, 3))
    if tests and not any(tests.values()):
        yield Sentence("cautions.unchecked_odds", where=where)
    terms = {term.key: term for term in model.design.formula.terms}
    names = {
        key: run(model.variable(terms[key].variables[0]).label) if key in terms else key for key in tests
    }
    partly = any(
        test.df[0] < len(model.design.columns_of(terms[key])) * (len(model.result.thresholds) - 1)
        for key, test in tests.items()
        if test and key in terms
    )
    if rejected := model.rejected_odds:
        parts = [joined(", ", [names[key], model.notation.test(test)]) for key, test in rejected.items()]
        yield Sentence(
            "cautions.proportional_odds",
            where=where,
            predictors=parts,
            partly=partly,
            corrected=corrected,
        )
        hidden = [
            names[key]
            for key in rejected
            if key in terms
            and effect_key(terms[key]) not in model.result.unmodeled_curves
            and (found := model.result.effects.get(effect_key(terms[key])))
            and not sizes.is_directed(model, found)
        ]
        if hidden:
            yield Sentence("cautions.hidden_by_odds", predictors=hidden)
        ranges = [each for key in rejected if key in terms and (each := _by_threshold(model, terms[key]))]
        if ranges:
            make = partial(threshold_table, model)
            table = model.context.exhibits.table((model.id, "thresholds"), make, supplementary=True)
            yield Sentence(
                "cautions.by_threshold",
                ranges=ranges,
                partly=partly,
                reversed=[each["name"] for each in ranges if each["reverses"]],
            ).pointing_to(model.context.exhibits.present(table))
        doubtful = [
            fill("{} ({})", names[key], model.notation.p_phrase(test))
            for key, test in tests.items()
            if test
            and key in model.outline.focus
            and key not in rejected
            and model.notation.significant(test)
        ]
        if doubtful:
            yield Sentence("cautions.doubtful_odds", predictors=doubtful)
    elif tests and all(tests.values()):
        known = {key: test for key, test in tests.items() if test}
        least = known[closest := min(known, key=lambda key: known[key].p)]
        yield Sentence(
            "cautions.odds_held",
            where=where,
            test=model.notation.p_phrase(least),
            several=len(tests) > 1,
            partly=partly,
            doubtful=names[closest] if model.notation.significant(least) else None,
            corrected=model.notation.significant(least) and corrected,
        )
    if model.result.diagnostics.penalized_splits:
        yield Sentence("cautions.penalized_splits")


def _by_threshold(model: Model, term: Term) -> dict[str, object] | None:
    """The lowest and highest odds ratio of a focal predictor's most variable contrast."""
    found = dict(by_threshold(model, term))
    if not found or term.variables[0] not in model.outline.focus:
        return None
    name = max(found, key=lambda name: _unevenness(found[name].values()))
    ends = [end(found[name].items(), key=lambda entry: entry[1].estimate) for end in (min, max)]
    low, high = (_at_threshold(model, label, each) for label, each in ends)
    return {
        "name": name,
        "low": low,
        "high": high,
        "reverses": [sizes.sign(model, each) for _, each in ends] == [-1, 1],
    }


def _at_threshold(model: Model, label: str, found: Coefficient) -> str:
    value = sizes.printed_ratio(model, found).value
    if not (found.ci and found.ci.high - found.ci.low > VAST):
        return f"{value} (above “{label}”)"
    if abs(found.estimate) > VAST:
        value = "over 100" if found.estimate > 0 else "under 0.01"
    return f"{value} (above “{label}”, poorly determined)"


def _unevenness(estimates: Collection[Coefficient]) -> float:
    """Their range, against its error. The widest range alone would be that of the smallest group."""
    low, high = (end(estimates, key=lambda each: each.estimate) for end in (min, max))
    return (high.estimate - low.estimate) / (math.hypot(low.se, high.se) or 1)
