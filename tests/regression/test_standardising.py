"""Adjusted rates and probabilities are those of the people, however they are pooled into rows."""

import numpy as np
import pandas as pd
from pytest import approx
from small_studies import results_of, text_of
from statsmodels.formula.api import logit, poisson


def people():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"old": random.random(900) < 0.15, "smokes": random.random(900) < 0.5}).astype(int)
    return frame.assign(died=(random.random(900) < 0.1 + 0.4 * frame.old + 0.1 * frame.smokes).astype(int))


def pooled(frame):
    words = frame.assign(smokes=frame.smokes.map({0: "no", 1: "yes"}), ward=np.arange(len(frame)) % 4)
    return words.groupby(["old", "smokes", "ward"]).died.agg(died="sum", size="size").reset_index()


def test_rows_of_trials_count_by_their_trials():
    frame, model = people(), {"formula": "died ~ smokes + old", "family": "logistic", "trials": "size"}
    ours = results_of(pooled(frame), models={"m": model}).models["m"].marginal_means["smokes"]
    theirs = logit("died ~ smokes + old", frame).fit(disp=False)
    assert ours["yes"].estimate == approx(theirs.predict(frame.assign(smokes=1)).mean())


def test_rates_count_by_their_exposure():
    frame, model = people(), {"formula": "died ~ smokes + old", "family": "poisson", "exposure": "size"}
    ours = results_of(pooled(frame), models={"m": model}).models["m"].marginal_means["smokes"]
    theirs = poisson("died ~ smokes + old", frame).fit(disp=False)
    assert ours["no"].estimate == approx(theirs.predict(frame.assign(smokes=0)).mean())
    spec = {"models": {"m": model}, "variables": {"size": {"unit": "person-years"}}}
    assert (
        f"{frame.died.sum()} events in 900 person-years, or {frame.died.sum() / 900:.2f} per person-year"
        in text_of(pooled(frame), **spec)
    )
