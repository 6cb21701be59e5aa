"""Runs the rewriter program (src/rewriter) on the app's wasm. If a step fails, the wasm stays as it
was. src/rewriter/protocol.h defines the steps, and the files that they read and write."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .common import read_json, string_macros
from .llvm_symbolizer import SymbolizerError, look_up

PROTOCOL = string_macros("rewriter/protocol.h")
IGNORED_OBJECT = string_macros("symbolize/link_map.h")["EMHEAP_IGNORED_OBJECT"].encode()


class RewriteError(Exception):
    """Why the wasm could not be rewritten."""


def source_map_of(wasm: Path) -> Path:
    return wasm.with_name(wasm.name + ".map")


@dataclass(frozen=True)
class Rewriter:
    command: list[str]  # Node and the rewriter's script
    symbolizer: str  # the path of the toolchain's llvm-symbolizer
    warn: Callable[[str], None]
    read_link_map: Callable[[], bytes]
    runtime_objects: list[Path]  # of emheap's runtime and the allocator

    def add_no_inline_tags(self, wasm: Path) -> None:
        self._run("EMHEAP_STEP_ADD_NO_INLINE_TAGS", wasm, {})

    def remove_no_inline_tags(self, wasm: Path, untagged: bytes) -> None:
        """`untagged` is the wasm as it was before add_no_inline_tags."""
        self._run("EMHEAP_STEP_REMOVE_NO_INLINE_TAGS", wasm, {"EMHEAP_IN_ORIGINAL_WASM": untagged})

    def dwarf_lines(self, wasm: Path) -> bytes:
        """The source lines of the wasm's calls, for `instrument`. Warns if there can be none."""
        call_sites = self._run("EMHEAP_STEP_LIST_CALL_SITES", wasm, {})
        try:
            return look_up(self.symbolizer, wasm, call_sites)
        except SymbolizerError as error:
            self.warn(
                f"stacks will have no lines from DWARF, because {error}. "
                "Put a recent llvm-symbolizer on PATH, or link with -gsource-map."
            )
            return b""

    def instrument(
        self, wasm: Path, linked: bytes, with_stamps: bool, dwarf_lines: bytes, has_source_map: bool
    ) -> None:
        """Adds the site table, and the stamps if wanted, to the finished wasm, and updates its
        source map. `linked` is the wasm as the linker wrote it."""
        inputs = {
            "EMHEAP_IN_ORIGINAL_WASM": linked,
            "EMHEAP_IN_LINK_MAP": self._link_map(),
            "EMHEAP_IN_DWARF_LINES": dwarf_lines,
        }
        if has_source_map:
            source_map = read_json(source_map_of(wasm))
            inputs["EMHEAP_IN_MAPPINGS"] = source_map["mappings"].encode()
            names = (name.replace("\n", " ") + "\n" for name in source_map["sources"])
            inputs["EMHEAP_IN_SOURCES"] = "".join(names).encode(errors="replace")
        step = "EMHEAP_STEP_ADD_STAMPS" if with_stamps else "EMHEAP_STEP_ADD_SITE_TABLE"
        mappings = self._run(step, wasm, inputs)
        if has_source_map:
            source_map["mappings"] = mappings.decode()
            source_map_of(wasm).write_text(json.dumps(source_map), encoding="utf-8")

    def _run(self, step: str, wasm: Path, inputs: dict[str, bytes]) -> bytes:
        """Replaces `wasm` if the step makes a new one, and returns the step's text. `step` and the
        keys of `inputs` are the names of macros in protocol.h."""
        with tempfile.TemporaryDirectory(prefix="emheap-") as folder:

            def path_of(macro: str) -> Path:
                return Path(folder, PROTOCOL[macro])

            for macro, content in {"EMHEAP_IN_WASM": wasm.read_bytes(), **inputs}.items():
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
            rewritten = path_of("EMHEAP_OUT_WASM").read_bytes()
            if rewritten:
                wasm.write_bytes(rewritten)
            return path_of("EMHEAP_OUT_TEXT").read_bytes()

    def _link_map(self) -> bytes:
        """The linker's map, with emheap's own object files renamed so that the rewriter leaves
        their variables out. See src/symbolize/link_map.h."""
        folders = b"|".join({re.escape(os.fsencode(path.parent)) for path in self.runtime_objects})
        return re.sub(b"(?:" + folders + rb")[^:\n]*:", IGNORED_OBJECT, self.read_link_map())
