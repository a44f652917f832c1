"""An ordinal model's odds ratios at each threshold, where they are not proportional."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.cells import Cells, Digits, cells_of, estimate_fields
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.analyses.regression.results import Coefficient, ratio_of, rescaled
from reportgen.apa import level_names, wording
from reportgen.apa.table_parts import Line, table_of
from reportgen.document.nodes import Table
from reportgen.formula.terms import Term

ByThreshold = dict[str, Coefficient]  # under the label of the category below it


def by_threshold(model: Model, term: Term) -> Iterator[tuple[str, ByThreshold]]:
    """Each contrast of a predictor after its name, for the step that the text gives."""
    variable = model.variable(term.variables[0])
    slopes = (model.result.diagnostics.threshold_slopes or {}).get(term.key, ())
    for index, found in zip(model.design.columns_of(term), slopes, strict=False):
        step, name = model.result.effects[variable.id].step, variable.label
        if step:
            name = sizes.row_name(model, variable.id, step)
        elif len(slopes) == 1:
            name = level_names.directed_label(variable, model.design.reference(variable.id))
        elif level := model.design.columns[index].levels[0]:
            name += f" ({level.label} vs. {model.design.reference(variable.id).label})"
        yield (
            wording.in_sentence(name),
            {
                model.level(model.outcome.id, key).label: rescaled(
                    Coefficient(each.estimate, each.se, each.ci, each.test, ratio=ratio_of(each)), step or 1
                )
                for key, each in found.items()
            },
        )


def threshold_table(model: Model) -> Table | None:
    terms = (term for term in model.design.formula.terms if term.key in model.rejected_odds)
    found = [each for term in terms for each in by_threshold(model, term)]
    if not found:
        return None
    digits, lines = Digits.of(model, (each for _, own in found for each in own.values())), list[Line[Cells]]()
    for name, own in found:
        lines.append(Line(name.removeprefix("the ")))
        lines += (Line(f"above “{label}”", cells_of(model, each, digits), 1) for label, each in own.items())
    return table_of(
        f"odds ratios at each threshold of {model.outcome.label}{in_model(model)}",
        "Predictor and threshold",
        estimate_fields(model),
        lines,
        "Each threshold has its own logistic model with all predictors; those shown did not have proportional odds.",
        "Curves are not shown." if any(map(model.is_curved, model.design.formula.predictors)) else None,
        f"CI = {'cluster-robust' if model.spec.cluster else 'Wald'} confidence interval of the ratio.",
        "These use sandwich errors, which can be smaller than the model’s jackknife ones."
        if model.spec.cluster
        else None,
    )
