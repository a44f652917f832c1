"""What the robustness checks showed."""

from collections.abc import Iterator

from reportgen.analyses.notices import LARGE_SAMPLE
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.text import shifts
from reportgen.analyses.regression.report.text.changes import Change, can_gain, changes_under, step_changes
from reportgen.analyses.regression.report.text.checks import checks_of, remedy_words
from reportgen.analyses.regression.verdicts import MUCH_WIDER, is_borderline, is_close, widening
from reportgen.apa import numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.document.inlines import joined, run
from reportgen.document.nodes import Inlines, plain_text

_OF_ORDINARY_ROWS = ("without_most_influential", "without_outliers")
_CLEAR = 0.1  # of α; a p below that has not merely been tipped
_MOST_NAMED = 2  # follow-ups that one check changed


def robustness(group: Group) -> list[Sentence]:
    """Where any check changed a finding, the text reassures only about rows that were flagged as influential."""
    # Of steps, only these checks are repeated for the steps' own tests.
    is_partial = group.tie == "steps" and (
        group.final_step is not group.models[-1]
        or any(
            not (name in ("hc3", "classical") or refit.cases_removed)
            for name, refit in checks_of(group.models[-1]).items()
            if not refit.powers_added
        )
    )
    is_placed = group.tie == "steps" or len(group.described) > 1
    checked = [_Checked(model, _place(group, model) if is_placed else "") for model in group.described]
    changed = [sentence for each in checked for sentence in each.told_changes()]
    steady = {tuple((name, each.flagged(name)) for name in each.steady) for each in checked}
    if (
        changed
        or any(of_dropped_steps(group))
        or len(steady) > 1
        or any(each.has_changes for each in checked)
    ):
        # The reassurance comes first, so that it cannot be taken for a result of another check.
        return [*(each.told_steady() for each in checked if "without_influential" in each.steady), *changed]
    # Of competing models, those that the text passes over may not have held.
    place = plain_text(run("in ", names_of(group.described))) if group.tie == "compared" or is_partial else ""
    first = checked[0]
    return (
        [_held(group.described, list(map(first.words, first.steady)), place, is_partial)]
        if first.steady
        else []
    )


def of_dropped_steps(group: Group) -> Iterator[Sentence]:
    """The text has given their tests, although it describes an earlier step, as the table of checks does."""
    last = group.models[-1]
    for name, refit in (
        checks_of(last).items() if group.tie == "steps" and last not in group.described else ()
    ):
        if found := [
            each for each in step_changes(last, name) if each.kind == "gained" and can_gain(last, name)
        ]:
            remedy = remedy_words(last, name, refit)
            yield Sentence("cautions.changes", where="", first=True, remedy=remedy, changes=_clauses(found))


def _place(group: Group, model: Model) -> str:
    return (
        f"for {wording.in_sentence(model.outcome.label)}" if group.tie == "outcomes" else f"in {model.name}"
    )


class _Checked:
    """A model's checks, by whether they changed a finding."""

    def __init__(self, model: Model, place: str) -> None:
        self.model, self.place, self.checks = model, place, checks_of(model)
        found = {name: changes_under(model, name) for name in self.checks}
        self.steady = [name for name in found if not found[name] and self._is_telling(name)]
        self.has_changes = any(found.values()) or any(each.between for each in self.checks.values())
        # The changes under a refit that the data do not support are told apart.
        is_overfitted = "random_slopes" in found and self._is_overfitted("random_slopes")
        self.overfitted = found.pop("random_slopes") if is_overfitted else []
        # Once any change is told, silence about the others would mislead.
        is_news = any(self._is_news(name, each) for name, own in found.items() for each in own)
        alpha = model.notation.alpha
        clear = {
            name for name, own in found.items() if not all(_is_tipped_in(name, each, alpha) for each in own)
        }
        is_of_contrasts = any(each.subject == "contrast" for name in clear for each in found[name])
        self.changes = {
            name: own for name, own in found.items() if own and is_news and (name in clear or is_of_contrasts)
        }
        self.tipped = {
            name: tipped
            for name, own in found.items()
            if name not in self.changes and (tipped := [each for each in own if each.subject == "contrast"])
        }

    def _is_news(self, name: str, change: Change) -> bool:
        """Among many comparisons, leaving out an ordinary row tips some. The table has them all."""
        if name not in _OF_ORDINARY_ROWS:
            return True
        if change.kind == "stronger" and is_close(change.p_before, self.model.notation.alpha):
            return False  # it would reassure, although leaving out another row may undo the finding
        alpha = self.model.notation.alpha
        is_tipped = _is_tipped_in(name, change, alpha) or is_close(change.p_after, alpha)
        return change.subject != "contrast" or not is_tipped

    def _is_telling(self, name: str) -> bool:
        """That one row changes nothing is no news in a large sample, and no comfort if several bend the fit.

        Nor is it near the threshold, where leaving out some other row would tip the verdict. And a refit
        that is singular, or far less precise, confirms nothing.
        """
        model = self.model
        if (
            name in ("classical", "without_outliers", "without_decisive", "within_units", "higher_powers")
            or not self.checks[name].effects
            or not any(model.result.effects[key].test for key in model.reported_terms)
            or (name == "random_slopes" and self.checks[name].singular)
        ):
            return False
        refitted = self.checks[name].effects or {}
        if any(
            key in self.checks[name].changed or shifts.is_blurred(model.result.effects[key], refitted[key])
            for key in model.reported_terms
        ):
            return False
        is_large = (model.result.clusters or model.result.n) >= LARGE_SAMPLE and not model.result.random
        reported = (model.result.effects[key] for key in model.reported_terms)
        is_bent = any(notice.code == "nonlinearity" for notice in model.notices)
        is_partial = len(model.result.random) - len(model.row_level) > 1  # only one grouping loses a unit
        return name != "without_most_influential" or not (
            is_large or is_borderline(reported, model.notation.alpha) or is_bent or is_partial
        )

    def flagged(self, name: str) -> tuple[int, ...]:
        """The rows that the words for a check count or name."""
        is_named = name == "without_influential" or self.model.context.series_years()
        return self.checks[name].cases_removed if is_named else ()

    def words(self, name: str) -> Sentence:
        return remedy_words(self.model, name, self.checks[name])

    def told_steady(self) -> Sentence:
        return Sentence("cautions.unchanged", where=self.place, remedy=self.words("without_influential"))

    def told_changes(self) -> Iterator[Sentence]:
        """One sentence for each change or for each check, whichever makes fewer."""
        for name, refit in self.checks.items():
            # Without the only row of a level there is no fit. The cautions name that level, if it is focal.
            is_lone = refit.cases_removed and self.model.result.diagnostics.max_leverage == 1
            if refit.effects is None and not is_lone:
                subject = self.model.name if self.place else "the model"
                yield Sentence(
                    "cautions.failed",
                    remedy=self.words(name),
                    model=subject,
                )
        verdicts: dict[tuple[Inlines, str, int, Inlines], list[Sentence]] = {}
        for name, found in self.changes.items():
            for each in found:
                under = Sentence("cautions.under", remedy=self.words(name), p=each.statistics)
                verdicts.setdefault((each.name, each.kind, each.sign, each.ends), []).append(under)
        # A check with a long name is not named twice.
        is_repeated = any(
            len(own) > 1 and self.checks[name].cases_removed for name, own in self.changes.items()
        )
        if len(verdicts) <= len(self.changes) and not is_repeated:
            for index, ((subject_name, kind, sign, ends), remedies) in enumerate(verdicts.items()):
                verdict = Sentence("cautions.change", names=[subject_name], kind=kind, sign=sign, ps=[])
                yield Sentence(
                    "cautions.changed", **self._start(index), change=verdict, remedies=remedies, ends=ends
                )
        else:
            for index, (name, found) in enumerate(self.changes.items()):
                clauses = _clauses(found)
                yield Sentence(
                    "cautions.changes", **self._start(index), remedy=self.words(name), changes=clauses
                )
        for name, found in self.tipped.items():
            yield Sentence(
                "cautions.changes",
                where=self.place,
                first=False,
                remedy=self.words(name),
                changes=_clauses(found),
            )
        is_sound = all(notice.code != "singular" for notice in self.model.notices)
        if is_sound and (singular := [name for name in self.changes if self.checks[name].singular]):
            named = list(map(self.words, singular)) if len(self.changes) > 1 else []
            yield Sentence("cautions.singular_refit", remedies=named)
        yield from self._random_slopes()

    def _is_overfitted(self, name: str) -> bool:
        refit = self.checks[name]
        return refit.singular and refit.gain is not None and not self.model.notation.significant(refit.gain)

    def _random_slopes(self) -> Iterator[Sentence]:
        """Whether the data call for them."""
        refit, notation = self.checks.get("random_slopes"), self.model.notation
        if not (refit and refit.gain):
            return
        test, ratio = notation.test(refit.gain), widening(self.model.outline, self.model.result, refit)
        if self.overfitted:
            yield Sentence(
                "cautions.overfitted",
                where=self.place,
                remedy=self.words("random_slopes"),
                changes=_clauses(self.overfitted) if len(self.overfitted) <= _MOST_NAMED else [],
                count=Count(len(self.overfitted)),
                test=test,
            )
        elif "random_slopes" in self.changes and not notation.significant(refit.gain):
            yield Sentence("cautions.unneeded_slopes", test=test)
        elif notation.significant(refit.gain) and ratio > MUCH_WIDER:
            is_named = "random_slopes" in self.changes
            yield Sentence(
                "cautions.needed_slopes",
                slopes=[] if is_named else [self.model.variable(name).label for name in refit.slopes_added],
                test=test,
                ratio=numbers.fixed(ratio, 1),
            )

    def _start(self, index: int) -> dict[str, object]:
        names_its_step = all(each.subject == "step" for own in self.changes.values() for each in own)
        return {"where": "" if index or names_its_step else self.place, "first": not index}


def _is_tipped_in(name: str, change: Change, alpha: float) -> bool:
    """A contrast that is significant only without some row is no finding, and stays in the table."""
    is_clear = change.p_after is not None and change.p_after < _CLEAR * alpha
    return (
        name in _OF_ORDINARY_ROWS and (change.subject, change.kind) == ("contrast", "gained") and not is_clear
    )


def _clauses(changes: list[Change]) -> list[Sentence]:
    """Like changes share a clause, and many follow-ups are only counted."""
    follow_ups = [each for each in changes if each.subject in ("pair", "contrast", "simple effect")]
    are_many = len(follow_ups) > _MOST_NAMED
    alike: dict[tuple[bool, str, int], list[Change]] = {}
    for each in changes:
        alike.setdefault((are_many and each in follow_ups, each.kind, each.sign), []).append(each)
    return [
        Sentence("cautions.several", count=Count(len(own)), kind=kind)
        if is_counted and len(own) > _MOST_NAMED
        else Sentence(
            "cautions.change",
            names=[each.name for each in own],
            kind=kind,
            sign=sign,
            ps=[joined(", ", [each.statistics, each.ends]) for each in own],
        )
        for (is_counted, kind, sign), own in alike.items()
    ]


def _held(models: list[Model], remedies: list[Sentence], place: str, is_partial: bool) -> Sentence:
    first = models[0]
    covariate_changed = any(
        refit.changed for model in models for name, refit in checks_of(model).items() if name != "classical"
    )
    focus = [wording.in_sentence(first.variable(name).label) for name in first.outline.focus]
    # The test of the whole model, which the text gives, is not repeated.
    is_narrow = is_partial or (first.outline.covariates and not first.outline.is_experiment)
    return Sentence(
        "cautions.held",
        about=focus if (covariate_changed and first.spec.focus) or (is_narrow and len(focus) < 3) else [],
        singly=is_partial,
        remedies=remedies,
        where=place,
        overall=any(model.result.equations for model in models),  # single equations are not compared
        several=len(models) > 1
        or len(first.reported_terms) > 1
        or bool(first.result.contrasts or first.result.breakdowns),
    )
