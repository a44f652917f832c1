"""Which files in a report's folder reportgen wrote. All others are the user's."""

import hashlib
import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

MANIFEST = ".reportgen-manifest"
RESULTS = "results.json"


def manifest_text(digests: Iterable[tuple[str, str]]) -> bytes:
    """`digests` pairs each name with a digest. A name may have several."""
    return "".join(f"{checksum} {name}\n" for name, checksum in sorted(set(digests))).encode()


def our_files(folder: Path) -> dict[str, str]:
    """The digest of each file that is still as reportgen wrote it.

    Anyone may have written the manifest, so its names are only compared with those found, never opened.
    """
    text = (plain_content(folder / MANIFEST) or b"").decode(errors="replace")
    # Read line by line, both sides of a merge conflict count.
    listed = set(re.findall(r"^([0-9a-f]{64}) ([^\r\n]+)", text, re.MULTILINE))
    names = {name for _, name in listed}
    found = {file.relative_to(folder).as_posix() for file in files_below(folder)}
    ours = {}
    for name in found & {*names, RESULTS}:
        content = plain_content(folder / name)
        if content is None:
            continue
        # results.json is committed without the manifest, so a clone has none and a pull outdates it.
        checked_out = name == RESULTS and _is_results(content)
        if (digest(content), name) in listed or (
            checked_out and (name not in names or _git_holds(folder, name))
        ):
            ours[name] = digest(content)
    return ours


def _is_results(content: bytes) -> bool:
    try:
        return "reportgen" in json.loads(content)["software"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def _git_holds(folder: Path, name: str) -> bool:
    """Whether the file is as committed, so that replacing it loses nothing."""
    command = ["git", "--no-optional-locks", "status", "--porcelain", "--ignored", "-uall", "--", name]
    try:
        return not subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False


def files_below(folder: Path) -> Iterator[Path]:
    """Everything but folders. Links are not followed."""
    for entry in sorted(folder.iterdir()) if folder.is_dir() else ():
        yield from files_below(entry) if entry.is_dir() and not entry.is_symlink() else [entry]


def plain_content(path: Path) -> bytes | None:
    """None for anything but a plain file."""
    return path.read_bytes() if not path.is_symlink() and path.is_file() else None


def digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line endings
