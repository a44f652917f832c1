"""A laid-out table as LaTeX: a booktabs float, or a longtable if it may cross pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from reportgen.document.nodes import Inlines, Page, Span
from reportgen.writers.column_widths import HANG, INDENT, PADDING, spans
from reportgen.writers.latex_text import Text, not_an_argument
from reportgen.writers.measure import width
from reportgen.writers.paper import LEADING, note_size, text_area
from reportgen.writers.table_fitting import ROW_PADDING, Part
from reportgen.writers.text import notes


def type_size(points: float) -> str:
    return rf"\linespread{{1}}\fontsize{{{points:g}}}{{{points * LEADING:.1f}}}\selectfont"


def numbered(kind: str, number: str) -> str:
    """The second name is that of hyperref's target."""
    return rf"\renewcommand{{\the{kind}}}{{{number}}}\def\theH{kind}{{report.{number.replace(' ', '')}}}"


def uncounted(kind: str, number: str) -> list[str]:
    """So that a manuscript's next number follows the last one, not counting the appendix or a later part."""
    return [] if number.isdigit() else [rf"\addtocounter{{{kind}}}{{-1}}"]


def floats(part: Part) -> bool:
    return part.whole and not part.landscape


@dataclass(frozen=True)
class LatexTable:
    part: Part
    page: Page
    text: Text

    def lines(self, placement: str) -> Iterator[str]:
        """The end of the environment is alone on its line, where endfloat looks for it."""
        number = self.part.label.removeprefix("Table ")
        if floats(self.part):
            environment, option, content = "table", f"[{placement}]", self._tabular()
        else:
            environment = "reportturnedtable" if self.part.landscape else "reportlongtable"
            option, content = "", self._longtable()
        yield rf"\begin{{{environment}}}{option}"
        yield from (numbered("table", number), *content, *uncounted("table", number))
        yield rf"\end{{{environment}}}"

    def _tabular(self) -> Iterator[str]:
        yield from (
            self._caption(),
            self._setup(),
            rf"\begin{{tabular}}{{{self._columns()}}}",
            *self._header(),
        )
        yield from (rf"{self._row(index)} \\" for index in range(len(self.part.table.rows)))
        yield from (r"\bottomrule", r"\end{tabular}")
        yield from (rf"\par\smallskip\noindent{note}\par" for note in self._notes())

    def _longtable(self) -> Iterator[str]:
        header = list(self._header())
        yield from (r"\begingroup\LTcapwidth=\linewidth", self._setup())
        yield from (rf"\begin{{longtable}}[l]{{{self._columns()}}}", rf"{self._caption()}\\")
        yield from (*header, r"\endfirsthead", *header, r"\endhead")
        for index in range(len(self.part.table.rows)):
            yield self._row(index) + (r" \\*" if self.part.keeps_with_next(index) else r" \\")
        yield r"\bottomrule\noalign{\nobreak}"
        yield from (rf"{self._across(note)} \\*" for note in self._notes())
        yield from (r"\end{longtable}", r"\endgroup")

    def _caption(self) -> str:
        label = "" if self.part.continued else rf"\label{{{self.part.table.anchor}}}"
        return rf"\caption{{{self.text.inlines(self.part.table.title)}}}{label}"

    def _notes(self) -> list[str]:
        return [
            f"{type_size(note_size(self.page))} {self.text.inlines(note)}" for note in notes(self.part.table)
        ]

    def _setup(self) -> str:
        stretch = 1 + 2 * ROW_PADDING / LEADING
        return self._type_size() + rf"\tabcolsep=0pt\renewcommand{{\arraystretch}}{{{stretch:.2f}}}"

    def _columns(self) -> str:
        return "".join(f"\n  {self._column(index)}" for index in range(len(self.part.table.columns)))

    def _type_size(self) -> str:
        """Columns are shares of the line, so type shrinks on a manuscript's narrower one, with room for its font."""
        size, line = self.part.font_size, text_area(self.page, self.part.landscape)[0]
        points = rf"\ifdim\linewidth<{line:.0f}pt {0.92 * size / line:.5f}\linewidth\else {size:g}pt\fi"
        return rf"\dimen0={points}\relax\edef\fitted{{\the\dimen0}}\linespread{{1}}" + (
            rf"\fontsize{{\fitted}}{{{LEADING}\dimexpr\fitted\relax}}\selectfont"
        )

    def _length(self, ems: float) -> str:
        """As a share of the line, so that the table also fits a manuscript's margins."""
        share = ems * self.part.font_size / text_area(self.page, self.part.landscape)[0]
        return rf"{int(share * 1000) / 1000}\linewidth"

    def _column(self, index: int) -> str:
        left = self.part.table.columns[index].align == "left"
        look = rf"\raggedright\leftskip={PADDING}em\hangindent={HANG}em" if left else r"\centering"
        return rf">{{{look}\arraybackslash}}p{{{self._length(self.part.widths[index])}}}"

    def _across(self, latex: str) -> str:
        column = rf">{{\raggedright\arraybackslash}}p{{{self._length(sum(self.part.widths))}}}"
        return rf"\multicolumn{{{len(self.part.widths)}}}{{{column}}}{{{latex}}}"

    def _heading(self, content: Inlines, indices: list[int], left: bool = False) -> str:
        """A heading that wraps stands on its last line."""
        room = sum(self.part.widths[index] for index in indices) - 2 * PADDING
        latex = self.text.inlines(content)
        if width(content) * self.part.breadth > room:
            look = r"\raggedright" if left else r"\centering"
            latex = rf"\parbox[b]{{{self._length(room)}}}{{{look}\strut {latex}}}"
        elif len(indices) == 1:
            return latex
        return rf"\multicolumn{{{len(indices)}}}{{c}}{{{latex}}}"

    def _header(self) -> Iterator[str]:
        columns = self.part.table.columns
        groups = spans(columns)
        trim = f"(l{{{PADDING}em}}r{{{PADDING}em}})"
        rules = [
            rf"\cmidrule{trim}{{{under[0] + 1}-{under[-1] + 1}}}" for spanner, under in groups if spanner
        ]
        yield r"\toprule"
        if rules:
            yield not_an_argument(" & ".join(self._heading(*group) for group in groups)) + r" \\*"
            yield "".join(rules)
        cells = (
            self._heading(column.header, [n], column.align == "left") for n, column in enumerate(columns)
        )
        yield not_an_argument(" & ".join(cells)) + r" \\"
        yield r"\midrule"

    def _row(self, index: int) -> str:
        row = self.part.table.rows[index]
        if row.role == "heading":
            return self._across(
                rf"\hspace{{{PADDING + row.indent * INDENT:g}em}}{self.text.inlines(row.cells[0])}"
            )
        cells = []
        for cell, need in zip(row.cells, self.part.needs, strict=True):
            shift = need.shifts[index]
            latex = self.text.inlines(cell if shift is None else (Span("nobreak", cell),))
            if shift:
                space = rf"\hspace{{{abs(shift):g}em}}"
                latex = space + latex if shift > 0 else rf"{latex}{space}\null"
            cells.append(latex)
        indent = rf"\addtolength{{\leftskip}}{{{row.indent * INDENT:g}em}}" if row.indent else ""
        return not_an_argument(indent + " & ".join(cells))
