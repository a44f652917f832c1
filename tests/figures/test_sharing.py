"""Pictures drawn by two processes."""

from studies import ROOT

from reportgen import pipeline
from reportgen.output import background


def test_two_processes_draw_the_same_files_as_one(monkeypatch):
    monkeypatch.setattr(pipeline, "_WORTH_SHARING", 1)
    analysis = pipeline.run_spec(ROOT / "examples/memory/memory.yaml")
    with background.workers(1) as helper:
        shared = pipeline.Renderer(analysis, helper).render(["html"])
    assert shared == pipeline.Renderer(analysis).render(["html"])
