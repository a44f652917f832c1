import json
import re
from functools import reduce
from pathlib import Path

import pytest
from studies import MODEL, ROOT, rows, run, write_study

from reportgen.output.drift import find_drift

SLOPE = "models.m.coefficients.x"
GONE = object()


@pytest.fixture(autouse=True)
def stored(outside_ci):
    run("build", write_study(Path(), count=12), "--format", "json")
    return Path("reports/s/results.json").rename("stored.json")


def verify(changes=None):
    """Changes stored values by their path, each to a value or by a function, then verifies."""
    results = json.loads(Path("stored.json").read_bytes())
    for path, change in (changes or {}).items():
        *parents, key = (int(part) if part.isdigit() else part for part in path.split("."))
        owner = reduce(lambda node, part: node[part], parents, results)
        owner[key] = change(owner[key]) if callable(change) else change
        if change is GONE:
            del owner[key]
    Path("changed.json").write_text(json.dumps(results))
    return run("verify", "s.yaml", "--against", "changed.json")


def flags(out):
    cells = (re.split(r"\s{2,}", line) for line in out.splitlines()[1:])
    return [(row[0], "".join(row[3:])) for row in cells]


def test_noise_and_what_is_not_a_result_pass():
    changes = {
        f"{SLOPE}.estimate": lambda value: value * (1 + 1e-8),
        "software.numpy": "0.1",
        "notices.0.message": "Older words.",
    }
    assert verify(changes) == (0, "s.yaml: the results match changed.json\n", "")


def test_moves_are_flagged_and_the_gravest_come_first():
    code, out, err = verify(
        {
            "models.m.n": 13,
            f"{SLOPE}.estimate": lambda value: -value,
            f"{SLOPE}.se": lambda value: value * (1 + 1e-5),
            f"{SLOPE}.test.p": 0.2,
        }
    )
    assert (code, "4 results differ" in err) == (1, True)
    assert flags(out) == [
        (f"{SLOPE}.test.p", "significance, printed"),
        (f"{SLOPE}.estimate", "sign, printed"),
        ("models.m.n", "printed"),
        (f"{SLOPE}.se", ""),
    ]


def test_the_tolerance_follows_the_units():
    Path("s.yaml").write_text("data: s.csv\nvariables: {t: {compute: y * 1e-15}}\nmodels: {m: t ~ x}")
    run("build", "s.yaml", "--format", "json")
    Path("reports/s/results.json").replace("stored.json")
    assert verify({f"{SLOPE}.estimate": lambda value: value * 1.01}).code == 1


def test_changed_data_move_results_but_saving_them_again_does_not():
    Path("s.csv").write_text(rows(12).replace(",", ";"))
    code, out, _ = verify()
    assert (code, "checksum has changed" in out) == (0, True)
    Path("s.csv").write_text(rows(13))
    assert verify().code == 1


def test_fields_that_a_later_release_added_are_named_but_pass():
    code, out, _ = verify({f"{SLOPE}.beta": GONE, "models.m.diagnostics": GONE})
    assert (code, "lacks these fields: beta, diagnostics." in out) == (0, True)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("models.m", GONE),
        (SLOPE, GONE),
        ("models.other", {}),
        ("models.m.retired", 1),
        ("notices", []),
        (f"{SLOPE}.estimate", "text"),
        (f"{SLOPE}.estimate", float("nan")),
        pytest.param(f"{SLOPE}.estimate", 10**400, id="huge"),
        (f"{SLOPE}.estimate", 1e308),
        (f"{SLOPE}.test.p", -5),
        (f"{SLOPE}.ci", [1]),
    ],
)
def test_an_entry_that_came_went_or_was_damaged_is_drift(path, value):
    code, out, _ = verify({path: value})
    assert (code, path in out) == (1, True)


def test_results_stored_by_the_first_release_still_open_and_lose_no_field():
    folder = ROOT / "tests" / "cli" / "first_release"
    code, out, err = run("verify", folder / "memory.yaml", "--against", folder / "results.json")
    assert code in (0, 1), err
    assert not re.search(
        r"^(data|descriptives)\.|coefficients\.\S*estimate|^models\..* absent +printed", out, re.M
    )


def test_nested_studies_and_unknown_kinds_are_compared_by_shape(stored):
    def paper(software, message, p, **more):
        study = json.loads(stored.read_bytes()) | {"software": software, "confidence": 0.99}
        study["notices"][0]["message"] = message
        study["novel"] = {"a": {"n": 3, "test": {"name": "t", "value": 2.0, "df": [7.5], "p": p}} | more}
        return {"version": 1, "studies": {"Study 1": study}}

    drift = find_drift(paper("old", "Old.", 0.009), paper("new", "New.", 0.011, d=0.5), 2)
    assert [(move.path, move.flags) for move in drift.moves] == [
        ("studies.Study 1.novel.a.test.p", ("significance", "printed"))
    ]
    assert drift.newer_fields == ["d"]


def test_a_model_named_like_a_field_is_still_compared():
    write_study(Path(), MODEL + "  fit: y ~ x", count=12)
    assert ("models.fit", "printed") in flags(verify().out)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "cannot be read"),
        ("{\n<<<<<<< HEAD", "other.json:2: This is not valid JSON"),
        ("[]", "not a results file"),
        ('{"version": 1, "data": {}}', "not a whole results file"),
        ('{"version": 2}', "Upgrade reportgen"),
    ],
)
def test_a_file_that_holds_no_results_is_bad_input(text, words):
    if text:
        Path("other.json").write_text(text)
    code, _, err = run("verify", "s.yaml", "--against", "other.json")
    assert (code, words in err) == (2, True)
