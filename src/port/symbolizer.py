"""Reads DWARF with the toolchain's own llvm-symbolizer."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass
from pathlib import Path

FLAGS = ["--inlines", "--demangle", "--verbose", "--no-debuginfod"]


@dataclass(frozen=True)
class Symbolizer:
    program: str
    counts_from_code_section: bool

    def look_up(self, wasm: Path, calls: bytes) -> bytes:
        """`calls` is the link-time tool's list. Raises OSError or CalledProcessError."""
        addresses = calls.split()[int(self.counts_from_code_section) :: 2]
        return subprocess.run(
            [self.program, f"--obj={wasm}", *FLAGS],
            input=b"".join(address + b"\n" for address in addresses),
            capture_output=True,
            check=True,
        ).stdout
