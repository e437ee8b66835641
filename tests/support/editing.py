"""A scripted reply of an endpoint that edits images, and the pictures in its request."""

from base64 import b64encode
from io import BytesIO

from PIL import Image

from support.model_server import Raw


def paints(colour):
    Image.new("RGB", (1024, 1024), colour).save(file := BytesIO(), "PNG")
    return Raw({"data": [{"b64_json": b64encode(file.getvalue()).decode()}]})


def pictures_in(heard, field):
    return [Image.open(BytesIO(content)) for content in heard.body[field]]
