"""A forest plot of the focal effects, for models with too many predictors to show one by one."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.analyses.regression.results import Coefficient
from reportgen.apa import level_names, wording
from reportgen.apa.figure_parts import Illustration, illustration
from reportgen.apa.notation import limits_of
from reportgen.document.inlines import fill
from reportgen.figures.plot import Axis, Estimates, Layer, Panel, Plot, Rule

_MOST_ROWS = 40
_LARGEST_EXPONENT = 30


def _rows(model: Model) -> Iterator[tuple[str, Coefficient, float]]:
    """Each row's name, its estimate, and what that is multiplied by. Ratios keep the steps of the text."""
    for name in (name for name in model.outline.focus if name in model.reported_terms):
        effect, variable = model.result.effects[name], model.variable(name)
        for key, found in (effect.differences or {}).items():
            labels = (
                level_names.level_label(variable, level)
                for level in (model.level(name, key), model.design.reference(name))
            )
            yield (
                level_names.directed_label(variable, model.design.reference(name))
                if len(variable.levels) == 2
                else f"{variable.label} ({' vs. '.join(labels)})",
                found,
                1,
            )
        is_in_units = not (variable.levels or model.design.bases(name)[0].transform)
        if effect.per_step and effect.step and model.is_measure and is_in_units and not model.spec.by:
            yield (
                f"{variable.label} (per SD)",
                effect.per_step,
                model.arrays.spread(name) / effect.step,
            )
        elif effect.per_step and effect.step:
            yield sizes.row_name(model, name, effect.step), effect.per_step, 1


def estimates_figure(models: list[Model]) -> Illustration | None:
    first, ratio = models[0], models[0].outline.vocabulary.ratio
    own_rows = [list(_rows(model)) for model in models]
    names = list(dict.fromkeys(name for rows in own_rows for name, _, _ in rows))
    if not all(own_rows) or len(names) > _MOST_ROWS:
        return None
    layers: list[Layer] = [Rule(x=1 if ratio else 0)]
    for index, rows in enumerate(own_rows):
        values = np.array(
            [
                np.array([found.estimate, *(limits_of(found.ci) or [found.estimate] * 2)]) * factor
                for _, found, factor in rows
            ]
        )
        estimate, low, high = (
            np.exp(np.clip(values, -_LARGEST_EXPONENT, _LARGEST_EXPONENT)) if ratio else values
        ).T
        positions = np.array([names.index(name) for name, _, _ in rows], dtype=float)
        layers.append(
            Estimates(positions, estimate, low, high, index if len(models) > 1 else None, horizontal=True)
        )
    unit = f" ({first.outcome.unit})".replace("(%)", "(percentage points)") if first.outcome.unit else ""
    label = f"{ratio.name} (log scale)" if ratio else f"difference in {first.scale_name}{unit}"
    panel = Panel(
        Axis(wording.sentence_text(label), log=bool(ratio)),
        Axis(categories=tuple(map(wording.sentence_text, names))),
        tuple(layers),
    )
    averaged = any(first.is_averaged(term) for term in first.outline.focal_terms.values())
    subject = "adjusted associations" if len(first.design.formula.predictors) > 1 else "association"
    return illustration(
        f"{subject} with {first.response}" + (in_model(first) if len(models) == 1 else ""),
        Plot((panel,), legend=tuple(model.heading for model in models) if len(models) > 1 else ()),
        f"Forest plot of {'; '.join(names)}, with confidence intervals.",
        f"Error bars show {first.interval_method}{first.notation.percent_level()} confidence intervals.",
        fill("*SD* = standard deviation.") if any(name.endswith("(per SD)") for name in names) else None,
        "Effects are averaged over the other terms." if averaged else None,
    )
