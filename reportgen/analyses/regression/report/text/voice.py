"""What a passage has said so far, so that it does not repeat itself."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import FittedValue, ObservedGroup
from reportgen.apa import nouns, numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines

MOST_SPELLED_OUT = 4  # estimates of one kind; more go in a table
_SECOND_SUBJECTS = ("rest", "others", "span", "claim")  # parts after which a pronoun would be unclear
_SHORT_SUBJECT = 3  # words


@dataclass(frozen=True)
class Claim:
    """A finding without its subject, so that several can share a sentence."""

    macro: str
    verb: Hashable  # it is said once if all claims of a sentence share it
    parts: Mapping[str, object]


@dataclass
class Voice:
    model: Model
    opening: str = ""  # goes before its first finding: in Step 3
    _given_means: set[tuple[str, ...]] = field(default_factory=set)
    _has_given_unit: bool = False
    _has_named_response: bool = False
    _has_antecedent: bool = False  # whether the last sentence had the response, by name, as its subject

    def say(self, macro: str, where: str = "", **parts: object) -> Sentence:
        """A sentence about something other than the response."""
        self._has_antecedent = False
        where, self.opening = ", ".join(filter(None, [self.opening, where])), ""
        return Sentence(macro, where=where, **parts)

    def tell(self, macro: str, where: str = "", again: bool = False, **parts: object) -> Sentence:
        """A sentence with the response as its subject. `again` asks for a pronoun."""
        subject, is_name = self._subject(again, follows_directly=not where)
        sentence = self.say(macro, where, response=subject, plural=self.plural, **parts)
        self._has_named_response = True
        self._has_antecedent = is_name and not any(parts.get(each) for each in _SECOND_SUBJECTS)
        return sentence

    def takes_unit(self) -> bool:
        """Only the first slope needs a long unit."""
        is_first, self._has_given_unit = not self._has_given_unit, True
        return is_first

    def interrupt(self) -> None:
        """Another voice has spoken, so a pronoun would refer to its subject."""
        self._has_antecedent = False

    def claim(
        self, claims: Sequence[Claim], where: str = "", again: bool = False, joiner: str = "and"
    ) -> Sentence:
        return self.tell("findings.claims", where, again, claims=self.clauses(claims), joiner=joiner)

    def clauses(self, claims: Sequence[Claim], continued: bool = False) -> list[Sentence]:
        """With `continued`, the sentence has the verb already."""
        is_shared = len({(claim.macro, claim.verb) for claim in claims}) == 1
        return [
            Sentence(
                claim.macro,
                plural=self.plural,
                repeated=continued or (is_shared and index > 0),
                **claim.parts,
            )
            for index, claim in enumerate(claims)
        ]

    @property
    def response(self) -> str:
        # The opening says that a constant was added, which would read here as part of the name.
        model = self.model
        is_explained = model.design.formula.outcome.shift and not model.context.results.comparisons
        return wording.in_sentence(model.outcome.label if is_explained else model.response)

    @property
    def plural(self) -> bool:
        return nouns.is_plural(self.response)

    def _subject(self, again: bool, follows_directly: bool) -> tuple[str, bool]:
        """The words, and whether they are a name rather than a pronoun."""
        if self._has_named_response and self.model.spec.exposure:
            return "the rate", True
        if self._has_named_response and self.response.startswith("the odds of "):
            return self.response if self.model.equation else "the odds", True
        is_long = len(self.response.split()) > _SHORT_SUBJECT
        if self._has_named_response and is_long and self.model.result.equations and not self.model.equation:
            return "the outcome", False
        if self._has_antecedent and follows_directly and (again or is_long):
            return "they" if self.plural else "it", False
        return self.response, True

    def means(self, name: str, pair: tuple[str, str], within: Mapping[str, str]) -> Inlines:
        """Of two groups: M = 4.10 vs. 3.20 cm, or the probabilities or counts behind a ratio."""
        model = self.model
        found = [self.fitted_mean({name: level, **within}) for level in pair]
        if not (found[0] and found[1]) or (model.is_measure and not model.outline.is_experiment):
            return ()
        if not model.is_measure and conditions.moderators(model, name, *within):
            return ()  # an average of ratios is not the ratio of these averages
        (first, _), (second, _), cell = found[0], found[1], {name, *within}
        value = sizes.printed_fitted(model, first.estimate, first.ci).value
        values = wording.versus(
            value, sizes.fitted_words(model, second), model.outcome.unit if model.is_measure else None
        )
        if model.is_measure:
            return run(self._kind_of_mean(cell), fill("*M* = {}", values))
        return run(f"{self._kind_of_value(len(within) + 1)} {values}")

    def _kind_of_value(self, factors_set: int) -> str:
        model = self.model
        kind = (
            "probability"
            if model.outline.vocabulary.is_probability
            else "rate"
            if model.spec.exposure
            else "mean"
        )
        return f"{'adjusted' if len(model.design.formula.predictors) > factors_set else 'estimated'} {kind}"

    def mean(self, name: str, level: str, within: Mapping[str, str], always: bool = False) -> Inlines:
        """In an experiment, a group's mean at its first mention."""
        model, cell = self.model, {name: level, **within}
        found, key = self.fitted_mean(cell), tuple(sorted(map(str, cell.items())))
        is_wanted = model.outline.is_experiment or always
        if not found or not is_wanted or key in self._given_means:
            return ()
        if model.outline.outcome_kind == "count" and conditions.moderators(model, name, *within):
            return ()  # its sentence averages on the log scale, and these rates do not
        self._given_means.add(key)
        mean, observed = found
        if not model.is_measure:
            return run(f"{self._kind_of_value(len(cell))} {sizes.fitted_words(model, mean)}")
        value = equals(fill("*M*"), sizes.fitted_words(model, mean))
        kind = self._kind_of_mean(cell)
        if kind and observed.geometric_sd and len(model.design.columns) == 1 and not model.result.random:
            return run(
                kind,
                value,
                ", geometric ",
                equals(fill("*SD*"), model.notation.number(observed.geometric_sd)),
            )
        if kind:
            return run(kind, value)
        if observed.sd is None or (model.result.random and len(cell) < len(model.design.formula.predictors)):
            return value  # the SD of these rows would pool a unit's occasions
        sd = numbers.fixed(observed.sd, model.context.decimals(model.outcome.id))
        # A t test has no table with its groups' sizes, and the sample's counts the rows that it lost, or clusters.
        has_lost = len(model.design.columns) == 1 and (
            model.result.n < model.context.results.data.rows_analysed or model.result.clusters
        )
        return joined(
            ", ",
            [value, equals(fill("*SD*"), sd), equals(fill("*n*"), f"{observed.n:,}") if has_lost else ()],
        )

    def _means_of(
        self, factors: Collection[str]
    ) -> Iterator[tuple[str, dict[str, FittedValue], dict[str, ObservedGroup]]]:
        """The fitted and observed means of just these factors, after their key."""
        result = self.model.result
        for key, means in {**result.marginal_means, **result.cell_means}.items():
            if set(key.split(",")) == set(factors):
                yield key, means, result.groups[key]

    def fitted_mean(self, cell: Mapping[str, str]) -> tuple[FittedValue, ObservedGroup] | None:
        if self.model.design.formula.outcome.shift and len(self.model.design.columns) > 1:
            return None  # these lack the constant, so their ratio is not the one beside them
        for key, means, observed in self._means_of(cell):
            levels = ",".join(cell[each] for each in key.split(","))
            return means[levels], observed[levels]
        return None

    def are_observed(self, factors: Collection[str]) -> bool:
        """Whether the fitted means of these factors equal the observed ones."""
        return all(
            (own := group.geometric_mean if self.model.log_outcome else group.mean) is not None
            and abs(means[level].estimate - own) <= 1e-6 * (group.sd or 1)
            for _, means, observed in self._means_of(factors)
            for level, group in observed.items()
        )

    def _kind_of_mean(self, factors: Collection[str]) -> str:
        """Empty if all those of its kind are the observed ones."""
        model = self.model
        adjusted = model.outline.covariates or any(
            not model.variable(each).levels for each in model.design.formula.predictors
        )
        as_observed = all(
            map(
                self.are_observed, [factors] if len(factors) > 1 else [[name] for name in model.outline.focus]
            )
        )
        kind = (
            ""
            if as_observed
            else "adjusted "
            if adjusted
            else "estimated "
            if model.spec.time
            else "marginal "
        )
        return f"{kind}geometric " if model.log_outcome else kind


def in_even_parts(claims: Sequence[Claim], most: int) -> Iterator[Sequence[Claim]]:
    """With like claims together. Four make two sentences of two, not three and one."""
    alike: dict[Hashable, list[Claim]] = {}
    for claim in claims:
        alike.setdefault((claim.macro, claim.verb), []).append(claim)
    alone = [own[0] for own in alike.values() if len(own) == 1]
    for own in alike.values():
        if len(own) == 1 and own[0] is not alone[0]:
            continue
        own, count = (own, math.ceil(len(own) / most)) if len(own) > 1 else (alone, math.ceil(len(alone) / 2))
        for index in range(count):
            yield own[index * len(own) // count : (index + 1) * len(own) // count]
