"""A site's one stylesheet, one script and fonts, at addresses that change whenever their content does."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from starlette.responses import Response

_KIT_STATIC = Path(__file__).parent / "static"


class _Face(NamedTuple):
    family: str
    weight: str
    package: str
    file: str


_TEXT_FACES = (
    _Face("Source Sans", "400", "font_source_sans_pro", "SourceSansPro-Regular.otf"),
    _Face("Source Sans", "600 900", "font_source_sans_pro", "SourceSansPro-Semibold.otf"),
)
_CODE_FACE = _Face("Source Code", "200 900", "fontpkg_source_code_pro", "SourceCodePro[wght].ttf")


def immutable(content: bytes, media_type: str) -> Response:
    """A response that the browser never needs to ask for again."""
    return Response(content, media_type=media_type, headers={"Cache-Control": "public, max-age=31536000, immutable"})


@dataclass(frozen=True)
class Asset:
    suffix: str
    media_type: str
    content: bytes

    @cached_property
    def url(self) -> str:
        return f"/static/{hashlib.sha256(self.content).hexdigest()[:12]}{self.suffix}"


@cache
def _font(face: _Face) -> Asset:
    suffix = Path(face.file).suffix
    return Asset(suffix, f"font/{suffix[1:]}", (files(face.package) / "files" / face.file).read_bytes())


def _script(base: str, *parts: str) -> Asset:
    # Each part after the base gets a block, which keeps its names to itself.
    script = '"use strict";\n' + base + "".join(f"{{\n{part}}}\n" for part in parts)
    return Asset(".js", "text/javascript", script.encode())


@cache
def _redrawn() -> tuple[Asset, Asset]:
    def parts(suffix: str) -> list[str]:
        return [path.read_text(encoding="utf-8") for path in sorted(_KIT_STATIC.glob(f"redrawn/*{suffix}"))]

    return Asset(".css", "text/css", "\n".join(parts(".css")).encode()), _script(*parts(".js"))


@dataclass(frozen=True)
class Assets:
    """Joins the kit's base, the chosen widgets and the site's own files, since every request slows a step."""

    folder: Path
    widgets: tuple[str, ...]

    @cached_property
    def fonts(self) -> list[Asset]:
        return [_font(face) for face in self._faces]

    @cached_property
    def css(self) -> Asset:
        faces = "".join(
            f'@font-face {{ font-family: "{face.family}"; font-weight: {face.weight}; src: url({_font(face).url}); }}\n'
            for face in self._faces
        )
        return Asset(".css", "text/css", (faces + "\n".join(self._parts(".css"))).encode())

    @cached_property
    def js(self) -> Asset:
        return _script(*self._parts(".js"))

    @property
    def redrawn(self) -> tuple[Asset, Asset]:
        """The style and the script that draw the widgets in other ways, for the variation `widgets`."""
        return _redrawn()

    def response(self, path: str) -> Response | None:
        if path.startswith("/static/"):
            for asset in (self.css, self.js, *self.fonts, *self.redrawn):
                if asset.url == path:
                    return immutable(asset.content, asset.media_type)
        return None

    @property
    def _faces(self) -> tuple[_Face, ...]:
        return (*_TEXT_FACES, _CODE_FACE) if "monospace" in self.widgets else _TEXT_FACES

    def _parts(self, suffix: str) -> list[str]:
        if unknown := [name for name in self.widgets if not any(_KIT_STATIC.glob(f"{name}.*"))]:
            raise ValueError(f"The kit has no widget {unknown[0]!r}. See {_KIT_STATIC}.")
        shared = [_KIT_STATIC / f"{name}{suffix}" for name in ("base", "forms", *self.widgets)]
        paths = [*shared, *sorted(self.folder.glob(f"*{suffix}"))]
        return [path.read_text(encoding="utf-8") for path in paths if path.exists()]
