"""Whether each predictor of an ordinal model has the same odds ratios at every threshold."""

import math
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from reportgen.families.bases import EVIDENCE
from reportgen.families.fitted import PlotWords
from reportgen.families.logistic import Logit
from reportgen.families.model_data import ModelData
from reportgen.families.residual_plots import lettered, percent
from reportgen.families.results import Concern, ThresholdSlopes
from reportgen.figures.plot import Axis, Estimates, Panel, Rule
from reportgen.stats.brant import Splits
from reportgen.stats.firth import FirthLikelihood
from reportgen.stats.fit import MeanFit
from reportgen.stats.glm import GlmLikelihood, fit_glm
from reportgen.stats.results import Estimate, NotConverged, Test
from reportgen.support.arrays import Floats

_FEWEST_ON_A_SIDE = 5  # rows; a split with fewer says nothing of its slopes
_ODDS_RATIOS_APART = 1.5
_MOST_PANELS = 6
_LEVEL = re.compile(r"\[.*?\](?=:|$)")  # in the key of a column, such as x:g[b]


def _split_fits(data: ModelData, likelihood: type[GlmLikelihood]) -> dict[int, MeanFit]:
    fits = {}
    for cut in range(int(data.y.max())):
        above = (data.y > cut).astype(float)
        if min(above.sum(), len(above) - above.sum()) >= _FEWEST_ON_A_SIDE:
            with suppress(NotConverged):  # a split can be separated when the whole model is not
                fits[cut] = fit_glm(likelihood(data.basis.columns, above, Logit()), data.basis)
    return fits


class ProportionalOdds:
    """A predictor is tested with its powers and interactions, so that centring changes nothing."""

    def __init__(self, data: ModelData) -> None:
        self.data, fits = data, _split_fits(data, GlmLikelihood)
        self.is_penalized = len(fits) < 2 and len(penalized := _split_fits(data, FirthLikelihood)) > 1
        if self.is_penalized:  # else one empty cell would leave the assumption unchecked
            fits = penalized
        self.cuts = list(fits)
        self.splits = Splits.of(list(fits.values()), data.clusters) if len(fits) > 1 else None
        self.tests: dict[str, Test | None] = {
            key: self.splits.test(self._contrasts(key)) if self.splits else None for key in data.predictors
        }

    def _contrasts(self, predictor: str) -> Floats:
        return self.data.basis.to_coefficients[1:][self.data.predictors[predictor]]

    def slopes(self, level: float) -> ThresholdSlopes:
        if self.splits is None:
            return {}
        joint, contrasts = replace(self.splits.joint, level=level), self.data.basis.to_coefficients[1:]

        def of_column(column: int) -> dict[str, Estimate]:
            rows = np.kron(np.eye(len(self.cuts)), contrasts[column])
            return {
                self.data.categories[cut]: joint.estimate(row)
                for cut, row in zip(self.cuts, rows, strict=True)
            }

        return {
            key: tuple(map(of_column, columns))
            for key, columns in self.data.predictors.items()
            if list(columns) == list(self.data.terms.get(key, ()))
        }

    def concerns(self) -> list[Concern]:
        if self.splits is None:
            return []
        failed = {
            key: test for key, test in self.tests.items() if test and test.p * len(self.tests) < EVIDENCE
        }
        gaps = {key: self.splits.widest_gap(self._contrasts(key)) for key in failed}
        keys = [key for key in gaps if gaps[key] > math.log(_ODDS_RATIOS_APART)]
        if not keys:
            return []
        keys.sort(key=lambda key: failed[key].p)
        message = (
            f"The odds ratios of {' and '.join(keys)} differ between thresholds, so the model's single ratio is only "
            "an average of them. Read the diagnostic plot, or set 'family: multinomial'."
        )
        return [Concern("proportional-odds", message, gaps[keys[0]], failed[keys[0]], tuple(keys))]

    def panels(self, slopes: Floats, words: PlotWords, first: int) -> tuple[list[Panel], str]:
        """For each predictor, the coefficient that differs most between thresholds; and their note."""
        if self.splits is None:
            return (
                [],
                "Proportional odds could not be checked, because too few thresholds have a model of their own.",
            )
        joint, contrasts = replace(self.splits.joint, level=words.level), self.data.basis.to_coefficients[1:]
        names = tuple(words.category_names[cut] for cut in self.cuts)
        doubt = {key: test.p if (test := self.tests[key]) else 1.0 for key in self.tests}
        shown = sorted(doubt, key=doubt.__getitem__)[:_MOST_PANELS]
        columns = dict.fromkeys(self._least_constant(key) for key in self.tests if key in shown)
        panels = []
        for index, column in enumerate(columns, first):
            at_each = np.kron(np.eye(len(self.cuts)), contrasts[column])
            estimates = at_each @ joint.coordinates
            marks = Estimates(np.arange(float(len(names))), estimates, *joint.band(at_each))
            title = lettered(index, self._name(column, words))
            layers = (Rule(y=float(slopes[column])), marks)
            panels.append(
                Panel(Axis("Outcome above", categories=names), Axis("Log odds ratio"), layers, title)
            )
        note = (
            "The panels of log odds ratios come from a separate logistic model at each threshold, with "
            f"{percent(words.level)} confidence intervals; under proportional odds they scatter around the ordinal "
            "model’s estimate (horizontal line)."
        )
        if len(columns) < len(contrasts):
            note += " The coefficients that differ most between thresholds are shown, one for a predictor."
        if len(self.cuts) < self.data.y.max():
            note += " Thresholds with too few observations on one side are left out."
        return panels, note

    def _least_constant(self, predictor: str) -> int:
        def p_value(column: int) -> float:
            test = self.splits and self.splits.test(self.data.basis.to_coefficients[[column + 1]])
            return test.p if test else 1.0

        return min(self.data.predictors[predictor], key=p_value)

    def _name(self, column: int, words: PlotWords) -> str:
        term, columns = next(item for item in self.data.terms.items() if column in item[1])
        with_levels = [key for key in words.term_names if key != term and _LEVEL.sub("", key) == term]
        key = with_levels[columns.index(column)] if len(with_levels) == len(columns) else term
        name, of_term = words.term_names.get(key, key), words.term_names.get(term, term)
        if ":" not in term and of_term.casefold() not in name.casefold():  # a level alone is a riddle
            name = f"{of_term}: {name}"
        return name[:1].upper() + name[1:] if name.split()[0].islower() else name
