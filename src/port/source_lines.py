"""Reads the source lines of the app's calls from the linker's output, where the DWARF is still
sound, and has Binaryen carry the calls' numbers. See src/symbolize/call_numbers.h."""

from __future__ import annotations

import re
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from . import emcc
from .common import read_json
from .llvm_symbolizer import SymbolizerError, look_up
from .rewriter import LineInput, RewriteError, Rewriter

EMPTY_MAP = b'{"version":3,"sources":["calls"],"names":[],"mappings":""}'
MAPPINGS = re.compile(rb'("mappings"\s*:\s*")([^"]*)')


def read_mappings(source_map: Path) -> bytes:
    found = MAPPINGS.search(source_map.read_bytes())
    return found[2] if found else b""


def write_mappings(source_map: Path, mappings: bytes) -> None:
    """Leaves the rest byte for byte, because an older Binaryen does not read all of JSON."""
    source_map.write_bytes(MAPPINGS.sub(lambda old: old[1] + mappings, source_map.read_bytes()))


class SourceLines:
    """The lines of one link."""

    def __init__(self, rewriter: Rewriter, keeps_dwarf: bool, in_any_link: bool) -> None:
        """`in_any_link` takes the objects' lines even if the link itself has no -g."""
        self.rewriter = rewriter
        self.in_any_link = in_any_link
        self.keeps_dwarf = keeps_dwarf
        self.wasm: Path | None = None  # emcc also runs Binaryen on copies, as for --emit-tsd
        self.linked: bytes | None = None  # the linker's output, until its calls are numbered
        self.numbered_mappings = b""
        self.answers: Future[bytes] | None = None  # llvm-symbolizer's
        self.described_code = range(0)  # where the code was when the numbers were last true of it

    def map_of(self, wasm: Path) -> Path:
        """The source map that has the numbers. Binaryen takes only one, so any that the app has
        must serve."""
        return emcc.source_map_of(wasm) or emcc.scratch_folder() / "emheap-calls.map"

    def after_linker(self, wasm: Path) -> None:
        if emcc.wants_source_lines(self.in_any_link) and emcc.has_dwarf(wasm):
            self.wasm, self.linked = wasm, wasm.read_bytes()
            # This goes on while emcc writes the JavaScript, and while Binaryen works.
            self.answers = ThreadPoolExecutor().submit(self.look_up_calls, self.linked)

    def look_up_calls(self, linked: bytes) -> bytes:
        try:
            output = self.rewriter.list_calls(linked)
        except RewriteError:  # The last step will fail too, and say why.
            return b""
        return look_up(emcc.llvm_symbolizer(), output.dwarf_wasm, output.call_sites)

    def number_calls(self, wasm: Path) -> None:
        """Call this before anything moves the code. Only the first call does anything."""
        if wasm != self.wasm or self.linked is None:
            return
        linked, self.linked = self.linked, None
        source_map = self.map_of(wasm)
        if not emcc.source_map_of(wasm):
            source_map.write_bytes(EMPTY_MAP)
        try:
            output = self.rewriter.number_calls(
                wasm, linked, read_mappings(source_map), self.keeps_dwarf
            )
        except RewriteError:  # The last step will fail too, and say why.
            self.answers = None
            return
        self.numbered_mappings = output.mappings
        write_mappings(source_map, output.mappings)
        self.described_code = emcc.code_range(wasm)

    def around_binaryen(self, wasm: Path, run: emcc.RunWithFlags) -> object:
        self.number_calls(wasm)
        if wasm != self.wasm or not self.answers:
            return run([])
        is_described = self.described_code == emcc.code_range(wasm)
        mappings = read_mappings(self.map_of(wasm))
        flags = [f"--{side}-source-map={self.map_of(wasm)}" for side in ("input", "output")]
        result = run([] if emcc.source_map_of(wasm) else flags)
        # An older emcc does not give the app's map to every tool.
        if is_described and read_mappings(self.map_of(wasm)) != mappings:
            self.described_code = emcc.code_range(wasm)
        return result

    def finish(self, wasm: Path) -> LineInput:
        """For the rewriter's last step. Warns if the DWARF cannot give lines."""
        answers, self.answers, self.linked = self.answers, None, None
        sources = b""
        if emcc.has_source_map(wasm):
            names = read_json(self.map_of(wasm))["sources"]
            text = "".join(name.replace("\n", " ") + "\n" for name in names)
            sources = text.encode(errors="replace")
        elif not answers:
            return LineInput()
        dwarf_lines = b""
        if answers and self.numbered_mappings and self.described_code != emcc.code_range(wasm):
            emcc.warn("stacks will have no lines from DWARF, because another tool moved the code.")
        elif answers:
            dwarf_lines = self.wait_for(answers, has_other_lines=bool(sources))
        has_map = sources or self.numbered_mappings
        mappings = read_mappings(self.map_of(wasm)) if has_map else b""
        return LineInput(mappings, sources, self.numbered_mappings, dwarf_lines)

    def wait_for(self, answers: Future[bytes], has_other_lines: bool) -> bytes:
        try:
            return answers.result()
        except SymbolizerError as error:
            if not has_other_lines:
                emcc.warn(
                    f"stacks will have no lines from DWARF, because {error}. "
                    "Put a recent llvm-symbolizer on PATH, or link with -gsource-map."
                )
            return b""
