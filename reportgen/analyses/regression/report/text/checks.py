"""Which robustness checks the text goes by, and what it calls them."""

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import Refit
from reportgen.apa import numbers
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count

_FEWEST_GROUPS = 20


def remedy_words(model: Model, name: str, refit: Refit) -> Sentence:
    if refit.units_removed:
        ((grouping, count),) = refit.units_removed.items()
        noun = model.units(grouping)
        return Sentence(
            "cautions.without_units",
            count=numbers.count_in_words(count) if name == "without_influential" else "most",
            units=noun.plural if count > 1 else noun.singular,
        )
    if refit.means_added:
        return Sentence("cautions.within_units", units=model.units(next(iter(refit.means_added))).plural)
    if name == "without_influential":
        observations = model.context.observations(refit.cases_removed, "influential", by_place=False)
        return Sentence("cautions.without", observations=observations)
    slopes = [model.variable(each).label for each in refit.slopes_added]
    return Sentence(
        "cautions.refit",
        remedy=name,
        row=model.context.row.singular,
        unmasked=Count(max(len(refit.cases_removed) - 1, 0)),
        slopes=slopes,
    )


def checks_of(model: Model) -> dict[str, Refit]:
    """To leave out one of a few rows of trials is no check, since it is much of the sample."""
    checks = model.result.robustness
    if model.spec.trials and model.result.n < _FEWEST_GROUPS:
        return {name: each for name, each in checks.items() if name != "without_most_influential"}
    return checks
