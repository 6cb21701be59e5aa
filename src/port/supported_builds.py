"""Which builds emheap refuses, and which it profiles without stamps."""

from __future__ import annotations

from typing import Any

from .common import SRC, RefusedError, read_json

# Each has an adapter of the same name in src/runtime/hooks/adapters.
ALLOCATORS = ["dlmalloc", "emmalloc", "mimalloc"]
USE_KNOWN_ALLOCATOR = f"Use {', '.join(ALLOCATORS[:-1])} or {ALLOCATORS[-1]}."


def parse_version(version: str) -> list[int]:
    return [int(part) for part in version.split("-", maxsplit=1)[0].split(".")]


def check_version(version: str) -> None:
    oldest = read_json(SRC / "port" / "versions.json")["oldest"]
    if parse_version(version) < parse_version(oldest):
        raise RefusedError(f"Emscripten {version} is too old. Use {oldest} or later.")


def check_build(settings: Any) -> None:
    refusals = [
        (
            settings.USE_ASAN or settings.USE_LSAN,
            "AddressSanitizer and LeakSanitizer replace malloc, so the profile would be wrong. "
            "Link without -fsanitize=address or -fsanitize=leak, or without emheap.",
        ),
        (
            settings.MALLOC == "none",
            f"-sMALLOC=none leaves no allocator to profile. {USE_KNOWN_ALLOCATOR}",
        ),
        (
            settings.STANDALONE_WASM,
            "the profiler needs Emscripten's JavaScript. Link to .js, .mjs or .html, without "
            "-sSTANDALONE_WASM.",
        ),
        (
            settings.MINIMAL_RUNTIME,
            "the profiler needs Emscripten's full runtime. Link without -sMINIMAL_RUNTIME.",
        ),
        (settings.WASM2JS, "the profiler needs WebAssembly. Link without -sWASM=0 or -sWASM=2."),
    ]
    for applies, message in refusals:
        if applies:
            raise RefusedError(message)


def allocator_name(settings: Any) -> str:
    """-sMALLOC without its variant: "emmalloc" for emmalloc-debug."""
    name: str = settings.MALLOC.split("-")[0]
    if name not in ALLOCATORS:
        raise RefusedError(f"-sMALLOC={name} is not known. {USE_KNOWN_ALLOCATOR}")
    return name


def reason_against_stamps(settings: Any) -> str | None:
    """Why this build cannot keep a shadow stack, or None if it can."""
    if settings.ASYNCIFY == 2:
        return "JSPI suspends several stacks at once"
    return None
