"""Loads a spec that gathers several studies, and finds their specs."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reportgen.errors import InputError, Problems, refusal
from reportgen.spec.access import check_access
from reportgen.spec.load import SpecSource, read_source
from reportgen.spec.schema import PaperSpec, Spec
from reportgen.spec.study import Paper, Study
from reportgen.spec.validation import validate

# What a paper sets of these holds for all its studies.
_SHARED_KEYS = ("figures", "appendix", "references", "layout", "casewise", "effect_labels")


def load_paper(source: SpecSource) -> Paper | None:
    """None for the spec of a single study, whose loader reports any fault of the file."""
    problems = Problems()
    tree, positions, folder = read_source(source, problems)
    if not isinstance(tree, dict) or "studies" not in tree:
        return None
    for name in (
        name for name in list(tree) if name in Spec.model_fields and name not in PaperSpec.model_fields
    ):
        del tree[name]
        remedy = "Move it to the spec of the study that it is for."
        problems.add(f"A spec with 'studies' has no '{name}' of its own.", remedy, positions.place(name))
    spec = validate(PaperSpec, tree, positions, problems)
    problems.raise_any()
    assert spec
    return Paper(spec, folder, positions)


def study_paths(paper: Paper) -> Mapping[str, Path]:
    problems = Problems()
    for heading, name in paper.spec.studies.items():
        with problems.collect(place := paper.place("studies", heading)):
            check_access(paper.folder / name, paper.folder, place)
            if not os.path.isfile(paper.folder / name):  # noqa: PTH113 (pathlib raises for an overlong name)
                raise refusal(f"There is no spec '{name}'.", "Give its path relative to this spec.")
            if load_paper(paper.folder / name):
                raise _nested(paper.folder / name)
    problems.raise_any()
    return {heading: paper.folder / name for heading, name in paper.spec.studies.items()}


def _nested(path: Path) -> InputError:
    remedy = "List the specs of the single studies instead."
    if path.resolve() in _included(path, set()):
        return refusal(f"The specs form a cycle: '{path.name}' includes itself.", remedy)
    return refusal(f"'{path.name}' has 'studies' of its own.", remedy)


def _included(path: Path, seen: set[Path]) -> Iterator[Path]:
    """Directly or through others."""
    with suppress(InputError):
        if paper := load_paper(path):
            for name in paper.spec.studies.values():
                check_access(paper.folder / name, paper.folder, paper.place("studies"))
                yield (other := (paper.folder / name).resolve())
                if other not in seen:
                    seen.add(other)
                    yield from _included(other, seen)


def within_paper(study: Study, paper: Paper) -> Study:
    shared = {
        key: getattr(paper.spec.report, key)
        for key in _SHARED_KEYS
        if key in paper.spec.report.model_fields_set
    }
    return replace(
        study, spec=study.spec.model_copy(update={"report": study.spec.report.model_copy(update=shared)})
    )
