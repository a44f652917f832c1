"""Which robustness checks the text goes by, and what it calls them."""

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import Refit
from reportgen.apa import numbers, wording
from reportgen.apa.nouns import Noun
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part, Term

_FEWEST_GROUPS = 20
_MANY_TRIALS, _MANY_ROWS = 0.1, 0.25


def remedy_words(model: Model, name: str, refit: Refit) -> Sentence:
    if refit.units_removed:
        ((grouping, count),) = refit.units_removed.items()
        noun = model.units(grouping)
        return Sentence(
            "cautions.without_units",
            count=numbers.count_in_words(count) if name == "without_influential" else "most",
            units=noun.plural if count > 1 else noun.singular,
            share=numbers.share(lost) if (lost := 1 - refit.n / model.result.n) > _MANY_ROWS else None,
            rows=model.context.row.plural,
        )
    if refit.means_added:
        ((grouping, names),) = refit.means_added.items()
        noun, are_all = model.units(grouping), set(model.outline.focus) <= set(names)
        return Sentence("cautions.within_units", unit=noun.singular, units=noun.plural if are_all else None)
    if refit.powers_added:
        alike: dict[int, list[str]] = {}
        for each, power in refit.powers_added.items():
            alike.setdefault(power, []).append(each)
        terms = [added_power(model, names, power) for power, names in alike.items()]
        return Sentence("cautions.higher_powers", terms=terms)
    if name == "without_outliers":
        rows = Noun("outlier").counted(len(refit.cases_removed))
        return Sentence("cautions.without", observations=rows, aside="by a Bonferroni test of the residuals")
    if name == "without_decisive":
        return Sentence("cautions.without_decisive", row=model.context.row.singular)
    if len(refit.cases_removed) == 1 and (years := model.context.series_years()):
        year = years[model.context.dataset.cases.tolist().index(refit.cases_removed[0])]
        return Sentence("cautions.without", observations="the most influential year", aside=year)
    if name == "without_influential":
        observations = model.context.observations(refit.cases_removed, "influential", by_place=False)
        flagged = (case for each in model.notices if each.code == "influential" for case in each.cases)
        if set(flagged) - set(refit.cases_removed):  # a row of leverage 1 stays
            observations = run(
                Noun(f"influential {model.context.row.singular}").counted(len(refit.cases_removed))
            )
        return Sentence("cautions.without", observations=observations, aside=_share_of_trials(model, refit))
    slopes = [model.variable(each).label for each in refit.slopes_added]
    return Sentence(
        "cautions.refit",
        remedy=name,
        row=model.context.row.singular,
        masked=Count(max(len(refit.cases_removed) - 1, 0)),
        slopes=slopes,
        elsewhere=any(
            set(term.variables) <= set(refit.slopes_added)
            for each in model.design.formula.random
            for term in each.terms
        ),
    )


def added_power(model: Model, names: list[str], power: int) -> Inlines:
    term = model.power_name(Term((Part(names[0], power=power),)))
    labels = series(wording.in_sentence(model.variable(name).label) for name in names)
    return fill("{} for {}", f"{term}s" if len(names) > 1 else f"a {term}", labels)


def _share_of_trials(model: Model, refit: Refit) -> str:
    """A few rows of counts can be most of the sample."""
    if not (model.spec.trials or model.spec.exposure):
        return ""
    counts = model.arrays.values(model.spec.trials or model.outcome.id)
    share = float(counts[np.isin(model.arrays.cases, refit.cases_removed)].sum() / counts.sum())
    noun = model.trials_noun if model.spec.trials else "total count"
    return f"{numbers.share(share)} of the {noun}" if share > _MANY_TRIALS else ""


def telling(model: Model) -> dict[str, Refit]:
    """That an ordinary row cannot be left out shows only that some cell has one case, which the notices cover.

    Among many units it shows that the fit is fragile.
    """
    has_many_units = any(each.n >= _FEWEST_GROUPS for each in model.result.random.values())
    return {
        name: each
        for name, each in model.result.robustness.items()
        if each.effects is not None
        or name not in ("without_most_influential", "without_outliers")
        or (has_many_units and not model.is_measure)
    }


def checks_of(model: Model) -> dict[str, Refit]:
    """A few rows of trials are too few for HC3 errors, and each is much of the sample."""
    checks = telling(model)
    if model.spec.trials and model.result.n < _FEWEST_GROUPS:
        return {
            name: each for name, each in checks.items() if name not in ("without_most_influential", "hc3")
        }
    return checks
