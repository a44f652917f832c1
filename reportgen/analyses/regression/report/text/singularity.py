"""What is said of a mixed model whose random effects lie on a boundary."""

from reportgen.analyses.regression.report.model import Model
from reportgen.apa.sentences import Sentence


def singularity(model: Model, several: bool) -> Sentence:
    zero: list[str] = []
    perfect: list[str] = []
    for key in next(each.variables for each in model.notices if each.code == "singular"):
        # The SD of a slope is small wherever its predictor has large units, but only a boundary makes it zero.
        (zero if min(model.result.random[key].sd.values()) == 0 else perfect).append(model.units(key).plural)
    is_pooled = (
        zero
        and model.outline.is_experiment
        and model.is_measure
        and [len(each.sd) for each in model.result.random.values()] == [1]
    )
    return Sentence(
        "cautions.singular",
        model=model.name if several else None,
        zero=zero,
        perfect=perfect,
        many=any(len(each.sd) > 2 for each in model.result.random.values()),
        pooled=model.context.row.plural if is_pooled else None,
        strata=bool(zero)
        and model.outline.is_experiment
        and model.is_measure
        and len(model.result.random) > 1,
    )
