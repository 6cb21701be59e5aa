"""Finds room for the profiler's tables. Where the address space allows, the wasm memory is enlarged
by the whole budget, so the app keeps all of its own. Otherwise the tables share the app's.

The memory must never pass the limit that emcc has chosen for it. Under 2 GB, Emscripten's JS and
the app's own take pointers to be signed, so a higher address would give wrong results."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from .common import GB, KB, MB, RefusedError

PAGE = 64 * KB

# For the profiler's static data, and so that a heap which starts higher loses no aligned block.
HEADROOM = 3 * PAGE
MIMALLOC_SEGMENT = 4 * MB

# A fixed heap never shares its memory of its own accord while there is room for this much.
SMALLEST_USEFUL_BUDGET = 1 * MB
SMALLEST_AUTO_BUDGET = 32 * MB
LARGEST_AUTO_BUDGET = 512 * MB
LARGEST_BUDGET = 8 * GB

# Tables that share the app's memory start with this much, and add to it in doubling chunks.
FIRST_CHUNK = 16 * MB

# Frugal tables start with this much, in any memory that can grow.
FRUGAL_FIRST_CHUNK = 256 * KB

# With INITIAL_HEAP, the size of the static data is known only after a link. A guess this large
# makes the first link safe, and yet a heap under 500 MB needs no second one.
GUESSED_STATIC_SIZE = 1 * GB


@dataclass(frozen=True)
class TableMemory:
    """In bytes. The bridge gets these under the same names."""

    budget: int  # the most that the tables may take
    reserve: int  # how much of the budget is taken at start-up
    borrowed: int  # how much of the budget comes out of the app's own memory


@dataclass(frozen=True)
class MemoryPlan:
    tables: TableMemory
    otherwise: TableMemory  # if the page supplies a wasm memory, which was not enlarged
    added_to_initial: int = 0
    added_to_maximum: int = 0


def whole_pages(size: int) -> int:
    return -(-size // PAGE) * PAGE


def shared_with_app(wanted: int | None, initial: int, maximum: int) -> TableMemory:
    """Tables that take their whole budget out of an app's memory of these sizes."""
    grows = maximum > initial
    budget = min(maximum // (4 if grows else 8), LARGEST_AUTO_BUDGET) if wanted is None else wanted
    return TableMemory(budget, reserve=min(budget, FIRST_CHUNK, initial // 8), borrowed=budget)


class MemorySettings:
    """Changes the sizes in emcc's settings, and remembers what the app asked for."""

    def __init__(self, settings: Any, wanted_budget: int | None, is_frugal: bool) -> None:
        self.settings = settings
        self.is_frugal = is_frugal  # whether to keep the initial memory as small as can be
        self.wanted = wanted_budget  # None is "auto"
        self.heap = int(settings.INITIAL_HEAP)  # Either of these two may be -1, for "not given".
        self.initial = int(settings.INITIAL_MEMORY)
        self.maximum = int(settings.MAXIMUM_MEMORY)
        self.headroom = HEADROOM + (MIMALLOC_SEGMENT if settings.MALLOC == "mimalloc" else 0)
        self.limit = 4 * GB - PAGE if settings.CAN_ADDRESS_2GB else 2 * GB
        if settings.MEMORY64 == 1:
            self.limit = 16 * GB
        largest = min(self.limit, LARGEST_BUDGET)
        if wanted_budget is not None and wanted_budget >= largest:
            raise RefusedError(f"the budget must be under {largest // MB} MB.")
        self.plan = self.plan_for(
            self.heap + GUESSED_STATIC_SIZE if self.is_guess else self.initial
        )
        self.apply()

    @property
    def is_guess(self) -> bool:
        return self.initial == -1

    def plan_for(self, initial: int) -> MemoryPlan:
        """`initial` is the size of the app's memory at start-up, before any room is added."""
        grows = bool(self.settings.ALLOW_MEMORY_GROWTH)
        maximum = self.maximum if grows else initial
        room = self.limit - maximum - self.headroom
        shared = shared_with_app(self.wanted, initial, maximum)

        budget = self.wanted
        if budget is None:
            share = maximum // 4 if grows else 2 * (self.heap if self.is_guess else initial)
            least = SMALLEST_AUTO_BUDGET if grows else SMALLEST_USEFUL_BUDGET
            budget = max(SMALLEST_AUTO_BUDGET, min(share, LARGEST_AUTO_BUDGET))
            budget = max(least, min(budget, room))
        if self.is_frugal and grows:
            reserve = min(budget, FRUGAL_FIRST_CHUNK)
            added = whole_pages(reserve)
            if whole_pages(budget) <= room:
                to_maximum = whole_pages(budget) + self.headroom
                return MemoryPlan(TableMemory(budget, reserve, 0), shared, added, to_maximum)
            fits = initial + added <= maximum
            return MemoryPlan(replace(shared, reserve=reserve), shared, added if fits else 0)
        # The whole budget is taken at start-up. Chunks taken later would split the app's free
        # space. Until then the app could use their room, and not run out where it otherwise would.
        if whole_pages(budget) <= room:
            added = whole_pages(budget) + self.headroom
            return MemoryPlan(TableMemory(budget, budget, borrowed=0), shared, added, added)
        if not grows:  # Every byte that the tables take is one that the app may need.
            return MemoryPlan(replace(shared, reserve=0), shared)

        # The maximum cannot rise. The initial size may still have room for the first chunk.
        reserve = min(shared.budget, FIRST_CHUNK)
        added = whole_pages(reserve) + self.headroom
        if initial + added > maximum:
            return MemoryPlan(shared, shared)
        return MemoryPlan(replace(shared, reserve=reserve), shared, added)

    def apply(self) -> None:
        for name, size in (("INITIAL_HEAP", self.heap), ("INITIAL_MEMORY", self.initial)):
            if size != -1:
                setattr(self.settings, name, size + self.plan.added_to_initial)
        self.settings.MAXIMUM_MEMORY = self.maximum + self.plan.added_to_maximum

    def correct_guess(self, linked_size: int) -> bool:
        """Plans again, from the initial size of the memory that the linker has made. Returns
        whether the plan has changed, and so the app must be linked again."""
        initial = linked_size - self.plan.added_to_initial
        if initial > self.limit:
            raise RefusedError(
                "the heap and the static data, with the profiler's, come to more than the "
                f"{self.limit // MB} MB that this build can address. Lower -sINITIAL_HEAP, or "
                "link with -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB."
            )
        guessed, self.plan = (
            self.plan,
            replace(self.plan_for(initial), otherwise=self.plan.otherwise),
        )
        self.apply()
        return self.plan != guessed
