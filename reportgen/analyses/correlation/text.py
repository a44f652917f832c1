"""What is said about correlations."""

from collections.abc import Iterator

from reportgen.analyses.context import Context
from reportgen.analyses.correlation.entry import ADJUSTMENTS, Entry
from reportgen.analyses.correlation.notices import is_jackknifed
from reportgen.analyses.correlation.pair_view import PairView
from reportgen.analyses.notices import Notice
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.views import Count, View

_MOST_APART = 2  # variables that correlate with no other
_SLIGHT = 0.1  # a correlation
_MOST_NAMED = 3  # pairs
_MOST_GROUPS = 4  # whose statistics the text gives


class _Terms(View):
    """What kind of correlation a sentence is about."""

    def __init__(self, entry: Entry) -> None:
        self.method, self.kind = entry.spec.method, entry.kind
        self.controls = entry.labels(entry.spec.controlling_for)
        self.within = entry.units.plural if entry.units and entry.spec.within else None
        self.p_adjust, self.adjustment = entry.spec.p_adjust, ADJUSTMENTS.get(entry.spec.p_adjust)
        self.variables = entry.labels(entry.spec.variables)


def passage(entry: Entry, exhibits: list[Exhibit]) -> Passage:
    views = {key: [PairView(entry, *each) for each in entry.pairs(key).items()] for key in entry.ids}
    pairs, terms = [pair for own in views.values() for pair in own], _Terms(entry)
    if entry.spec.by:
        findings = _by_group(entry, views)
    elif len(pairs) == 1:
        size = pairs[0].n if entry.spec.method in ("spearman", "kendall") else None
        findings = [Sentence("correlations.pair", terms=terms, pair=pairs[0], n=size)]
    else:
        findings = _matrix(terms, pairs)
        # Where the usual test would disagree, that is said instead.
        if not any(_classical(entry, pairs)):
            findings += _apart(pairs)
    findings[0].pointing_to(exhibits)
    ranked = entry.coding(fewest_levels=3) if len(entry.spec.variables) == 2 else ()
    disagreeing = [
        pair for pair in pairs if pair.interval_disagrees and (len(pairs) == 1 or not terms.adjustment)
    ]
    return Passage(
        [
            *findings,
            Sentence("correlations.coding", coding=ranked) if ranked else None,
            Sentence("correlations.disagreement", pairs=disagreeing, alone=len(pairs) == 1)
            if disagreeing
            else None,
            *(() if entry.spec.by or (terms.adjustment and len(pairs) > 1) else _classical(entry, pairs)),
            *(() if entry.spec.by else _by_ranks(entry, pairs[0])),
            *_cautions(entry),
        ]
    )


def _classical(entry: Entry, views: list[PairView]) -> Iterator[Sentence]:
    """Where the verdict rests on the choice of the jackknife."""
    notation = entry.context.notation
    for view, pair in zip(views, entry.all_pairs, strict=True):
        if pair.classical_test and notation.significant(pair.classical_test) != view.significant:
            p = notation.p_phrase(pair.classical_test)
            yield Sentence("correlations.classical", pair=view, alone=len(views) == 1, p=p)


def _by_ranks(entry: Entry, view: PairView) -> Iterator[Sentence]:
    if view.significant and (ranked := entry.all_pairs[0].by_ranks) is not None:
        yield Sentence("correlations.by_ranks", r=entry.context.notation.bounded(ranked))


def _matrix(terms: _Terms, pairs: list[PairView]) -> list[Sentence]:
    significant = sorted((pair for pair in pairs if pair.significant), key=lambda pair: -pair._size)
    others = [pair for pair in pairs if not pair.significant and not pair.perfect]
    perfect = [pair for pair in pairs if pair.perfect and not pair.significant]
    total = Count(len(pairs) - len(perfect))
    sentences = [
        Sentence("correlations.tally", terms=terms, significant=Count(len(significant)), total=total)
    ]
    sides = [[pair for pair in significant if pair.positive == up] for up in (True, False)]
    if len(significant) > _MOST_NAMED + 1 and all(sides):
        sentences += (
            Sentence(
                "correlations.strongest_of",
                first=not index,
                count=Count(len(side)),
                pair=side[0],
                shared=_in_all(side),
            )
            for index, side in enumerate(sorted(sides, key=lambda side: -side[0]._size))
        )
    elif significant:
        more = len(significant) > _MOST_NAMED + 1  # to leave out just one would single it out
        named = significant[:_MOST_NAMED] if more else significant
        sentences.append(
            Sentence(
                "correlations.named",
                pairs=named,
                alike=len(significant) > _MOST_NAMED and not all(sides),
                more=more,
            )
        )
    if others and len(pairs) <= _MOST_NAMED:
        sentences.append(Sentence("correlations.not_significant", pairs=others))
    elif others and not significant:
        sentences.append(Sentence("correlations.largest", pair=max(others, key=lambda pair: pair._size)))
    if perfect:
        sentences.append(Sentence("correlations.perfect", pairs=perfect))
    return sentences


def _apart(pairs: list[PairView]) -> Iterator[Sentence]:
    """The variables of no significant pair."""
    members = [
        (each._content(), pair.significant or pair.perfect)
        for pair in pairs
        for each in (pair.first, pair.second)
    ]
    correlated = {name for name, is_correlated in members if is_correlated}
    apart = list(dict.fromkeys(name for name, _ in members if name not in correlated))
    if len(pairs) > _MOST_NAMED and 0 < len(apart) <= _MOST_APART:
        yield Sentence("correlations.uncorrelated", variables=apart)


def _in_all(pairs: list[PairView]) -> View | None:
    """The variable that all of several pairs have."""
    names = [{each._content() for each in (pair.first, pair.second)} for pair in pairs]
    shared = (
        each for each in (pairs[0].first, pairs[0].second) if all(each._content() in own for own in names)
    )
    return next(shared, None) if len(pairs) > 1 else None


def _by_group(entry: Entry, views: dict[str, list[PairView]]) -> list[Sentence]:
    terms, factor = _Terms(entry), entry.level(entry.ids[0])[0].label
    # The passage of a model that is fitted to the same groups says this.
    is_said = any(model.by == entry.spec.by for model in entry.context.spec.models.values())
    untested = [] if is_said else [Sentence("correlations.groups_not_compared")]
    if len(entry.spec.variables) > 2:
        ranges = []
        for key, own in views.items():
            estimates = [pair.estimate for pair in entry.pairs(key).values()]
            low, high = (own[estimates.index(end(estimates))].value for end in (min, max))
            ranges.append({"group": entry.group(key), "low": low, "high": high})
        listed = ranges if len(ranges) <= _MOST_GROUPS else []
        summary = Sentence("correlations.group_ranges", terms=terms, groups=listed, factor=factor)
        return [summary, *(_notable_in_groups(entry, views) if listed else ()), *untested]
    groups = [{"group": entry.group(key), "pair": own[0]} for key, own in views.items()]
    if len(groups) <= _MOST_GROUPS:
        alike = len({_verdict(own[0]) for own in views.values()}) == 1
        return [Sentence("correlations.groups", terms=terms, groups=groups, alike=alike), *untested]
    estimates = [pair.estimate for pair in entry.all_pairs]
    lowest, highest = (groups[estimates.index(end(estimates))] for end in (min, max))
    return [
        Sentence("correlations.group_range", terms=terms, lowest=lowest, highest=highest, factor=factor),
        *untested,
    ]


def _notable_in_groups(entry: Entry, views: dict[str, list[PairView]]) -> Iterator[Sentence]:
    """Each group's strongest correlation, and those that run both ways."""
    names = [entry.group(key) for key in views]
    strongest = [max(own, key=lambda pair: pair._size) for own in views.values()]
    if named := [{"group": g, "pair": p} for g, p in zip(names, strongest, strict=True) if p.significant]:
        yield Sentence("correlations.group_strongest", groups=named)
    crossing = [
        own
        for own in zip(*views.values(), strict=True)
        if {True, False} <= {_verdict(each) for each in own if each._size > _SLIGHT}
    ]
    for own in crossing if len(crossing) < _MOST_NAMED else ():
        groups = [{"group": g, "pair": p} for g, p in zip(names, own, strict=True)]
        yield Sentence("correlations.groups", terms=_Terms(entry), groups=groups, alike=False)


def _verdict(pair: PairView) -> bool | None:
    return pair.positive if pair.significant or pair.perfect else None


def _cautions(entry: Entry) -> list[Sentence | None]:
    notices = [(key, notice) for key in entry.ids for notice in entry.notices(key)]
    sizes = [
        (notice.value or 0, key)
        for key, notice in notices
        if notice.code == "small-sample" and not notice.variables
    ]
    sentences = [_caution(entry, key, notice) for key, notice in notices]
    if sizes and not entry.is_modelled:
        size, key = min(sizes)
        rows = entry.context.row.counted(int(size))
        counts = {pair.n for pair in entry.context.results.correlations[key].pairs.values()}
        several = len(entry.pairs(key)) > 1
        sentences.append(
            Sentence(
                "correlations.small",
                rows=rows,
                group=bool(entry.spec.by),
                several=several,
                uneven=len(counts) > 1,
            )
        )
    sparse = [notice for _, notice in notices if notice.code == "small-sample" and notice.variables]
    if sparse:
        names = entry.labels(sparse[0].variables) if len(entry.all_pairs) > 1 else []
        sentences.append(Sentence("correlations.sparse", count=Count(len(sparse)), names=names))
    return sentences


def _caution(entry: Entry, key: str, notice: Notice) -> Sentence | None:
    context, several = entry.context, len(entry.all_pairs) > 1
    if notice.code == "nonnormality" and not any(map(is_jackknifed, entry.pairs(key).values())):
        return Sentence("correlations.skewed", names=entry.labels(notice.variables), several=several)
    if notice.code == "influential":
        names = entry.labels(notice.variables) if len(entry.spec.variables) > 2 else []
        group = entry.group(key) if entry.spec.by else None
        return Sentence(
            "correlations.influential",
            rows=context.row.counted(len(notice.cases)),
            names=names,
            group=group,
            without=None if notice.value is None else context.notation.bounded(notice.value),
        )
    if notice.code == "few-clusters" and entry.units:
        return Sentence("correlations.few_clusters", units=entry.units.counted(int(notice.value or 0)))
    if notice.code == "repeated-ids" and not context.is_explained(notice):
        return Sentence(
            "correlations.dependent",
            units=entry.units and entry.units.plural,
            rows=context.row.plural,
            unit=context.unit_of_column(notice.variables[0]),
        )
    if notice.code == "serial-correlation":
        return Sentence("correlations.serial")
    return None


def methods(context: Context) -> list[Sentence]:
    """A sentence that is not true of every correlation names those that it is true of."""
    entries = [Entry(context, name) for name in context.spec.correlations]

    def having(method: str) -> list[Entry]:
        return [
            each for each in entries if any(pair.ci and pair.ci.method == method for pair in each.all_pairs)
        ]

    def subject(own: list[Entry]) -> Sentence:
        named = [_Terms(each) for each in own] if len(own) < len(entries) else []
        return Sentence(
            "correlations.subject", named=named, several=sum(len(each.all_pairs) for each in own) > 1
        )

    sentences = []
    for count in dict.fromkeys(each.spec.bootstrap for each in having("bca") if each.spec.bootstrap):
        own = [each for each in having("bca") if each.spec.bootstrap == count]
        sentences.append(Sentence("correlations.bootstrap", subject=subject(own), resamples=Count(count)))
    clustered = [each for each in entries if each.spec.cluster and any(map(is_jackknifed, each.all_pairs))]
    for unit in dict.fromkeys(each.units for each in clustered if each.units):
        own = [each for each in clustered if each.units == unit]
        sentences.append(Sentence("correlations.cluster", subject=subject(own), unit=unit.singular))
    if own := [each for each in entries if not each.spec.cluster and any(map(is_jackknifed, each.all_pairs))]:
        notices = (notice for each in own for key in each.ids for notice in each.notices(key))
        skewed = dict.fromkeys(
            name for notice in notices if notice.code == "nonnormality" for name in notice.variables
        )
        partly = any(each in own for each in having("fisher"))
        labels = own[0].labels(list(skewed))
        sentences.append(
            Sentence("correlations.jackknife", subject=subject(own), skewed=labels, partly=partly)
        )
    if having("delta"):
        sentences.append(Sentence("correlations.phi"))
    if plain := [
        pair for each in entries for pair in each.all_pairs if pair.ci and pair.ci.method == "fisher"
    ]:
        sentences.append(
            Sentence(
                "correlations.fisher",
                ranks=any(each.spec.method in ("spearman", "kendall") for each in having("fisher")),
                others=bool(sentences),
                several=len(plain) > 1,
            )
        )
    for unit in dict.fromkeys(each.units for each in entries if each.spec.within and each.units):
        sentences.append(Sentence("correlations.within", unit=unit.singular, units=unit.plural))
    return sentences
