"""Which builds emheap refuses, and which it profiles without stamps."""

from __future__ import annotations

from typing import Any

from .common import RefusedError, read_data


def numbers_of(version: str) -> list[int]:
    return [int(part) for part in version.split("-", maxsplit=1)[0].split(".")]


def check_version(version: str) -> None:
    oldest = read_data("versions.json")["oldest"]
    if numbers_of(version) < numbers_of(oldest):
        raise RefusedError(f"Emscripten {version} is too old. Use {oldest} or later.")


def check_build(settings: Any) -> None:
    refusals = [
        (
            settings.SIDE_MODULE,
            "a side module cannot take the flag. Put it on the main module's link, which sees "
            "the side modules' allocations too.",
        ),
        (
            settings.USE_ASAN or settings.USE_LSAN,
            "AddressSanitizer and LeakSanitizer replace malloc, so the profile would be wrong. "
            "Link without -fsanitize=address or -fsanitize=leak, or without emheap.",
        ),
        (
            settings.MALLOC == "none",
            "-sMALLOC=none leaves no allocator to profile. Use dlmalloc, emmalloc or mimalloc.",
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


def reason_against_stamps(settings: Any) -> str | None:
    if settings.ASYNCIFY == 2:
        return "JSPI suspends several stacks at once"
    return None
