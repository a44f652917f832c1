"""Sentences about the contrasts between a factor's levels."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.comparing import (
    against_reference,
    difference,
    difference_statistics,
    extremes,
    in_groups,
    span,
    two_groups,
)
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Claim, Voice, in_even_parts
from reportgen.analyses.regression.results import Contrast, ContrastSet, rescaled
from reportgen.apa import group_names, level_names, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count, Phrase
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines, plain_text

SCOPES = {
    "pairwise": "in pairwise comparisons",
    "consecutive": "in comparisons of adjacent levels",
    "reference": "in comparisons with the reference level",
}
_MOST_CLAUSES = 4
_LONGEST_LIST = 260  # characters, of the significant pairs
_MOST_IN_FULL = 2  # significant pairs among many


def sets_of(model: Model, name: str, by: str | None) -> dict[str, ContrastSet]:
    found = model.result.contrast_sets.items()
    return {
        key: each for key, each in found if (each.of, each.by, each.equation) == (name, by, model.equation)
    }


def are_many(model: Model, sets: Mapping[str, ContrastSet]) -> bool:
    return sum(len(model.result.contrasts[key]) for key in sets) > MOST_SPELLED_OUT


def contrasts(voice: Voice, sets: Mapping[str, ContrastSet], again: bool) -> Iterator[Sentence]:
    model = voice.model
    if are_many(model, sets) and all(
        len(model.variable(each.of).levels) == 2 and each.compare != "weights" for each in sets.values()
    ):
        yield from _one_pair_at_many_levels(voice, sets)
        return
    for key, described in sets.items():
        within = {described.by: described.level} if described.by and described.level else {}
        where = _place(model, within)
        found = model.result.contrasts[key]
        if len(found) == 1:  # a family of one has nothing to adjust
            found = {name: replace(each, p_adjusted=None) for name, each in found.items()}
        if described.compare == "weights":
            planned = "in planned contrasts" if len(found) > 1 else "in a planned contrast"
            where = ", ".join(filter(None, [planned, where]))
        elif (
            described.compare == "reference"
            and are_many(model, sets)
            and not within
            and any(sizes.is_directed(model, each) for each in found.values())
        ):
            by_level = {sides(described.weights[name])[0][0]: each for name, each in found.items()}
            yield against_reference(voice, described.of, by_level)
            continue
        elif are_many(model, sets):
            has_means = model.outline.is_experiment and not within and len(sets) == 1
            # Steps that are each too small can add up.
            adds_up = (
                described.compare == "consecutive"
                and len(sets) == 1
                and not within
                and not model.equation
                and sizes.is_directed(model, model.result.effects[described.of])
            )
            count = sum(sizes.is_directed(model, each) for each in found.values())
            is_unplaced = not count and sizes.is_directed(model, model.result.effects[described.of])
            if adds_up or (has_means and (count > 1 or is_unplaced)):
                yield extremes(voice, described.of)
                where = SCOPES["pairwise"] if count else ""
            is_evident = described.compare == "pairwise" or (within and key != next(iter(sets)))
            scope = "" if is_evident else SCOPES[described.compare]
            where = ", ".join(filter(None, [scope, _place(model, within)])) or where
            yield _pairs_in_brief(
                voice, described, found, where, with_span=not has_means and described.compare != "consecutive"
            )
            continue
        yield from _spelled_out(voice, described, found, within, where, again)


def _one_pair_at_many_levels(voice: Voice, sets: Mapping[str, ContrastSet]) -> Iterator[Sentence]:
    """The levels with a significant difference, if they are few; a table has them all."""
    model, told = voice.model, []
    for key, described in sets.items():
        ((name, found),) = model.result.contrasts[key].items()
        if sizes.is_directed(model, found):
            told.append((described, name, replace(found, p_adjusted=None)))
    first = next(iter(sets.values()))
    by = model.variable(first.by or "")
    yield voice.say(
        "groups.within_levels",
        factor=wording.in_sentence(model.variable(first.of).label),
        by=wording.in_sentence(by.label),
        count=Count(len(told)),
        total=Count(len(sets)),
    )
    for described, name, found in told if len(told) <= MOST_SPELLED_OUT else ():
        within = {by.id: described.level or ""}
        yield from _spelled_out(voice, described, {name: found}, within, _place(model, within), again=False)


def _spelled_out(
    voice: Voice,
    described: ContrastSet,
    found: Mapping[str, Contrast],
    within: Mapping[str, str],
    where: str,
    again: bool,
) -> Iterator[Sentence]:
    """Significant differences, then the others together, then contrasts by name."""
    model = voice.model
    found = {name: _as_mean_difference(described.weights[name], each) for name, each in found.items()}
    # A difference between sets of levels that is not significant reads better under its name.
    differences = [
        name
        for name, each in found.items()
        if _is_difference(described.weights[name])
        and (len(described.weights[name]) == 2 or sizes.is_directed(model, each))
    ]
    significant, others = (
        [
            _difference(voice, described.of, described.weights[name], found[name], within)
            for name in differences
            if sizes.is_directed(model, found[name]) == wanted
        ]
        for wanted in (True, False)
    )
    for claims in in_even_parts(significant, 2):
        yield voice.claim(claims, where, again)
        where, again = "", True
    if others and significant:
        yield voice.say("groups.no_differences", pairs=voice.clauses(others, continued=True))
    elif others:
        yield voice.claim(others, where, again, joiner="or")
    for name in (name for name in found if name not in differences):
        yield _weighted_sum(voice, described, name, found[name], within)


def sides(weights: Mapping[str, float]) -> list[list[str]]:
    return [[key for key, weight in weights.items() if (weight > 0) == up] for up in (True, False)]


def _is_difference(weights: Mapping[str, float]) -> bool:
    """Between two levels, or between the averages of two sets of levels."""
    return all(len({round(weights[key], 3) for key in side}) == 1 for side in sides(weights))


def _as_mean_difference(weights: Mapping[str, float], found: Contrast) -> Contrast:
    """Weights such as 3, −1, −1, −1 give three times the difference that they stand for."""
    times = sum(map(abs, weights.values())) / 2
    return rescaled(found, 1 / times) if _is_difference(weights) and abs(times - 1) > 0.01 else found


def _difference(
    voice: Voice, factor: str, weights: Mapping[str, float], found: Contrast, within: Mapping[str, str]
) -> Claim:
    model, (first, second) = voice.model, sides(weights)
    statistics = difference_statistics(model, found, is_contrast=True)
    if len(weights) == 2:
        return two_groups(voice, factor, (first[0], second[0]), found, statistics, within)
    names = [
        run(in_groups(model, factor, side), " combined" if len(side) > 1 else "") for side in (first, second)
    ]
    for index, side in enumerate((first, second)):
        if 3 < len(side) == len(model.variable(factor).levels) - 1:
            names[index] = run(f"in the {numbers.count_in_words(len(side))} other groups combined")
    return difference(True, found, names, statistics)


def _weighted_sum(
    voice: Voice, described: ContrastSet, name: str, found: Contrast, within: Mapping[str, str]
) -> Sentence:
    model, weights = voice.model, described.weights[name]
    labels = {key: model.level(described.of, key).label for key in weights}
    if _is_difference(weights):
        terms = joined(" vs. ", (series(labels[key] for key in side) for side in sides(weights)))
        terms = () if all(label.casefold() in name.casefold() for label in labels.values()) else terms
        statistics = difference_statistics(model, found, is_contrast=True)
    else:
        terms = run(
            "weights: ",
            series(f"{numbers.as_typed(round(w, 3))} for {labels[key]}" for key, w in weights.items()),
        )
        statistics = joined(", ", [sizes.stated(model, found, "estimate"), sizes.tested(model, found)])
    return voice.say(
        "groups.weighted_sum",
        _place(model, within),
        name=name,
        terms=terms,
        sign=sizes.sign(model, found),
        statistics=statistics,
    )


def _place(model: Model, within: Mapping[str, str]) -> str:
    return "".join(
        group_names.within_group(model.variable(name), model.level(name, key)) for name, key in within.items()
    )


def exceeding(model: Model, described: ContrastSet, found: Mapping[str, Contrast]) -> list[Inlines]:
    """The significant pairs, as 'for A and B than for C'. Levels that exceed the same others share a clause."""
    variable = model.variable(described.of)
    order = [level.key for level in variable.levels]
    exceeded: dict[str, list[str]] = {key: [] for key in order}
    for name, each in found.items():
        if sizes.is_directed(model, each):
            weights = described.weights[name]
            lower, higher = sorted(weights, key=lambda key: weights[key] * each.estimate)
            exceeded[higher].append(lower)
    alike: dict[tuple[str, ...], list[str]] = {}
    for higher, lowers in exceeded.items():
        if lowers:
            alike.setdefault(tuple(sorted(lowers, key=order.index)), []).append(higher)
    return [
        fill("{} than {}", *(in_groups(model, described.of, side) for side in (highers, lowers)))
        for lowers, highers in sorted(alike.items(), key=lambda entry: -len(entry[0]))
    ]


def _set_apart(
    model: Model, described: ContrastSet, found: Mapping[str, Contrast]
) -> tuple[str, bool] | None:
    """A level that is significantly higher, or lower, than each of the others."""
    levels = model.variable(described.of).levels
    for key in (level.key for level in levels):
        signs = [
            sizes.sign(model, each) * described.weights[name][key]
            for name, each in found.items()
            if key in described.weights[name]
        ]
        if abs(sum(signs)) == len(levels) - 1:
            return key, signs[0] > 0
    return None


def _pair_count(voice: Voice, described: ContrastSet, found: Mapping[str, Contrast], where: str) -> Sentence:
    """With the level that exceeds the most others, and the one that the most others exceed."""
    model, higher, lower = voice.model, Counter[str](), Counter[str]()
    for name, each in found.items():
        if sizes.is_directed(model, each):
            weights = described.weights[name]
            low, high = sorted(weights, key=lambda key: weights[key] * each.estimate)
            higher[high], lower[low] = higher[high] + 1, lower[low] + 1
    ends = []
    for counts in (higher, lower):
        most = max(counts.values())
        place = in_groups(model, described.of, [key for key in counts if counts[key] == most])
        ends.append({"place": Phrase(place), "count": Count(most)})
    return voice.tell(
        "groups.pair_count", where, count=Count(higher.total()), total=Count(len(found)), ends=ends
    )


def _pairs_in_brief(
    voice: Voice, described: ContrastSet, found: Mapping[str, Contrast], where: str, with_span: bool
) -> Sentence:
    model = voice.model
    directed = {name: each for name, each in found.items() if sizes.is_directed(model, each)}
    if 0 < len(directed) <= (_MOST_IN_FULL if described.compare == "pairwise" else MOST_SPELLED_OUT) and len(
        directed
    ) < len(found):
        claims = []
        for name, each in directed.items():
            pair = sides(described.weights[name])
            places = [in_groups(model, described.of, side) for side in pair]
            within = {described.by: described.level} if described.by and described.level else {}
            means = [voice.mean(described.of, side[0], within) if len(directed) == 1 else () for side in pair]
            statistics = difference_statistics(model, each, is_contrast=True)
            claims.append(difference(True, each, places, statistics, means))
        pairwise = described.compare == "pairwise"
        return voice.tell("groups.few_pairs", where, True, claims=voice.clauses(claims), pairwise=pairwise)
    clauses, variable = exceeding(model, described, found), model.variable(described.of)
    if described.compare == "pairwise" and len(directed) == len(found) and len(clauses) > 1:
        wins = [
            max(described.weights[name], key=lambda key: described.weights[name][key] * each.estimate)
            for name, each in found.items()
        ]
        order = sorted(variable.levels, key=lambda level: -wins.count(level.key))
        return voice.say(
            "groups.all_pairs",
            where,
            order=[level_names.level_name(variable, each) for each in order],
            span=span(model, found.values()) if with_span else None,
        )
    apart = None
    is_long = len(clauses) > 1 or len(directed) > MOST_SPELLED_OUT
    if is_long and (outlying := _set_apart(model, described, found)):
        key, is_higher = outlying
        apart = {
            "others": group_names.in_every_other(variable),
            "higher": is_higher,
            "place": Phrase(in_groups(model, described.of, [key])),
        }
        clauses = exceeding(
            model,
            described,
            {name: each for name, each in found.items() if key not in described.weights[name]},
        )
    if len(clauses) > _MOST_CLAUSES or sum(len(plain_text(each)) for each in clauses) > _LONGEST_LIST:
        return _pair_count(voice, described, found, where)
    return voice.tell(
        "groups.pairs",
        where,
        True,
        clauses=clauses,
        apart=apart,
        others=len(directed) < len(found),
        span=span(model, directed.values()) if with_span else None,
        factor=model.variable(described.of).label,
        pairwise=described.compare == "pairwise",
    )
