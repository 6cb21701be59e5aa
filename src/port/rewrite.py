"""Runs the link-time tool on the wasm. If a step fails, the wasm stays as it was."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

# src/stamp/marks.h has the same text.
MARK = "emheap.frame$"


class RewriteError(Exception):
    """Why the wasm could not be rewritten."""


@dataclass(frozen=True)
class Rewriter:
    tool: list[str]  # Node and the script
    warn: Callable[[str], None]

    def run(self, command: str, wasm: Path, inputs: dict[str, bytes]) -> dict[str, bytes]:
        """Replaces the wasm. The tool's other inputs and outputs go by their file names."""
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
            outputs = {path.name: path.read_bytes() for path in folder.glob("out.*")}
        wasm.write_bytes(outputs.pop("out.wasm"))
        return outputs

    def finish(self, wasm: Path, linked: bytes, stamps: bool, has_source_map: bool) -> None:
        """`linked` is the linker's own output."""
        map_path = wasm.with_name(wasm.name + ".map")
        inputs = {"linked.wasm": linked}
        if has_source_map:
            source_map = json.loads(map_path.read_bytes())
            inputs["in.mappings"] = source_map["mappings"].encode()
        outputs = self.run("stamp" if stamps else "table", wasm, inputs)
        if has_source_map:
            source_map["mappings"] = outputs["out.mappings"].decode()
            map_path.write_text(json.dumps(source_map), encoding="utf-8")
