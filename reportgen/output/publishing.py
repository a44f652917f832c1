"""Files in, a report folder out: the old report or the new one at every moment, and nothing of the user's lost.

No system replaces several files at once, but it can swap two folders. So a stand-in, made of hard links to
everything in the folder, gets the new report and takes the folder's place. The original is then updated out of
sight and swapped back, so that shells, editors and watchers that hold it open are not stranded.
"""

import ctypes
import errno
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from reportgen.errors import SetupError
from reportgen.output.manifest import install, install_page, rescue, shelf_message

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
        if folder.is_symlink() or folder.is_file() or folder.name == "..":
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
    return [shelf_message(folder / name) for name in dict.fromkeys(kept)]


def publish_file(path: Path, content: bytes) -> list[str]:
    """Write one HTML page, whole or not at all. Returns what the user should be told."""
    with _workspace(path) as (path, work):
        try:
            if install_page(path, content, work):
                return []
        finally:
            work.unlink(missing_ok=True)
    return [
        f"{path} was left as it is: it was edited, or reportgen did not write it. Move it to get a new one."
    ]


@contextmanager
def _workspace(target: Path) -> Iterator[tuple[Path, Path]]:
    """Sole use of the target and of a hidden name beside it."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        parent = target.parent.resolve()
        work, lock = (parent / f".{target.name}.reportgen-{role}" for role in ("work", "lock"))
        with _lock(lock):
            for path in (work, work / "spare", work / "aside"):
                if path.is_symlink():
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
            with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666), "rb") as file:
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
    draft, spare, aside = work / "draft", work / "spare", work / "aside"
    if not folder.exists():
        draft.mkdir()
        install(draft, files, work / "file")
        draft.rename(folder)
        return
    _mirror(folder, draft)
    kept += install(draft, files, work / "file")
    draft.rename(spare)  # from here on it may hold the user's only copy of something
    original = _exchange(folder, spare, aside)
    with suppress(OSError):  # failing this, the stand-in serves as well
        kept += install(original, files, work / "file")
        _exchange(folder, original, spare if original == aside else aside)
    if not folder.exists():
        aside.rename(folder)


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


def _exchange(folder: Path, other: Path, vacant: Path) -> Path:
    """Put the other tree in the folder's place. Returns where the folder's tree now lies."""
    if _exchange_at_once(folder, other):
        return other
    folder.rename(vacant)
    other.rename(folder)
    return vacant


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
        shelves += rescue(tree, folder)
        # Half deleted, the tree could no longer tell our files from the user's.
        tree.rename(tree.with_suffix(".spent"))
    for root, folders, names in os.walk(work):
        for path in (Path(root, name) for name in folders + names):
            if not path.is_symlink() and not os.access(path, os.W_OK):
                path.chmod(0o700)
    shutil.rmtree(work)
    return shelves
