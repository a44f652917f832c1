"""The text of a paper of several studies, each under its heading and with its part of one appendix."""

from dataclasses import replace
from functools import partial

from reportgen.analyses.paper import PaperAnalysis
from reportgen.analyses.report.study_text import StudyText, blocks_of
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.prose import Section
from reportgen.apa.views import CURRENT_MARKUP, Named, Phrase
from reportgen.document.nodes import Block, Heading
from reportgen.document.numbering import APPENDIX
from reportgen.references.citing import REFERENCE_LIST
from reportgen.spec.own_text import own_text
from reportgen.spec.style import Style

_RUN_IN = 4  # the appendix's tables follow all its paragraphs, so a study has no section there
_DEEPEST = 5


class PaperText:
    def __init__(self, analysis: PaperAnalysis, style: Style) -> None:
        self._paper = analysis.study
        self._studies = {
            name: StudyText(each, style, self._paper, name) for name, each in analysis.studies.items()
        }
        self._blocks: dict[str, list[Block]] = {}

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return {anchor: each for study in self._studies.values() for anchor, each in study.exhibits.items()}

    def blocks(self) -> list[Block]:
        self._blocks = {}
        studies = {
            heading: Named(
                study.views
                | {
                    "heading": Phrase(heading),
                    "text": Section(partial(self._as_markdown, heading, in_appendix=False)),
                    "appendix": Section(partial(self._as_markdown, heading, in_appendix=True)),
                }
            )
            for heading, study in self._studies.items()
        }
        return blocks_of(*own_text(self._paper), {"studies": Named(studies)})

    def _as_markdown(self, heading: str, in_appendix: bool) -> str:
        main, appendix = self._parts(heading)
        if in_appendix and appendix:
            appendix.insert(0, Heading(_RUN_IN, (heading,)))
        return "\n".join(map(CURRENT_MARKUP.get().block_token, appendix if in_appendix else main))

    def _parts(self, heading: str) -> tuple[list[Block], list[Block]]:
        """A study's own main text and appendix."""
        study = self._studies[heading]
        if heading not in self._blocks:
            self._blocks[heading] = [block for block in study.blocks() if block != REFERENCE_LIST]
        blocks = self._blocks[heading]
        split = blocks.index(APPENDIX) if APPENDIX in blocks else len(blocks)
        return _beneath(blocks[:split], 1), _beneath(blocks[split + 1 :], _RUN_IN)


def _beneath(blocks: list[Block], level: int) -> list[Block]:
    """To stand under a heading of this level, which takes the place of a lone opening one such as Results."""
    tops = [block for block in blocks if isinstance(block, Heading) and block.level == 1]
    if len(tops) == 1 and blocks[0] is tops[0]:
        blocks = blocks[1:]
    highest = min((block.level for block in blocks if isinstance(block, Heading)), default=level + 1)
    shift = max(level + 1 - highest, 0)
    return [
        replace(block, level=min(block.level + shift, _DEEPEST)) if isinstance(block, Heading) else block
        for block in blocks
    ]
