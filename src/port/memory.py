"""Finds room for the profiler's tables, beside the app's heap where that is possible."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .common import GB, KB, MB, RefusedError

PAGE = 64 * KB

# For the profiler's static data, and so that a heap which starts higher loses no aligned block.
HEADROOM = 3 * PAGE
MIMALLOC_SEGMENT = 4 * MB

SMALLEST_AUTO_BUDGET = 32 * MB
LARGEST_AUTO_BUDGET = 512 * MB

# A memory that can grow starts with this much, and adds to it in doubling chunks.
FIRST_CHUNK = 16 * MB


@dataclass(frozen=True)
class TableMemory:
    budget: int
    reserve: int  # taken at start-up
    borrowed: int  # how much of the budget comes out of the app's own memory


def whole_pages(size: int) -> int:
    return -(-size // PAGE) * PAGE


def address_limit(settings: Any) -> int:
    """emcc has already chosen how JS treats pointers, so the memory must stay on that side."""
    if settings.MEMORY64 == 1:
        return 16 * GB
    return 4 * GB - PAGE if settings.CAN_ADDRESS_2GB else 2 * GB


def initial_size(settings: Any) -> int:
    """With INITIAL_HEAP the size of static data is not known yet, so this allows for some."""
    if settings.INITIAL_MEMORY != -1:
        return int(settings.INITIAL_MEMORY)
    return int(settings.INITIAL_HEAP + settings.STACK_SIZE) + 64 * MB


def enlarge(settings: Any, initial: int, maximum: int) -> None:
    for name in ("INITIAL_HEAP", "INITIAL_MEMORY"):
        if getattr(settings, name) != -1:
            setattr(settings, name, getattr(settings, name) + initial)
    settings.MAXIMUM_MEMORY += maximum


def make_room(settings: Any, wanted: int | None, page_supplies_memory: bool) -> TableMemory:
    """Enlarges the memory in `settings`. A `wanted` budget of None is "auto"."""
    grows = bool(settings.ALLOW_MEMORY_GROWTH)
    limit = address_limit(settings)
    if wanted is not None and wanted >= limit:
        raise RefusedError(f"the budget must be under this build's {limit // MB} MB of addresses.")
    initial = initial_size(settings)
    maximum = settings.MAXIMUM_MEMORY if grows else initial
    headroom = HEADROOM + (MIMALLOC_SEGMENT if settings.MALLOC == "mimalloc" else 0)
    room = 0 if page_supplies_memory else limit - maximum - headroom

    budget = wanted
    if budget is None:
        heap = maximum if grows or settings.INITIAL_MEMORY != -1 else settings.INITIAL_HEAP
        budget = max(SMALLEST_AUTO_BUDGET, min(2 * heap, room, LARGEST_AUTO_BUDGET))
    if whole_pages(budget) <= room:
        reserve = min(budget, FIRST_CHUNK) if grows else budget
        enlarge(settings, whole_pages(reserve) + headroom, whole_pages(budget) + headroom)
        return TableMemory(budget, reserve, borrowed=0)

    if wanted is None:
        budget = min(maximum // (4 if grows else 8), LARGEST_AUTO_BUDGET)
    reserve = min(budget, FIRST_CHUNK)
    if not page_supplies_memory and initial + whole_pages(reserve) + headroom <= maximum:
        enlarge(settings, whole_pages(reserve) + headroom, 0)
    else:
        reserve = min(reserve, initial // 8)
    return TableMemory(budget, reserve, borrowed=budget)
