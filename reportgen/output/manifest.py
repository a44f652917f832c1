"""Which files in a folder reportgen wrote, and how to replace those while keeping all others."""

import filecmp
import hashlib
import itertools
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

MANIFEST = ".reportgen-manifest"
SIGNATURE = b"<!-- reportgen "


def install(tree: Path, files: Mapping[str, bytes], temporary: Path) -> list[str]:
    """Update a hidden tree file by file. Returns the name of the subfolder that took what was in the way."""
    ours = _our_files(tree) | {MANIFEST}
    for name in ours - {*files, MANIFEST}:
        (tree / name).unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (tree / parent).rmdir()
    shelf = _new_shelf(tree)
    manifest = "".join(f"{_digest(files[name])} {name}\n" for name in sorted(files)).encode()
    for name, content in (*files.items(), (MANIFEST, manifest)):
        path = tree / name
        for parent in (tree / parent for parent in reversed(Path(name).parents[:-1])):
            if parent.is_symlink() or (parent.exists() and not parent.is_dir()):
                _shelve(parent, tree, shelf)
            parent.mkdir(exist_ok=True)
        present = _content(path)
        replaceable = present is not None and (name in ours or _digest(present) == _digest(content))
        if os.path.lexists(path) and not replaceable:
            _shelve(path, tree, shelf)
        if present != content:
            _write(path, content, temporary)
    return [shelf.name] if shelf.exists() else []


def install_page(path: Path, page: bytes, temporary: Path) -> bool:
    """Write an HTML page that has no manifest, unless the user's is there. A closing comment marks it as ours."""
    present = (_content(path) or b"").replace(b"\r\n", b"\n")
    if os.path.lexists(path) and present != _signed(present.rpartition(SIGNATURE)[0]):
        return False
    _write(path, _signed(page), temporary)
    return True


def rescue(tree: Path, folder: Path) -> list[str]:
    """Move to a subfolder of the folder whatever in a spent tree is neither ours nor there already."""
    by_name: dict[str, list[Path]] = {}
    for entry in _entries(folder):
        by_name.setdefault(entry.name, []).append(entry)
    ours, shelf = {tree / name for name in _our_files(tree) | {MANIFEST}}, _new_shelf(folder)
    for entry in _entries(tree):
        if entry not in ours and not any(_same(entry, twin) for twin in by_name.get(entry.name, ())):
            _shelve(entry, tree, shelf)
    return [shelf.name] if shelf.exists() else []


def shelf_message(shelf: Path) -> str:
    names = ", ".join(entry.relative_to(shelf).as_posix() for entry in _entries(shelf))
    return f"Files that were edited, or that reportgen did not write, were moved to {shelf}: {names}."


def _our_files(tree: Path) -> set[str]:
    """The files that are still as the manifest lists them.

    Anyone may have written the manifest, so its names are only compared with those found, never opened.
    """
    text = (_content(tree / MANIFEST) or b"").decode(errors="replace")
    # Read line by line, both sides of a merge conflict count.
    listed = set(re.findall(r"^([0-9a-f]{64}) ([^\r\n]+)", text, re.MULTILINE))
    found = {name for _, name in listed} & {entry.relative_to(tree).as_posix() for entry in _entries(tree)}
    contents = ((name, _content(tree / name)) for name in found)
    return {name for name, content in contents if content is not None and (_digest(content), name) in listed}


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


def _content(path: Path) -> bytes | None:
    """None for anything but a plain file."""
    return path.read_bytes() if not path.is_symlink() and path.is_file() else None


def _write(path: Path, content: bytes, temporary: Path) -> None:
    temporary.unlink(missing_ok=True)
    temporary.write_bytes(content)
    temporary.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line endings


def _signed(page: bytes) -> bytes:
    return page + SIGNATURE + f"{_digest(page)} -->\n".encode()
