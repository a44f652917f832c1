"""Correlations, as templates see them."""

from reportgen.analyses.correlation.entry import ADJUSTMENTS, Entry
from reportgen.analyses.correlation.pair_view import PairView
from reportgen.analyses.correlation.plots import scatter_figures
from reportgen.analyses.correlation.tables import correlation_table
from reportgen.analyses.correlation.text import passage
from reportgen.analyses.report.notices import gathered
from reportgen.apa.exhibits import Exhibit, shown
from reportgen.apa.sentences import Passage
from reportgen.apa.views import Named, Phrase, View, phrase
from reportgen.document.nodes import Inlines


class Pairs(Named[PairView]):
    """Found under either order of their variables."""

    def _key(self, name: str) -> str:
        ids = name.replace(" ", "").split(",")
        return ",".join(ids if ",".join(ids) in self else ids[::-1])

    def _has(self, name: str) -> bool:
        return self._key(name) in self

    def _get(self, name: str) -> PairView:
        return super()._get(self._key(name))


class CorrelationView(View):
    """With two variables it also has its pair's names, and prints as its pair."""

    def __init__(self, entry: Entry, key: str) -> None:
        self._entry, self._key = entry, key
        spec, variables = entry.spec, entry.context.dataset.variables
        pairs = {names: PairView(entry, names, pair) for names, pair in entry.pairs(key).items()}
        self.method, self.kind = spec.method, Phrase(entry.kind)
        self.variables = [Phrase(label) for label in entry.labels(spec.variables)]
        self.controls = [Phrase(label) for label in entry.labels(spec.controlling_for)]
        self.coding = phrase(entry.coding())
        self.adjustment = phrase(ADJUSTMENTS.get(spec.p_adjust))
        self.resamples = Phrase(f"{spec.bootstrap:,}") if spec.bootstrap else None
        self.group = Phrase(entry.group(key)) if spec.by else None
        self.pairs = Pairs({",".join(names): view for names, view in pairs.items()})
        self.strongest = sorted(pairs.values(), key=lambda view: -view._size)
        sizes = sorted({int(view.n) for view in pairs.values()})
        self.sizes = Phrase(" to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]])))
        self.pair = self.strongest[0] if len(pairs) == 1 else None
        self.notices = gathered(
            entry.context,
            entry.notices(key),
            lambda name: variables[name].label if name in variables else name,
        )
        self.is_modelled = entry.is_modelled

    def _names(self) -> list[str]:
        return super()._names() + (self.pair._names() if self.pair else [])

    def _get(self, name: str) -> object:
        return getattr(self if name in super()._names() else self.pair, name)

    def _content(self) -> Inlines:
        return self.pair._content() if self.pair else super()._content()

    @property
    def table(self) -> Exhibit | None:
        entry = self._entry
        return entry.context.exhibits.table((entry.name, "correlations"), lambda: correlation_table(entry))

    @property
    def figures(self) -> list[Exhibit]:
        spec, exhibits = self._entry.spec, self._entry.context.exhibits
        name = (*spec.variables, "", *spec.controlling_for, spec.by or "", spec.within or "")
        made = (
            exhibits.figure(("scatter", str(index), *name), make, supplementary=not self.pair)
            for index, make in enumerate(scatter_figures(self._entry), 1)
        )
        return [figure for figure in made if figure]

    @property
    def figure(self) -> Exhibit | None:
        return next(iter(self.figures), None)

    @property
    def text(self) -> Passage:
        """The levels of `by` share a passage, which the first of them has."""
        if self._key != self._entry.ids[0]:
            return Passage([])
        return passage(self._entry, self._mentioned())

    def _mentioned(self) -> list[Exhibit]:
        entry, spec = self._entry, self._entry.spec
        show, hide = ({name.removesuffix("s") for name in names} for names in (spec.show, spec.hide))
        if "figure" in show:
            shown(self, ["figure"], entry.context.study.place("correlations", entry.name, "show"))
            for figure in self.figures:
                figure._supplementary = False
        tabled = "table" in show or ((spec.by or not self.pair) and "table" not in hide)
        drawn = "figure" in show or (not (self.pair and self.is_modelled) and "figure" not in hide)
        return entry.context.exhibits.present(
            self.table if tabled else None, *(self.figures if drawn else [])
        )
