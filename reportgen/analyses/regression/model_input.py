"""A model's rows in, its design and what its family fits out."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.regression import input_checks as checks
from reportgen.analyses.regression.dependence import random_blocks, series_positions
from reportgen.analyses.regression.key_checks import family_of
from reportgen.analyses.regression.outline import Outline, Plan
from reportgen.analyses.rows import check_magnitude, is_zero_one, unit_codes
from reportgen.apa.nouns import is_person, unit_noun
from reportgen.data.dataset import ZERO_ONE, Dataset, Variable
from reportgen.data.design import Design, on_rows, transformed
from reportgen.data.participants import in_relation_to
from reportgen.families.family import Family
from reportgen.families.model_data import ModelData
from reportgen.formula.terms import Formula, Part
from reportgen.stats.basis import Basis, factorise
from reportgen.support.arrays import Ints


@dataclass(frozen=True, eq=False)
class ModelInput:
    outline: Outline
    family: Family
    dataset: Dataset
    rows: Ints

    @property
    def plan(self) -> Plan:
        return self.outline.plan

    @property
    def design(self) -> Design:
        return self.outline.design

    @property
    def cases(self) -> Ints:
        return self.dataset.cases[self.rows]

    def with_formula(self, formula: Formula) -> "ModelInput":
        """Another model of the same variables and rows."""
        design, plan = replace(self.design, formula=formula), replace(self.plan, formula=formula)
        return replace(self, outline=replace(self.outline, design=design, plan=plan))

    def averaged_over(self, kept: Ints) -> "ModelInput":
        """An average over a row that a refit leaves out would be an extrapolation."""
        return replace(self, outline=replace(self.outline, design=replace(self.design, averaged=kept)))

    def data(self, basis: Basis | None = None, kept: Ints | slice = slice(None)) -> ModelData:
        """With some rows left out the design keeps its centres, so that each coefficient keeps its meaning."""
        design, spec, outline, rows = self.design, self.plan.spec, self.outline, self.rows[kept]
        values = {name: variable.values[kept] for name, variable in design.variables.items()}
        return ModelData(
            basis=basis or _basis(design, kept),
            y=transformed(design.formula.outcome, values[outline.outcome.id]),
            outcome=outline.outcome.id,
            categories=tuple(level.key for level in outline.outcome.levels),
            terms={term.key: design.columns_of(term) for term in design.formula.terms},
            design_matrix=lambda: design.matrix()[kept],
            logged=design.formula.outcome.transform is not None,
            offset=np.log(values[spec.exposure]) if spec.exposure else None,
            trials=values[spec.trials] if spec.trials else None,
            random=random_blocks(outline, rows, kept),
            time=series_positions(self.dataset.clusters[spec.time], self.rows)[kept] if spec.time else None,
            clusters=unit_codes([self.dataset.clusters[spec.cluster]], rows) if spec.cluster else None,
        )


def _basis(design: Design, kept: Ints | slice) -> Basis:
    matrix = design.matrix()[kept]
    for index, column in enumerate(design.columns):
        check_magnitude(matrix[:, index], column.key)
    return factorise(matrix)


def model_input(dataset: Dataset, plan: Plan, rows: Ints) -> ModelInput:
    spec, formula, cases = plan.spec, plan.formula, dataset.cases[rows]
    if len(rows) < 2:
        raise checks.too_few_rows(plan.id, len(rows), len(formula.terms) + 1)
    family, outcome = family_of(spec, formula), formula.outcome.variable
    variables = {key: on_rows(dataset.variables[key], rows) for key in spec.variables_of(formula)}
    for key in (outcome, *formula.predictors):
        checks.check_varies(variables[key], dataset.variables[key], plan.id)
    for role, name in (("exposure", spec.exposure), ("trials", spec.trials)):
        if name:
            checks.check_positive(variables[name], role, cases)
    if family.outcome_kind == "categories":  # with its empty categories, which the family must see
        variables[outcome] = replace(
            dataset.variables[outcome], values=dataset.variables[outcome].values[rows]
        )
    variables[outcome] = family.outcome(
        variables[outcome], cases, variables[spec.trials].values if spec.trials else None
    )
    slopes = [part for random in formula.random for term in random.terms for part in term.parts]
    for part in (*formula.parts, *slopes, *([formula.outcome] if formula.outcome.transform else [])):
        checks.check_part(part, variables[part.variable], cases)
    check_magnitude(variables[outcome].values, outcome)
    variables |= {name: _with_groups(variables[name], formula) for name in formula.predictors}
    for column in spec.units_of(formula):
        units = dataset.clusters[column]
        # In (1 | drug:subject) alone, the numbers of the subjects start again with each drug.
        uses = [set(each.groups) for each in formula.random if column in each.groups]
        nesting = set.intersection(*uses) if uses else set()
        if is_person(unit_noun(units.label, units.has_label)):
            for name in (name for name in formula.predictors if name not in nesting):
                if (whole := in_relation_to(dataset.variables[name], units)).within:
                    variables[name] = replace(variables[name], within=True, is_condition=whole.is_condition)
    design = Design(formula, variables, len(rows), spec.trials)
    checks.check_lower_order_terms(design)
    checks.check_size(design, plan.id)
    checks.check_cells(design, plan.id)
    columns = {random.key: random.groups for random in formula.random}
    if spec.cluster:
        columns[spec.cluster] = (spec.cluster,)
    groupings = {key: tuple(dataset.clusters[name] for name in names) for key, names in columns.items()}
    return ModelInput(
        Outline(plan, design, family.vocabulary, family.outcome_kind, groupings), family, dataset, rows
    )


def _with_groups(variable: Variable, formula: Formula) -> Variable:
    """A 0/1 variable is a pair of groups. It stays numeric, so that its coefficient keeps its key."""
    plain = all(
        replace(part, centered=False) == Part(variable.id)
        for part in formula.parts
        if part.variable == variable.id
    )
    if variable.kind == "numeric" and plain and not variable.unit and is_zero_one(variable.values):
        return replace(variable, levels=ZERO_ONE)
    return variable
