"""`watch`: rebuilds when the spec, the data or the text changes."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reportgen.cli import terminal
from reportgen.cli.build import check_folders
from reportgen.cli.outcome import DONE, Outcome, attempt
from reportgen.cli.preview import Preview
from reportgen.cli.progress import shown_progress
from reportgen.cli.reporting import run_with_progress, write_report
from reportgen.data.files import data_files
from reportgen.errors import InputError, Problems
from reportgen.pipeline import Renderer
from reportgen.spec.load import load_sound_parts
from reportgen.spec.own_text import text_files
from reportgen.spec.papers import load_paper, study_paths
from reportgen.spec.study import LoadedSpec, Study

_POLL_SECONDS = 0.025

Stamps = dict[Path, tuple[int, int] | None]


def _stamps(paths: Iterable[Path]) -> Stamps:
    """Polling a handful of files also works on network drives and with editors that save by renaming."""
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError, ValueError):
            stamps[path] = (status := path.stat()).st_mtime_ns, status.st_size
    return stamps


@dataclass
class _Watcher:
    spec: Path
    out: Path
    formats: list[str] | None
    preview: Preview
    renderer: Renderer | None = None
    specs: dict[Path, LoadedSpec | None] = field(
        default_factory=dict
    )  # the one given, and those of its studies
    inputs: Stamps = field(default_factory=dict)  # what the analysis depends on
    text: Stamps = field(default_factory=dict)

    def changed(self) -> bool:
        return _stamps(self._input_files()) != self.inputs or _stamps(self.text) != self.text

    def rebuild(self, outcome: Outcome) -> None:
        analysed = self.inputs
        self._take_stamps()  # before the build, so that an edit during it is not missed
        if self.inputs != analysed:
            self.renderer = None
        with shown_progress() as progress:
            self.renderer = self.renderer or Renderer(run_with_progress(self.spec, progress))
            progress.stage(f"{self.spec.stem}: writing the report")
            self.preview.show(self.renderer.render(["html"]).files["report.html"])
            write_report(outcome, self.renderer, self.out, self.formats, strict=False)

    def _take_stamps(self) -> None:
        specs_before_reading, self.specs, self.text = _stamps([self.spec]), {self.spec: None}, {}
        with suppress(InputError):
            if paper := load_paper(self.spec):
                self.specs = {self.spec: paper} | {
                    paper.folder / name: None for name in paper.spec.studies.values()
                }
                study_paths(paper)  # refuses any that may not be read
            specs_before_reading = _stamps(self.specs) | specs_before_reading
            for path, loaded in self.specs.items():
                self.specs[path] = loaded = loaded or load_sound_parts(path, Problems())[0]
                self.text |= _stamps(each for each in text_files(loaded) if not self._is_output(each))
        self.inputs = _stamps(self._input_files()) | specs_before_reading

    def _input_files(self) -> Iterator[Path]:
        """Listed afresh each time, since a new file may match the data's pattern."""
        for path, loaded in self.specs.items():
            yield path
            if loaded and (style := loaded.spec.report.style):
                yield loaded.folder / style
            with suppress(InputError):
                yield from data_files(loaded) if isinstance(loaded, Study) else ()

    def _is_output(self, path: Path) -> bool:
        """Inside a template folder, each build would set off the next."""
        path, out = (Path(os.path.realpath(each)) for each in (path, self.out))
        return path == out or path.is_relative_to(out / self.spec.stem)


def watch(spec: Path, out: Path, formats: list[str] | None, port: int) -> Outcome:
    return terminal.show(attempt(spec, _watch, out, formats, port))


def _watch(start: Outcome, out: Path, formats: list[str] | None, port: int) -> None:
    check_folders([start.source], out)
    with Preview(port) as preview, suppress(KeyboardInterrupt):
        terminal.say(f"preview at {preview.address} (Ctrl+C stops)")
        watcher = _Watcher(start.source, out, formats, preview)
        while True:
            outcome = attempt(start.source, watcher.rebuild)
            preview.error = "\n".join(map(str, outcome.problems))
            terminal.show(outcome)
            terminal.say("watching for changes" if outcome.code == DONE else "waiting for a fix")
            while not watcher.changed():
                time.sleep(_POLL_SECONDS)
