"""Puts a scene's marks on a matplotlib renderer.

Figures and axes are bypassed: building and drawing their artists costs ten times as much as the marks.
"""

# mypy: allow-untyped-calls

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from reportgen.figures.fonts import runs
from reportgen.figures.scene import BLACK, Box, Cloud, Colour, Fill, Line, Mark, Markers, Stroke

BASELINE = 0.79  # below the top of a line, in ems
EQUAL_INK = {"s": 0.88, "D": 0.85, "^": 1.1, "v": 1.1, "P": 1.15, "X": 1.15, "*": 1.45}


@dataclass(frozen=True)
class Painter:
    renderer: RendererBase
    view: Box  # the part of the scene that the renderer shows
    scale: float  # printed points to a point of the scene
    cloud_dpi: int | None = None  # None paints clouds marker by marker

    def paint(self, marks: tuple[Mark, ...]) -> None:
        units = self._units
        page = Affine2D().translate(-self.view.left, -self.view.bottom).scale(units, -units)
        for mark in marks:
            match mark:
                case Line():
                    self._text(mark, page)
                case Cloud() if self.cloud_dpi:
                    self._image(mark, page, self.cloud_dpi)
                case Cloud():
                    self.paint(mark.markers)
                case Markers() if len(mark.points):
                    self._markers(mark, page)
                case Stroke() if np.isfinite(mark.points).all(axis=1).any():
                    pen = self._pen(mark.colour, mark.width, page, mark.clip)
                    pen.set_dashes(0, [dash * self.scale for dash in mark.dashes] or None)
                    self.renderer.draw_path(pen, Path(mark.points), page)
                case Fill() if len(mark.points):
                    pen = self._pen(mark.colour, 0, page, mark.clip, mark.opacity)
                    self.renderer.draw_path(pen, Path(mark.points), page, (*mark.colour, mark.opacity))

    @property
    def _units(self) -> float:
        return float(self.renderer.points_to_pixels(self.scale))  # type: ignore[arg-type]

    def _pen(
        self, colour: Colour, width: float, page: Affine2D, clip: Box | None = None, opacity: float = 1
    ) -> GraphicsContextBase:
        pen = self.renderer.new_gc()
        pen.set_foreground((*colour, opacity), isRGBA=True)
        pen.set_alpha(opacity)
        pen.set_linewidth(width * self.scale)
        pen.set_snap(False)
        if clip:
            pen.set_clip_rectangle(Bbox(page.transform([(clip.left, clip.bottom), (clip.right, clip.top)])))
        return pen

    def _markers(self, mark: Markers, page: Affine2D) -> None:
        pen = self._pen(mark.colour, mark.size / 6 if mark.hollow else 0, page, opacity=mark.opacity)
        size = Affine2D().scale(mark.size * self._units)
        inside: Colour = (1, 1, 1) if mark.hollow else mark.colour
        face = (*inside, mark.opacity)
        self.renderer.draw_markers(pen, _outline(mark.shape), size, Path(mark.points), page, face)

    def _text(self, line: Line, page: Affine2D) -> None:
        box, drop = line.box, BASELINE * line.size
        x, y = (box.left + drop, box.bottom) if line.turned else (box.left, box.top + drop)
        for text, file, ems in runs(line.text, line.bold):
            across, up = page.transform((x, y))
            if self.renderer.flipy():
                up = self.renderer.get_canvas_width_height()[1] - up
            font = FontProperties(fname=file, size=line.size * self.scale)
            self.renderer.draw_text(self._pen(BLACK, 0, page), across, up, text, font, 90 * line.turned)
            x, y = (x, y - ems * line.size) if line.turned else (x + ems * line.size, y)

    def _image(self, cloud: Cloud, page: Affine2D, dpi: int) -> None:
        box, pixels = cloud.box, self.scale * dpi / 72
        canvas = RendererAgg(
            math.ceil((box.right - box.left) * pixels), math.ceil((box.bottom - box.top) * pixels), dpi
        )
        Painter(canvas, box, self.scale).paint(cloud.markers)
        image = np.array(canvas.buffer_rgba())[::-1]
        # Sixteen levels look the same and make a file a third of the size.
        if len(colours := {markers.colour for markers in cloud.markers}) == 1:
            image[..., :3] = np.multiply(colours.pop(), 255)
        image >>= 4
        image *= 17
        x, y = page.transform((box.left, box.bottom))
        self.renderer.draw_image(self._pen(BLACK, 0, page), x, y, image)


@cache
def _outline(shape: str) -> Path:
    marker = MarkerStyle(shape, fillstyle="full")
    return marker.get_path().transformed(marker.get_transform() + Affine2D().scale(EQUAL_INK.get(shape, 1)))
