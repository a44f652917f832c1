"""Why a mixed model cannot be fitted, in the spec's terms."""

from reportgen.families.family import Explanation
from reportgen.families.model_data import ModelData
from reportgen.stats.mixed import failures
from reportgen.stats.results import Inestimable

_SIMPLIFY = "Drop the correlations with '||', or remove the random slopes that matter least."


def explain_mixed(failure: Inestimable, data: ModelData) -> Explanation | None:
    outcome = f"'{data.outcome}'"
    match failure:
        case failures.TermFailure():
            return _of_term(failure, data)
        case failures.TooLarge():
            return _of_size(failure)
        case failures.Confounded():
            names = " and ".join(dict.fromkeys(f"'{data.random[term].grouping}'" for term in failure.terms))
            other = "the residual variance" if failure.residual else "each other"
            return Explanation(
                f"the design cannot tell the variances of the random effects of {names} apart from {other}.",
                "Remove a random term that repeats another, or a slope that has only one row for each of its values.",
            )
        case failures.NoResidualVariation():
            return Explanation(
                f"the fixed and random effects reproduce {outcome} exactly, which leaves no error to infer from.",
                "Check that the outcome was not computed from the predictors, and that no rows are duplicates.",
            )
        case failures.Separated(within_units=True):
            return Explanation(
                f"{outcome} is separated within units: the units and predictors all but determine it, so the "
                "variance of the random effects cannot be estimated accurately.",
                "Remove random slopes, or replace the random effects with 'cluster'.",
            )
        case failures.Overdispersed():
            distribution = "Poisson" if data.trials is None else "binomial"
            return Explanation(
                f"{outcome} is overdispersed: it varies {failure.dispersion:.1f} times as much as a {distribution} "
                "mixed model allows, so the intervals would be too narrow.",
                "Add a random effect for each row, '+ (1 | row id)', where row id is a column, or columns joined "
                "by ':', with a different value in every row. A missing predictor or slope can also be the cause.",
            )
        case failures.NoConvergence():
            return Explanation(
                "the search for the variances of the random effects did not converge.", _SIMPLIFY
            )
    return None


def _of_term(failure: failures.TermFailure, data: ModelData) -> Explanation | None:
    block = data.random[failure.term]
    name = f"'{block.grouping}'"
    match failure:
        case failures.OneLevel():
            return Explanation(
                f"{name} has only one level in the model's rows, so it has no variance to estimate.",
                "Remove its random term, or check the column.",
            )
        case failures.ConstantOutcome():
            return Explanation(
                f"'{data.outcome}' never varies within a level of {name}, so the rows only repeat one value each.",
                "Reduce the data to one row each with 'data.aggregate', and remove the random term.",
            )
        case failures.AbsorbedByFixedEffects():
            return Explanation(
                f"the fixed effects already give each level of {name} its own value.",
                "Keep it as a predictor or as a grouping, but not as both.",
            )
        case failures.ConstantSlope():
            return Explanation(
                f"{block.keys[failure.column]} does not vary within any level of {name}, so it cannot have a random "
                "slope there.",
                "Remove it from the parentheses, and keep it as a fixed effect.",
            )
        case failures.TooManyEffects() if block.units.max() + 1 == failure.rows:
            return Explanation(
                f"each level of {name} has a single row, so its random effects cannot be told apart from the error.",
                "Remove its random term, or group by a column whose values repeat.",
            )
        case failures.TooManyEffects():
            return Explanation(
                f"{name} has {failure.effects:,} random effects, too many for {failure.rows:,} rows to identify.",
                f"A random slope needs repeated rows for each of its values. Use '(1 | {block.grouping})'.",
            )
    return None


def _of_size(failure: failures.TooLarge) -> Explanation:
    past = f"and the limit is {failure.limit:,}."
    if isinstance(failure, failures.TooManyVariances):
        return Explanation(
            f"the random effects have {failure.size:,} variances and correlations, {past}", _SIMPLIFY
        )
    remedy = "Remove random slopes or a grouping, or analyse fewer units."
    if isinstance(failure, failures.TooManyCrossed):
        return Explanation(
            f"{failure.size:,} random effects are crossed with the largest grouping, {past}", remedy
        )
    return Explanation(f"the random effects need matrices of {failure.size:,} cells, {past}", remedy)
