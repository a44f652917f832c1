"""Models that are reported together, as templates see them."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from reportgen.analyses.context import Context
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.plots.fit import main_figure
from reportgen.analyses.regression.report.tables.checks import (
    casewise_table,
    diagnostics_table,
)
from reportgen.analyses.regression.report.tables.coefficients import coefficient_table
from reportgen.analyses.regression.report.tables.robustness import robustness_table
from reportgen.analyses.regression.report.text import cautions
from reportgen.analyses.regression.report.text.changes import kind_of_change
from reportgen.analyses.regression.report.text.section import Section, heading
from reportgen.analyses.regression.report.views.models import ModelView
from reportgen.analyses.regression.results import Refit
from reportgen.analyses.report.notices import NoticeView
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage
from reportgen.apa.views import Count, Named, Phrase, View, phrase
from reportgen.document.inlines import fill, joined, series
from reportgen.document.nodes import Inlines


class RefitView(View):
    """One remedy, across the models that it applies to."""

    def __init__(self, remedy: str, refits: list[tuple[Model, Refit]], name_models: bool) -> None:
        first, cases = refits[0][0], refits[0][1].cases_removed
        self.remedy = remedy
        self.observations = Phrase(first.context.observations(cases)) if cases else None
        self.failed = phrase(names_of([model for model, refit in refits if refit.effects is None]))
        changes: dict[str, list[Inlines]] = {"lost": [], "gained": [], "reversed": []}
        for model, refit in refits:
            for key in refit.changed:
                name = fill("for {}", model.effect_name(model.outline.effect_terms[key]))
                changes[kind_of_change(model, refit, key)].append(
                    joined(" in ", [name, model.name if name_models else ""])
                )
        self.lost, self.gained, self.reversed = (phrase(series(found)) for found in changes.values())
        self.changed = bool(self.lost or self.gained or self.reversed)


class GroupView(View):
    def __init__(self, group: Group, views: dict[str, ModelView], alone: bool) -> None:
        self._group, self._exhibits = group, group.context.exhibits
        self.models = [views[model.id] for model in group.models]
        self.names, self.heading = Phrase(names_of(group.models)), Phrase(heading(group, alone))
        described = [views[model.id] for model in group.described]
        self.lead = (
            self.models[-1] if group.tie == "steps" else next(v for v in self.models if v in described)
        )
        self.others = [view for view in described if view is not self.lead]
        self.rows_lost = Count(max(model.result.rows_lost for model in group.models))

    @property
    def comparisons(self) -> list[Any]:
        return [self._group.context.views["comparisons"]._get(name) for name in self._group.comparisons]

    @property
    def hierarchy(self) -> Any:
        return self.comparisons[0] if self._group.tie == "steps" else None

    @cached_property
    def _section(self) -> Section:
        return Section(self)

    @property
    def opening(self) -> Passage:
        return self._section.opening()

    @property
    def paragraphs(self) -> list[Passage]:
        return self._section.paragraphs()

    @property
    def notices(self) -> list[NoticeView]:
        return cautions.notice_views(self._group, self._group.models)

    @property
    def refits(self) -> list[RefitView]:
        alike: dict[tuple[str, tuple[int, ...]], list[tuple[Model, Refit]]] = {}
        for model in self._group.models:
            for remedy, refit in model.result.robustness.items():
                if remedy != "classical":  # what the report set aside is no check of it
                    alike.setdefault((remedy, refit.cases_removed), []).append((model, refit))
        return [RefitView(remedy, refits, len(self.models) > 1) for (remedy, _), refits in alike.items()]

    def _shown_from(self, model: ModelView) -> Named[object]:
        """What `show` on one of its models can name. Those that the models share are the group's."""
        shared = {"figure": "figure", "robustness_table": "robustness_table"}
        names = {name: getattr(self if name in shared else model, name) for name in model._model.spec.show}
        return Named[object](names | ({"table": self.tables[0]} if "table" in names else {}))

    @property
    def tables(self) -> list[Exhibit | None]:
        """Models share a table only if they need the same columns."""
        stacks: dict[object, list[Model]] = {}
        for model in self._group.models:
            stacks.setdefault(model.is_measure or model.outline.vocabulary.ratio, []).append(model)
        groups = [replace(self._group, models=models) for models in stacks.values()]
        return [
            self._exhibits.table((*group.key, "coefficients"), partial(coefficient_table, group))
            for group in groups
        ]

    @property
    def figure(self) -> Exhibit | None:
        return self._exhibits.figure((*self._group.key, "fit"), partial(main_figure, self._group))

    @property
    def robustness_table(self) -> Exhibit | None:
        make = partial(
            robustness_table, self._group.described if self._group.tie == "steps" else self._group.models
        )
        return self._exhibits.table((*self._group.key, "robustness"), make, supplementary=True)

    @property
    def robustness_tables(self) -> list[Exhibit]:
        """For the appendix: none if it is hidden, or shown in the main text."""
        claimed = any(
            "robustness_table" in (*model.spec.hide, *model.spec.show) for model in self._group.models
        )
        return [self.robustness_table] if self.robustness_table and not claimed else []

    @property
    def casewise_tables(self) -> list[Exhibit]:
        """Models share one only if they share their rows and outcome."""
        shared = (
            [self.casewise_table]
            if self._group.tie not in ("outcomes", "levels")
            else [view.casewise_table for view in self.models]
        )
        return [table for table in shared if table]

    @property
    def casewise_table(self) -> Exhibit | None:
        if self._group.tie in ("outcomes", "levels"):
            return self.lead.casewise_table
        return self._exhibits.table(
            (*self._group.key, "casewise"), partial(casewise_table, self._group.models), supplementary=True
        )

    @property
    def diagnostics_figures(self) -> list[Exhibit]:
        """Of the models whose findings or ranking the text reports, unless `hide` or `show` has claimed them."""
        models = self._group.described if self._group.tie == "steps" else self._group.models
        views = [
            view
            for view in self.models
            if view._model in models
            and "diagnostics_figure" not in (*view._model.spec.hide, *view._model.spec.show)
        ]
        return [figure for view in views if (figure := view.diagnostics_figure)]


class Models(Named[ModelView]):
    def __init__(self, context: Context, views: dict[str, ModelView]) -> None:
        super().__init__(views)
        self._context = context

    @property
    def _resampling(self) -> list[list[ModelView]]:
        alike: dict[tuple[object, ...], list[ModelView]] = {}
        for view in self:
            spec, result = view._model.spec, view._model.result
            if result.inference in ("bca", "cluster jackknife"):
                alike.setdefault(
                    (spec.cluster, spec.bootstrap, result.clusters, result.resamples), []
                ).append(view)
        return list(alike.values())

    @property
    def _diagnostics_table(self) -> Exhibit | None:
        make = partial(diagnostics_table, [view._model for view in self])
        return self._context.exhibits.table(("diagnostics",), make, supplementary=True)
