"""The account of the sample, and its variables."""

import re

from reportgen.apa.subjects import Subject
from reportgen.apa.tables.descriptives import descriptives_table
from reportgen.apa.views.base import Count, Exhibit, Exhibits, Named, Phrase, View, phrase
from reportgen.apa.views.estimates import Statistic
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines

_PEOPLE = re.compile("^(id|pid|pp|code)$|particip|subj|respon|person|patient|student|prolific", re.I)


class ScaleView(View):
    def __init__(self, subject: Subject, name: str) -> None:
        results = subject.analysis.results
        scale = results.scales[name]
        self.items, self.reversed, self.min_items = len(scale.items), len(scale.reverse), scale.min_items
        self.score = scale.score
        self.alpha = None if scale.alpha is None else Statistic("α", subject.notation.bounded(scale.alpha))
        self.n = Count(scale.n)
        against = (
            n.variables[1:] for n in results.notices if n.code == "reversed-item" and n.variables[0] == name
        )
        self.opposed_items = [Phrase(item) for items in against for item in items]


class VariableView(View):
    """Prints as its mean and SD, or its counts."""

    def __init__(self, subject: Subject, name: str) -> None:
        variable, results = subject.variable(name), subject.analysis.results
        described = results.descriptives[name]
        self.label, self.unit = Phrase(variable.label), phrase(variable.unit)
        self.n = Count(described.n, results.data.rows_analysed)
        self.missing = Count(described.missing, results.data.rows_analysed)
        self.mean, self.sd, self.median, self.min, self.max = (
            None if value is None else Statistic(fill(symbol), subject.measured(name, value))
            for symbol, value in (
                ("*M*", described.mean),
                ("*SD*", described.sd),
                ("*Mdn*", described.median),
                ("", described.min),
                ("", described.max),
            )
        )
        self.counts = Named(
            {key: Count(count, described.n) for key, count in (described.counts or {}).items()}
        )
        self.scale = ScaleView(subject, name) if name in results.scales else None

    def _content(self) -> Inlines:
        return joined(", ", [view._content() for view in (self.mean, self.sd) if view]) or super()._content()


class ExclusionView(View):
    def __init__(self, reason: str, n: Count) -> None:
        self.reason, self.n = Phrase(reason), n


class SampleView(View):
    def __init__(self, subject: Subject, exhibits: Exhibits) -> None:
        self._subject, self._exhibits = subject, exhibits
        dataset, data = subject.analysis.dataset, subject.analysis.results.data
        aggregate, ids = subject.analysis.study.spec.data.aggregate, dataset.participants
        self.rows_read = Count(data.rows_read)
        self.rows_kept = Count(
            data.rows_read - sum(exclusion.n for exclusion in data.exclusions), data.rows_read
        )
        self.n = Count(data.rows_analysed, data.rows_read)
        self.exclusions = [
            ExclusionView(each.reason, Count(each.n, data.rows_read)) for each in data.exclusions
        ]
        self.participants = None if data.participants is None else Count(data.participants)
        self.participants_read = Count(dataset.participants_read) if dataset.participants_read else None
        self.without_id = Count(int((ids.codes < 0).sum()) if ids else 0)
        self.unit = Phrase(ids.label) if ids and not _PEOPLE.search(ids.label) else None
        self.aggregation = aggregate.function if aggregate else None
        self.aggregated_by = [Phrase(label) for label in dataset.aggregated_by]
        self.aggregated_by_participant = bool(aggregate and len(aggregate.by) > len(dataset.aggregated_by))
        self.repeated_id = Phrase(dataset.suspected_ids.label) if dataset.suspected_ids else None
        self.sha256 = Phrase(data.sha256)

    @property
    def table(self) -> Exhibit | None:
        described = self._subject.analysis.results.descriptives
        return self._exhibits.get(
            ("descriptives",), lambda: descriptives_table(self._subject) if described else None
        )
