"""A spec and its templates may come from a pull request."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from programs import require_pango
from studies import MODEL, contents, write_study

import reportgen
from reportgen.errors import InputError, Place

TEXT, PAGE = "text.md", "own/page/report.html.jinja"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "secret.md").write_text("The secret.")
    (tmp_path / "project/own/page").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")


def build(files, report="templates: own"):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    body = f", body: {TEXT}" if TEXT in files else ""
    return reportgen.build(write_study(Path(), f"report: {{{report}{body}}}"))


def refusal(*arguments):
    with pytest.raises(InputError) as caught:
        build(*arguments).to_html()
    (problem,) = caught.value.problems
    return problem


@pytest.fixture
def server():
    """A loopback address, and the list of what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}", asked
        listener.shutdown()


def test_text_includes_its_neighbours_and_overrides_come_first():
    files = {
        TEXT: "{% include 'part.md' %}\n\n{{ sections.sample }}",
        "part.md": "We had {{ sample.n }}.",
        "own/sections/sample.md.jinja": "Our own section.",
    }
    assert "<p>We had 40.</p>\n<p>Our own section.</p>" in build(files).to_html()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{{ smaple.n }}", "Did you mean 'sample'?"),
        ("{% if %}", "cannot be parsed"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{% include 'sections/model.md.jinja' %}", "Did you mean 'sections/models.md.jinja'?"),
        ("{% include 'text.md' %}", "recursion"),
        ("{{ 'a' * 10**9 }}", "this large"),
        ("{{ 9 ** 9999 }}", "this large"),
    ],
)
def test_a_mistake_names_its_line(text, words):
    problem = refusal({TEXT: f"Fine.\n\n{text}"})
    assert problem.place == Place(TEXT, 3)
    assert words in str(problem)


def test_an_override_that_lacks_a_macro_is_bad_input_and_not_a_bug():
    Path("own/sentences").mkdir()
    Path("own/sentences/model.md.jinja").touch()
    with pytest.raises(InputError, match=r"model.md.jinja: The template has no macro"):
        reportgen.build(write_study(Path(), MODEL + "report: {templates: own}")).to_html()


@pytest.mark.parametrize("file", [TEXT, PAGE])
@pytest.mark.parametrize(
    "reach",
    [
        "''.__class__.__mro__",
        "cycler.__init__.__globals__.os.mkdir('ran')",
        "(cycler | attr('__init__')).__globals__",
        "'{0.__class__.__name__}'.format(1)",
        "self._TemplateReference__context.environment",
        "(sample if sample is defined else page).__dict__",
        "open('ran', 'w')",
    ],
)
def test_a_template_cannot_reach_python(file, reach):
    assert refusal({file: f"{{{{ ({reach}) | string }}}}"}).place == Place(file, 1)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "keys",
    [
        "title: !!python/object/apply:os.mkdir [ran]",
        "models:\n  m: y ~ __import__('os').mkdir('ran')",
        "variables:\n  v:\n    compute: __import__('os').mkdir('ran')",
        "exclude:\n  - when: open('ran', 'w')\n    reason: r",
    ],
)
def test_a_spec_cannot_run_python(keys):
    with pytest.raises(InputError):
        reportgen.build(write_study(Path(), keys))
    assert not Path("ran").exists()


def test_words_in_a_spec_are_not_templates_or_markup():
    words = "{{ 1111 * 3 }} <script>"
    html = reportgen.build(
        write_study(Path(), f"title: '{words}'\nvariables: {{x: {{label: '{words}'}}}}")
    ).to_html()
    assert "{{ 1111 * 3 }} &lt;script&gt;" in html
    assert "3333" not in html and "<script>" not in html


@pytest.mark.parametrize("file", [TEXT, PAGE])
@pytest.mark.parametrize(
    "name", ["../secret.md", "../../secret.md", "{outside}/secret.md", "link.md", "s.csv"]
)
def test_a_template_includes_only_templates_in_its_folders(tmp_path, file, name):
    for link in ("link.md", "own/link.md"):
        Path(link).symlink_to(tmp_path / "secret.md")
    problem = refusal({file: f"{{% include '{name.format(outside=tmp_path)}' %}}"})
    assert "inside the template folders" in problem.cause


@pytest.mark.parametrize(
    "name", ["own/report.md.jinja", "own/sections/sample.md.jinja", "own/page/report.css"]
)
def test_an_override_cannot_be_a_link_to_elsewhere(tmp_path, name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).symlink_to(tmp_path / "secret.md")
    assert "inside the template folders" in refusal({}).cause


@pytest.mark.parametrize("report", ["body: ../secret.md", "templates: ..", "body: link.md", "templates: up"])
def test_text_and_templates_lie_in_the_project(tmp_path, report):
    Path("link.md").symlink_to(tmp_path / "secret.md")
    Path("up").symlink_to(tmp_path)
    assert "outside the project" in refusal({}, report).cause


def test_the_project_is_the_git_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    assert "The secret." in build({}, "body: ../secret.md").to_html()


def test_a_link_that_leads_to_itself():
    Path("loop.md").symlink_to("loop.md")
    assert "no Markdown file" in refusal({}, "body: loop.md").cause


@pytest.mark.parametrize(
    "keys",
    [
        "data: {url}/d.csv",
        "data: s.csv\nreport:\n  style: {url}/s.yaml",
        "data: s.csv\nreport:\n  body: {url}/t.md",
    ],
)
def test_a_spec_fetches_nothing(server, keys):
    url, asked = server
    write_study(Path()).write_text(keys.format(url=url))
    with pytest.raises(InputError):
        reportgen.build("s.yaml")
    assert asked == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (TEXT, "![a](URL/a.png)"),
        (TEXT, "{% include 'URL/a.md' %}"),
        (PAGE, "<img src='URL/a.png'>"),
        (PAGE, "<link rel=attachment href='FILE'>"),
        ("own/page/print.css", "body { background: url(URL/a.png) }"),
    ],
)
def test_a_template_fetches_nothing(server, tmp_path, file, text):
    require_pango()
    url, asked = server
    report = build({file: text.replace("URL", url).replace("FILE", (tmp_path / "secret.md").as_uri())})
    with pytest.raises(InputError):
        report.save("out", "pdf")
    assert asked == []
    assert not Path("out").exists()


def test_no_name_in_a_spec_leads_outside_the_output_folder(tmp_path):
    keys = "title: ../../a\nmodels: {m: {formula: y ~ x, label: ../../../b}}\nvariables: {x: {label: ../../../c}}"
    spec = write_study(Path(), keys)
    before = contents(tmp_path)
    reportgen.build(spec).save("out", "tex")
    assert {
        name: it for name, it in contents(tmp_path).items() if not name.startswith("project/out/")
    } == before
    with pytest.raises(InputError, match="letters, digits and underscores"):
        reportgen.build(write_study(Path(), "models: {../../m: y ~ x}"))
