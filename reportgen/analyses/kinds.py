"""The kinds of analysis, in the order in which they run and are reported."""

from reportgen.analyses.comparison.kind import COMPARISONS
from reportgen.analyses.correlation.kind import CORRELATIONS
from reportgen.analyses.descriptives.kind import DESCRIPTIVES
from reportgen.analyses.mediation.kind import MEDIATIONS
from reportgen.analyses.regression.kind import MODELS

KINDS = (DESCRIPTIVES, CORRELATIONS, MODELS, COMPARISONS, MEDIATIONS)
