"""Findings do not depend on how a model is written, or on the order of its rows."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

KINDS = {
    "linear": ("y", {}),
    "unequal spread": ("fanned", {}),
    "cluster": ("y", {"cluster": "site"}),
    "bootstrap": ("y", {"bootstrap": 200}),
    "equal": ("y", {"averaging": "equal"}),
    "logistic": ("event", {"family": "logistic"}),
    "poisson": ("count", {"family": "poisson"}),
    "ordinal": ("grade", {"family": "ordinal", "inference": "wald"}),
    "multinomial": ("grade", {"family": "multinomial", "inference": "wald"}),
}
PLAIN = "x * g + z + z^2 + x:z"
REWRITTEN = (
    "center(x) * g + center(z) + center(z)^2 + center(x):center(z)",
    "z^2 + z + z:x + g * x",
)


def sample(seed, keys):
    """The effects and the unequal spread are slight, so that verdicts and methods fall either way."""
    rng = np.random.default_rng(seed)
    x, z, e = rng.normal(size=(3, 110))
    g = rng.choice(list("abc"), 110, p=[0.45, 0.3, 0.25])
    signal = x / 5 + 0.4 * (g == "b") + 0.3 * x * (g == "c")
    frame = pd.DataFrame(
        {"x": x + 5, "z": 3 * z + 20, "g": g, "y": signal + e, "event": 1 * (signal + e > 0)}
    )
    frame["fanned"], frame["grade"] = signal + e * np.exp(x / 5), np.digitize(signal + e, [-0.4, 0.6])
    frame["count"] = rng.negative_binomial(6, 6 / (6 + np.exp(1 + signal / 2)))
    return frame.assign(site=np.arange(110) % 22) if "cluster" in keys else frame


def named(key):
    return ":".join(sorted(key.split(":")))


def verdicts(model):
    changes = {name: sorted(map(named, refit.changed)) for name, refit in model.robustness.items()}
    return model.inference, changes, sorted(named(each.effect) for each in model.breakdowns)


def sizes(model):
    found = {f"p of {named(key)}": effect.test.p for key, effect in model.effects.items()}
    found |= {named(key): model.effects[key].estimate or 0 for key in model.effects if "g" not in key}
    return found | {level: mean.ci.low for level, mean in model.marginal_means.get("g", {}).items()}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_centring_order_and_reference_change_nothing(fit, kind, seed):
    outcome, keys = KINDS[kind]
    frame, formula = sample(seed, keys), f"{outcome} ~ {PLAIN}"
    first = fit(frame, formula, **keys)
    others = [
        *(fit(frame, f"{outcome} ~ {right}", **keys) for right in REWRITTEN),
        fit(frame.sample(frac=1, random_state=seed), formula, **keys),
        fit(frame, formula, {"variables": {"g": {"reference": "c"}}}, **keys),
    ]
    for other in others:
        assert verdicts(other) == verdicts(first)
        assert sizes(other) == approx(sizes(first), rel=1e-5)


def test_auto_picks_one_method_however_a_borderline_model_is_written(fit):
    methods = set()
    for seed in range(12):
        frame = sample(seed, {})
        chosen = {fit(frame, f"fanned ~ {right}").inference for right in (PLAIN, *REWRITTEN)}
        chosen.add(fit(frame, f"fanned ~ {PLAIN}", {"variables": {"g": {"reference": "b"}}}).inference)
        assert len(chosen) == 1
        methods |= chosen
    assert len(methods) == 2
