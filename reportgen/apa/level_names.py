"""What kind of words a factor's levels are, and what each is called on its own."""

import re

from reportgen.data.dataset import Level, Variable

_YES, _NO = {"1", "yes", "y", "true", "present"}, {"0", "no", "n", "false", "absent", "not present"}
_PEOPLE = re.compile(
    r"\b((wo)?men|boys|girls|(fe)?males|children|people|adults|controls|\w+(ers|ants|ents|ists|ians))\b"
)
_DEGREE = re.compile(
    r"(very )?(low|lower|(lower|upper)[- ]middle|medium|mid|middle"
    r"|intermediate|moderate|average|normal|high|higher|some|small|large|frequent"
    r"|occasional|regular|rare|daily|heavy|light|dark|mild|severe|weak|strong|poor|fair|good|excellent|short|long|slow"
    r"|fast|early|late|thin|thick|minor|major|bad|first|second|third|fourth|fifth|\d+(st|nd|rd|th))"
)
_QUALITY = re.compile(r"[a-z]{3,}(able|ible|ive|ical|atic|ual)")  # as in favorable histology
_CODE = re.compile(r".{,2}|[IVX]+|[A-Za-z]{1,4}-?\d[\d.]*|[^A-Za-z]+")
_RANGE = re.compile(r"(under|over|up to) \d|[<>≤≥] ?\d|\d[\d.,]*( to |[-–+]|( \S+)? or )")
_YEAR = re.compile(r"(1[6-9]|20)\d\d([-–]\d{2,4})?")
_OCCASION = re.compile(
    r"(?i)(pre|post)[- ]?\w*|baseline|follow-?up|(time|wave|visit|session|week|month|day) \d+"
    r"|\d[\d.]* ?(minute|hour|day|week|month|year|min|hr?|wk|mo|yr)s?"
)
_DEAD = re.compile("(?i)dead|died|deceased|non-?survivors?")
_CONDITION = re.compile(
    "sick|ill|alive|pregnant|obese|(un)?employed|married|infected|diseased|malignant|benign"
    "|[a-z]{3,}ed (off|out|up)|[a-z]+(ous|[ai]ble)"
)
_STEM = 5  # letters
_VAGUE = re.compile("other|none|yes|no|unknown|both|neither|never|always|before|after|any|all")
DOING = re.compile(
    r"(being|having|eating(?! disorder)|using|owning|taking|receiving|attending|wearing|playing|watching) "
    r"|\w+ing (an?|the|in|at|to|for|with|from|on|alone)\b"
)
DESIGN_FACTOR = re.compile(r"\b(group|condition|arm)$", re.I)


def are_kinds(label: str) -> bool:
    """Whether it names people in the plural: smokers, women with children."""
    return bool(_PEOPLE.search(label.lower()))


def are_people(label: str) -> bool:
    is_adjective = label.lower() in ("male", "female") or label in ("White", "Black", "Hispanic", "Asian")
    return is_adjective or are_kinds(label)


def is_vague(label: str) -> bool:
    """Such as never, but not an acronym such as ALL."""
    return bool(_VAGUE.fullmatch(label.casefold())) and not label.isupper()


def is_degree(label: str) -> bool:
    """Such as high, which does not say of what."""
    return bool(_DEGREE.fullmatch(label.casefold()))


def is_yes(level: Level) -> bool:
    return level.label.casefold() in _YES


def is_yes_no(variable: Variable) -> bool:
    """Not if the event is a bare 0, since the label may then name either value."""
    if variable.kind == "binary" and variable.levels[1].label == "0":
        return False
    labels = {level.label.casefold() for level in variable.levels}
    return len(labels) == 2 and bool(labels & _YES) and bool(labels & _NO)


def is_switch(variable: Variable) -> bool:
    return {level.label.casefold() for level in variable.levels} == {"on", "off"}


def are_years(variable: Variable) -> bool:
    return all(_YEAR.fullmatch(level.label) for level in variable.levels)


def are_occasions(variable: Variable) -> bool:
    return all(_OCCASION.fullmatch(level.label) for level in variable.levels)


def are_ranges(variable: Variable) -> bool:
    return any(_RANGE.match(level.label) for level in variable.levels) and not are_years(variable)


def are_codes(variable: Variable) -> bool:
    """Such as A and B, which say nothing without the variable's label."""
    labels = [level.label for level in variable.levels]
    first = variable.label.partition(" ")[0]
    is_named = any(variable.label.casefold() in label.casefold() for label in labels) or (
        len(first) > 1 and first.isupper() and all(label.startswith(first) for label in labels)
    )
    return all(map(_CODE.fullmatch, labels)) and not (is_named or are_years(variable))


def are_adjectives(variable: Variable) -> bool:
    """Whether the levels read well before the label."""
    labels = {level.label.casefold() for level in variable.levels} - {"none", "other"}
    if any(label[:_STEM] == variable.label[:_STEM] for label in labels if _QUALITY.fullmatch(label)):
        return False  # plausible plausibility
    degrees = sum(bool(_DEGREE.fullmatch(label)) for label in labels)
    return 2 * degrees > len(labels) or bool(
        labels and all(map(_QUALITY.fullmatch, labels)) and variable.levels[-1].label.islower()
    )


def qualified_noun(variable: Variable) -> str:
    """What such levels precede. Of "high income", with the levels low and high, it is income."""
    first, _, rest = variable.label.partition(" ")
    is_level = first.casefold() in (level.label.casefold() for level in variable.levels)
    noun = rest if rest and is_level else variable.label
    # Thin solder, not thin solder thickness.
    is_said = {"thin", "thick"} & {level.label for level in variable.levels}
    return noun.removesuffix(" thickness") if is_said else noun


def level_label(variable: Variable, level: Level) -> str:
    is_code = len(level.label) == 1 or level.label.casefold() in ("true", "false", "yes", "no")
    return ("yes" if is_yes(level) else "no") if is_code and is_yes_no(variable) else level.label


def _negated(label: str) -> str:
    return f"not {label}" if DOING.match(label) else f"no {label}"


def level_name(variable: Variable, level: Level) -> str:
    """A level so that it can stand alone: spray C, high authoritarianism, no autonomy, orange juice."""
    folded, is_design = level.label.casefold(), DESIGN_FACTOR.search(variable.label)
    if is_yes_no(variable):
        return variable.label if is_yes(level) else _negated(variable.label)
    if folded == "none" and not is_design:
        return f"no {variable.label}"
    if are_adjectives(variable) and folded != "other" and not is_design:
        return f"{folded} {qualified_noun(variable)}"
    is_bare = are_codes(variable) or is_switch(variable) or are_ranges(variable) or len(folded) == 1
    if (
        is_bare
        and variable.label.casefold() not in folded
        and not (variable.within and are_occasions(variable))
    ):
        return f"{variable.label.removesuffix(' group') if are_ranges(variable) else variable.label} {level.label}"
    return level.label


def category_name(variable: Variable, level: Level) -> str:
    """An outcome's category, as in the odds of “yes” rather than “no”. All have quotation marks if one needs them."""

    def is_name(label: str) -> bool:
        return (label != label.lower() and not is_vague(label)) or bool(re.match("(an?|the) ", label))

    return level.label if all(is_name(each.label) for each in variable.levels) else f"“{level.label}”"


def category_event(variable: Variable, level: Level) -> str:
    """After "the odds of": being Black."""
    is_of_people = any(are_people(each.label) and not are_kinds(each.label) for each in variable.levels)
    return f"{'being ' if is_of_people else ''}{category_name(variable, level)}"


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
        return _negated(variable.label)
    if event.label.casefold() in ("case", "cases"):
        return "being a case"
    if variable.levels[0].label.casefold() == f"no {event.label.casefold()}":
        return event.label
    stem = event.label.casefold().removesuffix("ed")[:_STEM]  # malignant in malignancy, failed in failure
    if len(stem) > 3 and variable.levels[0].label.casefold().startswith(stem) and not is_yes_no(variable):
        return event.label  # Class 2 rather than Class 1
    stem = "death" if _DEAD.fullmatch(event.label) else stem
    if (
        is_yes(event)
        or event.label.casefold() == "event"
        or (len(stem) > 3 and any(word.startswith(stem) for word in variable.label.casefold().split()))
    ):
        return variable.label
    if re.search("[<>≤≥]", event.label) and event.label.split()[0] in variable.label.split()[1:]:
        return variable.label  # elevated ESR, for ESR > 20
    if _DEGREE.fullmatch(event.label.casefold()):
        return level_name(variable, event)
    if len(event.label.split()) > 1 and event.label.split()[-1] in variable.label.split():
        return event.label  # laryngeal cancer, of cancer type
    return (
        f"being {event.label}"
        if _CONDITION.fullmatch(event.label)
        else f"{variable.label} being {event.label}"
    )
