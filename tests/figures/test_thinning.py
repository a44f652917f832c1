import subprocess
import sys

import numpy as np
import pytest

from reportgen.figures.thinning import visible_rows


def test_small_data_are_kept_whole() -> None:
    assert visible_rows(np.zeros(5), np.zeros(5), most=5).tolist() == [0, 1, 2, 3, 4]


def test_outliers_and_isolated_points_are_kept() -> None:
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    x[::2] += 30
    lone = [17, 99_001, 150_003]
    x[lone], y[lone] = [15, 50, 10], [0, 1, -12]
    rows = visible_rows(x, y)
    assert set(lone) <= set(rows.tolist())
    assert 3900 < len(rows) <= 4004
    assert (np.diff(rows) > 0).all()


def test_density_survives_data_sorted_in_blocks() -> None:
    group = np.tile([0.0, 0, 0, 1], 100_000)
    assert group[visible_rows(group, np.ones_like(group))].mean() == pytest.approx(0.25, abs=0.02)


def test_rows_that_cannot_be_drawn_are_left_out() -> None:
    x = np.arange(1000.0)
    x[[3, 5]] = np.nan, np.inf
    assert np.isfinite(x[visible_rows(x, x, most=100)]).all()
    assert len(visible_rows(x * np.nan, x, most=100)) == 0


def test_describing_a_plot_does_not_load_matplotlib() -> None:
    script = (
        "import sys, reportgen.figures.plot, reportgen.figures.thinning; print('matplotlib' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
