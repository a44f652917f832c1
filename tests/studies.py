"""A small study to write into a test's folder, and ways to run the command line on it."""

import io
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from reportgen import cli
from reportgen.errors import InputError, Problems
from reportgen.pipeline import run_spec
from reportgen.spec.load import load_sound_parts

ROOT = Path(__file__).parent.parent
MODEL = "models:\n  m: y ~ x\n"
REPORTGEN = (sys.executable, "-m", "reportgen")


def rows(count=40):
    """From 20 rows on, `y ~ x` gives no notice; below, only small-sample."""
    return "x,y,w,g\n" + "".join(
        f"{i},{i / 2 + (i * 7) % 5},{(i * 11) % 13},{'ab'[i % 2]}\n" for i in range(1, count + 1)
    )


def write_study(folder, keys=MODEL, name="s", count=40):
    """The spec's first line names the data, so `keys` start on line 2."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.csv").write_text(rows(count))
    (folder / f"{name}.yaml").write_text(f"data: {name}.csv\n{keys}", encoding="utf-8")
    return folder / f"{name}.yaml"


def load_study(source):
    problems = Problems()
    study = load_sound_parts(source, problems)[0]
    problems.raise_any()
    return study


def problems_of(spec):
    with pytest.raises(InputError) as caught:
        run_spec(spec)
    return caught.value.problems


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def run(*arguments):
    """The command line, in this process."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            code = cli.run(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
    return Ran(code, out.getvalue(), err.getvalue())


def run_apart(*command, cwd=None, **environment):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    return Ran(done.returncode, done.stdout, done.stderr)


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def snippets(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page(name), re.M | re.S)
