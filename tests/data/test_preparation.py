from statistics import correlation, variance

import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

ITEMS = "a,b,c\n1,5,2\n2,3,2\n4,2,5\n5,1,4\n3,,4\n,,1\n"
TRIALS = "who,cond,site,rt\nb,x,n,1\nb,x,n,2\nb,x,,9\na,y,s,\na,x,s,4\na,x,s,\nb,y,n,7\n"


def test_scale_scores_and_reliability(prepared):
    spec = "variables: {s: {scale: {items: [a, b, c], reverse: b, range: [1, 5], score: sum, min_items: 2}}}"
    dataset = prepared(ITEMS, spec)
    assert_allclose(dataset.variables["s"].values, [4, 7, 13, 14, 10.5, nan])
    a, b, c, totals = [1, 2, 4, 5], [1, 3, 4, 5], [2, 2, 5, 4], [4, 7, 13, 14]
    scale = dataset.scales["s"]
    assert (scale.n, list(dataset.variables)) == (4, ["s"])
    assert scale.alpha == pytest.approx(3 / 2 * (1 - sum(map(variance, (a, b, c))) / variance(totals)))
    assert scale.item_rest_correlations["b"] == pytest.approx(correlation(b, [3, 4, 9, 9]))


def test_a_scale_without_variance_has_no_alpha(prepared):
    scale = prepared("a,b\n1,2\n2,1\n", "variables: {s: {scale: {items: [a, b]}}}").scales["s"]
    assert scale.alpha is None


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("items: [a, b], reverse: a", "no 'range'"),
        ("items: [a, b], reverse: c, range: [1, 5]", "not among the items"),
        ("items: [a, b], min_items: 3", "has 2 items"),
        ("items: [a, b], range: [1, 4]", "d.csv:2: 'b' is 5"),
        ("items: [a, A]", "the same column"),
        ("items: [a, s]", "s -> s"),
    ],
)
def test_faulty_scales(refused, keys, words):
    assert words in refused(ITEMS, f"variables: {{s: {{scale: {{{keys}}}}}}}")


def test_computed_variables_in_any_order(prepared):
    dataset = prepared(
        "x,z\n1,0\n3,0\n,0\n", "variables: {high: {compute: twice > 4}, twice: {compute: 2 * x}}"
    )
    assert_array_equal(dataset.variables["high"].values, [0, 1, nan])


def test_cycles_and_long_chains_are_refused(refused):
    assert "a -> b -> a" in refused("x\n1\n", "variables: {a: {compute: b}, b: {compute: a + x}}")
    chain = ", ".join(f"v{index + 1}: {{compute: v{index}}}" for index in range(60))
    assert "limit of 50" in refused("v0\n1\n", f"variables: {{{chain}}}")


def test_exclusions_are_counted_in_order_and_unknown_rows_stay(prepared):
    spec = "variables: {x: {}}\nexclude: [{when: age < 18, reason: young}, {when: x > 1, reason: high}]"
    dataset = prepared("age,x\n12,5\n,1\n30,2\n40,0\n", spec)
    assert [(exclusion.reason, exclusion.n) for exclusion in dataset.exclusions] == [
        ("young", 1),
        ("high", 1),
    ]
    assert (dataset.rows_read, dataset.cases.tolist()) == (4, [2, 4])


def test_z_refers_to_the_rows_that_are_left(prepared):
    spec = """variables: {score: {compute: z(x)}}
exclude: [{when: x > 500, reason: slip}, {when: score > 1, reason: outlier}]"""
    assert_allclose(prepared("x\n1\n2\n3\n20\n1000\n", spec).variables["score"].values, [-1, 0, 1])


def test_faults_on_excluded_rows_do_not_matter(prepared, refused):
    content = "g,x,y\na,1,1\npilot,0,oops\nb,2,3\npilot,99,2\n"
    spec = "variables: {g: {levels: [a, b]}, x: {range: [1, 5]}, y: {}, v: {compute: ln(x)}}\n"
    assert prepared(content, spec + """exclude: [{when: g == "pilot", reason: pilot}]""").rows == 2
    assert "d.csv:3: 'v' needs ln(0)" in refused(content, spec)


def test_an_unreadable_cell_is_not_excluded_as_missing(refused):
    assert "'twenty'" in refused("age\n19\ntwenty\n30\n", "exclude: [{when: missing(age), reason: no age}]")


def test_a_word_among_numbers_can_be_excluded_by_name(prepared):
    spec = """exclude: [{when: 'who in ["test", 3]', reason: trial runs}]"""
    assert prepared("who\n1\ntest\n2\n3\n", spec).cases.tolist() == [1, 3]


def test_excluding_every_row_is_refused(refused):
    assert "No rows are left" in refused("x\n1\n2\n", "exclude: [{when: x > 0, reason: all}]")


@pytest.mark.parametrize(("function", "first"), [("mean", 4), ("median", 2)])
def test_aggregation(prepared, function, first):
    spec = "variables: {who: {label: child}, rt: {}, site: {}, fast: {compute: rt < 5}}"
    dataset = prepared(TRIALS, spec, id="who", aggregate=f"{{by: [who, cond], function: {function}}}")
    assert_array_equal(dataset.variables["rt"].values, [first, nan, 4, 7])
    assert dataset.variables["fast"].values[0] == pytest.approx(2 / 3 if function == "mean" else 1)
    assert dataset.variables["site"].values.tolist() == [0, 1, 1, 0]
    assert (dataset.participants.label, dataset.participants.codes.tolist()) == ("child", [1, 0, 0, 1])
    assert (dataset.aggregated_by, dataset.rows_read, "who" in dataset.variables) == (("cond",), 7, False)


def test_aggregation_does_not_guess(refused):
    assert "d.csv:6: 'cond' differs" in refused(TRIALS, "variables: {cond: {}}", aggregate="{by: who}")
    assert "d.csv:4: 'site' is missing" in refused(TRIALS, "variables: {rt: {}}", aggregate="{by: site}")
    assert "'who' differs" in refused(TRIALS, "variables: {rt: {}}", id="who", aggregate="{by: cond}")


def test_ids_are_labels(prepared):
    content = "who,x,y\n007,1,1\n7,2,2\n98,3,3\n99,4,99\n,5,5\n-9,6,7\n"
    dataset = prepared(content, "models: {m: {formula: y ~ x, cluster: who}}", missing_values="[99, -9]")
    assert dataset.clusters["who"].codes.tolist() == [0, 1, 2, 3, -1, -1]


@pytest.mark.parametrize(
    ("name", "cells", "suspected"),
    [
        ("subj_no", "1 1 2 3", True),
        ("Subject", "S1 S1 S2 S2", True),
        ("ResponseId", "R_a R_b R_a R_c", True),
        ("id", "1 2 3 4", False),
        ("id", "1 2 NA NA", False),
        ("subject", "maths art maths music", False),
        ("student", "0 1 1 0", False),
        ("trial_id", "1 2 1 2", False),
    ],
)
def test_suspected_ids(prepared, name, cells, suspected):
    content = f"{name},x\n" + "".join(f"{cell},1\n" for cell in cells.split())
    assert (prepared(content, "variables: {x: {}}").suspected_ids is not None) == suspected


@pytest.mark.parametrize(("by", "suspected"), [("[pid]", False), ("[pid, cond]", True)])
def test_suspected_ids_after_aggregation(prepared, by, suspected):
    dataset = prepared(TRIALS.replace("who", "pid"), "variables: {rt: {}}", aggregate=f"{{by: {by}}}")
    assert (dataset.suspected_ids is not None) == suspected
