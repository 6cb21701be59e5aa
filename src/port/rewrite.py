"""Runs the rewriter on the finished wasm. If it fails, the wasm stays as it is."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Rewriter:
    command: list[str]  # Node and the tool
    stamps: bool

    def rewrite(self, wasm: Path, linked: Path, has_source_map: bool) -> str | None:
        """Returns why the wasm could not be rewritten, or None. `linked` is the linker's output."""
        map_path = wasm.with_name(wasm.name + ".map")
        with tempfile.TemporaryDirectory(prefix="emheap-") as name:
            folder = Path(name)
            shutil.copyfile(wasm, folder / "in.wasm")
            shutil.copyfile(linked, folder / "linked.wasm")
            if has_source_map:
                source_map = json.loads(map_path.read_text(encoding="utf-8"))
                (folder / "in.mappings").write_text(source_map["mappings"], encoding="utf-8")
            result = subprocess.run(
                [*self.command, "stamp" if self.stamps else "table", name],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            if result.returncode != 0:
                return result.stderr.strip() or f"the rewriter ended with {result.returncode}"
            shutil.copyfile(folder / "out.wasm", wasm)
            if has_source_map:
                source_map["mappings"] = (folder / "out.mappings").read_text(encoding="utf-8")
                map_path.write_text(json.dumps(source_map), encoding="utf-8")
        return None
