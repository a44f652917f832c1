"""Documents built by hand for the writers' tests: an ordinary one, and one that strains the layout."""

import io
from functools import cache

from reportgen.document.nodes import (
    Block,
    Column,
    Document,
    Figure,
    Heading,
    Inlines,
    Link,
    Listing,
    Page,
    Paragraph,
    Picture,
    Quotation,
    Reference,
    Row,
    Span,
    Table,
)

AWKWARD = (
    "use <script>x</script> a_b 5% *c*",
    r"cost $5 to $10 \frac #1",
    "{{ x }} {% y %} {{< include z >}}",
    "[a](b) @key ^up^ ~down~ a|b `c` &amp; x--y",
    "*starred* first",
    "1. numbered",
    "::: fenced",
)
LONG_LABEL = "Self-reported frequency of vigorous physical activity in the past month (sessions)"
UNBROKEN_LABEL = "self_reported_frequency_of_vigorous_physical_activity_in_the_past_month_sessions"


def italic(text: str) -> Span:
    return Span("italic", (text,))


def row(*cells: str | Inlines, **options) -> Row:
    return Row(
        tuple(cell if isinstance(cell, tuple) else (cell,) if cell else () for cell in cells), **options
    )


def stub(header: str = "Variable") -> Column:
    return Column((header,), "left")


def document(*blocks: Block, title: str | None = None, **page) -> Document:
    pictures = {block.anchor: picture() for block in blocks if isinstance(block, Figure)}
    return Document(title, ("Ada Author", "Zoë Writer") if title else (), blocks, Page(**page), pictures)


@cache
def picture() -> Picture:
    from matplotlib.figure import Figure as Canvas

    canvas = Canvas(figsize=(5, 3))
    canvas.subplots().plot([1, 2, 3], [2, 1, 3], "ko-")
    files = {}
    for suffix in ("svg", "pdf", "png"):
        canvas.savefig(buffer := io.BytesIO(), format=suffix)
        files[suffix] = buffer.getvalue()
    return Picture(5, 3, files)


def coefficients(number: str = "4", label: str = "Presentation time (s)") -> Table:
    headers = [(italic("b"),), (italic("SE"),), ("95% CI",), ("β",), (italic("t"),), (italic("p"),)]
    headers += [(italic("sr"), Span("sup", ("2",))), ("VIF",)]
    rows = (
        row("Linear model", role="heading"),
        row("Intercept", "1,205.86", "0.99", "[3.10, 8.62]", "", "5.90", ".004", "", "", indent=1),
        row(label, "−1.24", "11.08", "[−10.49, −0.02]", "−0.83", "−13.03", "< .001", ".70", "1.20", indent=1),
        row("Log–log model", role="heading"),
        row(
            "Dose",
            "0.0052",
            "0.10",
            "[0.11, 12.50]",
            "—",
            "0.31",
            ".760",
            (".45", Span("sup", ("**",))),
            "12",
            indent=1,
        ),
    )
    note = (italic("N"), " = 6. CI = confidence interval.")
    probability = (Span("sup", ("**",)), italic("p"), " < .01.")
    return Table(
        f"table-{number}",
        ("Regression Coefficients",),
        (stub("Predictor"), *map(Column, headers)),
        rows,
        note,
        probability,
        number,
    )


def matrix(size: int, number: str = "1") -> Table:
    columns = (
        stub(),
        Column((italic("M"),)),
        Column((italic("SD"),)),
        *(Column((str(n),)) for n in range(1, size)),
    )
    rows = []
    for index in range(size):
        blanks = [""] * (size - 1 - index)
        values = [("−.83", Span("sup", ("**",))) if (index + n) % 3 else (".05",) for n in range(index)]
        rows.append(
            row(f"{index + 1}. Measure {chr(65 + index)}", f"{index**2}.50", "1.25", *values, *blanks)
        )
        if index:
            rows.append(row("", "", "", *["[−.93, −.72]"] * index, *blanks, role="continuation"))
    return Table(
        f"table-{number}", ("Correlations",), columns, tuple(rows), ("Brackets hold 95% CIs.",), (), number
    )


def long_table(number: str = "A1") -> Table:
    columns = (stub("Case"), Column(("Observed",)), Column((italic("n"), " (%)")))
    rows = tuple(
        row(f"Case {n}", f"{n * 37.3 - 500:,.2f}".replace("-", "−"), f"{n * 3} ({n * 1.5}%)")
        for n in range(1, 61)
    )
    return Table(f"table-{number}", ("Every Case",), columns, rows, ("The last word.",), (), number)


def models(count: int, number: str = "2") -> Table:
    columns = [
        Column(header, spanner=(f"Model {n + 1}",))
        for n in range(count)
        for header in [(italic("b"),), ("95% CI",)]
    ]
    rows = tuple(
        row(label, *[b, interval] * count)
        for label, b, interval in [
            ("Intercept", "15.86", "[3.10, 28.62]"),
            ("Time", "−0.26", "[−0.49, −0.02]"),
        ]
    )
    return Table(
        f"table-{number}",
        ("Compared Models",),
        (stub("Predictor"), *columns),
        rows,
        ("All rows.",),
        (),
        number,
    )


def side_by_side(count: int, variables: int = 3, number: str = "2") -> Table:
    """Odds ratios of several models, with a heading row over the levels of each variable."""
    headers = [(italic("OR"),), ("95% CI",), (italic("p"),)]
    columns = [Column(header, spanner=(f"Model {n + 1}",)) for n in range(count) for header in headers]
    rows = [row("Age (years)", "", *["0.98", "[0.91, 1.05]", ".612"] * count)]
    for n in range(1, variables + 1):
        rows += [
            row(f"Factor {n}", role="heading"),
            row(f"None {n}", "59/189", *["1.00 (reference)", "", ""] * count, indent=1),
            row(f"Some {n}", "7/26", *["2.79", "[1.32, 6.19]", ".007"] * count, indent=1),
            row(f"Much {n}", "125/1,067", *["12.40", "[3.05, 51.77]", "< .001"] * count, indent=1),
        ]
    rows.append(row((italic("N"),), "", *["189", "", ""] * count))
    columns = [stub("Predictor"), Column(("Events/", italic("n"))), *columns]
    note = (italic("OR"), " = odds ratio.")
    return Table(f"table-{number}", ("Models Side by Side",), tuple(columns), tuple(rows), note, (), number)


def labelled(*labels: str, number: str = "3") -> Table:
    columns = (stub(), Column((labels[0],)), Column(("95% CI",)))
    values = [
        ("0.00000012", "[0.00000010, 0.00000014]"),
        ("1,234,567,890.12", "[−1,204.50, 2,234,567,890.12]"),
    ]
    rows = tuple(row(label, *values[index % 2]) for index, label in enumerate(labels))
    return Table(f"table-{number}", (labels[0],), columns, rows, (labels[-1],), (), number)


def ordinary() -> Document:
    test = Span("nobreak", ("χ", Span("sup", ("2",)), "(1, ", italic("N"), " = 189) = 4.92"))
    sentence = (
        "Longer presentation time was associated with lower position error (",
        Reference("table-4", "Table", "4"),
        " and ",
        Reference("figure-A1", "Figure", "A1"),
        "), ",
        test,
        ", ",
        Span("nobreak", (italic("p"), " = .027")),
        ", ",
        italic("b"),
        Span("sub", ("1",)),
        " = −0.26, Δ",
        italic("R"),
        Span("sup", ("2",)),
        " = .12, Time × Café.",
    )
    link = Link("https://example.org/a_b?c=1&d=%20#e", ("the protocol",))
    return document(
        Heading(1, ("Results",)),
        Heading(2, ("Regression",)),
        Paragraph(sentence),
        coefficients(),
        Heading(3, ("Checks",)),
        Listing(
            (
                (Paragraph(("See ", link, ".")),),
                (Paragraph((Span("code", ("y ~ x",)),)), Listing(((Paragraph(("Inner",)),),))),
            ),
            start=3,
        ),
        Quotation((Paragraph(("A ", Span("bold", ("quoted",)), " passage.")),)),
        Heading(1, ("Appendix",), new_page=True),
        Figure("figure-A1", ("Error by Time",), "Error falls, then rises.", ("The band is a 95% CI.",), "A1"),
        title="Memory & Time",
    )


def awkward() -> Document:
    figure = Figure("figure-1", (AWKWARD[0],), AWKWARD[3], (AWKWARD[1],), "1")
    paragraphs = (Paragraph((text,)) for text in AWKWARD)
    return document(Heading(2, (AWKWARD[1],)), *paragraphs, labelled(*AWKWARD), figure, title=AWKWARD[0])


def strained(*labels: str) -> Document:
    prose = Paragraph((f"{LONG_LABEL} was associated with {UNBROKEN_LABEL}, as the table shows.",))
    return document(
        Heading(1, ("Results",)),
        prose,
        matrix(15),
        models(8),
        labelled(LONG_LABEL, UNBROKEN_LABEL, "Größe, âge, Łódź, İş", "Ηλικία (έτη)", *labels),
        coefficients(label=LONG_LABEL),
        Heading(2, ("A Turned Table",)),
        matrix(10, "5"),
        prose,
        long_table(),
    )
