"""Finds room for the profiler's tables. Where the address space allows, the wasm memory is enlarged
by the whole budget, so the app keeps all of its own. Otherwise the tables share the app's."""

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
LARGEST_BUDGET = 8 * GB

# Tables that share the app's memory start with this much, and add to it in doubling chunks.
FIRST_CHUNK = 16 * MB


@dataclass(frozen=True)
class TableMemory:
    """In bytes. The bridge gets these under the same names."""

    budget: int  # the most that the tables may take
    reserve: int  # how much of the budget is taken at start-up
    borrowed: int  # how much of the budget comes out of the app's own memory


def whole_pages(size: int) -> int:
    return -(-size // PAGE) * PAGE


def address_limit(settings: Any) -> int:
    """The largest memory that this build can address. emcc has already chosen whether its JS treats
    pointers as signed, so a memory that was under 2 GB must stay under it."""
    if settings.MEMORY64 == 1:
        return 16 * GB
    return 4 * GB - PAGE if settings.CAN_ADDRESS_2GB else 2 * GB


def initial_size(settings: Any) -> int:
    """With INITIAL_HEAP the size of static data is not known yet, so this allows for some."""
    if settings.INITIAL_MEMORY != -1:
        return int(settings.INITIAL_MEMORY)
    return int(settings.INITIAL_HEAP + settings.STACK_SIZE) + 64 * MB


def enlarge(settings: Any, initial: int, maximum: int) -> None:
    """Adds these many bytes to the memory's initial and maximum sizes."""
    for name in ("INITIAL_HEAP", "INITIAL_MEMORY"):
        if getattr(settings, name) != -1:
            setattr(settings, name, getattr(settings, name) + initial)
    settings.MAXIMUM_MEMORY += maximum


def shared_with_app(wanted: int | None, initial: int, maximum: int) -> TableMemory:
    """Tables that take their whole budget out of an app's memory of these sizes."""
    budget = wanted
    if budget is None:
        budget = min(maximum // (4 if maximum > initial else 8), LARGEST_AUTO_BUDGET)
    return TableMemory(budget, reserve=min(budget, FIRST_CHUNK, initial // 8), borrowed=budget)


def make_room(settings: Any, wanted: int | None) -> tuple[TableMemory, TableMemory]:
    """Enlarges the memory in `settings`. A `wanted` budget of None is "auto". Returns the tables'
    memory, and what it is instead if the page supplies a wasm memory that was not enlarged."""
    grows = bool(settings.ALLOW_MEMORY_GROWTH)
    limit = address_limit(settings)
    if wanted is not None and wanted >= min(limit, LARGEST_BUDGET):
        raise RefusedError(f"the budget must be under {min(limit, LARGEST_BUDGET) // MB} MB.")
    initial = initial_size(settings)
    maximum = settings.MAXIMUM_MEMORY if grows else initial
    headroom = HEADROOM + (MIMALLOC_SEGMENT if settings.MALLOC == "mimalloc" else 0)
    room = limit - maximum - headroom
    shared = shared_with_app(wanted, initial, maximum)

    budget = wanted
    if budget is None:
        fixed = maximum if settings.INITIAL_MEMORY != -1 else settings.INITIAL_HEAP
        share = maximum // 4 if grows else 2 * fixed
        budget = max(SMALLEST_AUTO_BUDGET, min(share, room, LARGEST_AUTO_BUDGET))
    # The whole budget is taken at start-up. Chunks taken later would split the app's free space.
    # Until then the app could use their room, and so not run out where it otherwise would.
    if whole_pages(budget) <= room:
        enlarge(settings, whole_pages(budget) + headroom, whole_pages(budget) + headroom)
        return TableMemory(budget, reserve=budget, borrowed=0), shared

    # The maximum cannot rise. The initial size may still have room for the first chunk.
    reserve = min(shared.budget, FIRST_CHUNK)
    if initial + whole_pages(reserve) + headroom > maximum:
        return shared, shared
    enlarge(settings, whole_pages(reserve) + headroom, 0)
    return TableMemory(shared.budget, reserve, shared.borrowed), shared
