"""A figure's SVG as a PDF form, for the few elements that matplotlib writes.

WeasyPrint parses an outline again for every letter and marker, which takes most of a report's time.
Here each outline is converted once.
"""

import io
import math
import re
from base64 import b64decode
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import pydyf  # type: ignore[import-untyped]
from PIL import Image

_HREF = "{http://www.w3.org/1999/xlink}href"
_UNDRAWN = ("defs", "metadata", "title")
_INITIAL_STYLE = "fill: #000000; stroke: none; stroke-width: 1; stroke-linejoin: round; stroke-linecap: butt"
_JOINS, _CAPS = ("miter", "round", "bevel"), ("butt", "round", "square")


class Drawing:
    """Raises ValueError, LookupError or SyntaxError for an SVG that it cannot draw in full."""

    def __init__(self, svg: bytes) -> None:
        root = fromstring(svg)
        self._named = {element.get("id"): element for element in root.iter()}
        self._images: list[Image.Image] = []
        self._opacities: dict[tuple[float, float], str] = {}
        self._operators: list[str] = []
        _, _, self._width, self._height = _numbers(root.attrib["viewBox"])
        self._draw(root, _INITIAL_STYLE)

    def replace(self, placeholder: Any, pdf: Any) -> None:
        """Turns an image of the PDF into this drawing, which fills the same unit square."""
        images = {f"i{index}": _add_image(image, pdf) for index, image in enumerate(self._images)}
        states = {
            name: pydyf.Dictionary({"ca": fill, "CA": line}) for (fill, line), name in self._opacities.items()
        }
        resources = {"XObject": pydyf.Dictionary(images), "ExtGState": pydyf.Dictionary(states)}
        placeholder.stream, placeholder.compress = ["\n".join(self._operators)], True
        placeholder.extra = {
            "Type": "/XObject",
            "Subtype": "/Form",
            "BBox": pydyf.Array([0, 0, self._width, self._height]),
            "Matrix": f"[{1 / self._width:.9f} 0 0 {-1 / self._height:.9f} 0 1]",
            "Resources": pydyf.Dictionary(resources),
        }

    def _draw(self, element: Element, style: str) -> None:
        tag, emit = element.tag.rpartition("}")[2], self._operators.append
        if tag in _UNDRAWN:
            return
        style += ";" + element.get("style", "")
        emit("q " + _transforms(element.get("transform", "")))
        if clip := element.get("clip-path"):
            (box,) = self._named[clip.removeprefix("url(#").removesuffix(")")]
            emit("{x} {y} {width} {height} re W n".format_map(box.attrib))
        x, y = element.get("x", "0"), element.get("y", "0")
        match tag:
            case "svg" | "g":
                for child in element:
                    self._draw(child, style)
            case "use":
                emit(f"1 0 0 1 {x} {y} cm")
                self._draw(self._named[element.attrib[_HREF].removeprefix("#")], style)
            case "path":
                pen, opacity, painting = _paint(style)
                state = self._opacities.setdefault(opacity, f"s{len(self._opacities)}")
                if outline := _outline(element.get("d", "")):
                    emit(f"/{state} gs {pen} {outline} {painting}")
            case "image":
                _, data = element.attrib[_HREF].split("data:image/png;base64,")
                width, height = float(element.attrib["width"]), float(element.attrib["height"])
                emit(f"{width:f} 0 0 {-height:f} {x} {float(y) + height:f} cm /i{len(self._images)} Do")
                self._images.append(Image.open(io.BytesIO(b64decode(data))).convert("RGBA"))
            case _:
                raise ValueError(f"unknown element '{tag}'")
        emit("Q")


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.replace(",", " ").split()]


def _operator(name: str, *numbers: float) -> str:
    return " ".join([*(f"{number:f}".rstrip("0").rstrip(".") for number in numbers), name])


@lru_cache(maxsize=1024)
def _transforms(text: str) -> str:
    operators = []
    for name, arguments in re.findall(r"(\w+)\((.*?)\)", text):
        match name, _numbers(arguments):
            case "translate", [x, *y]:
                matrix = [1, 0, 0, 1, x, y[0] if y else 0]
            case "scale", [x, *y]:
                matrix = [x, 0, 0, y[0] if y else x, 0, 0]
            case "rotate", [degrees]:
                cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                matrix = [cosine, sine, -sine, cosine, 0, 0]
            case _:
                raise ValueError(f"unknown transform '{name}({arguments})'")
        operators.append(_operator("cm", *matrix))
    return " ".join(operators)


@lru_cache(maxsize=256)
def _outline(path: str) -> str:
    operators, x, y = [], 0.0, 0.0
    for command, arguments in re.findall(r"([a-zA-Z])([^a-zA-Z]*)", path):
        points = _numbers(arguments)
        if command == "Q":  # PDF has only cubic curves
            bend_x, bend_y, end_x, end_y = points
            controls = x + 2 * bend_x, y + 2 * bend_y, end_x + 2 * bend_x, end_y + 2 * bend_y
            command, points = "C", [*(control / 3 for control in controls), end_x, end_y]
        operators.append(
            _operator({"M2": "m", "L2": "l", "C6": "c", "z0": "h"}[f"{command}{len(points)}"], *points)
        )
        x, y = points[-2:] or (x, y)
    return " ".join(operators)


@lru_cache(maxsize=256)
def _paint(declarations: str) -> tuple[str, tuple[float, float], str]:
    """The operators that set the pen, the opacities of fill and line, and the operator that paints."""
    style = dict(re.findall(r"([\w-]+): *([^;]+)", declarations))
    filled, stroked = style["fill"] != "none", style["stroke"] != "none"
    pen = [_operator("rg", *_colour(style["fill"]))] if filled else []
    if stroked:
        dashes = _operator("]", *_numbers(style.get("stroke-dasharray", "")))
        pen += [
            _operator("RG", *_colour(style["stroke"])),
            f"{style['stroke-width']} w [{dashes} {style.get('stroke-dashoffset', 0)} d",
            f"{_JOINS.index(style['stroke-linejoin'])} j {_CAPS.index(style['stroke-linecap'])} J",
        ]
    fill, line = (
        float(style.get("opacity", 1)) * float(style.get(f"{part}-opacity", 1)) for part in ("fill", "stroke")
    )
    return " ".join(pen), (fill, line), "nfSB"[filled + 2 * stroked]


def _colour(code: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(code.removeprefix("#"))]


def _add_image(image: Image.Image, pdf: Any) -> Any:
    def add(pixels: Image.Image, **entries: Any) -> Any:
        entries |= {"Subtype": "/Image", "Width": image.width, "Height": image.height, "BitsPerComponent": 8}
        pdf.add_object(stream := pydyf.Stream([pixels.tobytes()], entries, compress=True))
        return stream.reference

    mask = add(image.getchannel("A"), ColorSpace="/DeviceGray")
    return add(image.convert("RGB"), ColorSpace="/DeviceRGB", SMask=mask)
