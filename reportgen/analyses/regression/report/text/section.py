"""The section of a group of models: its heading, its paragraphs, and the tables and figures that they point to."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from reportgen.analyses.regression.report.groups import Group, by_variable
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.plots.fit import interaction_to_show, predictors_to_show
from reportgen.analyses.regression.report.tables.effects import MOST_CONTRASTS, term_table
from reportgen.analyses.regression.report.tables.outcomes import (
    compares_outcomes,
    outcome_cells_table,
    outcome_contrasts_table,
    outcomes_table,
)
from reportgen.analyses.regression.report.text import (
    cautions,
    contrasts,
    findings,
    model_fit,
    opening,
    outcomes,
    refits,
)
from reportgen.analyses.regression.report.text.adjustment import adjustment
from reportgen.analyses.regression.report.text.comparing import observed_means
from reportgen.analyses.regression.report.text.earlier_steps import earlier_steps
from reportgen.analyses.regression.report.text.many_models import in_brief
from reportgen.analyses.regression.report.text.overlap import is_out_of_range
from reportgen.analyses.regression.report.text.predictions import predictions
from reportgen.analyses.regression.report.text.simple_effects import needs_table
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.apa import group_names, model_names
from reportgen.apa.exhibits import Exhibit, shown
from reportgen.apa.sentences import Passage, Sentence, introductions
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import Inlines

if TYPE_CHECKING:
    from reportgen.analyses.regression.report.views.groups import GroupView

_MOST_IN_NOTE = 3  # covariates; more need the table of coefficients
_LONG_PARAGRAPH = 7  # sentences; with more, the cautions start a new one
_MOST_TESTS = 3  # that the text gives in full, so that a table of them would only repeat it
_MOST_COEFFICIENTS = 6  # of a factorial mixed model; with more, its table has the tests
# The sentences that point to a table, since they sum it up.
_SUMMARIES = {
    "contrast_table": (
        "pairs",
        "pair_count",
        "few_pairs",
        "all_pairs",
        "probes",
        "within_levels",
        "levels",
        "many_levels",
    ),
    "slope_table": ("term", "dependence", "group_slopes", "group_turns", "differ"),
    "means_table": ("term", "omnibus", "claims"),
}


def heading(group: Group, alone: bool) -> Inlines:
    model = group.first
    outcome = group.outcomes
    if group.tie == "steps" and not group.models[-1].result.random:
        return fill(
            "hierarchical {} of {}",
            "regression" if model.is_measure else model.outline.vocabulary.model,
            outcome,
        )
    if group.tie in ("steps", "compared"):
        return fill("models of {}", outcome)
    if model.spec.label:
        return fill(
            "{}: {}",
            outcome,
            model_names.heading(model_names.in_text(model.id, model.spec.label, alone=False)),
        )
    if group.tie == "levels" and model.spec.by:
        return fill("separate regressions of {} by {}", outcome, model.context.variable(model.spec.by).label)
    if not alone and group.tie == "alone" and not model.name.startswith("the model of"):
        return fill("{}: {}", outcome, model.heading)
    if model.outline.is_experiment:
        return fill("{} by {}", outcome, series(model.variable(name).label for name in model.outline.focus))
    return fill("{}{} of {}", model.outline.vocabulary.model, "s" if group.tie == "outcomes" else "", outcome)


def _illustrated(model: Model, sentences: list[Sentence]) -> Sentence:
    """The first finding that the model's figure shows."""
    focus, drawn = model.outline.focus, interaction_to_show(model)
    if set(drawn) >= set(focus) and not any(map(model.is_curved, drawn[1:])):
        return sentences[0]
    terms = [set(drawn)] if drawn else [{name} for name in predictors_to_show(model, focus) or focus]
    shown = (
        each
        for each in sentences
        if any(term in terms for term in each._terms) or (drawn and each._macro == "findings.no_terms")
    )
    return next(shown, sentences[0])


class Section:
    """Chooses the main text's exhibits once, and writes around them."""

    def __init__(self, view: "GroupView") -> None:
        self._view, self._group = view, view._group
        self._present = self._group.context.exhibits.present
        self._hidden = {name for model in self._group.models for name in model.spec.hide}
        self._asked = [
            exhibit
            for model, own in zip(self._group.models, view.models, strict=True)
            for exhibit in shown(
                view._shown_from(own),
                model.spec.show,
                model.context.study.place("models", model.outline.plan.written_id, "show"),
            )
        ]
        self._said: list[Exhibit] = []

    def _point(self, sentence: Sentence, *exhibits: Exhibit | None) -> Sentence:
        fresh = [each for each in self._present(*exhibits) if each not in self._said]
        self._said += fresh
        return sentence.pointing_to(fresh)

    def _own(self, model: Model, name: str) -> Exhibit | None:
        view = self._view.models[self._group.models.index(model)]
        return None if name in self._hidden else getattr(view, name)

    def _main_tables(self) -> list[Exhibit | None]:
        """An experiment has its means in place of coefficients, or its tests if the text cannot hold them all."""
        group, model = self._group, self._group.first
        if "table" in self._hidden and (group.tie != "alone" or not model.outline.is_experiment):
            return []
        if group.is_paired_test:
            return []
        if compares_outcomes(group):
            return [group.context.exhibits.table((*group.key, "means"), partial(outcomes_table, group))]
        if group.tie == "outcomes" and all(
            each.outline.is_experiment and each.is_measure for each in group.models
        ):
            make = partial(term_table, *group.models)
            tests = (
                [group.context.exhibits.table((*group.key, "terms"), make)]
                if group.is_of_experiments
                else self._view.tables
            )
            if self._has_described_means(model):
                return tests
            return [
                group.context.exhibits.table((*group.key, "cells"), partial(outcome_cells_table, group)),
                *tests,
            ]
        if self._is_factorial_mixed(model):
            has_means = self._has_described_means(model) and not model.result.contrasts
            is_told_whole = len(model.result.effects) <= _MOST_TESTS and not has_means
            return [self._own(model, "means_table" if is_told_whole else "term_table")]
        if self._is_one_way_mixed(model):
            return [self._own(model, "means_table")]
        if (
            group.tie != "alone"
            or not model.outline.is_experiment
            or model.result.random
            or model.result.perfect
            or len(model.outline.covariates) > _MOST_IN_NOTE
        ):
            return [] if "table" in self._hidden else self._view.tables
        terms = model.outline.focal_terms.values()
        factors = {name for term in terms for name in term.variables}
        if len(factors) > 2:
            return [self._own(model, "term_table")]
        is_t_test = len(model.design.columns) == 1
        if is_t_test or self._has_described_means(model):
            return []
        return [self._own(model, "means_table")]

    def _is_factorial_mixed(self, model: Model) -> bool:
        """With too many coefficients to read, none of which is a finding."""
        is_crossed = any(len(term.parts) > 1 for term in model.outline.focal_terms.values())
        is_experiment = self._group.tie == "alone" and model.outline.is_experiment and model.is_measure
        is_large = len(model.design.columns) > _MOST_COEFFICIENTS
        return is_experiment and bool(model.result.random) and is_crossed and is_large

    def _is_one_way_mixed(self, model: Model) -> bool:
        """Its coefficients would only repeat some of its contrasts, without their adjustment."""
        is_one_way = model.outline.is_experiment and len(model.design.formula.terms) == 1
        is_plain = not any(each.terms for each in model.design.formula.random)
        is_alone = self._group.tie == "alone" and model.is_measure
        return is_alone and is_one_way and is_plain and bool(model.result.random and model.result.contrasts)

    def _without_observed_means(self, model: Model) -> list[str]:
        """The factors of few levels whose means no table has, since one of coefficients stands in its place."""
        outline, spec = model.outline, model.context.spec.descriptives
        if model.result.random:
            names = [
                name
                for name in outline.focus
                if model.variable(name).within and not (outline.is_experiment and model.is_measure)
            ]
        else:
            has_coefficients = model.spec.crude or len(outline.covariates) > _MOST_IN_NOTE
            names = list(outline.focus) if has_coefficients and len(outline.focal_terms) == 1 else []
        is_listed = model.outcome.id in (spec.variables or [model.outcome.id])
        return [
            name
            for name in names
            if len(names) == 1
            and (
                model.is_measure
                or (model.result.random and outline.outcome_kind == "count" and not model.spec.exposure)
            )
            and 0 < len(model.variable(name).levels) <= _MOST_IN_NOTE
            and not (is_listed and name in spec.by)
        ]

    def _has_described_means(self, model: Model) -> bool:
        """Whether the table of the sample has the means that the model compares."""
        spec = model.context.spec.descriptives
        is_listed = model.outcome.id in spec.variables or not spec.variables
        return is_listed and set(spec.by) == set(model.design.formula.predictors) and not model.log_outcome

    def opening(self) -> Passage:
        group = self._group
        self._said = []
        figure = None if group.tie == "alone" else self._own_group("figure")
        sentences: list[Sentence | None] = [
            self._point(opening.question(group), *self._main_tables(), figure),
            *opening.details(group),
        ]
        if group.tie == "alone" and not group.is_paired_test:
            sentences += [model_fit.fit(group.first, "the model"), *model_fit.errors(group.first)]
        if any(map(is_out_of_range, group.described)):
            sentences.append(Sentence("findings.out_of_range"))
        return Passage(sentences)

    def paragraphs(self) -> list[Passage]:
        group = self._group
        self.opening()
        if compares_outcomes(group):
            parts = [list(self._outcomes())]
        elif group.is_summed_up:
            places = [self._place(model) or f"for {model.outcome.label}" for model in group.models]
            parts = [list(in_brief(group.models, places))]
            parts[0] += introductions(
                each
                for model in group.models
                for each in self._present(*self._follow_up_tables(model, always=True))
            )
        else:
            parts = [list(self._findings(model)) for model in group.described]
        closing = list(self._closing())
        if checks := refits.robustness(group):
            closing += [*checks[:-1], self._point(checks[-1], self._own_group("robustness_table"))]
        closing += [*refits.of_dropped_steps(group), *cautions.cautions(group)]
        figure = self._own_group("figure")
        if group.tie == "alone" and parts[0]:
            self._point(_illustrated(group.first, parts[0]), figure)
        extra = [each for each in self._present(figure, *self._asked) if each not in self._said]
        last = [*introductions(dict.fromkeys(extra)), *closing]
        if group.tie == "levels" or (group.tie == "outcomes" and all(len(part) < 3 for part in parts)):
            parts = [[sentence for part in parts for sentence in part]]
        # What applies to all outcomes or models must not seem to be about the last.
        parts = (
            [*parts, last]
            if len(parts) > 1 or (len(parts[-1]) + len(last) > _LONG_PARAGRAPH and len(last) > 1)
            else [*parts[:-1], [*parts[-1], *last]]
        )
        return [Passage(part, repeats=part is not last) for part in parts if part]

    def _outcomes(self) -> Iterator[Sentence]:
        group = self._group
        yield from outcomes.overall(group)
        pairs = list(outcomes.pairs(group))
        if pairs and "contrast_table" not in self._hidden:
            make = partial(outcome_contrasts_table, group)
            is_long = (
                sum(len(each) for model in group.models for each in model.result.contrasts.values())
                > MOST_CONTRASTS
            )
            self._point(
                pairs[0], group.context.exhibits.table((*group.key, "contrasts"), make, supplementary=is_long)
            )
        yield from pairs
        for model in group.models:
            yield from adjustment(model)

    def _own_group(self, name: str) -> Exhibit | None:
        return None if name in self._hidden else getattr(self._view, name)

    def _place(self, model: Model) -> str:
        plan = model.outline.plan
        return (
            group_names.in_group(by_variable(model.context, plan.spec.by), plan.level)
            if plan.spec.by and plan.level
            else ""
        )

    def _findings(self, model: Model) -> Iterator[Sentence]:
        tie, start, details = self._group.tie, "", list[Sentence]()
        if tie == "compared":
            fit = model_fit.fit(model, model_fit.as_rival(model, self._group.comparisons[0]))
            details = [*model_fit.errors(model), *opening.random_effects(model, "it" if fit else model.name)]
            if fit:
                yield from (fit, *details)
                start, details = "in that model" if len(self._group.described) > 1 else "", []
            else:  # the first finding has to name the model, so it comes before the details
                start = f"in {model.name}"
        elif tie == "steps":
            start = f"in {model.name}{', after adjustment' if findings.is_adjusted(model) else ''}"
        elif tie == "levels":
            start = self._place(model)
        is_multiple = tie == "outcomes" and len(model.result.effects) > 1 and not model.outline.is_experiment
        if is_multiple or (model.result.perfect and tie in ("outcomes", "levels")):
            yield from filter(None, [model_fit.fit(model, model.name, brief=True)])
        found = findings.findings(
            model, start, self._group.first.design.formula.predictors if tie == "steps" else ()
        )
        tables = list(self._follow_up_tables(model, always=False))
        for name, macros in _SUMMARIES.items():
            summary = next((each for each in found if each._macro.partition(".")[2] in macros), None)
            if summary and tables and self._own(model, name) in tables:
                self._point(summary, self._own(model, name))
        observed = self._without_observed_means(model) if tie == "alone" else []
        if observed and model.is_measure and not model.log_outcome and Voice(model).are_observed(observed):
            found = [each for each in found if each._macro != "groups.fitted_by_level"]
        yield from (*found, *details, *(observed_means(model, name) for name in observed))
        if tie == "steps" and model is self._group.models[-1]:
            steps = model.context.results.comparisons[self._group.comparisons[0]].steps
            yield from earlier_steps(self._group.models, steps[model.id].test)
        if tie == "alone" or (
            tie == "compared"
            and (model is self._group.described[0] or model_fit.has_plausible_intercept(model))
        ):
            yield from filter(None, [model_fit.intercept(model)])
        yield from predictions(model)
        fresh = [each for each in dict.fromkeys(self._present(*tables)) if each not in self._said]
        self._said += fresh
        yield from introductions(fresh)

    def _follow_up_tables(self, model: Model, always: bool) -> Iterator[Exhibit | None]:
        """Those with estimates that the text does not spell out."""
        result = model.result
        sets = {(each.of, each.by) for each in result.contrast_sets.values()}
        are_many = any(
            contrasts.are_many(each, contrasts.sets_of(each, *names))
            for each in model.equations
            for names in sets
        )
        if sets and (always or are_many):
            yield self._own(model, "contrast_table")
        if (always and model.spec.simple_slopes) or any(
            needs_table(model, each) and not (are_many and (each.of, *each.by) in sets)
            for each in result.breakdowns
        ):
            yield self._own(model, "slope_table")
        crossed = any(model.variable(each.of).levels and len(each.by) == 1 for each in result.breakdowns)
        has_cells = crossed and model.outline.is_experiment and result.cell_means
        if has_cells and self._group.tie == "alone" and not self._has_described_means(model):
            yield self._own(model, "means_table")
        is_untold = not (result.breakdowns or result.contrasts) and any(
            len(model.variable(name).levels) > 2 for name in model.outline.focus
        )
        is_untold = is_untold or (
            bool(result.cell_means) and model.is_measure and not self._has_described_means(model)
        )
        if is_untold and result.random and model.outline.is_experiment and self._group.tie == "alone":
            yield self._own(model, "means_table")
        if result.predictions and (always or not any(predictions(model))):
            yield self._own(model, "prediction_table")

    def _closing(self) -> Iterator[Sentence]:
        group = self._group
        if group.tie == "levels" and group.first.spec.by:
            yield Sentence("model.separate_fits", factor=group.context.variable(group.first.spec.by).label)
        if group.tie == "outcomes":
            yield Sentence("model.several_outcomes")
