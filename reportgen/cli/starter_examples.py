"""The analyses that a first spec suggests in comments."""

import re
from collections.abc import Iterator

from reportgen.data.overview import ColumnOverview

_FEWEST_ITEMS = 3
_FEWEST_ANSWERS = 3
_BACKGROUND = re.compile(r"(?i)(?<![a-z])(age|old|sex|gender|year|education)(?![a-z])")


def example_lines(variables: dict[str, ColumnOverview]) -> Iterator[str]:
    """They follow `variables`, which a scale continues."""
    scales = _item_sets(variables)
    others = [name for name in variables if not any(name in items for items in scales)]
    numbers = [name for name in others if variables[name].levels is None]
    groups = [name for name in others if variables[name].levels is not None]
    measures = [name for name in numbers if not _BACKGROUND.search(variables[name].name)]
    if not (scales or measures):
        return
    yield from ("", "# Examples. To use one, remove the '# ' before its lines and choose its variables.")
    if scales:
        outcome = "scale_score"
        while outcome in variables:
            outcome += "_2"
        yield f"#   {outcome}: # keep the items that belong together, and list any to 'reverse' with their 'range'"
        yield f"#     scale: {{items: [{', '.join(scales[0])}]}}"
    else:
        outcome = measures[-1]
    covariate = [name for name in numbers if name != outcome][:1]
    yield from ("# exclude:", f"#   - when: missing({outcome})", "#     reason: no response")
    if covariate:
        yield from ("# correlations:", "#   main:", f"#     variables: [{covariate[0]}, {outcome}]")
    yield from ("# models:", f"#   main: {outcome} ~ {' + '.join([*covariate, *groups[:1]]) or 1}")


def _item_sets(variables: dict[str, ColumnOverview]) -> list[list[str]]:
    """Columns with the same ranked answers, or ratings under one stem such as A1, A2 and A3."""
    sets: dict[tuple[str, ...], list[str]] = {}
    for name, column in variables.items():
        stem = re.match(r"(.+?)(\[|\d+[rR]?$)", column.name)
        if column.levels and column.ordered and len(column.levels) >= _FEWEST_ANSWERS:
            sets.setdefault((stem[1] if stem else "", *column.levels.values()), []).append(name)
        elif column.is_rating and stem:
            sets.setdefault((stem[1],), []).append(name)
    return [names for names in sets.values() if len(names) >= _FEWEST_ITEMS]
