"""Writes a first spec for a data file: `reportgen init`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import yaml

from reportgen.cli.starter_examples import example_lines
from reportgen.cli.starter_files import open_together, paths_from, spec_path
from reportgen.data.numerals import EMAIL, UNIT, is_numeral
from reportgen.data.overview import ColumnOverview, describe_columns
from reportgen.errors import Place, SetupError, refusal
from reportgen.formula.tokens import IDENTIFIER
from reportgen.support import shipped

SCHEMA_NAME = "reportgen.schema.json"
_MOST_LISTED = 500
_ID_WORDS = 4
_LONGEST_ID = 40
_RESERVED = ("and", "or", "not", "in", "intercept")


def write_starter(data: Path, *more: Path) -> Path:
    """Writes a spec beside the data, and the schema if it is not there. Never overwrites."""
    files = [data, *more]
    table, sheet = open_together(files)
    target = spec_path(files)
    exists = refusal(
        "The spec exists already.", "Edit it, or rename it and run init again.", Place(str(target))
    )
    if target.exists():
        raise exists
    named = [name for name in table.names if name]
    if all(map(is_numeral, named)) or (table.may_lack_header and any(map(_is_value, named))):
        raise refusal("The first row holds data, not names.", "Add a row of column names.", Place(str(data)))
    columns, remarks = describe_columns(table)
    if not columns:
        raise refusal("The file has column names but no rows of data.", "Check the file.", Place(str(data)))
    text = "\n".join(_spec_lines(target, files, sheet, columns, remarks)) + "\n"
    try:
        with suppress(FileExistsError), target.with_name(SCHEMA_NAME).open("xb") as schema:
            schema.write((shipped.CONFIGS / "spec.schema.json").read_bytes())
        with target.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise exists from None
    except OSError as error:
        raise SetupError(f"{target} cannot be written: {error.strerror}.") from None
    return target


def _is_value(name: str) -> bool:
    return is_numeral(name) or bool(EMAIL.search(name))


def _spec_lines(
    target: Path, files: list[Path], sheet: str | None, columns: list[ColumnOverview], remarks: Sequence[str]
) -> Iterator[str]:
    usable = [column for column in columns if column.left_out is None]
    variables = _with_ids(usable[:_MOST_LISTED], {column.name.casefold() for column in columns})
    yield f"# yaml-language-server: $schema={SCHEMA_NAME}"
    yield "# This spec builds as it is, and describes its variables. Remove those that you do not need."
    yield f"title: {_quoted(target.stem.replace('_', ' ').strip() or 'Results')}"
    paths = [_quoted(path) for path in paths_from(target.parent, files)]
    yield from ("", "data:", "  path:" if paths[1:] else f"  path: {paths[0]}")
    if paths[1:]:
        yield from (f"    - {path}" for path in paths)
    if sheet is not None:
        yield "  # Several sheets have data. This is the largest: check that it is the right one."
        yield f"  sheet: {_quoted(sheet)}"
    yield from (_printable(f"  # {remark}") for remark in remarks)
    yield "  # missing_values: [-99]"
    if participant := next((column.name for column in columns if column.is_id), None):
        yield "  # Name the participant column, so that repeated measures are not taken for different people."
        yield f"  # id: {_quoted(participant)}"
    elif len(files) > 1:
        yield "  # If each file is one participant, these two lines keep their rows together."
        yield from ("  # file_column: source_file", "  # id: source_file")
    yield from ("", "# A label should read well in mid-sentence. Numbers can have a 'unit'.", "variables:")
    for name, column in variables.items():
        yield from _variable_lines(name, column)
    if len(usable) > _MOST_LISTED:
        yield f"# {len(usable) - _MOST_LISTED:,} more columns are not listed."
    if left_out := [column for column in columns if column.left_out][:_MOST_LISTED]:
        yield from ("", "# Left out:")
        yield from (_printable(f"#   {column.name[:80]}: {column.left_out}"[:300]) for column in left_out)
    yield from example_lines(variables)


def _with_ids(columns: list[ColumnOverview], column_names: set[str]) -> dict[str, ColumnOverview]:
    variables: dict[str, ColumnOverview] = {}
    for column in columns:
        name = column.name
        if not re.fullmatch(IDENTIFIER, name) or name in _RESERVED or len(name) > 60:
            stem = "_".join(_id_words(_label_and_unit(name)[0]))[:_LONGEST_ID] or "column"
            name = stem = stem if re.fullmatch(IDENTIFIER, stem) else f"v_{stem}"
            number = 1
            while name in variables or name in _RESERVED or name in column_names:
                number += 1
                name = f"{stem}_{number}"
        variables[name] = column
    return variables


def _id_words(label: str) -> list[str]:
    """The first words. Of a grid question, the item is what tells the columns apart."""
    question, _, item = label.lower().partition("[")
    own = re.findall(r"\w+", item)[:_ID_WORDS]
    return own if len(own) > 1 else [*re.findall(r"\w+", question)[: _ID_WORDS - len(own)], *own]


def _label_and_unit(name: str) -> tuple[str, str | None]:
    split = re.fullmatch(r"(.+?) ?[(\[](?:in )?([^\s\d()\[\]][^\s()\[\]=,]{0,11})[)\]]", name[:300])
    # After a question, or in square brackets, a word can also be the item of a grid.
    if split is None or ((split[1].endswith("?") or name.endswith("]")) and not UNIT.fullmatch(split[2])):
        return name, None
    return split[1], split[2]


def _variable_lines(name: str, column: ColumnOverview) -> Iterator[str]:
    label, unit = _label_and_unit(column.name) if column.levels is None else (column.name, None)
    yield f"  {_quoted(name)}:"
    if name != column.name:
        yield f"    column: {_quoted(column.name)}"
    yield f"    label: {_quoted(column.label or label.replace('_', ' ').strip()[:120] or name)}"
    if unit := unit or column.unit:
        yield f"    unit: {_quoted(unit)}"
    if column.note:
        yield f"    # {column.note}"
    yield f"    type: {'numeric' if column.levels is None else 'categorical'}"
    if column.missing_values:
        yield "    # Far outside the other values. If it is real, replace the next line with a 'range'."
        yield f"    missing_values: {list(column.missing_values)}"
    if not column.ordered:
        yield "    ordered: false # to rank the levels, put them in order and remove this line"
    if column.levels is not None:
        yield "    levels: # the first is the reference"
        labelled = any(key != label for key, label in column.levels.items())
        for key, label in column.levels.items():
            yield f"      {_quoted(key)}: {_quoted(label)}" if labelled else f"      - {_quoted(key)}"


def _quoted(text: str) -> str:
    """Plain only where no YAML reader would take it for anything but text."""
    if re.fullmatch(r"[^\W\d][\w .()/-]*(?<! )", text) and isinstance(yaml.safe_load(text), str):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=10**9).strip()


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
