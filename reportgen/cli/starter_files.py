"""The data files of a first spec: reads them, and finds the spec's place and its `path`."""

import glob
import os
from pathlib import Path

from reportgen import limits
from reportgen.data.files import stack_tables
from reportgen.data.readers import open_table
from reportgen.data.readers.request import SeveralSheets
from reportgen.data.table import Table
from reportgen.errors import Place, closest, refusal
from reportgen.spec.data_keys import DataSpec


def open_together(files: list[Path]) -> tuple[Table, str | None]:
    """With the sheet that was chosen, if there are several."""
    if len(files) > limits.DATA_FILES:
        raise refusal(
            f"There are {len(files):,} files, and the limit is {limits.DATA_FILES:,}.", "Name fewer."
        )
    for path in files:
        if os.path.isdir(path):  # noqa: PTH112 (pathlib raises for an overlong name)
            raise refusal(
                f"{path} is a folder.", f"Name a file, or several with a pattern such as '{path / '*.csv'}'."
            )
        if not os.path.exists(path):  # noqa: PTH110
            near = closest(path.name, [other.name for other in path.parent.glob("*.*")])
            hint = f"Did you mean '{near}'? " if near else ""
            raise refusal(f"There is no file {path}.", f"{hint}Check the path and the current folder.")

    def read(sheet: str | None) -> Table:
        tables = [_table(path, sheet) for path in files]
        return stack_tables(tables, f"{files[0]} and the other files") if tables[1:] else tables[0]

    try:
        return read(None), None
    except SeveralSheets as several:
        return read(several.largest), several.largest


def _table(path: Path, sheet: str | None) -> Table:
    return open_table(path, DataSpec(path=str(path), sheet=sheet), (), lambda *_: Place(str(path)))


def spec_path(files: list[Path]) -> Path:
    """Named after the only file, or after the folder that holds them all."""
    if len(files) == 1:
        return files[0].with_name(files[0].name.removesuffix(".gz")).with_suffix(".yaml")
    folder = Path(os.path.commonpath([os.path.abspath(path.parent) for path in files]))  # noqa: PTH100
    shown = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    return shown / f"{folder.name or 'data'}.yaml"


def paths_from(folder: Path, files: list[Path]) -> list[str]:
    """A pattern if one fits just these files, so that later ones are read too; otherwise their names."""
    names = sorted(Path(os.path.relpath(path, folder)).as_posix() for path in files)
    pattern = f"*{files[0].suffix}"
    fits = len(files) > 1 and sorted(glob.glob(pattern, root_dir=folder)) == names  # noqa: PTH207
    return [pattern] if fits and files[0].suffix else names
