"""Why a mixed model cannot be fitted. A term is named by its position in the list that was given."""

from reportgen.stats.results import Inestimable, NotConverged


class NoConvergence(NotConverged):
    """The search did not end at a maximum of the likelihood."""


class Separated(NotConverged):
    """The outcome is predicted perfectly, so that some estimate is infinite.

    Unless `within_units`, the fixed effects do so alone, and `separation.separating_terms` names them.
    """

    def __init__(self, within_units: bool) -> None:
        super().__init__(within_units)
        self.within_units = within_units


class NoResidualVariation(Inestimable):
    """The fixed and random effects reproduce the outcome, and leave no error to infer from."""


class TermFailure(Inestimable):
    """The fault lies with one random term."""

    def __init__(self, term: int, *details: int) -> None:
        super().__init__(term, *details)
        self.term = term


class OneLevel(TermFailure):
    """All rows belong to one unit."""


class ConstantOutcome(TermFailure):
    """The outcome never varies within a unit."""


class AbsorbedByFixedEffects(TermFailure):
    """The fixed effects already give each unit its own value, as in y ~ id + (1 | id)."""


class ConstantSlope(TermFailure):
    """This column of the term never varies within a unit."""

    def __init__(self, term: int, column: int) -> None:
        super().__init__(term, column)
        self.column = column


class TooManyEffects(TermFailure):
    """The term has too many random effects (units × columns) for the rows to identify."""

    def __init__(self, term: int, effects: int, rows: int) -> None:
        super().__init__(term, effects, rows)
        self.effects, self.rows = effects, rows


class Confounded(Inestimable):
    """The design cannot tell apart the variances of these terms, and with `residual`, the error's."""

    def __init__(self, terms: list[int], residual: bool = False) -> None:
        super().__init__(terms, residual)
        self.terms, self.residual = terms, residual


class TooLarge(Inestimable):
    """`size` is past `limit`. Unless a subclass says otherwise, they count cells of the working matrices."""

    def __init__(self, size: int, limit: int) -> None:
        super().__init__(size, limit)
        self.size, self.limit = size, limit


class TooManyVariances(TooLarge):
    """Counts the variances and correlations of all terms."""


class TooManyCrossed(TooLarge):
    """Counts the random effects that cross the largest grouping. The limit falls as that grouping grows."""


class Overdispersed(Inestimable):
    """Given the random effects, the counts vary this many times as much as their distribution allows."""

    def __init__(self, dispersion: float) -> None:
        super().__init__(dispersion)
        self.dispersion = dispersion
