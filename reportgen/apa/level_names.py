"""The levels of a factor, in frames that read well with any label."""

import re
from collections.abc import Iterable

from reportgen.apa.nouns import Noun, counted_thing, head_of, is_plural
from reportgen.apa.wording import quantity, singular
from reportgen.data.dataset import Level, Variable
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import Inlines

_YES, _NO = {"1", "yes", "y", "true", "present"}, {"0", "no", "n", "false", "absent"}
_PEOPLE = re.compile(
    r"\b((wo)?men|boys|girls|(fe)?males|children|people|adults|controls|\w+(ers|ants|ents|ists|ians))$"
)
_DEGREE = re.compile(
    r"(very )?(low|lower|medium|mid|middle|intermediate|moderate|average|normal|high|higher|some|small|large|frequent"
    r"|occasional|regular|rare|daily|heavy|light|dark|mild|severe|weak|strong|poor|fair|good|excellent|short|long|slow"
    r"|fast|early|late|thin|thick|first|second|third|fourth|\d+(st|nd|rd|th))"
)
_COUNT = re.compile(r"(none|no|one|two|three|four|five|\d+([-–]\d+)?)\b(\+| or (more|fewer))?")
_ORDINAL = re.compile(r"(first|second|third|fourth|fifth|\d+(st|nd|rd|th)) ")
_VAGUE = re.compile("other|none|yes|no|unknown|both|neither|never|always|before|after|any|all")
_CODE = re.compile(r".{,2}|[IVX]+|[A-Za-z]{1,4}-?\d[\d.]*")
_QUALITY = re.compile(
    r"[a-z]{3,}(able|ible|ive|ical|atic|ual)"
)  # reads well before the label: favorable histology
_SEX = re.compile(r"(?i)((participant|patient|biological|reported)(['’]s)? )?(sex|gender)( at birth)?")
_STEM = 5  # letters
_ADJECTIVE = re.compile(r"(?i)non-?\w+|\w+(ern|ish|ese|ican|pean|sian)|central|urban|rural|coastal|inland")
_QUANTITY = re.compile(r"(under|over|up to) \d|[<>≤≥]? ?\d[\d.,]*( to |[-–+]|( \S+)? or )")
# Factors whose levels are names that need no "group" after them: for Norway, for winter.
_NAMED_THINGS = re.compile(
    r"(?i)\b(country|nation|^state|region|city|town|island|continent|county|province|month|season|brand|language)$"
)
_SETTINGS = re.compile(
    r"(?i)\b(country|nation|^state|region|city|town|continent|county|province|month|season"
    r"|class|^(school )?grade|period|year|wave|phase)$"
)
# Labels that can follow the name of a level, with the preposition that they take.
_PREPOSITIONS = dict.fromkeys(
    ["period", "phase", "session", "task", "program", "sector", "category", "track"], "in"
)
_PREPOSITIONS |= {
    "site": "at",
    "stage": "at",
    "diet": "on",
    "filter": "with",
    "method": "with",
    "device": "with",
}
_MEASURES = re.compile(
    r" (level|amount|size|dose|rate|concentration|temperature|speed|frequency|intensity|density)$"
)
_YEAR = re.compile(r"(1[6-9]|20)\d\d([-–]\d{2,4})?")
_WITH_THE = re.compile(
    r"(United|Netherlands|Philippines|Czech Republic|USA?|UK|EU)\b"
    r"|(?i:((north|south|mid)[- ]?)?(east|west|north|south)|midlands)$"
)
_PREPOSITION = re.compile(r"(before|after|during|with|without|at|in|on|near|far from|inside|outside) ")
_PHRASE = re.compile(r"(no|not|out of|less than|more than) ")
_OCCASIONS = re.compile(
    r"(?i)(pre|post)[- ]?\w*|baseline|follow-?up|(time|wave|visit|session|week|month|day) \d+"
    r"|\d+ (minute|hour|day|week|month|year)s?"
)
_DESIGN_FACTOR = re.compile(r"\b(group|condition|arm)$", re.I)
# Labels of a yes/no variable that are adjectives, so that "with" cannot precede them.
_STATE = re.compile(r"(?i)(fe)?male|urban|rural|pregnant|obese|foreign|white|black|hispanic|\w{3,}(?<!e)ed")


def are_people(label: str) -> bool:
    is_adjective = label.lower() in ("male", "female") or label in ("White", "Black", "Hispanic", "Asian")
    return is_adjective or bool(_PEOPLE.search(label.lower()))


def is_yes(level: Level) -> bool:
    return level.label.casefold() in _YES


def is_yes_no(variable: Variable) -> bool:
    labels = {level.label.casefold() for level in variable.levels}
    return len(labels) == 2 and bool(labels & _YES) and bool(labels & _NO)


def level_label(variable: Variable, level: Level) -> str:
    is_code = len(level.label) == 1 or level.label.casefold() in ("true", "false")
    return ("yes" if is_yes(level) else "no") if is_code and is_yes_no(variable) else level.label


def _is_code(variable: Variable, level: Level) -> bool:
    """Such as A or 2, which says nothing without the variable's label."""
    if variable.label.casefold() in level.label.casefold() or _are_years(variable):
        return False
    short = len(level.label) == 1 or all(_CODE.fullmatch(each.label) for each in variable.levels)
    return short or bool(_QUANTITY.match(level.label)) or not any(map(str.isalpha, level.label))


def level_name(variable: Variable, level: Level) -> str:
    """A level so that it can stand alone: spray C, high authoritarianism, no autonomy, orange juice."""
    folded = level.label.casefold()
    if is_yes_no(variable):
        return variable.label if is_yes(level) else f"no {variable.label}"
    if folded == "none" and not _DESIGN_FACTOR.search(variable.label):
        return f"no {variable.label}"
    if _are_adjectives(variable) and folded != "other" and not _DESIGN_FACTOR.search(variable.label):
        first, _, rest = variable.label.partition(" ")
        named_for_a_level = rest and first.casefold() in (each.label.casefold() for each in variable.levels)
        return f"{folded} {rest if named_for_a_level else variable.label}"
    if not _is_code(variable, level) or _is_occasion(variable):
        return level.label
    return f"{variable.label} {level.label}"


def _are_adjectives(variable: Variable) -> bool:
    """Whether the levels read well before the label. All do or none, so that they share a frame."""
    labels = [
        label for level in variable.levels if (label := level.label.casefold()) not in ("none", "other")
    ]
    degrees = sum(bool(_DEGREE.fullmatch(label)) for label in labels)
    return 2 * degrees > len(labels) or all(_QUALITY.fullmatch(level.label) for level in variable.levels)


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
        if _SEX.fullmatch(variable.label):
            return f"{name.lower()}s"
        whose = re.fullmatch(r"([a-z]+) (sex|gender)", variable.label)
        return f"{name.lower()} {Noun(whose[1]).plural}" if whose else f"the {name.lower()} group"
    if (thing := counted_thing(variable.label)) and (amount := _amount(level.label, thing)):
        return f"those with {amount}"
    noun = _noun(variable)
    # Beside "never", "previous" needs its quotes too. "Other" may stand beside any name.
    labels = [each.label.casefold() for each in variable.levels]
    is_vague = any(_VAGUE.fullmatch(label) and label not in ("other", "none", "unknown") for label in labels)
    is_vague = is_vague or bool(_VAGUE.fullmatch(level.label.casefold()))
    if is_vague and (name == level.label or level.label.casefold() == "other"):
        return f"the “{level.label}” {noun}"
    if variable.label.endswith(" group") and name != level.label and _QUANTITY.match(level.label):
        return f"the {level.label} {variable.label}"
    if _PREPOSITION.match(name) or (
        name == level.label and _PHRASE.match(name) and not _end_in_label(variable)
    ):
        return f"the “{name}” {noun}"
    if len(labels) == 2 and "other" in labels and name == level.label and name.endswith("ed"):
        return f"the {name} {variable.label} {noun}"  # else neither group would say what is compared
    if (
        name != level.label
        and _are_adjectives(variable)
        and _MEASURES.search(name)
        and not name.startswith("no ")
    ):
        return f"the {name}"
    if (
        _ORDINAL.match(name)
        and not name.endswith((" class", " grade"))
        and (name != level.label or _end_in_label(variable))
    ):
        return f"the {name}"
    if kind := _NAMED_THINGS.search(head_of(variable.label)[0]):
        if kind[0] == "state" and name.isalpha() and name.islower():  # treated, asleep
            return f"the {name} state"
        if _ADJECTIVE.fullmatch(name) and kind[0] != "language":
            return f"the {name} {kind[0] if kind[0] == 'region' else noun}"
        return f"the {name}" if _WITH_THE.match(name) else name
    is_a_kind = _PEOPLE.fullmatch(name.lower()) or all(
        _PEOPLE.search(each.label.lower())
        or _PEOPLE.fullmatch(each.label.split()[0])
        or is_plural(each.label)
        for each in variable.levels
    )
    if (
        name != level.label
        or is_a_kind
        or _is_occasion(variable)
        or _are_years(variable)
        or all(variable.label.casefold() in level_name(variable, each).casefold() for each in variable.levels)
        or _end_in_label(variable)
    ):
        return name
    if name.startswith("the "):
        return name
    if re.search(r"\b(group|condition|arm)\b", name, re.I):
        return f"the {name}"
    is_beside_quotes = any(
        _PHRASE.match(each.label) or _PREPOSITION.match(each.label) for each in variable.levels
    )
    return f"the “{name}” {noun}" if is_beside_quotes else f"the {name} {noun}"


def _amount(label: str, things: str) -> str | None:
    """A level of "number of children" with its noun: no children, one child, 3+ children."""
    found = _COUNT.match(label)
    if not found or found.end() < len(label):
        return found and label
    return (
        f"no {things}"
        if label in ("none", "0")
        else quantity(label, things).replace(f"one {things}", f"one {singular(things)}")
    )


def _noun(variable: Variable) -> str:
    """What follows a level's name: the control group, the pointing condition, the private sector."""
    last = variable.label.removesuffix(" type").split()[-1]
    is_said = any(
        re.search(rf"\b{last}\b", level.label) or _PHRASE.match(level.label) for level in variable.levels
    )
    is_of_body = last == "site" and variable.label not in ("site", "study site", "field site")
    if last in _PREPOSITIONS and not (is_said or is_of_body):
        return last
    return "condition" if variable.within or last == "condition" else "group"


def are_confusable(one: Variable, other: Variable) -> bool:
    """Whether the groups of two factors have like names, which do not say whose they are."""
    if not (one.levels and other.levels):
        return False
    names = [{group_name(variable, level) for level in variable.levels} for variable in (one, other)]
    return bool(names[0] & names[1]) or (_are_years(one) and _are_years(other))


def _end_in_label(variable: Variable) -> bool:
    """As first class and second class do in travel class."""
    noun = variable.label.casefold().split()[-1]
    return not _DESIGN_FACTOR.search(noun) and all(
        each.label.casefold().endswith(f" {noun}") for each in variable.levels
    )


def _is_occasion(variable: Variable) -> bool:
    return variable.within and all(_OCCASIONS.fullmatch(level.label) for level in variable.levels)


def takes_with(variable: Variable) -> bool:
    return is_yes_no(variable) and not _STATE.fullmatch(variable.label)


def in_group(variable: Variable, level: Level) -> str:
    """For the control group, with smoking, without smoking."""
    if takes_with(variable):
        return f"{'with' if is_yes(level) else 'without'} {variable.label}"
    if all(_PREPOSITION.match(each.label) for each in variable.levels):
        return level.label
    if re.search(r"['’]s (sex|gender)$", variable.label) and not _SEX.fullmatch(variable.label):
        return f"when the {variable.label} was {level.label}"
    return f"{preposition(variable, level)} {group_name(variable, level)}"


def within_group(variable: Variable, level: Level) -> str:
    """For a moderator's level, in a sentence that compares other groups."""
    place = in_group(variable, level)
    return f"with{place}" if place.startswith("in the ") and place.endswith(" group") else place


def preposition(variable: Variable, level: Level) -> str:
    name = group_name(variable, level)
    if _is_occasion(variable):
        return "at"
    if name.startswith("the ") and (noun := name.split()[-1]) in _PREPOSITIONS:
        return _PREPOSITIONS[noun]
    if _are_adjectives(variable) and not _DESIGN_FACTOR.search(name) and not _SETTINGS.search(name):
        return "at" if name.startswith("the ") and _MEASURES.search(name) else "with"
    is_setting = _SETTINGS.search(head_of(variable.label)[0]) or _are_years(variable)
    return "in" if is_setting or re.search(r"\b(group|condition|arm)\b", name) else "for"


def _are_years(variable: Variable) -> bool:
    return all(_YEAR.fullmatch(level.label) for level in variable.levels)


def without_label(variable: Variable, name: str) -> str:
    """After the variable has been named, a range needs no label: for the 25–29 group."""
    return re.sub(
        rf"{re.escape(variable.label)} (?={_QUANTITY.pattern})(?P<range>.*)", r"the \g<range> group", name
    )


def groups_name(variable: Variable, levels: Iterable[Level], conjunction: str = "and") -> Inlines:
    """The orange juice and water groups; sprays C and D."""
    names = [group_name(variable, level) for level in levels]
    for noun in ("group", "condition", *_PREPOSITIONS):
        if len(names) > 1 and all(name.startswith("the ") and name.endswith(f" {noun}") for name in names):
            bare = (name.removeprefix("the ").removesuffix(f" {noun}") for name in names)
            return fill("the {} {}s", series(bare), noun)
    if len(names) > 1 and all(name.casefold().startswith(f"{variable.label.casefold()} ") for name in names):
        length = len(variable.label)
        return fill("{} {}", Noun(names[0][:length]).plural, series(name[length + 1 :] for name in names))
    if len(names) > 1 and all(name.endswith(f" {variable.label}") for name in names):
        degrees = [name.removesuffix(f" {variable.label}") for name in names]
        if "no" not in degrees:
            return fill("{} {}", series(degrees, conjunction), variable.label)
    return series(names, conjunction)


def category_name(level: Level) -> str:
    """An outcome's category, as in the odds of “yes” rather than “no”."""
    return (
        level.label
        if level.label[:1].isupper() and not _VAGUE.fullmatch(level.label.casefold())
        else f"“{level.label}”"
    )


def in_other_group(variable: Variable, level: Level) -> str:
    """As `in_group`, after the variable has been named: 'higher with smoking than without'."""
    if takes_with(variable):
        return "with it" if is_yes(level) else "without"
    place = in_group(variable, level)
    if _are_adjectives(variable) and place.startswith("at the ") and _MEASURES.search(place):
        return f"at the {level.label} {place.split()[-1]}"
    return place


def in_groups(variable: Variable, first: Level, second: Level) -> list[str]:
    return [in_group(variable, first), in_other_group(variable, second)]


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
    stem = event.label.casefold()[:_STEM]  # poor in poor outcome, malignant in malignancy
    stem = "death" if event.label.casefold() in ("dead", "died", "deceased") else stem
    if is_yes(event) or (
        len(stem) > 3 and any(word.startswith(stem) for word in variable.label.casefold().split())
    ):
        return variable.label
    if _DEGREE.fullmatch(event.label.casefold()):
        return level_name(variable, event)
    return f"{variable.label} being {event.label}"
