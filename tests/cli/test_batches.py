import io
import os
import queue
import re
from contextlib import redirect_stderr
from pathlib import Path

import pytest
from studies import MODEL, contents, run, write_study

from reportgen import cli
from reportgen.cli import progress


def test_one_bad_spec_stops_no_other_and_the_worst_code_wins():
    specs = [
        write_study(Path(), MODEL, "small", count=12),
        write_study(Path(), "titel: a", "bad"),
        write_study(Path(), f"title: <b>A & B</b>\n{MODEL}report: {{formats: html}}", "a b#1"),
    ]
    specs[0].write_text(specs[0].read_text() + "report: {formats: json}")
    code, out, err = run("build", *specs, "--strict")
    assert code == 2
    assert err.index("small.yaml: --strict") < err.index("bad.yaml:2: Unknown key")
    assert out.endswith("2 of 3 reports built\n")

    index = Path("reports/index.html").read_text()
    links = ["small/results.json", "a%20b%231/report.html", "a%20b%231/results.json"]
    assert re.findall(r'href="(.*?)"', index) == links
    assert re.findall("<h2>(.*?)</h2>", index) == ["small", "bad", "&lt;b&gt;A &amp; B&lt;/b&gt;"]
    assert re.findall(r"<p>(\w[^.:]*)", index) == ["Notices", "Not built", "No notices"]

    run("build", specs[0], "--out", "alone")
    assert Path("alone/small/results.json").read_bytes() == Path("reports/small/results.json").read_bytes()


def test_a_spec_whose_process_dies_stops_no_other(tmp_path, monkeypatch):
    hook = "lambda event, arguments: event == 'open' and str(arguments[0]) == 'fatal.yaml' and os._exit(9)"
    Path("sitecustomize.py").write_text(f"import os, sys\nsys.addaudithook({hook})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    code, out, err = run("build", write_study(Path(), name="fatal"), write_study(Path()), "--format", "json")
    assert (code, "fatal.yaml: Its process was killed" in err) == (3, True)
    assert out.endswith("1 of 2 reports built\n")


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("b/s.yaml", "would both write to"),
        ("S.yml", "would both write to"),
        ("...yaml", "cannot name a report's folder"),
        ("index.html.yaml", "cannot name a report's folder"),
    ],
)
def test_unusable_folders_are_refused_before_work_starts(other, words):
    code, _, err = run("build", write_study(Path()), other)
    assert (code, words in err) == (2, True)
    assert not Path("reports").exists()


def test_a_long_bootstrap_prints_plain_lines_off_a_terminal(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    spec = write_study(Path(), "models: {m: {formula: y ~ x, bootstrap: 1000}}")
    lines = run("build", spec, "--format", "json").err.splitlines()
    assert any(re.fullmatch(r"s: bootstrap of .*: [\d,]+ of 1,000", line) for line in lines)


def test_a_log_is_told_only_of_a_stage_that_lasts(monkeypatch):
    said = queue.SimpleQueue()
    monkeypatch.setattr(progress, "say", lambda line, stream: said.put(line))
    with progress.shown_progress() as shown:
        shown.stage("quick")
        monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
        shown.stage("slow")
        assert said.get(timeout=60) == "slow"
    assert said.empty()


class Screen(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_bar(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with redirect_stderr(Screen()) as screen, progress.shown_progress() as shown:
        shown.count("[specs]", 1, 3)
    assert re.search(r"\[specs\].*1/3", screen.getvalue())


@pytest.mark.parametrize(
    ("command", "stage"),
    [
        ("build s.yaml --format json", "s: writing the report"),
        ("validate s.yaml", "s: reading and analysing"),
    ],
)
def test_a_terminal_is_told_the_stage(monkeypatch, command, stage):
    monkeypatch.setenv("TERM", "xterm")
    write_study(Path())
    with redirect_stderr(Screen()) as screen:
        assert cli.run(command.split()) == 0
    assert stage in screen.getvalue()


def test_patterns_are_expanded_and_names_that_look_like_one_are_not():
    for name in ("b", "a", "[a]"):
        write_study(Path("x")).rename(f"x/{name}.yaml")
    assert run("validate", "x/?.yaml", "**/a.yaml").out.split() == [
        "x/a.yaml:",
        "valid",
        "x/b.yaml:",
        "valid",
    ]
    assert run("validate", "x/[a].yaml").out == "x/[a].yaml: valid\n"
    code, _, err = run("build", "y/*.yaml")
    assert (code, "No file matches 'y/*.yaml'" in err) == (2, True)


def test_a_later_spec_with_the_same_name_does_not_replace_the_report():
    first, second = write_study(Path("e1")), write_study(Path("e2"), count=30)
    assert run("build", first, "--format", "json").code == 0
    report = contents(Path("reports"))
    code, _, err = run("build", second, "--format", "json")
    assert (code, str(first) in err, "--out" in err) == (2, True, True)
    assert contents(Path("reports")) == report
    assert run("build", first.resolve(), "--format", "json").code == 0
    Path("e1").rename("moved")
    assert run("build", "moved/s.yaml", "--format", "json").code == 0
