"""One writer a format. Each sees only the document, and escapes its text once."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reportgen.document.nodes import Document
    from reportgen.document.templating import Templates


@dataclass(frozen=True)
class Writer:
    module: str
    picture: str  # the suffix that it needs in Picture.files

    def load(self) -> "Callable[[Document, Templates], dict[str, bytes]]":
        """Imports the writer and its libraries. Raises SetupError if the machine lacks one."""
        return import_module(f"{__name__}.{self.module}").write  # type: ignore[no-any-return]

    def write(self, document: "Document", templates: "Templates") -> dict[str, bytes]:
        """The contents of each file, by its name."""
        return self.load()(document, templates)


WRITERS = {
    "html": Writer("html", "svg"),
    "pdf": Writer("pdf", "svg"),
    "docx": Writer("word", "png"),
    "tex": Writer("latex", "pdf"),
    "md": Writer("markdown", "png"),
}
