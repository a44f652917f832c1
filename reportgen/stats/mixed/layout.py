"""Orders the random effects so that most can be eliminated unit by unit.

A chain of groupings, each nested in the next, forms the tiers. A unit of a tier shares rows only with its
own ancestors and with the crossed effects, which come last and form one dense matrix. A term with a few
units inside each unit of a tier, such as person:condition, takes a few more columns of that tier.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from reportgen.stats.mixed.failures import TooLarge, TooManyCrossed
from reportgen.stats.mixed.terms import Grouping, Term, summing
from reportgen.support.arrays import Floats, Ints

MOST_CROSSED_EFFECTS = 2_500
MOST_CELLS = 30_000_000  # in the cross-products of the first tier
_WIDEST_GUEST = 32  # columns that a term may add to a tier that is not its own


@dataclass(frozen=True, eq=False)
class Pattern:
    """Where the parameters stand in a block-diagonal matrix of the terms' roots."""

    size: int
    rows: Ints
    columns: Ints
    parameters: Ints

    @classmethod
    def of(cls, size: int, placed: list[tuple[Term, Ints]]) -> "Pattern":
        """From terms with the positions of their effects, units × k."""
        entries = [np.zeros((3, 0), dtype=np.intp)]
        for term, positions in placed:
            rows, columns = (positions[:, index].ravel() for index in np.tril_indices(term.width))
            parameters = np.tile(np.arange(term.parameters.start, term.parameters.stop), len(positions))
            entries.append(np.stack([rows, columns, parameters]))
        rows, columns, parameters = np.hstack(entries)
        order = np.argsort(rows, kind="stable")
        return cls(size, rows[order], columns[order], parameters[order])

    def matrix(self, theta: Floats) -> sparse.csr_array:
        starts = np.searchsorted(self.rows, np.arange(self.size + 1))
        return sparse.csr_array((theta[self.parameters], self.columns, starts), shape=(self.size, self.size))

    def gradient(self, by_entry: Floats, theta: Floats) -> Floats:
        return np.bincount(self.parameters, by_entry, len(theta)).astype(float)


@dataclass(frozen=True, eq=False)
class Tier:
    span: slice  # of its effects, unit after unit
    pattern: Pattern  # of one unit
    parents: Ints  # each unit's unit in the next tier
    ancestors: Ints  # units × effects of all later tiers: their positions
    to_parents: sparse.csc_array
    to_ancestors: sparse.csc_array


class Layout:
    """`design` is Z, with a column for each random effect; `positions` holds each term's, units × k."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        finest_first = sorted(terms, key=lambda term: -term.grouping.count)
        chain, slots = min(
            (_plan(terms, first) for first in finest_first), key=lambda plan: _width(plan[1][-1])
        )
        widths = [_width(guests) for guests in slots]
        self._units, self._chain_width, self._width = chain[0].count, sum(widths[:-1]), sum(widths)
        _check_size(self._units, self._chain_width, widths[-1])

        starts = np.cumsum([0, *(host.count * width for host, width in zip(chain, widths, strict=True))])
        self.size = int(starts[-1])
        self.positions: dict[Term, Ints] = {}
        patterns, local = [], {}
        for tier, (host, guests) in enumerate(zip(chain, slots, strict=True)):
            placed, used = [], 0
            for term, slot in guests.items():
                own = used + np.arange((slot.max() + 1) * term.width).reshape(-1, term.width)
                hosts = host.codes[term.grouping.first_rows]
                self.positions[term] = starts[tier] + hosts[:, None] * widths[tier] + own[slot]
                local[term] = sum(widths[:tier]) + own[slot]
                placed.append((term, own))
                used += own.size
            patterns.append(Pattern.of(used, placed))
        self.tiers = [_tier(chain[i:], starts[i:], widths[i:], patterns[i]) for i in range(len(chain) - 1)]
        self.crossed, self.crossed_span = patterns[-1], slice(int(starts[-2]), self.size)
        self.pattern = Pattern.of(self.size, list(self.positions.items()))

        self._values = np.hstack([term.columns for term in terms])
        self._columns = np.hstack([local[term][term.grouping.codes] for term in terms])
        first_unit = np.where(self._columns < self._chain_width, chain[0].codes[:, None], self._units - 1)
        self._row_starts = (first_unit * self._chain_width + self._columns) * self._width
        effects = np.hstack([self.positions[term][term.grouping.codes] for term in terms])
        n, k = effects.shape
        self.design = sparse.csr_array(
            (self._values.ravel(), effects.ravel(), np.arange(n + 1) * k), shape=(n, self.size), copy=True
        )

    def cross_products(self, weights: Floats) -> tuple[Floats, Floats]:
        """Z'WZ in two parts. For each unit of the first tier, the products of its own and its ancestors'
        columns with those and the crossed ones; and the products of the crossed columns."""
        split = self._units * self._chain_width
        packed = np.zeros((split + self.crossed.size, self._width))
        for values, starts in zip(self._values.T, self._row_starts.T, strict=True):
            products = (weights * values)[:, None] * self._values
            np.add.at(packed.reshape(-1), (starts[:, None] + self._columns).ravel(), products.ravel())
        return packed[:split].reshape(self._units, -1, self._width), packed[split:, self._chain_width :]

    def quadratic_forms(self, by_unit: Floats, crossed: Floats) -> Floats:
        """z' S z for each row z of the design, from a symmetric S in the two parts of `cross_products`."""
        twice_if_crossed = np.where(np.arange(self._width) < self._chain_width, 1.0, 2.0)
        lower = np.hstack([np.zeros((len(crossed), self._chain_width)), crossed])
        packed = np.concatenate([(by_unit * twice_if_crossed).ravel(), lower.ravel()])
        forms = np.zeros(len(self._values))
        for values, starts in zip(self._values.T, self._row_starts.T, strict=True):
            forms += values * np.einsum("ij,ij->i", packed[starts[:, None] + self._columns], self._values)
        return forms


def _plan(terms: list[Term], first: Term) -> tuple[list[Grouping], list[dict[Term, Ints]]]:
    """The chain that starts at this term and ends in one unit of all rows, and the terms that each holds."""
    chain = [first.grouping]
    while coarser := [
        term
        for term in terms
        if term.grouping.count < chain[-1].count and chain[-1].lies_within(term.grouping)
    ]:
        chain.append(max(coarser, key=lambda term: term.effects).grouping)
    chain.append(Grouping.of(np.zeros(len(first.columns), dtype=np.intp)))
    slots: list[dict[Term, Ints]] = [{} for _ in chain]
    for term in terms:
        for host, guests in zip(chain, slots, strict=True):
            if term.grouping.lies_within(host):
                slot = _ranks(host.codes[term.grouping.first_rows])
                if host is chain[-1] or (slot.max() + 1) * term.width <= _WIDEST_GUEST:
                    guests[term] = slot
                    break
    return chain, slots


def _check_size(units: int, chain_width: int, crossed: int) -> None:
    if (cells := units * chain_width**2) > MOST_CELLS:
        raise TooLarge(cells, MOST_CELLS)
    if crossed > (limit := min(MOST_CROSSED_EFFECTS, (MOST_CELLS - cells) // (units * chain_width))):
        raise TooManyCrossed(crossed, limit)


def _ranks(hosts: Ints) -> Ints:
    """Numbers the units of each host from 0."""
    order = np.argsort(hosts, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(hosts)) - np.searchsorted(hosts[order], hosts[order])
    return ranks


def _width(guests: dict[Term, Ints]) -> int:
    return sum((int(slot.max()) + 1) * term.width for term, slot in guests.items())


def _tier(chain: list[Grouping], starts: Ints, widths: list[int], pattern: Pattern) -> Tier:
    """The first tier of this part of the chain."""
    rows = chain[0].first_rows
    later = [
        starts[i] + chain[i].codes[rows, None] * widths[i] + np.arange(widths[i])
        for i in range(1, len(chain) - 1)
    ]
    ancestors = np.hstack([np.zeros((len(rows), 0), dtype=np.intp), *later])
    parents = chain[1].codes[rows]
    return Tier(
        span=slice(int(starts[0]), int(starts[1])),
        pattern=pattern,
        parents=parents,
        ancestors=ancestors,
        to_parents=summing(parents, chain[1].count),
        to_ancestors=summing(ancestors.ravel(), int(starts[-1])),
    )
