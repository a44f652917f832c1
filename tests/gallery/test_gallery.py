"""The main text of each study is as stored. README.md says how to store a new one."""

import os
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pytest
from printed import written

from reportgen.document.nodes import Figure, Heading, Paragraph
from reportgen.pipeline import Renderer, run_spec
from reportgen.support.version import VERSION

SPECS = sorted(Path(__file__).parent.glob("*.yaml"))


def main_text(spec):
    """Up to the references. A figure is not drawn, and leaves its title."""
    document = Renderer(run_spec(spec)).draft().document
    main = takewhile(lambda block: not (isinstance(block, Heading) and block.new_page), document.blocks)
    blocks = (Paragraph((f"Figure {b.number}. ", *b.title)) if isinstance(b, Figure) else b for b in main)
    return written(replace(document, blocks=tuple(blocks)), "md").decode().replace(VERSION, "X")


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.stem)
def test_the_main_text_is_as_stored(spec):
    stored, text = spec.with_suffix(".md"), main_text(spec)
    if os.environ.get("UPDATE_GALLERY"):
        stored.write_text(text, encoding="utf-8", newline="\n")
    assert text == stored.read_text(encoding="utf-8")
