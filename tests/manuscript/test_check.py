"""`reportgen check` on whole files."""

import random
import re
from dataclasses import replace
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reports import EXAMPLES, example
from studies import ROOT, run

from reportgen.analyses.serialise import as_plain
from reportgen.manuscript.claims import find_quotations
from reportgen.manuscript.findings import collect_findings
from reportgen.manuscript.matching import judge
from reportgen.manuscript.paragraphs import read_manuscript

# For these data r(4) = -.83, p = .039, 95% CI [-.98, -.07].
SPEC = ROOT / "examples" / "memory" / "memory.yaml"
# Found without the product's own parser, so that a statistic which it overlooks counts as missed.
DECIMAL = r"-?[\d,]*\.\d+"
CHANGEABLE = re.compile(
    rf"(?:\b(?:[tFrzpd]|b\d?|OR|IRR|Δ?R2|χ2)(?:\((\d+)(?:, (\d+))?[^)]*\))? = ({DECIMAL})"
    rf"|CI \[({DECIMAL})%?, ({DECIMAL})%?\])"
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def verdicts(paragraphs, findings):
    return judge([each for paragraph in paragraphs for each in find_quotations(paragraph)], findings)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """For each example, its findings and its paragraphs in each format."""
    folder, read = tmp_path_factory.mktemp("examples"), {}
    for name in EXAMPLES:
        files, paragraphs = example(name).render(["docx", "md", "tex"]).files, {}
        for suffix in ("docx", "md", "tex"):
            (path := folder / f"{name}.{suffix}").write_bytes(files[f"report.{suffix}"])
            paragraphs[suffix] = read_manuscript(path)
        read[name] = collect_findings(as_plain(example(name).analysis.results), name), paragraphs
    return read


@pytest.mark.parametrize("suffix", ["docx", "md", "tex"])
def test_nothing_is_stale_in_the_examples_own_reports(examples, suffix):
    for name, (findings, paragraphs) in examples.items():
        statuses = [verdict.status for verdict in verdicts(paragraphs[suffix], findings)]
        assert "stale" not in statuses, name
        assert statuses.count("current") > 0.8 * len(statuses), name


def test_single_changed_numbers_are_reported(examples):
    chance, statuses = random.Random(1), []
    for findings, paragraphs in examples.values():
        for paragraph in paragraphs["docx"]:
            text = paragraph.text
            spans = [match.span(n) for match in CHANGEABLE.finditer(text) for n in range(1, 6) if match[n]]
            for span in spans:
                at = chance.choice([index for index in range(*span) if text[index].isdigit()])
                digit = chance.choice("0123456789".replace(text[at], ""))
                found = verdicts([replace(paragraph, text=text[:at] + digit + text[at + 1 :])], findings)
                statuses.append(
                    next((v.status for v in found if v.quotation.start <= at < v.quotation.end), None)
                )
    assert len(statuses) > 150
    assert statuses.count("stale") + statuses.count("unmatched") >= 0.95 * len(statuses)
    assert statuses.count("stale") >= 0.9 * len(statuses)  # a number that stands alone is only ever unmatched


def test_markdown_gives_the_line_the_current_value_and_an_annotation(monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    text = """\
<!-- r(4) = -.81, p = .039

-->
Others found *r* = .41. Here they were related,
_r_(4)&nbsp;= −.83, *p* =
.049, 95% CI \\[−.98, −.07\\].
"""
    Path("p.md").write_text(text, encoding="utf-8", newline="\r\n")
    before = Path("p.md").read_bytes()
    code, out, err = run("check", "p.md", SPEC)
    assert (code, "p.md: 0 current, 1 stale, 1 unmatched" in out) == (1, True)
    assert "warning: p.md:4: Unmatched: r = .41." in err
    assert "error: p.md:5: Stale: p = .049. Now p = .039 (" in err
    assert re.search(r"^::error file=.*p\.md,line=5,.*Stale", out, re.M)
    assert Path("p.md").read_bytes() == before


def test_latex_is_read_through_inputs_without_comments_or_deletions():
    Path("p.tex").write_text("\\input{part}\\input{p}\n% $r(4) = -.81$, $p = .039$\n")
    Path("part.tex").write_text(
        "First $r(4)=\\replaced{-.83}{-.81}$, $p=.039$\\deleted{, $p = .04$}. % note\n\n"
        "Then \\textit{r}(4)~= $-$.83, 95\\,\\% CI $\\left[-.98,\\ -.17\\right]$.\n"
    )
    code, out, err = run("check", "p.tex", SPEC)
    assert (code, out) == (1, "p.tex: 1 current, 1 stale, 0 unmatched\n")
    assert "part.tex:3: Stale: 95 % CI [-.98, -.17]. Now CI [−.98, −.07]" in err


def test_word_is_read_with_tracked_changes_accepted():
    def text(words, tag="t"):
        return f'<w:r><w:{tag} xml:space="preserve">{words}</w:{tag}></w:r>'

    document = docx.Document()
    for inside in (
        text("Time and error, r(4) = ") + "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>",
        "<w:r><w:noBreakHyphen/></w:r>"
        f"{text('.8')}<w:del>{text('1', 'delText')}</w:del><w:ins>{text('3')}</w:ins>{text(', p = .039.')}",
        f"<w:moveFrom>{text('r(4) = -.82, p = .039')}</w:moveFrom>",
        f"{text('Again r(4) = −.83, p = ')}<w:del>{text('.039', 'delText')}</w:del><w:ins>{text('.093')}</w:ins>",
    ):
        document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    document.save("p.docx")
    code, out, err = run("check", "p.docx", SPEC)
    assert (code, out) == (1, "p.docx: 1 current, 1 stale, 0 unmatched\n")
    assert err.startswith('error: p.docx: Paragraph 2 ("Again r(4) = -.83, p =..."): Stale: p = .093.')


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("p.pdf", 2, "not a Word (.docx), Markdown"),
        ("p.docx", 2, "damaged, encrypted"),
        ("absent/p.docx", 2, "cannot be read"),
        ("p.md", 0, "No statistics were found"),
    ],
)
def test_a_file_without_statistics(name, code, words):
    Path(Path(name).name).write_text("Only words.")
    ran = run("check", name, SPEC)
    assert (ran.code, words in ran.err) == (code, True)
