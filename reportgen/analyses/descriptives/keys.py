"""The keys of the table of the sample."""

from reportgen.spec.fields import AnalysisSpec


class DescriptivesSpec(AnalysisSpec):
    pass
