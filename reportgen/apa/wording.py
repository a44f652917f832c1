"""Fits the author's labels and units into titles and sentences."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reportgen.apa.numbers import count_in_words
from reportgen.data.dataset import Level, Variable
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Inlines

_MINOR_WORDS = re.compile("an?|and|as|at|but|by|for|if|in|nor|of|on|or|per|the|to|via|vs")
_PLURALS = {"feet": "foot", "inches": "inch", "people": "person", "children": "child", "calories": "calorie"}
_COUNTED = re.compile("year|month|week|day|hour|minute|second|point|dollar|euro|item|unit")
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_YES, _NO = {"1", "yes", "y", "true", "present"}, {"0", "no", "n", "false", "absent"}
_PEOPLE = re.compile(
    r"\b((wo)?men|boys|girls|(fe)?males|children|people|adults|controls|\w+(ers|ants|ents|ists|ians))$"
)
_DEGREES = {
    "low",
    "lower",
    "medium",
    "mid",
    "middle",
    "moderate",
    "average",
    "normal",
    "high",
    "higher",
    "some",
    "small",
    "large",
    *(
        "frequent",
        "occasional",
        "regular",
        "rare",
        "daily",
        "heavy",
        "light",
        "mild",
        "severe",
        "weak",
        "strong",
    ),
    *("poor", "fair", "good", "excellent", "short", "long", "slow", "fast", "early", "late"),
}
_VAGUE = {
    "other",
    "none",
    "yes",
    "no",
    "unknown",
    "both",
    "neither",
    "never",
    "always",
    "before",
    "after",
    "any",
    "all",
}
_QUANTITY = re.compile(r"(under|over|up to) \d|[<>≤≥]? ?\d[\d.,]*( to | or |[-–+])")
# Factors whose levels are names that need no "group" after them: for Norway, for winter.
_NAMED_THINGS = re.compile(
    r"(?i)\b(country|nation|region|city|town|island|continent|county|province|month|season|brand|language)$"
)
_WITH_THE = re.compile(r"(United|Netherlands|Philippines|Czech Republic|USA?|UK|EU)\b")
_PREPOSITION = re.compile(r"(before|after|during|with|without|at|in|on) ")
_OCCASIONS = re.compile(
    r"(?i)(pre|post)[- ]?\w*|baseline|follow-?up|(time|wave|visit|session|week|month|day) \d+"
)
_NEEDS_THE = re.compile(r"(number|amount|proportion|percentage|share|frequency) of ")
_DESIGN_FACTOR = re.compile(r"\b(group|condition|arm)$", re.I)
# Labels of a yes/no variable that are adjectives, so that "with" cannot precede them.
_STATE = re.compile(r"(?i)(fe)?male|urban|rural|pregnant|obese|foreign|white|black|hispanic|\w{3,}(?<!e)ed")
_IRREGULAR = {
    "person": "people",
    "child": "children",
    "woman": "women",
    "man": "men",
    "mouse": "mice",
    "foot": "feet",
}
_UNCHANGING = {"fish", "sheep", "deer", "species", "series", "offspring"}
_NOT_PLURAL = re.compile(r".*(ss|us|is|ics|ias)|diabetes|herpes|measles|species|series|news|gas|lens|.{0,3}")
_AFTER_HEAD = re.compile(r" (?:of|per|in|for|to|at|on|from|with|by|during|after|before|since) | \(|, ")
_PERSON_NAMES = re.compile("^(p?id|pp|ppt|code|part.?id|sub)$|particip|subj|respon|person|prolific", re.I)
_UNIT_NAMES = re.compile(
    "(patient|student|pupil|child|teacher|worker|mother|family|household|school|class|classroom|clinic|hospital|site"
    "|item|word|stimulus|plate|sample|batch|cask|block|plot|plant|tree|chick|rat|mouse|animal|litter|brood|herd|country"
    "|state|region|district|city|firm|team|group|session|rater|judge|lab|study|machine|speaker|player|user|dyad|couple"
    "|dog|cat|pig|cow|horse|bird|fish|lecturer|instructor|doctor|physician|nurse|therapist|interviewer|employee|driver"
    "|athlete|infant|baby|boy|girl|man|woman|village|town|county|neighborhood|company|department|university|ward|center"
    "|farm|field|nest|colony|tank|cage|pen|pot|lake|location|store|product|sentence|question|scenario|operator|device)"
    "(?:[ _.]?(?:id|no|nr|number|code))?",
    re.I,
)


@dataclass(frozen=True)
class Noun:
    singular: str

    @property
    def plural(self) -> str:
        head, rest = _head(self.singular)
        start, _, word = head.rpartition(" ")
        if word in _IRREGULAR or word in _UNCHANGING or word in _IRREGULAR.values():
            word = _IRREGULAR.get(word, word)
        elif word == "stimulus":
            word = "stimuli"
        elif re.search("[^aeiou]y$", word):
            word = f"{word[:-1]}ies"
        elif not is_plural(word):
            word += "es" if re.search("(s|x|z|ch|sh)$", word) else "s"
        return f"{start} {word}{rest}".strip()

    def counted(self, count: int) -> str:
        """One trial, six trials, 432 trials."""
        return f"{count_in_words(count)} {self.singular if count == 1 else self.plural}"


def unit_noun(label: str, is_authors: bool, default: str) -> Noun:
    """What one value of a grouping column is. A column's name is used only if it is a word for a unit."""
    if is_authors:
        return Noun(re.sub(r"(?i) (id|identifier|number|code)$", "", label))
    if known := _UNIT_NAMES.fullmatch(label):
        return Noun(known[1].lower())
    return Noun("participant" if _PERSON_NAMES.search(label) else default)


def is_person(noun: Noun) -> bool:
    return noun.singular in (
        "participant",
        "subject",
        "patient",
        "person",
        "student",
        "pupil",
        "child",
        "respondent",
    )


def _head(label: str) -> tuple[str, str]:
    """The part of a label that holds its noun, and the rest."""
    found = _AFTER_HEAD.search(label)
    return (label[: found.start()], label[found.start() :]) if found else (label, "")


def is_plural(label: str) -> bool:
    """Whether a label takes 'were': the odds of relapse, warp breaks, days absent."""
    words = _head(label)[0].lower().split() or [""]
    word = (
        words[-2]
        if len(words) > 1 and re.fullmatch(r"\w{2,}[^e]ed|absent|lost|spent|sold|made|used", words[-1])
        else words[-1]
    )
    return word in _IRREGULAR.values() or (word.endswith("s") and not _NOT_PLURAL.fullmatch(word))


def in_sentence(label: str) -> str:
    """A label as a subject or object: the number of seizures."""
    return f"the {label}" if _NEEDS_THE.match(label) else label


def counted_thing(label: str) -> str | None:
    """What a label such as "number of children under six" counts."""
    words = label.removeprefix("number of ").split() if label.startswith("number of ") else []
    return next((word for word in words[:3] if is_plural(word)), None)


def with_article(name: str) -> str:
    """A linear regression, an ordinal one, a one-way ANOVA, an 8 × 2 design."""
    return f"an {name}" if re.match(r"(?!one)[aeiou8]|11|18", name) else f"a {name}"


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
    if isinstance(first, str):
        first = re.sub(r"^\w+", lambda word: _capitalized(word[0]), first)
    return run((first, *rest))


def sentence_text(text: str) -> str:
    return "".join(node for node in sentence_case(text) if isinstance(node, str))


def title_case(content: Content) -> Inlines:
    def word(found: re.Match[str]) -> str:
        return found[0] if _MINOR_WORDS.fullmatch(found[0]) else _capitalized(found[0])

    words = r"(?<![^\s(\-–])\w+(?![^\s),:\-–'’])"
    return sentence_case(tuple(re.sub(words, word, n) if isinstance(n, str) else n for n in run(content)))


def axis_label(variable: Variable) -> str:
    return sentence_text(variable.label) + (f" ({variable.unit})" if variable.unit else "")


def quantity(number: str, unit: str | None) -> str:
    """Such as 1 year, 2.50 years, 12% or $5."""
    if not unit:
        return number
    if unit in ("$", "€", "£", "¥"):
        return re.sub("^(−?)", lambda sign: sign[0] + unit, number)
    if unit in ("%", "°"):
        return number + unit
    if unit[0].isdigit() or unit[0] in "$€£¥":
        return f"{number} × {unit}"
    if number == "1":
        return f"1 {singular(unit)}"
    return f"{number} {unit}s" if _COUNTED.fullmatch(unit) else f"{number} {unit}"


def measured_in(unit: str) -> str:
    """What follows 'Values are': 'in cm', but 'per 100,000'."""
    return unit if unit.startswith("per ") else f"in {unit}"


def difference(number: str, unit: str | None) -> str:
    return quantity(number, "percentage points" if unit in ("%", "percent") else unit or "units")


def singular(unit: str) -> str:
    """The noun that is counted ends the unit, or comes before 'per', 'of' or a proper name."""

    def one(found: re.Match[str]) -> str:
        word = found[0]
        regular = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
        return _PLURALS.get(word, re.sub("ies$", "y", word).removesuffix("s") if regular else word)

    if re.match("(hundred|thousand|[mb]illion) ", unit):
        return unit
    return re.sub(r"\b[a-z]+(?=$|/| per | of | [A-Z(])", one, unit, count=1)


def is_yes(level: Level) -> bool:
    return level.label.casefold() in _YES


def is_yes_no(variable: Variable) -> bool:
    labels = {level.label.casefold() for level in variable.levels}
    return len(labels) == 2 and bool(labels & _YES) and bool(labels & _NO)


def level_label(variable: Variable, level: Level) -> str:
    return {"0": "no", "1": "yes"}.get(level.label, level.label) if is_yes_no(variable) else level.label


def _is_code(variable: Variable, level: Level) -> bool:
    """Such as A or 2, which says nothing without the variable's label."""
    if variable.label.casefold() in level.label.casefold():
        return False
    short = all(len(each.label) < 3 for each in variable.levels) or len(level.label) == 1
    return short or bool(_QUANTITY.match(level.label)) or not any(map(str.isalpha, level.label))


def level_name(variable: Variable, level: Level) -> str:
    """A level so that it can stand alone: spray C, high authoritarianism, no autonomy, orange juice."""
    folded = level.label.casefold()
    if is_yes_no(variable):
        return variable.label if is_yes(level) else f"no {variable.label}"
    if folded == "none" and not _DESIGN_FACTOR.search(variable.label):
        return f"no {variable.label}"
    if (folded in _DEGREES or re.fullmatch(r"\d+(st|nd|rd|th)", folded)) and not _DESIGN_FACTOR.search(
        variable.label
    ):
        return f"{level.label} {variable.label}"
    if not _is_code(variable, level):
        return level.label
    return f"{variable.label} {level.label}"


def group_name(variable: Variable, level: Level) -> str:
    """The rows that have a level, as it reads after 'for'."""
    name = level_name(variable, level)
    if is_yes_no(variable):
        if _STATE.fullmatch(variable.label):
            return (
                f"the {variable.label} group" if is_yes(level) else f"the group that was not {variable.label}"
            )
        return name
    if name.casefold() in ("male", "female"):
        return f"{name.lower()}s"
    noun = "condition" if variable.within or re.search(r"\bcondition$", variable.label) else "group"
    if level.label.casefold() in _VAGUE and (name == level.label or level.label.casefold() == "other"):
        return f"the “{level.label}” {noun}"
    if _PREPOSITION.match(name):
        return f"the “{name}” {noun}"
    if _NAMED_THINGS.search(_head(variable.label)[0]):
        return f"the {name}" if _WITH_THE.match(name) else name
    is_a_kind = _PEOPLE.search(name.lower()) or (is_plural(name) and name.split()[-1].islower())
    if (
        name != level.label
        or is_a_kind
        or _is_occasion(variable)
        or variable.label.casefold() in name.casefold()
    ):
        return name
    return f"the {name}" if re.search(r"\b(group|condition|arm)\b", name, re.I) else f"the {name} {noun}"


def _is_occasion(variable: Variable) -> bool:
    return variable.within and all(_OCCASIONS.fullmatch(level.label) for level in variable.levels)


def takes_with(variable: Variable) -> bool:
    return is_yes_no(variable) and not _STATE.fullmatch(variable.label)


def in_group(variable: Variable, level: Level) -> str:
    """For the control group, with smoking, without smoking."""
    if takes_with(variable):
        return f"{'with' if is_yes(level) else 'without'} {variable.label}"
    if _PREPOSITION.match(level.label):
        return level.label
    name = group_name(variable, level)
    if _is_occasion(variable):
        return f"at {name}"
    return f"in {name}" if re.search(r"\b(group|condition|arm)\b", name) else f"for {name}"


def without_label(variable: Variable, name: str) -> str:
    """After the variable has been named, a range needs no label: for 1965–1969."""
    return re.sub(rf"{re.escape(variable.label)} (?=[\d.,]+(–|-| to )\d)", "", name)


def groups_name(variable: Variable, levels: Iterable[Level]) -> Inlines:
    """The orange juice and water groups; sprays C and D."""
    names = [group_name(variable, level) for level in levels]
    if len(names) > 1 and all(name.startswith(f"{variable.label} ") for name in names):
        codes = (name.removeprefix(f"{variable.label} ") for name in names)
        return fill("{} {}", Noun(variable.label).plural, series(codes))
    if len(names) > 1 and all(name.endswith(f" {variable.label}") for name in names):
        return fill(
            "{} {}", series(name.removesuffix(f" {variable.label}") for name in names), variable.label
        )
    for noun in ("group", "condition"):
        if len(names) > 1 and all(name.startswith("the ") and name.endswith(f" {noun}") for name in names):
            bare = (name.removeprefix("the ").removesuffix(f" {noun}") for name in names)
            return fill("the {} {}s", series(bare), noun)
    return series(names)


def category_name(level: Level) -> str:
    """An outcome's category, as in the odds of “yes” rather than “no”."""
    return (
        level.label
        if level.label[:1].isupper() and level.label.casefold() not in _VAGUE
        else f"“{level.label}”"
    )


def in_other_group(variable: Variable, level: Level) -> str:
    """As `in_group`, after the variable has been named: 'higher with smoking than without'."""
    if takes_with(variable):
        return "with it" if is_yes(level) else "without"
    return in_group(variable, level)


def directed_label(variable: Variable, reference: Level | None = None) -> str:
    """With the level that counts as higher, since that sets the sign of an association."""
    if len(variable.levels) != 2:
        return variable.label
    lower, higher = variable.levels[::-1] if reference == variable.levels[1] else variable.levels
    if is_yes_no(variable) and is_yes(higher):
        return variable.label
    return f"{variable.label} ({level_label(variable, higher)} vs. {level_label(variable, lower)})"


def event_name(variable: Variable) -> str:
    """What a logistic model gives the odds of."""
    event = variable.levels[1]
    if is_yes_no(variable) and not is_yes(event):
        return f"no {variable.label}"
    return variable.label if is_yes(event) else f"{variable.label} being {event.label}"


def model_name(model_id: str, label: str | None, alone: bool) -> str:
    """As it reads in mid-sentence: the log time model, Model 2, or the model."""
    words = label or " ".join(model_id.replace("_", " ").split()) or "m"
    if not label:
        words = re.sub(r"\b(log|ln) (log|ln)\b", r"\1–\2", words)
        words = re.sub(r"\b(poisson|firth|wald)\b", lambda name: name[0].title(), words)
        if words in _NUMBER_WORDS:
            return f"Model {_NUMBER_WORDS.index(words) + 1}"
        if alone and words in ("m", "model", "fit"):
            return "the model"
        if len(words) == 1:
            return f"Model {words.upper()}"
        words = re.sub(r"^(m|mod) ?(?=\d+[a-z]?$)", "model", words)
    if numbered := re.match(r"(model|step|block) ?(\d.*|[A-Z]\b.*)", words, re.I):
        return f"{numbered[1].title()} {numbered[2]}"
    article = "" if words.lower().startswith("the ") else "the "
    return article + words + ("" if re.search(r"\b(model|regression)\b", words, re.I) else " model")


def model_names(names: list[str]) -> Inlines:
    """Such as: the linear and log time models."""
    if len(names) > 1 and all(name.startswith("the ") and name.endswith(" model") for name in names):
        return fill(
            "the {} models", series(name.removeprefix("the ").removesuffix(" model") for name in names)
        )
    for start in ("the model of ", "the model for "):
        if len(names) > 1 and all(name.startswith(start) for name in names):
            return run(start.replace("model", "models"), series(name.removeprefix(start) for name in names))
    for word in ("Model", "Step"):
        if len(names) > 1 and all(re.fullmatch(rf"{word} \w+", name) for name in names):
            return fill("{}s {}", word, series(name.removeprefix(f"{word} ") for name in names))
    return series(names)


def model_heading(name: str) -> str:
    return sentence_text(name.removeprefix("the "))
