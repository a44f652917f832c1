"""Which spec a report came from, so that another spec with the same name does not replace it.

The note lies beside the report's folder, whose own bytes must not depend on where anything is.
"""

import os
from pathlib import Path

from reportgen.errors import Place, refusal
from reportgen.output.manifest import our_files, plain_content


def note_path(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.reportgen-spec")


def note_text(folder: Path, spec: Path) -> bytes:
    spec, out = spec.resolve(), folder.parent.resolve()
    # Relative, so that the project can be moved. Windows has no such path between drives.
    route = Path(os.path.relpath(spec, out)) if spec.drive == out.drive else spec
    return os.fsencode(route.as_posix())


def refuse_another_specs_folder(folder: Path, spec: Path) -> None:
    """A spec that is no longer there was moved or renamed, and gives up its folder."""
    route = os.fsdecode(plain_content(note_path(folder)) or b"")
    origin = os.path.normpath(folder.parent.resolve() / route)
    both_exist = os.path.isfile(origin) and os.path.isfile(spec)  # noqa: PTH113 (pathlib may raise)
    if both_exist and not spec.samefile(origin) and our_files(folder):
        raise refusal(
            f"{folder} holds the report of another spec with this name, {origin}.",
            "Rename one spec, choose another folder with --out, or delete that report.",
            Place(str(spec)),
        )
