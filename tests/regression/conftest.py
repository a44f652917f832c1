import json
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.errors import InputError

DATASETS = Path(__file__).parents[1] / "datasets"


@pytest.fixture(scope="session")
def dataset():
    return lambda name: pd.read_csv(DATASETS / f"{name}.csv")


@pytest.fixture(scope="session")
def from_r():
    """What from_r.R computed."""
    return json.loads((Path(__file__).parent / "from_r.json").read_text())


@pytest.fixture
def memory(dataset):
    return dataset("memory").set_axis(["participant", "time", "error"], axis=1)


@pytest.fixture
def cars(dataset):
    return dataset("mtcars")


@pytest.fixture
def duncan(dataset):
    return dataset("duncan")


@pytest.fixture
def moore(dataset):
    return dataset("moore")


@pytest.fixture
def quine(dataset):
    return dataset("quine")


@pytest.fixture
def chicks(dataset):
    frame = dataset("chicks")
    return frame.assign(Diet="d" + frame.Diet.astype(str))


@pytest.fixture
def births(dataset):
    frame = dataset("birthwt")
    return frame.assign(race=frame.race.map({1: "r1", 2: "r2", 3: "r3"}), visits=frame.ftv.clip(upper=2))


@pytest.fixture(scope="session")
def analyse():
    """The results of a spec, whose sections are given as keywords."""
    return lambda frame, **spec: reportgen.build(spec, pd.DataFrame(frame)).results


@pytest.fixture(scope="session")
def fit(analyse):
    """The result of one model. Keywords are the model's keys, and `spec` holds other sections."""

    def run(frame, formula, spec=None, **keys):
        return analyse(frame, models={"m": {"formula": formula, **keys}}, **spec or {}).models["m"]

    return run


@pytest.fixture(scope="session")
def refused(analyse):
    """The one problem for which a spec is refused."""

    def run(frame, **spec):
        with pytest.raises(InputError) as caught:
            analyse(frame, **spec)
        (problem,) = caught.value.problems
        return problem

    return run


@pytest.fixture(scope="session")
def table():
    """Estimate, SE, lower limit, upper limit and p, as columns with one row a coefficient."""

    def columns(coefficients):
        rows = [(c.estimate, c.se, c.ci.low, c.ci.high, c.test.p) for c in coefficients.values()]
        return pd.DataFrame(rows, columns=["b", "se", "low", "high", "p"], dtype=float)

    return columns


@pytest.fixture(scope="session")
def assert_matches(table):
    """Compares coefficients with a statsmodels fit whose columns are in the same order."""

    def check(coefficients, reference, alpha=0.05):
        expected = pd.concat(
            [reference.params, reference.bse, reference.conf_int(alpha), reference.pvalues], axis=1
        )
        assert table(coefficients).to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-5, abs=0)

    return check
