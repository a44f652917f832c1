"""Pictures drawn by two processes."""

from studies import ROOT

from reportgen import pipeline
from reportgen.output import background


def test_two_processes_draw_the_same_files_as_one():
    analysis = pipeline.run_spec(ROOT / "examples/memory/memory.yaml")
    counts = []
    with background.drawing_helpers(["html"]) as helpers:
        shared = pipeline.Renderer(analysis, helpers, lambda *count: counts.append(count)).render(["html"])
    figures = sum(name.endswith(".svg") for name in shared.files)
    assert counts == [(done, figures) for done in range(1, figures + 1)]
    assert shared == pipeline.Renderer(analysis).render(["html"])
