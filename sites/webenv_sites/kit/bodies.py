"""Reading what a request carries, within limits."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from webenv_sites.kit.errors import HttpError

MEGABYTE = 1024 * 1024
LARGEST_BODY = 8 * MEGABYTE
MOST_FIELDS = 1000


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Sent:
    """The fields of a query string or a posted form, as they arrived."""

    pairs: tuple[tuple[str, str], ...] = ()
    files: dict[str, Upload] = field(default_factory=dict)

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.pairs if key == name]

    def get(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def ids(self, name: str) -> list[int]:
        """The values that could be a row's id, each once."""
        digits = (value for value in self.all(name) if value.isascii() and value.isdigit() and len(value) < 19)
        return list(dict.fromkeys(map(int, digits)))


class _InMemoryParser(MultiPartParser):
    # An upload that spilled to disk would be written from another thread.
    spool_max_size = LARGEST_BODY


def read_query(encoded: bytes) -> Sent:
    try:
        fields = parse_qsl(encoded.decode(errors="replace"), keep_blank_values=True, max_num_fields=MOST_FIELDS)
    except ValueError:
        raise HttpError(400, f"The request has more than {MOST_FIELDS:,} fields.") from None
    return Sent(tuple(fields))


async def read_body(request: Request) -> Sent:
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return await _read_multipart(request)
    return read_query(b"".join([chunk async for chunk in _chunks(request)]))


async def _chunks(request: Request) -> AsyncGenerator[bytes, None]:
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > LARGEST_BODY:
            raise HttpError(413, f"What you sent is larger than {LARGEST_BODY // MEGABYTE} MB. Nothing was saved.")
        yield chunk


async def _read_multipart(request: Request) -> Sent:
    parser = _InMemoryParser(request.headers, _chunks(request), max_fields=MOST_FIELDS, max_part_size=LARGEST_BODY)
    try:
        parts = await parser.parse()
    except MultiPartException as error:
        raise HttpError(400, f"The form could not be read. {error.message}") from None
    texts, files = [], {}
    for name, part in parts.multi_items():
        if isinstance(part, str):
            texts.append((name, part))
        elif part.filename:
            files[name] = Upload(part.filename.replace("\\", "/").rpartition("/")[2], await part.read())
    await parts.close()
    return Sent(tuple(texts), files)
