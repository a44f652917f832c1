"""Sentences about the contrasts between a factor's levels."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.comparing import difference_statistics, groups, two_groups
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import Contrast, ContrastSet
from reportgen.apa import level_names, numbers
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import Content, fill, joined, run, series

_MOST_CLAUSES = 4


def sets_of(model: Model, name: str, by: str | None) -> dict[str, ContrastSet]:
    found = model.result.contrast_sets.items()
    return {
        key: each for key, each in found if (each.of, each.by, each.equation) == (name, by, model.equation)
    }


def are_many(model: Model, sets: Mapping[str, ContrastSet]) -> bool:
    return sum(len(model.result.contrasts[key]) for key in sets) > MOST_SPELLED_OUT


def contrasts(voice: Voice, sets: Mapping[str, ContrastSet], again: bool) -> Iterator[Sentence]:
    model = voice.model
    for key, described in sets.items():
        within = {described.by: described.level} if described.by and described.level else {}
        where = "".join(
            level_names.in_group(model.variable(name), model.level(name, level))
            for name, level in within.items()
        )
        found = model.result.contrasts[key]
        if len(found) == 1:  # a family of one has nothing to adjust
            found = {name: replace(each, p_adjusted=None) for name, each in found.items()}
        if described.compare == "weights":
            where = ", ".join(
                filter(None, [f"in {'planned contrasts' if len(found) > 1 else 'a planned contrast'}", where])
            )
        if are_many(model, sets) and described.compare != "weights":
            yield _pairs_in_brief(voice, described, found, where)
            continue
        if described.compare == "pairwise":
            found = dict(sorted(found.items(), key=lambda entry: not sizes.is_directed(model, entry[1])))
        for name, each in found.items():
            weights, statistics = (
                described.weights[name],
                difference_statistics(model, each, is_contrast=True),
            )
            if described.compare == "weights":
                yield _planned(voice, described.of, name, weights, each, where, again)
            else:
                pair = max(weights, key=weights.__getitem__), min(weights, key=weights.__getitem__)
                yield two_groups(voice, described.of, pair, each, statistics, within, where, again)
            again, where = True, "in the same group" if within else ""


def _planned(
    voice: Voice,
    factor: str,
    name: str,
    weights: Mapping[str, float],
    found: Contrast,
    where: str,
    again: bool,
) -> Sentence:
    model = voice.model
    sides = [[key for key, weight in weights.items() if (weight > 0) == up] for up in (True, False)]
    even = all(len({round(weights[key], 3) for key in side}) == 1 for side in sides)
    is_difference = even and abs(sum(map(abs, weights.values())) - 2) < 0.01
    estimate = sizes.stated(
        model, found, fill("*M*~diff~") if is_difference and model.outline.is_experiment else "estimate"
    )
    statistics = joined(", ", [estimate, sizes.tested(model, found), sizes.cohens_d(model, found)])
    verdict = {
        "significant": sizes.is_directed(model, found),
        "higher": found.estimate > 0,
        "name": name,
        "statistics": statistics,
    }
    if is_difference:
        first, second = (
            run(groups(model, factor, side), " combined" if len(side) > 1 else "") for side in sides
        )
        return voice.say("planned_difference", where, again, first=first, second=second, **verdict)
    listed = series(
        f"{numbers.as_typed(round(weight, 3))} for {model.level(factor, key).label}"
        for key, weight in weights.items()
    )
    return voice.say("planned_contrast", where, False, weights=listed, **verdict)


def _pairs_in_brief(
    voice: Voice, described: ContrastSet, found: Mapping[str, Contrast], where: str
) -> Sentence:
    """Levels that exceed the same others share a clause."""
    model, order = voice.model, [level.key for level in voice.model.variable(described.of).levels]
    exceeded: dict[str, list[str]] = {key: [] for key in order}
    directed = {name: each for name, each in found.items() if sizes.is_directed(model, each)}
    for name, each in directed.items():
        lower, higher = sorted(
            described.weights[name], key=lambda key: described.weights[name][key] * each.estimate
        )
        exceeded[higher].append(lower)
    alike: dict[tuple[str, ...], list[str]] = {}
    for higher, lowers in exceeded.items():
        if lowers:
            alike.setdefault(tuple(sorted(lowers, key=order.index)), []).append(higher)
    clauses: list[Content] = [
        fill(
            "for {} than for {}",
            groups(model, described.of, highers),
            groups(model, described.of, list(lowers)),
        )
        for lowers, highers in sorted(alike.items(), key=lambda entry: -len(entry[0]))
    ]
    return voice.say(
        "pairs",
        where,
        clauses=clauses[:_MOST_CLAUSES],
        more=len(clauses) > _MOST_CLAUSES,
        others=len(directed) < len(found),
        factor=model.variable(described.of).label,
        pairwise=described.compare == "pairwise",
    )
