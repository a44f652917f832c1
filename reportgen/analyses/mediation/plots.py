"""The path diagram."""

import numpy as np

from reportgen.analyses.mediation.entry import Entry
from reportgen.apa.figure_parts import Illustration, illustration
from reportgen.apa.wording import sentence_text
from reportgen.document.inlines import fill, series
from reportgen.figures.plot import Arrow, Box, Diagram
from reportgen.stats.results import Estimate


def _places(entry: Entry) -> dict[str, tuple[float, float]]:
    spec, count = entry.spec, len(entry.spec.mediators)
    if spec.serial:
        across = np.linspace(0.25 if count == 2 else 0.12, 0.75 if count == 2 else 0.88, count).tolist()
        heights = [1.0 if count == 2 or 0 < index < count - 1 else 0.6 for index in range(count)]
        middle, places = 0.0, list(zip(across, heights, strict=True))
    elif count == 1:
        middle, places = 0.0, [(0.5, 1.0)]
    else:  # in a column, with a gap for the direct path
        heights = np.linspace(1, 0, count + 1).tolist()
        middle = heights.pop((count + 1) // 2)
        places = [(0.5, height) for height in heights]
    found = {spec.x: (0.0, middle), spec.y: (1.0, middle)} | dict(zip(spec.mediators, places, strict=True))
    if spec.moderator:
        found[spec.moderator] = (0.0 if spec.moderated_path == "a" else 1.0, 1.0)
    return found


def path_diagram(entry: Entry) -> Illustration:
    spec, result, notation = entry.spec, entry.result, entry.context.notation
    boxes = {name: Box(sentence_text(entry.directed(name)), *place) for name, place in _places(entry).items()}

    def arrow(start: str, end: Box | Arrow, found: Estimate, suffix: str = "") -> Arrow:
        return Arrow(
            boxes[start], end, entry.printed(found).value + suffix, not notation.significant(found.test)
        )

    total = f" ({entry.printed(result.total).value})" if result.total else ""
    paths = {
        ends: arrow(path.start, boxes[path.end], path.estimate, total if ends == (spec.x, spec.y) else "")
        for ends, path in entry.paths.items()
    }
    arrows = list(paths.values())
    for name, found in result.interaction.items():
        moderated = paths[entry.moderated(name)]
        arrows.append(arrow(spec.moderator or "", moderated, found))
    covariates = series(map(entry.label, spec.covariates))
    mediators = ", ".join(map(entry.label, spec.mediators))
    return illustration(
        f"Path diagram of the {entry.kind} model of {entry.label(spec.y)}",
        Diagram(tuple(boxes.values()), tuple(arrows)),
        f"Paths from {entry.label(spec.x)} to {entry.label(spec.y)}, directly and through {mediators}.",
        fill(
            "Coefficients are unstandardized{}.",
            fill(" and adjusted for {}", covariates) if covariates else "",
        ),
        "The total effect is in parentheses." if result.total else None,
        "An arrow that ends on a path shows the interaction." if spec.moderator else None,
        entry.averaging_note,
        "Dashed paths were not significant." if any(each.dashed for each in arrows) else None,
    )
