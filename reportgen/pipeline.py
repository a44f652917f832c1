"""The stages in order: a spec in, its analysis out, and then the files of its report."""

from collections.abc import Callable, Collection
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from reportgen.analyses.kind import Progress
from reportgen.analyses.paper import PaperAnalysis
from reportgen.analyses.report.compose import Composer, Draft
from reportgen.analyses.run import Analysis, analyse
from reportgen.analyses.serialise import as_json
from reportgen.data.prepare import prepare
from reportgen.document.nodes import Figure, Picture
from reportgen.errors import Problems, SetupError
from reportgen.figures.theme import Theme
from reportgen.output import background
from reportgen.spec.load import SpecSource, load_sound_parts
from reportgen.spec.own_text import own_text
from reportgen.spec.papers import load_paper, study_paths, within_paper
from reportgen.spec.style import load_style
from reportgen.writers import WRITERS

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas


def run_spec(
    source: SpecSource, frame: "pandas.DataFrame | None" = None, progress: Progress | None = None
) -> Analysis | PaperAnalysis:
    paper = load_paper(source)
    if paper is None:
        return run_study(source, frame, progress)
    problems, studies = Problems(), {}
    for check in (load_style, own_text):
        with problems.collect():
            check(paper)
    for heading, path in study_paths(paper).items():
        with problems.collect():
            analysis = run_study(path, None, progress)
            studies[heading] = replace(analysis, study=within_paper(analysis.study, paper))
    problems.raise_any()
    return PaperAnalysis(paper, studies)


def run_study(
    source: SpecSource, frame: "pandas.DataFrame | None" = None, progress: Progress | None = None
) -> Analysis:
    """Each stage checks what the earlier ones left sound, so that one error lists all the problems."""
    problems, analysis = Problems(), None
    study, sound = load_sound_parts(source, problems)
    for check in (load_style, own_text):
        with problems.collect():
            check(study)
    with problems.collect():
        dataset = prepare(study, frame)
        # A variable with a faulty key, which is reported already, is left out of the data.
        if not problems.found or all(name in dataset.variables for name, _ in sound.analysed_variables()):
            analysis = analyse(sound, dataset, progress)
    problems.raise_any()
    assert analysis
    return analysis


@dataclass
class Rendered:
    files: dict[str, bytes]
    failure: SetupError | None = None  # a format that this machine cannot write; the others are still there


@dataclass
class Renderer:
    """Keeps the pictures of one analysis, so that a change of text does not draw them again."""

    analysis: Analysis | PaperAnalysis
    helpers: Executor | None = None  # other processes, which draw
    count_drawn: Callable[[int, int], None] | None = None  # told how many figures are done, of how many
    _pictures: dict[str, Picture] = field(default_factory=dict)

    @cached_property
    def _composer(self) -> Composer:
        return Composer(self.analysis, load_style(self.analysis.study))

    @cached_property
    def _theme(self) -> Theme:
        style = load_style(self.analysis.study)
        return Theme(style.figure_font, tuple(style.figure_colors), style.figure_width)

    def draft(self) -> Draft:
        return self._composer.compose()

    def figures(self) -> dict[str, "matplotlib.figure.Figure"]:
        from reportgen.figures.draw import figure_of

        draft = self.draft()
        return {
            f"Figure {block.number}": figure_of(draft.plots[block.anchor], self._theme)
            for block in draft.document.blocks
            if isinstance(block, Figure)
        }

    def render(self, formats: Collection[str]) -> Rendered:
        rendered = Rendered({"results.json": as_json(self.analysis.results)})
        names = [name for name in WRITERS if name in formats]
        if not names:
            return rendered
        suffixes = {
            "svg",
            *(WRITERS[name].picture for name in names),
            *(["png"] if self.analysis.study.spec.report.png else []),
        }
        draft = self.draft()
        rendered.failure = self._draw(draft, suffixes, names)
        document = replace(
            draft.document, pictures={anchor: self._pictures[anchor] for anchor in draft.plots}
        )
        if rendered.failure:
            suffixes = {"svg"}
            names = [name for name in names if WRITERS[name].picture == "svg"]
        templates = own_text(self.analysis.study)[0]
        for name in names:
            try:
                rendered.files |= WRITERS[name].write(document, templates)
            except SetupError as failure:
                rendered.failure = failure
        for figure in (block for block in document.blocks if isinstance(block, Figure)):
            files = document.pictures[figure.anchor].files
            rendered.files |= {
                f"figures/{figure.file_stem}.{suffix}": files[suffix] for suffix in sorted(suffixes)
            }
        return rendered

    def _draw(self, draft: Draft, suffixes: set[str], formats: list[str]) -> SetupError | None:
        """Draws the pictures that are not kept yet. Returns the error if a font is missing."""
        plots = {
            anchor: plot
            for anchor, plot in draft.plots.items()
            if anchor not in self._pictures or not suffixes <= set(self._pictures[anchor].files)
        }
        draw = partial(background.draw, suffixes=sorted(suffixes), theme=self._theme)
        drawn = self.helpers.map(draw, plots.values()) if self.helpers else map(draw, plots.values())
        for name in formats:  # the writers' libraries load meanwhile
            with suppress(SetupError):  # reported when the format is written
                WRITERS[name].load()
        problems, failure = Problems(), None
        with problems.collect(self.analysis.study.place("variables")):
            for done, (anchor, (picture, missing_font)) in enumerate(zip(plots, drawn, strict=True), 1):
                self._pictures[anchor], failure = picture, failure or missing_font
                if self.count_drawn:
                    self.count_drawn(done, len(plots))
        problems.raise_any()
        return failure
