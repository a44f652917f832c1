"""A laid-out table as HTML, for the screen and for the PDF."""

from collections.abc import Iterator

from reportgen.document.nodes import Column, Page, plain_text
from reportgen.writers.column_widths import HANG, INDENT, PADDING, spans
from reportgen.writers.html_text import attribute, caption, inlines, note_paragraphs
from reportgen.writers.measure import DIGIT
from reportgen.writers.table_fitting import Part


def table_html(part: Part, page: Page) -> str:
    table, total, scale = part.table, sum(part.widths), part.font_size / page.font_size
    # On a narrow screen the columns shrink in proportion, until one has no more to give.
    least = (
        total
        * part.breadth
        * max(need.least / width for need, width in zip(part.needs, part.widths, strict=True))
    )
    anchor = "" if part.continued else f' id="{table.anchor}"'
    name = attribute(f"{part.label}. {plain_text(table.title)}")
    columns = "".join(f'<col style="width:{100 * width / total:.2f}%">' for width in part.widths)
    rows = "\n".join(_row(part, index) for index in range(len(table.rows)))
    return (
        f'<div class="table{" whole" if part.whole else ""}"{anchor} style="--width:{total * scale:.2f}em">\n'
        f'<div class="caption">{caption(part.label, table.title)}</div>\n'
        f'<div class="scroll" role="region" aria-label="{name}" tabindex="0" style="font-size:{scale:.4f}em">\n'
        f'<table aria-label="{name}" data-number="{table.number}" '
        f'style="min-width:{least:.2f}em;max-width:{total:.2f}em">\n'
        f"<colgroup>{columns}</colgroup>\n<thead>\n{''.join(_header(table.columns))}</thead>\n"
        f"<tbody>\n{rows}\n</tbody>\n</table>\n</div>\n"
        f'<div class="notes">{note_paragraphs(table)}</div>\n</div>'
    )


def _header(columns: tuple[Column, ...]) -> Iterator[str]:
    def heading(column: Column, extra: str = "") -> str:
        left = ' class="left"' if column.align == "left" else ""
        return f'<th scope="col"{left}{extra}>{inlines(column.header)}</th>'

    spanned = "".join(heading(column) for column in columns if column.spanner)
    yield "<tr>"
    for spanner, indices in spans(columns):
        if spanner:
            yield f'<th scope="col" colspan="{len(indices)}"><div class="spanner">{inlines(spanner)}</div></th>'
        else:
            yield heading(columns[indices[0]], ' rowspan="2"' if spanned else "")
    yield f"</tr>\n<tr>{spanned}</tr>\n" if spanned else "</tr>\n"


def _row(part: Part, index: int) -> str:
    row, columns = part.table.rows[index], part.table.columns
    classes = [] if row.role == "body" else [str(row.role)]
    if part.keeps_with_next(index):
        classes.append("keep")
    opening = f'<tr class="{" ".join(classes)}">' if classes else "<tr>"
    if row.role == "heading":
        indent = f' style="padding-left:{PADDING + row.indent * INDENT:g}em"' if row.indent else ""
        return f'{opening}<th scope="row" colspan="{len(columns)}"{indent}>{inlines(row.cells[0])}</th></tr>'
    cells = []
    for place, (column, need, cell) in enumerate(zip(columns, part.needs, row.cells, strict=True)):
        shift, look = need.shifts[index], ""
        if cell and column.align == "left":
            indent = f' style="padding-left:{PADDING + HANG + row.indent * INDENT:g}em"'
            look = ' class="left"' + (indent if row.indent and not place else "")
        elif shift:
            # In widths of a digit, which keeps the columns true in fonts other than Times.
            look = f' style="padding-{"left" if shift > 0 else "right"}:{abs(shift) / DIGIT:g}ch"'
        elif cell and shift is None:
            look = ' class="words"'
        stub = cell and not place
        cells.append(
            f'<th scope="row"{look}>{inlines(cell)}</th>' if stub else f"<td{look}>{inlines(cell)}</td>"
        )
    return f"{opening}{''.join(cells)}</tr>"
