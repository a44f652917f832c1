"""Several outcomes that are compared across the groups of one factor."""

from functools import partial

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.coefficient_notes import units_notes
from reportgen.apa import level_names, numbers, wording
from reportgen.apa.notation import degrees_of_freedom
from reportgen.apa.table_parts import Field, Line, column, interval_column, table_of
from reportgen.document.inlines import fill
from reportgen.document.nodes import Table
from reportgen.stats.results import Test

_MOST_LEVELS = 6


def is_one_way(group: Group) -> bool:
    """Whether the groups' own means and one F for each outcome tell all."""
    return group.tie == "outcomes" and all(
        model.outline.is_experiment
        and len(model.design.formula.terms) == 1
        and len(model.design.columns) < _MOST_LEVELS
        and model.result.fit.r2 is not None
        and not (model.log_outcome or model.result.perfect or model.spec.cluster or model.spec.bootstrap)
        for model in group.models
    )


def outcomes_table(group: Group) -> Table:
    notation, factor = group.context.notation, group.context.variable(group.first.outline.focus[0])
    levels = [
        level for level in factor.levels if any(level.key in m.result.groups[factor.id] for m in group.models)
    ]

    def mean_and_sd(key: str, model: Model) -> str:
        found, decimals = model.result.groups[factor.id].get(key), group.context.decimals(model.outcome.id)
        if found is None or found.mean is None:
            return numbers.DASH
        sd = numbers.DASH if found.sd is None else numbers.fixed(found.sd, decimals)
        return f"{numbers.fixed(found.mean, decimals)} ({sd})"

    def test(model: Model) -> Test:
        assert model.result.test
        return model.result.test

    fields = [
        *(
            Field[Model](
                interval_column(wording.sentence_case(level_names.level_label(factor, level))),
                partial(mean_and_sd, level.key),
            )
            for level in levels
        ),
        Field[Model](column("*F*"), lambda model: notation.number(test(model).value)),
        Field[Model](interval_column(fill("*df*")), lambda model: degrees_of_freedom(test(model))),
        Field[Model](column("*p*"), lambda model: notation.p(test(model))),
        Field[Model](column(sizes.PARTIAL_ETA2), lambda model: notation.bounded(model.result.fit.r2)),
    ]
    robust = group.first.result.inference == "hc3"
    return table_of(
        f"means, standard deviations, and tests of the outcomes by {factor.label}",
        "Outcome",
        fields,
        [Line(model.outcome.label, model) for model in group.models],
        fill("Each group has its *M* (*SD*)."),
        *units_notes(group.models),
        f"The tests use {group.first.interval_method}standard errors." if robust else None,
        fill("{} = partial eta squared.", sizes.PARTIAL_ETA2),
    )
