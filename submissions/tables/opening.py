"""From a path to bytes and text, within the limits."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from submissions.errors import InputError, warn

MAX_FILE_BYTES = 1 << 30
MAX_CELL_CHARACTERS = 2_000_000
MAX_NESTING = 20


def plain_name(path: str | Path) -> Path:
    """The file's name without `.gz`."""
    name = Path(Path(path).name)
    return Path(name.stem) if name.suffix.lower() == ".gz" else name


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """A stream of the file's content, unpacked if it is gzipped. It has no limit on size."""
    with Path(path).open("rb") as stream:
        if stream.peek(2)[:2] != b"\x1f\x8b":
            yield stream
            return
        try:
            with gzip.open(stream) as unpacked:
                yield unpacked  # type: ignore[misc]
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the gzip file is damaged or cut off ({error})") from error


@contextmanager
def open_text(path: str | Path) -> Iterator[IO[str]]:
    """A stream of UTF-8 text, for a file too large to hold."""
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8") from error


def check_size(name: str | Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20:,} MB, unpacked")


def read_bytes(path: str | Path) -> bytes:
    check_size(path, Path(path).stat().st_size)
    content = io.BytesIO()
    with open_bytes(path) as stream:
        while block := stream.read(1 << 24):
            check_size(path, content.tell() + len(block))
            content.write(block)
    return content.getvalue()


def decode(content: bytes, name: str) -> tuple[str, str]:
    """The text, with Unix line ends, and the encoding that it had."""
    from bs4.dammit import UnicodeDammit

    if not content.strip(b"\xef\xbb\xbf\xff\xfe \t\r\n"):
        raise InputError(f"{name}: the file is empty")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if text.count("\0", 0, 400) > 4:
        raise InputError(f"{name}: not a text file; save it as JSON, CSV, TSV or xlsx, in UTF-8")
    if not encoding.startswith("utf"):
        warn(f"{name} is not UTF-8, and was read as {encoding}")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding
