"""The sentences of the analysis paragraph. Each names the models that it is about."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from reportgen.analyses.context import Context
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.measures import headline_measures
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.outcomes import compares_outcomes
from reportgen.analyses.regression.report.text.selection import varies
from reportgen.apa import model_names, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import Inlines
from reportgen.support.arrays import Floats

_MOST_NAMED = 4


def methods(context: Context) -> Iterator[Sentence]:
    groups: list[Group] = [view._group for view in context.views["groups"]]
    models = [model for group in groups for model in group.models if not model.result.perfect]
    paired = [model for group in groups if group.is_paired_test for model in group.models]

    def alike(key: Callable[[Model], Hashable]) -> Iterator[tuple[Model, Inlines]]:
        """One model for each true value of the key, with the name of all that share it."""
        for value in dict.fromkeys(filter(None, map(key, models))):
            own = [model for model in models if key(model) == value]
            yield own[0], _named(groups, own)

    def estimation(model: Model) -> Hashable:
        vocabulary, inference = model.outline.vocabulary, model.result.inference
        return (
            model.result.fit.r2 is None
            and model not in paired
            and (
                vocabulary.citations,
                vocabulary.estimation,
                inference if inference in ("profile", "wald") else "",
            )
        )

    for model, named in alike(estimation):
        vocabulary = model.outline.vocabulary
        kinds = Counter(
            each.outline.vocabulary.model for each in models if estimation(each) == estimation(model)
        )
        ambiguous = any(
            other.outline.vocabulary.model in kinds and estimation(other) != estimation(model)
            for other in models
        )
        by_kind = series(f"the {kind}{'s' if count > 1 else ''}" for kind, count in kinds.items())
        yield Sentence(
            "methods.estimation",
            models=named if ambiguous else by_kind,
            several=kinds.total() > 1,
            estimation=fill(vocabulary.estimation),
            citations=list(vocabulary.citations),
            inference=model.result.inference,
        )
    for model, _ in alike(lambda model: model.outline.vocabulary.remark):
        yield Sentence("methods.remark", remark=model.remark)
    for model, named in alike(lambda model: model.result.inference == "hc3" and (_reason(model),)):
        yield Sentence(
            "methods.hc3",
            models=named,
            reason=_reason(model),
            counts=not model.is_measure,
            of_groups=all(
                each.variable(name).levels for each in models for name in each.design.formula.predictors
            ),
            **_evidence(model, models),
        )
    for model, named in alike(
        lambda model: (
            model.result.inference in ("bca", "cluster jackknife")
            and (model.spec.cluster, model.spec.bootstrap, model.result.clusters)
        )
    ):
        yield _resampling(model, named, models)
    described = [model for group in groups for model in group.described if model in models]
    yield from _measures(groups, described)
    for model, named in alike(
        lambda model: model in described and _has_averages(model) and model.spec.averaging
    ):
        mixed = len({other.spec.averaging for other in models}) > 1
        yield Sentence(
            "methods.averaging",
            models=named if mixed else None,
            equal=model.spec.averaging == "equal",
            logged=not model.is_measure,
        )
    if repeated := dict.fromkeys(label for model in described for label in _assumed_spherical(model)):
        yield Sentence("methods.compound_symmetry", factors=list(repeated))
    if any(model.log_outcome for model in described):
        yield Sentence("methods.geometric")
    yield from _probes(described)
    yield from _stretches(described)
    yield from _adjustments(groups, described)


def _assumed_spherical(model: Model) -> list[str]:
    if not (model.result.random and model.outline.is_experiment) or any(
        r.terms for r in model.design.formula.random
    ):
        return []
    return [
        each.label
        for each in map(model.variable, model.outline.focus)
        if each.within
        and len(each.levels) > 2
        and not ((found := model.result.sphericity.get(each.id)) and model.notation.significant(found.test))
    ]


def _has_averages(model: Model) -> bool:
    """Over the other variables of an interaction. The average slope of a curve says what it is."""
    products = [term for term in model.design.formula.terms if len(term.parts) > 1]
    return any(set(term.variables) & set(model.reported_terms) for term in products)


def _probes(described: list[Model]) -> Iterator[Sentence]:
    found = [(model, each) for model in described for each in model.result.breakdowns]
    probed = [
        (model, name, probe.positions[name], value)
        for model, each in found
        for probe in each.probes
        for name, value in probe.values.items()
        if name != each.of
    ]
    if probed:
        yield Sentence(
            "methods.probes",
            # The table of the sample counts such a moderator once for each unit.
            over_rows=any(model.context.described[name].per for model, name, _, _ in probed)
            and described[0].context.row.plural,
            logged=any(
                model.design.bases(name)[0].transform
                for model, each in found
                for name in each.by
                if name != each.of
            ),
            clipped=any(_is_extreme(at, model.arrays.values(name)) for model, name, _, at in probed),
            shared=any(
                at != model.arrays.probe_points(name)[position]
                and not _is_extreme(at, model.arrays.values(name))
                for model, name, position, at in probed
            ),
        )


def _is_extreme(value: float, values: Floats) -> bool:
    return value in (values.min(), values.max())


def _stretches(described: list[Model]) -> Iterator[Sentence]:
    """Those that span all values need no explaining."""
    for model in (each for each in described if not each.result.equations):
        for found in (each for each in model.result.breakdowns if each.is_curve):
            values = model.arrays.values(found.of)
            is_trimmed = (found.probes[0].values[found.of], found.probes[-1].until) != (
                values.min(),
                values.max(),
            )
            if is_trimmed:
                yield Sentence("methods.stretches", of_groups=found.is_curves_by_group)
                return


def _has_plain_pairs(model: Model) -> bool:
    """Whether the text compares the groups of a factor after its joint test, without `contrasts`."""
    contrasted = {each.of for each in model.result.contrast_sets.values()}
    return not model.outline.is_experiment and any(
        len(model.variable(name).levels) > 2
        and name not in contrasted
        and model.notation.significant(model.result.effects[name].test)
        and not varies(model, model.outline.effect_terms[name])
        for name in model.outline.focus
        if name in model.result.effects
    )


def _adjustments(groups: list[Group], described: list[Model]) -> Iterator[Sentence]:
    has_plain_pairs = any(map(_has_plain_pairs, described))
    if has_plain_pairs:
        yield Sentence("methods.plain_pairs", others=any(model.result.contrast_sets for model in described))
    adjusted = [model for model in described if model.result.contrast_sets]
    sets = [
        each
        for model in adjusted
        for key, each in model.result.contrast_sets.items()
        if len(model.result.contrasts[key]) > 1
    ]
    for adjustment in (used := list(dict.fromkeys(each.p_adjust for each in sets))):
        own = [each for each in sets if each.p_adjust == adjustment]
        yield Sentence(
            "methods.contrasts",
            adjustment=adjustment,
            models=_named(groups, adjusted) if has_plain_pairs and len(adjusted) < len(described) else None,
            kinds=list(dict.fromkeys(each.compare for each in own)) if len(used) > 1 else [],
            within=any(each.by for each in own),
        )


def _measures(groups: list[Group], described: list[Model]) -> Iterator[Sentence]:
    cited: dict[str, dict[str, None]] = {}
    for model in (
        model
        for group in groups
        if not group.is_paired_test
        for model in group.described
        if model in described and model.design.columns
    ):
        for measure in headline_measures(model).values():
            if measure.citation:
                cited.setdefault(measure.citation, {})[measure.symbol] = None
    for citation, symbols in cited.items():
        yield Sentence("methods.measures", symbols=[fill(each) for each in symbols], citation=citation)
    alone = [
        group.first for group in groups if group.tie == "alone" and not group.first.outline.is_experiment
    ]
    rivals = [model for group in groups if group.tie in ("compared", "steps") for model in group.described]
    if levels := [found.level for model in (*alone, *rivals) if (found := model.result.fit.r2_ci)]:
        yield Sentence("methods.r2_interval", level=described[0].notation.percent_level(levels[0]))
    yield from _effect_sizes(groups, described)
    if any(
        group.tie == "steps"
        and (group.models[-1].result.random or group.first.spec.time)
        and group.first.is_measure
        for group in groups
    ):
        yield Sentence("methods.refitted")


def _effect_sizes(groups: list[Group], described: list[Model]) -> Iterator[Sentence]:
    with_d, with_eta2 = [], []
    for group in (group for group in groups if compares_outcomes(group) or not group.is_summed_up):
        for model in (model for model in group.described if model in described):
            result = model.result
            if not model.outline.is_experiment or result.fit.r2 is None or result.clusters:
                continue
            # Two groups have d. In a larger design they have ηp², as the other factors do.
            is_pair = len(model.variable(model.outline.focus[0]).levels) == 2
            is_pair = is_pair and (len(result.effects) == 1 or compares_outcomes(group))
            probes_pairs = any(len(model.variable(each.of).levels) == 2 for each in result.breakdowns)
            # The one contrast of a two-level factor is told as its effect, with ηp².
            has_pairs = any(
                any(len(own) == 2 for own in each.weights.values())
                and (each.by or each.compare == "weights" or len(each.weights) > 1)
                for each in result.contrast_sets.values()
            )
            if (is_pair or probes_pairs or has_pairs) and not model.log_outcome:
                with_d.append(model)
            if not is_pair:
                with_eta2.append(model)
    if with_d:
        adjusted = any(
            not model.variable(name).levels for model in with_d for name in model.design.formula.predictors
        )
        crossed = any(model.result.cell_means for model in with_d)
        partly = any(not set(model.outline.focus) <= _crossed(model) for model in with_d)
        yield Sentence("methods.cohens_d", adjusted=adjusted, crossed=crossed, partly=partly)
    if any(model.is_paired and not model.log_outcome for model in described):
        yield Sentence("methods.paired_d")
    if any(model.result.inference == "hc3" for model in with_eta2):
        yield Sentence("methods.eta_squared", with_d=any(model in with_d for model in with_eta2))


def _crossed(model: Model) -> set[str]:
    return set(max((key.split(",") for key in model.result.cell_means), key=len, default=()))


def _reason(model: Model) -> str | None:
    return model.result.robust_because.code if model.result.robust_because else None


def _evidence(model: Model, models: list[Model]) -> dict[str, object]:
    """The reason may hold for only one of the models that are reported together."""
    switched = [
        other for other in models if _reason(other) == _reason(model) and other.result.inference == "hc3"
    ]
    concern, alone = model.result.robust_because, len(switched) == 1
    dispersion = model.result.fit.dispersion if alone and concern else None
    test = concern.test if concern and model.is_measure and alone else None
    terms = (term for term in model.design.formula.terms if concern and term.key in concern.variables)
    along = next((model.variable(term.variables[0]) for term in terms if alone), None)
    return {
        "p": test and model.notation.p_phrase(test),
        "alone": alone,
        "along": along and not along.levels and wording.in_sentence(along.label),
        "dispersion": dispersion and model.notation.number(dispersion),
    }


def _has_joint_tests(model: Model) -> bool:
    """An experiment has no test of the whole model."""
    if model.outline.is_experiment:
        return any(each.estimate is None for each in model.result.effects.values())
    return len(model.design.columns) * len(model.equations) > 1


def _resampling(model: Model, named: Inlines, models: list[Model]) -> Sentence:
    result, spec = model.result, model.spec
    units = model.units(spec.cluster) if spec.cluster else model.context.row
    if not result.resamples or not spec.bootstrap:
        return Sentence(
            "methods.jackknife",
            models=named,
            units=units.counted(result.clusters or 0),
            unit=units.singular,
            joint=any(each.spec.cluster and _has_joint_tests(each) for each in models),
        )
    fitted = {each.result.resamples or 0 for each in models if each.spec.bootstrap == spec.bootstrap}
    floor, failed = 2 / (min(fitted) + 1), spec.bootstrap - min(fitted)
    return Sentence(
        "methods.bootstrap",
        models=named,
        resamples=f"{spec.bootstrap:,}",
        units=units.plural,
        failed=f"{'up to ' if len(fitted) > 1 else ''}{numbers.count_in_words(failed)}" if failed else None,
        expanded=bool(spec.cluster) or model.outline.outcome_kind not in ("event", "categories"),
        smallest_p=numbers.bounded(floor, 3) if floor >= 0.0015 else None,
    )


def _named(groups: list[Group], own: list[Model]) -> Inlines:
    models = [model for group in groups for model in group.models]
    if len(own) == len(models):
        return ("the models",) if len(own) > 1 else ("the model",)
    outcomes = list(dict.fromkeys(model.outcome.label for model in own))
    if len(outcomes) <= _MOST_NAMED and all(
        model in own for model in models if model.outcome.label in outcomes
    ):
        return fill("the models of {}" if len(own) > 1 else "the model of {}", series(outcomes))
    if len(own) > 2 * _MOST_NAMED:
        return (f"{numbers.count_in_words(len(own))} of the models, as their tables note",)
    return model_names.together([model.full_name for model in own])
