"""Checks between a model's keys that need no data."""

from collections.abc import Iterator

from reportgen.analyses.regression.keys import ContrastSpec, ModelSpec
from reportgen.apa.wording import with_article
from reportgen.errors import choices
from reportgen.families import FAMILIES
from reportgen.families.family import Family
from reportgen.formula.terms import Formula
from reportgen.spec.fields import Fault, Keys

_OPTION_KEYS = (
    "estimator",
    "exposure",
    "trials",
    "case_control",
    "time",
    "cluster",
    "bootstrap",
    "inference",
    "predict",
    "crude",
    "simple_slopes",
)
_KEY_OF = {"hc3": "standard_errors", "random": "formula", "ln": "formula"}
_WORDS_FOR = {"hc3": "'standard_errors: hc3'", "random": "A random effect", "ln": "A logged outcome"}


def _options(model: ModelSpec, formula: Formula) -> list[str]:
    implied = {
        "hc3": model.standard_errors == "hc3",
        "random": formula.random,
        "ln": formula.outcome.transform,
    }
    return [key for key in _OPTION_KEYS if getattr(model, key)] + [
        key for key, used in implied.items() if used
    ]


def family_of(model: ModelSpec, formula: Formula) -> Family:
    return FAMILIES[model.family].variant(_options(model, formula))


def model_faults(model: ModelSpec) -> Iterator[Fault]:
    if model.family not in FAMILIES:
        yield (
            ("family",),
            f"'family' cannot be '{model.family[:60]}'.",
            choices(model.family, FAMILIES, "choices"),
        )
        return
    yield from _conflicts(model)
    for formula in model.formulas:
        yield from _unsupported(model, formula)
        yield from _double_roles(model, formula)
    formula = model.formulas[0]
    for index, name in enumerate(model.focus):
        yield from _unknown(("focus", index), [name], formula.predictors)
    for index, slope in enumerate(model.simple_slopes):
        yield from _slope_faults(("simple_slopes", index), slope.of, slope.by, formula)
    for index, contrast in enumerate(model.contrasts):
        yield from _contrast_faults(("contrasts", index), contrast, model.contrasts[:index], formula)
    needed = [*formula.predictors, *([model.exposure] if model.exposure else [])]
    for index, settings in enumerate(model.predict):
        yield from (unknown := list(_unknown(("predict", index), list(settings), needed)))
        if not unknown and (absent := [name for name in needed if name not in settings]):
            remedy = "Give every predictor a value; 'mean' stands for the mean of a number."
            yield ("predict", index), f"This prediction gives no value for {', '.join(absent)}.", remedy


def _unsupported(model: ModelSpec, formula: Formula) -> Iterator[Fault]:
    family, base = family_of(model, formula), FAMILIES[model.family]
    for option in _options(model, formula):
        if option not in family.options:
            takers = [name for name, other in FAMILIES.items() if option in other.options]
            remedy = f"Remove it, or set 'family' to {' or '.join(takers)}."
            if option in base.options:
                remedy = "Remove it, or the key or term that it cannot be combined with."
            if option == "ln":
                remedy = f"Write '{formula.outcome.variable} ~ ...', or set 'family' to linear."
            what = _WORDS_FOR.get(option, f"'{option}'")
            yield (
                (_KEY_OF.get(option, option),),
                f"{what} does not apply to {with_article(family.vocabulary.model)}.",
                remedy,
            )


def _conflicts(model: ModelSpec) -> Iterator[Fault]:
    methods = [key for key in ("cluster", "bootstrap", "time") if getattr(model, key)]
    if model.standard_errors in ("classical", "hc3") and methods:
        yield (
            (methods[0],),
            f"'standard_errors: {model.standard_errors}' and '{methods[0]}' are two methods for the same intervals.",
            "Keep one of them.",
        )
    rival = "bootstrap" if model.bootstrap else "cluster" if model.cluster else "standard_errors: hc3"
    is_wald_type = model.cluster or model.standard_errors == "hc3"
    if model.inference and (model.bootstrap or (is_wald_type and model.inference == "profile")):
        cause = f"'inference: {model.inference}' and '{rival}' are two methods for the same intervals."
        yield ("inference",), cause, "Remove one of them."
    for name in set(model.show) & set(model.hide):
        yield ("hide",), f"'{name}' is both shown and hidden.", "Remove it from one list."
    risks = {"means_table", "probability_figure"} & set(model.show)
    if model.case_control and (model.predict or risks):
        cause = "The probabilities of a case–control study reflect its sampling, and are no risks."
        yield ("predict" if model.predict else "show",), cause, "Remove what asks for them."
    if model.crude and len(model.formulas[0].predictors) < 2:
        yield ("crude",), "With fewer than two predictors, nothing is adjusted.", "Remove 'crude'."


def _double_roles(model: ModelSpec, formula: Formula) -> Iterator[Fault]:
    outcome = formula.outcome.variable
    for key in ("exposure", "trials", "cluster", "time", "by"):
        if getattr(model, key) == outcome:
            yield (key,), f"The outcome cannot also be named in '{key}'.", "Name another column."
    if any(outcome in random.groups for random in formula.random):
        yield ("formula",), "The outcome cannot also be a grouping.", "Name another column after '|'."
    if model.by in formula.predictors:
        cause = f"'{model.by}' is a predictor, but does not vary within the groups of 'by'."
        yield ("by",), cause, "Remove it from the formula, or remove 'by'."
    if "intercept" in formula.predictors:
        yield (
            ("formula",),
            "'intercept' is the name of the constant.",
            "Give the variable another id, with 'column'.",
        )


def _unknown(keys: Keys, names: list[str], predictors: list[str] | tuple[str, ...]) -> Iterator[Fault]:
    for name in names:
        if name not in predictors:
            yield keys, f"'{name}' is not a predictor of this model.", choices(name, predictors, "predictors")


def _interaction_faults(keys: Keys, of: str, by: str, formula: Formula) -> Iterator[Fault]:
    yield from (unknown := list(_unknown(keys, [of, by], formula.predictors)))
    if not unknown and (of == by or not any({of, by} <= set(term.variables) for term in formula.terms)):
        cause = f"The model has no interaction of '{of}' and '{by}', so the estimate cannot vary."
        yield keys, cause, "Name two predictors that the formula joins with '*'."


def _slope_faults(keys: Keys, of: str, by: str, formula: Formula) -> Iterator[Fault]:
    yield from (faults := list(_interaction_faults(keys, of, by, formula)))
    forms = {(part.base, part.power) for part in formula.parts if part.variable == of}
    if not faults and (len(forms) > 1 or any(power > 1 for _, power in forms)):
        cause = f"'{of}' enters the model as a curve, so it has no single slope."
        yield keys, cause, "Remove this entry: the report describes the curve. For set values, use 'predict'."


def _contrast_faults(
    keys: Keys, contrast: ContrastSpec, earlier: list[ContrastSpec], formula: Formula
) -> Iterator[Fault]:
    if contrast.by:
        yield from _interaction_faults(keys, contrast.of, contrast.by, formula)
    else:
        yield from _unknown(keys, [contrast.of], formula.predictors)
    if contrast.compare and contrast.weights:
        yield keys, "'compare' and 'weights' are two ways to choose contrasts.", "Keep one of them."
    if contrast.adjustment == "tukey" and contrast.kind != "pairwise":
        yield (
            keys,
            "Tukey's adjustment is for all pairs of levels.",
            "Use 'p_adjust: holm', or 'compare: pairwise'.",
        )
    if any((other.of, other.by) == (contrast.of, contrast.by) for other in earlier):
        yield (
            keys,
            f"The contrasts of '{contrast.of}' are listed twice.",
            "Join them in one entry, as 'weights'.",
        )
    for name, weights in (contrast.weights or {}).items():
        size, total = sum(map(abs, weights.values())), sum(weights.values())
        if not size:
            yield (
                (*keys, "weights", name),
                f"The contrast '{name}' has no weights.",
                "Give them as {level: weight}.",
            )
        elif abs(total) > 1e-6 * size:
            yield (
                (*keys, "weights", name),
                f"The weights of '{name}' sum to {total:g}, and those of a contrast must sum to zero.",
                "Balance them, as in {a: -2, b: 1, c: 1}; whole numbers avoid rounded thirds.",
            )
