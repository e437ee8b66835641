"""The settings of a browser session."""

from dataclasses import dataclass

from webenv.observation import ImageMode, TextMode


@dataclass(frozen=True, kw_only=True)
class BrowserSettings:
    """How the browser is opened, and what is read from each page. Each field is the env's option of that name."""

    viewport: tuple[int, int] = (1280, 720)
    headless: bool = True
    text: TextMode | None = "tree"
    image: ImageMode | None = None
    viewport_only: bool = False
    max_chars: int | None = None

    @property
    def needs_boxes(self) -> bool:
        """Whether an observation needs to know where each element is."""
        return bool(self.viewport_only or self.max_chars or "marks" in (self.text, self.image) or self.text is None)

    @property
    def shows_scrollbars(self) -> bool:
        """Elsewhere they would only cost time, since a page is laid out again when one appears."""
        return self.image == "window" or self.text is None
