from statistics import mean, stdev

import numpy as np
import pytest

X = [47, 54, 48, 31, 51, 56, 23, 30, 39, 62, 44, 20]
Y = [38, 56, 41, 48, 42, 52, 38, 43, 70, 49, 59, 45]
ROWS = [f"P{index},{x},{y}" for index, (x, y) in enumerate(zip(X, Y, strict=True))]


def summary(label, statistic, decimals=2, rows=slice(None)):
    return f"{label},{statistic(X[rows]):.{decimals}f},{statistic(Y[rows]):.{decimals}f}"


def sheet(*rows):
    return "\n".join(["who,x,y", *rows]) + "\n"


FIRST, SECOND = slice(6), slice(6, None)
SHEETS = {
    "Mean, SD, N": [*ROWS, ",,", summary("Mean", mean), summary("SD", stdev), summary("N", len)],
    "M, SD": [*ROWS, summary("M", mean), summary("SD", stdev)],
    "N first": [*ROWS, summary("n", len), summary("M", mean, 1)],
    "whole means": [*ROWS, summary("Average", mean, 0)],
    "Min, Max": [*ROWS, summary("Min", min), summary("Max", max)],
    "Spanish": [*ROWS, summary("Suma", sum)],
    "unlabelled": [*ROWS, summary("", mean, 1), summary("", stdev, 1)],
    "unknown words": [*ROWS, summary("Keskiarvo", mean), summary("Hajonta", stdev)],
    "stale but set apart": [*ROWS, "", "Total,1,2"],
    "by group": [
        *ROWS[FIRST],
        summary("Mean", mean, 2, FIRST),
        *ROWS[SECOND],
        summary("Mean", mean, 2, SECOND),
        summary("Grand mean", mean),
    ],
    "on top": [summary("Mean", mean), summary("SD", stdev), *ROWS],
    "with a note": [*ROWS, summary("Total", sum), "Source: our lab"],
}


@pytest.mark.parametrize("rows", SHEETS.values(), ids=SHEETS)
def test_summaries_are_no_cases(prepared, rows):
    dataset = prepared(sheet(*rows))
    assert (dataset.variables["x"].values.tolist(), dataset.variables["y"].values.tolist()) == (X, Y)
    assert "Skipped row" in dataset.remarks[0]


def test_the_remark_names_the_rows(prepared):
    assert (
        prepared(sheet(*SHEETS["Mean, SD, N"])).remarks[0].startswith("Skipped rows 15, 16 and 17 of d.csv")
    )


@pytest.mark.parametrize("name", ["Suma", "Max", "Min", "M", "SD", ""])
def test_a_case_with_the_name_of_a_statistic_stays(prepared, name):
    dataset = prepared(sheet(*ROWS, f"{name},39,47"))
    assert (dataset.rows, dataset.remarks) == (13, ())


def test_such_a_case_stays_above_a_summary(prepared):
    assert prepared(sheet(*ROWS[:-1], "Suma,20,45", summary("Mean", mean))).rows == 12


@pytest.mark.parametrize(
    ("last", "words"),
    [
        (["Total,400,300"], "d.csv:14: The row 'Total' looks like a summary"),
        (["M,30.1,40.2", "SD,3.3,2.1"], "d.csv:14: The row 'M' looks like a summary"),
        ([summary("Mean", mean), "p,0.03,0.2"], "d.csv:15: This row stands below a summary"),
    ],
)
def test_a_doubtful_row_is_refused(refused, last, words):
    assert words in refused(sheet(*ROWS, *last))


def test_someone_who_ticks_every_midpoint_stays(prepared):
    rows = [",".join([str(answer)] * 30) for answer in (1, 2, 4, 5, 3, 2, 4, 3)]
    names = ",".join(["x", "y", *(f"q{number}" for number in range(28))])
    assert prepared("\n".join([names, *rows[:-1], "", rows[-1]])).rows == 8


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_ordinary_rows_are_never_skipped(prepared, decimals):
    generator = np.random.default_rng(decimals)
    for _ in range(30):
        values = generator.normal(5, 2, (generator.integers(6, 30), 2)).round(decimals)
        rows = [f"{generator.choice(['M', 'F', 'N'])},{x},{y}" for x, y in values]
        assert prepared(sheet("M,5,5", "M,4,6", "N,3,7", "N,6,2", *rows)).rows == len(rows) + 4


def test_the_first_case_below_a_group_s_mean_stays(prepared):
    group = ["M,3,3", "F,1,2", "M,5,4", "F,2,5", "M,4,1", "F,3,4"]
    block = "".join(f"{number},{row}\n" for number, row in enumerate(group)) + "Mean,,3,3.17\n"
    assert prepared("id,sex,x,y\n" + block + block).rows == 12
