"""Publishing leaves every file whole whatever happens, and loses nothing of the user's."""

import errno
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reportgen.errors import SetupError
from reportgen.output.manifest import MANIFEST
from reportgen.output.publishing import publish, publish_file

OLD = {
    "report.html": b"old\n",
    "report.pdf": b"old pdf",
    "figures/1.svg": b"old 1",
    "figures/2.svg": b"old 2",
}
NEW = {"report.html": b"new\n", "results.json": b"{}", "figures/1.svg": b"new 1"}
USERS = {"notes.txt": b"notes", "figures/sketch.png": b"sketch", "drafts/a/b.txt": b"draft"}
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and symbolic links")

# Publishes once for each step that changes the disk, in a forked child that dies or fails at that step.
SABOTEUR = """
import errno, itertools, json, os, shutil, signal, sys
from pathlib import Path
from reportgen.output import publishing as output
from reportgen.errors import SetupError

start, fault, files = Path(sys.argv[1]), *map(json.loads, sys.argv[2:])
CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir"}
for step in itertools.count(1):
    out = shutil.copytree(start, start.with_name(f"step-{step}"))
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 9:
            break
        print(out.name, status, flush=True)
        continue
    count = 0
    def sabotage(event, arguments):
        global count
        if event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            count += 1
            if count == step and fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            if count == step or (count > step and fault == errno.EROFS):
                raise OSError(fault, os.strerror(fault))
    sys.addaudithook(sabotage)
    try:
        output.publish(out / "study", {name: text.encode() for name, text in files.items()})
    except SetupError:
        os._exit(3)
    os._exit(0 if count >= step else 9)
"""


def contents(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def put(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    folder = tmp_path / "out" / "study"
    publish(folder, OLD)
    put(folder, USERS)
    return folder


def test_rebuild_replaces_our_files_and_leaves_the_users_untouched(folder: Path) -> None:
    watched = [folder, folder / "figures", folder / "drafts/a", *(folder / name for name in USERS)]
    before = [path.stat().st_ino for path in watched]
    assert publish(folder, NEW) == []
    assert contents(folder) == NEW | USERS
    assert [path.stat().st_ino for path in watched] == before
    assert names(folder.parent) == ["study"]


def test_manifest_does_not_depend_on_history_or_order(folder: Path, tmp_path: Path) -> None:
    publish(folder, NEW)
    publish(tmp_path / "fresh", dict(reversed(NEW.items())))
    assert (folder / MANIFEST).read_bytes() == (tmp_path / "fresh" / MANIFEST).read_bytes()


def test_a_subfolder_goes_with_our_last_file_in_it(tmp_path: Path) -> None:
    publish(tmp_path / "study", OLD)
    publish(tmp_path / "study", {"results.json": b"{}"})
    assert names(tmp_path / "study") == [MANIFEST, "results.json"]


def test_edited_and_foreign_files_are_kept(folder: Path) -> None:
    put(folder, {"report.html": b"edited", "report.pdf": b"annotated", "results.json": b"foreign"})
    (message,) = publish(folder, NEW)
    assert "kept-1" in message and "report.html, results.json" in message
    put(folder, {"report.html": b"edited again"})
    publish(folder, NEW)
    assert contents(folder) == NEW | USERS | {
        "report.pdf": b"annotated",
        "kept-1/report.html": b"edited",
        "kept-1/results.json": b"foreign",
        "kept-2/report.html": b"edited again",
    }


def test_checkout_without_the_manifest(folder: Path) -> None:
    (folder / MANIFEST).unlink()
    assert publish(folder, OLD) == []
    assert publish(folder, NEW) == []
    assert contents(folder) == NEW | USERS


def test_checkout_with_other_line_endings_and_a_merge_conflict(folder: Path) -> None:
    manifest = b"<<<<<<< ours\n" + b"0" * 64 + b" report.html\n=======\n" + (folder / MANIFEST).read_bytes()
    put(folder, {MANIFEST: manifest.replace(b"\n", b"\r\n"), "report.html": b"old\r\n"})
    assert publish(folder, NEW) == []
    assert contents(folder) == NEW | USERS


@needs_posix
def test_manifest_and_links_reach_nothing_outside(folder: Path, tmp_path: Path) -> None:
    outside = tmp_path / "outside"
    put(outside, {"1.svg": b"precious"})
    shutil.rmtree(folder / "figures")
    (folder / "figures").symlink_to(outside)
    (folder / "link").symlink_to(outside)
    (folder / "results.json").symlink_to(outside / "1.svg")
    paths = [
        "../../outside/1.svg",
        "../../../outside/1.svg",
        f"{outside}/1.svg",
        "link/1.svg",
        "figures/1.svg",
    ]
    digest = hashlib.sha256(b"precious").hexdigest()
    with (folder / MANIFEST).open("ab") as manifest:
        manifest.write("".join(f"{digest} {path}\n" for path in paths).encode() + b"\xff\0")
    publish(folder, NEW)
    assert contents(outside) == {"1.svg": b"precious"}
    assert {name: (folder / name).read_bytes() for name in NEW} == NEW
    assert (folder / "link").readlink() == (folder / "kept-1/figures").readlink() == outside


@needs_posix
@pytest.mark.parametrize("name", ["study", ".study.reportgen-lock", ".study.reportgen-staging"])
def test_a_link_in_place_of_the_folder_or_our_working_files_is_refused(tmp_path: Path, name: str) -> None:
    put(tmp_path / "outside", USERS)
    (tmp_path / "out" / name).parent.mkdir(parents=True)
    (tmp_path / "out" / name).symlink_to(tmp_path / "outside")
    with pytest.raises(SetupError, match="link"):
        publish(tmp_path / "out/study", NEW)
    assert contents(tmp_path / "outside") == USERS


@needs_posix
@pytest.mark.parametrize("fault", ["kill", errno.ENOSPC, errno.EROFS])
def test_a_fault_at_any_step_leaves_whole_files_that_any_later_build_replaces(folder: Path, fault) -> None:
    put(folder, {"report.html": b"edited"})
    old, users = contents(folder), USERS | {"kept-1/report.html": b"edited"}
    later = {"report.html": b"later", "figures/3.svg": b"later 3"}
    arguments = map(json.dumps, [fault, {name: content.decode() for name, content in NEW.items()}])
    command = [sys.executable, "-c", SABOTEUR, str(folder.parent), *arguments]
    steps = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(steps) > 15
    for step, status in map(str.split, steps):
        study = folder.parent.with_name(step) / "study"
        left = contents(study)
        assert left.items() <= {*old.items(), *NEW.items(), *users.items()}, step
        if status == "0" or "results.json" in left:
            assert left == NEW | users, step
        publish(study, later)
        assert {
            re.sub(r"kept-\d", "kept-1", name): it for name, it in contents(study).items()
        } == later | users
        assert names(study.parent) == ["study"], step


def test_an_open_file_blocks_only_its_own_change(folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    replace = Path.replace

    def as_on_windows(source: Path, target: Path) -> None:
        if target.name == "report.pdf" or source.is_dir():
            raise OSError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    publish(folder, OLD | {"report.html": b"newer"})
    assert contents(folder) == OLD | {"report.html": b"newer"} | USERS
    put(folder, {"report.html": b"edited"})
    with pytest.raises(SetupError, match=r"report\.pdf: Access is denied.*close any.*kept-1: report\.html"):
        publish(folder, OLD | {"report.pdf": b"newer"})


@pytest.mark.parametrize(
    ("code", "remedy"), [(errno.ENOSPC, "disk space"), (errno.EROFS, "--out"), (errno.EACCES, "may write")]
)
def test_a_failed_write_names_cause_and_remedy(
    folder: Path, monkeypatch: pytest.MonkeyPatch, code: int, remedy: str
) -> None:
    write = Path.write_bytes

    def write_half(path: Path, content: bytes) -> None:
        write(path, content[:2])
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", write_half)
    for attempt in (folder, folder.with_name("first")):
        with pytest.raises(SetupError, match=f"{os.strerror(code)}.*{remedy}"):
            publish(attempt, NEW)
    with pytest.raises(SetupError, match=remedy):
        publish_file(folder.with_name("index.html"), b"page")
    assert contents(folder) == OLD | USERS
    assert names(folder.parent) == ["study"]


def test_racing_builds_leave_one_whole_report(folder: Path) -> None:
    script = (
        "import sys, pathlib; from reportgen.output.publishing import publish\n"
        "print(flush=True); sys.stdin.read(); me = sys.argv[2]\n"
        "for turn in range(15):\n"
        "    files = dict.fromkeys(['report.html', f'figures/{me}.svg'], f'{me} {turn}'.encode())\n"
        "    assert publish(pathlib.Path(sys.argv[1]), files) == []"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    builds = [subprocess.Popen([sys.executable, "-c", script, folder, me], **pipes) for me in "abcd"]
    for build in builds:
        build.stdout.readline()
        build.stdout.close()
    for build in builds:
        build.stdin.close()
    assert [build.wait() for build in builds] == [0] * 4
    wholes = [dict.fromkeys(["report.html", f"figures/{me}.svg"], f"{me} 14".encode()) for me in "abcd"]
    assert contents(folder) in [whole | USERS for whole in wholes]
    assert names(folder.parent) == ["study"]


def test_a_page_of_ours_is_replaced_until_the_user_edits_it(tmp_path: Path) -> None:
    page = tmp_path / "index.html"
    assert publish_file(page, b"first\n") == publish_file(page, b"second\n") == []
    assert page.read_bytes().startswith(b"second\n")
    for theirs in (b"edited " + page.read_bytes(), b"my own page", b""):
        page.write_bytes(theirs)
        assert "left as it is" in publish_file(page, b"third\n")[0]
        assert contents(tmp_path) == {"index.html": theirs}
