"""Builds the code that is linked into the app: the hooks, and the allocator that they call."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .builder import Builder, digest
from .common import ROOT, read_data

SRC = ROOT / "src"
HOOKS = SRC / "runtime" / "hooks"

OWN_FLAGS = ["-std=gnu11", "-O2", "-DNDEBUG", f"-I{SRC}", f"-I{ROOT / 'include'}"]

HOOKED = [
    *("malloc", "calloc", "realloc", "free", "memalign", "posix_memalign", "aligned_alloc"),
    *("valloc", "pvalloc", "realloc_in_place", "bulk_free"),
]
ALIASED = ["malloc", "calloc", "realloc", "free", "memalign"]

EXPORTS = ["emheap_command", "emheap_shadow_enter", "emheap_read_site_table"]


@dataclass(frozen=True)
class Allocator:
    """The allocator that emcc would have linked."""

    name: str  # dlmalloc, emmalloc or mimalloc
    sources: list[Path]
    flags: list[str]


def own_sources() -> list[Path]:
    """A folder in sources.json stands for its own .c files, not its subfolders'."""
    listed = read_data("../sources.json")["app"]
    found = (SRC.glob(name if name.endswith(".c") else f"{name}/*.c") for name in listed["with"])
    return sorted(
        {path for paths in found for path in paths} - {SRC / n for n in listed["without"]}
    )


def flags_with_renames(allocator: Allocator) -> list[str]:
    flags = [flag for flag in allocator.flags if flag != "-DMI_MALLOC_OVERRIDE"]
    flags += [
        "-Dsbrk=emheap_allocator_sbrk",
        "-D_sbrk64=emheap_allocator_sbrk64",
        "-DMALLOC_INSPECT_ALL=1",
    ]
    if allocator.name == "mimalloc":
        return flags
    flags += [f"-D{name}=emheap_real_{name}" for name in HOOKED]
    for prefix in ("emscripten_builtin_", "__libc_"):
        flags += [f"-D{prefix}{name}=emheap_unused_{prefix}{name}" for name in ALIASED]
    return flags


def build_runtime(
    builder: Builder, allocator: Allocator, target_flags: list[str], version: str
) -> list[Path]:
    """Never with LTO: the hooks must stay functions of their own, under their own names."""
    own_flags = [*OWN_FLAGS, *target_flags, "-fno-builtin-malloc"]
    salt = digest([version, *sorted(SRC.rglob("*.h")), ROOT / "include" / "emheap.h"])
    adapters = HOOKS / "adapters"

    sources = [path for path in allocator.sources if path.name != "sbrk.c"]
    flags = flags_with_renames(allocator)
    for index, path in enumerate(sources):
        if path.name == "emmalloc.c":
            sources[index] = adapters / "emmalloc_regions.c"
            flags += [f"-I{path.parent}", f"-I{SRC}"]
    return [
        *builder.objects("runtime", own_sources(), own_flags, salt),
        *builder.objects("adapter", [adapters / f"{allocator.name}.c"], own_flags, salt),
        *builder.objects(
            allocator.name,
            sources,
            flags,
            digest([version, SRC / "runtime" / "inspect" / "allocator_heap.h"]),
        ),
        *builder.objects("sbrk", [adapters / "real_sbrk.c"], allocator.flags, version),
    ]
