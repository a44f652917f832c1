"""The words in which a family's results are reported.

A pattern may have *italic*, ~subscript~ and ^superscript^. Those about the outcome have fields: {outcome} is its label,
{event} what a binary outcome counts, {exposure} the label of the exposure or trials, and {category} and {reference}
the two categories that an equation compares.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """What exp(b) is."""

    symbol: str  # *OR*
    name: str  # odds ratio


@dataclass(frozen=True)
class FitMeasure:
    key: str  # a field of FitStatistics
    symbol: str  # as in mid-sentence: adjusted *R*^2^
    bounded: bool = False  # it cannot exceed 1, so it has no leading zero
    headline: bool = False  # the text and the table of coefficients give it
    meaning: str = ""  # for a table's note: intraclass correlation
    citation: str = ""  # a key of the bibliography
    of_errors: bool = False  # it describes the errors and not the fit, so it gets a sentence of its own


@dataclass(frozen=True)
class Vocabulary:
    """Nothing has a default, so that a new family cannot speak in another's words."""

    adjective: str  # logistic
    model: str  # logistic regression
    estimation: str  # as in "fitted by ...": maximum likelihood
    citations: tuple[str, ...]  # keys of the bibliography
    ratio: Ratio | None  # None if b is reported as it is
    response: str  # what a coefficient changes: the odds of {event}
    scale: str  # the linear predictor: log odds of {event}
    fitted: str  # a fitted value: probability of {event}
    is_probability: bool  # fitted values are probabilities
    in_outcome_units: bool  # b is a difference in the outcome's own units, and fitted values are its means
    remark: str  # a sentence on how to read the estimates, or nothing
    measures: tuple[FitMeasure, ...]
