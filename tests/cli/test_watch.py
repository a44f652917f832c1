import json
import re
import signal
import subprocess
import threading
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from studies import REPORTGEN, rows, run, write_study

from reportgen.cli.outcome import attempt
from reportgen.cli.preview import Preview
from reportgen.cli.watch import _Watcher


def get(port, path, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def save(name, text):
    """In one step, so that each edit is one rebuild."""
    Path("saving").write_text(text)
    Path("saving").replace(name)


@pytest.fixture
def watching():
    write_study(Path(), "report: {body: text.md}")
    save("text.md", "First {{ sample.n }}.")
    command = [*REPORTGEN, "watch", "s.yaml", "--format", "html"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # ignored in background jobs
    ) as process:
        deadline = threading.Timer(120, process.kill)
        deadline.start()
        yield process
        deadline.cancel()
        process.kill()


def test_it_rebuilds_on_each_kind_of_change_and_survives_errors(watching):
    port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", watching.stdout.readline())[1])

    def rebuilt():
        next(line for line in watching.stdout if line.startswith(("watching", "waiting")))
        text = re.search("<p>(.*)</p>", get(port, "/report")[1])[1]
        assert text in Path("reports/s/report.html").read_text(encoding="utf-8")
        return text, json.loads(get(port, "/state")[1])["error"].partition(" ")[0]

    assert rebuilt() == ("First 40.", "")
    save("s.csv", rows(30))
    assert rebuilt() == ("First 30.", "")
    save("text.md", "Second {{ sample.m }}.")
    assert rebuilt() == ("First 30.", "text.md:1:")
    save("text.md", "Third {{ sample.n }}.")
    assert rebuilt() == ("Third 30.", "")
    save("s.yaml", "data: [")
    assert rebuilt() == ("Third 30.", "s.yaml:1:")
    save("s.yaml", "data: later.csv\nreport: {body: text.md}")
    assert rebuilt() == ("Third 30.", "s.yaml:1:")
    save("later.csv", rows(25))
    assert rebuilt() == ("Third 25.", "")
    watching.send_signal(signal.SIGINT)
    assert watching.wait() == 0


def test_a_report_inside_the_template_folder_sets_off_no_rebuild():
    Path("reports").mkdir()
    with Preview(0) as preview:
        watcher = _Watcher(write_study(Path(), "report: {templates: .}"), Path("reports"), ["md"], preview)
        assert attempt(watcher.spec, watcher.rebuild).code == 0
        assert not watcher.changed()


def test_a_new_file_that_matches_the_pattern_sets_off_a_rebuild():
    Path("s.yaml").write_text("data: {path: ['parts/*.csv']}")
    Path("parts").mkdir()
    with Preview(0) as preview:
        watcher = _Watcher(Path("s.yaml"), Path("reports"), ["json"], preview)
        assert attempt(watcher.spec, watcher.rebuild).code == 2
        for name in "ab":
            assert not watcher.changed()
            Path(f"parts/{name}.csv").write_text(rows())
            assert watcher.changed()
            assert attempt(watcher.spec, watcher.rebuild).code == 0
    assert json.loads(Path("reports/s/results.json").read_bytes())["data"]["rows_read"] == 80


def test_the_preview_serves_only_the_report_and_only_to_this_machine():
    write_study(Path())
    with Preview(0) as preview:
        preview.show(b"the report")
        address, port = preview.socket.getsockname()
        assert address == "127.0.0.1"
        assert get(port, "/report?1") == (200, "the report")
        assert "<iframe" in get(port, "/")[1]
        assert [get(port, path)[0] for path in ("/s.csv", "/../s.csv")] == [404, 404]
        assert get(port, "/report", Host="elsewhere.invalid")[0] == 403


def test_a_port_in_use():
    with Preview(0) as other:
        code, _, err = run("watch", write_study(Path()), "--port", other.server_port)
    assert (code, "Choose another with --port" in err) == (3, True)
