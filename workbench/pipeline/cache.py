"""Analysed corpora and parsed rules, in the user's cache folder under a digest of all they depend on."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from workbench.analysis.dictionary import BUILT_IN
from workbench.arrays import bounds_of
from workbench.files import replacing

LARGEST_CACHE = 2 << 30
"""Bytes. Soon after this is passed, what was used longest ago goes."""
_CHECKSUM_SIZE = 8


def cache_folder() -> Path:
    """Return the folder of the cache, which all workspaces share."""
    if chosen := os.environ.get("WORKBENCH_CACHE"):
        return Path(chosen) / "danwa-workbench"
    from platformdirs import user_cache_path

    return user_cache_path("danwa-workbench", appauthor=False)


def entry(*parts: bytes) -> Path:
    """Return the path of the entry that is computed from `parts`."""
    digest = hashlib.sha256(_code_version())
    for part in parts:
        digest.update(b"%d:" % len(part))
        digest.update(part)
    return cache_folder() / f"{digest.hexdigest()[:40]}.cache"


def write(path: Path, metadata: Any, blocks: Sequence[bytes] = ()) -> None:
    """Store JSON and blocks of bytes, with a checksum. A cache that can't be written is done without."""
    blocks = [json.dumps([metadata, [len(block) for block in blocks]]).encode() + b"\n", *blocks]
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the user's text
        with replacing(path) as file:
            file.writelines([_checksum(blocks), *blocks])
        # A scan is slow, so one is drawn by lot: on average for each hundredth of the limit that is written.
        if int.from_bytes(os.urandom(8)) % (LARGEST_CACHE // 100) < sum(map(len, blocks)):
            _evict(LARGEST_CACHE)


def read(path: Path) -> tuple[Any, list[memoryview]] | None:
    """Return what `write` stored, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if len(data) <= _CHECKSUM_SIZE or not data.startswith(_checksum([memoryview(data)[_CHECKSUM_SIZE:]])):
        return None
    with suppress(OSError):
        os.utime(path)
    start = data.index(b"\n", _CHECKSUM_SIZE) + 1
    metadata, lengths = json.loads(data[_CHECKSUM_SIZE:start])
    edges = (bounds_of(lengths) + start).tolist()
    return metadata, [memoryview(data)[low:high] for low, high in pairwise(edges)]


def size() -> int:
    """Return the bytes that the cache holds."""
    return sum(status.st_size for status, _ in _files())


def clear() -> None:
    """Remove every entry."""
    _evict(-1)


def _evict(room: int) -> None:
    for status, path in sorted(_files(), key=lambda file: -file[0].st_mtime):
        room -= status.st_size
        if room < 0:
            with suppress(OSError):  # another command may have it open, or have removed it
                path.unlink()


def _files() -> Iterable[tuple[os.stat_result, Path]]:
    for path in cache_folder().rglob("*"):
        with suppress(OSError):
            if path.is_file():
                yield path.stat(), path


def _checksum(blocks: Iterable[bytes | memoryview]) -> bytes:
    checksum = xxh3_64()
    for block in blocks:
        checksum.update(block)
    return checksum.digest()


@cache
def _code_version() -> bytes:
    """Return a key that changes with any reinstall or edit of the code that fills the cache."""
    package = Path(__file__).parent.parent
    stamps = [
        (name, status.st_size, status.st_mtime_ns)
        for part in ("corpus", "analysis", "readers", "rules", "pipeline", "authoring/coverage")
        for parent, _, names in os.walk(package / part)
        for name in names
        if name.endswith((".py", ".lark")) and (status := os.stat(os.path.join(parent, name)))
    ]
    return repr([BUILT_IN, sorted(stamps)]).encode()
