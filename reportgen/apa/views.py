"""The kinds of value that templates handle. Anything with a leading underscore is out of their reach."""

from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import Generic, NoReturn, TypeVar

from reportgen.apa import numbers
from reportgen.document.inlines import Content, run
from reportgen.document.markup import Markup
from reportgen.document.nodes import Inlines, plain_text
from reportgen.document.templating import TemplateMistake

T = TypeVar("T")

CURRENT_MARKUP: ContextVar[Markup] = ContextVar("markup")


class View:
    def _names(self) -> list[str]:
        return [name for name in dir(self) if not name.startswith("_")]

    def _has(self, name: str) -> bool:
        return name in self._names()

    def _get(self, name: str) -> object:
        return getattr(self, name)

    def _as_number(self, *others: object) -> NoReturn:
        raise TemplateMistake(
            "This is finished text, not a number.",
            "Branch on 'significant' or 'positive', or on a count after '|int'. 'report.style' sets the digits.",
        )

    __lt__ = __le__ = __gt__ = __ge__ = __float__ = __round__ = __abs__ = _as_number

    def __int__(self) -> int:
        self._as_number()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return plain_text(self._content()) == other
        return int(self) == other if isinstance(other, int | float) else self is other

    __hash__ = object.__hash__

    def _content(self) -> Inlines:
        raise TemplateMistake(
            "This has parts and cannot be printed whole.", f"Choose one: {', '.join(self._names())}."
        )

    def __str__(self) -> str:
        return CURRENT_MARKUP.get().inline_token(self._content())


class Phrase(View):
    """Finished text. An empty phrase is false."""

    def __init__(self, *parts: Content) -> None:
        self._inlines = run(*parts)

    def _content(self) -> Inlines:
        return self._inlines

    def __bool__(self) -> bool:
        return bool(self._inlines)


def phrase(content: Content | None) -> Phrase | None:
    """None for what does not exist, so that printing it is an error and not a gap in a sentence."""
    return Phrase(content) if content else None


class Count(View):
    """Prints as a number, and is false when it is zero."""

    def __init__(self, count: int, total: int | None = None) -> None:
        self._count = count
        self.several = count != 1
        self.share = Phrase(numbers.share(count / total)) if total else None

    def _content(self) -> Inlines:
        return (f"{self._count:,}",)

    def __bool__(self) -> bool:
        return self._count > 0

    def __int__(self) -> int:
        return self._count


class Named(View, Generic[T]):
    """Views by id. It has no methods that an id such as `items` could collide with."""

    def __init__(self, entries: Mapping[str, T]) -> None:
        self._entries = entries

    def _names(self) -> list[str]:
        return list(self._entries)

    def _get(self, name: str) -> T:
        return self._entries[name]

    def __iter__(self) -> Iterator[T]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._entries
