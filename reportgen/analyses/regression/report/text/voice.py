"""What a passage has said so far, so that it does not repeat itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.apa import nouns, numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, run
from reportgen.document.nodes import Inlines

MOST_SPELLED_OUT = 4  # estimates of one kind; more go in a table
_SHORT_SUBJECT = 3  # words
_ABOUT_THE_RESPONSE = (
    *("slope", "no_slope", "slopes", "difference", "no_difference", "planned_difference"),
    *("omnibus", "levels", "many_levels", "extremes", "pairs", "not_significant"),
)


@dataclass
class Voice:
    model: Model
    opening: str = ""  # goes before its first finding: in Step 3
    _given_means: set[tuple[str, ...]] = field(default_factory=set)
    _previous: tuple[str, object] = ("", None)  # the last sentence's macro and direction

    def say(self, macro: str, where: str = "", again: bool = False, **parts: object) -> Sentence:
        """`again` asks for a pronoun. A long subject gets one whenever the last sentence had the same."""
        response = wording.in_sentence(self.model.response)
        direction = macro, parts.get("increased", parts.get("higher"))
        labels = (key for key in ("predictor", "factor", "moderator") if key in parts)
        parts |= {key: wording.in_sentence(str(parts[key])) for key in labels}
        plural = nouns.is_plural(response)
        follows = self._previous[0] in _ABOUT_THE_RESPONSE and macro in _ABOUT_THE_RESPONSE
        if follows and (again or len(response.split()) > _SHORT_SUBJECT):
            response = "they" if plural else "it"
        if macro in ("slope", "difference"):
            parts["also"] = direction == self._previous and not where.startswith(("on average", "averaged"))
        where, self.opening, self._previous = ", ".join(filter(None, [self.opening, where])), "", direction
        return Sentence(f"findings.{macro}", where=where, response=response, plural=plural, **parts)

    def change_subject(self) -> None:
        self._previous = ("", None)

    def mean(self, name: str, level: str, within: Mapping[str, str], always: bool = False) -> Inlines:
        """In an experiment, a group's mean at its first mention."""
        model, cell = self.model, {name: level, **within}
        found = {**model.result.marginal_means, **model.result.cell_means}
        key = next((key for key in found if set(key.split(",")) == set(cell)), None)
        if (
            not key
            or not (model.outline.is_experiment or (always and model.outline.outcome_kind == "measure"))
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
