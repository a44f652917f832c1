"""What the robustness checks showed."""

import math
from collections.abc import Iterator

from reportgen.analyses.notices import LARGE_SAMPLE
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.text.changes import (
    Change,
    changes_under,
    effect_name,
)
from reportgen.analyses.regression.report.text.checks import checks_of, remedy_words
from reportgen.analyses.regression.results import Contrast, Effect, Refit
from reportgen.apa import numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.document.inlines import run
from reportgen.document.nodes import Inlines, plain_text

_LARGE_SHIFT = 0.25
_BLURRED = 1.5  # as a ratio of standard errors
_SUGGESTIVE = 1.5  # standard errors
_CLOSE = 2.5  # as a ratio of p to α
_MOST_NAMED = 2  # follow-ups that one check changed


def robustness(group: Group) -> list[Sentence]:
    """Where any check changed a verdict, the text reassures only about rows that were flagged as influential."""
    # Of steps, only these checks are repeated for the steps' own tests.
    is_partial = group.tie == "steps" and any(
        not (name in ("hc3", "classical") or refit.cases_removed)
        for name, refit in checks_of(group.models[-1]).items()
    )
    is_placed = is_partial or len(group.described) > 1
    checked = [_Checked(model, f"in {model.name}" if is_placed else "") for model in group.described]
    changed = [sentence for each in checked for sentence in each.told_changes()]
    steady = {tuple((name, each.flagged(name)) for name in each.steady) for each in checked}
    if changed or len(steady) > 1:
        # The reassurance comes first, so that it cannot be taken for a result of another check.
        held = [each.told_steady() for each in checked if "without_influential" in each.steady]
        moved = [
            each.told_shifts(name, alone=not each.changes)
            for each in checked
            for name in each.shifts
            if name != "without_most_influential"
        ]
        return [*held, *changed, *moved]
    # Of competing models, those that the text passes over may not have held.
    place = plain_text(run("in ", names_of(group.described))) if group.tie == "compared" or is_partial else ""
    first = checked[0]
    held = [_held(group.described, first.words(*first.steady), place, is_partial)] if first.steady else []
    return [
        *held,
        *(
            each.told_shifts(name, alone=not index)
            for each in checked
            for index, name in enumerate(each.shifts)
        ),
    ]


class _Checked:
    """A model's checks, by whether they changed a verdict, moved an estimate, or did neither."""

    def __init__(self, model: Model, place: str) -> None:
        self.model, self.place, self.checks = model, place, checks_of(model)
        self.changes = {name: found for name in self.checks if (found := changes_under(model, name))}
        quiet = [name for name in self.checks if name not in self.changes and self._is_telling(name)]
        self.shifts = {name: moved for name in quiet if (moved := _shifts(model, self.checks[name]))}
        self.steady = [name for name in quiet if name not in self.shifts]

    def _is_telling(self, name: str) -> bool:
        """That one row changes nothing is no news in a large sample, and no comfort if several bend the fit.

        Nor is it near the threshold, where leaving out some other row would tip the verdict.
        """
        model = self.model
        if name == "classical" or not self.checks[name].effects:
            return False
        is_large = (model.result.clusters or model.result.n) >= LARGE_SAMPLE and not model.result.random
        tests = filter(None, (model.result.effects[key].test for key in model.reported_terms))
        is_close = any(1 / _CLOSE < test.p / model.notation.alpha < _CLOSE for test in tests)
        is_bent = any(notice.code == "nonlinearity" for notice in model.notices)
        return name != "without_most_influential" or not (is_large or is_close or is_bent)

    def flagged(self, name: str) -> tuple[int, ...]:
        return self.checks[name].cases_removed if name == "without_influential" else ()

    def words(self, *names: str) -> list[Sentence]:
        return [remedy_words(self.model, name, self.checks[name]) for name in names]

    def told_steady(self) -> Sentence:
        return Sentence("cautions.unchanged", where=self.place, remedy=self.words("without_influential")[0])

    def told_shifts(self, name: str, alone: bool = True) -> Sentence:
        """Only where they stand `alone` is it worth saying that no verdict changed."""
        remedy = self.words(name)[0]
        return Sentence(
            "cautions.shifts", where=self.place, remedy=remedy, alone=alone, shifts=self.shifts[name]
        )

    def told_changes(self) -> Iterator[Sentence]:
        """One sentence for each verdict or for each check, whichever makes fewer."""
        for name, refit in self.checks.items():
            if refit.effects is None and name != "without_most_influential":
                subject = self.model.name if self.place else "the model"
                yield Sentence("cautions.failed", remedy=self.words(name)[0], model=subject)
        verdicts: dict[tuple[Inlines, str, int], list[Sentence]] = {}
        for name, found in self.changes.items():
            for each in found:
                under = Sentence("cautions.under", remedy=self.words(name)[0], p=_p_after(each))
                verdicts.setdefault((each.name, each.kind, each.sign), []).append(under)
        if len(verdicts) <= len(self.changes):
            for index, ((subject_name, kind, sign), remedies) in enumerate(verdicts.items()):
                verdict = Sentence("cautions.change", names=[subject_name], kind=kind, sign=sign, ps=[])
                yield Sentence("cautions.changed", **self._start(index), change=verdict, remedies=remedies)
        else:
            for index, (name, found) in enumerate(self.changes.items()):
                remedy = self.words(name)[0]
                yield Sentence(
                    "cautions.changes", **self._start(index), remedy=remedy, changes=_clauses(found)
                )
        slopes = self.checks.get("random_slopes")
        if (
            "random_slopes" in self.changes
            and slopes
            and slopes.gain
            and not self.model.notation.significant(slopes.gain)
        ):
            yield Sentence("cautions.unneeded_slopes", test=self.model.notation.test(slopes.gain))

    def _start(self, index: int) -> dict[str, object]:
        return {"where": self.place, "first": not index}


def _p_after(change: Change) -> Sentence:
    return Sentence("cautions.after", p=change.p_phrase, share_left=change.share_left)


def _clauses(changes: list[Change]) -> list[Sentence]:
    """Like changes share a clause, and many follow-ups are only counted."""
    are_many = sum(each.subject == "follow-up" for each in changes) > _MOST_NAMED
    alike: dict[tuple[bool, str, int], list[Change]] = {}
    for each in changes:
        alike.setdefault((are_many and each.subject == "follow-up", each.kind, each.sign), []).append(each)
    return [
        Sentence("cautions.several", count=Count(len(own)), kind=kind)
        if is_counted and len(own) > 1
        else Sentence(
            "cautions.change",
            names=[each.name for each in own],
            kind=kind,
            sign=sign,
            ps=list(map(_p_after, own)),
        )
        for (is_counted, kind, sign), own in alike.items()
    ]


def _held(models: list[Model], remedies: list[Sentence], place: str, is_partial: bool) -> Sentence:
    first = models[0]
    covariate_changed = any(
        refit.changed for model in models for name, refit in checks_of(model).items() if name != "classical"
    )
    focus = [wording.in_sentence(first.variable(name).label) for name in first.outline.focus]
    return Sentence(
        "cautions.held",
        about=focus if (covariate_changed and first.spec.focus) or (is_partial and len(focus) < 3) else [],
        singly=is_partial,
        remedies=remedies,
        where=place,
        overall=any(model.result.equations for model in models),  # single equations are not compared
        several=len(models) > 1
        or len(first.reported_terms) > 1
        or bool(first.result.contrasts or first.result.breakdowns),
    )


def _shifts(model: Model, refit: Refit) -> list[Sentence]:
    """Significant estimates that a refit moves far or blurs, without changing the verdict."""
    if not (refit.cases_removed or refit.units_removed or refit.slopes_added or refit.means_added):
        return []
    return [each for key in model.reported_terms if (each := _shift(model, refit, key))]


def _collapses(old: Contrast | Effect, new: Contrast | Effect) -> bool:
    """An estimate that falls short of significance may still look large to a reader."""
    before, after = old.estimate or 0, new.estimate or 0
    return abs(before) > _SUGGESTIVE * (old.se or math.inf) and 0 < after / before < 0.5


def _shift(model: Model, refit: Refit, key: str) -> Sentence | None:
    before, after = model.result.effects[key], (refit.effects or {})[key]
    pairs = zip(before.contrasts.values(), after.contrasts.values(), strict=True)
    changes = [
        (new.estimate or 0) / old.estimate - 1
        for old, new in pairs
        if old.estimate and (sizes.is_directed(model, old) or (before.estimate and _collapses(old, new)))
    ]
    name, found = effect_name(model, model.outline.effect_terms[key]), sizes.single(after)
    if abs(change := max(changes, key=abs, default=0)) > _LARGE_SHIFT:
        has_ratio = found and not model.is_measure and key in model.design.variables
        return Sentence(
            "cautions.shift",
            name=name,
            partly=before.estimate is None,
            larger=change > 0,
            percent=numbers.fixed(100 * abs(change), 0) if model.is_measure else None,
            ratio=equals(model.ratio_symbol, sizes.printed_ratio(model, found).value)
            if found and has_ratio
            else None,
        )
    if changes and refit.slopes_added and before.se and after.se and after.se > _BLURRED * before.se:
        return Sentence("cautions.blurred", name=name, times=numbers.fixed(after.se / before.se, 1))
    return None
