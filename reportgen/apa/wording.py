"""Fits the author's labels and units into titles and sentences."""

import re
from collections.abc import Iterable

from reportgen.apa import numbers
from reportgen.apa.nouns import PARTICIPLE, counted_thing, head_of, is_plural
from reportgen.data.dataset import Variable
from reportgen.document.inlines import Content, joined, run
from reportgen.document.nodes import Inlines, plain_text

_MINOR_WORDS = re.compile("an?|and|as|at|but|by|for|if|in|nor|of|on|or|per|the|to|via|vs")
_PLURALS = {
    "feet": "foot",
    "people": "person",
    "children": "child",
    "calories": "calorie",
    "headaches": "headache",
    "men": "man",
    "women": "woman",
}
_AFTER_NOUN = (
    r"$|/| (?:per|of|from|with|at|for|after|before|since|above|below) | (?![A-Z]+s$)[A-Z(]"
    rf"| (?:{PARTICIPLE})$"
)
_COUNTED = re.compile("year|month|week|day|hour|minute|second|point|dollar|euro|item|unit")
# A single letter stays as typed: g may be gravity, and m months.
_SPELLED_OUT = {
    "in": "inches",
    "%": "percent",
    "hr": "hours",
    "min": "minutes",
}
CURRENCIES = ("$", "€", "£", "¥")
_COUNTABLE = re.compile(
    r"\b(ban|limit|law|degree|diploma|licen[cs]e|certificate|record|history|diagnosis|card|account|loan|incentive"
    r"|scholarship|job|child|partner|plan|garage|basement|driveway|fireplace|computer|reminder|disability"
    r"|offer|contract|zone|tie|drive|sentence|appearance|invitation|grant|promotion|callback|title"
    r"|address|kitchen|bathroom|balcony|garden|pool|sunroof|elevator|stent|mortgage|pension|pet|vehicle|phone|result"
    r"|outbreak|positive test|lesion|tower|guarantee|patio|dam|porch|deck|attic|mentor|sibling|pacemaker|catheter)$"
)
_NEEDS_THE = re.compile(
    r"(number|amount|proportion|percentage|share|frequency) (of|with|in|who|that) |[a-z]+ of (the|an?) "
    r"|(?!the )\S+ coefficient$"
)


def in_sentence(label: str) -> str:
    """A label as a subject or object: the number of seizures."""
    return f"the {label}" if _NEEDS_THE.match(label) else label


def every_level(labels: Content) -> Inlines:
    """At every level of dose, at every nitrogen level, for every species."""
    last = plain_text(run(labels)).split()[-1]
    return run({"level": "at every ", "species": "for every "}.get(last, "at every level of "), labels)


def as_present(label: str) -> str:
    """What a yes/no variable says is there: smoking, but a speed limit."""
    is_bare = not re.search(r"\b(an?|the|any|no|being) |['’]s ", head_of(label)[0])
    return with_article(label) if is_bare and _COUNTABLE.search(head_of(label)[0]) else label


def as_count(variable: Variable) -> str:
    """The label of something that is counted: number of claims. It is the number that is high, not the claims."""
    label = variable.label
    return f"number of {label}" if is_plural(label) and not variable.unit else label


def with_article(name: str) -> str:
    """A linear regression, an ordinal one, a one-way ANOVA, an 8 × 2 design."""
    # A lone capital is read as its letter: an O104 outbreak, an X-ray.
    has_vowel = re.match(r"(?!one|uni|use|eu)[aeiou8]|11|18|[AIO]|E(?!u)|[FHLMNRSX](?![a-z])", name)
    return f"an {name}" if has_vowel else f"a {name}"


def clauses(parts: Iterable[Content], conjunction: str = "and") -> Inlines:
    """A series of parts that have commas of their own."""
    items = list(parts)
    if len(items) < 3:
        return joined(f", {conjunction} ", items)
    return run(joined("; ", items[:-1]), f"; {conjunction} ", items[-1])


def _capitalized(word: str) -> str:
    """Only an ordinary lower-case word: pH, mpg, x1 and α keep their form."""
    ordinary = (
        word.isalpha() and word.islower() and re.search("[aeiouà-ÿа-я]|.y$|y..", word) and len(word) > 1
    )
    return word[0].upper() + word[1:] if ordinary or word == "a" else word


def sentence_case(content: Content) -> Inlines:
    first, *rest = run(content) or ("",)
    if isinstance(first, str) and (rest or first != "a"):  # on its own it is a level, not an article
        first = re.sub(r"^\w+|(?<=^\()\w+(?= )", lambda word: _capitalized(word[0]), first)
    return run((first, *rest))


def sentence_text(text: str) -> str:
    return "".join(node for node in sentence_case(text) if isinstance(node, str))


def title_case(content: Content) -> Inlines:
    def word(found: re.Match[str]) -> str:
        is_symbol = (
            len(found[0]) < 3 and found[0] != "at" and re.search(r"(per|\d) $", found.string[: found.start()])
        )
        before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
        opens_compound = after == "-" and before != "-"  # On-Base, but Out-of-Pocket
        is_minor = _MINOR_WORDS.fullmatch(found[0]) and not opens_compound
        is_epithet = re.search(r"\b[A-Z]\. $", found.string[: found.start()])  # E. coli
        return found[0] if is_symbol or is_minor or is_epithet else _capitalized(found[0])

    # A slash joins two words, as in race/ethnicity, or the symbols of a unit.
    words = r"(?<![^\s(\-–])\w+(?![^\s),:\-–'’])|\b[a-z]{4,}(?=/[a-z]{4})|(?<=[a-z]{4}/)[a-z]{4,}\b"
    return sentence_case(tuple(re.sub(words, word, n) if isinstance(n, str) else n for n in run(content)))


def axis_label(variable: Variable) -> str:
    is_said = not variable.unit or variable.unit in (variable.label, counted_thing(variable.label))
    return sentence_text(variable.label) + ("" if is_said else f" ({variable.unit})")


def quantity(number: str, unit: str | None) -> str:
    """Such as 1 year, 2.50 years, 12% or $5."""
    if not unit:
        return number
    if unit in CURRENCIES:
        return re.sub("^(−?)", lambda sign: sign[0] + unit, number)
    if unit[0] in CURRENCIES and re.match(r"/| (per|thousand|[mb]illion)\b", unit[1:]):
        return quantity(number, unit[0]) + unit[1:]
    if unit in ("thousands", "millions", "billions"):
        return f"{number} {unit.removesuffix('s')}"
    if unit == "°" or unit.startswith("%"):
        return number + unit
    if unit[0].isdigit() or unit[0] in "$€£¥":
        return f"{number} × {unit}"
    if number == "1":
        return f"1 {singular(unit)}"
    return f"{number} {unit}s" if _COUNTED.fullmatch(unit) else f"{number} {unit}"


def total(value: float, unit: str) -> str:
    """A unit such as 100,000 residents is multiplied out."""
    if multiple := re.fullmatch(r"([\d,]+) (.+)", unit):
        value, unit = value * int(multiple[1].replace(",", "")), multiple[2]
    return quantity(numbers.total(value), unit)


def versus(number: str, other: str, unit: str | None) -> str:
    """`other` has the unit, which is said once unless it is a sign: 4.10 vs. 3.20 cm, 12% vs. 9%."""
    return f"{quantity(number, unit) if unit in (*CURRENCIES, '%', '°') else number} vs. {other}"


def measured_in(unit: str) -> str:
    """What follows 'Values are': 'in cm', but 'per 100,000'."""
    unit = unit.removesuffix(".")
    return unit if unit.startswith("per ") else f"in {_SPELLED_OUT.get(unit, unit)}"


def difference(number: str, unit: str | None) -> str:
    return quantity(number, re.sub(r"^(%|percent)(?= of | per |$)", "percentage points", unit or "units"))


def step_name(step: float, unit: str | None) -> str:
    """What follows 'per': year, 10 lb. A rate has a 'per' of its own."""
    if unit and unit.startswith("per "):
        return f"increase of {numbers.as_typed(step)} {unit}"
    if unit and unit.startswith("thousand "):
        step, unit = 1000 * step, unit.removeprefix("thousand ")
    name = difference(numbers.as_typed(step), unit).removeprefix("1 ").removeprefix("× ")
    return f"additional {name}" if re.match(r"cent\b", name) else name  # per cent would be a percentage


def with_step(estimate: Inlines, per: str) -> Inlines:
    points = re.fullmatch(r"([\d,.]+ )?((?:percentage )?point)s?", per)
    if points and re.search(rf"\d {points[2]}s$", plain_text(estimate)):
        per = f"{(points[1] or '1').strip()}-point increase"
    each = "for each" if " per " in f"{plain_text(estimate)} {per}" else "per"
    return run(estimate, f" {each} {per}" if per else "")


def singular(unit: str) -> str:
    """The noun that is counted ends the unit, or comes before 'per', 'of' or a proper name."""

    def one(found: re.Match[str]) -> str:
        word = found[0]
        regular = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
        return _PLURALS.get(
            word, re.sub("(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", word)) if regular else word
        )

    if re.match(r"(hundred|thousand|[mb]illion|[\d,]+) ", unit):
        return unit
    return re.sub(rf"\b([a-z]+|[A-Z]{{3,}}s)(?={_AFTER_NOUN})", one, unit, count=1)
