"""Sentences that compare the groups of a factor."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import Coefficient, Contrast, ContrastSet, Effect
from reportgen.apa import numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Inlines

MOST_SPELLED_OUT = 4  # estimates of one kind; more go in a table
_MOST_CLAUSES = 4
_SHORT_SUBJECT = 3  # words
_ABOUT_THE_RESPONSE = (
    *("slope", "no_slope", "slopes", "difference", "no_difference", "planned_difference"),
    *("omnibus", "levels", "many_levels", "extremes", "pairs", "not_significant"),
)


@dataclass
class Voice:
    """What one passage has said so far, so that it does not repeat itself."""

    model: Model
    opening: str = ""  # goes before its first finding: in Step 3
    _given_means: set[tuple[str, ...]] = field(default_factory=set)
    _previous: tuple[str, object] = ("", None)  # the last sentence's macro and direction

    def say(self, macro: str, where: str = "", again: bool = False, **parts: object) -> Sentence:
        """`again` asks for a pronoun. A long subject gets one whenever the last sentence had the same."""
        response, direction = self.model.response, (macro, parts.get("increased", parts.get("higher")))
        plural = wording.is_plural(response)
        follows = self._previous[0] in _ABOUT_THE_RESPONSE and macro in _ABOUT_THE_RESPONSE
        if follows and (again or len(response.split()) > _SHORT_SUBJECT):
            response = "they" if plural else "it"
        if macro in ("slope", "difference"):
            parts["also"] = direction == self._previous and not where.startswith("on average")
        where, self.opening, self._previous = ", ".join(filter(None, [self.opening, where])), "", direction
        return Sentence(f"findings.{macro}", where=where, response=response, plural=plural, **parts)

    def change_subject(self) -> None:
        self._previous = ("", None)

    def mean(self, name: str, level: str, within: Mapping[str, str]) -> Inlines:
        """In an experiment, a group's mean at its first mention."""
        model, cell = self.model, {name: level, **within}
        found = {**model.result.marginal_means, **model.result.cell_means}
        key = next((key for key in found if set(key.split(",")) == set(cell)), None)
        if (
            not key
            or not model.outline.is_experiment
            or (key, *sorted(map(str, cell.items()))) in self._given_means
        ):
            return ()
        self._given_means.add((key, *sorted(map(str, cell.items()))))
        levels = ",".join(cell[each] for each in key.split(","))
        mean, observed = found[key][levels], model.result.groups[key][levels]
        value = equals(fill("*M*"), sizes.fitted_words(model, mean))
        if model.log_outcome:
            return run("geometric ", value)
        if (
            observed.mean is None
            or observed.sd is None
            or abs(mean.estimate - observed.mean) > 1e-6 * observed.sd
        ):
            covariates = any(not model.variable(each).levels for each in model.design.formula.predictors)
            return run("adjusted " if covariates else "marginal ", value)
        return run(
            value,
            ", ",
            equals(fill("*SD*"), numbers.fixed(observed.sd, model.context.decimals(model.outcome.id))),
        )


def difference_statistics(
    model: Model,
    found: Coefficient,
    effect: Effect | None = None,
    qualifier: str = "",
    is_contrast: bool = False,
) -> Inlines:
    """With `effect`, a factor of a larger design is tested as an ANOVA table tests it."""
    experiment = model.outline.is_experiment
    estimate = sizes.stated(
        model,
        found,
        fill("*M*~diff~" if experiment or is_contrast else "*b*"),
        qualifier="" if experiment else qualifier,
    )
    if experiment and effect and len(model.result.effects) > 1:
        return joined(", ", [estimate, sizes.with_eta2(model, effect)])
    return joined(
        ", ",
        [
            estimate,
            sizes.tested(model, found),
            sizes.cohens_d(model, found, with_interval=effect is not None),
        ],
    )


def two_groups(
    voice: Voice,
    name: str,
    pair: tuple[str, str],
    found: Coefficient,
    statistics: Inlines,
    within: Mapping[str, str],
    where: str = "",
    again: bool = False,
) -> Sentence:
    model, variable = voice.model, voice.model.variable(name)
    first, second = (model.level(name, key) for key in pair)
    directed = sizes.is_directed(model, found)
    placed = directed or wording.takes_with(variable)
    return voice.say(
        "difference" if directed else "no_difference",
        where,
        again,
        higher=found.estimate > 0,
        first=wording.in_group(variable, first)
        if placed
        else f"between {wording.group_name(variable, first)}",
        second=wording.in_other_group(variable, second) if placed else wording.group_name(variable, second),
        first_mean=voice.mean(name, first.key, within),
        second_mean=voice.mean(name, second.key, within),
        statistics=statistics,
    )


def omnibus(voice: Voice, name: str, effect: Effect, where: str = "", again: bool = False) -> Sentence:
    model = voice.model
    significant, statistics = sizes.is_directed(model, effect), sizes.with_eta2(model, effect)
    return voice.say(
        "omnibus",
        where,
        again,
        factor=model.variable(name).label,
        significant=significant,
        statistics=statistics,
    )


def against_reference(
    voice: Voice, name: str, differences: Mapping[str, Contrast], qualifier: str = "", in_brief: bool = False
) -> Sentence | None:
    model, variable = voice.model, voice.model.variable(name)
    reference = wording.group_name(variable, model.design.reference(name))
    places = {key: wording.in_group(variable, model.level(name, key)) for key in differences}
    directed = {key: each for key, each in differences.items() if sizes.is_directed(model, each)}
    if not directed:
        return extremes(voice, name, reference) if not in_brief else None
    if len(differences) < MOST_SPELLED_OUT and not in_brief:
        parts = [
            Sentence(
                "findings.level",
                significant=key in directed,
                higher=each.estimate > 0,
                group=places[key],
                statistics=difference_statistics(model, each, qualifier=qualifier),
            )
            for key, each in differences.items()
        ]
        return voice.say("levels", again=True, reference=reference, levels=parts)
    higher, lower = (
        _groups(model, name, [key for key, each in directed.items() if (each.estimate > 0) == up])
        for up in (True, False)
    )
    return voice.say(
        "many_levels",
        again=True,
        reference=reference,
        higher=higher,
        lower=lower,
        others=len(directed) < len(differences),
    )


def extremes(voice: Voice, name: str, reference: str = "") -> Sentence | None:
    """By the means that a table or figure would show. With `reference`, no level differed significantly from it."""
    model, variable = voice.model, voice.model.variable(name)
    ranked = {key: each.estimate for key, each in model.result.marginal_means.get(name, {}).items()}
    if not ranked:
        differences = model.own(model.result.effects[name]).differences or {}
        ranked = {key: each.estimate for key, each in differences.items()} | {
            model.design.reference(name).key: 0.0
        }
    top, bottom = max(ranked, key=ranked.__getitem__), min(ranked, key=ranked.__getitem__)
    highest, lowest = (wording.in_group(variable, model.level(name, key)) for key in (top, bottom))
    means = {"highest_mean": voice.mean(name, top, {}), "lowest_mean": voice.mean(name, bottom, {})}
    return voice.say("extremes", "", True, highest=highest, lowest=lowest, reference=reference, **means)


def _groups(model: Model, name: str, keys: list[str]) -> Inlines:
    """The orange juice and water groups; spray C and spray D."""
    names = [wording.group_name(model.variable(name), model.level(name, key)) for key in keys]
    for noun in ("group", "condition"):
        if len(names) > 1 and all(each.startswith("the ") and each.endswith(f" {noun}") for each in names):
            return fill(
                "the {} {}s",
                series(each.removeprefix("the ").removesuffix(f" {noun}") for each in names),
                noun,
            )
    return series(names)


def sets_of(model: Model, name: str, by: str | None) -> dict[str, ContrastSet]:
    found = model.result.contrast_sets.items()
    return {
        key: each for key, each in found if (each.of, each.by, each.equation) == (name, by, model.equation)
    }


def are_many(model: Model, sets: Mapping[str, ContrastSet]) -> bool:
    return sum(len(model.result.contrasts[key]) for key in sets) > MOST_SPELLED_OUT


def contrasts(voice: Voice, sets: Mapping[str, ContrastSet], again: bool) -> Iterator[Sentence]:
    model = voice.model
    for key, described in sets.items():
        within = {described.by: described.level} if described.by and described.level else {}
        where = "".join(
            wording.in_group(model.variable(name), model.level(name, level)) for name, level in within.items()
        )
        found = model.result.contrasts[key]
        if len(found) == 1:  # a family of one has nothing to adjust
            found = {name: replace(each, p_adjusted=None) for name, each in found.items()}
        if are_many(model, sets) and described.compare != "weights":
            yield _pairs_in_brief(voice, described, found, where)
            continue
        for name, each in found.items():
            weights, statistics = (
                described.weights[name],
                difference_statistics(model, each, is_contrast=True),
            )
            if described.compare == "weights":
                yield _planned(voice, described.of, name, weights, each, where, again)
            else:
                pair = max(weights, key=weights.__getitem__), min(weights, key=weights.__getitem__)
                yield two_groups(voice, described.of, pair, each, statistics, within, where, again)
            again, where = True, "in the same group" if where else ""


def _planned(
    voice: Voice,
    factor: str,
    name: str,
    weights: Mapping[str, float],
    found: Contrast,
    where: str,
    again: bool,
) -> Sentence:
    model = voice.model
    sides = [[key for key, weight in weights.items() if (weight > 0) == up] for up in (True, False)]
    even = all(len({round(weights[key], 3) for key in side}) == 1 for side in sides)
    is_difference = even and abs(sum(map(abs, weights.values())) - 2) < 0.01
    estimate = sizes.stated(
        model, found, fill("*M*~diff~") if is_difference and model.outline.is_experiment else "estimate"
    )
    statistics = joined(", ", [estimate, sizes.tested(model, found), sizes.cohens_d(model, found)])
    verdict = {
        "significant": sizes.is_directed(model, found),
        "higher": found.estimate > 0,
        "name": name,
        "statistics": statistics,
    }
    if is_difference:
        first, second = (
            run(_groups(model, factor, side), " combined" if len(side) > 1 else "") for side in sides
        )
        return voice.say("planned_difference", where, again, first=first, second=second, **verdict)
    listed = series(
        f"{numbers.as_typed(round(weight, 3))} for {model.level(factor, key).label}"
        for key, weight in weights.items()
    )
    return voice.say("planned_contrast", where, False, weights=listed, **verdict)


def _pairs_in_brief(
    voice: Voice, described: ContrastSet, found: Mapping[str, Contrast], where: str
) -> Sentence:
    """Levels that exceed the same others share a clause."""
    model, order = voice.model, [level.key for level in voice.model.variable(described.of).levels]
    exceeded: dict[str, list[str]] = {key: [] for key in order}
    directed = {name: each for name, each in found.items() if sizes.is_directed(model, each)}
    for name, each in directed.items():
        lower, higher = sorted(
            described.weights[name], key=lambda key: described.weights[name][key] * each.estimate
        )
        exceeded[higher].append(lower)
    alike: dict[tuple[str, ...], list[str]] = {}
    for higher, lowers in exceeded.items():
        if lowers:
            alike.setdefault(tuple(sorted(lowers, key=order.index)), []).append(higher)
    clauses: list[Content] = [
        fill(
            "for {} than for {}",
            _groups(model, described.of, highers),
            _groups(model, described.of, list(lowers)),
        )
        for lowers, highers in sorted(alike.items(), key=lambda entry: -len(entry[0]))
    ]
    return voice.say(
        "pairs",
        where,
        clauses=clauses[:_MOST_CLAUSES],
        more=len(clauses) > _MOST_CLAUSES,
        others=len(directed) < len(found),
        factor=model.variable(described.of).label,
        pairwise=described.compare == "pairwise",
    )


def fitted_by_level(voice: Voice, name: str) -> Sentence | None:
    """The probabilities or counts behind a ratio."""
    model = voice.model
    means, variable = model.result.marginal_means.get(name), model.variable(name)
    if not means or len(means) > MOST_SPELLED_OUT or model.outline.outcome_kind == "measure":
        return None
    levels = (
        variable.levels[::-1] if len(means) == 2 else variable.levels
    )  # two are in the order of their finding
    places = [
        wording.in_group(variable, levels[0]),
        *(wording.in_other_group(variable, each) for each in levels[1:]),
    ]
    values = [
        f"{sizes.fitted_words(model, means[level.key])} {place}"
        for level, place in zip(levels, places, strict=True)
    ]
    voice.change_subject()
    return Sentence(
        "findings.fitted_by_level",
        adjusted=len(model.design.formula.predictors) > 1,
        probability=model.fitted_name if model.outline.vocabulary.is_probability else None,
        exposure=model.exposure_unit if model.spec.exposure else None,
        values=values,
    )
