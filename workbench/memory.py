"""How the command and its workers manage memory. A program that uses the API keeps its own settings."""

import atexit
import gc
import sys
import time
from contextlib import suppress
from functools import cache

_SELDOM = 1_000_000
"""Allocations between sweeps. Results are many small objects in no cycles, which are slow to sweep."""
_MALLOC_OPTIONS = {-1: 512 << 20, -3: 32 << 20}
"""M_TRIM_THRESHOLD and M_MMAP_THRESHOLD: the free bytes that are kept, and the largest block among them."""
_SHORT_RUN = 0.5
"""Seconds of CPU time."""


def tune_memory() -> None:
    """Make this process collect garbage seldom and not at its end, and reuse the memory of freed arrays."""
    gc.set_threshold(_SELDOM)
    atexit.register(gc.freeze)
    if sys.platform == "linux":  # glibc hands freed memory back at once, only to fault it in again
        with suppress(ImportError, OSError, AttributeError):  # another C library, or a Python without ctypes
            from ctypes import CDLL

            for option, size in _MALLOC_OPTIONS.items():
                CDLL(None).mallopt(option, size)


def free_cycles() -> None:
    """Free the arrays that earlier batches left in reference cycles, unless the run is still short."""
    _exempt_start_up()
    if time.process_time() > _SHORT_RUN:
        gc.collect(1)


@cache
def _exempt_start_up() -> None:
    """The modules and rules that are loaded before the first batch stay, so no sweep need visit them."""
    if gc.get_threshold()[0] == _SELDOM:
        gc.freeze()
