"""Builds the object files that are linked into the app: emheap's runtime, and the allocator that
its hooks call."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .build_cache import BuildCache, digest
from .common import ROOT, SRC, read_json, string_macros
from .options import Options

ADAPTERS = SRC / "runtime" / "hooks" / "adapters"

RUNTIME_FLAGS = ["-std=gnu11", "-O2", "-DNDEBUG", f"-I{SRC}", f"-I{ROOT / 'include'}"]

# See model/features.h.
MINIMAL = "-DEMHEAP_MINIMAL=1"

# See runtime/state/state.h.
ONLY_SAMPLES = "-DEMHEAP_ONLY_SAMPLES=1"

# See runtime/threads/own_stack.h.
TO_OWN_STACK = {"__stack_pointer": "emheap_own_c_sp"}

# The hooks take these names, so the allocator's own functions are renamed to emheap_real_….
HOOKED_FUNCTIONS = [
    *("malloc", "calloc", "realloc", "free", "memalign", "posix_memalign", "aligned_alloc"),
    *("valloc", "pvalloc", "realloc_in_place", "bulk_free"),
]
# The allocator also defines these under two prefixes, and the hooks take those names too.
ALIASED_FUNCTIONS = ["malloc", "calloc", "realloc", "free", "memalign"]

RUNTIME_SYMBOLS = string_macros("instrument/runtime_symbols.h")

# The bridge calls the first. Exporting the others keeps them in the wasm for the rewriter.
RUNTIME_EXPORTS = [
    "emheap_command",
    RUNTIME_SYMBOLS["EMHEAP_SYMBOL_SHADOW_ENTER"],
    RUNTIME_SYMBOLS["EMHEAP_SYMBOL_READ_SITE_TABLE"],
    RUNTIME_SYMBOLS["EMHEAP_SYMBOL_STACK_LOWERED"],
]


@dataclass(frozen=True)
class Allocator:
    """The allocator that emcc would have linked, and how emcc would have compiled it."""

    name: str  # one of supported_builds.ALLOCATORS
    sources: list[Path]
    flags: list[str]


def sources_in(key: str) -> set[Path]:
    """A folder in sources.json stands for its own .c files, not its subfolders'."""
    names = read_json(SRC / "sources.json")["app"][key]
    found = (SRC.glob(name if name.endswith(".c") else f"{name}/*.c") for name in names)
    return {path for paths in found for path in paths}


def flags_with_renames(allocator: Allocator) -> list[str]:
    """The allocator's flags, changed so that it leaves malloc's family of names to the hooks, and
    calls emheap's sbrk."""
    flags = [flag for flag in allocator.flags if flag != "-DMI_MALLOC_OVERRIDE"]
    flags += [
        "-Dsbrk=emheap_allocator_sbrk",
        "-D_sbrk64=emheap_allocator_sbrk64",
        "-DMALLOC_INSPECT_ALL=1",
    ]
    if allocator.name == "mimalloc":  # Without MI_MALLOC_OVERRIDE it has only its mi_… names.
        return flags
    flags += [f"-D{name}=emheap_real_{name}" for name in HOOKED_FUNCTIONS]
    for prefix in ("emscripten_builtin_", "__libc_"):
        flags += [f"-D{prefix}{name}=emheap_unused_{prefix}{name}" for name in ALIASED_FUNCTIONS]
    return flags


def allocator_objects(cache: BuildCache, allocator: Allocator, emcc_version: str) -> list[Path]:
    sources = [path for path in allocator.sources if path.name != "sbrk.c"]
    flags = flags_with_renames(allocator)
    for index, path in enumerate(sources):
        if path.name == "emmalloc.c":  # The adapter includes this file, to read its static state.
            sources[index] = ADAPTERS / "emmalloc_regions.c"
            flags += [f"-I{path.parent}", f"-I{SRC}"]
    headers = digest([emcc_version, SRC / "runtime" / "inspect" / "allocator_heap.h"])
    return [
        *cache.objects(allocator.name, sources, flags, headers),
        *cache.objects("sbrk", [ADAPTERS / "real_sbrk.c"], allocator.flags, emcc_version),
    ]


def build_runtime_objects(
    cache: BuildCache,
    allocator: Allocator,
    target_flags: list[str],
    emcc_version: str,
    options: Options,
) -> list[Path]:
    """These are never compiled for LTO: the hooks must stay functions of their own, under their own
    names, for the rewriter to find."""
    flags = [*RUNTIME_FLAGS, *target_flags, "-fno-builtin-malloc"]
    headers = digest([emcc_version, *sorted(SRC.rglob("*.h")), ROOT / "include" / "emheap.h"])
    on_app_stack = sources_in("on_app_stack")
    others = sources_in("with") - sources_in("without") - on_app_stack
    # In a minimal build, only the hooks run at each allocation.
    other_flags = [*flags, MINIMAL, "-Oz"] if options.is_minimal else flags
    hook_flags = [*flags, MINIMAL] if options.is_minimal else [*flags]
    if options.sample:
        hook_flags.append(ONLY_SAMPLES)
    return [
        *cache.objects("hooks", sorted(on_app_stack), hook_flags, headers),
        *cache.objects("runtime", sorted(others), other_flags, headers, TO_OWN_STACK),
        *cache.objects("adapter", [ADAPTERS / f"{allocator.name}.c"], flags, headers),
        *allocator_objects(cache, allocator, emcc_version),
    ]
