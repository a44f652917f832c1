import numpy as np
import pandas
import pytest


@pytest.fixture(scope="session")
def trial():
    rng = np.random.default_rng(4)
    n = 120
    frame = pandas.DataFrame(
        {
            "age": rng.normal(40, 10, n).round(),
            "dose": rng.uniform(1, 20, n).round(1),
            "noise": rng.normal(size=n),
            "arm": rng.choice(["control", "drug"], n),
            "site": rng.choice(["north", "south", "west"], n),
        }
    )
    frame["ward"] = np.arange(n) % 30
    drug = frame.arm == "drug"
    frame["score"] = 30 + 0.3 * frame.age + 4 * drug + 0.4 * frame.dose * drug + rng.normal(0, 3, n)
    frame["relapse"] = (rng.random(n) < 1 / (1 + np.exp(2 - 0.2 * frame.dose))).astype(int)
    frame["visits"] = rng.negative_binomial(1, 1 / (1 + np.exp(0.5 + 0.08 * frame.dose)))
    return frame
