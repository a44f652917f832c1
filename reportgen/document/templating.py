"""Finds and runs Jinja templates. They may come from a pull request, so all run in a sandbox."""

import os
import traceback
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from reportgen import limits
from reportgen.errors import Place, ReportgenError, choices, refusal
from reportgen.support import shipped
from reportgen.support.text_files import read_text

SUFFIXES = (".jinja", ".md", ".css")


class Templates(jinja2.BaseLoader):
    """The user's template folders, searched in order before the shipped one."""

    def __init__(self, *folders: Path, text: Path | None = None) -> None:
        """The author's text may include its neighbours, but they override nothing."""
        self.folders = (*folders, shipped.TEMPLATES, *([text.parent] if text else []))
        self._text = text

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        for folder in self.folders[-1:] if self._text and template == self._text.name else self.folders:
            path = folder / template
            # Some installers put links in place of the shipped files.
            locate = os.path.abspath if folder == shipped.TEMPLATES else os.path.realpath
            resolved = Path(locate(path))
            if not resolved.is_relative_to(locate(folder)) or resolved.suffix not in SUFFIXES:
                raise SecurityError(
                    f"'{template}' is not a {', '.join(SUFFIXES)} file inside the template folders"
                )
            if path.is_file():
                return read_text(path, limits.SPEC_BYTES), str(path), lambda: True
        raise jinja2.TemplateNotFound(template)

    def render(self, name: str, values: Mapping[str, Any], **options: Any) -> str:
        """Renders one template. Options go to the Jinja environment."""
        with self.errors_placed():
            return Sandbox(self, **options).render(name, values)

    @contextmanager
    def errors_placed(self) -> Iterator[None]:
        """Turns whatever a user's template raises into an input error with its line."""
        try:
            yield
        except jinja2.TemplateSyntaxError as error:
            place = Place(error.filename or "template", error.lineno)
            remedy = "Check the {{ ... }} and {% ... %} tags on this line."
            raise refusal(f"The template cannot be parsed: {error.message}", remedy, place) from None
        except Exception as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(SUFFIXES)]
            own = [frame for frame in frames if not Path(frame.filename).is_relative_to(shipped.TEMPLATES)]
            if own and (isinstance(error, TemplateMistake) or not isinstance(error, ReportgenError)):
                raise refusal(*self._explain(error), Place(own[-1].filename, own[-1].lineno)) from None
            # A shipped template can trip over an override: one that lacks a macro, or is a link to elsewhere.
            if self.folders[0] != shipped.TEMPLATES and isinstance(error, jinja2.TemplateError):
                raise refusal(*self._explain(error), Place(str(self.folders[0]))) from None
            if self._text and isinstance(error, SecurityError):
                raise refusal(*self._explain(error), Place(str(self._text))) from None
            raise

    def _explain(self, error: Exception) -> tuple[str, str]:
        if isinstance(error, TemplateMistake):
            return error.args[0], error.args[1]
        if isinstance(error, jinja2.TemplateNotFound):
            names = sorted(
                path.relative_to(shipped.TEMPLATES).as_posix() for path in shipped.TEMPLATES.rglob("*.jinja")
            )
            return f"There is no template '{error.name}'.", choices(
                str(error.name), names, "shipped templates"
            )
        if isinstance(error, jinja2.UndefinedError):
            return f"{str(error).removesuffix('.')}.", "docs/views.md explains each name."
        if isinstance(error, SecurityError):
            return f"Templates may not do this: {error}.", "Use only the names in docs/views.md."
        return f"The template failed: {error}.", "Check this line against docs/views.md."


class TemplateMistake(ReportgenError):
    """Raised with a cause and a remedy by code that a template calls; the template's line is added."""


class Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, with bounds that stop a runaway loop or repetition."""

    intercepted_binops = frozenset(["*", "**"])

    def __init__(self, templates: Templates, **options: Any) -> None:
        defaults = {"undefined": jinja2.StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
        super().__init__(loader=templates, bytecode_cache=_Compiled(), optimized=False, **defaults | options)
        self._steps = 0
        del self.globals["lipsum"], self.filters["random"], self.filters["center"]

    def render(self, name: str, values: Mapping[str, Any]) -> str:
        pieces, size = [], 0
        room = limits.TEMPLATE_CHARACTERS + sum(
            len(value) for value in values.values() if isinstance(value, str)
        )
        stream = self.get_template(name).generate(values)
        for piece in stream:
            pieces.append(piece)
            size += len(piece)
            if size > room:
                stream.throw(SecurityError(f"write more than {limits.TEMPLATE_CHARACTERS:,} characters"))  # type: ignore[attr-defined]
        return "".join(pieces)

    def call(self, context: Context, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = super().call(context, callee, *args, **kwargs)
        self._steps += len(result) if isinstance(result, range) else 1
        if self._steps > limits.TEMPLATE_STEPS:
            raise SecurityError(f"take more than {limits.TEMPLATE_STEPS:,} steps")
        return result

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, Sized) or isinstance(right, Sized):
            sequence, times = (left, right) if isinstance(left, Sized) else (right, left)
            too_large = len(sequence) * times > limits.TEMPLATE_CHARACTERS
        else:
            too_large = max(abs(left), abs(right)) > 1e100 or (operator == "**" and abs(right) > 100)
        if too_large:
            raise SecurityError("build a value this large")
        return super().call_binop(context, operator, left, right)


class _Compiled(jinja2.BytecodeCache):
    """Keeps compiled templates for the life of the process, which `watch` and batches gain from."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        bucket.code = _slot(bucket.key, bucket.checksum).get("code")

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        if bucket.code:
            _slot(bucket.key, bucket.checksum)["code"] = bucket.code


@lru_cache(maxsize=256)
def _slot(name: str, checksum: str) -> dict[str, CodeType]:
    return {}
