"""Who or what the sample was: age, sex, the level of the outcome, and how its groups differed."""

import re

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.attrition_text import has_notable_loss
from reportgen.analyses.descriptives.labels import (
    as_factor,
    is_skewed,
    level_of,
    noun_for,
    value_text,
    values_text,
    with_unit,
)
from reportgen.analyses.descriptives.selection import has_pooled_rows, informative
from reportgen.analyses.descriptives.tables import needed_rows
from reportgen.apa import group_names, level_names, nouns
from reportgen.apa.nouns import is_person
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.apa.wording import as_count, as_present, in_sentence

_MOST_NAMED = 4
_AGE = re.compile(r"(?i)(\w+ )?age")
_SEX = re.compile("(?i)sex|gender")
_SEX_WORDS = {"woman": "women", "man": "men", "girl": "girls", "boy": "boys"}
_ORDINARY = re.compile("(fe)?males?|(wo)?m[ae]n|girls?|boys?|non-?binary")


def _is_trait(context: Context, name: str) -> bool:
    """Whether each person or other unit has one value."""
    data = context.results.data
    row_is_person = is_person(context.row.singular) or data.participants == data.rows_analysed
    return bool(context.described[name].per) or not data.units or row_is_person


def _commonest(context: Context, name: str) -> str:
    counts = context.described[name].counts or {}
    return max(counts, key=counts.__getitem__)


def is_sex(context: Context, name: str) -> bool:
    """With levels that are words, so that the text can give it."""
    variable = context.variable(name)
    if not (_SEX.fullmatch(variable.label) and variable.levels and _is_trait(context, name)):
        return False
    return len(level_of(variable, _commonest(context, name)).label) > 2 and not level_names.is_yes_no(
        variable
    )


def _counts_beings(context: Context, name: str) -> bool:
    """Not units such as first names or schools, whose share of one sex is not the sample's.

    Nor rows that are half of each sex and are not known to be people, as the strata of a table of rates are.
    """
    own = context.described[name]
    is_by_design = len(set((own.counts or {}).values())) == 1
    return is_person(noun_for(context, own.per).singular) or not (own.per or is_by_design)


def portrayed(context: Context) -> tuple[list[str], list[str], list[str]]:
    """The age, the sex and the outcome that the text describes, where there are such."""
    names, described = informative(context.study, context.dataset), context.described
    measures = [name for name in names if described[name].sd and not described[name].counts]
    ages = [n for n in measures if _AGE.fullmatch(context.variable(n).label) and _is_trait(context, n)][:1]
    sexes = [name for name in names if is_sex(context, name) and _counts_beings(context, name)][:1]
    # A table of baseline variables leaves the outcome to the text.
    is_unlisted = bool(context.spec.descriptives.variables) and not set(_outcomes(context)) & set(names)
    outcomes = [name for name in _outcomes(context) if name in measures or is_unlisted]
    outcomes = [
        name for name in outcomes if name not in ages and described[name].sd and not described[name].counts
    ]
    outcomes = (
        [] if (context.results.data.groups and not is_unlisted) or len(_outcomes(context)) > 1 else outcomes
    )
    rows = needed_rows(context)
    if (
        len(rows) == 1
        and rows[0] in measures
        and rows[0] not in ages + outcomes
        and not context.results.data.groups
    ):
        outcomes = [*rows, *outcomes]  # in place of a table of one row
    return ages, sexes, outcomes


def lone_attribute(context: Context) -> list[str]:
    """A yes/no predictor that would be the only row of the table."""
    rows, outcomes = (
        needed_rows(context),
        {name for each in context.spec.models.values() for name in each.outcomes},
    )
    is_lone = len(rows) == 1 and rows[0] not in outcomes and not context.results.data.groups
    is_lone = is_lone and bool(context.described[rows[0]].counts)
    return rows if is_lone and group_names.takes_with(as_factor(context.variable(rows[0]))) else []


def _presence(context: Context, name: str) -> Sentence:
    variable, own = as_factor(context.variable(name)), context.described[name]
    yes = next(filter(level_names.is_yes, variable.levels))
    return Sentence(
        "sample.presence",
        label=as_present(variable.label),
        plural=nouns.is_plural(variable.label),
        n=Count((own.counts or {}).get(yes.key, 0), own.n),
        rows=noun_for(context, own.per).counted(own.n),
    )


def portrait(context: Context) -> list[Sentence]:
    if has_pooled_rows(context.study, context.dataset):
        return _ranges(context)
    (ages, sexes, outcomes), described = portrayed(context), context.described
    sentences, has_said_whole = list[Sentence](), False
    for own in (ages + sexes, outcomes):
        if not own:
            continue
        # These describe the rows before the incomplete ones are set aside, as the table does.
        whole = has_notable_loss(context) and not any(described[name].missing for name in own)
        whole, has_said_whole = whole and not has_said_whole, whole or has_said_whole
        clauses = [_share(context, name, whole) if name in sexes else _typical(context, name) for name in own]
        sentences.append(
            Sentence("sample.portrait", clauses=clauses, whole=whole, opens_with_number=own[0] in sexes)
        )
    return [*sentences, *(_presence(context, name) for name in lone_attribute(context))]


def _ranges(context: Context) -> list[Sentence]:
    """A mean of rows that stand for many people would mislead, but a range cannot."""
    formulas = (formula for model in context.spec.models.values() for formula in model.formulas)
    names = dict.fromkeys(name for formula in formulas for name in formula.predictors)
    ranges = [
        {
            "label": in_sentence(context.variable(name).label),
            "low": context.setting(name, own.min).removesuffix(f" {context.variable(name).unit}"),
            "high": context.setting(name, own.max),
        }
        for name in names
        if not (own := context.described[name]).counts
        and own.min is not None
        and own.max is not None
        # The sample's size has the years.
        and not (context.is_calendar(name) or (context.row.singular == "year" and context.is_year(name)))
    ]
    return [Sentence("sample.ranges", ranges=ranges)] if 0 < len(ranges) <= _MOST_NAMED else []


def _outcomes(context: Context) -> list[str]:
    if any(result.probabilities for result in context.results.models.values()):
        return []  # the mean of a rating that is modelled as categories says little
    models = (model for model in context.spec.models.values() if not model.exposure)  # theirs are rates
    names = [name for model in models for name in model.outcomes]
    return list(dict.fromkeys([*names, *(each.y for each in context.spec.mediations.values())]))


def _share(context: Context, name: str, whole: bool) -> Sentence:
    variable, own, key = context.variable(name), context.described[name], _commonest(context, name)
    level, noun = level_of(variable, key).label, noun_for(context, own.per)
    if _ORDINARY.fullmatch(level.lower()):
        level = _SEX_WORDS.get(level.lower(), level.lower().replace("males", "male"))
    return Sentence(
        "sample.share",
        n=Count((own.counts or {})[key], own.n),
        noun=None if noun.singular == "observation" else noun.plural,
        level=level,
        are_people=level not in _SEX_WORDS.values()
        or is_person(noun.singular)
        or nouns.is_measurement(noun.singular)
        or level_names.are_kinds(noun.plural),
        known=variable.label if own.missing else None,
        total=Count(own.n),
        whole=whole and not own.per,
    )


def _is_modelled_as_count(context: Context, name: str) -> bool:
    outlines = (
        (model.outline for model in context.prepared["models"].models.values()) if context.spec.models else ()
    )
    return any(each.outcome.id == name and each.outcome_kind == "count" for each in outlines)


def _typical(context: Context, name: str) -> Sentence:
    own, variable = context.described[name], context.variable(name)
    is_count = _is_modelled_as_count(context, name)
    bare = as_count(variable) if is_count else variable.label
    label, units = in_sentence(bare), noun_for(context, own.per)
    if own.per and units.singular not in bare and not bare.endswith(" age"):  # maternal age is another’s
        bare = f"{bare} of the {units.plural}"
        label = f"the {bare}"
    assert own.mean is not None
    assert own.median is not None
    known = Count(own.n) if own.missing and has_notable_loss(context) else None
    if is_skewed(own) and own.q1 != own.q3:
        median, q1, q3 = values_text(context, name, own.median, own.q1, own.q3)
        return Sentence(
            "sample.median",
            label=bare,
            as_subject=nouns.is_plural(label) or label.startswith(("mean ", "median ", "average ")),
            median=with_unit(context, name, median),
            q1=q1,
            q3=q3,
            known=known,
        )
    spread = value_text(context, name, own.sd)
    return Sentence("sample.mean", label=label, mean=context.measured(name, own.mean), sd=spread, known=known)
