"""Plurals, and the words for what rows and units are."""

import re
from dataclasses import dataclass

from reportgen.apa.numbers import count_in_words

_IRREGULAR = {
    "person": "people",
    "child": "children",
    "woman": "women",
    "man": "men",
    "mouse": "mice",
    "foot": "feet",
    "stimulus": "stimuli",
    "stratum": "strata",
    "criterion": "criteria",
    "larva": "larvae",
    "leaf": "leaves",
    "calf": "calves",
    "wolf": "wolves",
    "goose": "geese",
    "tooth": "teeth",
    "nucleus": "nuclei",
    "locus": "loci",
    "wife": "wives",
    "taxon": "taxa",
    "genus": "genera",
    "fungus": "fungi",
    "bacterium": "bacteria",
    "alga": "algae",
    "pupa": "pupae",
    "louse": "lice",
    "ox": "oxen",
    "mosquito": "mosquitoes",
    "potato": "potatoes",
    "tomato": "tomatoes",
    "freshman": "freshmen",
    "spectrum": "spectra",
    "quiz": "quizzes",
}
_UNCHANGING = {"fish", "trout", "salmon", "cod", "sheep", "deer", "moose", "elk", "bison"}
_UNCHANGING |= {"species", "series", "offspring", "aircraft"}
_NOT_PLURAL = re.compile(r".*(ss|us|is|ics|ias)|diabetes|herpes|measles|species|series|news|gas|lens|.{0,3}")
_AFTER_HEAD = re.compile(
    r" (?:of|per|in|for|to|at|on|from|with|by|during|after|before|since|among|between|within|across|against) | \(|, "
)
PARTICIPLE = (
    r"\w{2,}[^e ]ed|absent|lost|spent|sold|made|used|cast|born|sown|taken|given|flown|driven|laid|seen"
)
_PERSONS = re.compile(
    "participant|subject|patient|person|student|pupil|child|respondent|woman|man|adult|resident|mother|father|parent|wife"
    "|infant|baby|newborn|boy|girl|adolescent|customer|worker|employee|applicant|voter|volunteer|donor|passenger|prisoner"
    "|defendant|juror|athlete|driver|nurse|undergraduate"
)
_PERSON_NAMES = re.compile("^(p?id|pp|ppt|code|part.?id|sub)$|particip|subj|respon|person|prolific", re.I)
_UNIT_NAMES = re.compile(
    "(patient|student|pupil|child|teacher|worker|mother|family|household|school|class|classroom|clinic|hospital|site"
    "|item|word|stimulus|plate|sample|batch|cask|block|plot|plant|tree|chick|rat|mouse|animal|litter|brood|herd|country"
    "|state|region|district|city|firm|team|group|session|rater|judge|lab|study|machine|speaker|player|user|dyad|couple"
    "|dog|cat|pig|cow|horse|bird|fish|lecturer|instructor|doctor|physician|nurse|therapist|interviewer|employee|driver"
    "|athlete|infant|baby|boy|girl|man|woman|village|town|county|neighborhood|company|department|university|ward|center"
    "|farm|field|nest|colony|tank|cage|pen|pot|lake|location|store|product|sentence|question|scenario|operator|device"
    "|year|month|week|day)"
    "(?:[ _.]?(?:id|no|nr|number|code))?",
    re.I,
)


@dataclass(frozen=True)
class Noun:
    singular: str

    @property
    def plural(self) -> str:
        head, rest = (self.singular, "") if " × " in self.singular else head_of(self.singular)
        if counted := re.fullmatch(f"(.+)( (?:{PARTICIPLE}))", head):  # ballots cast
            head, rest = counted[1], counted[2] + rest
        start, _, word = head.rpartition(" ")
        if word in _IRREGULAR or word in _UNCHANGING or word in _IRREGULAR.values():
            word = _IRREGULAR.get(word, word)
        elif word.endswith("sis"):
            word = f"{word[:-2]}es"
        elif re.search("[^aeiou]y$", word):
            word = f"{word[:-1]}ies"
        elif not is_plural(word):
            word += "es" if re.search("(s|x|z|ch|sh)$", word) else "s"
        return f"{start} {word}{rest}".strip()

    def counted(self, count: int) -> str:
        """One trial, six trials, 432 trials."""
        return f"{count_in_words(count)} {self.singular if count == 1 else self.plural}"


def unit_noun(label: str, is_authors: bool) -> str | None:
    """What one value of a grouping column is. A column's name is used only if it is a word for a unit."""
    if is_authors:
        return re.sub(r"(?i)(?<!zip)(?<!postal) (id|identifier|number|code)$", "", label)
    if known := _UNIT_NAMES.fullmatch(label):
        return known[1].lower()
    return "participant" if _PERSON_NAMES.search(label) else None


def trials_noun(label: str, unit: str | None) -> str:
    """Their own label if it names what was counted, as "girls" or "number of seeds" does."""
    label = label.rpartition("number of ")[2].removeprefix("total ")
    if label.endswith(" count"):
        label = Noun(label.removesuffix(" count")).plural
    return unit or counted_thing(f"number of {label}") or ("people" if "population" in label else "trials")


def names_a_category(label: str) -> bool:
    """Whether "category of" would say it twice: each job category, a higher level of employment."""
    return head_of(label)[0].endswith(
        ("number", "category", "class", "grade", "level", "rank", "rating", "stage", "type")
    )


def is_measurement(noun: str) -> bool:
    return noun in (
        "observation",
        "measurement",
        "assessment",
        "trial",
        "rating",
        "response",
        "score",
        "visit",
    )


def is_person(noun: str | None) -> bool:
    """Whether its last word is one for a person, as in college student."""
    return bool(noun and _PERSONS.fullmatch(head_of(noun)[0].rpartition(" ")[2]))


def head_of(label: str) -> tuple[str, str]:
    """The part of a label that holds its noun, and the rest."""
    found = _AFTER_HEAD.search(label)
    return (label[: found.start()], label[found.start() :]) if found else (label, "")


def is_plural(label: str) -> bool:
    """Whether a label takes 'were': the odds of relapse, warp breaks, days absent."""
    words = head_of(label)[0].lower().split() or [""]
    word = words[-2] if len(words) > 1 and re.fullmatch(PARTICIPLE, words[-1]) else words[-1]
    return word in _IRREGULAR.values() or (word.endswith("s") and not _NOT_PLURAL.fullmatch(word))


def counted_thing(label: str) -> str | None:
    """What a label such as "number of children under six" counts."""
    words = (
        label.removeprefix("number of ").split()
        if re.match(r"number of (?!.* per |\w+s (or|and) )", label)
        else []
    )
    return next((" ".join(words[: end + 1]) for end, word in enumerate(words[:3]) if is_plural(word)), None)
