"""What the tests of the sample's table showed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.labels import as_factor, level_of
from reportgen.analyses.descriptives.results import Descriptives
from reportgen.apa import group_names, level_names, nouns, numbers
from reportgen.apa.nouns import is_person
from reportgen.apa.sentences import Sentence
from reportgen.apa.wording import in_sentence
from reportgen.data.dataset import Level, Variable

_MOST_NAMED = 4


@dataclass(frozen=True)
class _Gap:
    """Between two groups."""

    kind: str  # mean, rate or share
    label: str
    values: list[float]

    @property
    def rises(self) -> bool:
        return self.values[1] > self.values[0]


def group_differences(context: Context) -> list[Sentence]:
    """Of two groups, it says which had the higher means."""
    tested = {name: own for name, own in context.described.items() if own.test}
    if not tested:
        return []
    factor = as_factor(context.variable(context.spec.descriptives.by[0]))
    is_of_exposure = group_names.takes_with(factor) and not is_person(context.row.singular)
    levels = [level_of(factor, key) for key in next(iter(tested.values())).by or {}]
    found = {
        name: _gap(as_factor(context.variable(name)), own, is_of_exposure)
        for name, own in tested.items()
        if context.notation.significant(own.test)
    }
    gaps = [gap for gap in found.values() if gap]
    others = [in_sentence(context.variable(name).label) for name, gap in found.items() if not gap]
    if is_of_exposure and found:
        higher, lower = (
            [gap.label for gap in gaps if gap.rises == side]
            for side in (level_names.is_yes(levels[1]), not level_names.is_yes(levels[1]))
        )
        return [
            Sentence("sample.associations", factor=factor.label, higher=higher, lower=lower, others=others)
        ]
    if gaps:
        among = "among those " if group_names.takes_with(factor) else ""
        group = among + group_names.in_group(factor, levels[1])
        other = among + group_names.in_other_group(factor, levels[0])
        return [
            Sentence(
                "sample.group_directions",
                clauses=list(_clauses(gaps)),
                group=group,
                other=other,
                others=others,
            )
        ]
    labels = [context.variable(name).label for name in tested]
    return [
        Sentence(
            "sample.group_differences", differing=others, tested=labels if len(labels) <= _MOST_NAMED else []
        )
    ]


def _gap(variable: Variable, own: Descriptives, is_of_exposure: bool) -> _Gap | None:
    """None if the difference has no one direction."""
    groups, label = list((own.by or {}).values()), in_sentence(variable.label)
    if len(groups) != 2:
        return None
    if not own.counts:
        return _Gap("mean", label, [group.mean or 0 for group in groups])
    if level := _present_level(variable):
        kind = "share" if level_names.are_kinds(level.label) else "rate"
        if kind == "share" and is_of_exposure:
            label = level_names.directed_label(variable)
        elif not level_names.is_yes_no(variable):
            label = f"the share of {level.label}" if kind == "share" else level_names.event_name(variable)
    elif len(own.counts) == 2 and not is_of_exposure:
        level, kind = variable.levels[1], "share"
        which = (
            f"who were {level.label}"
            if level_names.are_people(level.label)
            else f"with {variable.label} “{level.label}”"
        )
        name = level_names.level_name(variable, level)
        if variable.phrase and not variable.phrase.endswith("LEVEL") and variable.phrase.startswith("for "):
            name = group_names.group_name(variable, level)
        label = f"the share {which}" if name == level.label else f"the share accounted for by {name}"
    else:
        return None
    return _Gap(kind, label, [(group.counts or {}).get(level.key, 0) / group.n for group in groups])


def _clauses(gaps: list[_Gap]) -> Iterator[dict[str, object]]:
    """Those of one kind and direction share a clause."""
    for kind, rises in product(("mean", "rate", "share"), (True, False)):
        if own := [gap for gap in gaps if (gap.kind, gap.rises) == (kind, rises)]:
            labels, has_shares = [gap.label for gap in own], kind != "mean" and len(own) == 1
            yield {
                "labels": labels,
                "was": _was(labels),
                "is_rate": kind == "rate",
                "higher": rises,
                "shares": [numbers.share(each) for each in own[0].values[::-1] if has_shares],
            }


def _present_level(variable: Variable) -> Level | None:
    """The yes of a yes/no variable, the event of a binary one, or the second of two kinds of people."""
    if level_names.is_yes_no(variable):
        return next(filter(level_names.is_yes, variable.levels))
    is_of_people = len(variable.levels) == 2 and level_names.are_kinds(variable.levels[1].label)
    return variable.levels[1] if variable.kind == "binary" or is_of_people else None


def rank_differences(context: Context) -> Iterator[Sentence]:
    """Where a long tail hides a difference from the test of means, or makes one."""
    significant = context.notation.significant
    for name, own in context.described.items():
        if own.rank_test and own.test and significant(own.rank_test) != significant(own.test):
            factor, groups = as_factor(context.variable(context.spec.descriptives.by[0])), own.by or {}
            medians = {key: each.median or 0 for key, each in groups.items()}
            top = [key for key in medians if medians[key] == max(medians.values())]
            is_placed = len(top) == 1 and len(context.spec.descriptives.by) == 1
            label = in_sentence(context.variable(name).label)
            yield Sentence(
                "sample.by_ranks",
                label=label,
                was=_was([label]),
                significant=significant(own.rank_test),
                test=context.notation.test(own.rank_test),
                highest=group_names.in_group(factor, level_of(factor, top[0])) if is_placed else None,
                two=len(groups) == 2,
            )


def _was(labels: list[str]) -> str:
    return "were" if len(labels) > 1 or any(map(nouns.is_plural, labels)) else "was"
