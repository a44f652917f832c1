import gzip
import hashlib
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_array_equal

SAVED = {
    "clean": "x,y\n1,6.5\n2,-3.25\n3,2\n",
    "no last newline": "x,y\n1,6.5\n2,-3.25\n3,2",
    "old Mac": "x,y\r1,6.5\r2,-3.25\r3,2\r",
    "European Excel": "\ufeffx;y\r\n1;6,5\r\n2;-3,25\r\n3;2\r\n",
    "quoted decimal commas": 'x,y\n1,"6,5"\n2,"-3,25"\n3,2\n',
    "announced delimiter": "sep=|\nx|y\n1|6.5\n2|-3.25\n3|2\n",
    "UTF-16 tabs": "x\ty\n1\t6.5\n2\t-3.25\n3\t2\n".encode("utf-16"),
    "Windows-1252": "x,y,Größe\n1,6.5,é\n2,-3.25,\n3,2,\n".encode("cp1252"),
    "spaces and case": " X , Y\u00a0\n 1 , 6.5\u00a0\n2, −3.25\n3,2 \n",
    "titles": "Study,,\nSpring term,,\n,,\nx,y,z\n1,6.5,\n,,\n2,-3.25,\n\n3,2,\n,,\n",
    "titles with commas": "Study, spring\nLab, north\nx;y\n1;6,5\n2;-3,25\n3;2\n",
    "settings above": "Study,Memory\nYear,2024\n\nx,y\n1,6.5\n2,-3.25\n3,2\n",
    "grouped header": "Before,,After\nx,z,y\n1,0,6.5\n2,0,-3.25\n3,0,2\n",
    "trailing commas": "x,y\n1,6.5,\n2,-3.25,\n3,2,\n",
    "short rows": "x,y,note\n1,6.5\n2,-3.25,late\n3,2\n",
    "units row": "x,y\n(s),cm\n1,6.5\n2,-3.25\n3,2\n",
    "total": "who,x,y\na,1,6.5\nb,2,-3.25\nc,3,2\nTotal,6,5.25\n",
    "mean and note": "id,x,y\n1,1,6.5\n2,2,-3.25\n3,3,2\nMean,2,1.75\nSD,1,4.88\nSource: our lab\n",
    "write.csv": '"","x","y"\n"1",1,6.5\n"2",2,-3.25\n"3",3,2\n',
    "write.table": '"x" "y"\n"a" 1 6.5\n"b" 2 -3.25\n"c" 3 2\n',
    "write.table with tabs": "x\ty\n1\t1\t6.5\n2\t2\t-3.25\n3\t3\t2\n",
    "quoted newline": 'x,note,y\n1,"a\n\nb, ""c""",6.5\n2,5" tall,-3.25\n3,"so" it is,2\n',
    "trouble elsewhere": 'x,z,z,y\n1,"1,286",a;b,6.5\n2,#REF!,c;d,-3.25\n3,\0,e;f,2\n',
    "Qualtrics": 'x,y\n"How\nlong?",Why?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n1,6.5\n2,-3.25\n3,2\n',
    "dashes for units": "who,x,y\n,-,-\na,1,6.5\nb,2,-3.25\nc,3,2\n",
    "SurveyMonkey": "Respondent ID,x,Rate these,\n,Response,z,y\n11,1,0,6.5\n12,2,0,-3.25\n13,3,0,2\n",
    "merged headings": "x,Scores,\n,z,y\n1,0,6.5\n2,0,-3.25\n3,0,2\n",
    "labels below the names": "x,y\nTime shown,Position error\n1,6.5\n2,-3.25\n3,2\n",
    "pasted together": "x,y\n1,6.5\nx,y\n2,-3.25\n3,2\n",
    "quoted semicolons": '"x","a;b","y"\n"1","c;","6.5"\n"2","d;\ne","-3.25"\n"3","f;","2"\n',
    "compressed": gzip.compress(b"x,y\n1,6.5\n2,-3.25\n3,2\n", mtime=0),
    "old Qualtrics": "V1,x,y\nResponseID,How long?,Why?\nR_a,1,6.5\nR_b,2,-3.25\nR_c,3,2\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_saved_reads_like_the_clean_one(prepared, content):
    dataset = prepared(content)
    assert dataset.variables["x"].values.tolist() == [1, 2, 3]
    assert dataset.variables["y"].values.tolist() == [6.5, -3.25, 2]


@pytest.mark.parametrize(
    ("content", "keys", "words"),
    [
        ("", {}, "is empty"),
        ("x,y\n", {}, "no rows"),
        ("x,y\n1,2\n2,6,5\n3,4\n", {}, "d.csv:3: This row has 3 cells"),
        ("x,y\n1,6,5\n2,3,5\n", {}, "d.csv:2: This row has 3 cells"),
        ("x,y,note\n1,2,\n2,6,5,\n3,4,\n", {}, "d.csv:3: This row has 4 cells"),
        ('x,y,z\n1,2,"open\n2,3,a\n3,4,"b"\n', {}, "d.csv:2: A quotation mark"),
        ("x,y,y\n1,2,3\n", {}, "column: y#2"),
        ("x,y\n(s),absent\n1,2\n2,3\n", {}, "d.csv:2: 'absent' in 'y' is not a number"),
        ("x,y\n1,2\n", {"sheet": "one"}, "'data.sheet' does not apply"),
        ("x,y\n1,2\n", {"header_row": 9}, "Row 9"),
        ("x,y\n1,2\n", {"delimiter": "ab"}, "no delimiter"),
        ("x,y\n1,2\n", {"encoding": "rot13"}, "cannot be read as 'rot13'"),
    ],
)
def test_a_doubtful_file_is_refused(refused, content, keys, words):
    assert words in refused(content, **keys)


def test_a_last_case_is_not_taken_for_a_footer(prepared):
    assert prepared("kind,x,y\ntotal,1,2\npartial,2,5\ntotal,3,3\n").rows == 3
    assert prepared("x,y\n-2,1\n-1,4\n1,3\n2,8\n5,9\n1,7\n").rows == 6


def test_overrides(prepared):
    content = "a:b\nx:y:ж\n1:1,286:0\n".encode("cp1251")
    dataset = prepared(content, header_row=2, delimiter='":"', decimal='","', encoding="cp1251")
    assert dataset.variables["y"].values.tolist() == [1.286]
    assert dataset.sha256 == hashlib.sha256(content).hexdigest()
    assert (dataset.reading["header_row"], dataset.reading["delimiter"]) == (2, ":")


def test_one_of_two_columns_of_a_name(prepared):
    assert prepared("y,y\n1,2\n", "variables: {v: {column: y#2}}").variables["v"].values.tolist() == [2]


def test_decomposed_accents(prepared):
    content = unicodedata.normalize("NFD", "durée\ncafé\n") + "café\n"
    assert [level.key for level in prepared(content, "variables: {durée: {}}").variables["durée"].levels] == [
        "café"
    ]


def test_lines_count_blank_rows_and_quoted_newlines(refused):
    assert "d.csv:6: " in refused('Title\nx,y,z\n1,2,"a\nb"\n\n3,4x,c\n')


def test_a_missing_file_gets_a_suggestion(refused, tmp_path):
    (tmp_path / "scores.csv").touch()
    assert "Did you mean 'scores.csv'?" in refused(tmp_path / "score.csv")


def long_file(row_900: str, end: str = "") -> str:
    rows = [f"{index},{index}.5,z" for index in range(1000)]
    rows[900] = row_900
    return "\n".join(["x,y,z", *rows]) + "\n" + end


@pytest.mark.parametrize("end", ["", ",,\n", ",,", "Total,1,\n"])
@pytest.mark.parametrize(
    "row", ["900,,z", "900,NA,z", "900,-,z", "900", '900,,"z"', '"900","",z', '900,,"a,b"']
)
def test_an_odd_row_in_a_long_file(prepared, row, end):
    dataset = prepared(long_file(row, end))
    assert_array_equal(
        dataset.variables["y"].values, np.where(np.arange(1000) == 900, np.nan, np.arange(1000) + 0.5)
    )


@pytest.mark.parametrize(
    "row", ["900,9,5,z", '"900,9",z', '900,9""5,z', "900,inf,z", "900,True,z", "900,1e999,z", "900,1_000,z"]
)
def test_a_fault_deep_in_a_long_file_names_its_line(refused, row):
    assert "d.csv:902:" in refused(long_file(row))


def test_numbers_keep_their_digits(prepared):
    cells = ["0.00000000001234567891234", "-6.860120914", "1234567.891234567"]
    values = prepared("y\n" + "\n".join(cells), "variables: {y: {}}").variables["y"].values
    assert values.tolist() == pytest.approx(list(map(float, cells)), rel=1e-15, abs=0)


@pytest.mark.parametrize("word", ["k€", "ação", "µg", "Größe", "°C"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_text_survives_its_encoding(prepared, word, encoding):
    dataset = prepared(f"g\n{word}\n".encode(encoding), "variables: {g: {}}")
    assert dataset.variables["g"].levels[0].key == word
    assert bool(dataset.remarks) == (encoding == "cp1252")


def test_an_assumed_encoding_is_shown_only_where_it_matters(prepared):
    content = "g,y\nмуж,1\nжен,2\n".encode("cp1251")
    (remark,) = prepared(content, "variables: {g: {}}").remarks
    assert "'ìóæ'" in remark and "data.encoding" in remark
    assert prepared(content, "variables: {y: {}}").remarks == ()
    assert prepared(content, "variables: {g: {}}", encoding="cp1251").remarks == ()


@pytest.mark.parametrize(
    "content",
    [
        "Secret,London,34\nBob,Paris,29\n",
        "secret@example.org,a\nbob@example.org,b\n",
        "Secret,female\nBob,male\nEve,female\n",
        "TOKEN=secret\nOTHER=thing\n",
    ],
)
def test_a_first_row_that_may_be_data_is_not_shown(refused, content):
    message = refused(content)
    assert "There is no column 'y'" in message and "secret" not in message.lower()


def test_a_compressed_file_that_is_damaged_or_too_large(refused, monkeypatch):
    packed = gzip.compress(b"x,y\n" + b"1,2\n" * 1000)
    assert "damaged" in refused(packed[:-10])
    monkeypatch.setattr("reportgen.limits.UNPACKED_BYTES", 1000)
    assert "limit of 1,000" in refused(packed)
