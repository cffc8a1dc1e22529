"""Decides whether an output may replace an existing file: never one that a person wrote or edited."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from workbench.cli.win32 import is_impossible_name
from workbench.errors import input_error
from workbench.files import file_digest, was_edited

_SCRATCH_SUFFIXES = (".log", ".out", ".tmp")
_HEAD_SIZE = 1 << 24  # the JSON of `tokens` can be told only after the whole text


def check_destination(path: Path, inputs: Iterable[str | Path]) -> None:
    """Raise an error if no file can be written at `path`, or if it is one of some paths or addresses."""
    from workbench.pipeline.inputs import split_address

    if is_impossible_name(path):
        remedy = "Choose one without < > : \" | ? *, and other than a device's, such as CON or NUL."
        raise input_error("Windows allows no file of this name", remedy, path)
    if path.is_dir() or not (path.exists() or path.resolve().parent.is_dir()):
        raise input_error("no file can be written here", "Name a file in a folder that exists.", path)
    if path.is_file() and identity(path) in map(identity, (split_address(str(name))[0] for name in inputs)):
        raise input_error("the output would overwrite an input", "Give --output another name.", path)


def identity(name: str | Path) -> object:
    """Return a value that is equal for all names of one file, including links and `-` for standard input."""
    with suppress(OSError, ValueError):
        status = os.fstat(0) if name == "-" else Path(name).stat()
        return status.st_dev, status.st_ino
    return object()


def check_replaceable(path: Path, new_digest: bytes | None, force: bool | None) -> None:
    """Raise a `WorkbenchError` if replacing `path` could lose someone's work, unless `force` is set.

    `new_digest` is the SHA-256 digest of the new content. Without it, a file passes if it may yet turn out to
    be the same as the new content, so the check must be repeated once that is known.
    `force` is None for a file that the user didn't name, to which `--force` does not apply.
    """
    if path.resolve().suffix.lower() == ".npz":
        raise input_error("this is the name of a model file", "Give --output another name.", path)
    if not path.is_file() or not path.stat().st_size or force:
        return
    edited = was_edited(path)
    if edited is False or (edited is None and _is_disposable(path, new_digest is None)):
        return
    if new_digest is None or file_digest(path) != new_digest:
        cause = "was edited after the workbench wrote it" if edited else "may hold your own work"
        remedy = "move this file" if force is None else "add --force to replace it"
        raise input_error(f"this file {cause}, so it is kept", f"Give another --output, or {remedy}.", path)


def _is_disposable(path: Path, provisional: bool) -> bool:
    """Judge a file of which there is no record, such as one made by redirection, by its name and content."""
    from workbench.readers.exports import UNMISTAKABLE, export_kind

    with path.open("rb") as file:
        head = file.read(_HEAD_SIZE)
    suffix = path.resolve().suffix.lower()
    if suffix in _SCRATCH_SUFFIXES or (suffix in (".json", ".jsonl") and b'"' not in head):
        return True
    kind = export_kind(head)
    return kind in UNMISTAKABLE or (provisional and kind is not None)
