"""The groups that a factor makes, as they read in a sentence. All levels of a factor share one frame."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reportgen.apa import level_names
from reportgen.apa.nouns import Noun, counted_thing, head_of, is_plural
from reportgen.apa.wording import as_present, quantity, singular
from reportgen.data.dataset import Level, Variable
from reportgen.document.inlines import run, series
from reportgen.document.nodes import Inlines

_LONG_LABEL = 3  # words; such a label is not repeated with each level
_COUNT = re.compile(r"(none|no|one|two|three|four|five|\d+([-–]\d+)?)\b(\+| or (more|fewer))?")
_ORDINAL = re.compile(r"(first|second|third|fourth|fifth|\d+(st|nd|rd|th))\b")
_DOSE = re.compile(r"\d[\d.,]* ?([µμmnk]?(g|l|L|M|m|s|Hz)|dL|ppm|IU|°[CF]|dB|%)(/\w+)?")
_AGES = re.compile(
    r"(under |over |up to )?\d+([-–]\d+| to \d+|\+)?( years| months)?( (or|and) (older|younger|over|under))?"
)
_SEX = re.compile(r"(?i)((participant|patient|biological|reported)(['’]s)? )?(sex|gender)( at birth)?")
_SEX_ADJECTIVES = {
    **dict.fromkeys(["man", "men", "boy", "boys", "males"], "male"),
    **dict.fromkeys(["woman", "women", "girl", "girls", "females"], "female"),
}
_TIME_OF_DAY = re.compile("dawn|dusk|morning|midday|afternoon|evening|(day|night)(time)?")
_NTH_VISIT = re.compile("(first|second|third|[a-z]+th|last|final) (visit|assessment|measurement|session)")
_DAY = re.compile(r"(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|week(day|end)s")
_PREPOSITION = re.compile(r"(before|after|during|with|without|at|in|on|near|far from|inside|outside) ")
# A name with one of these cannot stand before "group" without quotes.
_PHRASE = re.compile(
    r"^\d+(st|nd|rd|th)$|^(no|not|very|too|much|about|mostly|still|neither|both) | (than|or|and|to|of) "
)
_ADJECTIVE = re.compile(r"(?i)non-?\w+|\w+(ern|ish|ese|ican|pean|sian)|central|urban|rural|coastal|inland")
_WITH_THE = re.compile(
    r"(United|Netherlands|Philippines|Czech Republic|European Union|USA?|UK|EU|rest of)\b"
    r"|(?i:((north|south|mid|near|middle|far)[- ]?)?(east|west|north|south)|midlands)$"
)
# Labels of a yes/no variable that are adjectives, so that "with" cannot precede them.
_STATE = re.compile(r"(?i)(fe)?male|urban|rural|pregnant|obese|foreign|white|black|hispanic|\w{3,}(?<!e)ed")
_AS_CLAUSES = {"being": ("who were", "who were not"), "having": ("with", "without")}

# What the last word of a factor's label says about its levels.
_PLACES = re.compile(
    r"(?i)\b(country|nation|^state|region|city|town|continent|county|province|month|season)$"
)
_PLACE_NAME = re.compile(
    r"[A-Z].* (County|City|Province|District|Valley|Bay|America|States)|Europe|Asia|Africa"
)
_LOCALITIES = re.compile(r"\b(district|municipality|village|borough|canton|neighbou?rhood)$")
_FATE = re.compile(
    r"did not \w+|died|survived|lived|recovered|relapsed|improved|passed|failed|stayed|quit|dropped out"
)
_SETTINGS = re.compile(r"(?i)\b(class|^(school )?grade|period|year|wave|phase|district|quarter)$")
_AREAS = re.compile(r"\b(area|neighbou?rhood|location)$")
_NAMES = re.compile(
    r"(?i)\b(island|brand|language|make|model|manufacturer|company|seller|store|variety|platform|product|party"
    r"|candidate|team|airline|university|species|breed|cultivar)$"
)
_OCCASIONS = re.compile(r"(?i)\b(occasion|follow-?up|time|visit|assessment)$")
_MEASURES = re.compile(r"\b(level|dose|rate|concentration|temperature|speed|frequency|intensity|density)$")
_NOUNS = {
    **dict.fromkeys(["period", "phase", "session", "task", "program", "sector", "category", "track"], "in"),
    **dict.fromkeys(["filter", "method", "device", "lot", "version", "technique"], "with"),
    **dict.fromkeys(["site", "stage"], "at"),
    **dict.fromkeys(["eye", "ear", "hand", "leg", "side"], "for"),
    "diet": "on",
}


@dataclass(frozen=True)
class Frame:
    """The words around a level: in | the | control | group."""

    preposition: str
    before: str = ""
    after: str = ""
    quoted: bool = False
    is_telling: bool = True  # whether it shows which variable the groups are of

    def around(self, word: str) -> str:
        before = "" if word.startswith("the ") and self.before == "the " else self.before
        return f"{before}{self.marked(word)}{self.after}"

    def marked(self, word: str) -> str:
        return f"“{word}”" if self.quoted or word.casefold() == "other" else word


def _frame(variable: Variable) -> Frame:
    if variable.phrase:
        preposition, _, rest = variable.phrase.partition(" ")
        before, _, after = rest.partition("LEVEL")
        return Frame(preposition, before, after)
    if level_names.is_yes_no(variable):
        return Frame("for" if level_names.DOING.match(variable.label) else "in")
    return _of_amounts(variable) or _of_names(variable) or _of_groups(variable)


def _of_amounts(variable: Variable) -> Frame | None:
    """At 6 months, at 50 mg, with high support, for those with two children."""
    label, labels = variable.label, [level.label for level in variable.levels]
    is_timed = variable.within or _OCCASIONS.search(label) or all(each[-1:].isdigit() for each in labels)
    if level_names.are_occasions(variable) and is_timed:
        return Frame("at")
    if all(map(_NTH_VISIT.fullmatch, labels)):
        return Frame("at", "the ")
    if all(map(_TIME_OF_DAY.fullmatch, labels)):
        return Frame("in", "the ", " hours")
    if all(map(_DOSE.fullmatch, labels)):
        return Frame("at")
    if (
        label in ("age", "age group")
        and level_names.are_ranges(variable)
        and all(map(_AGES.fullmatch, labels))
    ):
        return Frame("among", "those aged ")
    if _are_counts(variable):
        return Frame("for", "those with ")
    if level_names.is_switch(variable):
        return Frame("with", f"{label} ")
    if not level_names.are_adjectives(variable) or level_names.DESIGN_FACTOR.search(label):
        return None
    noun = level_names.qualified_noun(variable)
    is_short = len(noun.split()) < _LONG_LABEL
    if (measure := _MEASURES.search(noun)) and "none" not in labels:
        article = "the " if measure[0] in ("level", "dose", "rate") else ""
        return Frame("at", article, f" {noun}")
    if _OCCASIONS.search(noun):
        return Frame("at", "the ", f" {noun}")
    if all(map(_ORDINAL.match, labels)):
        return Frame("in", "" if noun.endswith(("class", "grade")) else "the ", f" {noun}")
    if not is_short or "other" in labels:
        return None
    if _AREAS.search(noun) and "none" not in labels:
        return Frame("in", "", f" {Noun(noun).plural}")
    kind = noun.removesuffix(" type").removesuffix(" size" if {"small", "large"} <= set(labels) else "")
    if kind != noun and "none" not in labels and not re.fullmatch("body|effect|brain", kind):
        return Frame("for", "", f" {Noun(kind).plural}")
    return Frame("in", "the ", f" {noun}") if _SETTINGS.search(noun) else Frame("with", "", f" {noun}")


def _of_names(variable: Variable) -> Frame | None:
    """For women, in Norway, in 1981, for spray C, for Diet 2."""
    label, labels = variable.label, [level.label for level in variable.levels]
    head = head_of(label)[0] or label
    last = head.casefold().split()[-1]
    if _are_sexes(variable):
        whose = re.fullmatch(r"([a-z]+) (sex|gender)", label)
        if _SEX.fullmatch(label):
            return Frame("for")
        return Frame("for", "", f" {Noun(whose[1]).plural}") if whose else None
    if level_names.are_years(variable):
        return Frame("in")
    if all(map(_DAY.fullmatch, labels)):
        return Frame("on")
    if all(re.fullmatch(r"\d\d?\+?", each) for each in labels) and not level_names.DESIGN_FACTOR.search(
        label
    ):
        return Frame("in" if _SETTINGS.search(head) else "for", f"{label} ")
    if level_names.are_ranges(variable) or _are_vague(variable) or any(map(_PREPOSITION.match, labels)):
        return None
    preposition = "in" if _PLACES.search(head) or _SETTINGS.search(head) else "for"
    if level_names.are_codes(variable):
        return Frame("in" if level_names.DESIGN_FACTOR.search(label) else preposition, f"{_short(label)} ")
    if level_names.DESIGN_FACTOR.search(label) and all(last in each.casefold() for each in labels):
        return Frame("in", "" if labels[0].casefold().startswith(last) else "the ")
    if all(map(_ORDINAL.match, labels)) and last not in ("class", "grade") and labels[0].endswith(last):
        return Frame(preposition, "the ")
    if all(map(_FATE.fullmatch, labels)):
        return Frame("among", "those who ")
    is_located = any(map(_PLACE_NAME.fullmatch, labels)) or _LOCALITIES.search(head)
    if is_located and all(each[0].isupper() and not _ADJECTIVE.fullmatch(each) for each in labels):
        return Frame("for" if last == "origin" else "in")
    if kind := _PLACES.search(head):
        if kind[0] == "state" and all(each.isalpha() and each.islower() for each in labels):
            return Frame("in", "the ", " state")  # treated, asleep
        if any(map(_ADJECTIVE.fullmatch, labels)):
            return Frame("in", "the ", " region") if kind[0] == "region" else None
        return Frame("in")
    # A capital marks a name, such as Beat the Blues, unless the word is one for people.
    kinds = [
        level_names.are_kinds(each) or (is_plural(each) and each.split()[-1].islower()) for each in labels
    ]
    named = [bool(re.fullmatch(rf"(?i){re.escape(last)} \S+|.+ {re.escape(last)}", each)) for each in labels]
    if last in ("area", "zone", "site") and all(each.islower() and each.endswith(last) for each in labels):
        return Frame("at" if last == "site" else "in", "the ")
    if all(map(max, kinds, named)) or all(map(is_plural, labels)):
        return Frame("for" if all(kinds) else preposition)
    return Frame("for") if _NAMES.search(head) and not any(map(str.islower, labels)) else None


def _short(label: str) -> str:
    """Lot B is enough for manufacturing lot B."""
    last = label.rpartition(" ")[2]
    return last if last in ("lot", "batch", "site", "machine", "line") and not head_of(label)[1] else label


def _of_groups(variable: Variable) -> Frame:
    """In the control group, in the pointing condition, in the private sector."""
    label, labels = variable.label, [level.label for level in variable.levels]
    last = label.removesuffix(" type").split()[-1]
    is_said = any(re.search(rf"\b{re.escape(last)}\b", each) for each in labels)
    is_of_body = last == "site" and label not in ("site", "study site", "field site")
    is_vague = _are_vague(variable) or (len(labels) == 2 and "other" in map(str.casefold, labels))
    quoted = _are_vague(variable) or any(_PHRASE.search(each) or _PREPOSITION.match(each) for each in labels)
    if last in _NOUNS and not (is_said or is_of_body or any(map(_PHRASE.search, labels))):
        return Frame(_NOUNS[last], "the ", f" {last}", quoted)
    if all(level_names.DESIGN_FACTOR.search(each) for each in labels):
        return Frame("in", "the ")
    is_amount = level_names.are_ranges(variable) or level_names.are_adjectives(variable)
    if is_amount and label.endswith(" group") and "none" not in labels:
        return Frame("in", "the ", f" {label}")
    noun = "condition" if variable.is_condition or last == "condition" else "group"
    if variable.within and re.search(r"\b(time|period)\b", label):
        noun = "period"
    return Frame("in", "the ", f" {noun}", quoted, is_telling=not (is_amount or is_vague or quoted))


def _are_sexes(variable: Variable) -> bool:
    return {level.label.casefold() for level in variable.levels} in (
        {"male", "female"},
        {"boy", "girl"},
        {"man", "woman"},
    )


def _are_counts(variable: Variable) -> bool:
    return bool(counted_thing(variable.label)) and all(_COUNT.match(each.label) for each in variable.levels)


def _are_vague(variable: Variable) -> bool:
    """Such as never and always. "Other" may stand beside any name."""
    labels = (
        each.label for each in variable.levels if each.label.casefold() not in ("other", "none", "unknown")
    )
    return any(map(level_names.is_vague, labels))


def _word(variable: Variable, level: Level) -> str:
    """What goes in the frame."""
    label, frame = level.label, _frame(variable)
    if variable.phrase or frame.quoted:
        return label
    if _are_sexes(variable):
        return label.lower() if frame.after else Noun(label.lower()).plural
    if _are_counts(variable) and _COUNT.fullmatch(label):
        things = counted_thing(variable.label) or ""
        amount = quantity(label, singular(things) if label == "one" else things)
        return f"no {things}" if label in ("none", "0") else amount
    if level_names.are_adjectives(variable):
        return "no" if label.casefold() == "none" and not frame.before else label.casefold()
    return f"the {label}" if frame == Frame("in") and _WITH_THE.match(label) else label


def takes_with(variable: Variable) -> bool:
    return level_names.is_yes_no(variable) and not (
        _STATE.fullmatch(variable.label) or level_names.DOING.match(variable.label) or variable.phrase
    )


def group_name(variable: Variable, level: Level) -> str:
    """The rows that have a level, as it reads after 'between'."""
    if takes_with(variable):
        return (
            as_present(variable.label)
            if level_names.is_yes(level)
            else level_names.level_name(variable, level)
        )
    if level_names.is_yes_no(variable) and not variable.phrase:
        label = variable.label
        if level_names.DOING.match(label):
            verb, _, rest = label.partition(" ")
            yes, no = _AS_CLAUSES.get(verb, (verb, f"not {verb}"))
            return f"those {yes if level_names.is_yes(level) else no} {rest}"
        return f"the {label} group" if level_names.is_yes(level) else f"the group that was not {label}"
    if _is_none_group(variable, level):
        return f"the{_frame(variable).after} with no {variable.label.removesuffix(' type').removeprefix('type of ')}"
    frame = _frame(variable)
    name = frame.around(_word(variable, level))
    return as_present(name) if frame.preposition == "with" and not (frame.before or variable.phrase) else name


def _is_none_group(variable: Variable, level: Level) -> bool:
    is_plain = not (variable.phrase or level_names.DESIGN_FACTOR.search(variable.label))
    return (
        is_plain and level.label.casefold() == "none" and _frame(variable).after in (" group", " condition")
    )


def in_group(variable: Variable, level: Level) -> str:
    """In the control group, with smoking, without smoking."""
    if takes_with(variable):
        thing = as_present(variable.label.removeprefix("presence of "))
        return f"{'with' if level_names.is_yes(level) else 'without'} {thing}"
    is_anothers_sex = re.search(r"['’]s (sex|gender)$", variable.label) and not _SEX.fullmatch(variable.label)
    if not variable.phrase and all(_PREPOSITION.match(each.label) for each in variable.levels):
        return level.label
    if not variable.phrase and is_anothers_sex:
        return f"when the {variable.label} was {_SEX_ADJECTIVES.get(level.label, level.label)}"
    return f"{_frame(variable).preposition} {group_name(variable, level)}"


def as_predicate(level: str) -> str:
    """After "sex was": male, not men."""
    return _SEX_ADJECTIVES.get(level.casefold(), f"“{level}”" if level_names.are_kinds(level) else level)


def in_other_group(variable: Variable, level: Level) -> str:
    """As `in_group`, after the variable has been named: 'higher with smoking than without'."""
    if takes_with(variable):
        return "with it" if level_names.is_yes(level) else "without"
    return in_group(variable, level).replace(f"when the {variable.label} was ", "when it was ")


def in_every_other(variable: Variable) -> str:
    """After 'than'."""
    noun = variable.label.split()[-1].casefold()
    if level_names.are_occasions(variable) and _frame(variable).preposition == "at":
        return "at every other time"
    if all(group_name(variable, each).casefold().startswith(f"{noun} ") for each in variable.levels):
        return f"{_frame(variable).preposition} every other {noun}"
    if variable.phrase and len(variable.label.split()) < _LONG_LABEL and not is_plural(variable.label):
        frame = _frame(variable)
        if frame == Frame("with"):  # the label may be a mass noun, such as education
            return f"at every other level of {variable.label}"
        return f"{'for' if frame.after else frame.preposition} every other {variable.label}"
    return f"in every other {'condition' if variable.within else 'group'}"


def in_groups(variable: Variable, first: Level, *others: Level) -> list[str]:
    return [in_group(variable, first), *(in_other_group(variable, each) for each in others)]


def pair_names(variable: Variable, first: Level, second: Level, rows: str) -> list[str]:
    """As they read after 'between'. A level that is a thing, not a group, needs the rows that had it."""
    frame = _frame(variable)
    is_thing = frame.preposition in ("with", "after", "under", "at") and not (
        frame.before == "the "
        or variable.within
        or level_names.are_occasions(variable)
        or _OCCASIONS.search(variable.label)
    )
    if takes_with(variable) or (is_thing and not level_names.is_yes_no(variable)):
        places = in_groups(variable, first, second)
        return [f"{rows} {places[0]}", f"those {places[1]}"]
    return [group_name(variable, first), group_name(variable, second)]


def within_group(variable: Variable, level: Level) -> str:
    """For a moderator's level, in a sentence that compares other groups."""
    place = in_group(variable, level)
    if takes_with(variable):
        return f"among those {place}"
    return (
        f"with{place}" if place.startswith("in the ") and place.endswith((" group", " condition")) else place
    )


def groups_name(variable: Variable, levels: Iterable[Level], conjunction: str = "and") -> Inlines:
    """The orange juice and water groups; sprays C and D; low or medium support."""
    frame, levels = _frame(variable), list(levels)
    names = [group_name(variable, level) for level in levels]
    words = [frame.marked(_word(variable, level)) for level in levels]
    if (
        len(levels) == 1
        or level_names.is_yes_no(variable)
        or "no" in words
        or any(_is_none_group(variable, level) for level in levels)
        or frame.after[:1] not in ("", " ")
    ):
        return series(names, conjunction)
    if frame.after:
        is_countable = frame.before == "the " and not is_plural(frame.after)
        after = Noun(frame.after).plural if is_countable else frame.after.strip()
        return run(frame.before, series(words, conjunction), " ", after)
    if {"who", "whose", "that"} & set(frame.before.split()):  # a clause, which is said once
        return run(frame.before, series(words, "or"))
    start = names[0][: len(variable.label) + 1]
    if start.casefold() == f"{variable.label.casefold()} " and all(each.startswith(start) for each in names):
        return run(Noun(start.strip()).plural, " ", series(each.removeprefix(start) for each in names))
    return series(names, conjunction)


def in_several_groups(variable: Variable, levels: list[Level]) -> Inlines:
    if len(levels) < 2:
        return run(*(in_group(variable, level) for level in levels))
    frame = _frame(variable)
    are_alternatives = frame.preposition == "with" and not frame.before  # "with A and B" would be both
    return run(frame.preposition, " ", groups_name(variable, levels, "or" if are_alternatives else "and"))


def needs_naming(variable: Variable, others: Iterable[Variable]) -> bool:
    """Whether its groups do not say which variable they are of, or could be taken for those of another."""

    def names(factor: Variable) -> set[str]:
        if factor.levels and level_names.are_years(factor):
            return {"years"}
        return {group_name(factor, level) for level in factor.levels}

    # Of two groups, one with a name of its own is enough.
    least = 2 if len(variable.levels) == 2 and not level_names.are_years(variable) else 1
    return any(
        not _frame(variable).is_telling or len(names(variable) & names(other)) >= least for other in others
    )
