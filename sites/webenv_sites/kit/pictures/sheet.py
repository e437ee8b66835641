"""A canvas for lettering, measured in hundredths of its side."""

from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from webenv_sites.kit.pictures.paints import Rgb

Paint = str | Rgb
INK = "#1f2126"


@lru_cache(maxsize=128)
def _font(face: str, pixels: int) -> ImageFont.FreeTypeFont:
    # The other layout engine is there only on machines that have its libraries, and spaces letters differently.
    path = files("font_source_sans_pro") / "files" / f"SourceSansPro-{face}.ttf"
    return ImageFont.truetype(str(path), pixels, layout_engine=ImageFont.Layout.BASIC)


class Sheet:
    def __init__(self, canvas: Image.Image) -> None:
        self.canvas, self.unit = canvas, canvas.width / 100
        self.pen = ImageDraw.Draw(canvas, "RGBA")

    def pixels(self, *numbers: float) -> list[float]:
        return [round(number * self.unit) for number in numbers]

    def box(self, left: float, top: float, right: float, bottom: float, paint: Paint, radius: float = 0) -> None:
        self.pen.rounded_rectangle(self.pixels(left, top, right, bottom), round(radius * self.unit), paint)

    def disc(self, x: float, y: float, radius: float, paint: Paint) -> None:
        self.pen.ellipse(self.pixels(x - radius, y - radius, x + radius, y + radius), paint)

    def polygon(self, *corners: float, paint: Paint) -> None:
        self.pen.polygon(self.pixels(*corners), paint)

    def line(self, *points: float, paint: Paint = INK, width: float = 0.3) -> None:
        self.pen.line(self.pixels(*points), paint, max(1, round(width * self.unit)), "curve")

    def fitting(self, texts: list[str], size: float, room: float, face: str = "Regular") -> float:
        """The size, or a smaller one at which each of the texts is at most `room` wide."""
        widest = max((_font(face, 100).getlength(text) for text in texts), default=0)
        return min(size, 100 * room / widest) if widest else size

    def write(
        self, x: float, y: float, text: str, size: float, face: str = "Regular", align: str = "m", paint: Paint = INK
    ) -> None:
        """`y` is the middle of the line, and `x` its left end, middle or right end: `align` is l, m or r."""
        font = _font(face, max(1, int(size * self.unit)))
        self.pen.text((round(x * self.unit), round(y * self.unit)), text, paint, font, anchor=f"{align}m")
