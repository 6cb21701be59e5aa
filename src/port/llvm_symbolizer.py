"""Reads DWARF with the toolchain's own llvm-symbolizer."""

from __future__ import annotations

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FLAGS = ["--inlines", "--demangle", "--verbose", "--no-debuginfod"]

# Long lists are split among processes. Each parses the DWARF anew, so a short list gets only one.
MIN_ADDRESSES_PER_PROCESS = 10_000
MAX_PROCESSES = 8


@dataclass(frozen=True)
class LlvmSymbolizer:
    program: str
    counts_from_code_section: bool  # If not, its addresses are offsets in the file.

    def look_up(self, wasm: Path, call_sites: bytes) -> bytes:
        """llvm-symbolizer's output for the rewriter's list of call sites, which gives both kinds of
        address for each. Raises OSError or CalledProcessError."""
        addresses = call_sites.split()[int(self.counts_from_code_section) :: 2]
        processes = min(os.cpu_count() or 1, MAX_PROCESSES)
        size = max(MIN_ADDRESSES_PER_PROCESS, len(addresses) // processes + 1)

        def look_up_from(first: int) -> bytes:
            return subprocess.run(
                [self.program, f"--obj={wasm}", *FLAGS],
                input=b"".join(address + b"\n" for address in addresses[first : first + size]),
                capture_output=True,
                check=True,
            ).stdout

        with ThreadPoolExecutor() as pool:
            return b"".join(pool.map(look_up_from, range(0, len(addresses), size)))
