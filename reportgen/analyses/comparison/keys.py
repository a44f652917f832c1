"""The keys of a comparison."""

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator

from reportgen.analyses.regression.keys import ModelSpec
from reportgen.spec.fields import AnalysisSpec, Fault, Names, as_list, key

if TYPE_CHECKING:
    from reportgen.spec.schema import Spec

ExhibitNames = Annotated[
    list[Literal["table"]],
    BeforeValidator(as_list, json_schema_input_type=list[Literal["table"]] | Literal["table"]),
]


class ComparisonSpec(AnalysisSpec):
    models: Names = key("Models of one outcome. If nested in this order, they are steps.", min_length=2)
    show: ExhibitNames = key("Tables to add to the main text.", [])
    hide: ExhibitNames = key("Tables to drop from the main text.", [])

    def faults(self, spec: "Spec") -> Iterator[Fault]:
        if self.show and self.hide:
            yield ("hide",), "'table' is both shown and hidden.", "Remove it from one list."
        sound = {
            name: model
            for name in self.models
            if (model := spec.models.get(name)) and not any(model.faults(spec))
        }
        for name, model in sound.items():
            if model.by or len(model.formulas) > 1:
                cause = f"Model '{name}' stands for several models, through 'by' or its outcomes."
                yield (
                    ("models",),
                    cause,
                    "Write out each model that is to be compared, with one outcome and no 'by'.",
                )
                return
        for one, other in combinations(sound, 2):
            if fault := _incomparable(f"Models '{one}' and '{other}'", sound[one], sound[other]):
                yield ("models",), *fault
                return


def _incomparable(pair: str, first: ModelSpec, second: ModelSpec) -> tuple[str, str] | None:
    from reportgen.analyses.regression.key_checks import family_of  # the families are slow to import
    from reportgen.apa.wording import with_article

    one, other = (model.formulas[0].outcome.variable for model in (first, second))
    if one != other:
        return (
            f"{pair} have different outcomes, '{one}' and '{other}'.",
            "Compare models of one outcome variable.",
        )
    if first.estimator != second.estimator:
        return (
            f"{pair} mix Firth's penalised likelihood with maximum likelihood.",
            "Give both the same 'estimator'.",
        )
    families = [family_of(model, model.formulas[0]) for model in (first, second)]
    if families[0].likelihood != families[1].likelihood:
        kinds = " and ".join(with_article(family.vocabulary.model) for family in families)
        return f"{pair} are {kinds}, whose likelihoods cannot be compared.", "Compare models of one kind."
    if first.cluster != second.cluster:
        return f"{pair} disagree on which rows are independent.", "Give both the same 'cluster'."
    if first.trials != second.trials:
        return f"{pair} count events among different trials.", "Give both the same 'trials'."
    return None
