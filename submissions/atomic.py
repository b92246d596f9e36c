"""Writes that either finish or leave the old file whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from submissions.errors import InputError


def prepare_output(path: str | Path, keep: Iterable[object] = ()) -> Path:
    """Make the folder of an output, and refuse one that is no plain file or is among the paths in `keep`."""
    target = Path(path).resolve()
    if target.exists():
        if not target.is_file():
            raise InputError(f"{path}: the output must be a file")
        if any(isinstance(kept, str | Path) and Path(kept).exists() and target.samefile(kept) for kept in keep):
            raise InputError(f"{path}: the output would overwrite an input; give it another name")
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


@contextmanager
def blaming(path: str | Path, draft: Path | None = None) -> Iterator[None]:
    """Give the output's name to an error of its draft, or to one that names no file, as that of a full disk."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def write_through(stream: BinaryIO) -> None:
    """Some file systems tell of a full disk only now."""
    stream.flush()
    os.fsync(stream.fileno())


@contextmanager
def atomic_file(path: str | Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    target = prepare_output(path)
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with blaming(path, draft):
            with draft.open("xb") as stream:
                yield stream
                write_through(stream)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def encode(text: str) -> bytes:
    # JSON can hold half a surrogate pair, which UTF-8 cannot; the escape is how JSON spells it.
    return text.encode("utf-8", "backslashreplace")


def atomic_write(path: str | Path, content: str | bytes) -> None:
    with atomic_file(path) as stream:
        stream.write(encode(content) if isinstance(content, str) else content)
