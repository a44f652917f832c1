"""What is said of a mixed model whose random effects lie on a boundary."""

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import Contrast
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines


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
        paired=_paired_test(model),
        pooled=model.context.row.plural if is_pooled else None,
    )


def _paired_test(model: Model) -> Inlines:
    found = next(map(sizes.single, model.result.effects.values()), None)
    if not (isinstance(found, Contrast) and found.paired_test and found.d_z is not None):
        return ()
    return joined(
        ", ",
        [model.notation.test(found.paired_test), equals(fill("*d*~z~"), model.notation.number(found.d_z))],
    )
