"""Text as people save it: with or without a BOM, in UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""

import codecs
import re
from pathlib import Path

from webenv.errors import UsageError


def decode(content: bytes) -> str | None:
    """The text, without a BOM. None if this is not text."""
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        return None if "\0" in text else text
    return None


def read_text(path: Path) -> str:
    """A file's text, with "\\n" for every line end. Raises `UsageError` if it cannot be read or is not text."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    text = decode(content)
    if text is None:
        raise UsageError(f"{path} is not text: see line {_first_bad_line(content)}. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """With `?` for each half of a surrogate pair, which JSON and command lines can hold, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _likely_encodings(content: bytes) -> list[str]:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ["utf-32"]
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    if content.startswith(codecs.BOM_UTF8):
        return ["utf-8-sig"]
    # Without a BOM, UTF-16 shows by the zero beside each ASCII character.
    if re.match(rb"([\s -~]\0){3}", content):
        return ["utf-16-le"]
    if re.match(rb"(\0[\s -~]){3}", content):
        return ["utf-16-be"]
    return ["utf-8", "cp1252"]


def _first_bad_line(content: bytes) -> int:
    text = content.decode(_likely_encodings(content)[0], errors="replace")
    return text.replace("\ufffd", "\0").partition("\0")[0].count("\n") + 1
