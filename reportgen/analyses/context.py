"""What views, tables and plots are made from: the results, the author's labels, and the house style."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.analyses.descriptives.results import Descriptives
from reportgen.analyses.notices import Notice
from reportgen.analyses.results import Results
from reportgen.analyses.rows import count_distinct, unit_codes
from reportgen.apa import level_names, nouns, numbers, wording
from reportgen.apa.exhibits import Exhibits
from reportgen.apa.notation import Notation
from reportgen.apa.nouns import Noun
from reportgen.data.dataset import Dataset, Grouping, Variable
from reportgen.data.participants import is_named_like_id
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines
from reportgen.spec.schema import Spec
from reportgen.spec.study import Study
from reportgen.spec.style import Style

_YEAR = re.compile(r"(1[6-9]|20)\d\d")  # unlike a level such as 1990-91, a time such as 2010-11 is a month
_CALENDAR = re.compile(r"(?i)((calendar|survey|study|census|election) )?(year|yr|date|time|season)")
_WHOLE_FROM = 1000  # an SD
_MOST_NAMED = 5  # observations


@dataclass(frozen=True, eq=False)
class Context:
    study: Study
    dataset: Dataset  # text and tables take only labels from it; their numbers come from the results
    results: Results
    prepared: Mapping[str, Any]  # by kind, for plots
    style: Style
    exhibits: Exhibits
    views: dict[str, Any] = field(default_factory=dict)  # of the kinds that came before

    @property
    def spec(self) -> Spec:
        return self.study.spec

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.results.confidence, self.style.decimals)

    @cached_property
    def described(self) -> dict[str, Descriptives]:
        """Each variable as the report describes it: once for each unit, if it is constant within units."""

        def is_personal(name: str) -> bool:  # matched sets share a sex, which is still their members'
            return nouns.is_person(self.row.singular) and self.variable(name).label.lower() in (
                "sex",
                "gender",
                "age",
            )

        return {
            name: each.per_unit if each.per_unit and not is_personal(name) else each
            for name, each in self.results.descriptives.items()
        }

    def variable(self, name: str) -> Variable:
        return self.dataset.variables[name]

    def unit(self, name: str) -> str | None:
        return self.variable(name).unit or ("points" if name in self.results.scales else None)

    def step_unit(self, name: str) -> str | None:
        """What a step of a number is counted in."""
        return self.unit(name) or (
            "years" if self.is_year(name) else nouns.counted_thing(self.variable(name).label)
        )

    def decimals(self, name: str) -> int:
        """For values of a variable: more than usual if its spread is tiny, and none if it is large."""
        described = self.results.descriptives[name]
        # A long tail makes the SD large, and must not cost the ordinary values their digits.
        has_small_values = 0 < abs(described.median or 0) < _WHOLE_FROM / 10 and bool(
            (described.median or 0) % 1
        )
        if (described.sd or 0) >= _WHOLE_FROM and not has_small_values:
            return 0
        return numbers.decimals_for(described.sd or described.mean or 0, self.style.decimals)

    def is_year(self, name: str) -> bool:
        """Years are written without a comma."""
        described, variable = self.results.descriptives[name], self.variable(name)
        dated = (
            described.min is not None
            and described.max is not None
            and 1000 <= described.min <= described.max < 2200
        )
        return dated and any(
            word in f"{name} {variable.label}".lower()
            for word in ("year", "yr", "cohort", "season", "time", "date")
        )

    def is_calendar(self, name: str) -> bool:
        """Whether its years are those of observation, unlike a year of birth, and so need no label."""
        return self.is_year(name) and bool(_CALENDAR.fullmatch(self.variable(name).label))

    def series_years(self) -> list[str]:
        """Each row's year, if the rows are a yearly series."""
        times = (self.dataset.clusters[each.time] for each in self.spec.models.values() if each.time)
        time = next((each for each in times if all(map(_YEAR.fullmatch, each.keys))), None)
        return [time.keys[code] for code in time.codes.tolist()] if time and time.codes.min() >= 0 else []

    def measured(self, name: str, value: float) -> str:
        if self.is_year(name) and self.variable(name).unit in (None, "year", "years"):
            return f"{value:.0f}"
        return wording.quantity(numbers.fixed(value, self.decimals(name)), self.variable(name).unit)

    def setting(self, name: str, value: float) -> str:
        """A value at which something is estimated, without decimals that it does not have."""
        if self.is_year(name):
            return self.measured(name, value)
        is_positive = (
            self.results.descriptives[name].min or 0
        ) > 0  # it must not round to a zero that it never is
        decimals = numbers.decimals_for(value, self.decimals(name)) if is_positive else self.decimals(name)
        needed = next((each for each in range(decimals) if math.isclose(round(value, each), value)), decimals)
        if needed == 1 and self.variable(name).unit in wording.CURRENCIES:
            needed = 2
        return wording.quantity(numbers.fixed(value, needed), self.variable(name).unit)

    def units_of(self, *columns: Grouping, among_others: bool = False) -> Noun:
        """What the values of an id, cluster or grouping column stand for, or those of several together."""
        known = [self._unit_noun(each) for each in columns]
        if len(columns) > 1:
            names = (noun or each.label for noun, each in zip(known, columns, strict=True))
            return Noun(f"{' × '.join(names)} combination")
        return Noun(known[0] or (f"{columns[0].label} unit" if among_others else "cluster"))

    def units_of_grouping(
        self, columns: Sequence[Grouping], analysed: Collection[str], among_others: bool
    ) -> Noun:
        """In (1 | nation/region) the units are regions; in (1 | id:task), combinations."""
        inner = columns[-1]
        is_nested = not any(each.column in analysed for each in columns[1:])
        if is_nested and len(columns) > 1:
            # Values that recur in each outer unit may be years or waves, of which there are far fewer.
            rows = np.flatnonzero(np.all([each.codes >= 0 for each in columns], axis=0))
            # But people are often numbered afresh in each group.
            are_in_groups = all(each.column in analysed for each in columns[:-1])
            is_renumbered = are_in_groups and nouns.is_person(self._unit_noun(inner))
            is_nested = is_renumbered or count_distinct(inner, rows) > unit_codes(columns, rows).max()
        return self.units_of(*([inner] if is_nested else columns), among_others=among_others)

    def unit_of_column(self, name: str) -> str:
        """For a column that an analysis does not group by. Empty if it is only a guess that it has units."""
        is_declared = name in self.dataset.clusters or name in self.spec.variables
        declared = self.spec.variables.get(name)
        label = declared.label if declared else None
        noun = nouns.unit_noun(label or name, bool(label))
        if self.spec.data.row and not is_declared and nouns.is_person(noun):
            return ""  # the author has said what a row is
        return (
            noun
            if noun and noun != self.row.singular and name.casefold() not in ("id", "code", "class")
            else ""
        )

    def is_explained(self, notice: Notice) -> bool:
        """Whether it is about ids that only start again, since the author has said that each row is one person."""
        is_of_people = notice.code == "repeated-ids" and nouns.is_person(self.spec.data.row)
        return (
            is_of_people
            and is_named_like_id(notice.variables[0])
            and not self.unit_of_column(notice.variables[0])
        )

    def _unit_noun(self, column: Grouping) -> str | None:
        ids, row = self.dataset.participants, self.spec.data.row
        noun = nouns.unit_noun(column.label, column.has_label)
        if row and nouns.is_person(row) and noun == "participant" and not column.has_label:
            return row  # whose id repeats
        if not ids or ids.column != column.column:
            return noun
        is_vague = noun in (None, "participant")
        if (
            row
            and is_vague
            and self.spec.data.long
            and not column.has_label
            and not nouns.is_measurement(row)
        ):
            return row
        return noun or "participant"

    @property
    def repeated_units(self) -> Noun | None:
        """What the ids stand for, if some had several of the rows that were read."""
        ids, data = self.dataset.participants, self.results.data
        repeats = data.participants_read and data.participants_read + data.without_id < data.rows_read
        return self.units_of(ids) if ids and repeats else None

    @cached_property
    def stated_row(self) -> Noun | None:
        """`data.row`, unless it names what has several rows, as a row of a wide file does after `long`."""
        row = self.spec.data.row
        data = self.results.data
        grouping = self.dataset.clusters.get(data.units.column) if data.units else None
        repeated = (self.repeated_units, grouping and self.units_of(grouping))
        return Noun(row) if row and Noun(row) not in repeated else None

    @cached_property
    def row(self) -> Noun:
        """What one analysed row is."""
        ids, data = self.dataset.participants, self.results.data
        if self.stated_row and not self.spec.data.aggregate:
            return self.stated_row
        if ids and data.participants == data.rows_analysed:
            return self.units_of(ids)
        name, *others = self.spec.data.aggregate.by if self.spec.data.aggregate else [""]
        label = self.spec.variables[name].label if name in self.spec.variables else None
        return Noun((None if others else nouns.unit_noun(label or name, bool(label))) or "observation")

    def observations(self, cases: tuple[int, ...], adjective: str = "", by_place: bool = True) -> Inlines:
        """Names rows by their place in the data, and cell means by their condition; never by an id."""
        cells = self._conditions(cases) if len(cases) <= _MOST_NAMED else []
        noun = Noun(f"{adjective} {'mean' if cells else self.row.singular}".strip())
        if len(cases) > _MOST_NAMED or not (by_place or cells):
            return run("the " if adjective else "", noun.counted(len(cases)))
        named = noun.plural if len(cases) > 1 else noun.singular
        if cells:
            return fill("the {} for {}", named, series(cells))
        return fill(
            "the {} in data row{} {}",
            named,
            "s" if len(cases) > 1 else "",
            series(map(self.data_row, cases)),
        )

    def data_row(self, case: int, with_occasion: bool = True) -> str:
        """Its number in the file, which under `data.long` holds a case for each occasion."""
        if not self.spec.data.long:
            return f"{case:,}"
        occasions = list(next(iter(self.spec.data.long.values.values())))
        row, occasion = divmod(case - 1, len(occasions))
        return f"{row + 1:,}" + (f" [{occasions[occasion]}]" if with_occasion else "")

    def _conditions(self, cases: tuple[int, ...]) -> list[str]:
        aggregate = self.spec.data.aggregate
        if not aggregate or len(aggregate.by) > len(self.dataset.aggregated_by):
            return []
        if not all(name in self.dataset.variables for name in aggregate.by):
            return []
        rows = [self.dataset.cases.tolist().index(case) for case in cases]
        return [" and ".join(_setting(self.variable(name), row) for name in aggregate.by) for row in rows]


def _setting(variable: Variable, row: int) -> str:
    value = float(variable.values[row])
    if variable.levels:
        return level_names.level_name(variable, variable.levels[int(value)])
    return f"{variable.label} {wording.quantity(numbers.as_typed(value), variable.unit)}"
