"""Finds the author's text and templates. They are copied into the report, so they must lie within the project."""

import os
from pathlib import Path

from reportgen.document.templating import SUFFIXES, Templates
from reportgen.errors import Place, refusal
from reportgen.spec.study import LoadedSpec, Paper
from reportgen.support import shipped


def own_text(study: LoadedSpec, paper: Paper | None = None) -> tuple[Templates, str, Place]:
    """The template folders, the name of the body within them, and the place to blame for the text.

    A study in a paper has the paper's templates after its own.
    """
    report = study.spec.report
    folders = [
        _template_folder(each, each.spec.report.templates)
        for each in (study, paper)
        if each and each.spec.report.templates
    ]
    if not report.body:
        default = "paper.md.jinja" if isinstance(study, Paper) else "report.md.jinja"
        return Templates(*folders), default, study.place("report", "templates")
    body = _inside_project(study, "body", report.body)
    if not os.path.isfile(body) or body.resolve().suffix not in (".md", ".jinja"):  # noqa: PTH113
        remedy = "Give the path of a .md or .jinja file, relative to the spec."
        raise refusal(f"There is no Markdown file '{report.body}'.", remedy, study.place("report", "body"))
    return Templates(*folders, text=body), body.name, Place(str(body))


def _template_folder(study: LoadedSpec, name: str) -> Path:
    folder, place = _inside_project(study, "templates", name), study.place("report", "templates")
    if not os.path.isdir(folder):  # noqa: PTH112 (pathlib raises for an overlong name)
        raise refusal(f"There is no folder '{name}'.", "Give its path relative to the spec.", place)
    _refuse_misplaced(folder, place)
    return folder


def _refuse_misplaced(folder: Path, place: Place) -> None:
    """A copy of a shipped template outside its subfolder would override nothing."""
    for template in sorted(path for path in shipped.TEMPLATES.glob("*/*") if path.suffix in SUFFIXES):
        name = template.relative_to(shipped.TEMPLATES).as_posix()
        if (folder / template.name).exists() and not (shipped.TEMPLATES / template.name).exists():
            raise refusal(f"'{template.name}' overrides no template.", f"Move it to {folder / name}.", place)


def _inside_project(study: LoadedSpec, key: str, name: str) -> Path:
    folder = study.folder.resolve()
    project = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    if "\0" in name or not Path(os.path.realpath(study.folder / name)).is_relative_to(project):
        raise refusal(
            f"'{name}' lies outside the project, which is the spec's git repository or else its folder.",
            "Move it into the project.",
            study.place("report", key),
        )
    return study.folder / name


def text_files(study: LoadedSpec) -> list[Path]:
    """What the wording may depend on. Folders are listed too, since adding a file changes them."""
    report, paths = study.spec.report, []
    if report.body:
        body = _inside_project(study, "body", report.body)
        paths += [body, *(path for path in body.parent.glob("*") if path.suffix in SUFFIXES)]
    if report.templates:
        folder = _inside_project(study, "templates", report.templates)
        paths += [folder, *(path for path in folder.rglob("*") if path.suffix in SUFFIXES or path.is_dir())]
    return paths
