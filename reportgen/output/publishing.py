"""Files in, a report folder out: every file whole at every moment, and nothing of the user's lost.

All files are first written beside the folder, so a full disk changes nothing. They then replace the old ones one
by one. If that is cut short, the manifest lists both sets, and the next build finishes the job.
"""

import errno
import itertools
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from reportgen.errors import SetupError
from reportgen.output import manifest, origin
from reportgen.output.manifest import MANIFEST, RESULTS, digest, plain_content

_PAGE_SIGNATURE = b"<!-- reportgen "
_REMEDIES = {
    errno.ENOSPC: "Free some disk space and build again.",
    errno.EDQUOT: "Free some disk space and build again.",
    errno.EROFS: "Choose a writable folder with --out.",
}
_USUAL_REMEDY = (
    "Check that you may write to that folder and the one above it, close any program that has the report open, "
    "or choose another folder with --out."
)


def publish(folder: Path, files: Mapping[str, bytes], spec: Path | None = None) -> list[str]:
    """Make these files the report in the folder. Returns what the user should be told.

    Given the spec, it refuses to replace the report of another.
    """
    with _staging(folder) as (folder, staging):
        if folder.is_symlink() or folder.is_file() or folder.name == "..":
            raise SetupError(
                f"{folder} is a link or a file, not a folder. Move it, or choose another with --out."
            )
        if spec:
            origin.refuse_another_specs_folder(folder, spec)
        old, new = manifest.our_files(folder), {name: digest(content) for name, content in files.items()}
        steps = [
            (MANIFEST, manifest.manifest_text([*old.items(), *new.items()])),
            *sorted(files.items(), key=lambda file: file[0] == RESULTS),
            (MANIFEST, manifest.manifest_text(new.items())),
        ]
        for number, (_, content) in enumerate(steps):
            (staging / str(number)).write_bytes(content)
        if spec:
            (staging / "origin").write_bytes(origin.note_text(folder, spec))
            (staging / "origin").replace(origin.note_path(folder))
        folder.mkdir(exist_ok=True)
        kept = _unused_kept_folder(folder)
        name = MANIFEST
        try:
            for name in sorted(old.keys() - new.keys()):
                _remove(folder, name)
            for number, (name, content) in enumerate(steps):
                _make_way(folder, name, {old.get(name), new.get(name)}, kept)
                if plain_content(folder / name) != content:  # so that an open file blocks only its own change
                    (staging / str(number)).replace(folder / name)
        except OSError as error:
            mixed = "Until a build succeeds, the folder may mix old and new files."
            raise SetupError(" ".join([_failure(folder / name, error), mixed, *_moved_to(kept)])) from error
        return _moved_to(kept)


def publish_file(path: Path, page: bytes) -> list[str]:
    """Write one HTML page, whole or not at all. It has no manifest, so a closing comment marks it as ours."""
    with _staging(path) as (path, staging):
        present = (plain_content(path) or b"").replace(b"\r\n", b"\n")
        if os.path.lexists(path) and present != _signed(present.rpartition(_PAGE_SIGNATURE)[0]):
            cause = "it was edited, or reportgen did not write it"
            return [f"{path} was left as it is: {cause}. Move it to get a new one."]
        (staging / path.name).write_bytes(_signed(page))
        (staging / path.name).replace(path)
        return []


def _signed(page: bytes) -> bytes:
    return page + _PAGE_SIGNATURE + f"{digest(page)} -->\n".encode()


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    for parent in Path(name).parents[:-1]:
        with suppress(OSError):  # not empty
            (folder / parent).rmdir()


def _make_way(folder: Path, name: str, our_digests: set[str | None], kept: Path) -> None:
    """Make the file's subfolders, and move whatever of the user's stands in their place or in the file's."""

    def keep(route: Path) -> None:
        (kept / route).parent.mkdir(parents=True, exist_ok=True)
        (folder / route).rename(kept / route)

    for route in reversed(Path(name).parents[:-1]):
        if (folder / route).is_symlink() or (folder / route).is_file():
            keep(route)
        (folder / route).mkdir(exist_ok=True)
    present = plain_content(folder / name)
    is_ours = present is not None and (name == MANIFEST or digest(present) in our_digests)
    if os.path.lexists(folder / name) and not is_ours:
        keep(Path(name))


def _unused_kept_folder(folder: Path) -> Path:
    return next(path for n in itertools.count(1) if not os.path.lexists(path := folder / f"kept-{n}"))


def _moved_to(kept: Path) -> list[str]:
    names = ", ".join(file.relative_to(kept).as_posix() for file in manifest.files_below(kept))
    if not names:
        return []
    return [f"Files that were edited, or that reportgen did not write, were moved to {kept}: {names}."]


def _failure(target: Path, error: OSError) -> str:
    remedy = _REMEDIES.get(error.errno or 0, _USUAL_REMEDY)
    return f"Could not write {target}: {error.strerror or error}. {remedy}"


@contextmanager
def _staging(target: Path) -> Iterator[tuple[Path, Path]]:
    """Sole use of the target and of an empty, hidden folder beside it."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        parent = target.parent.resolve()
        staging, lock = (parent / f".{target.name}.reportgen-{role}" for role in ("staging", "lock"))
        with _lock(lock):
            if staging.is_symlink():
                raise SetupError(
                    f"{staging} is a link where reportgen keeps its working files. Delete the link."
                )
            if staging.exists():  # left by a build that was killed
                shutil.rmtree(staging)
            staging.mkdir()
            try:
                yield parent / target.name, staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise SetupError(_failure(target, error)) from error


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
