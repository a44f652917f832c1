"""What is said about the sample."""

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.attrition_text import incomplete
from reportgen.analyses.descriptives.group_text import group_differences, rank_differences
from reportgen.analyses.descriptives.labels import as_factor, level_of, noun_for
from reportgen.analyses.descriptives.portrait import portrait
from reportgen.apa import group_names, level_names, nouns
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.views import Count

_MOST_NAMED = 3
_MOST_OCCASIONS = 12
_MANY_UNITS = 10
_USUAL = 0.25  # of the units; if fewer have the most rows, that is not the full course


def opening(context: Context, table: list[Exhibit]) -> Passage:
    weighted = any(notice.code == "unused-weights" for notice in context.results.notices)
    prevalence = _prevalence(context)
    return Passage(
        [
            *_size(context, table, with_groups=not prevalence),
            *portrait(context),
            prevalence,
            *group_differences(context),
            *rank_differences(context),
            *incomplete(context),
            Sentence("sample.unweighted") if weighted else None,
        ]
    )


def _size(context: Context, table: list[Exhibit], with_groups: bool) -> list[Sentence]:
    data, aggregate, ids = context.results.data, context.spec.data.aggregate, context.dataset.participants
    units = [
        noun_for(context, each.column).counted(each.n) for each in (data.units, *data.other_units) if each
    ]
    rows, excluded = context.row.counted(data.rows_analysed), sum(each.n for each in data.exclusions)
    read = context.stated_row or nouns.Noun("observation")
    if not aggregate and (data.participants_read or 0) == data.rows_read:
        read = context.row
    sentences = []
    if data.exclusions:
        # Where most rows belong to another study or wave, its ids need not be this one's.
        source = context.repeated_units if 2 * excluded <= data.rows_read else None
        sentences.append(
            Sentence(
                "sample.excluded",
                read=read.counted(data.rows_read),
                source=source.counted(data.participants_read or 0) if source else None,
                excluded=Count(excluded, data.rows_read),
                noun=read.plural if excluded > 1 else read.singular,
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
            period=_period(context),
            units=units,
            nested=nested,
            rows_each=_rows_each(context),
            trials=_trials(context),
            final=bool(excluded or aggregate),
            groups=_group_sizes(context) if with_groups else None,
        ).pointing_to(table)
    )
    if data.without_id:
        sentences.append(Sentence("sample.without_id", rows=context.row.counted(data.without_id)))
    return sentences


def _rows_each(context: Context) -> dict[str, object] | None:
    """If they differ, as they do after dropout."""
    data = context.results.data
    if not data.units or data.units.fewest_rows == data.units.most_rows:
        return None
    is_series = data.units.most_rows <= _MOST_OCCASIONS and nouns.is_measurement(context.row.singular)
    if data.other_units and not is_series:
        return None
    return {
        "least": Count(data.units.fewest_rows),
        "most": Count(data.units.most_rows),
        "complete": Count(data.units.with_most, data.units.n)
        if is_series and data.units.n >= _MANY_UNITS and data.units.with_most >= _USUAL * data.units.n
        else None,
        "unit": noun_for(context, data.units.column).singular,
        "rows": context.row.plural if data.other_units else "",
    }


def _period(context: Context) -> list[str]:
    """The first and last year of observation."""
    if years := context.series_years():
        return [min(years), max(years)]
    is_dated = context.is_year if context.row.singular == "year" else context.is_calendar
    if not (years := list(filter(is_dated, context.results.descriptives))):
        return []
    own = context.results.descriptives[years[0]]
    return [str(int(end or 0)) for end in (own.min, own.max)]  # 2011.98 lies in 2011


def _prevalence(context: Context) -> Sentence | None:
    """In place of the sizes of two groups that have and lack something."""
    groups, by = context.results.data.groups, context.spec.descriptives.by
    if (
        groups is None
        or len(by) > 1
        or not group_names.takes_with(factor := as_factor(context.variable(by[0])))
    ):
        return None
    yes = next(filter(level_names.is_yes, factor.levels))
    noun = noun_for(context, groups.per).plural if context.results.data.units or _trials(context) else None
    n = Count(groups.sizes.get(yes.key, 0), sum(groups.sizes.values()))
    return Sentence(
        "sample.prevalence",
        is_outcome=any(
            by[0] in model.outcomes and not model.case_control for model in context.spec.models.values()
        ),
        rows=context.row.plural,
        n=n,
        known=Count(sum(groups.sizes.values())) if context.described[by[0]].missing else None,
        noun=noun,
        label=factor.label,
    )


def _group_sizes(context: Context) -> Sentence | None:
    groups, by = context.results.data.groups, context.spec.descriptives.by
    if groups is None:
        return None
    factors, sizes = [context.variable(name) for name in by], sorted(groups.sizes.values())
    noun = noun_for(context, groups.per).plural if context.results.data.units or _trials(context) else None
    if len(by) > 1 or len(sizes) > _MOST_NAMED or sizes[0] == sizes[-1]:
        labels = [factor.label for factor in factors]
        return Sentence(
            "sample.group_range",
            least=Count(sizes[0]),
            most=Count(sizes[-1]),
            noun=noun,
            by=labels,
            names_groups=bool(level_names.DESIGN_FACTOR.search(labels[0])),
        )
    factor = as_factor(factors[0])
    named = [
        {"name": level_names.level_name(factor, level_of(factor, key)), "n": Count(size)}
        for key, size in groups.sizes.items()
    ]
    is_evident = any(factor.label in str(each["name"]) for each in named) or level_names.DESIGN_FACTOR.search(
        factor.label
    )
    label = None if is_evident else factor.label
    return Sentence(
        "sample.group_list", by=label, groups=named, noun=noun, unassigned=Count(groups.unassigned)
    )


def _trials(context: Context) -> str | None:
    """How many the rows hold in all, under their own label if that names what was counted."""
    names = {model.trials for model in context.spec.models.values() if model.trials}
    whole = (each for each in context.results.models.values() if each.n == context.results.data.rows_analysed)
    total = next((each.trials for each in whole if each.trials), None)
    if len(names) != 1 or total is None:
        return None
    variable = context.variable(names.pop())
    return f"{total:,} {nouns.trials_noun(variable.label, variable.unit)}"
