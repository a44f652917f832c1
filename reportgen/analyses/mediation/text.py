"""What is said about a mediation."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.analyses.context import Context
from reportgen.analyses.mediation.effect_view import EffectView
from reportgen.analyses.mediation.entry import NO_UNITS, TOTAL, Entry, excludes_zero
from reportgen.analyses.mediation.results import ARROW
from reportgen.analyses.notices import Notice
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.group_names import in_groups, pair_names
from reportgen.apa.nouns import is_plural
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count, Phrase
from reportgen.document.nodes import plain_text
from reportgen.stats.results import Estimate, Test

_MOST_NARRATED = 2  # mediators, whose paths the text gives as well as the table
_NEAR_ZERO = 0.08  # of a standard error: twice that of a limit from 5,000 resamples
_SHORT_UNITS = 3  # words
_MOST_LISTED = 3  # indirect effects whose intervals include zero
_MOST_NAMED = 3  # variables that a path is adjusted for


def paragraphs(entry: Entry, exhibits: list[Exhibit]) -> list[list[Sentence | None]]:
    """The question and the paths, and then the effects and cautions."""
    spec = entry.spec
    question = Sentence(
        "mediations.question",
        kind=entry.kind,
        x=entry.in_sentence(spec.x),
        was=_was(entry.in_sentence(spec.x)),
        y=entry.in_sentence(spec.y),
        mediators=[entry.in_sentence(name) for name in spec.mediators],
        serial=spec.serial,
        covariates=[entry.in_sentence(name) for name in spec.covariates],
        moderator=entry.in_sentence(spec.moderator) if spec.moderator else None,
    )
    notices = [notice for notice in entry.context.results.notices if notice.mediation == entry.name]
    last = entry.name == list(entry.context.spec.mediations)[-1]
    paths = _paths(entry) if len(spec.mediators) <= _MOST_NARRATED else []
    effects = [
        *(_moderation(entry) if spec.moderator else _indirect(entry)),
        _path(entry, spec.x, spec.y),
        _total(entry),
        *_sensitivity(entry),
        *_cautions(entry),
        *(_of_notice(entry, each) for each in notices if not entry.context.is_explained(each)),
        Sentence("mediations.assumptions") if last else None,
    ]
    first: list[Sentence | None] = [question.pointing_to(exhibits), *paths]
    return [first, effects] if paths else [first + effects]


def _of_notice(entry: Entry, notice: Notice) -> Sentence:
    rows = entry.context.row.counted(entry.result.n)
    if notice.code == "repeated-ids":
        unit = entry.context.unit_of_column(notice.variables[0])
        return Sentence("correlations.dependent", units=None, rows=rows, unit=unit)
    return Sentence(f"mediations.{notice.code.replace('-', '_')}", rows=rows)


def _was(label: str) -> str:
    return "were" if is_plural(label) else "was"


def _paths(entry: Entry) -> list[Sentence]:
    return [_path(entry, *ends) for ends in entry.paths if ends != (entry.spec.x, entry.spec.y)]


def _path(entry: Entry, start: str, end: str) -> Sentence:
    spec, path, source = entry.spec, entry.paths[start, end], entry.variable(start)
    adjusted, levels = entry.adjustment(start, end), source.levels
    return Sentence(
        "mediations.path",
        start=entry.in_sentence(start),
        end=entry.in_sentence(end),
        was=_was(entry.in_sentence(end)),
        groups=in_groups(source, levels[1], levels[0]) if levels else [],
        names=pair_names(source, levels[1], levels[0], entry.context.row.plural) if levels else [],
        adjusted=adjusted,
        named=len(adjusted) <= _MOST_NAMED,
        averaged=entry.in_sentence(spec.moderator)
        if spec.moderator and entry.is_moderated(start, end)
        else None,
        direct=(start, end) == (spec.x, spec.y),
        path=EffectView(entry, path.estimate, path.symbol, entry.units(start, end)),
    )


def _effect(entry: Entry, found: Estimate, symbol: str = "") -> EffectView:
    """One of x on y."""
    return EffectView(entry, found, symbol, entry.units(entry.spec.x, entry.spec.y))


def _total(entry: Entry) -> Sentence | None:
    spec, total = entry.spec, entry.result.total
    if total is None:
        return None
    units = entry.units(spec.x, spec.y)
    # Long units are left to the direct effect, just before.
    is_short = len(f"{units.of} {units.per}".split()) <= _SHORT_UNITS
    return Sentence(
        "mediations.total",
        total=EffectView(entry, total, TOTAL, units if is_short else NO_UNITS),
        opposite=total.estimate * entry.result.direct.estimate < 0 and excludes_zero(entry.result.direct),
        several=len(spec.mediators) > 1,
    )


def _sensitivity(entry: Entry) -> Iterator[Sentence]:
    result, notation = entry.result, entry.context.notation
    if paths := _tested_paths(entry, result.lost_under_hc3 or result.gained_under_classical):
        yield Sentence("mediations.sensitivity", paths=paths, classical=result.inference == "hc3")
    total, other = result.total, result.classical_total or result.robust_total
    if total and other and (gained := notation.significant(other)) != notation.significant(total.test):
        p = notation.p_phrase(other)
        yield Sentence("mediations.other_total", classical=result.inference == "hc3", gained=gained, p=p)


def _is_on_the_edge(found: Estimate) -> bool:
    """Whether a limit lies very near zero."""
    return found.ci is not None and min(abs(found.ci.low), abs(found.ci.high)) < _NEAR_ZERO * found.se


def _tested_paths(entry: Entry, tests: dict[str, Test]) -> list[dict[str, object]]:
    notation, paths = entry.context.notation, list[dict[str, object]]()
    for key, test in tests.items():
        start, end = map(entry.label, key.split(ARROW))
        paths.append(
            {
                "start": start,
                "end": end,
                "is_direct": key == entry.spec.x + ARROW + entry.spec.y,
                "p": Phrase(notation.p_phrase(test)),
                "gained": notation.significant(test),
            }
        )
    return paths


def _cautions(entry: Entry) -> Iterator[Sentence]:
    if paths := [list(map(entry.in_sentence, key.split(ARROW))) for key in entry.result.curved]:
        yield Sentence("mediations.curved", paths=paths)
    notation, squared = entry.context.notation, entry.result.direct_with_squares
    if (
        squared
        and squared.test
        and (gained := notation.significant(squared.test)) != notation.significant(entry.result.direct.test)
    ):
        labels = [
            entry.in_sentence(key)
            for key in entry.spec.mediators
            if key + ARROW + entry.spec.y in entry.result.curved
        ]
        yield Sentence(
            "mediations.with_squares",
            mediators=labels,
            gained=gained,
            positive=squared.estimate > 0,
            p=notation.p_phrase(squared.test),
        )
    if cases := entry.result.influential:
        result, without = entry.result, ""
        if refit := result.without_influential:
            indirect = entry.printed(
                replace(result.total_indirect, estimate=refit.total_indirect, ci=refit.indirect_ci)
            )
            without = f"{indirect.value}, {plain_text(entry.context.notation.ci(indirect))}"
        yield Sentence(
            "mediations.influential",
            rows=entry.context.row.counted(len(cases)),
            several=len(cases) > 1,
            total=len(entry.spec.mediators) > 1,
            without=without,
            changed=_tested_paths(entry, refit.changed) if refit else [],
        )
        test = refit.total_test if refit else None
        if (
            test
            and result.total
            and (gained := notation.significant(test)) != notation.significant(result.total.test)
        ):
            yield Sentence("mediations.total_without", gained=gained, p=notation.p_phrase(test))


def _indirect(entry: Entry) -> list[Sentence]:
    result = entry.result
    effects = [
        {"chain": entry.chain(key), "effect": _effect(entry, own)} for key, own in result.indirect.items()
    ]
    if len(effects) == 1:
        both = (result.total_indirect, result.direct)
        opposed = all(map(excludes_zero, both)) and both[0].estimate * both[1].estimate < 0
        return [
            Sentence(
                "mediations.only_indirect",
                effect=effects[0]["effect"],
                x=entry.in_sentence(entry.spec.x),
                y=entry.in_sentence(entry.spec.y),
                opposed=opposed,
                on_the_edge=_is_on_the_edge(result.total_indirect),
                borderline=excludes_zero(result.total_indirect)
                and not all(map(excludes_zero, (*result.a.values(), *result.b.values()))),
            )
        ]
    clear = [each for each, own in zip(effects, result.indirect.values(), strict=True) if excludes_zero(own)]
    unclear = [each for each in effects if each not in clear]
    sentences = [Sentence("mediations.indirect", effects=clear)] if clear else []
    if unclear:
        listed = unclear if len(unclear) <= _MOST_LISTED else []
        sentences.append(
            Sentence("mediations.unclear", effects=listed, count=Count(len(unclear)), others=bool(clear))
        )
    return [
        *sentences,
        Sentence("mediations.total_indirect", effect=_effect(entry, result.total_indirect), alone=not clear),
    ]


def _moderation(entry: Entry) -> list[Sentence]:
    spec, result, sentences = entry.spec, entry.result, []
    moderator = entry.in_sentence(spec.moderator or "")
    for name, index in result.index.items():
        through = entry.in_sentence(name) if len(spec.mediators) > 1 else None
        if through is None:
            start, end = entry.moderated(name)
            product = EffectView(entry, result.interaction[name], "coefficient")
            sentences.append(
                Sentence(
                    "mediations.interaction",
                    start=entry.in_sentence(start),
                    end=entry.in_sentence(end),
                    moderator=entry.directed(spec.moderator or ""),
                    product=product,
                )
            )
        sentences.append(
            Sentence("mediations.index", index=EffectView(entry, index), through=through, moderator=moderator)
        )
        if excludes_zero(index):
            sentences.append(_conditional(entry, name))
        else:
            average = _effect(entry, result.indirect[name])
            sentences.append(Sentence("mediations.average", effect=average))
    return sentences


def _conditional(entry: Entry, mediator: str) -> Sentence:
    """The indirect effect at the two ends of the moderator, the stronger first."""
    probed = list(entry.result.conditional[mediator].items())
    ends = [probed[0], probed[-1]]
    reverses = ends[0][1].estimate * ends[1][1].estimate < 0
    if not reverses:
        ends.sort(key=lambda end: -abs(end[1].estimate))
    first, second = (
        {"at": entry.setting(key), "effect": _effect(entry, own, "" if reverses else "estimate")}
        for key, own in ends
    )
    return Sentence("mediations.conditional", first=first, second=second, reverses=reverses)


def methods(context: Context) -> list[Sentence]:
    entries = [Entry(context, name) for name in context.spec.mediations]
    if not entries:
        return []
    counts = sorted({entry.spec.bootstrap for entry in entries})
    robust = [entry for entry in entries if entry.result.inference == "hc3"]
    failed = sum(entry.spec.bootstrap - entry.result.resamples for entry in entries)
    sentences = [
        Sentence(
            "mediations.method",
            resamples=[Count(count) for count in counts],
            failed=Count(failed),
            classical=not robust and any(each.inference == "hc3" for each in context.results.models.values()),
            moderated=any(entry.spec.moderator for entry in entries),
        )
    ]
    if robust:
        sentences.append(Sentence("mediations.robust", everywhere=len(robust) == len(entries)))
    return sentences
