"""The keys of a correlation."""

from typing import Literal

from reportgen import limits
from reportgen.spec.fields import AnalysisSpec, Names, Resamples, key


class CorrelationSpec(AnalysisSpec):
    variables: Names = key("Two or more variables.", min_length=2, max_length=limits.CORRELATED_VARIABLES)
    method: Literal["pearson", "spearman", "kendall", "phi"] = key("The coefficient.", "pearson")
    controlling_for: Names = key("Variables to partial out.", [])
    p_adjust: Literal["none", "holm", "fdr"] = key("Adjustment for the number of pairs.", "none")
    bootstrap: Resamples | None = key("The number of resamples for BCa limits.", None)
