"""The headline results of a study, as plain text."""

from reportgen.analysis.run import Analysis
from reportgen.apa.subjects import Subject
from reportgen.apa.tables.correlations import pairs_of
from reportgen.apa.views.correlations import PairView
from reportgen.apa.views.findings import coefficient_view
from reportgen.document.nodes import plain_text
from reportgen.spec.style import load_style

_MOST = 200  # GitHub drops a job summary of more than 1 MiB


def key_results(analysis: Analysis) -> list[tuple[str, str]]:
    subject, results = Subject(analysis, load_style(analysis.study)), analysis.results
    rows = [("Observations analyzed", f"{results.data.rows_analysed:,}")]
    for name, correlation in results.correlations.items():
        for names, pair in pairs_of(subject, name).items():
            label = " with ".join(subject.variable(key).label for key in names)
            rows.append((label, plain_text(PairView(subject, correlation.method, names, pair)._content())))
    for model in subject.models.values():
        r2 = "" if model.result.fit.r2 is None else f"R² = {subject.notation.bounded(model.result.fit.r2)}"
        test = plain_text(subject.notation.test(model.result.test, model.result.n)).replace("χ2", "χ²")
        rows.append((model.heading, ", ".join(filter(None, [r2, test]))))
        for column in model.design.columns:
            label = f"{model.heading}: {plain_text(model.column_name(column))}"
            rows.append(
                (label, plain_text(coefficient_view(model, column.key)._content()).replace("χ2", "χ²"))
            )
    return rows[:_MOST]
