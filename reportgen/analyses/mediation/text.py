"""What is said about a mediation."""

from itertools import pairwise

from reportgen.analyses.context import Context
from reportgen.analyses.mediation.effect_view import EffectView
from reportgen.analyses.mediation.entry import TOTAL, Entry, excludes_zero
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.views import Count
from reportgen.apa.wording import is_plural
from reportgen.document.inlines import fill

_MOST_NARRATED = 2  # mediators, whose paths the text gives as well as the table
_MOST_LISTED = 3  # indirect effects whose intervals include zero


def passage(entry: Entry, exhibits: list[Exhibit]) -> Passage:
    spec, result = entry.spec, entry.result
    question = Sentence(
        "mediations.question",
        kind=entry.kind,
        x=entry.directed(spec.x),
        was=_was(entry.label(spec.x)),
        y=entry.label(spec.y),
        mediators=[entry.label(name) for name in spec.mediators],
        serial=spec.serial,
        covariates=[entry.label(name) for name in spec.covariates],
        moderator=entry.directed(spec.moderator) if spec.moderator else None,
    )
    direct = entry.paths[spec.x, spec.y]
    notices = [notice for notice in entry.context.results.notices if notice.mediation == entry.name]
    last = entry.name == list(entry.context.spec.mediations)[-1]
    return Passage(
        [
            question.pointing_to(exhibits),
            *(_paths(entry) if len(spec.mediators) <= _MOST_NARRATED else []),
            *(_moderation(entry) if spec.moderator else _indirect(entry)),
            Sentence(
                "mediations.direct",
                direct=EffectView(entry, direct.estimate, direct.symbol),
                total=EffectView(entry, result.total, TOTAL) if result.total else None,
            ),
            *(
                Sentence(
                    f"mediations.{each.code.replace('-', '_')}", rows=entry.context.row.counted(result.n)
                )
                for each in notices
            ),
            Sentence("mediations.assumptions") if last else None,
        ]
    )


def _was(label: str) -> str:
    return "were" if is_plural(label) else "was"


def _paths(entry: Entry) -> list[Sentence]:
    spec = entry.spec

    def link(start: str, end: str) -> dict[str, object]:
        path = entry.paths[start, end]
        return {
            "start": entry.label(start),
            "was": _was(entry.label(start)),
            "end": entry.label(end),
            "path": EffectView(entry, path.estimate, path.symbol),
        }

    averaged = entry.label(spec.moderator) if spec.moderator else None
    sentences = [
        Sentence("mediations.paths", a=link(spec.x, name), b=link(name, spec.y), averaged=averaged)
        for name in spec.mediators
    ]
    if spec.serial:
        sentences += [Sentence("mediations.link", link=link(*ends)) for ends in pairwise(spec.mediators)]
    return sentences


def _indirect(entry: Entry) -> list[Sentence]:
    result = entry.result
    effects = [
        {"chain": entry.chain(key), "effect": EffectView(entry, own)} for key, own in result.indirect.items()
    ]
    if len(effects) == 1:
        return [Sentence("mediations.only_indirect", effect=effects[0]["effect"])]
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
        Sentence("mediations.total_indirect", effect=EffectView(entry, result.total_indirect)),
    ]


def _moderation(entry: Entry) -> list[Sentence]:
    spec, result, sentences = entry.spec, entry.result, []
    moderator = entry.label(spec.moderator or "")
    for name, index in result.index.items():
        through = entry.label(name) if len(spec.mediators) > 1 else None
        if through is None:
            start, end = (spec.x, name) if spec.moderated_path == "a" else (name, spec.y)
            product = EffectView(entry, result.interaction[name], fill(f"*{spec.moderated_path}*~int~"))
            sentences.append(
                Sentence(
                    "mediations.interaction",
                    start=entry.label(start),
                    end=entry.label(end),
                    moderator=moderator,
                    product=product,
                )
            )
        sentences.append(
            Sentence("mediations.index", index=EffectView(entry, index), through=through, moderator=moderator)
        )
        if excludes_zero(index):
            ends = [
                {"at": entry.setting(key), "effect": EffectView(entry, own)}
                for key, own in result.conditional[name].items()
            ]
            sentences.append(Sentence("mediations.conditional", low=ends[0], high=ends[-1]))
        else:
            average = EffectView(entry, result.indirect[name])
            sentences.append(Sentence("mediations.average", effect=average))
    return sentences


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
            moderated=any(entry.spec.moderator for entry in entries),
        )
    ]
    if robust:
        sentences.append(Sentence("mediations.robust", everywhere=len(robust) == len(entries)))
    return sentences
