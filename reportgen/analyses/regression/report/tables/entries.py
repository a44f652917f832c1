"""The lines of one model in a table of coefficients."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.measures import headline_measures, measure_value
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.steps import (
    is_told_per_doubling,
    rescaled_name,
    table_step,
    tabulated_name,
    term_step,
)
from reportgen.analyses.regression.report.tables.cells import Cells, Digits, cells_of
from reportgen.analyses.regression.results import Coefficient, rescaled
from reportgen.apa import level_names, numbers
from reportgen.apa.table_parts import Line
from reportgen.data.dataset import Level
from reportgen.data.design import DesignColumn
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import LOGARITHMS, Term

_MOST_CORRELATIONS = 3  # of random effects; more would swamp the table
Entry = tuple[tuple[str, ...], Line[Cells]]  # the key tells which lines of several models belong together


@dataclass(frozen=True)
class Block:
    """A model, one of its equations, or its unadjusted estimates."""

    model: Model
    heading: str
    is_crude: bool = False
    owns_lines: bool = False  # no other model shares its lines, so their labels can say where they apply

    @property
    def coefficients(self) -> dict[str, Coefficient]:
        """A predictor with `per` has its coefficient for that step."""
        model = self.model
        steps = {column.key: table_step(model, column.term) for column in model.design.columns}
        found = (model.result.recentered or model.result).crude if self.is_crude else model.tabulated
        # The intercept has no ratio to show, and must not set the decimals of the others.
        return {
            key: rescaled(each, steps[key]) if key in steps else replace(each, ratio=None)
            for key, each in found.items()
        }


def coefficient_entries(block: Block, digits: Digits, alone: bool) -> Iterator[Entry]:
    """`alone` is for a table of this block only, which has room for more."""
    model, coefficients = block.model, block.coefficients
    if "intercept" in coefficients and (alone or model.is_measure) and not model.is_random_walk:
        # Beside an intercept at zero, one at the means would seem to have collapsed.
        others = (each.recentered for each in model.context.results.models.values())
        moved = {name for each in others if each for name in each.at}
        parts = model.design.formula.parts
        names = (
            each.variable for each in parts if each.variable in moved and model.is_centered_in_table(each)
        )
        labels = [] if alone else list(dict.fromkeys(model.variable(name).label for name in names))
        centered = " and ".join(labels) + " centered" if len(labels) < 3 else "centered"
        label = f"Intercept ({centered})" if labels else "Intercept"
        yield ("intercept", label), Line(label, cells_of(model, coefficients["intercept"], digits))
    for term in model.design.formula.terms:
        columns = [model.design.columns[index] for index in model.design.columns_of(term)]
        if columns[0].key in coefficients:
            cells = {column: _cells(block, column, coefficients, digits) for column in columns}
            yield from _term_entries(block, term, cells, alone, digits)


def _cells(
    block: Block, column: DesignColumn, coefficients: Mapping[str, Coefficient], digits: Digits
) -> Cells:
    model, found = block.model, coefficients[column.key]
    # β applies at the means, so it cannot stand beside a b that applies at zero.
    at_zero = any(
        not model.is_centered_in_table(part) and model.variable(part.variable).kind == "numeric"
        for part in model.design.conditions(column.term)
    )
    # A factor's is standardised on the outcome alone, and would be compared with those of the numbers.
    of_groups = any(model.variable(name).levels for name in column.term.variables)
    at_zero = at_zero or any(
        part.power > 1 and not model.is_centered_in_table(part) for part in column.term.parts
    )
    beta = (
        ""
        if found.beta is None or at_zero or of_groups or block.is_crude
        else model.notation.number(found.beta)
    )
    cells = replace(cells_of(model, found, digits), beta=beta)
    # For a logarithm or a power, exp(b) is the ratio for a step that nobody takes.
    has_no_step = any(part.transform in LOGARITHMS or part.power > 1 for part in column.term.parts)
    if len(column.levels) == 2 and all(model.variable(name).levels for name in column.term.variables):
        pairs = zip(column.term.variables, column.levels, strict=True)
        cells = replace(
            cells,
            count=_count(block, {name: level or model.variable(name).levels[1] for name, level in pairs}),
        )
    return replace(cells, ratio="") if has_no_step and model.is_measure else cells


def term_key(model: Model, term: Term) -> str:
    """Ratios for different steps cannot share a line."""
    key, step = (
        ":".join(sorted(replace(part, centered=False).key for part in term.parts)),
        term_step(model, term),
    )
    return key if model.is_measure or step == 1 else f"{key} per {step}"


def _term_entries(
    block: Block, term: Term, cells: Mapping[DesignColumn, Cells], alone: bool, digits: Digits
) -> Iterator[Entry]:
    model, key = block.model, term_key(block.model, term)
    variable, sr2 = model.variable(term.variables[0]), model.result.terms[term.key].sr2
    with_sr2 = (
        alone
        and sr2 is not None
        and len(model.design.formula.terms) > 1
        and not model.design.conditions(term)
        and not model.is_curved(term.variables[0])  # that of its highest power would pass for the curve's
    )
    whole = Cells(sr2=model.notation.explained(sr2) if with_sr2 else "")
    is_factor = len(term.parts) == 1 and bool(variable.levels)
    setting = (
        conditions.row_setting(model, term) if (alone or block.owns_lines) and not block.is_crude else ()
    )
    if len(cells) == 1 and (not is_factor or (model.is_measure and level_names.is_yes_no(variable))):
        ((column, own),) = cells.items()
        yield (key,), Line(run(_name(model, column), setting), replace(own, sr2=whole.sr2))
        return
    tested = (
        model.result.crude_effects.get(effect_key(term)) if block.is_crude else model.result.terms[term.key]
    )
    test = tested.test if tested else None
    if (
        len(cells) > 1
        and test
        and not model.equation
        and (block.is_crude or not model.design.conditions(term))
    ):
        whole = replace(whole, p=model.notation.p(test))
    if not is_factor:
        yield (key,), Line(tabulated_name(model, term, model.term_name(term)), whole)
        yield from (
            ((key, *_levels(column)), Line(rescaled_name(model, term, model.column_name(column)), own, 1))
            for column, own in cells.items()
        )
        return
    reference = model.design.reference(variable.id)
    by_level = {column.levels[0] or variable.levels[1]: own for column, own in cells.items()}
    if model.is_measure:
        yield (
            (key,),
            Line(
                run(f"{variable.label} (vs. {level_names.level_label(variable, reference)})", setting), whole
            ),
        )
    else:
        yield (key,), Line(run(variable.label, setting), whole)
        by_level = {reference: Cells(main=numbers.fixed(1, digits.ratio), interval="(reference)")} | by_level
    for level, own in by_level.items():
        yield (
            (key, level.key),
            Line(
                level_names.level_label(variable, level),
                replace(own, count=_count(block, {variable.id: level})),
                1,
            ),
        )


def _levels(column: DesignColumn) -> list[str]:
    return sorted(level.key for level in column.levels if level)


def _count(block: Block, levels: Mapping[str, Level]) -> str:
    """Of the rows that a ratio applies to: for a factor in an interaction, the cell at the other's reference."""
    model = block.model
    crossed = [
        key
        for key in model.result.groups
        if "," in key and set(levels) <= set(key.split(",")) and not block.is_crude
    ]
    terms = (term for term in model.design.formula.terms if set(levels) <= set(term.variables))
    factors = {name for term in terms for name in term.variables if model.variable(name).levels}
    if not (block.is_crude or factors <= set(crossed[0].split(",") if crossed else levels)):
        return ""
    if model.is_measure or len(crossed) > 1 or (len(levels) > 1 and not crossed):
        return ""
    names = crossed[0].split(",") if crossed else list(levels)
    cell = ",".join((levels.get(name) or model.design.reference(name)).key for name in names)
    group = model.result.groups[",".join(names)][cell]
    if group.exposure:
        return f"{group.events:,}/{numbers.total(group.exposure)}"
    return f"{group.n:,}" if group.events is None else f"{group.events:,}/{group.trials or group.n:,}"


def _name(model: Model, column: DesignColumn) -> Inlines:
    name, part = model.column_name(column), column.term.parts[0]
    variable, step = model.variable(part.variable), term_step(model, column.term)
    if len(column.levels) > 1 or part.power > 1:
        return tabulated_name(model, column.term, name)
    if is_told_per_doubling(model, column.term):
        return run(sizes.row_name(model, variable.id, step))
    if part.transform or variable.levels:
        return name
    if step != 1 or (variable.unit and not model.is_measure):
        return run(name, f" (per {sizes.step_words(model, variable.id, step)})")
    return run(name, f" ({variable.unit})") if variable.unit else name


def average_entries(block: Block, digits: Digits) -> Iterator[Entry]:
    """The effects that the text gives, where they are not the coefficients above them."""
    model, lines = block.model, list[Entry]()
    for name, term in model.reported_terms.items():
        is_coefficient = all(map(model.is_centered_in_table, model.design.conditions(term)))
        if is_coefficient or block.is_crude or len(term.parts) > 1:
            continue
        if not term.is_main:
            lines += _average_power(model, name, digits)
            continue
        effect, variable = model.own(model.result.effects[name]), model.variable(name)
        own = [model.tabulated[model.design.columns[index].key] for index in model.design.columns_of(term)]
        gaps = (effect.estimate or 0) - own[0].estimate, (effect.se or 0) - own[0].se
        if effect.estimate is not None and not model.equation and max(map(abs, gaps)) < 0.01 * own[0].se:
            continue  # as where a moderator's mean is zero
        for level, found in (effect.differences or {}).items():
            pair = (
                level_names.level_label(variable, each)
                for each in (model.level(name, level), model.design.reference(name))
            )
            label = f"{variable.label} ({' vs. '.join(pair)})"
            lines.append((("average", name, level), Line(label, cells_of(model, found, digits), 1)))
        is_per_log = (
            term.parts[0].transform in LOGARITHMS and len(model.design.bases(name)) == 1 and model.is_measure
        )
        if effect.per_step and effect.step and is_per_log:  # as the coefficients above it are
            per_log = cells_of(model, rescaled(effect.per_step, 1 / effect.step), digits)
            lines.append(
                (
                    ("average", name, "log"),
                    Line(model.term_name(term), replace(per_log, ratio=""), 1),
                )
            )
        elif effect.per_step and effect.step:
            label = sizes.row_name(model, name, effect.step)
            lines.append((("average", name), Line(label, cells_of(model, effect.per_step, digits), 1)))
    if lines:
        yield from [(("average",), Line("Average effects")), *lines]


def _average_power(model: Model, key: str, digits: Digits) -> Iterator[Entry]:
    term = model.outline.effect_terms[key]
    found = sizes.single(sizes.in_steps(model, term, model.own(model.result.effects[key])))
    if found and any(part.variable != term.variables[0] for part in model.design.conditions(term)):
        cells = replace(cells_of(model, found, digits), ratio="")
        yield ("average", key), Line(tabulated_name(model, term, model.term_name(term)), cells, 1)


def _value(text: str) -> Cells:
    return Cells(main=text, b=text)


def threshold_entries(model: Model, digits: Digits) -> Iterator[Entry]:
    levels = model.outcome.levels
    if model.result.thresholds:
        yield ("thresholds",), Line("Thresholds")
    moved = model.result.recentered
    for index, found in enumerate(moved.thresholds if moved else model.result.thresholds.values()):
        cells = Cells(b=numbers.fixed(found.estimate, digits.b), se=numbers.telling(found.se, digits.b))
        yield ("thresholds", str(index)), Line(f"{levels[index].label} | {levels[index + 1].label}", cells, 1)


def random_entries(model: Model, digits: Digits) -> Iterator[Entry]:
    names = {
        column.key: fill("slope of {}", tabulated_name(model, column.term, model.column_name(column)))
        for column in _random_columns(model)
    }
    steps = {column.key: table_step(model, column.term) for column in _random_columns(model)}
    moved = model.result.recentered.random if model.result.recentered else {}
    for key, found in (model.result.random | moved).items():
        names["intercept"] = run("intercept") if key in moved else _random_intercept(model, key)
        plain = names | {each: fill("slope of {}", name) for each, name in random_names(model).items()}
        yield (
            ("random", key),
            Line(fill("Random effects: {} (*n* = {})", model.units(key).plural, f"{found.n:,}")),
        )
        for name, sd in found.sd.items():
            in_steps = numbers.telling(sd * steps.get(name, 1), digits.b)  # as its fixed slope is
            yield ("random", key, name), Line(fill("*SD* of {}", names[name]), _value(in_steps), 1)
        if len(found.correlations) > _MOST_CORRELATIONS:
            for word, end in (("lowest", min), ("highest", max)):
                text = model.notation.bounded(end(found.correlations.values()))
                yield ("random", key, word), Line(f"{word} of their correlations", _value(text), 1)
            continue
        for pair, r in found.correlations.items():
            one, other = next((plain[a], plain[b]) for a in found.sd for b in found.sd if pair == f"{a},{b}")
            yield (
                ("random", key, pair),
                Line(fill("Correlation of {} and {}", one, other), _value(model.notation.bounded(r)), 1),
            )
    if model.result.random and model.result.fit.sigma is not None:
        yield (
            ("sigma",),
            Line(fill("Residual *SD*"), _value(numbers.telling(model.result.fit.sigma, digits.b))),
        )


def random_note(model: Model) -> Inlines:
    """For a table without coefficients."""
    names = {"intercept": run("intercepts")} | {
        column.key: _random_slopes(model, column) for column in _random_columns(model)
    }
    spreads = [
        fill(
            "{} for the {} of {}" if name == "intercept" else "{} for the {} across {}",
            model.notation.estimate(sd, None).value,
            names[name],
            model.units(key).plural,
        )
        for key, found in model.result.random.items()
        for name, sd in found.sd.items()
    ]
    if spreads and (sigma := model.result.fit.sigma) is not None:
        spreads.append(fill("{} for the residuals", model.notation.estimate(sigma, None).value))
    scale = " on the log scale" if model.log_outcome else ""
    return fill("The *SD*{} was {}.", scale, series(spreads)) if spreads else ()


def _random_slopes(model: Model, column: DesignColumn) -> Inlines:
    (name, *others), level = column.term.variables, column.levels[0]
    if others or not level or level == model.design.reference(name):
        return fill("slopes of {}", model.column_name(column))
    pair = (
        level_names.level_label(model.variable(name), each) for each in (level, model.design.reference(name))
    )
    return fill("differences ({} vs. {})", *pair)


def _random_intercept(model: Model, grouping: str) -> Inlines:
    """It stays at zero when the table centres a number that has a random slope."""
    moved = model.result.recentered.at if model.result.recentered else {}
    terms = (term for each in model.design.formula.random if each.key == grouping for term in each.terms)
    is_at_zero = any(p.variable in moved and not p.centered for term in terms for p in term.parts)
    return run("uncentered intercept" if is_at_zero else "intercept")


def _random_columns(model: Model) -> Iterator[DesignColumn]:
    """Their keys need not be those of the fixed terms, whose parts may come in another order."""
    for random in model.design.formula.random:
        design = replace(model.design, formula=replace(model.design.formula, terms=random.terms))
        yield from design.columns
        for term in random.terms:
            if len(term.parts) == 1 and model.variable(term.variables[0]).kind == "categorical":
                yield DesignColumn(term, (design.reference(term.variables[0]),))


def random_names(model: Model) -> dict[str, Inlines]:
    """Of the columns of the random slopes, by key."""
    return {column.key: model.column_name(column) for column in _random_columns(model)}


def fit_entries(model: Model) -> Iterator[Entry]:
    for key, measure in headline_measures(model).items():
        if model.design.columns or key == "icc":
            yield (key,), Line(fill(measure.symbol), _value(measure_value(model, measure)))
