"""Runs every analysis of a study."""

from dataclasses import dataclass, replace
from importlib import metadata
from platform import python_version

import numpy as np

from reportgen.analysis import study_notices
from reportgen.analysis.comparisons import compare
from reportgen.analysis.correlations import correlate
from reportgen.analysis.descriptives import describe
from reportgen.analysis.fitting import FittedModel, Progress, Settings, basis_of, explain, fit_model
from reportgen.analysis.model_input import model_input
from reportgen.analysis.model_notices import model_notices
from reportgen.analysis.predictions import marginal_means, predict
from reportgen.analysis.results import FORMAT_VERSION, DataSummary, ModelResult, Results
from reportgen.analysis.robustness import robustness
from reportgen.analysis.rows import complete_for_model, count_distinct, tied_models
from reportgen.analysis.slopes import simple_slopes
from reportgen.analysis.summary import summarise
from reportgen.data.dataset import Dataset
from reportgen.errors import Problems
from reportgen.formula.terms import Term
from reportgen.spec.study import Study
from reportgen.stats.basis import Basis
from reportgen.stats.results import Inestimable
from reportgen.support.version import VERSION


@dataclass(frozen=True, eq=False)
class Analysis:
    """The results, with the rows and fits behind them that figures need."""

    study: Study
    dataset: Dataset
    models: dict[str, FittedModel]
    results: Results


def analyse(study: Study, dataset: Dataset, progress: Progress | None = None) -> Analysis:
    spec, problems = study.spec, Problems()
    settings = Settings(spec.confidence, spec.seed, progress or (lambda subject, done, total: None))
    descriptives, correlations = {}, {}
    for name, variable in dataset.variables.items():
        with problems.collect(study.place("variables", name)):
            descriptives[name] = describe(variable)
    problems.raise_any()
    for name in spec.correlations:
        with problems.collect(study.place("correlations", name)):
            correlations[name] = correlate(study, dataset, name, settings)
    models, model_results = _run_models(study, dataset, settings, problems)
    problems.raise_any()

    notices = list(study_notices.data_notices(study, dataset, models))
    for name, correlation in correlations.items():
        notices += study_notices.correlation_notices(study, dataset, name, correlation)
    for name, model in models.items():
        notices += model_notices(model, model_results[name])
    results = Results(
        version=FORMAT_VERSION,
        software={"reportgen": VERSION, "python": python_version()}
        | {package: metadata.version(package) for package in ("numpy", "scipy", "pandas")},
        confidence=spec.confidence,
        seed=spec.seed,
        data=DataSummary(
            sha256=dataset.sha256,
            rows_read=dataset.rows_read,
            rows_analysed=dataset.rows,
            exclusions=dataset.exclusions,
            participants=count_distinct(dataset.participants) if dataset.participants else None,
            reading=dict(dataset.reading),
        ),
        descriptives=descriptives,
        scales=dict(dataset.scales),
        correlations=correlations,
        models=model_results,
        comparisons={
            name: compare({key: models[key] for key in comparison.models}, model_results)
            for name, comparison in spec.comparisons.items()
        },
        notices=tuple(study_notices.acknowledged(study, notice) for notice in notices),
    )
    return Analysis(study, dataset, models, results)


def _run_models(
    study: Study, dataset: Dataset, settings: Settings, problems: Problems
) -> tuple[dict[str, FittedModel], dict[str, ModelResult]]:
    models, results = {}, {}
    bases: dict[tuple[tuple[Term, ...], bytes], Basis] = {}  # models with the same terms and rows share one
    for group in tied_models(study):
        common = np.all([complete_for_model(study, dataset, name) for name in group], axis=0)
        rows = np.flatnonzero(common)
        for name in group:
            with problems.collect(study.place("models", name, "formula")):
                prepared = model_input(study, dataset, name, rows)
                try:
                    key = (prepared.design.formula.terms, common.tobytes())
                    bases[key] = bases.get(key) or basis_of(prepared.design)
                    models[name] = fit_model(prepared, bases[key], settings)
                    results[name] = _report_on(study, models[name], settings, problems)
                except Inestimable as failure:
                    raise explain(failure, prepared) from None
    return models, results


def _report_on(study: Study, model: FittedModel, settings: Settings, problems: Problems) -> ModelResult:
    result, predictions = summarise(model), []
    for index, written in enumerate(model.input.spec.predict):
        with problems.collect(study.place("models", model.input.name, "predict", index)):
            predictions.append(predict(model, written))
    return replace(
        result,
        simple_slopes=simple_slopes(model),
        marginal_means=marginal_means(model),
        predictions=tuple(predictions),
        robustness=robustness(model, result.coefficients, settings),
    )
