"""The table that compares models."""

from reportgen.analyses.results import ComparisonResult
from reportgen.apa import numbers
from reportgen.apa.notation import TEST_SYMBOLS
from reportgen.apa.subjects import Model
from reportgen.apa.tables.layout import column, row, stub, table
from reportgen.apa.wording import measured_in
from reportgen.document.inlines import Content, fill, run
from reportgen.document.nodes import Table


def comparison_table(models: list[Model], result: ComparisonResult) -> Table:
    first, notation = models[0], models[0].notation
    linear, logistic = first.result.family == "linear", all(m.result.family == "logistic" for m in models)
    logged = any(model.log_outcome for model in models)
    tests = {step.test.name for step in result.steps.values() if step.test}
    symbol = TEST_SYMBOLS.get(tests.pop(), ()) if len(tests) == 1 else run("Statistic")
    decimals = first.subject.decimals(first.outcome.id)
    rows = []
    for model in models:
        fit, compared, step = model.result.fit, result.models[model.id], result.steps.get(model.id)
        cells: list[Content] = (
            [notation.bounded(fit.r2), notation.bounded(fit.adj_r2)] if linear else ["", ""]
        )
        cells += [notation.bounded(fit.nagelkerke), notation.bounded(fit.auc)] if logistic else ["", ""]
        cells.append(notation.bounded(step.delta_r2) if step and linear else "")
        if step and (test := step.test):
            statistic = "" if test.name == "bootstrap" else notation.number(test.value)
            cells += [statistic, ", ".join(map(str, test.df)), notation.p(test)]
        else:
            cells += ["", "", ""]
        cells += [notation.number(compared.aicc), notation.number(compared.delta_aicc) if result.best else ""]
        cells.append("" if compared.weight is None else numbers.weight(compared.weight))
        cells.append(notation.bounded(compared.r2_original) if logged else "")
        error = numbers.DASH if compared.loo_rmse is None else numbers.fixed(compared.loo_rmse, decimals)
        rows.append(
            row(
                model.heading.removesuffix(
                    " model" if all(m.heading.endswith(" model") for m in models) else ""
                ),
                *cells,
                error if linear else "",
            )
        )

    units = "Original units" if logged else ""
    columns = [stub("Model"), *map(column, ["*R*^2^", "Adj. *R*^2^", "*R*^2^~N~", "AUC"])]
    columns += [column(header, "Change") for header in ("Δ*R*^2^", symbol, "*df*", "*p*")]
    columns += [*map(column, ["AICc", "ΔAICc", "*w*"]), column("*R*^2^", units), column("RMSE", units)]
    unit = f", {measured_in(first.outcome.unit)}" if first.outcome.unit else ""
    return table(
        f"Comparison of the models of {first.outcome.label}",
        columns,
        rows,
        fill("*N* = {}.", f"{result.n:,}"),
        "Each change is tested against the model in the row above." if result.nested else None,
        fill("*R*^2^~N~ = Nagelkerke’s *R*^2^; AUC = area under the ROC curve.") if logistic else None,
        "AICc = corrected Akaike information criterion (lower is better).",
        fill("ΔAICc = difference from the lowest; *w* = AICc weight.")
        if result.best
        else "A dash marks a value that is undefined.",
        f"RMSE = root mean squared error of leave-one-out predictions{unit}." if linear else None,
        fill(
            "The first *R*^2^ is on each model’s own scale and is not comparable across scales. For a "
            "log-transformed outcome, AICc includes the Jacobian of the transformation, so it is comparable across "
            "scales but differs from the value that R or SPSS prints, and values in original units use Duan’s "
            "smearing estimate."
        )
        if logged
        else None,
    )
