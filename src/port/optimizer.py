"""Keeps wasm-opt from losing frames."""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Any, Callable

from .rewrite import RewriteError, Rewriter

# Of two functions with one body, wasm-opt keeps one, which would then carry its twin's name.
NO_MERGING = ["--skip-pass=duplicate-function-elimination", "--skip-pass=merge-similar-functions"]
NO_INLINING = ["--skip-pass=inlining", "--skip-pass=inlining-optimizing"]

# An older wasm-opt can skip one pass only. It merges similar functions at shrink level 2 alone.
TOO_SMALL_TO_INLINE = [
    f"--{kind}-inline-max-function-size=0" for kind in ("always", "flexible", "one-caller")
]


def passes_that_keep_frames(wasm_opt: str, shrink_level: int) -> list[str]:
    passes = [*NO_MERGING, *NO_INLINING]
    probe = subprocess.run([wasm_opt, *passes, "--version"], capture_output=True, check=False)
    if probe.returncode == 0:
        return passes
    return [NO_MERGING[0], f"--shrink-level={min(shrink_level, 1)}", *TOO_SMALL_TO_INLINE]


def keep_frames(wasm_opt: str, settings: Any) -> None:
    if settings.OPT_LEVEL >= 2 or settings.ASYNCIFY or settings.BINARYEN_EXTRA_PASSES:
        ours = passes_that_keep_frames(wasm_opt, settings.SHRINK_LEVEL)
        passes = [settings.BINARYEN_EXTRA_PASSES, *ours]
        settings.BINARYEN_EXTRA_PASSES = ",".join(filter(None, passes))
    # It ends with an optimisation that takes no options.
    settings.EVAL_CTORS = 0
    # Asyncify would make the profiler's functions skip their work while a stack is being rewound.
    if settings.ASYNCIFY == 1 and not settings.ASYNCIFY_ONLY:
        settings.ASYNCIFY_REMOVE = [*settings.ASYNCIFY_REMOVE, "emheap_*"]


def can_mark(settings: Any) -> bool:
    """Asyncify's lists go by name, emulated casts change who can call whom, and with DWARF there
    is no inlining to allow."""
    by_name = settings.ASYNCIFY_ADD or settings.ASYNCIFY_REMOVE or settings.ASYNCIFY_ONLY
    return not (by_name or settings.EMULATE_FUNCTION_POINTER_CASTS or settings.GENERATE_DWARF)


def optimize(
    rewriter: Rewriter, wasm: Path, passes: list[str], run: Callable[[list[str]], Any]
) -> Any:
    """Lets `run` inline the functions whose frames nobody needs. See
    src/instrument/no_inline_tags.h."""
    inlining = [name for name in passes if name not in [*NO_INLINING, *TOO_SMALL_TO_INLINE]]
    if inlining == passes:
        return run(passes)
    unmarked = wasm.read_bytes()
    try:
        rewriter.run("mark", wasm, {})
    except RewriteError:
        return run(passes)
    result = run(["--no-inline=emheap*", *inlining])
    rewriter.run("unmark", wasm, {"earlier.wasm": unmarked})
    return result
