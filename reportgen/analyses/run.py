"""Runs every analysis of a study."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from platform import python_version
from typing import Any

from reportgen.analyses.descriptives.sample import summarise_sample
from reportgen.analyses.kind import Progress, Run
from reportgen.analyses.kinds import KINDS
from reportgen.analyses.notices import acknowledged, stop_unless_acknowledged
from reportgen.analyses.results import FORMAT_VERSION, Results
from reportgen.data.dataset import Dataset
from reportgen.spec.study import Study
from reportgen.support.version import VERSION

_LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib")


@dataclass(frozen=True, eq=False)
class Analysis:
    study: Study
    dataset: Dataset
    results: Results
    prepared: Mapping[str, Any]  # what each kind's plots draw from


def analyse(study: Study, dataset: Dataset, progress: Progress | None = None) -> Analysis:
    run = Run(study, dataset, progress or (lambda subject, done, total: None))
    for kind in KINDS:
        run.results[kind.key] = kind.run(run)
    run.problems.raise_any()
    notices = tuple(acknowledged(study, notice) for notice in run.notices)
    stop_unless_acknowledged(study, notices)
    results = Results(
        version=FORMAT_VERSION,
        software={"reportgen": VERSION, "python": python_version()}
        | {library: metadata.version(library) for library in _LIBRARIES},
        confidence=study.spec.confidence,
        seed=study.spec.seed,
        data=summarise_sample(run),
        scales=dict(dataset.scales),
        notices=notices,
        **run.results,
    )
    return Analysis(study, dataset, results, run.prepared)
