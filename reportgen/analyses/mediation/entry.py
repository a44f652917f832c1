"""One entry of `mediations` with its results, and the names that its text, table and diagram share."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.labels import as_factor
from reportgen.analyses.mediation.keys import MediationSpec
from reportgen.analyses.mediation.results import ARROW, MediationResult
from reportgen.apa import group_names, level_names, numbers, wording
from reportgen.apa.notation import Printed, limits_of
from reportgen.data.dataset import Variable
from reportgen.document.inlines import fill, run
from reportgen.document.nodes import Inlines, Span
from reportgen.stats.results import Estimate

DIRECT, TOTAL = fill("*c*′"), fill("*c*")
_PLAIN = set(product((None, "points"), repeat=2))


@dataclass(frozen=True)
class Units:
    """Those of an effect: mg per kg."""

    of: str | None
    per: str | None


NO_UNITS = Units(None, None)


@dataclass(frozen=True)
class Path:
    start: str
    end: str
    symbol: Inlines
    estimate: Estimate


@dataclass(frozen=True, eq=False)
class Entry:
    context: Context
    name: str

    @property
    def spec(self) -> MediationSpec:
        return self.context.spec.mediations[self.name]

    @property
    def result(self) -> MediationResult:
        return self.context.results.mediations[self.name]

    @property
    def kind(self) -> str:
        if self.spec.moderator:
            return "moderated mediation"
        if len(self.spec.mediators) == 1:
            return "mediation"
        return "serial mediation" if self.spec.serial else "parallel mediation"

    def variable(self, name: str) -> Variable:
        """With its two levels in the order in which they were coded."""
        variable = self.context.variable(name)
        if self.context.described[name].counts and not variable.per:
            variable = as_factor(variable)
        by_key = {level.key: level for level in variable.levels}
        coding = self.result.coding.get(name)
        return replace(variable, levels=tuple(by_key[key] for key in coding)) if coding else variable

    def label(self, name: str) -> str:
        return self.context.variable(name).label

    def in_sentence(self, name: str) -> str:
        return wording.in_sentence(self.label(name))

    def directed(self, name: str) -> str:
        """With what a path from it is a change of: which level against which, or how large a step."""
        variable = self.variable(name)
        if name == self.spec.x and self.result.step != 1:
            return (
                f"{variable.label} (per {wording.step_name(self.result.step, self.context.step_unit(name))})"
            )
        return level_names.directed_label(variable)

    def units(self, start: str, end: str) -> Units:
        """A difference between two groups is per nothing, and "per unit" goes without saying."""
        of, unit = self.context.unit(end), self.context.step_unit(start)
        step = self.result.step if start == self.spec.x else 1
        if step == 1 and " per " in (unit or "") and not self.variable(start).levels:
            per = "unit" if (unit or "").startswith("per ") else f"additional {wording.step_name(1, unit)}"
            return Units(of, per) if of and " per " not in of else NO_UNITS  # per day per week is no help
        if step == 1 and (self.variable(start).levels or (of, unit) in _PLAIN):
            return Units(of if self.variable(start).levels else None, None)
        others = (
            self.context.unit(name)
            for name in (self.spec.x, *self.spec.mediators, self.spec.y)
            if name != start
        )
        if step == 1 and of == unit:
            return NO_UNITS  # nor is years per year
        per = wording.step_name(step, unit)
        return Units(of, f"{per} of {self.label(start)}" if unit and unit in others else per)

    def adjustment(self, start: str, end: str) -> list[str]:
        """The labels of what else the equation of a path holds, apart from the covariates."""
        spec = self.spec
        earlier = spec.mediators[: spec.mediators.index(end)] if end != spec.y and spec.serial else []
        names = [spec.x, *(spec.mediators if end == spec.y else earlier)]
        if (
            spec.moderator
            and (end == spec.y) == (spec.moderated_path == "b")
            and not self.is_moderated(start, end)
        ):
            names.append(spec.moderator)
        return [self.in_sentence(name) for name in names if name != start]

    def is_moderated(self, start: str, end: str) -> bool:
        return any((start, end) == self.moderated(name) for name in self.result.interaction)

    def moderated(self, mediator: str) -> tuple[str, str]:
        """The ends of the path that the moderator acts on."""
        return (self.spec.x, mediator) if self.spec.moderated_path == "a" else (mediator, self.spec.y)

    def chain(self, key: str) -> list[str]:
        return [self.in_sentence(name) for name in key.split(ARROW)]

    def setting(self, key: str) -> str:
        """A probed value of the moderator: "for women", or "at low stress (2.10)"."""
        moderator, value = self.variable(self.spec.moderator or ""), self.result.moderator_values[key]
        if moderator.levels:
            return group_names.in_group(moderator, moderator.levels[int(value)])
        if len(self.result.moderator_values) == 2:
            return f"at {moderator.label} {wording.quantity(numbers.as_typed(value), moderator.unit)}"
        return f"at {key} {moderator.label} ({self.context.measured(moderator.id, value)})"

    def _symbol(self, letter: str, *mediators: str) -> Inlines:
        places = "".join(str(self.spec.mediators.index(name) + 1) for name in mediators)
        return run(fill(f"*{letter}*"), (Span("sub", (places,)),) if len(self.spec.mediators) > 1 else ())

    @cached_property
    def paths(self) -> dict[tuple[str, str], Path]:
        """The arrows of the diagram: to the mediators, between them, from them, and the direct one."""
        spec, result = self.spec, self.result
        paths = [Path(spec.x, name, self._symbol("a", name), own) for name, own in result.a.items()]
        for key, own in result.d.items():
            start, end = key.split(ARROW)
            paths.append(Path(start, end, self._symbol("d", end, start), own))
        paths += [Path(name, spec.y, self._symbol("b", name), own) for name, own in result.b.items()]
        paths.append(Path(spec.x, spec.y, DIRECT, result.direct))
        return {(path.start, path.end): path for path in paths}

    def printed(self, found: Estimate, least: int | None = None) -> Printed:
        notation = self.context.notation
        if max(found.se, abs(found.estimate)) < 0.1:  # products are small, and need two digits
            least = notation.decimals + 1
        return notation.estimate(found.estimate, limits_of(found.ci), least=least)

    @property
    def averaging_note(self) -> str | None:
        if not self.spec.moderator:
            return None
        moderated = "to" if self.spec.moderated_path == "a" else "from"
        paths = (
            f"paths {moderated} the mediators are"
            if self.spec.mediators[1:]
            else f"path {moderated} the mediator is"
        )
        return f"The {paths} averaged over {self.label(self.spec.moderator)}."


def excludes_zero(found: Estimate) -> bool:
    return found.ci is not None and found.ci.low * found.ci.high > 0
