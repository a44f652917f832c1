"""The names at the top of every template."""

from reportgen.analysis.rows import tied_models
from reportgen.apa import numbers
from reportgen.apa.subjects import Subject
from reportgen.apa.tables.checks import diagnostics_table
from reportgen.apa.views.base import Exhibit, Exhibits, Named, Phrase, View
from reportgen.apa.views.comparisons import ComparisonView, GroupView
from reportgen.apa.views.correlations import CorrelationView
from reportgen.apa.views.models import ModelView
from reportgen.apa.views.sample import SampleView, VariableView


class StudyView(View):
    def __init__(self, subject: Subject, models: dict[str, ModelView], exhibits: Exhibits) -> None:
        self._subject, self._exhibits = subject, exhibits
        notation, spec = subject.notation, subject.analysis.study.spec
        self.level = Phrase(notation.percent_level())
        self.r2_level = Phrase(notation.percent_level(2 * notation.level - 1))
        self.alpha = Phrase(
            numbers.bounded(notation.alpha, max(2, len(numbers.as_typed(notation.alpha)) - 2))
        )
        self.seed = Phrase(str(spec.seed))
        self.effect_labels = spec.report.effect_labels != "none"
        self.software = Named(
            {name: Phrase(version) for name, version in subject.analysis.results.software.items()}
        )
        alike: dict[tuple[object, ...], list[ModelView]] = {}
        for name, result in subject.analysis.results.models.items():
            if result.inference in ("bca", "cluster jackknife"):
                own = spec.models[name]
                alike.setdefault((own.cluster, own.bootstrap, result.clusters, result.resamples), []).append(
                    models[name]
                )
        self.resampling = list(alike.values())

    @property
    def diagnostics_table(self) -> Exhibit | None:
        models = [m for m in self._subject.models.values() if m.design.columns and not m.fitted.fit.perfect]
        return self._exhibits.get(
            ("diagnostics",), lambda: diagnostics_table(models) if models else None, True
        )


def top_level_names(subject: Subject, exhibits: Exhibits) -> dict[str, object]:
    results = subject.analysis.results
    models = {name: ModelView(model, exhibits) for name, model in subject.models.items()}
    comparisons = {name: ComparisonView(subject, name, models, exhibits) for name in results.comparisons}
    groups = [
        GroupView(
            [subject.models[name] for name in group],
            models,
            [view for view in comparisons.values() if view._models[0].id in group],
            exhibits,
        )
        for group in tied_models(subject.analysis.study)
    ]
    return {
        "study": StudyView(subject, models, exhibits),
        "sample": SampleView(subject, exhibits),
        "variables": Named({name: VariableView(subject, name) for name in results.descriptives}),
        "correlations": Named(
            {name: CorrelationView(subject, name, exhibits) for name in results.correlations}
        ),
        "models": Named(models),
        "comparisons": Named(comparisons),
        "groups": groups,
    }
