"""A site's one stylesheet, one script and font, at addresses that change whenever their content does."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

from starlette.responses import Response

_KIT_STATIC = Path(__file__).parent / "static"
_FONTS = {"400": "SourceSansPro-Regular.otf", "600 900": "SourceSansPro-Semibold.otf"}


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
def _font(name: str) -> Asset:
    return Asset(".otf", "font/otf", (files("font_source_sans_pro") / "files" / name).read_bytes())


@dataclass(frozen=True)
class Assets:
    """Joins the kit's base, the chosen widgets and the site's own files, since every request slows a step."""

    folder: Path
    widgets: tuple[str, ...]

    @cached_property
    def fonts(self) -> list[Asset]:
        return [_font(name) for name in _FONTS.values()]

    @cached_property
    def css(self) -> Asset:
        faces = "".join(
            f'@font-face {{ font-family: "Source Sans"; font-weight: {weight}; src: url({_font(name).url}); }}\n'
            for weight, name in _FONTS.items()
        )
        return Asset(".css", "text/css", (faces + "\n".join(self._parts(".css"))).encode())

    @cached_property
    def js(self) -> Asset:
        base, *others = self._parts(".js")
        # Each part after the base gets a block, which keeps its names to itself.
        script = '"use strict";\n' + base + "".join(f"{{\n{part}}}\n" for part in others)
        return Asset(".js", "text/javascript", script.encode())

    def response(self, path: str) -> Response | None:
        if path.startswith("/static/"):
            for asset in (self.css, self.js, *self.fonts):
                if asset.url == path:
                    return immutable(asset.content, asset.media_type)
        return None

    def _parts(self, suffix: str) -> list[str]:
        if unknown := [name for name in self.widgets if not any(_KIT_STATIC.glob(f"{name}.*"))]:
            raise ValueError(f"The kit has no widget {unknown[0]!r}. See {_KIT_STATIC}.")
        shared = [_KIT_STATIC / f"{name}{suffix}" for name in ("base", "forms", *self.widgets)]
        paths = [*shared, *sorted(self.folder.glob(f"*{suffix}"))]
        return [path.read_text(encoding="utf-8") for path in paths if path.exists()]
