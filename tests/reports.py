"""Builds reports, and reads their text without any writer."""

from functools import cache

from studies import ROOT

import reportgen
from reportgen.document.nodes import Heading, Paragraph, plain_text
from reportgen.pipeline import Renderer, run_spec

EXAMPLES = sorted(path.stem for path in ROOT.glob("examples/*/*.yaml"))


@cache
def example(name):
    return Renderer(run_spec(ROOT / "examples" / name / f"{name}.yaml"))


def views_of(name):
    """The top-level names that an example's templates see."""
    return example(name)._composer._text.views


def drafted(spec, frame=None):
    return reportgen.build(spec, frame)._renderer.draft().document


def prose(document):
    return "\n".join(plain_text(b.content) for b in document.blocks if isinstance(b, Heading | Paragraph))


def exhibits(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]
