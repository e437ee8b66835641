"""The tools that draw on a picture. Each returns a new one, and none needs a model or a font of the machine."""

from collections.abc import Sequence
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from webenv_agents.clova.vision.emojis import draw_emoji
from webenv_agents.clova.vision.pictures import in_colour
from webenv_agents.clova.vision.regions import Region, some, within
from webenv_agents.errors import ToolError

_TAG_COLOUR = "#0b6b2e"
_LONGEST_TAG = 60


def tag(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    """Frames each region and writes its label there."""
    tagged = in_colour(picture)
    pen, size = ImageDraw.Draw(tagged), max(14, min(picture.size) // 24)
    path = files("font_source_sans_pro") / "files" / "SourceSansPro-Semibold.ttf"
    font = ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)
    boxes = [within(picture, region.box) for region in some(regions, "tag")]
    for left, top, right, bottom in boxes:
        pen.rectangle((left, top, right - 1, bottom - 1), outline=_TAG_COLOUR, width=max(2, size // 6))
    for region, (left, top, _, _) in zip(regions, boxes, strict=True):
        if label := " ".join(region.label.split())[:_LONGEST_TAG]:
            width, height = font.getlength(label) + size / 2, size * 1.4
            x, y = max(0, min(left, picture.width - width)), max(0, top - height)
            pen.rectangle((x, y, x + width, y + height), _TAG_COLOUR)
            pen.text((x + width / 2, y + height / 2), label, "white", font, anchor="mm")
    return tagged


def colorpop(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    """Turns all but the regions grey."""
    picture = in_colour(picture)
    return Image.composite(picture, picture.convert("L").convert("RGB"), mask_of(picture, regions, "keep in colour"))


def bgblur(picture: Image.Image, regions: Sequence[Region]) -> Image.Image:
    """Blurs all but the regions."""
    picture = in_colour(picture)
    blurred = picture.filter(ImageFilter.GaussianBlur(max(2, max(picture.size) / 60)))
    return Image.composite(picture, blurred, mask_of(picture, regions, "keep sharp"))


def emoji(picture: Image.Image, regions: Sequence[Region], name: str) -> Image.Image:
    """Covers each region with a face from `EMOJIS`, given by its name or its character."""
    covered = in_colour(picture)
    for region in some(regions, "cover"):
        left, top, right, bottom = within(picture, region.box)
        side = max(right - left, bottom - top)
        face = draw_emoji(name).resize((side, side), Image.Resampling.LANCZOS)
        covered.paste(face, ((left + right - side) // 2, (top + bottom - side) // 2), face)
    return covered


def mask_of(picture: Image.Image, regions: Sequence[Region], purpose: str) -> Image.Image:
    """White wherever one of the regions is."""
    mask = Image.new("L", picture.size)
    for region in some(regions, purpose):
        if region.mask is None:
            mask.paste(255, within(picture, region.box))
        elif region.mask.size == picture.size:
            mask.paste(255, mask=region.mask)
        else:
            raise ToolError("This mask was found in a picture of another size. Use it on that picture.")
    return mask
