"""The Python API. It raises reportgen's own exceptions and prints nothing."""

import html
import os
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas

from reportgen.analysis.results import Results
from reportgen.analysis.serialise import as_plain
from reportgen.errors import choices, refusal
from reportgen.frames import printed_frames, result_frames
from reportgen.output import publish
from reportgen.pipeline import Renderer, run_spec
from reportgen.writers import WRITERS


def build(spec: str | os.PathLike[str] | Mapping[str, Any], data: pandas.DataFrame | None = None) -> "Report":
    """Runs a spec's analyses. `data` takes the place of its data file. Nothing is written until `save`."""
    if data is not None and not isinstance(data, pandas.DataFrame):
        raise refusal(
            f"'data' is a {type(data).__name__}.", "Pass a pandas DataFrame, or name a file in the spec."
        )
    if not isinstance(spec, Mapping):
        return Report(Renderer(run_spec(Path(spec), data)))
    if data is not None:
        options = spec.get("data")
        spec = {**spec, "data": {"path": "DataFrame", **(options if isinstance(options, Mapping) else {})}}
    return Report(Renderer(run_spec(spec, data)))


class Report:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer

    @property
    def results(self) -> Results:
        """Unrounded and typed, with the names of results.json."""
        return self._renderer.analysis.results

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return dict(as_plain(self.results))

    @cached_property
    def tables(self) -> dict[str, pandas.DataFrame]:
        """Unrounded, one row a result."""
        return result_frames(self.to_dict())

    @cached_property
    def printed_tables(self) -> dict[str, pandas.DataFrame]:
        """The report's tables as text, by their number, such as "Table 1"."""
        return printed_frames(self._renderer.draft().document)

    def to_html(self) -> str:
        return self._renderer.render(["html"]).files["report.html"].decode()

    def save(self, folder: str | os.PathLike[str], formats: Collection[str] | None = None) -> list[Path]:
        """Writes the report into this folder, in place of an earlier one, and returns the files' paths."""
        formats = (
            [formats]
            if isinstance(formats, str)
            else formats or self._renderer.analysis.study.spec.report.formats
        )
        for name in formats:
            if name not in (known := [*WRITERS, "json"]):
                raise refusal(f"'{name}' is not a format.", choices(name, known, "formats"))
        rendered = self._renderer.render(formats)
        publish(Path(folder), rendered.files)
        if rendered.failure:
            raise rendered.failure
        return [Path(folder, name) for name in sorted(rendered.files)]

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook.
        frame = '<iframe sandbox title="Report" style="width:100%;height:40em;border:0;background:white" srcdoc="{}">'
        return frame.format(html.escape(self.to_html())) + "</iframe>"
