"""The Python API. It raises reportgen's own exceptions and prints nothing."""

import html
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from reportgen.analyses.results import PaperResults, Results
from reportgen.analyses.serialise import as_plain
from reportgen.errors import Problems, SetupError, choices, refusal
from reportgen.output.publishing import publish
from reportgen.pipeline import Renderer, run_spec
from reportgen.spec.load import SpecSource, load_sound_parts
from reportgen.spec.papers import load_paper
from reportgen.writers import WRITERS

if TYPE_CHECKING:  # both are slow to import, and a small report needs no pandas
    import pandas
    from matplotlib.figure import Figure

_FILE_KEYS = ("sheet", "header_row", "delimiter", "encoding")


def build(
    spec: str | os.PathLike[str] | Mapping[str, Any], data: "pandas.DataFrame | None" = None
) -> "Report":
    """Runs a spec's analyses. `data` takes the place of its data file. Nothing is written until `save`."""
    if data is not None:
        import pandas

        if not isinstance(data, pandas.DataFrame):
            raise refusal(
                f"'data' is a {type(data).__name__}.", "Pass a pandas DataFrame, or name a file in the spec."
            )
    source = spec if isinstance(spec, Mapping) else _path(spec, "spec", "Pass a path or a mapping.")
    if data is not None:
        source = _without_file(source)
    with threadpool_limits(1):  # as in the command: more threads slow these small products down
        return Report(Renderer(run_spec(source, data)))


def _path(value: object, name: str, remedy: str) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise refusal(f"'{name}' cannot be {value!r:.60}.", remedy)
    return Path(text)


def _without_file(source: SpecSource) -> SpecSource:
    if paper := load_paper(source):
        cause = "A spec with 'studies' has several data sets, and cannot take a DataFrame."
        raise refusal(cause, "Pass no DataFrame.", paper.place("studies"))
    if isinstance(source, Mapping):
        options = source.get("data")
        source = {
            **source,
            "data": {**(options if isinstance(options, Mapping) else {}), "path": "DataFrame"},
        }
    problems = Problems()
    study = load_sound_parts(source, problems)[0]
    if keys := [key for key in _FILE_KEYS if getattr(study.spec.data, key) is not None]:
        for key in keys:
            cause = f"'data.{key}' says how to read a file, and the data are a DataFrame."
            problems.add(cause, "Remove the key, or pass no DataFrame.", study.place("data", key))
        problems.raise_any()
    return source


@dataclass(frozen=True)
class Saved:
    files: list[Path]
    messages: list[str]  # such as that files of the user's were in the way, and where they are now


class Report:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer

    @property
    def results(self) -> Results | PaperResults:
        """Unrounded and typed, with the names of results.json."""
        return self._renderer.analysis.results

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return dict(as_plain(self.results))

    @cached_property
    def tables(self) -> dict[str, "pandas.DataFrame"]:
        """Unrounded, one row a result."""
        from reportgen.output.frames import result_frames

        return result_frames(self.to_dict())

    @cached_property
    def printed_tables(self) -> dict[str, "pandas.DataFrame"]:
        """The report's tables as text, by their number, such as "Table 1"."""
        from reportgen.output.frames import printed_frames

        return printed_frames(self._renderer.draft().document)

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """matplotlib's Figures by their number, such as "Figure 1". Changing one does not change the report."""
        return self._renderer.figures()

    def to_html(self) -> str:
        return self._renderer.render(["html"]).files["report.html"].decode()

    def save(self, folder: str | os.PathLike[str], formats: Collection[str] | None = None) -> Saved:
        """Writes the report into this folder, in place of an earlier one."""
        target = _path(folder, "folder", "Pass a path.")
        if target.name in ("", ".."):
            raise refusal(
                f"A report cannot be saved as '{target}'.", "Name a folder for it, such as 'report'."
            )
        if formats is None:
            formats = self._renderer.analysis.study.spec.report.formats
        elif isinstance(formats, str) or not isinstance(formats, Collection):
            formats = [formats]
        for name in formats:
            if name not in (known := [*WRITERS, "json"]):
                raise refusal(f"'{name}' is not a format.", choices(str(name), known, "formats"))
        rendered = self._renderer.render(formats)
        messages = publish(target, rendered.files)
        if rendered.failure:
            raise SetupError("\n".join([str(rendered.failure), *messages])) from rendered.failure
        return Saved([target / name for name in sorted(rendered.files)], messages)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook.
        frame = '<iframe sandbox title="Report" style="width:100%;height:40em;border:0;background:white" srcdoc="{}">'
        return frame.format(html.escape(self.to_html())) + "</iframe>"
