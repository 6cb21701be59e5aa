"""Runs the link-time tool on the wasm. If a step fails, the wasm stays as it was."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from .symbolizer import Symbolizer


class RewriteError(Exception):
    """Why the wasm could not be rewritten."""


@dataclass(frozen=True)
class Rewriter:
    tool: list[str]  # Node and the script
    symbolizer: Symbolizer
    warn: Callable[[str], None]
    link_map: Callable[[], bytes]
    own_objects: list[Path]

    def run(self, command: str, wasm: Path, inputs: dict[str, bytes]) -> dict[str, bytes]:
        """Replaces the wasm, if the tool writes one. Other inputs and outputs go by file name."""
        with tempfile.TemporaryDirectory(prefix="emheap-") as name:
            folder = Path(name)
            shutil.copyfile(wasm, folder / "in.wasm")
            for file, content in inputs.items():
                (folder / file).write_bytes(content)
            result = subprocess.run(
                [*self.tool, command, name],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            if result.returncode != 0:
                raise RewriteError(result.stderr.strip() or "the rewriter was stopped")
            for warning in result.stdout.splitlines():
                self.warn(warning)
            if (folder / "out.wasm").exists():
                shutil.copyfile(folder / "out.wasm", wasm)
            return {p.name: p.read_bytes() for p in folder.glob("out.*") if p.suffix != ".wasm"}

    def read_dwarf(self, wasm: Path) -> bytes:
        calls = self.run("calls", wasm, {})["out.calls"]
        try:
            return self.symbolizer.look_up(wasm, calls)
        except (OSError, subprocess.CalledProcessError) as error:
            self.warn(f"stacks will have no source lines, because llvm-symbolizer failed: {error}")
            return b""

    def read_link_map(self) -> bytes:
        """See src/symbolize/link_map.h."""
        folders = b"|".join({re.escape(os.fsencode(path.parent)) for path in self.own_objects})
        return re.sub(b"(?:" + folders + rb")[^:\n]*:", b"-:", self.link_map())

    def finish(self, wasm: Path, linked: bytes, stamps: bool, settings: Any) -> None:
        """`linked` is the linker's own output."""
        map_path = wasm.with_name(wasm.name + ".map")
        inputs = {"earlier.wasm": linked, "in.map": self.read_link_map()}
        if settings.GENERATE_DWARF:
            inputs["in.symbols"] = self.read_dwarf(wasm)
        if settings.GENERATE_SOURCE_MAP:
            source_map = json.loads(map_path.read_bytes())
            inputs["in.mappings"] = source_map["mappings"].encode()
            names = (name.replace("\n", " ") + "\n" for name in source_map["sources"])
            inputs["in.sources"] = "".join(names).encode(errors="replace")
        outputs = self.run("stamp" if stamps else "table", wasm, inputs)
        if settings.GENERATE_SOURCE_MAP:
            source_map["mappings"] = outputs["out.mappings"].decode()
            map_path.write_text(json.dumps(source_map), encoding="utf-8")
