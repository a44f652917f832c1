"""Traces every name that a study uses to a column, an expression or a scale."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reportgen import limits
from reportgen.data.declarations import contradictions
from reportgen.data.table import Table
from reportgen.errors import InputError, Place, Problems, refusal
from reportgen.formula.expression import Node, parse_expression
from reportgen.spec.data_keys import VariableSpec
from reportgen.spec.fields import Section
from reportgen.spec.study import Study

Mention = tuple[str, Place]


@dataclass(frozen=True)
class Source:
    spec: VariableSpec
    place: Place  # of its declaration, or else of its first use
    position: int | None = None  # of its column
    expression: Node | None = None
    depth: int = 0  # how many calculated variables it is built upon, one on another


@dataclass
class Definitions:
    """The parts of a study that can be checked without its data. Faulty ones are left out."""

    study: Study
    variables: dict[str, VariableSpec] = field(default_factory=dict)
    expressions: dict[str, Node] = field(default_factory=dict)
    conditions: dict[int, Node] = field(default_factory=dict)

    def label_mentions(self) -> Iterator[Mention]:
        spec = self.study.spec
        if spec.data.id is not None:
            yield spec.data.id, self.study.place("data", "id")
        yield from self.study.grouping_columns()

    def mentions(self) -> Iterator[Mention]:
        study, aggregate = self.study, self.study.spec.data.aggregate
        yield from ((name, study.place("variables", name)) for name in study.spec.variables)
        yield from study.analysed_variables()
        yield from self.label_mentions()
        for index, name in enumerate(aggregate.by if aggregate else ()):
            yield name, study.place("data", "aggregate", "by", index)
        for index, condition in self.conditions.items():
            yield from ((name, study.place("exclude", index, "when")) for name in condition.names)

    def inputs(self, name: str) -> list[Mention]:
        if name in self.expressions:
            place = self.study.place("variables", name, "compute")
            return [(other, place) for other in self.expressions[name].names]
        scale = self.variables[name].scale
        return [
            (item, self.study.place("variables", name, "scale", "items", index))
            for index, item in enumerate(scale.items if scale else ())
        ]

    def column_names(self) -> set[str]:
        """The names to expect in the file's header."""
        inputs = [mention for name in self.variables for mention in self.inputs(name)]
        names = {name for name, _ in (*self.mentions(), *inputs)}
        if long := self.study.spec.data.long:
            names |= {column for columns in long.values.values() for column in columns.values()}
        return {(self.variables[name].column or name) if name in self.variables else name for name in names}


def read_definitions(study: Study, problems: Problems) -> Definitions:
    definitions = Definitions(study)
    for name, spec in study.spec.variables.items():
        if _lost_a_key(study, name, spec):
            continue
        before = len(problems.found)
        for keys, cause, remedy in contradictions(name, spec):
            problems.add(cause, remedy, study.place("variables", name, *keys))
        if spec.compute is not None:
            with problems.collect(study.place("variables", name, "compute")):
                definitions.expressions[name] = parse_expression(spec.compute)
        if len(problems.found) == before:
            definitions.variables[name] = spec
    for index, exclusion in enumerate(study.spec.exclude):
        with problems.collect(study.place("exclude", index, "when")):
            definitions.conditions[index] = parse_expression(exclusion.when)
    return definitions


def _lost_a_key(study: Study, name: str, spec: VariableSpec) -> bool:
    """Whether the loader reported a key and left it out. Reading the variable without it would mislead."""
    sections: list[tuple[tuple[str, ...], Section | None]] = [((), spec), (("scale",), spec.scale)]
    return any(
        ("variables", name, *path, key) in study.positions.lines
        for path, section in sections
        if section is not None
        for key in set(type(section).model_fields) - section.model_fields_set
    )


def trace_sources(definitions: Definitions, table: Table, problems: Problems) -> dict[str, Source]:
    """The names that can be traced, each after those that it is calculated from."""
    study = definitions.study
    sources: dict[str, Source] = {}
    failed = set(study.spec.variables) - set(definitions.variables)

    def trace(name: str, place: Place, path: tuple[str, ...]) -> None:
        if name in sources or name in failed:
            return
        with problems.collect(place):
            if name in path:
                raise refusal(
                    f"'{name}' is calculated from itself: {' -> '.join((*path[path.index(name) :], name))}.",
                    "Break the cycle. A calculated variable needs an id that differs from the columns it uses.",
                )
            if name not in definitions.variables:
                sources[name] = _undeclared(name, place, definitions, table)
                return
            spec, own = definitions.variables[name], study.place("variables", name)
            if spec.compute is None and spec.scale is None:
                with problems.collect(study.place("variables", name, "column")):
                    sources[name] = Source(spec, own, table.position(spec.column or name))
            else:
                inputs = definitions.inputs(name)
                _check_depth(name, len(path))
                for other, mention in inputs:
                    trace(other, mention, (*path, name))
                if all(other in sources for other, _ in inputs):
                    depth = 1 + max((sources[other].depth for other, _ in inputs), default=0)
                    _check_depth(name, depth - 1)
                    sources[name] = Source(spec, own, None, definitions.expressions.get(name), depth)
        if name not in sources:
            failed.add(name)

    for name, place in definitions.mentions():
        trace(name, place, ())
    return sources


def _check_depth(name: str, depth: int) -> None:
    if depth >= limits.COMPUTE_DEPTH:
        raise refusal(
            f"'{name}' is in a chain of calculated variables past the limit of {limits.COMPUTE_DEPTH}.",
            "Combine some of the steps.",
        )


def _undeclared(name: str, place: Place, definitions: Definitions, table: Table) -> Source:
    in_expression = any(
        name in node.names for node in (*definitions.conditions.values(), *definitions.expressions.values())
    )
    try:
        position = table.position(name, list(definitions.study.spec.variables))
    except InputError as error:
        may_be_a_value = in_expression and not table.positions(name)
        hint = f' If it is a value, put it in quotes: "{name}".' if may_be_a_value else ""
        raise refusal(error.problems[0].cause, error.problems[0].remedy + hint) from None
    readers = {
        other: spec
        for other, spec in definitions.variables.items()
        if spec.compute is None and spec.scale is None and table.positions(spec.column or other) == [position]
    }
    for other, spec in readers.items():
        if other.casefold() == name.casefold() and (spec.type or spec.levels or spec.event is not None):
            raise refusal(f"'{name}' is declared as '{other}'.", f"Write '{other}' here too.")
    # A column's codes for missing, and its range, hold under whichever name it is used.
    codes = [code for spec in readers.values() for code in spec.missing_values]
    ends = next((spec.range for spec in readers.values() if spec.range and not spec.scores), None)
    return Source(VariableSpec(missing_values=codes, range=ends), place, position)
