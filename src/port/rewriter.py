"""Runs the rewriter program (src/rewriter) on the app's wasm. If a step fails, the wasm stays as it
was. src/rewriter/protocol.h defines the steps, and the files that they read and write."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .common import string_macros
from .options import Options

PROTOCOL = string_macros("rewriter/protocol.h")
IGNORED_OBJECT = string_macros("symbolize/link_map.h")["EMHEAP_IGNORED_OBJECT"].encode()


class RewriteError(Exception):
    """Why the wasm could not be rewritten."""


@dataclass(frozen=True)
class LineInput:
    """What the last step needs for source lines; see protocol.h. Each may be empty."""

    mappings: bytes = b""
    sources: bytes = b""
    numbered_mappings: bytes = b""
    dwarf_lines: bytes = b""


@dataclass(frozen=True)
class StepOutput:
    mappings: bytes
    call_sites: bytes
    dwarf_wasm: bytes
    symbols: bytes


@dataclass(frozen=True)
class Rewriter:
    command: list[str]  # Node and the rewriter's script
    warn: Callable[[str], None]
    read_link_map: Callable[[], bytes]
    runtime_objects: list[Path]  # of emheap's runtime and the allocator

    def list_calls(self, linked: bytes) -> StepOutput:
        """`linked` is the wasm as the linker wrote it."""
        return self._run("EMHEAP_STEP_LIST_CALLS", None, {"EMHEAP_IN_WASM": linked})

    def number_calls(
        self, wasm: Path, linked: bytes, mappings: bytes, keeps_dwarf: bool
    ) -> StepOutput:
        """`linked` is the wasm as the linker wrote it, and `wasm` must still have the same code."""
        step = "EMHEAP_STEP_NUMBER_CALLS" + ("" if keeps_dwarf else "_AND_DROP_DWARF")
        inputs = {"EMHEAP_IN_ORIGINAL_WASM": linked, "EMHEAP_IN_MAPPINGS": mappings}
        return self._run(step, wasm, inputs)

    def add_no_inline_tags(self, wasm: Path, numbered_mappings: bytes) -> None:
        inputs = {"EMHEAP_IN_NUMBERED_MAPPINGS": numbered_mappings}
        self._run("EMHEAP_STEP_ADD_NO_INLINE_TAGS", wasm, inputs)

    def remove_no_inline_tags(self, wasm: Path, untagged: bytes) -> None:
        """`untagged` is the wasm as it was before add_no_inline_tags."""
        self._run("EMHEAP_STEP_REMOVE_NO_INLINE_TAGS", wasm, {"EMHEAP_IN_ORIGINAL_WASM": untagged})

    def instrument(
        self, wasm: Path, linked: bytes, options: Options, lines: LineInput
    ) -> StepOutput:
        """Adds the site table, and the stamps if wanted, to the finished wasm."""
        # A sampled build takes no heap graph, and so needs no data symbols.
        raw = PROTOCOL["EMHEAP_RAW_FRAMES" if options.sample else "EMHEAP_RAW_FRAMES_AND_DATA"]
        inputs = {
            "EMHEAP_IN_ORIGINAL_WASM": linked,
            "EMHEAP_IN_LINK_MAP": self._link_map(),
            "EMHEAP_IN_MAPPINGS": lines.mappings,
            "EMHEAP_IN_SOURCES": lines.sources,
            "EMHEAP_IN_NUMBERED_MAPPINGS": lines.numbered_mappings,
            "EMHEAP_IN_DWARF_LINES": lines.dwarf_lines,
            "EMHEAP_IN_RAW_TABLE": raw.encode() if options.has_external_symbols else b"",
        }
        step = "EMHEAP_STEP_ADD_STAMPS" if options.uses_stamps else "EMHEAP_STEP_ADD_SITE_TABLE"
        return self._run(step, wasm, inputs)

    def strip(self, wasm: Path) -> None:
        self._run("EMHEAP_STEP_STRIP", wasm, {})

    def _run(self, step: str, wasm: Path | None, inputs: dict[str, bytes]) -> StepOutput:
        """Replaces `wasm` if the step makes a new one. `step` and the keys of `inputs` are the
        names of macros in protocol.h."""
        with tempfile.TemporaryDirectory(prefix="emheap-") as folder:

            def path_of(macro: str) -> Path:
                return Path(folder, PROTOCOL[macro])

            if wasm:
                shutil.copyfile(wasm, path_of("EMHEAP_IN_WASM"))
            for macro, content in inputs.items():
                path_of(macro).write_bytes(content)
            result = subprocess.run(
                [*self.command, PROTOCOL[step], folder],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            if result.returncode != 0:
                raise RewriteError(result.stderr.strip() or "the rewriter was stopped")
            for warning in result.stdout.splitlines():
                self.warn(warning)
            if wasm and path_of("EMHEAP_OUT_WASM").stat().st_size:
                shutil.copyfile(path_of("EMHEAP_OUT_WASM"), wasm)
            return StepOutput(
                mappings=path_of("EMHEAP_OUT_MAPPINGS").read_bytes(),
                call_sites=path_of("EMHEAP_OUT_CALL_SITES").read_bytes(),
                dwarf_wasm=path_of("EMHEAP_OUT_DWARF_WASM").read_bytes(),
                symbols=path_of("EMHEAP_OUT_SYMBOLS").read_bytes(),
            )

    def _link_map(self) -> bytes:
        """The linker's map, with emheap's own object files renamed so that the rewriter leaves
        their variables out. See src/symbolize/link_map.h."""
        folders = b"|".join({re.escape(os.fsencode(path.parent)) for path in self.runtime_objects})
        return re.sub(b"(?:" + folders + rb")[^:\n]*:", IGNORED_OBJECT, self.read_link_map())
