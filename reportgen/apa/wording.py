"""Fits the author's labels and units into titles and sentences."""

import re

from reportgen.data.dataset import Level, Variable
from reportgen.document.inlines import Content, run
from reportgen.document.nodes import Inlines

_MINOR_WORDS = re.compile("an?|and|as|at|but|by|for|if|in|nor|of|on|or|per|the|to|via|vs")
_PLURALS = {"feet": "foot", "inches": "inch", "people": "person", "children": "child", "calories": "calorie"}
_COUNTED = re.compile("year|month|week|day|hour|minute|second|point|dollar|euro|item|unit")
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_YES, _NO = {"1", "yes", "true", "present"}, {"0", "no", "false", "absent"}
_PEOPLE = re.compile(
    "(wo)?men|boys|girls|(fe)?males|children|adults|patients|controls|students|(non-?)?smokers"
)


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
    return f"{number} {_singular(unit) if number == '1' else unit + 's' * bool(_COUNTED.fullmatch(unit))}"


def measured_in(unit: str) -> str:
    """What follows 'Values are': 'in cm', but 'per 100,000'."""
    return unit if unit.startswith("per ") else f"in {unit}"


def difference(number: str, unit: str | None) -> str:
    return quantity(number, "percentage points" if unit in ("%", "percent") else unit or "units")


def _singular(unit: str) -> str:
    """The noun that is counted ends the unit, or comes before 'per', 'of' or a proper name."""

    def singular(found: re.Match[str]) -> str:
        word = found[0]
        regular = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
        return _PLURALS.get(word, re.sub("ies$", "y", word).removesuffix("s") if regular else word)

    if re.match("(hundred|thousand|[mb]illion) ", unit):
        return unit
    return re.sub(r"\b[a-z]+(?=$|/| per | of | [A-Z(])", singular, unit, count=1)


def is_yes(level: Level) -> bool:
    return level.label.casefold() in _YES


def is_yes_no(variable: Variable) -> bool:
    labels = {level.label.casefold() for level in variable.levels}
    return len(labels) == 2 and bool(labels & _YES) and bool(labels & _NO)


def level_label(variable: Variable, level: Level) -> str:
    return {"0": "no", "1": "yes"}.get(level.label, level.label) if variable.kind == "binary" else level.label


def level_name(variable: Variable, level: Level) -> str:
    """A bare code says nothing alone, so it follows the variable's label."""
    if is_yes_no(variable):
        return f"{variable.label} ({level_label(variable, level)})"
    codes = all(len(each.label) < 3 for each in variable.levels)
    bare = codes or len(level.label) == 1 or not any(character.isalpha() for character in level.label)
    vague = level.label.casefold() in ("low", "medium", "average", "high", "other", "none", "yes")
    if vague and level.label.casefold() != "yes":
        return f"{level.label} {variable.label}"
    return f"{variable.label} {level.label}" if bare or vague else level.label


def group_name(variable: Variable, level: Level) -> str:
    if is_yes_no(variable):
        return f"the group {'with' if is_yes(level) else 'without'} {variable.label}"
    name = level_name(variable, level)
    noun = "condition" if variable.within else "group"
    if _PEOPLE.fullmatch(name.lower()):
        return name
    return f"the {name}" if re.search(r"\b(group|condition|arm)\b", name, re.I) else f"the {name} {noun}"


def directed_label(variable: Variable) -> str:
    """With the level that counts as higher, since that sets a correlation's sign."""
    if len(variable.levels) != 2 or (is_yes_no(variable) and is_yes(variable.levels[1])):
        return variable.label
    return f"{variable.label} ({variable.levels[1].label} vs. {variable.levels[0].label})"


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


def model_heading(name: str) -> str:
    return sentence_text(name.removeprefix("the "))
