"""What the tests of the sample's table showed."""

from collections.abc import Iterator

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.labels import as_factor, level_of
from reportgen.apa import group_names, level_names, nouns, numbers
from reportgen.apa.nouns import is_person
from reportgen.apa.sentences import Sentence
from reportgen.apa.wording import in_sentence
from reportgen.data.dataset import Level, Variable

_MOST_NAMED = 4


def group_differences(context: Context) -> list[Sentence]:
    """Of two groups, it says which had the higher means."""
    tested = {name: own for name, own in context.described.items() if own.test}
    if not tested:
        return []
    factor = as_factor(context.variable(context.spec.descriptives.by[0]))
    is_of_exposure = group_names.takes_with(factor) and not is_person(context.row.singular)
    levels = [level_of(factor, key) for key in next(iter(tested.values())).by or {}]
    # By their kind, and whether the second group is the higher: each label with its two values.
    directed: dict[tuple[str, bool], dict[str, list[float]]] = {}
    others = []
    for name, own in tested.items():
        if not context.notation.significant(own.test):
            continue
        variable, groups = as_factor(context.variable(name)), list((own.by or {}).values())
        label, values = in_sentence(variable.label), [group.mean or 0 for group in groups]
        present = _present_level(variable) if own.counts and len(groups) == 2 else None
        kind = "mean"
        if present:
            kind = "share" if level_names.are_kinds(present.label) else "rate"
            if not level_names.is_yes_no(variable):
                label = (
                    f"the share of {present.label}" if kind == "share" else level_names.event_name(variable)
                )
        elif len(own.counts or ()) == 2 == len(groups) and not is_of_exposure:
            present, kind = variable.levels[1], "share"
            label = f"the share with {variable.label} “{present.label}”"
        if present:
            values = [(each.counts or {}).get(present.key, 0) / each.n for each in groups]
        if present or (not own.counts and len(groups) == 2):
            directed.setdefault((kind, values[1] > values[0]), {})[label] = values
        else:
            others.append(label)
    if is_of_exposure and (directed or others):
        higher, lower = (
            [label for (_, is_higher), own in directed.items() if is_higher == side for label in own]
            for side in (level_names.is_yes(levels[1]), not level_names.is_yes(levels[1]))
        )
        return [
            Sentence("sample.associations", factor=factor.label, higher=higher, lower=lower, others=others)
        ]
    among = "among those " if group_names.takes_with(factor) else ""
    if directed:
        clauses = [
            {
                "labels": list(own),
                "was": _was(list(own)),
                "is_rate": kind == "rate",
                "higher": is_higher,
                "shares": [numbers.share(each) for values in own.values() for each in values[::-1]]
                if kind != "mean" and len(own) == 1
                else [],
            }
            for (kind, is_higher), own in sorted(
                directed.items(), key=lambda each: (each[0][0], not each[0][1])
            )
        ]
        return [
            Sentence(
                "sample.group_directions",
                clauses=clauses,
                group=among + group_names.in_group(factor, levels[1]),
                other=among + group_names.in_other_group(factor, levels[0]),
                others=others,
            )
        ]
    labels = [context.variable(name).label for name in tested]
    return [
        Sentence(
            "sample.group_differences", differing=others, tested=labels if len(labels) <= _MOST_NAMED else []
        )
    ]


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
        if own.rank_test and significant(own.rank_test) != significant(own.test):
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
