"""The top of results.json. Numbers are unrounded, and None where a value does not exist."""

from dataclasses import dataclass

from reportgen.analyses.comparison.results import ComparisonResult
from reportgen.analyses.correlation.results import CorrelationResult
from reportgen.analyses.descriptives.results import DataSummary, Descriptives
from reportgen.analyses.mediation.results import MediationResult
from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.results import ModelResult
from reportgen.data.dataset import Scale

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Results:
    version: int
    software: dict[str, str]
    confidence: float
    seed: int
    data: DataSummary
    descriptives: dict[str, Descriptives]
    scales: dict[str, Scale]
    correlations: dict[str, CorrelationResult]
    models: dict[str, ModelResult]
    comparisons: dict[str, ComparisonResult]
    mediations: dict[str, MediationResult]
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class PaperResults:
    version: int
    software: dict[str, str]
    studies: dict[str, Results]  # by heading
