"""What is said about incomplete rows."""

from collections.abc import Iterator

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives import selection
from reportgen.analyses.descriptives.labels import (
    as_factor,
    level_of,
    noun_for,
    values_text,
    with_unit,
)
from reportgen.analyses.descriptives.results import FEWEST_COMPARED, Attrition, Difference
from reportgen.apa import group_names, level_names, nouns, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count

_MOST_LEVELS = 5
_NOTABLE_LOSS = 0.05  # of the rows
_COMPARED_LOSS = 0.02
_NOTABLE_DIFFERENCE = 0.2  # standard deviations
_STANDARD_ERRORS = 1.5  # among a few rows, a smaller difference is noise
_CLEAR = 3  # standard errors
_MOST_NAMED = 3
_MOST_GAPS = 4
_FEW_KNOWN = 30
_SLIGHT = 0.05  # of the interquartile range


def _sample_sizes(context: Context) -> set[int]:
    results = context.results
    sizes = {pair.n for each in results.correlations.values() for pair in each.pairs.values()}
    return (
        sizes
        | {model.n for model in results.models.values()}
        | {each.n for each in results.mediations.values()}
    )


def has_notable_loss(context: Context) -> bool:
    data = context.results.data
    return data.attrition is not None and data.attrition.rows >= _NOTABLE_LOSS * data.rows_analysed


def incomplete(context: Context) -> list[Sentence | None]:
    data = context.results.data
    if (lost := data.attrition) is None:
        return []
    ranked = sorted(lost.missing, key=lambda name: -lost.missing[name])
    labels = [
        context.variable(name).label
        if name in context.dataset.variables
        else f"the {noun_for(context, name).singular} identifier"
        for name in ranked
    ]
    whole_units = None
    if data.units and lost.units:
        whole_units = {
            "n": Count(lost.units, data.units.n),
            "of": noun_for(context, data.units.column).counted(data.units.n),
        }
    left, tied = data.rows_analysed - lost.rows, list(lost.missing.values()).count(lost.missing[ranked[0]])
    return [
        Sentence(
            "sample.incomplete",
            rows=context.row.counted(lost.rows),
            share=numbers.share(lost.rows / data.rows_analysed),
            labels=labels if len(labels) <= _MOST_NAMED else [],
            commonest=labels[:tied] if tied < 3 else [],
            empty=Count(lost.empty) if 0 < lost.empty < lost.rows else None,
            together=set(lost.missing.values()) == {lost.rows},
            left=Count(left) if _sample_sizes(context) == {left} else None,
            units=whole_units,
        ),
        *(_how_they_differed(context, lost) if lost.rows >= _COMPARED_LOSS * data.rows_analysed else ()),
    ]


def _is_notable(found: Difference, rows: int) -> bool:
    """Among many lost rows, a clear difference of half the usual size is enough to bias a result."""
    size, error = abs(found.standardized), (1 / found.known + 1 / max(rows - found.known, 1)) ** 0.5
    is_clear = size >= max(_NOTABLE_DIFFERENCE / 2, _CLEAR * error)
    return is_clear or size >= max(_NOTABLE_DIFFERENCE, _STANDARD_ERRORS / found.known**0.5)


def _how_they_differed(context: Context, lost: Attrition) -> Iterator[Sentence]:
    outcomes = {name for model in context.spec.models.values() for name in model.outcomes}

    def compared(name: str, found: Difference) -> Sentence:
        is_few = found.known < min(lost.rows, max(lost.rows / 2, _FEW_KNOWN))
        variable, known = context.variable(name), Count(found.known) if is_few else None
        if found.level is None:
            theirs, kept = values_text(context, name, found.lost, found.kept)
            values = wording.versus(theirs, with_unit(context, name, kept), variable.unit)
            return Sentence(
                "sample.mean_gap",
                label=wording.in_sentence(variable.label),
                plural=nouns.is_plural(wording.in_sentence(variable.label)),
                higher=found.lost > found.kept,
                is_year=context.is_year(name),
                median=found.skewed,
                values=values,
                known=known,
            )
        variable = as_factor(variable)
        level = level_names.level_label(variable, level_of(variable, found.level))
        is_second = len(variable.levels) == 2 and variable.levels[1].key == found.level
        is_event = variable.kind == "binary" or level_names.is_yes_no(variable)
        plain = is_second and is_event and level_names.event_name(variable) == variable.label
        place = group_names.in_group(variable, level_of(variable, found.level))
        is_place = place.startswith(("in ", "at ", "on ", "from ", "during ")) and (
            context.row.plural not in place
            if variable.phrase
            else not (is_event or name in outcomes or "“" in place)
            and (variable.label in place or not place.endswith(" group"))
        )
        if is_kind := bool(variable.phrase) and place.endswith(f" {context.row.plural}"):
            level = group_names.group_name(variable, level_of(variable, found.level))  # public colleges
        return Sentence(
            "sample.share_gap",
            label=variable.label,
            level=None if plain else level,
            place=place.removeprefix("among those ")
            if place.startswith("among those aged")
            else is_place and place,
            plural=nouns.is_plural(variable.label),
            people=not plain and (is_kind or level_names.are_people(level)),
            are_rows=not (context.described[name].per and nouns.is_plural(level)),
            higher=found.lost > found.kept,
            lost=numbers.share(found.lost),
            kept=numbers.share(found.kept),
            known=known,
        )

    for name, value in lost.confined_to.items():  # lost by design, so there is no selection to describe
        label = wording.in_sentence(context.variable(name).label)
        yield Sentence(
            "sample.confined",
            rows=context.row.plural,
            label=label,
            plural=nouns.is_plural(label),
            value=context.setting(name, value),
        )
        return
    if not lost.differences:
        return
    ranked = sorted(lost.differences.items(), key=lambda entry: -abs(entry[1].standardized))
    notable = [
        (name, found) for name, found in ranked if _is_notable(found, context.results.data.rows_analysed)
    ]
    arms = [name for name, found in notable if found.level is not None and _is_arm(context, lost, name)]
    yield from (_loss_by_group(context, name, lost.differences[name]) for name in arms)
    notable = [(name, found) for name, found in notable if name not in arms]
    is_similar = not (notable or arms) and all(
        # Years that are missing at both ends of a series have an ordinary mean.
        abs(found.standardized) < _NOTABLE_DIFFERENCE
        and found.known >= FEWEST_COMPARED
        and not context.is_calendar(name)
        for name, found in ranked
    )
    clear = [name for name, found in notable if _shows(context, name, found)]
    focal = {name for model in context.spec.models.values() for name in model.focus}
    # Several outcomes would crowd out the predictors, so only one leads.
    leading = next((name for name in clear if name in outcomes), None)
    in_order = sorted(clear, key=lambda name: (name != leading, name in outcomes, name not in focal))
    named = clear if len(clear) == _MOST_GAPS + 1 else in_order[:_MOST_GAPS]  # one more costs little
    gaps = [compared(name, lost.differences[name]) for name in named]
    if not (gaps or is_similar):
        return
    labels = [context.variable(name).label for name in lost.differences]
    uncompared = [
        context.variable(name).label
        for name, count in lost.missing.items()
        if count < lost.rows and name in context.dataset.variables and name not in lost.differences
    ]
    yield Sentence(
        "sample.lost_differed",
        rows=context.row.plural,
        gaps=gaps,
        partly=any(name in lost.missing for name in named),
        others=[context.variable(name).label for name, _ in notable if name not in named],
        lacks_outcome=any(context.variable(name).label in uncompared for name in outcomes),
        compared=labels if len(labels) <= _MOST_NAMED else [],
        uncompared=uncompared,
        of_ranks=any(found.skewed for _, found in ranked),
        bound=numbers.as_typed(_NOTABLE_DIFFERENCE),
    )


def _shows(context: Context, name: str, found: Difference) -> bool:
    """Medians can be all but equal, or in the other order than the ranks."""
    own, gap = context.results.descriptives[name], found.lost - found.kept
    least = _SLIGHT * ((own.q3 or 0) - (own.q1 or 0)) if found.skewed else 0
    return gap * found.standardized > 0 and abs(gap) > least


def _is_arm(context: Context, lost: Attrition, name: str) -> bool:
    """A focal or repeated factor, or the year, that every row has."""
    variable = as_factor(context.variable(name))
    is_focal = name in selection.arms(context.study)
    return (is_focal or variable.within or level_names.are_years(variable)) and name not in lost.missing


def _loss_by_group(context: Context, name: str, found: Difference) -> Sentence:
    """Readers of a trial ask how many each arm or wave lost. Of many, the least and the most."""
    factor, keys = as_factor(context.variable(name)), list(found.losses)
    if is_range := len(keys) > _MOST_LEVELS:
        keys = [end(keys, key=found.losses.__getitem__) for end in (min, max)]
    places = group_names.in_groups(factor, *(level_of(factor, key) for key in keys))
    return Sentence(
        "sample.loss_by_group",
        losses=[
            f"{numbers.share(found.losses[key])} {place}" for key, place in zip(keys, places, strict=True)
        ],
        is_range=is_range,
    )
