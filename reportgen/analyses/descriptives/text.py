"""What is said about the sample."""

import re
from dataclasses import replace

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.attrition_text import incomplete
from reportgen.analyses.descriptives.labels import (
    is_skewed,
    level_name,
    level_of,
    noun_for,
    value_text,
)
from reportgen.analyses.descriptives.run import tabulated
from reportgen.apa import wording
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.views import Count
from reportgen.data.dataset import ZERO_ONE

_AGE = re.compile(r"(?i)(\w+ )?age")
_SEX = re.compile("(?i)sex|gender")
_MOST_NAMED = 3


def opening(context: Context, table: list[Exhibit]) -> Passage:
    weighted = any(notice.code == "unused-weights" for notice in context.results.notices)
    return Passage(
        [
            *_size(context, table),
            *_portrait(context),
            _group_differences(context),
            *incomplete(context),
            Sentence("sample.unweighted") if weighted else None,
        ]
    )


def _size(context: Context, table: list[Exhibit]) -> list[Sentence]:
    data, aggregate, ids = context.results.data, context.spec.data.aggregate, context.dataset.participants
    units = noun_for(context, data.units.column).counted(data.units.n) if data.units else None
    rows, excluded = context.row.counted(data.rows_analysed), sum(each.n for each in data.exclusions)
    read = wording.Noun(context.spec.data.row or "observation")
    if not aggregate and (data.participants_read or 0) == data.rows_read:
        read = context.row
    sentences = []
    if data.exclusions:
        repeated = (
            ids and data.participants_read and data.participants_read + data.without_id < data.rows_read
        )
        sentences.append(
            Sentence(
                "sample.excluded",
                read=read.counted(data.rows_read),
                source=context.units_of(ids).counted(data.participants_read or 0)
                if ids and repeated
                else None,
                excluded=Count(excluded, data.rows_read),
                reasons=[{"reason": each.reason, "n": Count(each.n)} for each in data.exclusions],
            )
        )
    if aggregate:
        by_id = ids and len(aggregate.by) > len(context.dataset.aggregated_by)
        by = [*([context.units_of(ids).singular] if ids and by_id else []), *context.dataset.aggregated_by]
        kept = read.counted(data.rows_read - excluded)
        sentences.append(
            Sentence(
                "sample.aggregated", kept=kept, remaining=excluded > 0, function=aggregate.function, by=by
            )
        )
    nested = bool(ids and data.participants == data.rows_analysed)
    sentences.append(
        Sentence(
            "sample.size",
            rows=rows,
            units=units,
            nested=nested,
            final=bool(excluded or aggregate),
            groups=_group_sizes(context),
        ).pointing_to(table)
    )
    if data.without_id:
        sentences.append(Sentence("sample.without_id", rows=context.row.counted(data.without_id)))
    return sentences


def _group_sizes(context: Context) -> Sentence | None:
    groups, by = context.results.data.groups, context.spec.descriptives.by
    if groups is None:
        return None
    factors, sizes = [context.variable(name) for name in by], sorted(groups.sizes.values())
    noun = noun_for(context, groups.per).plural if context.results.data.units else None
    if len(by) > 1 or len(sizes) > _MOST_NAMED or sizes[0] == sizes[-1]:
        labels = [factor.label for factor in factors]
        return Sentence(
            "sample.group_range", least=Count(sizes[0]), most=Count(sizes[-1]), noun=noun, by=labels
        )
    factor = factors[0] if factors[0].levels else replace(factors[0], levels=ZERO_ONE)
    if wording.is_yes_no(factor):
        yes = next(filter(wording.is_yes, factor.levels))
        if (words := wording.in_group(factor, yes)).startswith("with "):
            return Sentence(
                "sample.group_share", n=Count(groups.sizes[yes.key], sum(sizes)), noun=noun, group=words
            )
    named = [{"name": level_name(factor, key), "n": Count(size)} for key, size in groups.sizes.items()]
    return Sentence("sample.group_list", groups=named, noun=noun)


def _portrait(context: Context) -> list[Sentence]:
    """Age and sex where the study has them, and otherwise the level of its first outcome."""
    described, sentences = context.described, []
    names = tabulated(context.study, context.dataset)
    data = context.results.data
    one_row_each = not data.units or data.participants == data.rows_analysed
    traits = [name for name in names if described[name].per or one_row_each]
    for name in traits:
        variable, own = context.variable(name), described[name]
        if _AGE.fullmatch(variable.label) and not own.counts and own.sd:
            sentences.append(_typical(context, name))
        elif _SEX.fullmatch(variable.label) and own.counts and variable.levels:
            key = max(own.counts, key=own.counts.__getitem__)
            if len(label := level_of(variable, key).label) > 2 and not wording.is_yes_no(variable):
                noun = noun_for(context, own.per).plural
                count = Count(own.counts[key], own.n)
                known = variable.label if own.missing else None
                sentences.append(Sentence("sample.share", n=count, noun=noun, level=label, known=known))
    if sentences or context.results.data.groups:
        return sentences[:2]
    measured = [model for model in context.spec.models.values() if not model.trials]
    models = [*measured, *context.spec.mediations.values()]
    outcome = next((next(model.variables_used())[0] for model in models), None)
    if any(result.probabilities for result in context.results.models.values()):
        return []  # the mean of a rating that is modelled as categories says little
    if outcome in names and outcome and not described[outcome].counts and described[outcome].sd:
        return [_typical(context, outcome)]
    return []


def _typical(context: Context, name: str) -> Sentence:
    own, label = context.described[name], context.variable(name).label
    assert own.mean is not None
    assert own.median is not None
    if is_skewed(own):
        q1, q3 = value_text(context, name, own.q1), value_text(context, name, own.q3)
        return Sentence("sample.median", label=label, median=context.measured(name, own.median), q1=q1, q3=q3)
    spread = value_text(context, name, own.sd)
    return Sentence("sample.mean", label=label, mean=context.measured(name, own.mean), sd=spread)


def _group_differences(context: Context) -> Sentence | None:
    tests = {name: own.test for name, own in context.described.items() if own.test}
    differing = [
        context.variable(name).label for name, test in tests.items() if context.notation.significant(test)
    ]
    return Sentence("sample.group_differences", differing=differing) if tests else None
