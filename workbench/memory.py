"""How the command and its workers manage memory. A program that uses the API keeps its own settings."""

import gc
import time
from functools import cache

_SELDOM = 1_000_000
"""Allocations between sweeps. Results are many small objects in no cycles, which are slow to sweep."""
_SHORT_RUN = 0.5
"""Seconds of CPU time."""


def tune_memory() -> None:
    """Make this process collect garbage seldom, and reuse the memory of freed arrays."""
    gc.set_threshold(_SELDOM)
    # Once it has freed so large a block, glibc stops handing smaller ones back only to fault them in again.
    bytes(30 << 20)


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
