"""Reads DWARF with the toolchain's own llvm-symbolizer."""

from __future__ import annotations

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FLAGS = ["--inlines", "--demangle", "--verbose", "--no-debuginfod"]

FEWEST_PER_RUN = 10_000
MOST_RUNS = 8


@dataclass(frozen=True)
class Symbolizer:
    program: str
    counts_from_code_section: bool

    def look_up(self, wasm: Path, calls: bytes) -> bytes:
        """`calls` is the link-time tool's list. Raises OSError or CalledProcessError."""
        addresses = calls.split()[int(self.counts_from_code_section) :: 2]
        size = max(FEWEST_PER_RUN, len(addresses) // min(os.cpu_count() or 1, MOST_RUNS) + 1)

        def look_up_from(first: int) -> bytes:
            return subprocess.run(
                [self.program, f"--obj={wasm}", *FLAGS],
                input=b"".join(address + b"\n" for address in addresses[first : first + size]),
                capture_output=True,
                check=True,
            ).stdout

        with ThreadPoolExecutor() as pool:
            return b"".join(pool.map(look_up_from, range(0, len(addresses), size)))
