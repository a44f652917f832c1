"""The Jinja environment for Markdown text. Every printed value becomes a token, and only views are visible."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import jinja2
from jinja2.runtime import Context, LoopContext
from jinja2.utils import Namespace
from markupsafe import Markup as Trusted

from reportgen.apa import model_names, numbers, wording
from reportgen.apa.exhibits import Exhibit, mention
from reportgen.apa.sentences import CURRENT_WORDS
from reportgen.apa.views import CURRENT_MARKUP, Phrase, View
from reportgen.document.inlines import series
from reportgen.document.nodes import Inlines, Paragraph, Span, plain_text
from reportgen.document.templating import Sandbox, TemplateMistake, Templates
from reportgen.errors import Place, choices, refusal

# A line that holds only a tag leaves no blank line. The line break moves into a comment, so line numbers hold.
_LONE_TAG = re.compile(
    r"^[ \t]*((?:\{%(?![- ]*raw)(?:(?!%\}).)*?|\{#(?:(?!#\}).)*?)(-?)[%#]\})[ \t]*\r?\n", re.M | re.S
)


class Section(View):
    """Prints as paragraphs of its own, such as a shipped section or the user's override of it."""

    def __init__(self, as_markdown: Callable[[], str]) -> None:
        self._as_markdown = as_markdown


class Prose(Sandbox):
    def __init__(self, templates: Templates, names: dict[str, object]) -> None:
        class Unknown(jinja2.StrictUndefined):
            @property
            def _undefined_message(self) -> str:
                if self._undefined_hint or self._undefined_obj is not jinja2.utils.missing:
                    return super()._undefined_message
                name = str(self._undefined_name)
                return f"There is no '{name}'. {choices(name, [*names, 'ref'], 'names', 60)}"

        super().__init__(
            templates,
            autoescape=True,
            finalize=_printed,
            undefined=Unknown,
            trim_blocks=False,
            lstrip_blocks=False,
        )
        self.globals.update(names, ref=_reference)
        self.filters.update(
            capitalize=partial(_recased, wording.sentence_case),
            title=partial(_recased, wording.title_case),
            lower=lambda value: plain_text(_content(value)).lower(),
            upper=lambda value: plain_text(_content(value)).upper(),
            series=lambda values, conjunction="and": Phrase(series(map(_content, values), conjunction)),
            clauses=lambda values, conjunction="and": Phrase(
                wording.clauses(map(_content, values), conjunction)
            ),
            sub=lambda value: Phrase((Span("sub", _content(value)),)),
            sup=lambda value: Phrase((Span("sup", _content(value)),)),
            model_names=lambda views: Phrase(
                model_names.together([plain_text(v.name._content()) for v in views])
            ),
            # Jinja's own give 0 for what is not a number.
            int=int,
            float=float,
            words=lambda count: numbers.count_in_words(int(count)),
        )

    def written(self, template: str) -> str:
        """As Markdown, with its sentences in this environment's words."""
        token = CURRENT_WORDS.set(self._words)
        try:
            return self.render(template, {})
        finally:
            CURRENT_WORDS.reset(token)

    def _words(self, macro: str, parts: Mapping[str, object]) -> Inlines:
        """What a macro of templates/sentences says with these parts."""
        file, _, name = macro.partition(".")
        template = self.get_template(f"sentences/{file}.md.jinja")
        if not hasattr(template.module, name):
            raise refusal(
                f"The template has no macro '{name}'.",
                "Start again from a copy of the shipped template of this name.",
                Place(str(template.filename)),
            )
        markup = CURRENT_MARKUP.get()
        blocks = markup.parse(markup.tightened(getattr(template.module, name)(**parts)))
        return blocks[0].content if blocks and isinstance(blocks[0], Paragraph) else ()

    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        return _LONE_TAG.sub("\\1{#\n\\2#}", source)

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self._look_up(obj, attribute) if isinstance(obj, View) else super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return self._look_up(obj, str(argument)) if isinstance(obj, View) else super().getitem(obj, argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        own = isinstance(obj, LoopContext | Namespace | jinja2.environment.TemplateModule | dict)
        return own and super().is_safe_attribute(obj, attr, value)

    def _look_up(self, view: View, name: str) -> Any:
        if view._has(name):
            return view._get(name)
        return self.undefined(hint=f"There is no '{name}' here. {choices(name, view._names(), 'names', 60)}")


def _content(value: object) -> Inlines:
    if value is None:
        raise TemplateMistake(
            "This value does not exist for this analysis.", "Remove it, or guard it with {% if ... %}."
        )
    if isinstance(value, Exhibit | Section):
        raise TemplateMistake(
            "A table, figure or section cannot be part of a phrase.", "Use ref(...) to mention it."
        )
    if isinstance(value, View):
        return value._content()
    if isinstance(value, jinja2.Undefined | str | int | float):
        text = Trusted.unescape(value) if isinstance(value, Trusted) else str(value)
        return CURRENT_MARKUP.get().expand(re.sub(r"\s+", " ", text))
    raise TemplateMistake(
        "This is a list or a function, which cannot be printed.",
        "Pick an entry with [0], or use the 'series' filter.",
    )


@jinja2.pass_context  # so that Jinja does not print constants when it compiles, outside any one text
def _printed(context: Context, value: object) -> Trusted:
    if isinstance(value, Section):
        return Trusted(f"\n\n{value._as_markdown()}\n\n")
    if isinstance(value, Exhibit):
        return Trusted(value)
    if isinstance(value, Trusted):
        # A macro's output is Markdown already. Its own line breaks must not end the caller's paragraph.
        return (value.strip() if value.endswith("\n") else value) or Trusted(Phrase())
    return Trusted(Phrase(_content(value)))


def _recased(change: Callable[[Inlines], Inlines], value: object) -> object:
    if not isinstance(value, Trusted):
        return Phrase(change(_content(value)))
    markup = CURRENT_MARKUP.get()
    first, rest = re.match(r"(?s)(\S*)(.*)", value.strip()).groups()  # type: ignore[union-attr]
    return Trusted(markup.inline_token(change(markup.expand(first))) + rest)


def _reference(*exhibits: object) -> Phrase:
    """Table 1, Figures 2 and 3, or a mixture. Lists are unpacked."""
    flat = [each for entry in exhibits for each in (entry if isinstance(entry, list) else [entry])]
    for entry in flat:
        if not isinstance(entry, Exhibit):
            _content(entry)
            raise TemplateMistake(
                "ref() takes a table or a figure.", "Write it like ref(models.linear.table)."
            )
    return Phrase(mention(entry for entry in flat if isinstance(entry, Exhibit)))
