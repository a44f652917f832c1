"""The account of the sample, and its variables, as templates see them."""

from itertools import chain

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.portrait import lone_attribute, portrayed
from reportgen.analyses.descriptives.results import Descriptives
from reportgen.analyses.descriptives.tables import needed_rows, sample_table
from reportgen.analyses.descriptives.text import opening
from reportgen.apa import numbers
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.statistic_views import Statistic, view_of_test
from reportgen.apa.views import Count, Named, Phrase, View, phrase
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines


class ScaleView(View):
    def __init__(self, context: Context, name: str) -> None:
        results = context.results
        scale = results.scales[name]
        self.items, self.reversed, self.min_items = len(scale.items), len(scale.reverse), scale.min_items
        self.score = scale.score
        keys = context.spec.variables[name].scale
        responses = (keys.range or list((keys.scores or {}).values())) if keys else []
        self._ends = [numbers.as_typed(end(responses)) for end in (min, max)] if responses else []
        self.alpha = None if scale.alpha is None else Statistic("α", context.notation.bounded(scale.alpha))
        self.n = Count(scale.n)
        against = (
            n.variables[1:] for n in results.notices if n.code == "reversed-item" and n.variables[0] == name
        )
        self.opposed_items = [Phrase(item) for items in against for item in items]


def _measured(context: Context, name: str, symbol: str, value: float) -> str:
    """The spread of years is no year."""
    if symbol == "*SD*" and context.is_year(name):
        return context.notation.number(value)
    return context.measured(name, value)


class VariableView(View):
    """Prints as its mean and SD, or its counts."""

    def __init__(self, context: Context, name: str, group: Descriptives | None = None) -> None:
        variable, results = context.variable(name), context.results
        described = group or context.described[name]
        self.label, self.unit = Phrase(variable.label), phrase(variable.unit)
        self.n = Count(described.n, described.n + described.missing)
        self.missing = Count(described.missing, described.n + described.missing)
        self.mean, self.sd, self.median, self.q1, self.q3, self.min, self.max = (
            None if value is None else Statistic(fill(symbol), _measured(context, name, symbol, value))
            for symbol, value in (
                ("*M*", described.mean),
                ("*SD*", described.sd),
                ("*Mdn*", described.median),
                ("", described.q1),
                ("", described.q3),
                ("", described.min),
                ("", described.max),
            )
        )
        self.counts = Named(
            {key: Count(count, described.n) for key, count in (described.counts or {}).items()}
        )
        self.by: Named[VariableView] = Named(
            {key: VariableView(context, name, own) for key, own in (described.by or {}).items()}
        )
        self.test = view_of_test(context.notation, described.test, sum(int(own.n) for own in self.by))
        self.scale = ScaleView(context, name) if name in results.scales else None

    def _content(self) -> Inlines:
        return joined(", ", [view._content() for view in (self.mean, self.sd) if view]) or super()._content()


class ExclusionView(View):
    def __init__(self, reason: str, n: Count) -> None:
        self.reason, self.n = Phrase(reason), n


class SampleView(View):
    def __init__(self, context: Context) -> None:
        self._context = context
        dataset, data, aggregate = context.dataset, context.results.data, context.spec.data.aggregate
        self.rows_read = Count(data.rows_read)
        self.rows_kept = Count(data.rows_read - sum(each.n for each in data.exclusions), data.rows_read)
        self.n = Count(data.rows_analysed, data.rows_read)
        self.exclusions = [
            ExclusionView(each.reason, Count(each.n, data.rows_read)) for each in data.exclusions
        ]
        self.participants = None if data.participants is None else Count(data.participants)
        self.participants_read = Count(data.participants_read) if data.participants_read else None
        self.without_id = Count(data.without_id)
        self.incomplete = Count(data.attrition.rows if data.attrition else 0, data.rows_analysed)
        self.row, self.rows = Phrase(context.row.singular), Phrase(context.row.plural)
        unit = context.units_of(dataset.participants).singular if dataset.participants else None
        self.unit = None if unit == "participant" else phrase(unit)
        self.aggregation = aggregate.function if aggregate else None
        self.aggregated_by = [Phrase(label) for label in dataset.aggregated_by]
        self.aggregated_by_participant = bool(aggregate and len(aggregate.by) > len(dataset.aggregated_by))
        repeated = (
            n.variables[0] for n in context.results.notices if n.code == "repeated-ids" and n.variables
        )
        self.repeated_id = phrase(next(repeated, None))
        self.sha256 = Phrase(data.sha256)

    @property
    def table(self) -> Exhibit | None:
        return self._context.exhibits.table(("descriptives",), lambda: sample_table(self._context))

    @property
    def needs_table(self) -> bool:
        """False if the table would add nothing to the text and the correlation matrices."""
        context = self._context
        names, spec = needed_rows(context), context.spec.descriptives
        outcomes = (name for model in context.spec.models.values() for name in model.outcomes)
        events = [name for name in outcomes if len(context.described[name].counts or ()) == 2]
        is_told = (
            len(names) == 1
            and names[0] in chain(*portrayed(context), events, lone_attribute(context))
            and len(context.variable(names[0]).levels) <= 2
        )
        return bool(names) and (bool(spec.by or spec.variables) or not is_told)

    @property
    def text(self) -> Passage:
        return opening(self._context, self._context.exhibits.present(self.table) if self.needs_table else [])

    @property
    def scales_text(self) -> Passage:
        context, sentences = self._context, list[Sentence]()
        for name in context.results.scales:
            label, scale = context.variable(name).label, ScaleView(context, name)
            partial = int(scale.n) < context.described[name].n
            sentences.append(
                Sentence(
                    "sample.scale",
                    label=label,
                    scale=scale,
                    ends=scale._ends,
                    partial=partial,
                    first=not sentences,
                )
            )
            if scale.opposed_items:
                sentences.append(Sentence("sample.opposed_items", label=label, items=scale.opposed_items))
        return Passage(sentences)
