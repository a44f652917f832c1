"""Where along a moderator an effect is significant, and where the groups that it compares have data."""

from collections.abc import Iterator
from itertools import pairwise

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.slopes import slope_statistics
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Breakdown, JohnsonNeyman, SimpleSlopes
from reportgen.apa import group_names, numbers, wording
from reportgen.apa.sentences import Sentence

_MANY = 0.002  # of the rows


def slope_results(model: Model, of: str, by: str) -> dict[str, SimpleSlopes]:
    """Of a probe that the spec asks for, by the level that is set against the reference."""
    levels = [level.key for level in model.variable(of).levels if level != model.design.reference(of)] or [""]
    keys = {level: f"{of}[{level}]" if len(levels) > 1 else of for level in levels}
    return {
        level: found
        for level, key in keys.items()
        if (found := model.result.simple_slopes.get(key, {}).get(by))
    }


def stretches(model: Model, by: str, found: JohnsonNeyman) -> Iterator[tuple[str, str, int, str]]:
    """The ends, sign and share of each."""
    first, last = (model.context.setting(by, end or 0) for end in (found.low, found.high))
    ends = [first, *(_limit(model, by, each) for each in found.limits), last]
    for (low, high), sign, share in zip(pairwise(ends), found.signs, found.shares, strict=True):
        yield low, high, sign, numbers.share(share)


def _limit(model: Model, by: str, limit: float) -> str:
    """Rounded onto a value that many rows have, it would not show on which side they lie."""
    decimals, values = model.context.decimals(by), model.arrays.values(by)
    if model.context.is_year(by) or (values == round(limit, decimals)).mean() < _MANY:
        return model.context.measured(by, limit)
    needed = next(
        (each for each in range(decimals, decimals + 3) if round(limit, each) not in values), decimals
    )
    return wording.quantity(numbers.fixed(limit, needed), model.variable(by).unit)


def _significant_regions(
    model: Model, by: str, found: JohnsonNeyman, places: list[str]
) -> Iterator[Sentence]:
    """An outer end is named only where two groups' shared range stops short of the data's."""
    of_groups, described = bool(places), model.context.results.descriptives[by]
    starts_late, ends_early = (
        of_groups and found.low != described.min,
        of_groups and found.high != described.max,
    )
    for index, (low, high, sign, share) in enumerate(stretches(model, by, found)):
        if sign:
            has_low, has_high = bool(index or starts_late), index < len(found.limits) or ends_early
            if has_high and high.endswith(f" {model.variable(by).unit}"):
                low = low.partition(" ")[0]
            yield Sentence(
                "interactions.region",
                positive=sign > 0,
                places=places,
                moderator=wording.in_sentence(model.variable(by).label),
                low=low if has_low else None,
                high=high if has_high else None,
                share=share,
                rows=model.context.row.plural,
            )
            places = ["", ""] if places else []  # the groups have been named


def _opposed_regions(voice: Voice, of: str, by: str, found: JohnsonNeyman) -> Iterator[Sentence]:
    model = voice.model
    for index, (low, high, sign, _) in enumerate(stretches(model, by, found)):
        if own := found.opposed.get(str(index)):
            yield voice.say(
                "interactions.opposed_region",
                positive=sign > 0,
                rows=model.context.row.plural,
                moderator=wording.in_sentence(model.variable(by).label),
                low=low if index else None,
                high=high if index < len(found.limits) else None,
                statistics=slope_statistics(model, of, own, brief=True, signed=True),
            )


def regions(voice: Voice, breakdown: Breakdown, is_moderated: bool) -> Iterator[Sentence]:
    """Without a significant interaction, a boundary would suggest one."""
    model = voice.model
    variable, by = model.variable(breakdown.of), breakdown.by[0]
    results = slope_results(model, breakdown.of, by) if len(breakdown.by) == 1 else {}
    for level, found in results.items():
        pair = (model.level(variable.id, level), model.design.reference(variable.id)) if level else None
        groups = [group_names.group_name(variable, each) for each in pair or ()]
        if found.johnson_neyman and is_moderated:
            places = group_names.in_groups(variable, *pair) if pair else []
            significant = list(_significant_regions(model, by, found.johnson_neyman, places))
            described = model.context.results.descriptives[by]
            whole = len(found.johnson_neyman.signs) == 1
            yield voice.say(
                "interactions.regions",
                groups=groups,
                response=voice.response,
                plural=voice.plural,
                predictor=wording.in_sentence(variable.label),
                moderator=wording.in_sentence(model.variable(by).label),
                regions=significant,
                whole=whole,
                narrowed=(found.johnson_neyman.low, found.johnson_neyman.high)
                != (described.min, described.max),
                first=level == next(iter(results)),
            )
            yield from _opposed_regions(voice, variable.id, by, found.johnson_neyman)
        values = (probe.values[by] for probe in breakdown.probes)
        if found.overlap and not all(found.overlap[0] <= each <= found.overlap[1] for each in values):
            low, high = (model.context.measured(by, end) for end in found.overlap)
            shared = found.overlap[0] < found.overlap[1]
            yield voice.say(
                "interactions.overlap",
                groups=groups,
                moderator=model.variable(by).label,
                low=low,
                high=high,
                shared=shared,
            )
