"""Runs a spec, given as keywords, on a DataFrame."""

from pathlib import Path

import pandas as pd
import pytest
from reports import drafted, prose

import reportgen
from reportgen.errors import InputError


def dataset(name):
    return pd.read_csv(Path(__file__).parent / "datasets" / f"{name}.csv")


def results_of(frame, **spec):
    return reportgen.build(spec, pd.DataFrame(frame)).results


def text_of(frame, **spec):
    return prose(drafted(spec, pd.DataFrame(frame)))


def tables_of(frame, **spec):
    return reportgen.build(spec, pd.DataFrame(frame)).printed_tables


def refusal_of(frame, **spec):
    with pytest.raises(InputError) as caught:
        reportgen.build(spec, pd.DataFrame(frame))
    return str(caught.value)
