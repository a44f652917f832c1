"""Files in, a report folder out: the old report or the new one at every moment, and nothing of the user's lost.

No system replaces several files at once, but it can swap two folders. So a stand-in, made of hard links to
everything in the folder, gets the new report and takes the folder's place. The original is then updated out of
sight and swapped back, so that shells, editors and watchers that hold it open are not stranded.
"""

import ctypes
import errno
import filecmp
import hashlib
import itertools
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from reportgen.errors import SetupError

MANIFEST = ".reportgen-manifest"
REMEDIES = {
    errno.ENOSPC: "Free some disk space and build again.",
    errno.EDQUOT: "Free some disk space and build again.",
    errno.EROFS: "Choose a writable folder with --out.",
}
USUAL_REMEDY = (
    "Check that you may write to that folder and the one above it, close any program that has the report open, "
    "or choose another folder with --out."
)


def publish(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Make these files the report in the folder. Returns what the user should be told."""
    with _workspace(folder) as (folder, work):
        if not _is_plain(folder) or folder.is_file():
            raise SetupError(
                f"{folder} is a link or a file, not a folder. Move it, or choose another with --out."
            )
        kept = _recover(folder, work)
        try:
            work.mkdir()
            _swap_in(folder, files, work, kept)
        except BaseException:
            with suppress(OSError):
                _recover(folder, work)
            raise
        with suppress(OSError):  # the report is in place, and the next build tidies up
            kept += _recover(folder, work)
    return [
        f"{place} holds files that were in the way and that reportgen did not write, or that were edited since: "
        f"{', '.join(sorted(entry.relative_to(place).as_posix() for entry in _entries(place)))}."
        for place in (folder / name for name in dict.fromkeys(kept))
    ]


def publish_file(path: Path, content: bytes) -> list[str]:
    """Write one HTML page, unless the user's own is there. A closing comment marks the page as ours."""
    with _workspace(path) as (path, work):
        if os.path.lexists(path):
            page = path.read_bytes().replace(b"\r\n", b"\n") if _is_plain(path) and path.is_file() else b""
            if page != _signed(page.rpartition(b"<!-- reportgen ")[0]):
                return [
                    f"{path} was left as it is: reportgen did not write it, or it was edited. Move it to get a new one."
                ]
        try:
            _write(path, _signed(content), work)
        finally:
            work.unlink(missing_ok=True)
    return []


@contextmanager
def _workspace(target: Path) -> Iterator[tuple[Path, Path]]:
    """Sole use of the target and of a hidden name beside it."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        parent = target.parent.resolve()
        work, lock = (parent / f".{target.name}.reportgen-{role}" for role in ("work", "lock"))
        with _lock(lock):
            for path in (work, work / "spare", work / "aside"):
                if not _is_plain(path):
                    raise SetupError(
                        f"{path} is a link where reportgen keeps its working files. Delete the link."
                    )
            yield parent / target.name, work
    except OSError as error:
        remedy = REMEDIES.get(error.errno or 0, USUAL_REMEDY)
        raise SetupError(f"Could not write {target}: {error.strerror or error}. {remedy}") from error


if sys.platform == "win32":
    from filelock import FileLock as _lock
else:
    import fcntl

    @contextmanager
    def _lock(path: Path) -> Iterator[None]:
        """Here filelock would leave its file behind."""
        while True:
            with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666), "rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                try:
                    if not os.path.samestat(os.fstat(file.fileno()), path.lstat()):
                        continue
                except FileNotFoundError:  # the last holder removed the file that we waited on
                    continue
                try:
                    yield
                    return
                finally:
                    with suppress(OSError):
                        path.unlink()


def _swap_in(folder: Path, files: Mapping[str, bytes], work: Path, kept: list[str]) -> None:
    draft, spare = work / "draft", work / "spare"
    if not folder.exists():
        draft.mkdir()
        _install(draft, files, work)
        draft.rename(folder)
        return
    _mirror(folder, draft)
    kept += _install(draft, files, work)
    draft.rename(spare)  # from here on it may hold the user's only copy of something
    _exchange(folder, spare, work)
    with suppress(OSError):  # failing this, the stand-in serves as well
        kept += _install(spare, files, work)
        _exchange(folder, spare, work)
    if not folder.exists():
        (work / "aside").rename(folder)


def _mirror(source: Path, copy: Path) -> None:
    copy.mkdir()
    for entry in source.iterdir():
        if entry.is_symlink():
            (copy / entry.name).symlink_to(entry.readlink(), entry.is_dir())
        elif entry.is_dir():
            _mirror(entry, copy / entry.name)
        elif os.access(entry, os.W_OK):
            try:
                os.link(entry, copy / entry.name)
            except OSError:  # memory sticks and some network drives have no hard links
                shutil.copy2(entry, copy / entry.name)
        else:  # Windows cannot delete one link to a read-only file without making them all writable
            shutil.copy2(entry, copy / entry.name)
    shutil.copymode(source, copy)


def _install(tree: Path, files: Mapping[str, bytes], work: Path) -> list[str]:
    """Update a hidden tree file by file. Returns the name of the subfolder that took what was in the way."""
    for name in _our_files(tree) - files.keys():
        (tree / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (tree / parent).rmdir()
    ours, shelf = _our_files(tree) | {MANIFEST}, _new_shelf(tree)
    manifest = "".join(f"{_digest(files[name])} {name}\n" for name in sorted(files)).encode()
    for name, content in (*files.items(), (MANIFEST, manifest)):
        path = tree / name
        for parent in (tree / parent for parent in reversed(Path(name).parents[:-1])):
            if parent.is_symlink() or (parent.exists() and not parent.is_dir()):
                _shelve(parent, tree, shelf)
            parent.mkdir(exist_ok=True)
        present = path.read_bytes() if _is_plain(path) and path.is_file() else None
        replaceable = present is not None and (name in ours or _digest(present) == _digest(content))
        if os.path.lexists(path) and not replaceable:
            _shelve(path, tree, shelf)
        if present != content:
            _write(path, content, work / "file")
    return [shelf.name] if shelf.exists() else []


def _exchange(folder: Path, spare: Path, work: Path) -> None:
    if not _exchange_at_once(folder, spare):
        folder.rename(work / "aside")
        spare.rename(folder)
        (work / "aside").rename(spare)


def _exchange_at_once(one: Path, other: Path) -> bool:
    """False on Windows, and on file systems that cannot. Python has no wrapper for these calls."""
    swap, here, (a, b) = 2, -100, map(os.fsencode, (one, other))
    if sys.platform == "darwin":
        return bool(ctypes.CDLL(None).renamex_np(a, b, swap) == 0)
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return rename is not None and rename(here, a, here, b, swap) == 0


def _recover(folder: Path, work: Path) -> list[str]:
    """Clear away the working files of this build or a killed one, saving any that exist nowhere else."""
    if not work.exists():
        return []
    if (work / "aside").is_dir() and not folder.exists():
        (work / "aside").rename(folder)
    shelves = []
    for tree in (tree for tree in (work / "spare", work / "aside") if tree.is_dir()):
        in_folder: dict[str, list[Path]] = {}
        for entry in _entries(folder):
            in_folder.setdefault(entry.name, []).append(entry)
        ours, shelf = {tree / name for name in _our_files(tree) | {MANIFEST}}, _new_shelf(folder)
        for entry in _entries(tree):
            if entry not in ours and not any(_same(entry, twin) for twin in in_folder.get(entry.name, ())):
                _shelve(entry, tree, shelf)
                shelves.append(shelf.name)
        tree.rename(_new_shelf(work))  # half deleted, it could no longer tell our files from the user's
    for root, folders, names in os.walk(work):
        for path in (Path(root, name) for name in folders + names):
            if not path.is_symlink() and not os.access(path, os.W_OK):
                path.chmod(0o700)
    shutil.rmtree(work)
    return shelves


def _our_files(tree: Path) -> set[str]:
    """The files that are still as the manifest lists them. Anyone may have written the manifest."""
    manifest = tree / MANIFEST
    text = manifest.read_text("utf-8", "replace") if _is_plain(manifest) and manifest.is_file() else ""
    listed = set(
        re.findall(r"^([0-9a-f]{64}) (.+)$", text, re.MULTILINE)
    )  # both sides of a merge conflict count
    names = {name for _, name in listed}
    found = {entry.relative_to(tree).as_posix(): entry for entry in _entries(tree)}
    return {
        name
        for name, entry in found.items()
        if name in names
        and _is_plain(entry)
        and entry.is_file()
        and (_digest(entry.read_bytes()), name) in listed
    }


def _entries(tree: Path) -> Iterator[Path]:
    """Everything below the tree but folders. Links are not followed."""
    for entry in sorted(tree.iterdir()) if tree.is_dir() else ():
        yield from _entries(entry) if entry.is_dir() and not entry.is_symlink() else [entry]


def _new_shelf(tree: Path) -> Path:
    return next(path for n in itertools.count(1) if not os.path.lexists(path := tree / f"kept-{n}"))


def _shelve(path: Path, tree: Path, shelf: Path) -> None:
    place = shelf / path.relative_to(tree)
    place.parent.mkdir(parents=True, exist_ok=True)
    path.rename(place)


def _same(one: Path, other: Path) -> bool:
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and one.readlink() == other.readlink()
    return one.samefile(other) or filecmp.cmp(one, other, shallow=False)


def _is_plain(path: Path) -> bool:
    return not path.is_symlink() and path.name != ".."


def _write(path: Path, content: bytes, temporary: Path) -> None:
    temporary.unlink(missing_ok=True)
    temporary.write_bytes(content)
    temporary.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line endings


def _signed(page: bytes) -> bytes:
    return page + f"<!-- reportgen {_digest(page)} -->\n".encode()
