"""Tables and figures, as templates see them."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Literal

from reportgen.apa.figure_parts import Illustration
from reportgen.apa.views import CURRENT_MARKUP, View
from reportgen.apa.wording import title_case
from reportgen.document.inlines import run, series
from reportgen.document.nodes import Figure, Inlines, Reference, Table
from reportgen.errors import Place, refusal
from reportgen.figures.plot import Diagram, Plot

Name = tuple[str, ...]


class Exhibit(View):
    """Printing it places it, and ref() mentions it. A supplementary one that is only mentioned joins the appendix."""

    def __init__(self, node: Table | Figure, plot: Plot | Diagram | None, supplementary: bool) -> None:
        self._subject = node.title
        self._node = replace(node, title=title_case(node.title))
        self._plot, self._supplementary = plot, supplementary
        self._kind: Literal["Table", "Figure"] = "Figure" if plot else "Table"

    def __str__(self) -> str:
        return CURRENT_MARKUP.get().block_token(self._node)


def mention(exhibits: Iterable[Exhibit]) -> Inlines:
    """Table 1, Figures 2 and 3, or a mixture."""
    distinct, groups = list(dict.fromkeys(exhibits)), []
    for kind in ("Table", "Figure"):
        own = [exhibit for exhibit in distinct if exhibit._kind == kind]
        several = len(own) > 1
        if own:
            numbered = series((Reference(each._node.anchor, each._kind, bare=several),) for each in own)
            groups.append(run(f"{kind}s " if several else "", numbered))
    return series(groups)


class Exhibits:
    """Makes each table and figure once, when it is first asked for."""

    def __init__(self, figures: bool, appendix: bool, prefix: str, study: str) -> None:
        """In a paper, anchors start with `prefix` and titles name the `study`."""
        self._study = study
        self._figures, self._appendix, self._prefix = figures, appendix, prefix
        self._by_name: dict[Name, Exhibit | None] = {}
        self.by_anchor: dict[str, Exhibit] = {}

    def table(
        self, name: Name, make: Callable[[], Table | None], supplementary: bool = False
    ) -> Exhibit | None:
        if name not in self._by_name:
            made = make()
            self._by_name[name] = self._keep(name, made, None, supplementary) if made else None
        return self._by_name[name]

    def figure(
        self, name: Name, make: Callable[[], Illustration | None], supplementary: bool = False
    ) -> Exhibit | None:
        if name not in self._by_name:
            made = make() if self._figures else None
            self._by_name[name] = self._keep(name, made.figure, made.plot, supplementary) if made else None
        return self._by_name[name]

    def present(self, *exhibits: Exhibit | None) -> list[Exhibit]:
        """Those that exist and that the default text may mention."""
        return [each for each in exhibits if each and (self._appendix or not each._supplementary)]

    def _keep(
        self, name: Name, node: Table | Figure, plot: Plot | Diagram | None, supplementary: bool
    ) -> Exhibit:
        anchor = re.sub("[^A-Za-z0-9]+", "-", "-".join((self._prefix, *name))).strip("-")[:80]
        if anchor in self.by_anchor:
            anchor += f"-{len(self.by_anchor)}"
        self.by_anchor[anchor] = Exhibit(replace(node, anchor=anchor), plot, supplementary)
        if self._study:
            kept = self.by_anchor[anchor]
            kept._node = replace(kept._node, title=run(kept._node.title, f" ({self._study})"))
        return self.by_anchor[anchor]


def shown(view: View, names: Collection[str], place: Place) -> list[Exhibit]:
    """The exhibits that `show` adds to the main text."""
    exhibits = []
    for name in names:
        exhibit = view._get(name)
        if not isinstance(exhibit, Exhibit):
            raise refusal(
                f"'show' names '{name}', which this analysis does not have.",
                "Remove it. docs/views.md says which analyses have each table and figure.",
                place,
            )
        exhibit._supplementary = False
        exhibits.append(exhibit)
    return exhibits
