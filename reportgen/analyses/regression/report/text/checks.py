"""Which robustness checks the text goes by, and what it calls them."""

from dataclasses import replace

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import ChangedFollowUp, Refit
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
    if name == "without_influential":
        observations = model.context.observations(refit.cases_removed, "influential", by_place=False)
        return Sentence("cautions.without", observations=observations)
    slopes = [model.variable(each).label for each in refit.slopes_added]
    has_some = any(random.terms for random in model.design.formula.random) and len(model.result.random) > 1
    return Sentence(
        "cautions.refit",
        remedy=name,
        row=model.context.row.singular,
        unmasked=Count(max(len(refit.cases_removed) - 1, 0)),
        slopes=[] if has_some else slopes,
    )


def places_of(group: Group) -> dict[Model, str]:
    return {model: f"in {model.name}" if len(group.described) > 1 else "" for model in group.described}


def focal_changes(model: Model, refit: Refit) -> list[str]:
    return [key for key in refit.changed if key in model.reported_terms]


def checks_of(model: Model) -> dict[str, Refit]:
    """One row of a cluster is no check. Classical errors that were set aside get a word only if they disagree."""
    checks = dict(model.result.robustness)
    if model.result.clusters:
        checks.pop("without_most_influential", None)
    if model.spec.trials and model.result.n < _FEWEST_GROUPS:  # each row is then much of the sample
        checks = {name: each for name, each in checks.items() if name in ("classical", "random_slopes")}
    if classical := checks.pop("classical", None):
        # Those of overdispersed counts are known to be too small, so what they gain is no news.
        changed = tuple(
            key
            for key in focal_changes(model, classical)
            if model.is_measure or sizes.is_directed(model, model.result.effects[key])
        )
        checks |= {"classical": replace(classical, changed=changed, follow_ups=())} if changed else {}
    return checks


def changed_follow_ups(model: Model, remedy: str) -> list[ChangedFollowUp]:
    refit = checks_of(model)[remedy]
    changed = [set(model.outline.effect_terms[key].variables) for key in focal_changes(model, refit)]
    return [
        each
        for each in refit.follow_ups
        if {each.of, *each.positions} not in changed
        and not ({each.of} in changed and "mean" in each.positions.values())
    ]
