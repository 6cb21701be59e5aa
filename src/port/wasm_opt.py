"""Keeps wasm-opt from inlining or merging the functions that call stacks must show."""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Any

from .common import string_macros
from .emcc import RunWithFlags
from .rewriter import RewriteError
from .source_lines import SourceLines

NO_INLINE_PATTERN = string_macros("instrument/no_inline_tags.h")["EMHEAP_NO_INLINE_PATTERN"]

# Of two identical functions wasm-opt keeps one, so stacks would show the wrong name for the other.
NO_MERGING = ["--skip-pass=duplicate-function-elimination", "--skip-pass=merge-similar-functions"]
NO_INLINING = ["--skip-pass=inlining", "--skip-pass=inlining-optimizing"]

# wasm-opt leaves this slow pass out if there is DWARF. Dropping the DWARF must not bring it back.
AS_WITH_DWARF = ["--skip-pass=dae-optimizing"]

# Stops inlining in an older wasm-opt, which can skip one pass only.
ZERO_INLINING_LIMITS = [
    f"--{kind}-inline-max-function-size=0" for kind in ("always", "flexible", "one-caller")
]


def flags_that_keep_frames(wasm_opt: str, shrink_level: int, has_dwarf: bool) -> list[str]:
    flags = [*NO_MERGING, *NO_INLINING, *(AS_WITH_DWARF if has_dwarf else [])]
    probe = subprocess.run([wasm_opt, *flags, "--version"], capture_output=True, check=False)
    if probe.returncode == 0:
        return flags
    # Similar functions are merged at shrink level 2 alone, so that pass need not be skipped.
    return [NO_MERGING[0], f"--shrink-level={min(shrink_level, 1)}", *ZERO_INLINING_LIMITS]


def keep_frames(wasm_opt: str, settings: Any) -> None:
    """Changes emcc's settings so that wasm-opt neither inlines nor merges any function."""
    if settings.OPT_LEVEL >= 2 or settings.ASYNCIFY or settings.BINARYEN_EXTRA_PASSES:
        added = flags_that_keep_frames(wasm_opt, settings.SHRINK_LEVEL, settings.GENERATE_DWARF)
        flags = [settings.BINARYEN_EXTRA_PASSES, *added]
        settings.BINARYEN_EXTRA_PASSES = ",".join(filter(None, flags))
    # wasm-ctor-eval ends with an optimisation that cannot be given those flags.
    settings.EVAL_CTORS = 0
    # Asyncify would make the profiler's functions skip their work while a stack is being rewound.
    if settings.ASYNCIFY == 1 and not settings.ASYNCIFY_ONLY and not settings.SIDE_MODULE:
        settings.ASYNCIFY_REMOVE = [*settings.ASYNCIFY_REMOVE, "emheap_*"]


def can_use_no_inline_tags(settings: Any) -> bool:
    """Tags replace the names that Asyncify's lists go by, emulated casts change which functions can
    call which, and with DWARF wasm-opt inlines nothing in a plain build either."""
    lists_names = settings.ASYNCIFY_ADD or settings.ASYNCIFY_REMOVE or settings.ASYNCIFY_ONLY
    return not (lists_names or settings.EMULATE_FUNCTION_POINTER_CASTS or settings.GENERATE_DWARF)


def run_with_no_inline_tags(
    lines: SourceLines, wasm: Path, flags: list[str], run_wasm_opt: RunWithFlags
) -> Any:
    """Runs wasm-opt with inlining allowed again, for the functions that no stack needs. See
    src/instrument/no_inline_tags.h."""
    with_inlining = [flag for flag in flags if flag not in [*NO_INLINING, *ZERO_INLINING_LIMITS]]
    if with_inlining == flags:  # This is not the run that keep_frames gave its flags to.
        return run_wasm_opt(flags)
    lines.number_calls(wasm)
    inputs = {path: path.read_bytes() for path in (wasm, lines.map_of(wasm)) if path.is_file()}
    try:
        lines.rewriter.add_no_inline_tags(wasm, lines.numbered_mappings)
        result = run_wasm_opt([f"--no-inline={NO_INLINE_PATTERN}", *with_inlining])
        lines.rewriter.remove_no_inline_tags(wasm, inputs[wasm])
    except RewriteError:  # The wasm has something unknown, from the compiler or from wasm-opt.
        for path, content in inputs.items():
            path.write_bytes(content)
        return run_wasm_opt(flags)
    return result
