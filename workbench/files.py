"""Atomic writes, and a record of written outputs that tells whether one has been edited since."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` when the block ends, and is removed if the block fails."""
    path = path.resolve()  # a link stays a link
    temporary = path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if path.exists() and os.name == "posix":  # Windows can't remove a read-only temporary file
                temporary.chmod(path.stat().st_mode)
            yield file
        temporary.replace(path)
    except OSError as error:
        if error.filename == str(temporary):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path` so that a reader sees either the old content or all of the new."""
    with replacing(path) as file:
        file.write(data)


def file_digest(path: Path) -> bytes:
    """Return the SHA-256 digest of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def record_output(path: Path) -> None:
    """Remember the present content of a file that a command has written, if the state folder is writable."""
    with suppress(OSError):
        _records_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(_records_folder() / _record_name(path), file_digest(path))


def was_edited(path: Path | str) -> bool | None:
    """Return whether a file has changed since `record_output`, or None if there is no record of it."""
    try:
        with open(os.path.join(_records_folder(), _record_name(path)), "rb") as record:
            return record.read() != file_digest(Path(path))
    except (OSError, ValueError):
        return None


def _record_name(path: Path | str) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]


@cache
def _records_folder() -> Path:
    """Not in the cache, since emptying that must not change what a command does."""
    from platformdirs import user_state_path

    return user_state_path("danwa-workbench", appauthor=False) / "outputs"
