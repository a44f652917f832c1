"""Notices, gathered so that several analyses share a sentence."""

from collections.abc import Callable, Iterable

from reportgen.analyses.context import Context
from reportgen.analyses.notices import Notice
from reportgen.apa.views import Count, Phrase, View, phrase
from reportgen.document.inlines import Content
from reportgen.document.nodes import Inlines

_COUNTS = ("small-sample", "few-events", "few-clusters", "short-series", "few-values", "looks-categorical")


class NoticeView(View):
    """`models` is None where there is only one model to speak of."""

    def __init__(
        self, context: Context, notices: list[Notice], variables: list[Content], models: Inlines
    ) -> None:
        first = notices[0]
        values = [notice.value for notice in notices if notice.value is not None]
        self.code = first.code
        self.models = phrase(models)
        self.variables = [Phrase(name) for name in variables]
        self.observations = Phrase(context.observations(first.cases)) if first.cases else None
        self.several = len(first.cases) > 1
        is_correlation = first.code == "remaining-autocorrelation"
        printed = context.notation.bounded if is_correlation else context.notation.number
        self.value = Phrase(printed(max(values))) if values else None
        self.unit = (
            phrase(context.unit_of_column(first.variables[0])) if first.code == "repeated-ids" else None
        )
        self.is_skewed = first.code == "nonnormality" and min(values, key=abs, default=0) ** 2 > 1
        worst = max(notices, key=lambda notice: notice.value or 0)
        self.lag = Count(worst.lag) if worst.lag else None
        self.values_differ = len(set(values)) > 1
        self.count = Count(int(min(values))) if values and first.code in _COUNTS else None


def gathered(
    context: Context,
    notices: Iterable[Notice],
    name_of: Callable[[str], Content],
    models_of: Callable[[list[Notice]], Inlines] = lambda notices: (),
) -> list[NoticeView]:
    """`name_of` puts an entry of a notice's `variables` into words."""
    alike: dict[tuple[object, ...], list[Notice]] = {}
    for notice in notices:
        alike.setdefault((notice.code, notice.variables, notice.cases), []).append(notice)
    return [
        NoticeView(context, group, [name_of(key) for key in group[0].variables], models_of(group))
        for group in alike.values()
    ]
