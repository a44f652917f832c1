"""Trials of d, adjusted contrasts, fitted values and indirect effects."""

import math
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy import special
from simulation_data import INTERCEPT, SLOPE, outcome, probabilities, sample
from simulation_trials import FAMILY_NAMES, LEVEL, Outcomes, Part, holds, new_seed, result

ALPHA = 1 - LEVEL
D, PATH, MODERATION = 0.8, 0.4, 0.3
LETTERS = np.array(list("abcd"))
POPULATION = special.ndtri((np.arange(2000) + 0.5) / 2000)  # stands for a standard normal covariate


def cohens_d(
    rng: Generator, n: int, r: float = 0, unequal: bool = False, skewed: bool = False, errors: str = "auto"
) -> Outcomes:
    """`r` is the covariate's correlation with the outcome within groups."""
    group, x = (np.arange(n) < n / (5 if unequal else 2)).astype(int), rng.normal(size=n)
    sd = 1 + group if unequal else np.ones(n)
    noise = rng.exponential(size=n) - 1 if skewed else rng.normal(size=n)
    y = D * math.sqrt(np.mean(sd**2)) * group + sd * (r * x + math.sqrt(1 - r**2) * noise)
    model = {"formula": "y ~ g + x" if r else "y ~ g", "standard_errors": errors}
    found = result("models", model, {"y": y, "g": LETTERS[group], "x": x})
    yield "*d*", holds(found.effects["g"].differences["b"].d_ci, D)


def familywise(family: str, unequal: bool, rng: Generator, n: int) -> Outcomes:
    group = np.repeat(np.arange(4), np.array([2, 6, 6, 6] if unequal else [5, 5, 5, 5]) * n // 20)
    y = outcome(rng, family, np.zeros(n)) * np.where(unequal & (group == 0), 2, 1)

    def contrasts(adjustment: str) -> list:
        model = {"formula": "y ~ g", "family": family, "contrasts": [{"of": "g", "p_adjust": adjustment}]}
        return list(result("models", model, {"y": y, "g": LETTERS[group]}).contrasts["g"].values())

    holm = contrasts("holm")
    unadjusted = any(each.test.p < ALPHA for each in holm)
    # Tukey's p is slow to compute, and matters only where an unadjusted test rejects.
    tukey = contrasts("tukey") if unadjusted else []
    yield "Tukey's *p*", any(each.p_adjusted < ALPHA for each in tukey)
    yield "Tukey's limits", any(not holds(each.ci, 0) for each in tukey)
    yield "Holm's *p*", any(each.p_adjusted < ALPHA for each in holm)
    yield "Unadjusted", unadjusted


def standardised(family: str, slope: float, rng: Generator, n: int) -> Outcomes:
    group = np.arange(n) % 2
    x = rng.normal(size=n) + (group - 0.5) / 2
    y = outcome(rng, family, SLOPE * group + slope * x)
    model = result(
        "models", {"formula": "y ~ g + x", "family": family}, {"y": y, "g": LETTERS[group], "x": x}
    )
    population = np.concatenate([POPULATION - 0.25, POPULATION + 0.25])
    for name, rows in (("Over the sample's rows", x), ("Over the population", population)):
        truths = probabilities(family, SLOPE + slope * rows).mean(axis=0)
        if family == "logistic":
            yield name, holds(model.marginal_means["g"]["b"].ci, truths[1])
        else:
            found = model.probabilities["g"]["b"]
            yield name, np.mean([holds(each.ci, truths[int(key)]) for key, each in found.items()])


def prediction(family: str, rng: Generator, n: int) -> Outcomes:
    design, y = sample(rng, n, family)
    model = {"formula": "y ~ x + z", "family": family, "predict": [{"x": 1, "z": 0}]}
    (found,) = result("models", model, {"y": y, "x": design[:, 0], "z": design[:, 1]}).predictions
    eta = INTERCEPT + SLOPE
    yield "Mean", holds(found.ci, {"linear": eta, "logistic": special.expit(eta)}.get(family, math.exp(eta)))
    if interval := found.prediction_interval:
        new = outcome(rng, family, np.full(1000, eta))
        yield "New observation", np.mean((interval.low <= new) & (new <= interval.high))


def _mediation(rng: Generator, columns: dict, **keys: object):
    entry = {"x": "x", "mediators": ["m"], "y": "y", "bootstrap": 1000, **keys}
    return result("mediations", entry, columns, seed=new_seed(rng))


def simple(a: float, b: float, rng: Generator, n: int) -> Outcomes:
    x = rng.normal(size=n)
    m = rng.normal(a * x)
    found = _mediation(rng, {"x": x, "m": m, "y": rng.normal(0.2 * x + b * m)})
    yield "Indirect effect", holds(found.indirect["m"].ci, a * b)


def serial(rng: Generator, n: int) -> Outcomes:
    x = rng.normal(size=n)
    m = rng.normal(PATH * x)
    later = rng.normal(PATH * (x + m))
    columns = {"x": x, "m": m, "later": later, "y": rng.normal(0.2 * x + PATH * (m + later))}
    found = _mediation(rng, columns, mediators=["m", "later"], serial=True)
    yield "Through both mediators", holds(found.indirect["m -> later"].ci, PATH**3)
    yield "Total indirect effect", holds(found.total_indirect.ci, 2 * PATH**2 + PATH**3)


def moderated(path: str, rng: Generator, n: int) -> Outcomes:
    x, w = rng.normal(size=(2, n))
    a, b = (PATH + MODERATION * w, PATH) if path == "a" else (PATH, PATH + MODERATION * w)
    m = rng.normal(a * x)
    columns = {"x": x, "m": m, "w": w, "y": rng.normal(0.2 * x + b * m)}
    found = _mediation(rng, columns, moderator="w", moderates=path)
    at_high = PATH * (PATH + MODERATION * found.moderator_values["high"])
    yield "Index", holds(found.index["m"].ci, PATH * MODERATION)
    yield "Indirect effect at +1 *SD*", holds(found.conditional["m"]["high"].ci, at_high)


_USUAL = (300, 1200, 400, 0)

PARTS = {
    "cohens-d": Part(
        """Two groups with *d* = 0.8, in units of the pooled SD without adjustment. The covariate correlates
        .7 with the outcome. The small group is a fifth of the rows and has twice the SD.""",
        [
            ("Two equal groups", cohens_d, _USUAL),
            ("With a covariate", partial(cohens_d, r=0.7), _USUAL),
            ("Small group, default", partial(cohens_d, unequal=True), _USUAL),
            ("Small group, `hc3`", partial(cohens_d, unequal=True, errors="hc3"), _USUAL),
            ("Exponential errors", partial(cohens_d, skewed=True), (0, 1000, 400, 0)),
        ],
    ),
    "familywise": Part(
        """How often any of the six comparisons among four groups is significant when no groups differ, under
        default inference. The target is 5%. The small group is a tenth of the rows and has twice the SD.""",
        [
            ("Linear, equal groups", partial(familywise, "linear", False), (0, 1500, 400, 0)),
            ("Linear, small group", partial(familywise, "linear", True), (0, 1000, 400, 0)),
            ("Logistic, equal groups", partial(familywise, "logistic", False), (0, 500, 0, 0)),
        ],
    ),
    "probabilities": Part(
        """The probability in one of two groups, standardised over a covariate whose means differ by 0.5
        between them. Its slope is 0.5, or 2 where it is strong. The truth is averaged over the sample's rows,
        which is what reportgen estimates, or over the population. With several categories, coverage is their
        average.""",
        [
            ("Logistic", partial(standardised, "logistic", SLOPE), (0, 1000, 500, 0)),
            ("Logistic, strong covariate", partial(standardised, "logistic", 2), (0, 1000, 500, 0)),
            ("Ordinal", partial(standardised, "ordinal", SLOPE), (0, 300, 150, 0)),
            ("Multinomial", partial(standardised, "multinomial", SLOPE), (0, 300, 150, 0)),
        ],
    ),
    "predictions": Part(
        """Predictions at *x* = 1 and *z* = 0. An interval for a new observation scores the share of 1,000
        that it holds.""",
        [
            (FAMILY_NAMES[family], partial(prediction, family), (0, 500, 0, 0))
            for family in ("linear", "logistic", "poisson", "negative_binomial")
        ],
    ),
    "mediation": Part(
        """Percentile limits from 1,000 resamples, where the default is 5,000. Paths are 0.4 unless stated,
        the direct effect is 0.2, and a moderated path rises by 0.3 for each SD of the moderator.""",
        [
            ("One mediator", partial(simple, PATH, PATH), (500, 1500, 300, 0)),
            ("One mediator, *a* = 0", partial(simple, 0, PATH), (0, 1000, 0, 0)),
            ("One mediator, *a* = *b* = 0", partial(simple, 0, 0), (0, 300, 0, 0)),
            ("Two in series", serial, (0, 800, 0, 0)),
            ("Path *a* moderated", partial(moderated, "a"), (0, 1000, 300, 0)),
            ("Path *b* moderated", partial(moderated, "b"), (0, 1000, 0, 0)),
        ],
    ),
}
