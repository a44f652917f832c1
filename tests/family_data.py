"""Made-up data for any family, at the level of the family's seam."""

import numpy as np
from scipy import special

from reportgen.families import FAMILIES
from reportgen.families.fitted import PlotWords, Request
from reportgen.families.model_data import ModelData
from reportgen.stats.basis import factorise


def model_data(design, y, terms=None, **keys):
    design = np.asarray(design, dtype=float)
    design = design[:, None] if design.ndim == 1 else design
    terms = terms or {f"x{column}": [column] for column in range(design.shape[1])}
    categories = keys.pop("categories", ())
    return ModelData(factorise(design), np.asarray(y, float), "y", categories, terms, lambda: design, **keys)


def fit(name, design, y, options=(), **keys):
    return FAMILIES[name].variant(options).fit(model_data(design, y, **keys))


def slopes(fitted, equation=0, **request):
    inference = fitted.inference(Request(0.95, **request))
    return [inference.estimate(contrast) for contrast in fitted.equations[equation][1:]]


def with_intercept(design):
    return np.column_stack([np.ones(len(design)), design])


def plot_words(data):
    names = {key: key for key in data.terms}
    return PlotWords(None, 0.95, 1, np.arange(1, len(data.y) + 1), names, data.categories)


def sample(name, options=(), n=240, seed=1):
    """Two numbers and a group, an outcome that rises with the first, and the other keys of its ModelData."""
    rng = np.random.default_rng(seed)
    design = np.column_stack([rng.normal(3, 1, n), rng.normal(size=n), rng.random(n) < 0.4])
    eta, keys = 0.7 * (design[:, 0] - 3) + 0.3 * design[:, 2], {}
    if "exposure" in options:
        keys["offset"] = np.log(rng.uniform(1, 3, n))
    mean = np.exp(1 + eta + keys.get("offset", 0))
    if "trials" in options:
        keys["trials"] = rng.integers(1, 12, n).astype(float)
        y = rng.binomial(keys["trials"].astype(int), special.expit(eta))
    elif name in ("ordinal", "multinomial"):
        y = np.digitize(eta + rng.logistic(size=n), [-1, 0.2, 1.3])
        keys["categories"] = ("a", "b", "c", "d")
    elif name == "linear":
        y, keys["logged"] = eta + rng.normal(size=n), "ln" in options
    elif name == "poisson":
        y = rng.poisson(mean)
    elif name == "negative_binomial":
        y = rng.negative_binomial(2, 2 / (2 + mean))
    else:
        y = rng.random(n) < special.expit(eta)
    return design, y.astype(float), keys
