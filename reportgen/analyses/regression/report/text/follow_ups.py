"""What the robustness checks changed about contrasts and simple effects."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts
from reportgen.analyses.regression.report.text.checks import (
    changed_follow_ups,
    checks_of,
    focal_changes,
    places_of,
    remedy_words,
)
from reportgen.analyses.regression.results import ChangedFollowUp
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines

_MOST_NAMED = 2


def follow_ups(group: Group) -> list[Sentence]:
    alone = len(group.described) == 1  # else "the other conclusions" could be those of another model
    return [
        sentence
        for model, place in places_of(group).items()
        for sentence in _follow_up_changes(model, place, alone)
    ]


def _follow_up_changes(model: Model, place: str, alone: bool) -> Iterator[Sentence]:
    """Those of an effect whose own verdict changed go without saying."""
    checks = checks_of(model)
    changed = {name: found for name in checks if (found := changed_follow_ups(model, name))}
    held = alone and not any(focal_changes(model, checks[name]) for name in changed)
    distinct = {(follow_up_name(model, each), each.change) for found in changed.values() for each in found}
    if len(distinct) == 1:
        ((name, kind),) = distinct
        remedies = [
            Sentence(
                "cautions.under",
                remedy=remedy_words(model, remedy, checks[remedy]),
                p=_follow_up_p(model, found[0]),
            )
            for remedy, found in changed.items()
        ]
        yield Sentence("cautions.follow_up", where=place, name=name, kind=kind, remedies=remedies, held=held)
        return
    for remedy, found in changed.items():
        changes = []
        for kind in dict.fromkeys(each.change for each in found):
            own = [each for each in found if each.change == kind]
            names, ps = (
                [follow_up_name(model, each) for each in own],
                [_follow_up_p(model, each) for each in own],
            )
            is_many = len(found) > _MOST_NAMED and len(own) > 1
            changes.append(
                Sentence("cautions.several", count=Count(len(own)), kind=kind)
                if is_many
                else Sentence("cautions.named", names=names, ps=ps, kind=kind)
            )
        is_last = remedy == list(changed)[-1]
        yield Sentence(
            "cautions.follow_ups",
            where=place,
            remedy=remedy_words(model, remedy, checks[remedy]),
            held=held and is_last,
            changes=changes,
        )


def _follow_up_p(model: Model, found: ChangedFollowUp) -> Inlines:
    notation = model.notation
    return (
        notation.p_phrase(found.test) if found.p_adjusted is None else notation.adjusted_p(found.p_adjusted)
    )


def follow_up_name(model: Model, found: ChangedFollowUp, article: str = "the ") -> Inlines:
    label, place = model.variable(found.of).label, conditions.where(model, found)
    if not found.weights:
        kind = "difference by" if model.variable(found.of).levels else "association with"
        return joined(" ", [f"{article}{kind} {wording.in_sentence(label)}", place])
    sides = (comparing.groups(model, found.of, side) for side in contrasts.sides(found.weights))
    is_unclear = comparing.needs_naming(model, found.of) and not model.variable(found.of).phrase
    return joined(
        " ",
        [fill("{}difference between {} and {}", article, *sides), f"({label})" if is_unclear else "", place],
    )
