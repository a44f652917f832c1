"""The action, the workflows and the snippets of docs/ci.md."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from programs import require, require_pango
from studies import ROOT, page, rows, run, run_apart, snippets, write_study

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
WORKFLOW, GITLAB, PRE_COMMIT = snippets("ci.md", "yaml")
BASH = ("--noprofile", "--norc", "-eo", "pipefail", "-c")  # as GitHub starts it


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def shell(tmp_path):
    """Runs commands with reportgen where the action installs it, and on the PATH."""
    programs = tmp_path / "runner" / "reportgen" / "bin"
    script(programs / "reportgen", f'exec {shlex.quote(sys.executable)} -m reportgen "$@"')
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    runner = {"PATH": path, "RUNNER_TEMP": str(tmp_path / "runner"), "GITHUB_ACTION_PATH": "/the action"}
    return lambda text, **environment: run_apart(require("bash"), *BASH, text, **runner, **environment)


@pytest.fixture
def step(shell):
    def run_step(name, **inputs):
        (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == name)
        values = {f"inputs.{key}": inputs.get(key, it.get("default")) for key, it in ACTION["inputs"].items()}
        values["steps.python.outputs.python-path"] = "python"
        return shell(
            step["run"], **{key: values[it.strip("${} ")] for key, it in step.get("env", {}).items()}
        )

    return run_step


def test_actionlint_passes_the_workflows_and_the_actions_steps(tmp_path):
    linter, shellcheck = require("actionlint"), require("shellcheck")
    (tmp_path / ".git").mkdir()
    workflows = shutil.copytree(ROOT / ".github" / "workflows", tmp_path / ".github" / "workflows")
    shutil.copy(ROOT / "action.yml", tmp_path)
    # As a local action, its inputs are checked too.
    (workflows / "users.yml").write_text(WORKFLOW.replace("OWNER/reportgen@main", "./"))
    # actionlint looks into steps only in a workflow.
    trigger = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(yaml.safe_dump({"on": trigger, "jobs": {"steps": job}}))
    assert run_apart(linter, f"-shellcheck={shellcheck}") == (0, "", "")


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_the_page_shows_the_ready_workflow_and_every_input():
    assert (ROOT / "configs" / "github-workflow.yml").read_text() == WORKFLOW
    assert re.findall(r"^\| `([\w-]+)` \|", page("ci.md"), re.M) == list(ACTION["inputs"])


def test_the_install_steps(step, tmp_path):
    for program in ("python", "apt-get"):
        script(tmp_path / "runner/reportgen/bin" / program, f'printf "%s|" {program} "$@"')
    script(tmp_path / "runner/reportgen/bin/sudo", 'exec "$@"')
    pango, install = step("pango"), step("install")
    assert (pango.code, install.code) == (0, 0)
    assert re.match(r"apt-get\|update.*apt-get\|install.*libpango", pango.out)
    assert install.out.startswith(f"python|-I|-m|venv|{tmp_path}/runner/reportgen|python|-I|-m|pip|install")
    assert install.out.endswith("--constraint|/the action/requirements.lock|/the action[parquet]|")


def test_the_build_and_verify_steps_take_inputs_literally(step):
    folder = Path("my & $(touch ran)")
    write_study(folder / "deep", name="a")
    write_study(Path(), name="-b", count=12)
    specs = f"{folder}/**/*.yaml\n-b.yaml\n"
    built = step("build", specs=specs, out="the out", formats="json", strict="true")
    assert (built.code, "2 of 2 reports built" in built.out) == (1, True)

    (folder / "deep/a.csv").write_text(rows(41))
    shutil.copy("the out/a/results.json", folder / "deep/a.json")
    shutil.copy("the out/-b/results.json", "-b.json")
    verified = step("verify", specs=specs, against="{dir}/{name}.json")
    assert verified.code == 1
    assert f"differ from {folder}/deep/a.json" in verified.err
    assert "-b.yaml: the results match" in verified.out
    assert not Path("ran").exists()


def test_a_mistyped_strict_is_not_taken_for_false(step):
    assert step("build", specs="s.yaml", strict="yes")[:2] == (
        2,
        "::error::The input 'strict' must be true or false.\n",
    )


def test_results_are_verified_before_the_build_replaces_them():
    order = [step.get("id") for step in ACTION["runs"]["steps"]]
    assert order.index("verify") < order.index("build")


def test_the_commands_and_the_gitlab_script(shell):
    require_pango()
    write_study(Path("analysis"), "", name="study")
    commands = [f"{require('git')} init -q", *snippets("ci.md", "sh")]
    ran = shell("\n".join(commands + yaml.safe_load(GITLAB)["reports"]["script"]))
    assert (ran.code, ran.out.count("the results match")) == (0, 2)
    assert Path("reports/study/report.pdf").exists()


def test_committed_results_are_replaced_in_a_clone_and_after_a_pull_but_edits_are_kept(shell):
    commit = f"{require('git')} add reports/s/results.json; git -c user.name=a -c user.email=a@b.invalid commit -qm a"
    build, results = ("build", "s.yaml", "--format", "json"), Path("reports/s/results.json")
    write_study(Path())
    run(*build)
    first = results.read_text()
    Path("reports/s/.reportgen-manifest").unlink()
    Path("s.csv").write_text(rows(41))
    assert "kept" not in run(*build).out

    results.write_text(first)
    assert shell(f"git init -q; {commit}").code == 0
    assert "kept" not in run(*build).out

    results.write_text(first.replace('"rows_read": 40', '"rows_read": 4'))
    assert "kept-1: results.json" in run(*build).out


def test_the_data_root_reaches_both_steps(step, monkeypatch):
    monkeypatch.setenv("CI", "true")
    write_study(Path("outside"))
    write_study(Path("project")).write_text("data: ../outside/s.csv")
    inputs = {"specs": "project/s.yaml", "formats": "json", "against": "reports/{name}/results.json"}
    assert step("build", **inputs).code == 2
    assert [step(name, **inputs, **{"data-root": "outside"}).code for name in ("build", "verify")] == [0, 0]


def test_the_hook():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    (used,) = yaml.safe_load(PRE_COMMIT)["repos"][0]["hooks"]
    good, bad = write_study(Path("analysis")), write_study(Path("analysis"), "titel: a", name="bad")
    program, *arguments = hook["entry"].split()
    assert (program, used["id"]) == ("reportgen", hook["id"])
    assert re.search(used["files"], good.as_posix())
    assert re.search(hook["exclude"], ".github/workflows/ci.yml")
    assert (run(*arguments, good).code, run(*arguments, good, bad).code) == (0, 2)
