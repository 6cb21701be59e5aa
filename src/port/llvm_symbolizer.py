"""Reads DWARF with llvm-symbolizer."""

from __future__ import annotations

import os
import shutil
import struct
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLAGS = ["--inlines", "--demangle", "--verbose", "--no-debuginfod"]

# Long lists are split among processes. Each parses the DWARF anew, so a short list gets only one.
MIN_ADDRESSES_PER_PROCESS = 10_000
MAX_PROCESSES = 8

PROBE_FUNCTION = b"emheap_probe"


class SymbolizerError(Exception):
    """Why the DWARF could not be read."""


def probe_module() -> tuple[bytes, list[bytes]]:
    """A module with one empty function, which only its DWARF names, and that function's place as
    the rewriter lists a call site: its offset in the file, and its offset in the code section."""

    def section(kind: int, content: bytes) -> bytes:
        return bytes([kind, len(content)]) + content

    def custom_section(name: bytes, content: bytes) -> bytes:
        return section(0, bytes([len(name)]) + name + content)

    before_code = b"\0asm\1\0\0\0" + section(1, b"\1\x60\0\0") + section(3, b"\1\0")
    body = b"\0\x0b"
    code = section(10, bytes([1, len(body)]) + body)
    in_code_section = 2  # after the number of functions, and the body's size
    in_file = len(before_code) + len(code) - len(body)

    # A compile unit with one subprogram. Each has a name, a first address and a size.
    attributes = b"\x03\x08\x11\x01\x12\x06\0\0"
    abbreviations = b"\1\x11\1" + attributes + b"\2\x2e\0" + attributes + b"\0"
    extent = struct.pack("<II", in_code_section, len(body))
    header = struct.pack("<HIB", 4, 0, 4)  # DWARF 4, the abbreviations' offset, an address's size
    unit = header + b"\1probe.c\0" + extent + b"\2" + PROBE_FUNCTION + b"\0" + extent + b"\0"
    dwarf = custom_section(b".debug_abbrev", abbreviations)
    dwarf += custom_section(b".debug_info", struct.pack("<I", len(unit)) + unit)
    return before_code + code + dwarf, [b"%d" % in_file, b"%d" % in_code_section]


def run(program: str, wasm: Path, addresses: list[bytes]) -> bytes:
    """The program writes each answer by itself. Through a pipe, each would wake this process."""
    with tempfile.TemporaryFile() as questions, tempfile.TemporaryFile() as answers:
        questions.write(b"\n".join([*addresses, b""]))
        questions.seek(0)
        try:
            command = [program, f"--obj={wasm}", *FLAGS]
            subprocess.run(
                command, stdin=questions, stdout=answers, stderr=subprocess.PIPE, check=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise SymbolizerError(f"{program} failed") from error
        answers.seek(0)
        return answers.read()


def address_kind(program: str) -> int:
    """Which of a call site's two addresses this program takes. LLVM changed from one to the other,
    and given the wrong kind it answers with the lines of some other code."""
    module, addresses = probe_module()
    with tempfile.TemporaryDirectory(prefix="emheap-") as folder:
        wasm = Path(folder, "probe.wasm")
        wasm.write_bytes(module)
        for kind, address in enumerate(addresses):
            if PROBE_FUNCTION in run(program, wasm, [address]):
                return kind
    raise SymbolizerError(f"{program} cannot read the DWARF of a wasm")


def look_up(toolchain_program: str, module: bytes, call_sites: bytes) -> bytes:
    """llvm-symbolizer's output for the rewriter's list of call sites. Where the toolchain lacks its
    own program, as Bazel's does, the one on PATH serves."""
    program = shutil.which(toolchain_program) or shutil.which("llvm-symbolizer")
    if not program:
        raise SymbolizerError("this toolchain has no llvm-symbolizer")
    addresses = call_sites.split()[address_kind(program) :: 2]
    processes = min(os.cpu_count() or 1, MAX_PROCESSES)
    size = max(MIN_ADDRESSES_PER_PROCESS, len(addresses) // processes + 1)
    batches = [addresses[first : first + size] for first in range(0, len(addresses), size)]
    with tempfile.TemporaryDirectory(prefix="emheap-") as folder, ThreadPoolExecutor() as pool:
        wasm = Path(folder, "linked.wasm")
        wasm.write_bytes(module)
        return b"".join(pool.map(lambda batch: run(program, wasm, batch), batches))
