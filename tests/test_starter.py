import json
import re

import pandas as pd
import pyreadstat
import pytest
from studies import load_study, run

from reportgen.cli.starter import write_starter
from reportgen.data.prepare import prepare
from reportgen.errors import InputError

SURVEY = '''ResponseId,Name,contact,when,Time (s),no,a: #b,2nd,in,group,story,stray,either,twin,twin,empty
R_1,Ada,ada@example.org,2024-01-05,1,1,1,1,1,"null",I lost my keys,1,"1,286",1,1,
R_2,Ada,ada@example.org,2024-01-05,2,2,2,2,2,"it's: ""x""",We moved house,oops,"2,286",1,1,
R_3,Bob,bob@example.org,2024-01-06,3,3,3,3,3,Null,Nothing much,3,"3,286",1,1,
R_4,Bob,bob@example.org,2024-01-06,5,4,4,4,7,"it's: ""x""",Rain again,4,"4,286",1,1,
'''


@pytest.fixture
def survey(tmp_path):
    (tmp_path / "my # survey.csv").write_text(SURVEY)
    return tmp_path / "my # survey.csv"


def test_the_spec_builds_unedited(survey):
    spec = write_starter(survey)
    variables = prepare(load_study(spec)).variables
    assert spec == survey.with_suffix(".yaml")
    assert list(variables) == ["time", "no", "a_b", "v_2nd", "in_2", "group"]
    assert (variables["time"].label, variables["time"].unit) == ("Time", "s")
    assert variables["group"].values.tolist() == [1, 0, 1, 0]


def test_what_is_left_out_is_explained_and_does_not_leak(survey):
    text = write_starter(survey).read_text(encoding="utf-8")
    assert not re.search("R_1|Ada|example.org|2024|keys|oops", text)
    for name in ("ResponseId", "Name", "contact", "when", "story", "stray", "either", "twin", "empty"):
        assert f"#   {name}: it" in text


def test_the_examples_work_once_uncommented(survey):
    spec = write_starter(survey)
    start, examples = spec.read_text(encoding="utf-8").split("# exclude:")
    spec.write_text(start + "exclude:" + examples.replace("\n# ", "\n"), encoding="utf-8")
    study = load_study(spec)
    assert str(study.spec.models["main"].formulas[0]) == "in_2 ~ time + group"
    assert prepare(study).rows == 4


def test_the_schema_is_wired_up_and_nothing_is_overwritten(survey):
    spec, schema = write_starter(survey), survey.with_name("reportgen.schema.json")
    assert spec.read_text(encoding="utf-8").startswith(f"# yaml-language-server: $schema={schema.name}\n")
    assert "variables" in json.loads(schema.read_bytes())["properties"]
    for path in (spec, schema):
        path.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        write_starter(survey)
    write_starter(survey.rename(survey.with_name("other.csv")))
    assert spec.read_text() == schema.read_text() == "mine"


def test_the_largest_sheet_is_chosen_and_stated(tmp_path):
    with pd.ExcelWriter(tmp_path / "d.xlsx") as writer:
        pd.DataFrame({"x": [1]}).to_excel(writer, sheet_name="pilot")
        pd.DataFrame({"x": [1, 2, 3]}).to_excel(writer, sheet_name="2024")
    spec = write_starter(tmp_path / "d.xlsx")
    assert "Several sheets" in spec.read_text(encoding="utf-8")
    assert prepare(load_study(spec)).rows == 3


def test_value_labels_become_levels_and_stay_distinct(tmp_path):
    labels = {"g": {1: "low", 2: "high", 3: "high"}}
    pyreadstat.write_sav(pd.DataFrame({"g": [3.0, 1, 2]}), tmp_path / "d.sav", variable_value_labels=labels)
    levels = prepare(load_study(write_starter(tmp_path / "d.sav"))).variables["g"].levels
    assert [level.label for level in levels] == ["low", "high (2)", "high (3)"]


@pytest.mark.parametrize(
    ("content", "words"), [("", "empty"), ("a,b\n", "no rows"), ("1,2\n3,4\n", "not names")]
)
def test_a_file_without_a_table_writes_nothing(tmp_path, content, words):
    (tmp_path / "d.csv").write_text(content)
    with pytest.raises(InputError, match=words):
        write_starter(tmp_path / "d.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["d.csv"]


def started(tmp_path, content):
    (tmp_path / "d.csv").write_text(content)
    return prepare(load_study(write_starter(tmp_path / "d.csv"))).variables


def test_only_a_known_scale_passes_for_an_order(tmp_path):
    q, size = started(tmp_path, "q,size\n" + "Agree,small\nDisagree,large\nNeutral,medium\n" * 2).values()
    assert [level.key for level in q.levels] == ["Disagree", "Neutral", "Agree"]
    assert (q.ordered, size.ordered) == (True, False)


def test_the_item_of_a_grid_is_no_unit(tmp_path):
    variables = started(tmp_path, "How often do you drink? [tea],Liking [milk],Mass [kg]\n1,2,3\n2,1,5\n")
    assert [(v.id, v.label, v.unit) for v in variables.values()] == [
        ("how_often_do_tea", "How often do you drink? [tea]", None),
        ("liking_milk", "Liking [milk]", None),
        ("mass", "Mass", "kg"),
    ]


def test_a_code_for_no_answer_is_declared(tmp_path):
    assert pd.isna(started(tmp_path, "q\n-9\n1\n2\n3\n4\n5\n")["q"].values).tolist() == [True] + [False] * 5


@pytest.mark.parametrize(("names", "rows"), [(["*.csv"], 9), (["P1.csv", "P3.csv"], 6)])
def test_several_files_are_stacked(tmp_path, names, rows):
    (folder := tmp_path / "pp").mkdir()
    for number in (1, 2, 3):
        (folder / f"P{number}.csv").write_text(f"trial,score\n1,{number}\n2,5\n3,4\n")
    run("init", *(folder / name for name in names))
    assert prepare(load_study(folder / "pp.yaml")).rows == rows


def test_a_missing_file_is_not_blamed_on_a_spec(tmp_path):
    with pytest.raises(InputError, match="There is no file") as caught:
        write_starter(tmp_path / "gone.csv")
    assert "relative to the spec" not in str(caught.value)


def test_items_with_the_same_answers_are_offered_as_a_scale(tmp_path):
    answers = ["Disagree", "Neutral", "Agree", "Agree", "Neutral", "Disagree"]
    items = {f"How true is this? [I {verb} easily.]": answers for verb in ("panic", "cry", "tire")}
    pd.DataFrame(items | {"How old are you?": range(20, 26)}).to_csv(tmp_path / "s.csv", index=False)
    spec = write_starter(tmp_path / "s.csv")
    start, examples = spec.read_text(encoding="utf-8").split("choose its variables.")
    spec.write_text(start + examples.replace("\n# ", "\n"), encoding="utf-8")
    study = load_study(spec)
    assert str(study.spec.models["main"].formulas[0]) == "scale_score ~ how_old_are_you"
    assert prepare(study).scales["scale_score"].items == ("i_panic_easily", "i_cry_easily", "i_tire_easily")
