"""Checks between keys that need no data."""

from dataclasses import replace

from reportgen.errors import Problems, choices
from reportgen.spec.fields import AnalysisSpec
from reportgen.spec.study import Study


def consistent_part(study: Study, written_models: list[str], problems: Problems) -> Study:
    """The study without the analyses for which it collects problems."""
    spec = study.spec
    for owner, analysis in study.analyses():
        faults = list(analysis.faults(study.spec))
        for keys, cause, remedy in faults:
            problems.add(cause, remedy, study.place(*owner, *keys))
        if faults:
            section = str(owner[0])
            spec = spec.model_copy(update={section: _without(getattr(spec, section), analysis)})
    mentions = [
        (model, study.place("comparisons", name, "models", index))
        for name, comparison in study.spec.comparisons.items()
        for index, model in enumerate(comparison.models)
    ]
    mentions += [
        (entry.model, study.place("acknowledge", index, "model"))
        for index, entry in enumerate(spec.acknowledge)
        if entry.model is not None
    ]
    for model, place in mentions:
        if model not in written_models:
            problems.add(f"There is no model '{model}'.", choices(model, written_models, "models"), place)
    comparisons = {
        name: each for name, each in spec.comparisons.items() if set(each.models) <= set(spec.models)
    }
    return replace(study, spec=spec.model_copy(update={"comparisons": comparisons}))


def _without(section: AnalysisSpec | dict[str, AnalysisSpec], faulty: AnalysisSpec) -> object:
    if isinstance(section, dict):
        return {name: analysis for name, analysis in section.items() if analysis is not faulty}
    return type(section)()
