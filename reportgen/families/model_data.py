"""What a family fits: plain arrays, with the names that its messages need."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class RandomBlock:
    """Effects that vary between the units of one grouping and are correlated with each other."""

    grouping: str  # its key, such as batch:cask
    label: str  # of one unit, such as participant
    units: Ints  # from 0, without gaps
    columns: Floats  # n × k
    keys: tuple[str, ...]  # of the columns: intercept, x, g[b]


@dataclass(frozen=True, eq=False)
class ModelData:
    basis: Basis
    y: Floats  # on the model's scale; categories count from 0
    outcome: str  # its id
    categories: tuple[str, ...]  # the keys of the outcome's levels, if it has any
    terms: Mapping[str, list[int]]  # the design columns of each term, counted without the intercept
    design_matrix: Callable[[], Floats]  # as written, without the intercept
    logged: bool = False  # y is the ln of the outcome
    offset: Floats | None = None
    trials: Floats | None = None
    random: tuple[RandomBlock, ...] = ()
    time: Ints | None = None  # each row's position in the series, from 0
    clusters: Ints | None = None  # from 0, without gaps

    @property
    def sizes(self) -> Floats | None:
        """Each row's trials or exposure."""
        return self.trials if self.offset is None else np.exp(self.offset)

    @property
    def happens_once(self) -> bool:
        """Such as death. A count that cannot exceed 1 has no dispersion to speak of."""
        return bool(self.y.max() == 1)

    @property
    def is_paired(self) -> bool:
        """Each unit has a random intercept and two rows, one at each value of the only predictor."""
        if self.basis.size != 2 or [block.columns.shape[1] for block in self.random] != [1]:
            return False
        units, signs = self.random[0].units, np.sign(self.basis.columns[:, 1])
        is_two_valued = np.allclose(np.abs(self.basis.columns[:, 1]), len(units) ** -0.5)
        return bool(is_two_valued and np.all(np.bincount(units) == 2) and not np.bincount(units, signs).any())

    @property
    def log_jacobian(self) -> float:
        """Turns the log-likelihood of y into that of the outcome."""
        return -float(self.y.sum()) if self.logged else 0.0

    @property
    def first_order_terms(self) -> dict[str, list[int]]:
        """Those that are neither products nor powers. Centring leaves what their columns span as it is."""
        return {key: columns for key, columns in self.terms.items() if ":" not in key and "^" not in key}

    @property
    def predictors(self) -> dict[str, list[int]]:
        """The columns of every term that has a predictor in it, by the key of its part without a power."""
        found: dict[str, list[int]] = {}
        for key, columns in self.terms.items():
            for part in dict.fromkeys(part.partition("^")[0] for part in key.split(":")):
                found.setdefault(part, []).extend(columns)
        return found
