"""Finds the author's text and templates. They are copied into the report, so they must lie within the project."""

import os
from pathlib import Path

from reportgen.document.templating import SUFFIXES, Templates
from reportgen.errors import Place, refusal
from reportgen.spec.study import Study
from reportgen.support import shipped


def own_text(study: Study) -> tuple[Templates, str, Place]:
    """The template folders, the name of the body within them, and the place to blame for the text."""
    report = study.spec.report
    overrides = _inside_project(study, "templates", report.templates) if report.templates else None
    if overrides and not os.path.isdir(overrides):  # noqa: PTH112 (pathlib raises for an overlong name)
        remedy = "Give its path relative to the spec."
        raise refusal(f"There is no folder '{report.templates}'.", remedy, study.place("report", "templates"))
    if overrides:
        _refuse_misplaced(overrides, study.place("report", "templates"))
    folders = [overrides] if overrides else []
    if not report.body:
        return Templates(*folders), "report.md.jinja", study.place("report", "templates")
    body = _inside_project(study, "body", report.body)
    if not os.path.isfile(body) or body.resolve().suffix not in (".md", ".jinja"):  # noqa: PTH113
        remedy = "Give the path of a .md or .jinja file, relative to the spec."
        raise refusal(f"There is no Markdown file '{report.body}'.", remedy, study.place("report", "body"))
    return Templates(*folders, text=body), body.name, Place(str(body))


def _refuse_misplaced(folder: Path, place: Place) -> None:
    """A copy of a shipped template outside its subfolder would override nothing."""
    for template in sorted(path for path in shipped.TEMPLATES.glob("*/*") if path.suffix in SUFFIXES):
        name = template.relative_to(shipped.TEMPLATES).as_posix()
        if (folder / template.name).exists() and not (shipped.TEMPLATES / template.name).exists():
            raise refusal(f"'{template.name}' overrides no template.", f"Move it to {folder / name}.", place)


def _inside_project(study: Study, key: str, name: str) -> Path:
    folder = study.folder.resolve()
    project = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    if "\0" in name or not Path(os.path.realpath(study.folder / name)).is_relative_to(project):
        raise refusal(
            f"'{name}' lies outside the project, which is the spec's git repository or else its folder.",
            "Move it into the project.",
            study.place("report", key),
        )
    return study.folder / name


def text_files(study: Study) -> list[Path]:
    """What the wording may depend on. Folders are listed too, since adding a file changes them."""
    report, paths = study.spec.report, []
    if report.body:
        body = _inside_project(study, "body", report.body)
        paths += [body, *(path for path in body.parent.glob("*") if path.suffix in SUFFIXES)]
    if report.templates:
        folder = _inside_project(study, "templates", report.templates)
        paths += [folder, *(path for path in folder.rglob("*") if path.suffix in SUFFIXES or path.is_dir())]
    return paths
